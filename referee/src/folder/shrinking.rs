//! Makes a folder's failure small, knowing nothing of the problem.
//!
//! First it asks the generator for smaller inputs. Then, if a validator can check the result, it
//! edits the text.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;

use super::case_run::{Detail, play_case};
use super::judge::Judges;
use super::making::Maker;
use crate::io::Held;
use crate::model::{Draw, Halt, Limits, Setup, Verdict};
use crate::package::{Case, Input};
use crate::shrink::{Candidate, Failure, Oracle, Place, Shrinker, reduce};

/// How many seeds are tried at each size.
const SEEDS: usize = 4;
/// The largest input that is edited.
const MOST_BYTES: u64 = 32 << 20;
/// A candidate may take this many times as long as the failure did, or the least time here. It is
/// no larger, so a bot that takes longer is probably caught in a loop.
const SLOWER: u64 = 10;
const LEAST_MS: u64 = 200;

/// The failure on each input that has been tried, if there was one, so that none is tried twice.
pub(super) type Tried = Mutex<HashMap<String, Arc<OnceLock<Option<Failure<Case>>>>>>;

/// What is needed to try an input.
#[derive(Clone, Copy)]
pub(super) struct Trials<'a> {
    pub judges: &'a Judges,
    pub maker: &'a Maker,
    pub tried: &'a Tried,
    pub detail: Detail,
    /// The problem's own limits.
    pub limits: Limits,
}

struct Search<'a, 'b> {
    trials: Trials<'a>,
    shrinker: &'a mut Shrinker<'b, Case>,
    setup: Setup<'b>,
    original: Case,
}

impl Trials<'_> {
    pub fn simplify(self, shrinker: &mut Shrinker<Case>) -> Result<(), Halt> {
        let (original, seat) = (shrinker.best.cases[0].clone(), &shrinker.best.ruling.seats[0]);
        let (is_timeout, limit_ms) =
            (seat.verdict() == Verdict::Timeout, self.limits.cpu_ms().unwrap_or(0));
        // A timeout that only just happens would not happen again.
        let slower_ms = LEAST_MS.max(seat.cpu_us.unwrap_or(0) / 1000 * SLOWER);
        let time_ms = if is_timeout { 2 * limit_ms } else { limit_ms.min(slower_ms) };
        let setup =
            Setup { limits: Limits::per_case(time_ms, self.limits.memory_mb), ..shrinker.setup };
        let needs_answer = self.judges.need_answers() && original.answer.get().is_some();
        let obstacle = match () {
            () if original.input().is_none() => return Ok(()),
            () if is_timeout => Some("a timeout is shrunk only by the generator's {size}"),
            () if self.maker.validators.is_empty() => Some(
                "no input was edited, since an invalid one proves no bug; with a --validator, a \
                 failure is usually cut to a few lines",
            ),
            () if needs_answer && self.maker.reference.is_none() => {
                Some("no input was edited, since nothing could answer it; give a --reference")
            }
            () => None,
        };
        shrinker.remarks.extend(obstacle.map(str::to_owned));
        let mut tools = self
            .maker
            .validators
            .iter()
            .chain(&self.maker.reference)
            .filter(|_| obstacle.is_none());
        tools.try_for_each(|tool| tool.built().map(drop))?;
        let mut search = Search { trials: self, shrinker, setup, original };
        search.least_size(obstacle.is_none())?;
        let Some(input) = search.shrinker.best.cases[0].input().filter(|_| obstacle.is_none())
        else {
            return Ok(());
        };
        match (input.bytes() <= MOST_BYTES).then(|| std::fs::read_to_string(input.path())) {
            Some(Ok(text)) => reduce(text, &mut search).map(drop)?,
            _ => shrinker
                .remarks
                .push("an input is edited only if it is UTF-8 text of at most 32 MiB".into()),
        }
        Ok(())
    }

    /// The bot's failure on `case`, if that is valid and can be judged.
    fn try_case(
        self,
        case: Case,
        setup: Setup,
        was_valid: impl FnOnce(bool),
    ) -> Option<Failure<Case>> {
        let is_patient = setup.limits.cpu_ms() > self.limits.cpu_ms();
        let key = format!("{} {is_patient} {:p} {}", case.digest(), case.options, setup.seats[0]);
        let known = self.tried.lock().entry(key).or_default().clone();
        let failure = known.get_or_init(|| {
            let is_valid = matches!(self.maker.objection(&case, setup.stop), Ok(None));
            was_valid(is_valid);
            is_valid.then(|| self.maker.answer(&case, setup.stop))?.ok()?;
            let ruling = play_case(self.judges, &case, setup, self.detail).ok()?;
            ruling.fault().is_some().then(|| Failure { cases: vec![case], ruling })
        });
        failure.clone()
    }
}

impl Search<'_, '_> {
    /// Tries sizes that grow by a half, and then halves the gap below the first that fails. If edits
    /// are to follow, this stops at a third of the time. If not, it goes on to every size that it skipped.
    fn least_size(&mut self, has_edits_to_come: bool) -> Result<(), Halt> {
        let (Some(draw), Some(sizes)) =
            (self.original.draw, &self.trials.judges.package.settings.size)
        else {
            return Ok(());
        };
        let (least, mut failing) =
            (*sizes.start(), self.trials.maker.size(draw).unwrap_or_default());
        let until = has_edits_to_come.then(|| {
            Instant::now() + self.shrinker.deadline.saturating_duration_since(Instant::now()) / 3
        });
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
        let (trials, setup) = (self.trials, self.setup);
        let most_bytes = self.shrinker.best.cases[0].input().map(Held::bytes);
        let trial = |seed: usize| {
            // Indices beyond the run's own cases give seeds that it has not used.
            let index = draw.count.wrapping_add(size.wrapping_mul(SEEDS)).wrapping_add(seed);
            let case =
                trials.maker.generate(Draw { index, ..draw }, Some(size), setup.stop).ok()?;
            let is_no_larger = case.input().map(Held::bytes) <= most_bytes;
            Some(((), trials.try_case(is_no_larger.then_some(case)?, setup, |_| {})?))
        };
        Ok(self.shrinker.first(0..SEEDS, trial)?.is_some())
    }
}

impl Oracle for Search<'_, '_> {
    fn first<'a>(
        &mut self,
        candidates: impl Iterator<Item = Candidate<'a>> + Send,
    ) -> Result<Option<(Place, String)>, Halt> {
        let (trials, setup, original) = (self.trials, self.setup, &self.original);
        self.shrinker.first(candidates, |candidate| {
            let text = candidate.text()?;
            let input = Input::File(Held::temporary(text.as_bytes()).ok()?);
            let case = Case::new(original.name.clone(), input, &original.options);
            let failure =
                trials.try_case(case, setup, |is_valid| candidate.pass.was_valid(is_valid))?;
            Some(((candidate.place, text), failure))
        })
    }
}
