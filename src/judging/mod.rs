//! Conducts a run for `judge`, `fuzz`, `compare` and `ship`: plays the plan, keeps what failed,
//! and feeds the report.

mod games;
mod options;
mod random;
mod request;
mod settings;
mod shrinking;
mod silence;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, bail};
use indicatif::ProgressBar;
use stickler_referee::best::{Best, Rules};
use stickler_referee::evidence::evidence;
use stickler_referee::interrupt;
use stickler_referee::keeper::{Keeper, Kept};
use stickler_referee::plan::Plan;
use stickler_referee::problem::Problem;
use stickler_referee::replay::Replay;
use stickler_referee::results::{CaseRecords, Header, Record, Shrunk};
use stickler_referee::run::{CaseOutcomes, Run};
use stickler_referee::shrink::Failure;
use stickler_referee::stop::{Halt, Stop};
use stickler_referee::text::{indented, printable_lines};

pub use self::games::HEADING as GAMES_ONLY;
pub use self::options::{LimitOptions, RunOptions, cores, jobs_parser, own_name};
pub use self::random::{RandomOptions, run_seed};
pub use self::request::{Otherwise, Request};
pub use self::settings::SettingFlags;
use self::silence::Silences;
use crate::output::{self, Kind, Output, Used};
use crate::report::{Listing, Report, ReportOptions};
use crate::status::Status;
use crate::{console, progress};

/// How many failures are drawn, when every case is listed and when only failures are.
const DRAWN_IN_A_LIST: usize = 10;
const DRAWN: usize = 3;

/// How many failures are shrunk.
const SHRUNK: usize = 3;

pub struct Judging<'a, P: Problem> {
    run: &'a Run,
    plan: &'a Plan<P>,
    header: Header,
    report: Report,
    /// `None` for a run that must write no file.
    keeper: Option<Keeper>,
    best: Option<Best>,
    fail_fast: bool,
    silences: Silences,
    drawings_left: usize,
    shrink_budget: Duration,
    to_shrink: Vec<(Replay, Failure<P::Case>)>,
    shows_smallest: bool,
    smallest: Option<Smallest<P::Case>>,
}

/// The failure with the shortest input so far.
struct Smallest<Case> {
    bytes: u64,
    is_shown: bool,
    name: String,
    seed: u64,
    record: Record,
    failure: Failure<Case>,
}

impl<'a, P: Problem> Judging<'a, P> {
    /// A run as the options describe it. Its outputs must leave `inputs` and its bots alone.
    pub fn new(
        run: &'a Run,
        plan: &'a Plan<P>,
        inputs: &[PathBuf],
        options: &RunOptions,
    ) -> anyhow::Result<Self> {
        let header = run.header(plan);
        let best = Output { flag: "--best", path: plan.problem().best(), kind: Kind::Whole };
        let outputs = Vec::from_iter(options.outputs().into_iter().chain([best]));
        output::check(&outputs, &Used { inputs, bots: &run.bots, run: Some(&header) })?;
        let best = match (plan.problem().best(), header.goal) {
            (Some(_), None) => bail!("--best keeps scores, so it needs --goal max or --goal min"),
            (path, goal) => {
                let rules = Rules { judge: header.judge.clone(), limits: header.limits };
                path.zip(goal).map(|(path, goal)| Best::open(path, goal, rules)).transpose()?
            }
        };
        if best.as_ref().is_some_and(|best| best.starts_afresh) {
            note!(
                "the best scores so far were won under another judge or other limits; this run's are kept apart"
            );
        }
        let listing = if plan.is_listed() { Listing::EveryCase } else { Listing::Failures };
        Ok(Judging {
            keeper: Some(options.keeper(plan.problem())?),
            best,
            fail_fast: options.fail_fast,
            drawings_left: if plan.is_listed() { DRAWN_IN_A_LIST } else { DRAWN },
            ..Judging::reporting(run, plan, header, &options.report, listing)?
        })
    }

    /// A run that writes no file and stops at its first failure.
    pub fn gate(run: &'a Run, plan: &'a Plan<P>) -> anyhow::Result<Self> {
        Judging::reporting(
            run,
            plan,
            run.header(plan),
            &ReportOptions::default(),
            Listing::Failures,
        )
    }

    fn reporting(
        run: &'a Run,
        plan: &'a Plan<P>,
        header: Header,
        options: &ReportOptions,
        listing: Listing,
    ) -> anyhow::Result<Self> {
        plan.check()?;
        Ok(Judging {
            report: Report::start(&header, options, listing)?,
            run,
            plan,
            header,
            keeper: None,
            best: None,
            fail_fast: true,
            silences: Silences::default(),
            drawings_left: 1,
            shrink_budget: Duration::ZERO,
            to_shrink: Vec::new(),
            shows_smallest: !plan.is_listed() && run.bots.len() == 1,
            smallest: None,
        })
    }

    /// Spends up to `budget` on making the first few failures small.
    pub fn shrinking(self, budget: Duration) -> Self {
        Judging { shrink_budget: budget, ..self }
    }

    pub fn conduct(mut self) -> anyhow::Result<Status> {
        interrupt::watch()?;
        let (run, plan) = (self.run, self.plan);
        run.limits.caveats().into_iter().for_each(console::warn);
        let count = plan.count();
        let bar = progress::bar(count as u64);
        let end = run.play_cases(plan, |case, batch| {
            bar.inc(1);
            match self.take(case, batch, &bar) {
                done if self.silences.is_hopeless(count) => ControlFlow::Break(done),
                Ok(passed) if passed || !self.fail_fast => ControlFlow::Continue(()),
                done => ControlFlow::Break(done),
            }
        });
        bar.finish_and_clear();
        // However the run has ended, its records stand; and its report is due even if this fails.
        let best_saved = self.best.as_ref().map_or(Ok(()), Best::save);
        let status = self.close(end);
        best_saved?;
        status
    }

    /// Shrinks the failures and finishes the report of a run that came to this `end`.
    fn close(
        mut self,
        end: Result<ControlFlow<anyhow::Result<bool>>, Halt>,
    ) -> anyhow::Result<Status> {
        if let Err(Halt::Breakdown(breakdown)) = &end {
            self.report.cut_short("one of the problem's own programs failed");
            self.report.finish(&[])?;
            let saved = self.keeper.and_then(|k| k.keep_input(&self.header.game, breakdown));
            let saved = saved.transpose()?.map(|path| format!("\ninput: {}", path.display()));
            return Err(anyhow!("{}{}", breakdown.message, saved.unwrap_or_default()));
        }
        let end = end.map_err(anyhow::Error::from).and_then(|end| end.break_value().transpose());
        let shrunk = match end.and_then(|_| self.shrink_unless_hopeless()) {
            Ok(shrunk) => shrunk,
            Err(error) => {
                self.report.abandon(&format!("{error:#}"));
                return Err(error);
            }
        };

        let count = self.plan.count();
        if interrupt::requested() {
            self.report.cut_short("the run was interrupted");
        }
        let tally = self.report.finish(&shrunk)?;
        self.silences.advice(count, &self.header.bots).iter().for_each(|advice| note!("{advice}"));
        if interrupt::requested() {
            note!("interrupted after {} of {count} cases", tally.passed() + tally.failed());
            return Ok(Status::Interrupted);
        }
        Ok(Status::success_if(tally.failed() == 0))
    }

    fn shrink_unless_hopeless(&mut self) -> anyhow::Result<Vec<Shrunk>> {
        if self.silences.is_hopeless(self.plan.count()) {
            self.report.cut_short("the run was stopped, as a bot stayed idle and silent");
            return Ok(Vec::new());
        }
        self.shrink()
    }

    /// Keeps and reports the last case of `batch`, and returns whether every bot passed it.
    fn take(
        &mut self,
        mut case: CaseOutcomes,
        batch: &[P::Case],
        bar: &ProgressBar,
    ) -> anyhow::Result<bool> {
        let (mut records, evidence): (Vec<Record>, Vec<String>) = (0..case.outcomes.len())
            .map(|bot| self.record(&mut case, bot, batch))
            .collect::<anyhow::Result<_>>()?;
        self.silences.add(&case.outcomes);
        let (problem, last) = (self.plan.problem(), &batch[batch.len() - 1]);
        let digest = problem.input_digest(last);
        if let Some(best) = &mut self.best {
            records.iter_mut().for_each(|record| best.rate(&problem.identity(last), record));
        }
        let mut records = CaseRecords::new(case.name, case.index, records);
        records.digest = digest;
        self.report.case(&records, &evidence, bar)?;
        Ok(records.passed())
    }

    /// One bot's record, and the evidence to show under it.
    fn record(
        &mut self,
        case: &mut CaseOutcomes,
        bot: usize,
        batch: &[P::Case],
    ) -> anyhow::Result<(Record, String)> {
        let outcome = &mut case.outcomes[bot];
        let mut record = Record::from(&*outcome);
        let is_saved = self.keeper.as_ref().is_some_and(|k| k.wants_replay(record.verdict));
        if record.passed() && !is_saved {
            return Ok((record, String::new()));
        }
        let cases = &batch[batch.len() - 1 - outcome.earlier.len()..];
        let is_shown = !record.passed() && self.drawings_left > 0;
        if is_shown || is_saved {
            let stop = Stop::default();
            let terms = self.run.terms(bot, case.seed, &stop);
            self.plan.problem().explain(terms, &cases[cases.len() - 1], &mut outcome.played);
        }
        let (replay, ruling) = (Replay::new(&self.header, case, bot), &case.outcomes[bot].played);
        record.notes.clone_from(&ruling.notes);
        let kept = self.keep(cases, &replay, case.file.as_deref())?;
        (record.case_file, record.repeat, record.replay) =
            (kept.case_file, kept.repeat, kept.replay);
        let mut shown = String::new();
        if is_shown {
            self.drawings_left -= 1;
            shown = evidence(ruling, cases.len() - 1);
            if record.case_file.is_none() {
                shown += &case_text(&replay);
            }
        }
        let bytes = cases.iter().map(|case| self.plan.problem().bytes(case)).sum();
        if !record.passed()
            && self.shows_smallest
            && self.smallest.as_ref().is_none_or(|it| bytes < it.bytes)
        {
            let (name, failure) = (case.name.clone(), Failure::new(cases, ruling.clone()));
            let (seed, record) = (case.seed, record.clone());
            self.smallest = Some(Smallest { bytes, is_shown, name, seed, record, failure });
        }
        if !record.passed() && !self.shrink_budget.is_zero() && self.to_shrink.len() < SHRUNK {
            self.to_shrink.push((replay, Failure::new(cases, ruling.clone())));
        }
        Ok((record, shown))
    }

    fn keep(
        &mut self,
        cases: &[P::Case],
        replay: &Replay,
        file: Option<&std::path::Path>,
    ) -> anyhow::Result<Kept> {
        let Some(keeper) = &mut self.keeper else { return Ok(Kept::default()) };
        let kept = keeper.keep(self.plan.problem(), cases, replay, file)?;
        if let Some(error) = keeper.refusal() {
            console::warn(format_args!("{error}; choose another folder with --failures"));
        }
        Ok(kept)
    }
}

/// A game's case, for a failure whose file is not named or is new. Other problems exhibit theirs.
fn case_text(replay: &Replay) -> String {
    match replay.account {
        None => format!("case:\n{}", indented(printable_lines(&replay.case_file()).trim_end())),
        Some(_) => String::new(),
    }
}
