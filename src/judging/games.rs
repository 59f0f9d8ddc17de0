//! The options that choose a built-in game's rules, or some of its cases.

use anyhow::{Context, bail};
use stickler_games::tenten::Order;
use stickler_referee::game::Game;
use stickler_referee::tenten::{Function, TenTen};
use stickler_referee::tetrasticks::Tetrasticks;
use stickler_referee::tetris::Tetris;

#[derive(clap::Args)]
#[command(next_help_heading = "One game's options")]
pub struct GameOptions {
    /// Tetrasticks: play only boards that the official tests could hold
    #[arg(long)]
    official: bool,

    /// 1010: greedy play must drop each group of three in its best order
    #[arg(long)]
    any_order: bool,

    /// 1010: test one function alone
    #[arg(long, ignore_case = true)]
    task: Option<Task>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Task {
    #[value(aliases = ["highest_score", "highest-score"])]
    Highest,
    #[value(aliases = ["play_greedy", "play-greedy"])]
    Greedy,
}

impl GameOptions {
    /// Refuses the options of any game but `problem`.
    pub fn check(&self, problem: &str) -> anyhow::Result<()> {
        let only_for = [
            ("--official", self.official, Tetrasticks::NAME),
            ("--any-order", self.any_order, TenTen::NAME),
            ("--task", self.task.is_some(), TenTen::NAME),
        ];
        match only_for.iter().find(|(_, given, game)| *given && *game != problem) {
            Some((flag, _, game)) => bail!("{flag} is an option of {game}, not of {problem}"),
            None => Ok(()),
        }
    }

    /// `game` as the options set it.
    pub fn apply<G: Adjustable>(&self, game: G) -> anyhow::Result<G> {
        self.check(G::NAME)?;
        game.adjusted(self)
    }

    /// The options that change the rules, which the built-in bot needs too.
    pub fn rules(&self) -> impl Iterator<Item = &'static str> {
        self.any_order.then_some("--any-order").into_iter()
    }
}

/// A game that reads its own among the [`GameOptions`].
pub trait Adjustable: Game {
    fn adjusted(self, _: &GameOptions) -> anyhow::Result<Self> {
        Ok(self)
    }
}

impl Adjustable for Tetrasticks {
    fn adjusted(self, options: &GameOptions) -> anyhow::Result<Self> {
        let game = if options.official { self.only_official() } else { Some(self) };
        game.context("the official tests have 1, 3, 7 or 15 pieces left, and --remaining has none")
    }
}

impl Adjustable for Tetris {}

impl Adjustable for TenTen {
    fn adjusted(self, options: &GameOptions) -> anyhow::Result<Self> {
        let game = self.with_order(if options.any_order { Order::Any } else { Order::AsGiven });
        Ok(match options.task {
            Some(Task::Highest) => game.with_only(Function::HighestScore),
            Some(Task::Greedy) => game.with_only(Function::PlayGreedy),
            None => game,
        })
    }
}
