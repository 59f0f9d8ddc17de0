//! Makes a folder's failure small, knowing nothing of the problem.
//!
//! First it asks the generator for smaller inputs. Then, if a validator can vouch for the result,
//! it edits the text: `counts` guesses at the structure, `cuts` and `values` make edits from the
//! guesses, and `order` says which is tried when.

mod counts;
mod cut;
mod cuts;
mod order;
mod pass;
#[cfg(test)]
mod planted;
mod records;
#[cfg(test)]
mod tests;
mod text;
mod values;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use self::order::Oracle;
use self::pass::{Candidate, Place};
use super::Folder;
use super::case::{Case, Input};
use super::hearing::Hearing;
use crate::engine::limits::Limits;
use crate::engine::problem::{Draw, Terms};
use crate::engine::shrink::{Failure, Shrinker};
use crate::engine::stop::Halt;
use crate::engine::verdict::Verdict;
use crate::io::files::Held;

/// How many seeds are tried at each size.
const SEEDS: usize = 4;
/// The largest input that is edited.
const MOST_BYTES: u64 = 32 << 20;
/// A candidate may take this many times as long as the failure did, or the least time here. It is
/// no larger, so a bot that takes longer is probably caught in a loop.
const SLOWER: u64 = 10;
const LEAST_MS: u64 = 200;

/// How each input fared with each bot and time limit, so that none is tried twice.
#[derive(Debug, Default)]
pub(super) struct Tried(Mutex<HashMap<String, Arc<Fate>>>);

impl Tried {
    fn fate(&self, key: String) -> Arc<Fate> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }
}

/// Set once the input has been tried: to the bot's failure, if it was one.
type Fate = OnceLock<Option<Failure<Case>>>;

struct Search<'a, 'b> {
    folder: &'a Folder,
    shrinker: &'a mut Shrinker<'b, Folder>,
    terms: Terms<'b>,
    original: Case,
}

pub(super) fn simplify(folder: &Folder, shrinker: &mut Shrinker<Folder>) -> Result<(), Halt> {
    let (original, ruling) = (shrinker.best().cases[0].clone(), &shrinker.best().ruling);
    let (mut terms, is_timeout) = (shrinker.terms(), ruling.verdict() == Verdict::Timeout);
    let limit_ms = terms.limits.time_ms.unwrap_or_default();
    // A timeout that only just happens would not happen again.
    let time_ms = if is_timeout {
        2 * limit_ms
    } else {
        limit_ms.min(LEAST_MS.max(ruling.cpu_us.unwrap_or(0) / 1000 * SLOWER))
    };
    terms.limits = Limits { memory_mb: terms.limits.memory_mb, ..Limits::whole_case(time_ms) };

    if original.input().is_none() {
        return Ok(());
    }
    let obstacle = obstacle(folder, &original, is_timeout);
    match obstacle {
        Some(remark) => shrinker.remark(remark),
        None => {
            let mut tools = folder.validators.iter().chain(&folder.reference);
            tools.try_for_each(|tool| tool.built().map(drop))?;
        }
    }
    let mut search = Search { folder, shrinker, terms, original };
    search.least_size(obstacle.is_none())?;
    let Some(input) = search.shrinker.best().cases[0].input().filter(|_| obstacle.is_none()) else {
        return Ok(());
    };
    match (input.bytes() <= MOST_BYTES).then(|| std::fs::read_to_string(input.path())) {
        Some(Ok(text)) => order::reduce(text, &mut search).map(drop)?,
        _ => shrinker.remark("an input is edited only if it is UTF-8 text of at most 32 MiB"),
    }
    Ok(())
}

/// Why the input of `case` cannot be edited, if it cannot.
fn obstacle(folder: &Folder, case: &Case, is_timeout: bool) -> Option<&'static str> {
    let needs_answer = folder.judges.need_answers() && case.answer.get().is_some();
    if is_timeout {
        Some("a timeout is shrunk only by the generator's {size}")
    } else if folder.validators.is_empty() {
        Some(
            "no input was edited, since an invalid one proves no bug; with a --validator, a failure \
             is usually cut to a few lines",
        )
    } else if needs_answer && folder.reference.is_none() {
        Some("no input was edited, since nothing could answer it; give a --reference")
    } else {
        None
    }
}

impl Search<'_, '_> {
    /// Tries sizes that grow by a half, and then halves the gap below the first that fails. With
    /// edits to come it stops at a third of the time. Without, it goes on to every size left out.
    fn least_size(&mut self, has_edits_to_come: bool) -> Result<(), Halt> {
        let (Some(draw), Some(sizes)) = (self.original.draw, &self.folder.settings.size) else {
            return Ok(());
        };
        let (least, mut failing) = (*sizes.start(), self.folder.size(draw).unwrap_or_default());
        let until = has_edits_to_come.then(|| Instant::now() + self.shrinker.time_left() / 3);
        let mut tried = Vec::new();
        let mut fails = |size: usize| {
            let is_due = !tried.contains(&size) && until.is_none_or(|until| Instant::now() < until);
            tried.push(size);
            if is_due { self.try_size(draw, size) } else { Ok(false) }
        };
        let (mut passing, mut size) = (least, least);
        while passing < failing {
            if fails(size)? {
                failing = size
            } else {
                passing = size + 1
            }
            size = passing + ((passing - least) / 2).min(failing.saturating_sub(passing) / 2);
        }
        for size in (least..failing).filter(|_| !has_edits_to_come) {
            if fails(size)? {
                break;
            }
        }
        Ok(())
    }

    fn try_size(&mut self, draw: Draw, size: usize) -> Result<bool, Halt> {
        let (folder, terms, generator) = (self.folder, self.terms, self.folder.generator.as_ref());
        let most_bytes = self.shrinker.best().cases[0].input().map(Held::bytes);
        // Places beyond the run's own cases give seeds that it has not used.
        let place =
            |seed: usize| draw.count.wrapping_add(size.wrapping_mul(SEEDS)).wrapping_add(seed);
        let trial = |seed| {
            let draw = Draw { index: place(seed), ..draw };
            let case = folder.generate(generator?, draw, Some(size), terms.stop).ok()?;
            let is_no_larger = case.input().map(Held::bytes) <= most_bytes;
            Some(((), folder.try_case(is_no_larger.then_some(case)?, terms, |_| {})?))
        };
        Ok(self.shrinker.first(0..SEEDS, trial)?.is_some())
    }
}

impl Oracle for Search<'_, '_> {
    fn first<'a>(
        &mut self,
        candidates: impl Iterator<Item = Candidate<'a>> + Send,
    ) -> Result<Option<(Place, String)>, Halt> {
        let (folder, terms, original) = (self.folder, self.terms, &self.original);
        self.shrinker.first(candidates, |candidate| {
            let text = candidate.text()?;
            let input = Input::File(Held::temporary(text.as_bytes()).ok()?);
            let case = Case::new(original.name.clone(), input, &original.options);
            let failure =
                folder.try_case(case, terms, |is_valid| candidate.pass.was_valid(is_valid))?;
            Some(((candidate.place, text), failure))
        })
    }
}

impl Folder {
    /// The bot's failure on `case`, if that is valid and can be judged.
    fn try_case(
        &self,
        case: Case,
        terms: Terms,
        was_valid: impl FnOnce(bool),
    ) -> Option<Failure<Case>> {
        let is_patient = terms.limits.time_ms > self.limits.time_ms;
        let key =
            format!("{} {is_patient} {:p} {}", case.digest(), case.options, terms.bot.label());
        let fate = self.tried.fate(key);
        let failure = fate.get_or_init(|| {
            let is_valid = matches!(self.objection(&case, terms.stop), Ok(None));
            was_valid(is_valid);
            let ruling = is_valid.then(|| Hearing::play(self, terms, &case, false))?.ok()?.played;
            ruling.fault.is_some().then(|| Failure::new(&[case], ruling))
        });
        failure.clone()
    }
}
