//! A run from its start to its end.

use std::ops::ControlFlow;
use std::time::Duration;

use super::failures::Failures;
use super::keeper::Keeper;
use super::reporter::{Event, Reporter};
use super::retry::Matches;
use super::schedule::{Schedule, Selection};
use super::silence::Silences;
use super::workers::play_rounds;
use crate::io::InputError;
use crate::model::{Bot, Halt, Identity, Judge, Problem, Setup, Stop};
use crate::os::{interrupt, limits};
use crate::shrink::Shrinkable;
use crate::stats::RunSummary;
use crate::store::{Best, CaseRecords, Header, Rules};

/// Who plays, under which judge, and what is done about failures.
pub struct Run<'a, Case> {
    pub judge: &'a dyn Judge<Case = Case>,
    /// Without it, failed cases are neither saved nor shrunk.
    pub cases: Option<&'a dyn Shrinkable<Case = Case>>,
    pub problem: Problem,
    pub bots: Vec<Bot>,
    /// The most matches at a time.
    pub jobs: usize,
    /// Whether a timeout is played once more, alone, before it counts.
    pub retries: bool,
    pub fail_fast: bool,
    /// How many failures are shown with their evidence.
    pub shown: usize,
    pub shrink_time: Duration,
}

impl<'a, Case: Clone + Send + Sync> Run<'a, Case> {
    pub fn new(judge: &'a dyn Judge<Case = Case>, bots: Vec<Bot>, jobs: usize) -> Self {
        let (problem, shrink_time) = (judge.problem(), Duration::ZERO);
        Run {
            judge,
            cases: None,
            problem,
            bots,
            jobs,
            retries: true,
            fail_fast: false,
            shown: 3,
            shrink_time,
        }
    }

    /// What results say of the run before its first case.
    pub fn header(&self, selection: &Selection) -> Header {
        let Problem { name, about, goal, groups, rules, judge, limits, .. } = self.problem.clone();
        let Selection { words, fingerprint, seed, shard, total, has_random, duel, .. } =
            selection.clone();
        Header {
            game: name,
            about,
            goal,
            groups: groups.filter(|_| !has_random),
            rules,
            judge,
            duel,
            bots: self.bots.iter().map(|bot| bot.label.clone()).collect(),
            seed,
            limits,
            selection: words,
            fingerprint: format!("{fingerprint:016x}"),
            total,
            shard,
            joined: false,
        }
    }

    /// Plays the schedule. Ctrl-C ends it early, which is no error.
    pub fn play<'s>(
        &self,
        mut schedule: impl Schedule<'s, Case>,
        keeper: Keeper,
        reporter: &mut dyn Reporter,
    ) -> Result<RunSummary, Halt> {
        let Selection { count, has_random, .. } = *schedule.selection();
        let header = self.header(schedule.selection());
        let (mut best, mut summary) = (self.best_scores()?, RunSummary::new(&header));
        let mut send = |event: Event| reporter.event(&header, &event);
        if best.as_ref().is_some_and(|best| best.starts_afresh) {
            send(Event::Advice(
                "the best scores so far were won under another judge or other limits; this run's are kept apart",
            ))?;
        }
        interrupt::watch()?;
        send(Event::Started { count, has_random })?;
        let mut warnings =
            limits::caveats(header.limits.memory_mb, header.limits.cpu_ms().is_some());
        warnings.iter().try_for_each(|caveat| send(Event::Warning(caveat)))?;

        let (mut failures, mut silences) =
            (Failures::new(self, &header, keeper, has_random), Silences::default());
        let (matches, stop) = (
            Matches { judge: self.judge, retries: self.retries, machine: Default::default() },
            Stop::default(),
        );
        let end = play_rounds(
            &matches,
            self.setup(&[], header.seed, &stop),
            self.jobs,
            &mut schedule,
            |mut played, schedule| {
                let mut rulings = std::mem::take(&mut played.rulings).into_iter();
                let taken =
                    rulings.by_ref().map(|(seats, ruling)| failures.take(&played, &seats, ruling));
                let (mut records, outcomes): (Vec<_>, Vec<_>) = taken.collect::<Result<_, _>>()?;
                let new = outcomes
                    .iter()
                    .filter_map(|it| it.ruling.warning.clone())
                    .chain(failures.warning());
                for warning in new {
                    if !warnings.contains(&warning) {
                        send(Event::Warning(&warning))?;
                        warnings.push(warning);
                    }
                }
                let identity = self.cases.map(|cases| cases.identify(&played.listed.case));
                if let Some(Identity { key, .. }) = &identity {
                    silences.add(&outcomes);
                    best.iter_mut().for_each(|best| {
                        records.iter_mut().for_each(|record| best.rate(key, record))
                    });
                }
                let case = CaseRecords::new(
                    played.listed.name,
                    played.index,
                    identity.and_then(|it| it.digest),
                    records,
                );
                summary.add(&case);
                send(Event::Played { case: &case, outcomes: &outcomes, summary: &summary })?;
                let gives_up = silences.is_hopeless(count) || self.fail_fast && !case.passed();
                Ok(if gives_up { ControlFlow::Break(()) } else { schedule.observe(&summary) })
            },
        );

        // However the run has ended, its best scores are saved and its report is closed.
        let best_saved = best.as_ref().map_or(Ok(()), Best::save);
        let is_hopeless = silences.is_hopeless(count);
        let mut end = end
            .and_then(|()| if is_hopeless { Ok(Vec::new()) } else { failures.shrink(&mut send) });
        if let Err(Halt::Breakdown(breakdown)) = &mut end {
            failures.keeper.save_input(&self.problem, breakdown);
        }
        let cut_short = match &end {
            Err(error) => Some(error.to_string()),
            _ if interrupt::requested() => Some("the run was interrupted".to_owned()),
            _ => is_hopeless
                .then(|| "the run was stopped, as a bot stayed idle and silent".to_owned()),
        };
        let (shrunk, could_start) =
            (end.as_deref().unwrap_or_default(), end.is_ok() || summary.played() > 0);
        let closed = send(Event::Ended {
            summary: &summary,
            shrunk,
            cut_short: cut_short.as_deref(),
            could_start,
        });
        best_saved.and(end).and(closed.map_err(Halt::from))?;
        let mut advice = silences.advice(count, &header.bots);
        advice.extend(
            interrupt::requested()
                .then(|| format!("interrupted after {} of {count} cases", summary.played())),
        );
        advice.iter().try_for_each(|advice| send(Event::Advice(advice)))?;
        Ok(summary)
    }

    pub(super) fn setup<'s>(&'s self, seats: &'s [usize], seed: u64, stop: &'s Stop) -> Setup<'s> {
        Setup { bots: &self.bots, seats, limits: self.problem.limits, seed, is_retry: false, stop }
    }

    fn best_scores(&self) -> Result<Option<Best>, InputError> {
        let Problem { best, goal, judge, limits, .. } = self.problem.clone();
        let file = best.zip(goal).filter(|_| self.cases.is_some());
        file.map(|(path, goal)| Best::open(&path, goal, Rules { judge, limits })).transpose()
    }
}
