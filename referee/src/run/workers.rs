//! Plays a schedule's rounds on several threads, and gives back the cases in the planned order.
//!
//! Each round has a queue of its own, and the caller's thread empties the queues in order. Only a
//! few rounds are handed out at a time, which keeps memory the same however long the run is.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;

use parking_lot::Mutex;

use super::retry::Matches;
use super::schedule::{Round, Schedule};
use crate::model::{Halt, Listed, Ruling, Setup};
use crate::os::limits::most_matches;

/// How many rounds each worker may be ahead of the slowest.
const LEAD: usize = 8;

/// One case, once every lineup of its round has played it.
pub(super) struct Played<Case> {
    /// Its place in the whole run.
    pub index: usize,
    pub listed: Listed<Case>,
    /// The cases of its round, and its place among them.
    batch: (Arc<[Case]>, usize),
    /// Each lineup, with its ruling.
    pub rulings: Vec<(Vec<usize>, Ruling)>,
}

impl<Case> Played<Case> {
    /// The case, after the earlier ones that `ruling` needs.
    pub fn cases(&self, ruling: &Ruling) -> &[Case] {
        &self.batch.0[self.batch.1 - ruling.earlier..=self.batch.1]
    }
}

type Queue<Case> = Sender<Result<Played<Case>, Halt>>;

/// Gives `take` each case until it breaks. After Ctrl-C it gets every case that was finished.
/// `setup` is what all matches have in common.
pub(super) fn play_rounds<'a, Case: Clone + Send + Sync, S: Schedule<'a, Case>>(
    matches: &Matches<Case>,
    setup: Setup,
    jobs: usize,
    schedule: &mut S,
    mut take: impl FnMut(Played<Case>, &mut S) -> Result<ControlFlow<()>, Halt>,
) -> Result<(), Halt> {
    let (jobs, (hand_out, rounds)) = (jobs.clamp(1, most_matches()), mpsc::channel());
    let rounds = Mutex::new(rounds);
    let work = || {
        for (number, round, queue) in std::iter::from_fn(|| rounds.lock().recv().ok()) {
            if let Err(halt) = play_round(matches, setup, number, round, &queue) {
                let _ = queue.send(Err(halt));
            }
        }
    };
    thread::scope(|scope| {
        let end = (|hand_out: Sender<_>| {
            let (mut queues, mut number) = (VecDeque::new(), 0);
            loop {
                while queues.len() < LEAD * jobs
                    && setup.stop.check().is_ok()
                    && let Some(round) = schedule.next_round()
                {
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
                    if take(played?, schedule)?.is_break() {
                        return Ok(());
                    }
                }
            }
        })(hand_out);
        setup.stop.request();
        end
    })
}

/// The lineups play the round one after another, and take turns to go first. With one lineup, each
/// case is sent as it ends. With several, all wait, or reporting would disturb only the last bot.
fn play_round<Case: Clone + Send + Sync>(
    matches: &Matches<Case>,
    setup: Setup,
    number: usize,
    Round { indices, case, lineups }: Round<Case>,
    queue: &Queue<Case>,
) -> Result<(), Halt> {
    setup.stop.check()?;
    let listed: Vec<_> =
        indices.clone().map(|index| case(index, setup.stop)).collect::<Result<_, _>>()?;
    let cases = Arc::from_iter(listed.iter().map(|it| it.case.clone()));
    // A round never spans files, so its cases share a seed.
    let seed = listed[0].seed.unwrap_or(setup.seed);
    let mut waiting = listed.into_iter().zip(indices).enumerate();
    let mut send = |rulings: &mut [VecDeque<Ruling>]| {
        while rulings.iter().all(|it| !it.is_empty())
            && let Some((place, (listed, index))) = waiting.next()
        {
            let rulings = lineups
                .iter()
                .cloned()
                .zip(rulings.iter_mut().filter_map(VecDeque::pop_front))
                .collect();
            let _ = queue.send(Ok(Played {
                index,
                listed,
                batch: (Arc::clone(&cases), place),
                rulings,
            }));
        }
    };
    let mut rulings = vec![VecDeque::new(); lineups.len()];
    let end =
        (0..lineups.len()).map(|turn| (number + turn) % lineups.len()).try_for_each(|lineup| {
            matches.play_batch(&cases, Setup { seats: &lineups[lineup], seed, ..setup }, |ruling| {
                rulings[lineup].push_back(ruling);
                if lineups.len() == 1 {
                    send(&mut rulings);
                }
            })
        });
    send(&mut rulings);
    end
}
