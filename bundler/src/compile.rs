//! Compiles a bundle as the judge would: alone in an empty folder, with plain `rustc`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use tempfile::TempDir;

use crate::bundle::Bundle;
use crate::error::Error;
use crate::project::Edition;
use crate::tool;

/// How many of the compiler's errors are repeated.
const ERRORS_SHOWN: usize = 10;
/// How many characters of a line are shown around an error.
const EXCERPT: usize = 100;

/// How a bundle is compiled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// With overflow checks and debug assertions, and no optimisation.
    Unoptimised,
    /// As `cargo build --release` would.
    Optimised,
}

/// A compiled bundle. Its temporary folder is removed when this is dropped.
#[derive(Debug)]
pub struct Binary {
    path: PathBuf,
    warnings: Vec<String>,
    _folder: TempDir,
}

impl Binary {
    /// The executable.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The compiler's warnings, each beginning with its place in the original files.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Bundle {
    /// Compiles this file alone, with the compiler that `RUSTC` names or else `rustc`. Those of the
    /// judge's crates that it uses are built first, in the judge's versions.
    pub fn compile(&self, edition: Edition, profile: Profile) -> Result<Binary, Error> {
        let folder = tempfile::Builder::new().prefix("stickler-").tempdir().map_err(no_room)?;
        let source = folder.path().join("bundle.rs");
        let path = folder.path().join("bot").with_extension(std::env::consts::EXE_EXTENSION);
        fs::write(&source, self.source()).map_err(no_room)?;
        let mut remap = OsString::from(folder.path());
        remap.push("=");
        let mut rustc = tool::command("rustc");
        rustc.arg(format!("--edition={edition}")).arg("--error-format=json");
        rustc.arg("--remap-path-prefix").arg(remap).arg(&source).arg("-o").arg(&path);
        rustc.args((profile == Profile::Optimised).then_some("-Copt-level=3"));
        let output = tool::run(rustc.args(self.externals(folder.path(), profile)?))?;
        let said = String::from_utf8_lossy(&output.stderr);
        let diagnostics: Vec<Diagnostic> = said.lines().flat_map(serde_json::from_str).collect();
        let described = |level| {
            let is_summary = |d: &Diagnostic| {
                d.spans.is_empty()
                    && (d.message.starts_with("aborting") || d.message.ends_with("emitted"))
            };
            let chosen = diagnostics.iter().filter(|d| d.level == level && !is_summary(d));
            chosen.map(|diagnostic| self.describe(diagnostic)).collect::<Vec<_>>()
        };
        if output.status.success() && path.is_file() {
            return Ok(Binary {
                path,
                warnings: described(DiagnosticLevel::Warning),
                _folder: folder,
            });
        }
        let mut errors = described(DiagnosticLevel::Error);
        if errors.is_empty() {
            return Err(Error::Tool(format!("rustc made no binary: {}", tool::complaint(&output))));
        } else if errors.len() > ERRORS_SHOWN {
            let more = errors.split_off(ERRORS_SHOWN).len();
            errors.push(format!("and {more} more"));
        }
        let errors = errors.join("\n");
        Err(Error::Check(format!("the bundle does not compile in edition {edition}:\n{errors}")))
    }

    /// A diagnostic with the original file and line in place of the bundle's.
    fn describe(&self, diagnostic: &Diagnostic) -> String {
        let primary = diagnostic.spans.iter().find(|span| span.is_primary);
        // From the error itself out through the macro calls that led to it.
        let spans = std::iter::successors(primary, |span| span.expansion.as_ref().map(|e| &e.span));
        let mut places =
            spans.filter(|span| span.file_name.ends_with("bundle.rs")).filter_map(|span| {
                Some((self.sources.place(self.text.origin(span.byte_start as usize)?), span))
            });
        let mut text = diagnostic.message.clone();
        if let Some((place, span)) = places.next() {
            let label = span.label.as_ref().map(|label| format!(": {label}")).unwrap_or_default();
            text = format!("{place}: {text}{label}\n    {}", excerpt(span));
            let mut seen = BTreeSet::from([place]);
            let calls = places.map(|(place, _)| place).filter(|place| seen.insert(place.clone()));
            text.extend(calls.map(|place| format!("\n  in the macro called at {place}")));
        } else {
            text.extend(diagnostic.children.iter().map(|note| format!("\n  {}", note.message)));
        }
        text
    }

    /// Builds the judge's crates that the bundle uses, and gives the arguments that link them.
    fn externals(&self, folder: &Path, profile: Profile) -> Result<Vec<String>, Error> {
        if self.externals.is_empty() {
            return Ok(Vec::new());
        }
        let mut manifest = "[workspace]\n[package]\nname = 'judge'\nedition = '2024'\n\
                            [lib]\npath = 'judge.rs'\n[dependencies]\n"
            .to_owned();
        manifest.extend(self.externals.iter().map(|c| format!("{} = '={}'\n", c.name, c.version)));
        fs::write(folder.join("Cargo.toml"), manifest).map_err(no_room)?;
        fs::write(folder.join("judge.rs"), "").map_err(no_room)?;
        let mut cargo = tool::command("cargo");
        cargo
            .args(["build", "--message-format=json", "--manifest-path"])
            .arg(folder.join("Cargo.toml"));
        cargo.args((profile == Profile::Optimised).then_some("--release"));
        cargo.args(self.externals.iter().map(|c| format!("--package={}@{}", c.name, c.version)));
        // Kept with the project's other build products, they are built once and not for each check.
        let target = self.target_folder.as_deref().unwrap_or(folder).join("stickler");
        let output = tool::run(cargo.arg("--target-dir").arg(target))?;
        if !output.status.success() {
            let complaint = tool::complaint(&output);
            return Err(Error::Tool(format!("cannot build CodinGame's crates: {complaint}")));
        }
        let mut arguments = BTreeSet::new();
        for message in Message::parse_stream(&output.stdout[..]).flatten() {
            let Message::CompilerArtifact(built) = message else { continue };
            let name = &built.target.name;
            for file in built.filenames.iter().filter(|file| file.extension() == Some("rlib")) {
                let beside = file.parent().into_iter().flat_map(|p| [p.to_owned(), p.join("deps")]);
                arguments.extend(beside.map(|folder| format!("-Ldependency={folder}")));
                if self.externals.iter().any(|offered| offered.name == name) {
                    arguments.insert(format!("--extern={name}={file}"));
                }
            }
        }
        Ok(arguments.into_iter().collect())
    }
}

/// The bundle's text around a span. A minified line is long, so only part of it is shown.
fn excerpt(span: &DiagnosticSpan) -> String {
    let Some(line) = span.text.first() else { return String::new() };
    let is_long = line.text.trim().chars().count() > EXCERPT;
    let skipped = if is_long { line.highlight_start.saturating_sub(EXCERPT / 2) } else { 0 };
    line.text.chars().skip(skipped).skip_while(|c| c.is_whitespace()).take(EXCERPT).collect()
}

fn no_room(error: std::io::Error) -> Error {
    Error::Tool(format!("cannot write to a temporary folder: {error}"))
}
