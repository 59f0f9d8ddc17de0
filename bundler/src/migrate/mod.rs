//! What only types can tell about moving code to another edition. The bundle is compiled in the
//! edition before the change, and the compiler's migration lints say where the meaning would shift.
//! Their fixes are applied, as `cargo fix --edition` would, and the rest are objections.
//!
//! Every fix means the same in both editions.

mod drops;
mod scopes;

use std::collections::BTreeSet;
use std::ops::Range;

use cargo_metadata::diagnostic::{Applicability, Diagnostic};

use crate::draft::Draft;
use crate::edition::Edition::{self, E2018, E2021, E2024};
use crate::error::Result;
use crate::ids::FileId;
use crate::program::Objection;
use crate::syntax::{self, Origin, Tokens};
use crate::text::Text;
use crate::{compiler, tool};

/// Where two editions meet, and the lints that know the differences.
pub struct Border {
    before: Edition,
    pub edition: Edition,
    /// Each with what it is about. Without that, a missed fix is an error in the check.
    lints: &'static [(&'static str, Option<&'static str>)],
}

pub const ARRAYS: &str = "whether `.into_iter()` on an array yields references";
pub const CAPTURES: &str = "whether a closure captures a field or the whole variable";
pub const BOXED_SLICES: &str = "whether `.into_iter()` on a boxed slice yields references";
const PANICS: &str = "whether a panic's only argument is a format";
const IF_LET: &str = "when `if let` drops its temporaries";
const TAILS: &str = "when a block's last expression drops its temporaries";

pub const BORDERS: [Border; 2] = [
    Border {
        before: E2018,
        edition: E2021,
        lints: &[
            ("array_into_iter", Some(ARRAYS)),
            ("bare_trait_objects", None),
            ("non_fmt_panics", Some(PANICS)),
            ("rust_2021_incompatible_closure_captures", Some(CAPTURES)),
            ("rust_2021_prelude_collisions", None),
        ],
    },
    Border {
        before: E2021,
        edition: E2024,
        lints: &[
            ("boxed_slice_into_iter", Some(BOXED_SLICES)),
            ("dependency_on_unit_never_type_fallback", None),
            ("deprecated_safe_2024", None),
            ("impl_trait_overcaptures", None),
            ("missing_unsafe_on_extern", None),
            ("rust_2024_incompatible_pat", None),
            ("rust_2024_prelude_collisions", None),
        ],
    },
];

/// A fix inside another has to wait for the next round.
const ROUNDS: usize = 8;

/// What a program's words suggest that a difference between editions could act on.
#[derive(Clone, Copy, Default)]
pub struct Stakes {
    /// It has destructors with an effect of their own, such as a buffer's flush.
    pub effects: bool,
    /// It has those, or locks or cells.
    pub destructors: bool,
    /// It asks whether a lock or a cell is free.
    pub tries_locks: bool,
    /// It counts the owners of an `Rc` or `Arc`, whose dropping the lints ignore.
    pub counts_owners: bool,
    /// It may look at the type of a panic's payload.
    pub downcasts: bool,
    pub boxed_slices: bool,
}

/// A difference that the tokens suggest, which stands unless the lints can judge it.
pub struct Suspicion {
    pub origin: Origin,
    pub what: &'static str,
    /// The lints see the body of a macro only where it is called.
    pub in_rules: bool,
}

/// The code that is on one side of a border while the bundle is on the other.
pub struct Crossing {
    pub border: &'static Border,
    /// Whether the code is the older of the two.
    pub is_upward: bool,
    /// Whether it moves only because CodinGame stands in for a site that nobody named.
    pub is_assumed: bool,
    pub files: BTreeSet<FileId>,
    pub stakes: Stakes,
    pub suspicions: Vec<Suspicion>,
}

type Fix = Vec<(Range<usize>, String)>;

impl Crossing {
    /// Rewrites the text of `draft`, and gives the differences that remain.
    pub fn migrate(&self, draft: &mut Draft) -> Result<Vec<Objection>> {
        let mut objections = self.apply_lints(draft)?;
        if self.border.edition == E2024 {
            objections.extend(self.keep_drops(draft)?);
        }
        Ok(objections)
    }

    fn apply_lints(&self, draft: &mut Draft) -> Result<Vec<Objection>> {
        let Draft { text, compiler, .. } = draft;
        let Border { before, lints, .. } = self.border;
        let options = lints.iter().map(|(lint, _)| format!("--force-warn={lint}"));
        let options: Vec<_> = options.chain(["--crate-type=lib".to_owned()]).collect();
        let options: Vec<_> = options.iter().map(String::as_str).collect();
        let mut objections = Vec::new();
        for round in 1..=ROUNDS {
            // An error stops the lints, and newer code may well be one in the older edition.
            let mut said = compiler.diagnose(&text.source, *before, &options)?;
            let is_whole = !said.iter().any(tool::is_error);
            if !is_whole && let Some(libraries) = self.libraries(text) {
                said = compiler.diagnose(libraries, *before, &options)?;
            }
            let (mut fixes, mut is_waiting) = (Vec::<Fix>::new(), false);
            objections.clear();
            for diagnostic in &said {
                let code = compiler::code(diagnostic);
                let Some(&(_, what)) = lints.iter().find(|(lint, _)| *lint == code) else {
                    continue;
                };
                let Some(origin) = self.origin(text, diagnostic) else { continue };
                // The compiler's fix for a panic changes the type of its payload.
                let may_fix = self.is_upward && !(what == Some(PANICS) && self.stakes.downcasts);
                match fix(diagnostic, what.is_none()).filter(|_| may_fix) {
                    Some(fix) if fixes.contains(&fix) => continue,
                    Some(fix) if !fixes.iter().any(|other| overlap(&fix, other)) => {
                        fixes.push(fix);
                        continue;
                    }
                    Some(_) => is_waiting = true,
                    None => {}
                }
                objections.extend(what.map(|what| self.objection(origin, what)));
            }
            let mut edits = fixes.concat();
            edits.sort_by_key(|(range, _)| (range.start, range.end));
            text.splice(edits);
            if !is_waiting || round == ROUNDS {
                let has_failed = said.iter().any(tool::is_error);
                let open = self.suspicions.iter().filter(|s| has_failed || s.in_rules && !is_whole);
                objections.extend(open.map(|open| self.objection(open.origin, open.what)));
                break;
            }
        }
        Ok(objections)
    }

    /// The text up to the last library that crosses, if more follows. That needs none of the rest.
    fn libraries<'t>(&self, text: &'t Text) -> Option<&'t str> {
        let lexed = syntax::lex(&text.source).ok()?;
        let crosses = |&byte: &usize| self.origin_at(text, byte).is_some();
        let (last, mut end) = (lexed.offsets.iter().rposition(crosses)?, 0);
        while end <= last {
            end = lexed.tokens.after(end);
        }
        lexed.offsets.get(end).map(|&byte| &text.source[..byte])
    }

    /// Where the code at `byte` was written, if it crosses.
    fn origin_at(&self, text: &Text, byte: usize) -> Option<Origin> {
        text.origin(byte).filter(|origin| self.files.contains(&origin.file))
    }

    /// The first place of a diagnostic that crosses.
    fn origin(&self, text: &Text, diagnostic: &Diagnostic) -> Option<Origin> {
        self.origin_at(text, compiler::spans(diagnostic).next()?.byte_start as usize)
    }

    /// The objection that the two sides differ in `what`.
    pub fn objection(&self, origin: Origin, what: &str) -> Objection {
        let Border { before, edition, .. } = self.border;
        let remedy = match what {
            IF_LET | TAILS => "bind the temporary with `let`",
            CAPTURES => "move what it should own into a variable of its own",
            ARRAYS | BOXED_SLICES => "write `.iter()` or `IntoIterator::into_iter(…)`",
            _ => "give the crate the bundle's edition",
        };
        let mut message = format!(
            "this code moves between editions {before} and {edition}, which differ in {what}; {remedy}"
        );
        if self.is_assumed {
            message += ", or name a site with --site if the file is not for CodinGame";
        }
        Objection { origin, message }
    }
}

/// The compiler's first suggestion, if it is sure of it. Where `is_checked`, a wrong one cannot
/// compile, so one that it offers with doubt, as it does inside macros, is taken too.
fn fix(diagnostic: &Diagnostic, is_checked: bool) -> Option<Fix> {
    let help = diagnostic.children.iter().find(|child| {
        child.spans.first().is_some_and(|span| span.suggested_replacement.is_some())
    })?;
    let edits = help.spans.iter().map(|span| {
        let is_trusted = match span.suggestion_applicability.as_ref()? {
            Applicability::MachineApplicable => true,
            doubt => is_checked && *doubt == Applicability::MaybeIncorrect,
        };
        let range = span.byte_start as usize..span.byte_end as usize;
        let is_here = span.file_name.ends_with(compiler::FILE);
        (is_trusted && is_here).then_some((range, span.suggested_replacement.clone()?))
    });
    edits.collect()
}

fn overlap(one: &Fix, other: &Fix) -> bool {
    one.iter().any(|(a, _)| other.iter().any(|(b, _)| a.start <= b.end && b.start <= a.end))
}
