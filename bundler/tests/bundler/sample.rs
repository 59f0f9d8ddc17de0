//! A project on disk, and the checks that every bundle of one has to pass.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use stickler_bundler::{Bundle, Error, Layout, Options, Profile, Project, Selection, Site};
use tempfile::TempDir;

use crate::archive;

const STORE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bundler");

pub struct Sample {
    folder: TempDir,
    pub selection: Selection,
    pub options: Options,
}

impl Sample {
    /// A file `package` in the archive names the package to take.
    pub fn new(archive: &str) -> Sample {
        let folder = archive::unpack(archive);
        let manifest = folder.path().join("Cargo.toml");
        let package = fs::read_to_string(folder.path().join("package"));
        let package = package.ok().map(|name| name.trim().to_owned());
        let selection = Selection { manifest, package, ..Selection::default() };
        Sample { folder, selection, options: Options::default() }
    }

    /// The project stored as `name`.txt beside these tests.
    pub fn stored(name: &str) -> Sample {
        Sample::new(&fs::read_to_string(format!("{STORE}/{name}.txt")).unwrap())
    }

    /// The projects stored in `folder`, by name. Each name is printed, for a failure to show.
    pub fn all_in(folder: &str) -> impl Iterator<Item = (String, Sample)> {
        fs::read_dir(format!("{STORE}/{folder}")).unwrap().map(move |entry| {
            let name = entry.unwrap().path().file_stem().unwrap().display().to_string();
            println!("{name}");
            let sample = Sample::stored(&format!("{folder}/{name}"));
            (name, sample)
        })
    }

    /// A package `app` of edition 2021 with this `main.rs`, and any further files after it.
    pub fn of_main(main: &str) -> Sample {
        Sample::new(&format!("-- Cargo.toml (app 2021) --\n[workspace]\n-- src/main.rs --\n{main}"))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// As with `--site`.
    pub fn on(mut self, site: &str) -> Sample {
        self.options.site = Site::find(site, self.folder.path()).unwrap();
        self
    }

    pub fn open(&self) -> Result<Project, Error> {
        Project::open_with(&self.selection, &self.options)
    }

    pub fn bundle(&self) -> Result<Bundle, Error> {
        self.open()?.bundle(Layout::Readable)
    }

    /// Its `expected.txt`. That was written on Unix, so elsewhere cargo is asked.
    pub fn answer(&self) -> String {
        if cfg!(unix) {
            fs::read_to_string(self.path("expected.txt")).unwrap()
        } else {
            self.under_cargo()
        }
    }

    /// What `cargo run` prints.
    pub fn under_cargo(&self) -> String {
        let Selection { manifest, package, binary, features, no_default_features } =
            &self.selection;
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--manifest-path"]).arg(manifest);
        cargo.args(package.iter().map(|name| format!("--package={name}")));
        cargo.args(binary.iter().map(|name| format!("--bin={name}")));
        cargo.args(features.iter().map(|name| format!("--features={name}")));
        cargo.args(no_default_features.then_some("--no-default-features"));
        cargo.env("CARGO_TARGET_DIR", self.path("target")).env("CARGO_INCREMENTAL", "0");
        output_of(cargo.env("CARGO_PROFILE_DEV_DEBUG", "0"))
    }

    pub fn prints_its_answer(&self) -> Bundle {
        self.prints(&self.answer())
    }

    /// Checks what the bundle prints, and gives it in the readable layout. Only the minified one
    /// is compiled, since that is made from the other.
    pub fn prints(&self, expected: &str) -> Bundle {
        let project = self.open().unwrap_or_else(|error| panic!("{error}"));
        let [readable, minified] = [Layout::Readable, Layout::Minified]
            .map(|layout| project.bundle(layout).unwrap_or_else(|error| panic!("{error}")));
        self.check(&minified, expected);
        assert!(minified.source().len() < readable.source().len());
        readable
    }

    /// The slow form of [`Sample::prints`], which compiles each layout, and a trimmed bundle too.
    pub fn prints_in_every_form(&self, expected: &str) -> Bundle {
        let readable = self.prints(expected);
        self.check(&readable, expected);
        assert_eq!(self.bundle().unwrap().source(), readable.source());
        self.trimmed(Layout::Minified, expected);
        readable
    }

    /// Checks what the trimmed bundle prints, and that trimming ran to its end.
    pub fn trimmed(&self, layout: Layout, expected: &str) -> Bundle {
        let bundle = self.open().unwrap().bundle_trimmed(layout).unwrap();
        assert_lacks(&bundle.warnings().join("\n"), &["--trim"]);
        self.check(&bundle, expected);
        bundle
    }

    /// Compiles and runs one of this project's bundles.
    pub fn check(&self, bundle: &Bundle, expected: &str) {
        assert!(!expected.is_empty());
        let source = bundle.source();
        let binary = bundle.compile(bundle.edition(), Profile::Unoptimised);
        let binary = binary.unwrap_or_else(|error| panic!("{source}\n{error}"));
        assert_eq!(output_of(&mut Command::new(binary.path())), expected, "from\n{source}");
        assert!(!source.contains(name_of(self.folder.path())), "a local path is in\n{source}");
    }

    /// Checks that the project is refused as wrong input, with each of `parts` in the message.
    #[track_caller]
    pub fn is_refused(&self, parts: &[&str]) {
        match self.bundle() {
            Err(Error::Project(message)) => assert_has(&message, parts),
            Err(other) => panic!("the wrong kind of error: {other}"),
            Ok(bundle) => panic!("it was bundled:\n{}", bundle.source()),
        }
    }
}

fn name_of(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in\n{text}");
    }
}
