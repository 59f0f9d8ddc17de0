//! Which code has to cross each border between editions, and what its words put at stake there.

use super::editions::is_array_into_iter;
use super::linker::Linker;
use crate::edition::Edition::{E2021, E2024};
use crate::migrate::{ARRAYS, BORDERS, BOXED_SLICES, CAPTURES, Crossing, Stakes, Suspicion};
use crate::syntax::{Kind, Mark, Tokens};

const EFFECTS: [&str; 3] = ["Drop", "BufWriter", "LineWriter"];
const GUARDS: [&str; 8] =
    ["Mutex", "RefCell", "RwLock", "lock", "Sender", "channel", "sync_channel", "Receiver"];
const TRIES: [&str; 5] = ["try_borrow", "try_borrow_mut", "try_lock", "try_read", "try_write"];
/// The functions of `Rc`, `Arc` and `Weak` whose result depends on the number of owners.
const COUNTS: [&str; 5] = ["strong_count", "weak_count", "upgrade", "try_unwrap", "make_mut"];
/// More of those, whose names other types have too.
const COMMON_COUNTS: [&str; 2] = ["get_mut", "into_inner"];
const EXPRESSIONS: &str = "whether a macro takes `_` or `const { … }` for an `expr`";

impl Linker<'_> {
    pub(super) fn stakes(&self) -> Stakes {
        let (tokens, compiled) = (self.tokens, self.compiled());
        let has = |words: &[&str]| compiled.iter().any(|&index| tokens[index].is_any(words));
        let reads = |words: &[&str]| compiled.iter().any(|&index| tokens.reads(index, words));
        let counts = |owner| {
            has(&[owner])
                && (has(&COUNTS) || COMMON_COUNTS.iter().any(|f| reads(&[owner, "::", f])))
        };
        let effects = has(&EFFECTS);
        Stakes {
            effects,
            destructors: effects || has(&GUARDS),
            tries_locks: has(&TRIES),
            counts_owners: counts("Rc") || counts("Arc"),
            downcasts: has(&["downcast", "downcast_ref", "downcast_mut"])
                || reads(&[".", "is", "::"]),
            boxed_slices: has(&["into_boxed_slice"]) || reads(&["Box", "<", "["]),
        }
    }

    pub(super) fn crossings(&mut self, stakes: Stakes) {
        let (edition, on_site, compiled) = (self.linked.edition, self.on_site(), self.compiled());
        // Whoever embeds a project has checked it in every edition, and may have no compiler at hand.
        let is_vouched = self.project.recipe.is_none() && self.project.site.is_assumed;
        let on_site = if is_vouched { edition } else { on_site };
        for border in &BORDERS {
            let upward = (on_site >= border.edition).then_some(true);
            for is_upward in upward.into_iter().chain((edition < border.edition).then_some(false)) {
                let mut moved = compiled.clone();
                moved.retain(|&index| (self.edition_at(index) < border.edition) == is_upward);
                let mut crossing = Crossing {
                    border,
                    is_upward,
                    is_assumed: is_upward && edition < border.edition,
                    files: moved.iter().map(|&index| self.tokens[index].origin.file).collect(),
                    stakes,
                    suspicions: Vec::new(),
                };
                moved.iter().for_each(|&index| self.doubt(index, &mut crossing));
                self.linked.crossings.extend((!moved.is_empty()).then_some(crossing));
            }
        }
    }

    /// Notes a difference that the token at `index` suggests. No lint knows some of them.
    fn doubt(&mut self, index: usize, crossing: &mut Crossing) {
        let (tokens, context, stakes) = (self.tokens, self.names.contexts[index], crossing.stakes);
        let is_into_iter = tokens.reads(index.wrapping_sub(1), &[".", "into_iter"]);
        let is_alone = || tokens.at(index + 1).is(",") || tokens.at(index + 1).kind == Kind::Close;
        let is_new_expression = context.in_macro
            && (tokens.before(index).is(",") && tokens.reads(index, &["const", "{"])
                || tokens.is_call(index.wrapping_sub(3))
                    && (tokens.reads(index, &["const", "{"])
                        || tokens[index].is("_") && is_alone()));
        let (what, is_linted) = match (crossing.border.edition, tokens[index].mark) {
            (E2021, Some(Mark::FieldCapture)) if stakes.counts_owners => (CAPTURES, false),
            (E2021, Some(Mark::FieldCapture)) if stakes.destructors => (CAPTURES, true),
            (E2021, _) if is_into_iter && !is_array_into_iter(tokens, index) => (ARRAYS, true),
            (E2024, _) if is_into_iter && stakes.boxed_slices => (BOXED_SLICES, true),
            (E2024, _) if is_new_expression && !crossing.is_upward => (EXPRESSIONS, false),
            _ => return,
        };
        let origin = tokens[index].origin;
        if is_linted {
            crossing.suspicions.push(Suspicion { origin, what, in_rules: context.rules.is_some() });
        } else {
            self.linked.objections.push(crossing.objection(origin, what));
        }
    }
}
