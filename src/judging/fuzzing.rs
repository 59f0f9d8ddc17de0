//! The options that choose random cases, and each game's reading of them.

use std::ops::RangeInclusive;

use anyhow::{Context, bail, ensure};
use clap::builder::RangedU64ValueParser;
use stickler_referee::game::Game;
use stickler_referee::plan::{Plan, Shard};
use stickler_referee::problem::Problem;
use stickler_referee::tenten::TenTen;
use stickler_referee::tetrasticks::Tetrasticks;
use stickler_referee::tetris::Tetris;
use stickler_referee::text::range;

use super::RunOptions;
use super::games::Adjustable;

const DEFAULT_COUNT: usize = 100;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Random cases")]
pub struct FuzzOptions {
    /// The number of cases [default: 100]
    #[arg(short = 'n', long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000_000))]
    pub count: Option<usize>,

    /// Decides the cases and the judge's choices [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,

    /// Tetrasticks: pieces left to place, both ends included [default: 1..15]
    #[arg(long, value_name = "A..B", value_parser = range)]
    remaining: Option<RangeInclusive<usize>>,

    /// A folder: what {size} grows through. 1010: the board's size, up to 20 [default: 3..6]
    #[arg(long, value_name = "A..B", value_parser = range)]
    size: Option<RangeInclusive<usize>>,

    /// 1010: the number of blocks, up to 50 [default: 1..4 for highest, 1..8 for greedy]
    #[arg(long, value_name = "A..B", value_parser = range)]
    blocks: Option<RangeInclusive<usize>>,
}

impl FuzzOptions {
    /// The options that mean nothing when the cases come from files.
    pub const GENERATING: [&str; 4] = ["count", "remaining", "size", "blocks"];

    pub fn plan<G: Fuzzable>(&self, run: &RunOptions) -> anyhow::Result<Plan<G>> {
        self.refuse_others(G::NAME, false)?;
        self.plan_of(run.games.apply(G::from_options(self)?)?, run.shard)
    }

    /// The settings that they are to a folder.
    pub fn folder_flags(&self) -> anyhow::Result<Option<(String, String)>> {
        self.refuse_others("a folder", true)?;
        Ok(self
            .size
            .as_ref()
            .map(|size| ("size".into(), format!("{}..{}", size.start(), size.end()))))
    }

    pub fn plan_of<P: Problem>(&self, problem: P, shard: Option<Shard>) -> anyhow::Result<Plan<P>> {
        let mut plan = Plan::of(problem, run_seed(self.seed, shard)?, shard);
        plan.generate(self.count.unwrap_or(DEFAULT_COUNT));
        Ok(plan)
    }

    fn refuse_others(&self, name: &str, is_folder: bool) -> anyhow::Result<()> {
        let only_for = [
            ("--remaining", self.remaining.is_some(), Tetrasticks::NAME),
            ("--size", self.size.is_some() && !is_folder, TenTen::NAME),
            ("--blocks", self.blocks.is_some(), TenTen::NAME),
        ];
        if let Some((flag, _, game)) =
            only_for.iter().find(|(_, given, game)| *given && *game != name)
        {
            bail!("{flag} is an option of {game}, not of {name}");
        }
        Ok(())
    }
}

/// The `given` seed, or a new one that is short enough to type, and exact in any language's JSON.
pub fn run_seed(given: Option<u64>, shard: Option<Shard>) -> anyhow::Result<u64> {
    ensure!(
        shard.is_none() || given.is_some(),
        "--shard needs --seed, so that every shard draws from the same cases"
    );
    Ok(given.unwrap_or_else(|| rand::random_range(0..1_000_000_000)))
}

/// A game whose random cases the command line can set up.
pub trait Fuzzable: Adjustable {
    fn from_options(_: &FuzzOptions) -> anyhow::Result<Self> {
        Ok(Self::default())
    }
}

impl Fuzzable for Tetrasticks {
    fn from_options(options: &FuzzOptions) -> anyhow::Result<Self> {
        let Some(remaining) = options.remaining.clone() else { return Ok(Self::default()) };
        Tetrasticks::with_remaining(remaining).context("--remaining must lie within 1..15")
    }
}

impl Fuzzable for Tetris {}

impl Fuzzable for TenTen {
    fn from_options(options: &FuzzOptions) -> anyhow::Result<Self> {
        let outside = |flag, bounds: RangeInclusive<usize>| {
            format!("{flag} must lie within {}..{}", bounds.start(), bounds.end())
        };
        let mut game = TenTen::default();
        if let Some(sizes) = options.size.clone() {
            game = game.with_sizes(sizes).context(outside("--size", TenTen::SIZES))?;
        }
        if let Some(blocks) = options.blocks.clone() {
            game = game.with_blocks(blocks).context(outside("--blocks", TenTen::BLOCKS))?;
        }
        Ok(game)
    }
}
