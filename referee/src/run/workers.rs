//! Plays a schedule's rounds on several threads, and gives back the cases in the planned order.
//!
//! Each round has a queue of its own, and the caller's thread empties the queues in order. Only a
//! few rounds are handed out at a time, which keeps memory the same however long the run is.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread;

use itertools::Itertools;
use parking_lot::Mutex;

use super::retry::Matches;
use super::schedule::{Round, Schedule};
use crate::model::{Halt, Listed, Ruling, Setup};
use crate::os::limits::most_matches;
use crate::shrink::Failure;

/// How many rounds each worker may be ahead of the slowest.
const LEAD: usize = 8;

/// One lineup's play of one case.
#[derive(Clone)]
pub(super) struct Match<Case> {
    pub name: String,
    /// A file that holds this case and no other.
    pub file: Option<PathBuf>,
    pub seed: u64,
    pub seats: Vec<usize>,
    /// The case, after any earlier ones that its ruling needs.
    pub play: Failure<Case>,
}

/// Sends each finished case of a round: its index in the run, the case, and each lineup's match.
type Queue<Case> = Sender<Result<(usize, Listed<Case>, Vec<Match<Case>>), Halt>>;

pub(super) struct Workers<'a, Case> {
    pub matches: Matches<'a, Case>,
    /// What all matches have in common.
    pub setup: Setup<'a>,
}

impl<Case: Clone + Send + Sync> Workers<'_, Case> {
    /// Calls `take` on each case until it returns `Break`. After Ctrl-C it gets all finished cases.
    pub fn play<'s, S: Schedule<'s, Case>>(
        &self,
        jobs: usize,
        schedule: &mut S,
        mut take: impl FnMut(
            usize,
            Listed<Case>,
            Vec<Match<Case>>,
            &mut S,
        ) -> Result<ControlFlow<()>, Halt>,
    ) -> Result<(), Halt> {
        let (jobs, stop) = (jobs.clamp(1, most_matches()), self.setup.stop);
        let (hand_out, rounds) = mpsc::channel();
        let rounds = Mutex::new(rounds);
        let work = || {
            for (number, round, queue) in std::iter::from_fn(|| rounds.lock().recv().ok()) {
                let _ = self.play_round(number, round, &queue).map_err(|it| queue.send(Err(it)));
            }
        };
        thread::scope(|scope| {
            // However this ends, the workers stop and find that no more rounds will come.
            let hand_out = scopeguard::guard(hand_out, |_| stop.request());
            let (mut queues, mut number) = (VecDeque::new(), 0);
            loop {
                let room = if stop.check().is_ok() { LEAD * jobs - queues.len() } else { 0 };
                for round in std::iter::from_fn(|| schedule.next_round()).take(room) {
                    if number < jobs {
                        thread::Builder::new().spawn_scoped(scope, work)?;
                    }
                    let (sender, queue) = mpsc::channel();
                    let _ = hand_out.send((number, round, sender));
                    queues.push_back(queue);
                    number += 1;
                }
                let Some(queue) = queues.pop_front() else { return Ok(()) };
                for played in queue.into_iter().filter(|it| !matches!(it, Err(Halt::Stopped))) {
                    let (index, listed, matches) = played?;
                    if take(index, listed, matches, schedule)?.is_break() {
                        return Ok(());
                    }
                }
            }
        })
    }

    /// The lineups play one after another, and take turns to go first. With one lineup, each case
    /// is sent as it ends. With several, cases are sent at the end, since reporting would otherwise
    /// slow only the last bot.
    fn play_round(&self, number: usize, round: Round<Case>, to: &Queue<Case>) -> Result<(), Halt> {
        let (Round { indices, case, lineups }, stop) = (round, self.setup.stop);
        stop.check()?;
        let listed: Vec<_> = indices.clone().map(|index| case(index, stop)).try_collect()?;
        let cases = Vec::from_iter(listed.iter().map(|it| it.case.clone()));
        // A round never spans files, so its cases share a seed.
        let seed = listed[0].seed.unwrap_or(self.setup.seed);
        let mut waiting = listed.into_iter().enumerate();
        let mut send = |rulings: &mut [VecDeque<Ruling>]| {
            while rulings.iter().all(|it| !it.is_empty()) {
                let Some((place, listed)) = waiting.next() else { break };
                let to_match = |(ruling, seats): (Ruling, &Vec<usize>)| {
                    let cases = cases[place - ruling.earlier..=place].to_vec();
                    let play = Failure { cases, ruling };
                    let (name, file) = (listed.name.clone(), listed.file.clone());
                    Match { name, file, seed, seats: seats.clone(), play }
                };
                let firsts = rulings.iter_mut().filter_map(VecDeque::pop_front);
                let matches = firsts.zip(&lineups).map(to_match).collect();
                let _ = to.send(Ok((indices.start + place, listed, matches)));
            }
        };
        let mut rulings = vec![VecDeque::new(); lineups.len()];
        let mut order = (0..lineups.len()).map(|turn| (number + turn) % lineups.len());
        let end = order.try_for_each(|lineup| {
            let setup = Setup { seats: &lineups[lineup], seed, ..self.setup };
            self.matches.play_batch(&cases, setup, &mut |ruling| {
                rulings[lineup].push_back(ruling);
                if lineups.len() == 1 {
                    send(&mut rulings);
                }
            })
        });
        send(&mut rulings);
        end
    }
}
