//! What only types can tell about moving code to another edition. The compiler's migration lints
//! know: the bundle is compiled in the edition before the change, and they say where the meaning
//! would shift. Their fixes are applied, as `cargo fix --edition` would, and the rest are warnings.

use std::collections::BTreeSet;
use std::ops::Range;

use cargo_metadata::diagnostic::{Applicability, Diagnostic};

use crate::draft::Draft;
use crate::edition::Edition::{self, E2018, E2021, E2024};
use crate::ids::FileId;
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
pub const IF_LET: &str = "when `if let … else` drops its temporaries";
pub const TAILS: &str = "when a block's last expression drops its temporaries";

pub const BORDERS: [Border; 2] = [
    Border {
        before: E2018,
        edition: E2021,
        lints: &[
            ("array_into_iter", Some(ARRAYS)),
            ("bare_trait_objects", None),
            ("non_fmt_panics", Some("whether a panic's only argument is a format")),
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
            ("if_let_rescope", Some(IF_LET)),
            ("impl_trait_overcaptures", None),
            ("missing_unsafe_on_extern", None),
            ("rust_2024_incompatible_pat", None),
            ("rust_2024_prelude_collisions", None),
            ("tail_expr_drop_order", Some(TAILS)),
        ],
    },
];

/// A fix inside another has to wait for the next round.
const ROUNDS: usize = 8;

/// The code that is on one side of a border while the bundle is on the other.
pub struct Crossing {
    pub border: &'static Border,
    pub files: BTreeSet<FileId>,
    /// Whether the program has values whose moment of dropping can be observed.
    pub drops_show: bool,
    /// The warnings that the tokens alone suggest, for when the compiler cannot say.
    pub suspicions: Vec<String>,
}

type Fix = Vec<(Range<usize>, String)>;

impl Crossing {
    /// Fixes the text of `draft`, and gives the warnings that remain.
    pub fn migrate(&self, draft: &mut Draft) -> Vec<String> {
        let Draft { text, compiler, sources, edition: target } = draft;
        let Border { before, edition, lints } = self.border;
        let lints = || lints.iter().filter(|(_, what)| self.drops_show || *what != Some(TAILS));
        let options: Vec<_> = lints().map(|(lint, _)| format!("--force-warn={lint}")).collect();
        let options: Vec<_> = options.iter().map(String::as_str).collect();
        let mut warnings = Vec::new();
        for round in 1..=ROUNDS {
            // Without a compiler there is still a bundle; the check is the place to complain.
            let Ok(said) = compiler.diagnose(&text.source, *before, &options) else {
                return self.suspicions.clone();
            };
            let (mut fixes, mut is_waiting) = (Vec::<Fix>::new(), false);
            warnings.clear();
            for diagnostic in &said {
                let code = compiler::code(diagnostic);
                let Some(&(_, what)) = lints().find(|(lint, _)| *lint == code) else {
                    continue;
                };
                let place = compiler::spans(diagnostic).next();
                let origin = place.and_then(|span| text.origin(span.byte_start as usize));
                let Some(origin) = origin.filter(|o| self.files.contains(&o.file)) else {
                    continue;
                };
                match fix(diagnostic, what.is_none()).filter(|_| *target >= *edition) {
                    Some(fix) if fixes.contains(&fix) => continue,
                    Some(fix) if !fixes.iter().any(|other| overlap(&fix, other)) => {
                        fixes.push(fix);
                        continue;
                    }
                    Some(_) => is_waiting = true,
                    None => {}
                }
                let place = sources.place(origin);
                warnings.extend(what.map(|what| format!("{place}: {}", self.differs(what))));
            }
            let mut edits = fixes.concat();
            edits.sort_by_key(|(range, _)| (range.start, range.end));
            text.splice(edits);
            if !is_waiting || round == ROUNDS {
                // An error stops some of the lints from running.
                let is_partial = said.iter().any(tool::is_error);
                warnings.extend(self.suspicions.iter().filter(|_| is_partial).cloned());
                break;
            }
        }
        warnings
    }

    /// The warning that the two sides differ in `what`.
    pub fn differs(&self, what: &str) -> String {
        let Border { before, edition, .. } = self.border;
        let remedy = match what {
            IF_LET | TAILS => "bind the temporary with `let`",
            CAPTURES => "move what it should own into a variable of its own",
            ARRAYS | BOXED_SLICES => "write `.iter()` or `IntoIterator::into_iter(…)`",
            _ => "give the crate the bundle's edition",
        };
        format!(
            "this code moves between editions {before} and {edition}, which differ in {what}; if \
             that matters here, {remedy}"
        )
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
