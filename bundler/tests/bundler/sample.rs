//! A project on disk, and the checks that every bundle of one has to pass.

use std::path::{Path, PathBuf};
use std::process::Command;

use stickler_bundler::{Bundle, Error, Layout, Profile, Project, Selection};
use tempfile::TempDir;

use crate::archive;

pub struct Sample {
    folder: TempDir,
    pub selection: Selection,
}

impl Sample {
    pub fn new(archive: &str) -> Sample {
        let folder = archive::unpack(archive);
        let manifest = folder.path().join("Cargo.toml");
        Sample { folder, selection: Selection { manifest, ..Selection::default() } }
    }

    /// The project stored as `name`.txt beside these tests.
    pub fn stored(name: &str) -> Sample {
        let path = format!("{}/tests/bundler/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        Sample::new(&std::fs::read_to_string(path).unwrap())
    }

    /// A package `app` of edition 2021 with this `main.rs`, and any further files after it.
    pub fn of_main(main: &str) -> Sample {
        Sample::new(&format!("-- Cargo.toml (app 2021) --\n[workspace]\n-- src/main.rs --\n{main}"))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn bundle(&self) -> Result<Bundle, Error> {
        Project::open(&self.selection)?.bundle(Layout::Readable)
    }

    /// Checks both layouts against `cargo run`, and gives the readable one.
    pub fn behaves_as_under_cargo(&self) -> Bundle {
        let Selection { manifest, package, binary, features, no_default_features } =
            &self.selection;
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--manifest-path"]).arg(manifest);
        cargo.args(package.iter().map(|name| format!("--package={name}")));
        cargo.args(binary.iter().map(|name| format!("--bin={name}")));
        cargo.args(features.iter().map(|name| format!("--features={name}")));
        cargo.args(no_default_features.then_some("--no-default-features"));
        cargo.env("CARGO_TARGET_DIR", self.path("target")).env("CARGO_INCREMENTAL", "0");
        self.prints(&output_of(cargo.env("CARGO_PROFILE_DEV_DEBUG", "0")))
    }

    /// Checks what both layouts print, and gives the readable one.
    pub fn prints(&self, expected: &str) -> Bundle {
        assert!(!expected.is_empty());
        let project = Project::open(&self.selection).unwrap_or_else(|error| panic!("{error}"));
        let [readable, minified] = [Layout::Readable, Layout::Minified].map(|layout| {
            let bundle = project.bundle(layout).unwrap_or_else(|error| panic!("{error}"));
            let source = bundle.source();
            let binary = bundle.compile(bundle.edition(), Profile::Unoptimised);
            let binary = binary.unwrap_or_else(|error| panic!("{source}\n{error}"));
            assert_eq!(output_of(&mut Command::new(binary.path())), expected, "from\n{source}");
            assert!(!source.contains(name_of(self.folder.path())), "a local path is in\n{source}");
            bundle
        });
        assert!(minified.source().len() < readable.source().len());
        assert_eq!(project.bundle(Layout::Readable).unwrap().source(), readable.source());
        readable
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
