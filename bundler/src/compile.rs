//! Compiles a bundle as the judge would: alone in an empty folder, with plain `rustc`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use tempfile::TempDir;

use crate::bundle::Bundle;
use crate::compiler::{self, Compiled};
use crate::error::Error;
use crate::project::Edition;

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
        let (rustc, optimised) = (self.compiler.rustc(), profile == Profile::Optimised);
        let Compiled { folder, diagnostics } =
            self.compiler.run(rustc, self.source(), edition, optimised)?;
        let described = |level| {
            let chosen = diagnostics.iter().filter(|d| d.level == level);
            chosen.map(|diagnostic| self.describe(diagnostic)).collect::<Vec<_>>()
        };
        let mut errors = described(DiagnosticLevel::Error);
        if errors.is_empty() {
            let (path, warnings) =
                (compiler::product(folder.path()), described(DiagnosticLevel::Warning));
            return Ok(Binary { path, warnings, _folder: folder });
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
            spans.filter(|span| span.file_name.ends_with(compiler::FILE)).filter_map(|span| {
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
}

/// The bundle's text around a span. A minified line is long, so only part of it is shown.
fn excerpt(span: &DiagnosticSpan) -> String {
    let Some(line) = span.text.first() else { return String::new() };
    let is_long = line.text.trim().chars().count() > EXCERPT;
    let skipped = if is_long { line.highlight_start.saturating_sub(EXCERPT / 2) } else { 0 };
    line.text.chars().skip(skipped).skip_while(|c| c.is_whitespace()).take(EXCERPT).collect()
}
