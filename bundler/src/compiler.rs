//! Plain `rustc`, set up as a site's: its options and its crates, on one file in an empty folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::project::{Edition, Project};
use crate::site::Site;
use crate::tool;

/// The name under which the compiler sees the text.
pub const FILE: &str = "bundle.rs";

#[derive(Debug)]
pub struct Compiler {
    pub site: Site,
    /// The site's packages that the file uses.
    externals: BTreeSet<String>,
    /// Where cargo keeps the project's build products, if it has such a place.
    target_folder: Option<PathBuf>,
    /// The arguments that link those packages, without and with optimisation.
    links: [OnceLock<Vec<String>>; 2],
}

/// One run of the compiler.
pub struct Compiled {
    pub folder: TempDir,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compiler {
    pub fn new(project: &Project, externals: BTreeSet<String>) -> Compiler {
        let (site, target_folder) = (project.site.clone(), project.target_folder.clone());
        Compiler { site, externals, target_folder, links: Default::default() }
    }

    /// What the site's compiler says of `source`, short of making code. Spans count its bytes.
    #[allow(dead_code)]
    pub fn diagnose(
        &self,
        source: &str,
        edition: Edition,
        options: &[&str],
    ) -> Result<Vec<Diagnostic>> {
        let mut rustc = self.rustc();
        rustc.args(["--emit=metadata", "-Cdebug-assertions=off"]).args(options);
        Ok(self.run(rustc, source, edition, false)?.diagnostics)
    }

    pub fn rustc(&self) -> Command {
        tool::command("rustc")
    }

    /// Runs `rustc`, or a program that takes its arguments. An error in `source` is a diagnostic.
    pub fn run(
        &self,
        mut rustc: Command,
        source: &str,
        edition: Edition,
        optimised: bool,
    ) -> Result<Compiled> {
        let folder = tempfile::Builder::new().prefix("stickler-").tempdir().map_err(no_room)?;
        fs::write(folder.path().join(FILE), source).map_err(no_room)?;
        let mut remap = OsString::from(folder.path());
        remap.push("=");
        rustc.arg(format!("--edition={edition}")).arg("--error-format=json");
        rustc.arg("--remap-path-prefix").arg(remap).arg(folder.path().join(FILE));
        rustc.arg("-o").arg(product(folder.path())).args(optimised.then_some("-Copt-level=3"));
        rustc.args(self.site.cfg.iter().map(|option| format!("--cfg={option}")));
        let output = tool::run(rustc.args(self.links(optimised)?))?;
        let said = String::from_utf8_lossy(&output.stderr);
        let is_summary = |d: &Diagnostic| {
            d.spans.is_empty()
                && (d.message.starts_with("aborting") || d.message.ends_with("emitted"))
        };
        let diagnostics = said.lines().flat_map(serde_json::from_str).filter(|d| !is_summary(d));
        let diagnostics: Vec<Diagnostic> = diagnostics.collect();
        let is_made = output.status.success() && product(folder.path()).is_file();
        if !is_made && !diagnostics.iter().any(is_error) {
            return Err(Error::Tool(format!("rustc made no binary: {}", tool::complaint(&output))));
        }
        Ok(Compiled { folder, diagnostics })
    }

    fn links(&self, optimised: bool) -> Result<&[String]> {
        let known = &self.links[usize::from(optimised)];
        if known.get().is_none() && !self.externals.is_empty() {
            let arguments = self.build_externals(optimised)?;
            known.get_or_init(|| arguments);
        }
        Ok(known.get().map_or(&[], Vec::as_slice))
    }

    /// Builds the site's crates that the file uses, and gives the arguments that link them.
    fn build_externals(&self, optimised: bool) -> Result<Vec<String>> {
        let folder = tempfile::tempdir().map_err(no_room)?;
        let folder = folder.path();
        let used = || self.site.crates.iter().filter(|(name, _)| self.externals.contains(*name));
        let mut manifest = format!(
            "[workspace]\nresolver = '3'\n[profile.dev]\ndebug = false\n\
             [package]\nname = 'stickler-site'\nedition = '2021'\nrust-version = '{}'\n\
             [lib]\npath = 'site.rs'\n[dependencies]\n",
            self.site.rust
        );
        manifest.extend(used().map(|(name, offered)| {
            let (version, features) = (&offered.version, &offered.features);
            format!("{name} = {{ version = '={version}', features = {features:?} }}\n")
        }));
        fs::write(folder.join("Cargo.toml"), manifest).map_err(no_room)?;
        fs::write(folder.join("site.rs"), "").map_err(no_room)?;
        // Kept with the project's other build products, they are built once and not for each check.
        let target = self.target_folder.as_deref().unwrap_or(folder).join("stickler");
        let specs: Vec<_> = used().map(|(name, c)| format!("{name}@{}", c.version)).collect();
        let build = |network: Option<&str>| {
            let mut cargo = tool::command("cargo");
            cargo.args(["build", "--message-format=json", "--ignore-rust-version"]).args(network);
            cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
            cargo.args(specs.iter().map(|spec| format!("--package={spec}")));
            cargo.args(optimised.then_some("--release")).arg("--target-dir").arg(&target);
            tool::run(cargo.env("RUSTC", self.rustc().get_program()))
        };
        let mut output = build(Some("--offline"))?;
        if !output.status.success() {
            output = build(None)?;
        }
        if !output.status.success() {
            let (site, complaint) = (self.site.name(), tool::complaint(&output));
            return Err(Error::Tool(format!("cannot build {site}'s crates: {complaint}")));
        }
        let mut arguments = BTreeSet::new();
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            let Message::CompilerArtifact(built) = message else { continue };
            let is_used =
                specs.iter().any(|spec| built.package_id.repr.ends_with(&format!("#{spec}")));
            let kinds = ["rlib", std::env::consts::DLL_EXTENSION].map(Some);
            for file in built.filenames.iter().filter(|file| kinds.contains(&file.extension())) {
                let beside = file.parent().into_iter().flat_map(|p| [p.to_owned(), p.join("deps")]);
                arguments.extend(beside.map(|folder| format!("-Ldependency={folder}")));
                // Cargo lifts what was asked for out of `deps`; a build script's copy stays there.
                if is_used && file.parent().is_some_and(|folder| !folder.ends_with("deps")) {
                    arguments.insert(format!("--extern={}={file}", built.target.name));
                }
            }
        }
        Ok(arguments.into_iter().collect())
    }
}

/// What a run of the compiler leaves in its folder.
pub fn product(folder: &Path) -> PathBuf {
    folder.join("bot").with_extension(std::env::consts::EXE_EXTENSION)
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == DiagnosticLevel::Error
}

fn no_room(error: std::io::Error) -> Error {
    Error::Tool(format!("cannot write to a temporary folder: {error}"))
}
