//! What `judge`, `fuzz` and `compare` ask for, turned into a run. They differ only in their bots and
//! in which cases they play, and a game differs from a folder only in how it is opened.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use stickler_referee::bot::Bot;
use stickler_referee::folder::Folder;
use stickler_referee::limits::Limits;
use stickler_referee::plan::Plan;
use stickler_referee::problem::Problem;
use stickler_referee::tetris::Tetris;

use super::games::Adjustable;
use super::options::BUILT_IN;
use super::{Judging, RandomOptions, RunOptions, run_seed};
use crate::game::{GameName, ProblemName, with_game};
use crate::status::Status;

pub struct Request<'a> {
    pub problem: &'a ProblemName,
    /// None stands for a game's built-in bot.
    pub bots: &'a [Bot],
    /// Those that were named.
    pub cases: &'a [PathBuf],
    pub otherwise: Otherwise,
    pub random: &'a RandomOptions,
    pub shrink_seconds: u32,
    pub options: &'a RunOptions,
}

/// What is played if no case is named, and `-n` is not given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Otherwise {
    Own,
    Random,
    /// Random cases, but for a folder that has its own and was given no generator.
    Either,
    AllTetrisBoards,
}

impl Request<'_> {
    pub fn conduct(&self) -> anyhow::Result<Status> {
        match *self.problem {
            ProblemName::Game(GameName::Tetris) if self.otherwise == Otherwise::AllTetrisBoards => {
                let (game, bots) = self.open_game::<Tetris>()?;
                let mut plan = Plan::of(game, self.random.seed.unwrap_or(0), self.options.shard);
                plan.list(Tetris::all_boards());
                self.play(plan, &bots, self.options.limits.limits::<Tetris>(), &[])
            }
            _ if self.otherwise == Otherwise::AllTetrisBoards => {
                anyhow::bail!("--all is an option of tetris only")
            }
            ProblemName::Game(game) => with_game!(game, on_game(self)),
            ProblemName::Folder(ref path) => self.on_folder(path),
        }
    }

    /// The game as the options set it, and its bots.
    fn open_game<G: Adjustable>(&self) -> anyhow::Result<(G, Vec<Bot>)> {
        self.options.settings.refuse_for(G::NAME)?;
        let game = self.options.games.game::<G>(self.random)?;
        if !self.bots.is_empty() {
            return Ok((game, self.bots.to_vec()));
        }
        let stickler = std::env::current_exe().context("cannot find the built-in bot")?;
        let words = Vec::from_iter(["bot", G::NAME].into_iter().chain(self.options.games.rules()));
        Ok((game, vec![Bot::new(BUILT_IN, stickler, &words)]))
    }

    fn on_folder(&self, path: &Path) -> anyhow::Result<Status> {
        ensure!(!self.bots.is_empty(), "a folder has no built-in bot; name yours with --bot");
        let mut flags = self.options.folder_flags()?;
        flags.extend(self.random.size_flag());
        let mut folder = Folder::open(path, &flags, self.random.seed.unwrap_or(0))?;
        if self.options.replays.is_some() {
            folder.keep_visuals(self.options.all_replays);
        }
        let prefers_random = self.otherwise == Otherwise::Either
            && (flags.iter().any(|(key, _)| key == "generator")
                || folder.can_generate() && !folder.has_cases()?);
        let is_random = self.is_random(prefers_random)?;
        if is_random {
            folder.prepare_to_generate()?;
        }
        let (limits, inputs) = (folder.limits(), folder.inputs(self.cases));
        let plan = self.plan(folder, is_random)?;
        let bots =
            self.bots.iter().map(|bot| plan.problem().built(bot)).collect::<Result<Vec<_>, _>>()?;
        self.play(plan, &bots, limits, &inputs)
    }

    /// `prefers_random` settles it where either kind would do.
    fn is_random(&self, prefers_random: bool) -> anyhow::Result<bool> {
        let by_default = self.otherwise == Otherwise::Random
            || self.otherwise == Otherwise::Either && prefers_random;
        let is_random = self.cases.is_empty() && (self.random.count.is_some() || by_default);
        if let Some(flag) =
            self.random.size_flag().map(|_| "--size").or(self.options.games.shaping())
        {
            ensure!(
                is_random,
                "{flag} shapes random cases, and none are played; give -n and no CASE"
            );
        }
        Ok(is_random)
    }

    fn plan<P: Problem>(&self, problem: P, is_random: bool) -> anyhow::Result<Plan<P>> {
        let (seed, shard) = (self.random.seed, self.options.shard);
        let seed = if is_random && self.otherwise != Otherwise::Own {
            run_seed(seed, shard)?
        } else {
            seed.unwrap_or(0)
        };
        let mut plan = Plan::of(problem, seed, shard);
        if self.bots.len() > 1 && plan.problem().largest_match() > 1 {
            plan.use_short_batches();
        }
        if is_random {
            plan.generate(self.random.count())
        } else {
            plan.load(self.cases)?
        }
        Ok(plan)
    }

    fn play<P: Problem>(
        &self,
        plan: Plan<P>,
        bots: &[Bot],
        limits: Limits,
        inputs: &[PathBuf],
    ) -> anyhow::Result<Status> {
        let run = self.options.run(bots, limits)?;
        let judging = Judging::new(&run, &plan, &[inputs, self.cases].concat(), self.options)?;
        judging.shrinking(Duration::from_secs(self.shrink_seconds.into())).conduct()
    }
}

fn on_game<G: Adjustable>(request: &Request) -> anyhow::Result<Status> {
    let (game, bots) = request.open_game::<G>()?;
    let plan = request.plan(game, request.is_random(true)?)?;
    request.play(plan, &bots, request.options.limits.limits::<G>(), &[])
}
