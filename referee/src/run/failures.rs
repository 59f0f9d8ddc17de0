//! What a run does about its failures: it explains and saves them, and makes the first few small.

use std::io;
use std::path::Path;
use std::time::Instant;

use super::keeper::Keeper;
use super::reporter::{Event, Outcome};
use super::runner::Run;
use super::workers::Played;
use crate::model::{Evidence, Halt, Listed, Ruling, Stop, seat_name};
use crate::shrink::Failure;
use crate::store::{Header, Kept, Record, Replay, Shrunk};

/// How many failures are shrunk.
const SHRUNK: usize = 3;

pub(super) struct Failures<'a, Case> {
    run: &'a Run<'a, Case>,
    header: &'a Header,
    pub keeper: Keeper,
    shown: usize,
    to_shrink: Vec<Match<Case>>,
    seeks_smallest: bool,
    /// The failure with the shortest input so far, with its record unless it has been shown.
    smallest: Option<(Match<Case>, Option<Record>)>,
}

/// One lineup's play of one case.
#[derive(Clone)]
struct Match<Case> {
    name: String,
    seed: u64,
    seats: Vec<usize>,
    play: Failure<Case>,
}

impl<'a, Case: Clone + Send + Sync> Failures<'a, Case> {
    pub fn new(
        run: &'a Run<'a, Case>,
        header: &'a Header,
        keeper: Keeper,
        has_random: bool,
    ) -> Self {
        let seeks_smallest = has_random && run.bots.len() == 1;
        Failures {
            run,
            header,
            keeper,
            shown: 0,
            to_shrink: Vec::new(),
            seeks_smallest,
            smallest: None,
        }
    }

    /// Records a ruling, and saves what is wanted of it.
    pub fn take(
        &mut self,
        played: &Played<Case>,
        seats: &[usize],
        ruling: Ruling,
    ) -> io::Result<(Record, Outcome)> {
        let (has_failed, is_saved) =
            (ruling.fault().is_some(), self.keeper.replay_folder(ruling.verdict()).is_some());
        let is_shown = has_failed && self.shown < self.run.shown;
        self.shown += usize::from(is_shown);
        let (cases, Listed { name, seed, file, .. }) =
            (played.cases(&ruling).to_vec(), &played.listed);
        let (name, seed) = (name.clone(), seed.unwrap_or(self.header.seed));
        let mut it = Match { name, seed, seats: seats.to_vec(), play: Failure { cases, ruling } };
        if has_failed && !self.run.shrink_time.is_zero() && self.to_shrink.len() < SHRUNK {
            self.to_shrink.push(it.clone());
        }
        let is_smallest = has_failed
            && self.seeks_smallest
            && self
                .smallest
                .as_ref()
                .is_none_or(|(least, _)| self.bytes(&it.play) < self.bytes(&least.play));
        let unexplained = is_smallest.then(|| it.clone());
        if is_shown || is_saved {
            self.explain(&mut it);
        }
        let (mut record, mut case) = (Record::new(&it.play.ruling, seats), None);
        if has_failed || is_saved {
            (record.kept, case) = self.keep(&it, file.as_deref())?;
        }
        if let Some(bout) = &record.bout {
            record.kept.repeat = self.keeper.duel_command(&self.run.problem, &self.run.bots, bout);
        }
        if let Some(unexplained) = unexplained {
            self.smallest = Some((unexplained, (!is_shown).then(|| record.clone())));
        }
        let case = case.filter(|_| record.kept.case_file.is_none());
        Ok((record, Outcome { ruling: it.play.ruling, is_shown, case }))
    }

    /// Why failed cases are no longer saved. It is told once.
    pub fn warning(&mut self) -> Option<String> {
        self.keeper
            .refusal
            .take()
            .map(|error| format!("{error}; choose another folder with --failures"))
    }

    /// Shrinks, saves and reports the first failures. Then reports the smallest of all, if it is smaller still.
    pub fn shrink(
        &mut self,
        send: &mut dyn FnMut(Event) -> io::Result<()>,
    ) -> Result<Vec<Shrunk>, Halt> {
        let Some(store) = self.run.cases else { return Ok(Vec::new()) };
        let (originals, started, stop) =
            (std::mem::take(&mut self.to_shrink), Instant::now(), Stop::default());
        let (mut all, mut remarks) = (Vec::<Shrunk>::new(), std::collections::BTreeSet::new());
        for (done, original) in originals.iter().enumerate() {
            send(Event::Shrinking { done, count: originals.len() })?;
            // One failure that is truly small helps more than three that are half done.
            let left = self.run.shrink_time.saturating_sub(started.elapsed());
            let budget = if done + 1 == originals.len() { left } else { left * 2 / 3 };
            let setup = self.run.setup(&original.seats, original.seed, &stop);
            let (smaller, more) = original.play.shrink(store, setup, budget, self.run.jobs);
            remarks.extend(more);
            let Some(play) = smaller else { continue };
            let text = self.texts(&play).concat();
            if all.iter().any(|other| other.case == text) {
                continue;
            }
            let mut it =
                Match { name: format!("{}-shrunk", original.name), play, ..original.clone() };
            it.play.ruling.earlier = it.play.cases.len() - 1;
            self.explain(&mut it);
            let ((kept, case), Record { detail, notes, .. }) =
                (self.keep(&it, None)?, Record::new(&it.play.ruling, &it.seats));
            let [bytes_before, bytes_after] =
                [&original.play, &it.play].map(|it| Some(self.bytes(it)));
            let shrunk = Shrunk {
                from: original.name.clone(),
                case: text,
                detail,
                bytes_before,
                bytes_after,
                notes,
                kept,
            };
            send(Event::Shrunk(
                &shrunk,
                Some(&Outcome { ruling: it.play.ruling, is_shown: true, case }),
            ))?;
            all.push(shrunk);
        }
        if let Some((mut least, Some(record))) = self.smallest.take()
            && let bytes = self.bytes(&least.play)
            && all.iter().all(|shrunk| shrunk.bytes_after > Some(bytes))
        {
            self.explain(&mut least);
            let record = &Record { notes: least.play.ruling.notes.clone(), ..record };
            let outcome = &Outcome { ruling: least.play.ruling, is_shown: true, case: None };
            send(Event::Smallest { name: &least.name, bytes, record, outcome })?;
        }
        self.warning().iter().try_for_each(|warning| send(Event::Warning(warning)))?;
        remarks.iter().try_for_each(|remark| send(Event::Note(remark)))?;
        Ok(all)
    }

    /// Completes the evidence of a match that will be shown or saved.
    fn explain(
        &self,
        Match { seed, seats, play: Failure { cases, ruling }, .. }: &mut Match<Case>,
    ) {
        self.run.judge.explain(
            &cases[cases.len() - 1],
            self.run.setup(seats, *seed, &Stop::default()),
            ruling,
        );
        for (number, seat) in ruling.seats.iter().enumerate() {
            let title = if seats.len() > 1 {
                format!("stderr of {}", seat_name(seats, number))
            } else {
                "stderr".to_owned()
            };
            ruling.evidence.extend(Evidence::last_words(title, &seat.stderr));
        }
    }

    /// Saves the replay, and a failure's cases unless `file` holds them. Also gives the text of a
    /// game's case; other problems have theirs among the evidence.
    fn keep(
        &mut self,
        Match { name, seed, seats, play }: &Match<Case>,
        file: Option<&Path>,
    ) -> io::Result<(Kept, Option<String>)> {
        let (problem, mut replay) = (
            &self.run.problem,
            Replay::new(self.header, name, *seed, seats, self.texts(play), &play.ruling),
        );
        let bout = replay.bout.as_ref();
        replay.repeat = bout.and_then(|it| self.keeper.duel_command(problem, &self.run.bots, it));
        let mut kept = Kept {
            replay: self.keeper.save_replay(&replay, play.ruling.attachment.as_ref())?,
            ..Kept::default()
        };
        if let Some(store) = self.run.cases.filter(|_| play.ruling.fault().is_some()) {
            let file = file
                .map(Path::to_owned)
                .or_else(|| self.keeper.save_cases(store, problem, &play.cases, name));
            kept.case_file = file.map(|path| path.display().to_string());
            kept.repeat = kept
                .case_file
                .as_ref()
                .and_then(|file| self.keeper.judge_command(problem, &replay, file));
        }
        Ok((kept, replay.account.is_none().then(|| replay.case_file())))
    }

    fn texts(&self, play: &Failure<Case>) -> Vec<String> {
        play.cases.iter().filter_map(|case| Some(self.run.cases?.text(case))).collect()
    }

    fn bytes(&self, play: &Failure<Case>) -> u64 {
        play.cases.iter().filter_map(|case| Some(self.run.cases?.identify(case).bytes)).sum()
    }
}
