//! Conducts a run for `judge`, `fuzz`, `compare` and `ship`: plays the plan, keeps what failed,
//! and feeds the report.

mod evidence;
mod fuzzing;
mod keeper;
mod options;

use std::ops::ControlFlow;
use std::time::Duration;

use stickler_referee::game::Game;
use stickler_referee::interrupt;
use stickler_referee::plan::Plan;
use stickler_referee::replay::Replay;
use stickler_referee::results::{Entry, Header, Record, Shrunk};
use stickler_referee::run::{Judged, Run};
use stickler_referee::shrink::shrink;
use stickler_referee::text::printable_lines;

pub use self::fuzzing::{FuzzOptions, Fuzzable};
pub use self::options::{LimitOptions, RunOptions, cores, jobs_parser};
use self::{evidence::evidence, keeper::Keeper};
use crate::progress;
use crate::report::{Listing, Report, ReportOptions, indented};
use crate::status::Status;

/// How many failures are drawn, when every case is listed and when only failures are.
const DRAWN_IN_A_LIST: usize = 10;
const DRAWN: usize = 3;

/// How many failures are shrunk.
const SHRUNK: usize = 3;

pub struct Judging<'a, G: Game> {
    run: &'a Run,
    plan: &'a Plan<G>,
    header: Header,
    report: Report,
    /// `None` for a run that must write no file.
    keeper: Option<Keeper<'a>>,
    fail_fast: bool,
    drawings_left: usize,
    shrink_budget: Duration,
    to_shrink: Vec<Replay>,
}

impl<'a, G: Game> Judging<'a, G> {
    /// A run as the options describe it.
    pub fn new(run: &'a Run, plan: &'a Plan<G>, options: &'a RunOptions) -> anyhow::Result<Self> {
        let listing = if plan.is_listed() { Listing::EveryCase } else { Listing::Failures };
        Ok(Judging {
            keeper: Some(Keeper::new(options)?),
            fail_fast: options.fail_fast,
            drawings_left: if plan.is_listed() { DRAWN_IN_A_LIST } else { DRAWN },
            ..Judging::reporting(run, plan, &options.report, listing)?
        })
    }

    /// A run that writes no file and stops at its first failure.
    pub fn gate(run: &'a Run, plan: &'a Plan<G>) -> anyhow::Result<Self> {
        Judging::reporting(run, plan, &ReportOptions::default(), Listing::Failures)
    }

    fn reporting(
        run: &'a Run,
        plan: &'a Plan<G>,
        options: &ReportOptions,
        listing: Listing,
    ) -> anyhow::Result<Self> {
        let header = run.header(plan);
        Ok(Judging {
            report: Report::start(&header, options, listing)?,
            run,
            plan,
            header,
            keeper: None,
            fail_fast: true,
            drawings_left: 1,
            shrink_budget: Duration::ZERO,
            to_shrink: Vec::new(),
        })
    }

    /// Spends up to `budget` on making the first few failures small.
    pub fn shrinking(self, budget: Duration) -> Self {
        Judging { shrink_budget: budget, ..self }
    }

    pub fn conduct(mut self) -> anyhow::Result<Status> {
        interrupt::watch()?;
        let (run, plan) = (self.run, self.plan);
        let bar = progress::bar(plan.count() as u64);
        let end = run.play(plan, |judged| {
            bar.inc(1);
            match self.take(judged, &bar) {
                Ok(passed) if passed || !self.fail_fast => ControlFlow::Continue(()),
                done => ControlFlow::Break(done),
            }
        });
        bar.finish_and_clear();
        end?.break_value().transpose()?;

        let shrunk = self.shrink()?;
        if interrupt::requested() {
            self.report.cut_short("the run was interrupted");
        }
        let tally = self.report.finish(&shrunk)?;
        if interrupt::requested() {
            note!(
                "interrupted after {} of {} cases",
                tally.passed() + tally.failed(),
                plan.count()
            );
            return Ok(Status::Interrupted);
        }
        Ok(Status::success_if(tally.failed() == 0))
    }

    /// Keeps and reports a case, and returns whether every bot passed it.
    fn take(&mut self, judged: Judged, bar: &indicatif::ProgressBar) -> anyhow::Result<bool> {
        let mut records: Vec<Record> = judged.outcomes.iter().map(Record::from).collect();
        let mut evidences = vec![String::new(); records.len()];
        for (bot, (record, shown)) in records.iter_mut().zip(&mut evidences).enumerate() {
            if record.passed() && !self.keeper.as_ref().is_some_and(|k| k.wants(record.verdict)) {
                continue;
            }
            let replay = Replay::new(&self.header, &judged, bot);
            if let Some(keeper) = &mut self.keeper {
                let kept = keeper.keep::<G>(&replay, judged.file.as_deref())?;
                (record.case_file, record.repeat, record.replay) =
                    (kept.case_file, kept.repeat, kept.replay);
            }
            if record.passed() {
                continue;
            }
            if self.drawings_left > 0 {
                self.drawings_left -= 1;
                *shown = evidence::<G>(&replay)?;
                if record.case_file.is_none() {
                    *shown += &case_text(&replay);
                }
            }
            if !self.shrink_budget.is_zero() && self.to_shrink.len() < SHRUNK {
                self.to_shrink.push(replay);
            }
        }
        let entry = Entry::new(judged.name, judged.index, records);
        self.report.entry(&entry, &evidences, bar)?;
        Ok(entry.passed())
    }

    fn shrink(&mut self) -> anyhow::Result<Vec<Shrunk>> {
        let budget = self.shrink_budget / self.to_shrink.len().max(1) as u32;
        let mut shrunk: Vec<Shrunk> = Vec::new();
        for (done, replay) in self.to_shrink.iter().enumerate() {
            let bar = progress::bar(self.to_shrink.len() as u64).with_message("shrinking");
            bar.set_position(done as u64);
            let smaller = shrink::<G>(replay, &self.run.bots[0], budget);
            bar.finish_and_clear();
            let (Some(smaller), Some(keeper)) = (smaller?, &mut self.keeper) else { continue };
            if shrunk.iter().any(|other| other.case == smaller.case_file()) {
                continue;
            }
            let kept = keeper.keep::<G>(&smaller, None)?;
            let mut small = Shrunk::new(replay, &smaller);
            (small.case_file, small.repeat, small.replay) =
                (kept.case_file, kept.repeat, kept.replay);
            self.report.shrunk(&small, &(evidence::<G>(&smaller)? + &case_text(&smaller)))?;
            shrunk.push(small);
        }
        Ok(shrunk)
    }
}

fn case_text(replay: &Replay) -> String {
    format!("case:\n{}", indented(printable_lines(&replay.case_file()).trim_end()))
}
