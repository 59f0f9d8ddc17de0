//! A run: the batches of a plan spread over threads, with results in the plan's order.
//!
//! Each batch has a queue of its own. A worker files that queue with the caller's thread as it
//! takes the batch, so the caller empties the queues in order. Only so many may be filed, which
//! keeps memory the same however long the run is.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::arena::Arena;
use super::bot::Bot;
use super::limits::Limits;
use super::plan::Plan;
use super::problem::{Problem, Terms};
pub use super::ruling::Outcome;
use super::stop::{Halt, Stop};
use crate::os::limits::most_matches;

#[doc(no_inline)]
pub use CaseOutcomes as Judged;

/// How many batches each worker may be ahead of the slowest.
const LEAD: usize = 8;

/// Who plays, and under which conditions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// Each of them plays every case.
    pub bots: Vec<Bot>,
    /// The limits on each process.
    pub limits: Limits,
    /// The most matches at a time.
    pub jobs: usize,
    /// Whether a timeout is played once more, alone, before it counts.
    pub retry: bool,
}

/// Every bot's outcome of one case.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CaseOutcomes {
    /// Its place in the whole run, from 0.
    pub index: usize,
    /// Its name, which may come from a file and is not yet printable.
    pub name: String,
    /// The case as a case file holds it.
    pub case: String,
    /// A file that already holds this case and no other.
    pub file: Option<PathBuf>,
    /// The judge's seed.
    pub seed: u64,
    /// One for each bot.
    pub outcomes: Vec<Outcome>,
}

/// The outcomes of a case, and its batch with its place there.
type Message<Case> = Result<(CaseOutcomes, Arc<[Case]>, usize), Halt>;

impl Run {
    /// A run that plays `jobs` matches at a time, and retries timeouts.
    pub fn new(bots: Vec<Bot>, limits: Limits, jobs: usize) -> Run {
        Run { bots, limits, jobs, retry: true }
    }

    /// The terms on which its bot number `bot`, from 0, plays a match.
    pub fn terms<'a>(&'a self, bot: usize, seed: u64, stop: &'a Stop) -> Terms<'a> {
        Terms { bot: &self.bots[bot], limits: self.limits, seed, stop }
    }

    /// Plays the plan and gives `take` each case's outcomes in order, until it breaks.
    ///
    /// After Ctrl-C it gets every case that was finished, and the run returns `Ok`.
    pub fn play<P: Problem, B>(
        &self,
        plan: &Plan<P>,
        mut take: impl FnMut(CaseOutcomes) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Halt> {
        self.play_cases(plan, |outcomes, _| take(outcomes))
    }

    /// Like [`Run::play`]. `take` also gets the case itself, after those before it in its batch.
    pub fn play_cases<P: Problem, B>(
        &self,
        plan: &Plan<P>,
        mut take: impl FnMut(CaseOutcomes, &[P::Case]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Halt> {
        let crew = Crew {
            run: self,
            plan,
            arena: Arena::new(plan.problem(), self.retry),
            stop: Stop::default(),
        };
        let batches = Mutex::new(plan.batches().enumerate());
        let jobs = plan.batches().take(self.jobs.clamp(1, most_matches())).count();
        thread::scope(|scope| {
            let (file_queue, queues) = mpsc::sync_channel(LEAD * jobs);
            let work = || {
                for _ in 0..jobs {
                    let (file_queue, crew, batches) = (file_queue.clone(), &crew, &batches);
                    let worker = move || crew.work(batches, &file_queue);
                    thread::Builder::new().spawn_scoped(scope, worker)?;
                }
                drop(file_queue);
                for message in queues.into_iter().flatten() {
                    match message.map(|(outcomes, batch, place)| take(outcomes, &batch[..=place])) {
                        Ok(ControlFlow::Continue(())) | Err(Halt::Stopped) => {}
                        end => return end,
                    }
                }
                Ok(ControlFlow::Continue(()))
            };
            let end = work();
            crew.stop.request();
            end
        })
    }
}

/// What the workers of a run share.
struct Crew<'a, P: Problem> {
    run: &'a Run,
    plan: &'a Plan<P>,
    arena: Arena<'a, P>,
    stop: Stop,
}

impl<P: Problem> Crew<'_, P> {
    fn work(
        &self,
        batches: &Mutex<impl Iterator<Item = (usize, Range<usize>)>>,
        file_queue: &SyncSender<Receiver<Message<P::Case>>>,
    ) {
        let next = || {
            let mut batches = batches.lock().unwrap_or_else(PoisonError::into_inner);
            let (batch, (sender, queue)) = (batches.next()?, mpsc::channel());
            file_queue.send(queue).ok().map(|()| (batch, sender))
        };
        while let Some(((number, batch), sender)) = next() {
            if let Err(halt) = self.play_batch(number, batch, &sender) {
                let _ = sender.send(Err(halt));
                return;
            }
        }
    }

    /// Each bot plays the batch in turn, and they take turns to go first. A lone bot's cases are sent
    /// on as it finishes them. Those of several wait, or reporting would disturb only the last bot.
    fn play_batch(
        &self,
        number: usize,
        batch: Range<usize>,
        sender: &Sender<Message<P::Case>>,
    ) -> Result<(), Halt> {
        let first = batch.start;
        let (mut waiting, mut cases) = (VecDeque::new(), Vec::new());
        for index in batch {
            let listed = self.plan.case(index, &self.stop)?;
            waiting.push_back(CaseOutcomes {
                index,
                name: listed.name,
                case: self.plan.problem().text(&listed.case),
                file: listed.file,
                seed: listed.seed.unwrap_or(self.plan.seed()),
                outcomes: Vec::new(),
            });
            cases.push(listed.case);
        }
        // A batch never spans files, so its cases share a seed.
        let (cases, seed) = (Arc::<[_]>::from(cases), waiting[0].seed);
        let mut send = |played: &mut [VecDeque<Outcome>]| {
            while played.iter().all(|outcomes| !outcomes.is_empty())
                && let Some(mut case) = waiting.pop_front()
            {
                case.outcomes.extend(played.iter_mut().filter_map(VecDeque::pop_front));
                let place = case.index - first;
                let _ = sender.send(Ok((case, Arc::clone(&cases), place)));
            }
        };
        let bots = self.run.bots.len();
        let mut played = vec![VecDeque::new(); bots];
        let end = (number..number + bots).map(|turn| turn % bots).try_for_each(|bot| {
            self.arena.play_batch(self.run.terms(bot, seed, &self.stop), &cases, |outcome| {
                played[bot].push_back(outcome);
                if bots == 1 {
                    send(&mut played);
                }
            })
        });
        if bots > 0 {
            send(&mut played);
        }
        end
    }
}
