//! A run: the batches of a plan spread over threads, with results in the plan's order.
//!
//! Each batch has a queue of its own. A worker files that queue with the caller's thread as it
//! takes the batch, so the caller empties the queues in order. Only so many may be filed, which
//! keeps memory the same however long the run is.

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::builtin::game::Game;
use crate::engine::bot::Bot;
use crate::engine::limits::Limits;
use crate::engine::matches::Arena;
pub use crate::engine::matches::Outcome;
use crate::engine::plan::Plan;
use crate::engine::stop::{Halt, Stop};
use crate::record::results::Header;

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

/// A case that every bot has played.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judged {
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

type Message = Result<Judged, Halt>;

impl Run {
    /// A run that plays `jobs` matches at a time, and retries timeouts.
    pub fn new(bots: Vec<Bot>, limits: Limits, jobs: usize) -> Run {
        Run { bots, limits, jobs, retry: true }
    }

    /// What results say of this run before its first case.
    pub fn header<G: Game>(&self, plan: &Plan<G>) -> Header {
        Header {
            game: G::NAME.to_owned(),
            bots: self.bots.iter().map(|bot| bot.label().to_owned()).collect(),
            seed: plan.seed(),
            limits: self.limits,
            selection: plan.selection(),
            fingerprint: plan.fingerprint(),
            total: plan.total(),
            shard: plan.shard(),
        }
    }

    /// Plays the plan and gives `take` each case in order, until it breaks.
    ///
    /// After Ctrl-C it gets every case that was finished, and the run returns `Ok`.
    pub fn play<G: Game, B>(
        &self,
        plan: &Plan<G>,
        mut take: impl FnMut(Judged) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Halt> {
        let arena = Arena::<G>::new(self.limits, self.retry, Stop::default());
        let batches = Mutex::new(plan.batches());
        let jobs = plan.batches().take(self.jobs.max(1)).count();
        thread::scope(|scope| {
            let (file_queue, queues) = mpsc::sync_channel(LEAD * jobs);
            let work = || {
                for _ in 0..jobs {
                    let (file_queue, arena, batches) = (file_queue.clone(), &arena, &batches);
                    let worker = move || self.work(plan, arena, batches, &file_queue);
                    thread::Builder::new().spawn_scoped(scope, worker)?;
                }
                drop(file_queue);
                for message in queues.into_iter().flatten() {
                    match message.map(&mut take) {
                        Ok(ControlFlow::Continue(())) | Err(Halt::Stopped) => {}
                        end => return end,
                    }
                }
                Ok(ControlFlow::Continue(()))
            };
            let end = work();
            arena.stop.request();
            end
        })
    }

    fn work<G: Game>(
        &self,
        plan: &Plan<G>,
        arena: &Arena<G>,
        batches: &Mutex<impl Iterator<Item = Range<usize>>>,
        file_queue: &SyncSender<Receiver<Message>>,
    ) {
        let next = || {
            let mut batches = batches.lock().unwrap_or_else(PoisonError::into_inner);
            let (batch, (sender, queue)) = (batches.next()?, mpsc::channel());
            file_queue.send(queue).ok().map(|()| (batch, sender))
        };
        while let Some((batch, sender)) = next() {
            if let Err(halt) = self.play_batch(plan, arena, batch, &sender) {
                let _ = sender.send(Err(halt));
                return;
            }
        }
    }

    /// Each bot plays the batch in turn; a case is sent on as the last bot finishes it.
    fn play_batch<G: Game>(
        &self,
        plan: &Plan<G>,
        arena: &Arena<G>,
        batch: Range<usize>,
        sender: &Sender<Message>,
    ) -> Result<(), Halt> {
        let (mut waiting, cases): (Vec<Judged>, Vec<G::Case>) = batch
            .map(|index| {
                let planned = plan.case(index);
                let judged = Judged {
                    index,
                    name: planned.name,
                    case: G::write(&planned.case),
                    file: planned.file,
                    seed: planned.seed.unwrap_or(plan.seed()),
                    outcomes: Vec::new(),
                };
                (judged, planned.case)
            })
            .unzip();
        // A batch never spans files, so its cases share a seed.
        let seed = waiting[0].seed;
        for bot in &self.bots {
            let mut unplayed = std::mem::take(&mut waiting).into_iter();
            arena.play_batch(bot, seed, &cases, |outcome| {
                let Some(mut judged) = unplayed.next() else { return };
                judged.outcomes.push(outcome);
                if judged.outcomes.len() < self.bots.len() {
                    waiting.push(judged);
                } else {
                    let _ = sender.send(Ok(judged));
                }
            })?;
        }
        Ok(())
    }
}
