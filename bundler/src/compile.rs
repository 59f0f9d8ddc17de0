//! Compiles a bundle alone in an empty folder, with plain `rustc`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use tempfile::TempDir;

use crate::compiler::{self, Compiled};
use crate::draft::Draft;
use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::recipe::Recipe;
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
    pub(crate) remarks: Vec<String>,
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

    /// What [`crate::Bundle::check`] could not check, and what the site would object to if none
    /// was named.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }
}

impl Draft {
    pub(crate) fn build(
        &self,
        edition: Edition,
        profile: Profile,
        flags: &[&str],
    ) -> Result<Binary> {
        let mut rustc = self.compiler.rustc();
        rustc.args(flags);
        let Compiled { folder, diagnostics } =
            self.compiler.run(rustc, &self.text.source, edition, profile == Profile::Optimised)?;
        let described = |level| {
            let chosen = diagnostics.iter().filter(|d| d.level == level);
            chosen.map(|diagnostic| self.describe(diagnostic)).collect::<Vec<_>>()
        };
        let errors = described(DiagnosticLevel::Error);
        if errors.is_empty() {
            let (path, warnings) =
                (compiler::product(folder.path()), described(DiagnosticLevel::Warning));
            return Ok(Binary { path, warnings, remarks: Vec::new(), _folder: folder });
        }
        let with = self.compiler.release().map(|release| format!(" with Rust {release}"));
        let with = with.unwrap_or_default();
        let fault = if self.compiler.recipe.as_ref().is_some_and(Recipe::is_broken) {
            format!(
                "the project does not build by itself: `cargo check` fails too. The errors{with}"
            )
        } else {
            format!("the bundle does not compile{with} in edition {edition}")
        };
        Err(Error::Check(format!("{fault}:\n{}", listed(errors))))
    }

    /// A diagnostic with the original file and line in place of the bundle's.
    pub(crate) fn describe(&self, diagnostic: &Diagnostic) -> String {
        let mut places = compiler::spans(diagnostic).filter_map(|span| {
            Some((self.sources.place(self.text.origin(span.byte_start as usize)?), span))
        });
        let mut text = diagnostic.message.clone();
        if let Some((place, span)) = places.next() {
            let label = span.label.as_ref().map(|label| format!(": {label}")).unwrap_or_default();
            text = format!("{place}: {text}{label}\n    {}", excerpt(span));
            let mut seen = BTreeSet::from([place]);
            let calls = places.map(|(place, _)| place).filter(|place| seen.insert(place.clone()));
            text.extend(calls.map(|place| format!("\n  in the macro called at {place}")));
            text.extend(help(diagnostic).filter(|_| tool::is_error(diagnostic)));
        } else {
            text.extend(diagnostic.children.iter().map(|note| format!("\n  {}", note.message)));
        }
        text
    }
}

/// The first line of the compiler's first advice, with the code that it suggests.
fn help(diagnostic: &Diagnostic) -> Option<String> {
    let help = diagnostic.children.iter().find(|child| child.level == DiagnosticLevel::Help)?;
    let code = help.spans.first().and_then(|span| span.suggested_replacement.as_deref());
    let code =
        code.map(str::trim).filter(|code| help.spans.len() == 1 && code.lines().count() == 1);
    let code = code.map(|code| format!(": `{code}`")).unwrap_or_default();
    Some(format!("\n  help: {}{code}", help.message.lines().next()?))
}

/// The first few of the compiler's errors.
pub fn listed(mut errors: Vec<String>) -> String {
    if errors.len() > ERRORS_SHOWN {
        let more = errors.split_off(ERRORS_SHOWN).len();
        errors.push(format!("and {more} more"));
    }
    errors.join("\n")
}

/// The bundle's text around a span. A minified line is long, so only part of it is shown.
fn excerpt(span: &DiagnosticSpan) -> String {
    let Some(line) = span.text.first() else { return String::new() };
    let is_long = line.text.trim().chars().count() > EXCERPT;
    let skipped = if is_long { line.highlight_start.saturating_sub(EXCERPT / 2) } else { 0 };
    line.text.chars().skip(skipped).skip_while(|c| c.is_whitespace()).take(EXCERPT).collect()
}
