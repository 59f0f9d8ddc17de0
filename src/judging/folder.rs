//! A folder as the problem of `judge`, `fuzz`, `compare` and `ship`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use stickler_referee::bot::Bot;
use stickler_referee::folder::Folder;
use stickler_referee::plan::Plan;
use stickler_referee::problem::Problem;

use super::{FuzzOptions, Judging, RunOptions};
use crate::status::Status;

/// Which of a folder's cases a command plays.
pub enum Cases<'a> {
    /// Those at these paths, or else its own.
    Listed(&'a [PathBuf]),
    Random,
    /// Its own, unless it has none or the options ask for random ones.
    Either,
}

/// Plays `bots` on the folder at `path`.
pub fn conduct(
    path: &Path,
    cases: Cases,
    fuzz: &FuzzOptions,
    bots: Vec<Bot>,
    shrink_budget: Duration,
    options: &RunOptions,
) -> anyhow::Result<Status> {
    ensure!(!bots.is_empty(), "a folder has no built-in bot; name yours with --bot");
    let mut flags = options.folder_flags()?;
    flags.extend(fuzz.folder_flags()?);
    let mut folder = Folder::open(path, &flags, fuzz.seed.unwrap_or(0))?;
    if options.replays.is_some() {
        folder.keep_visuals(options.all_replays);
    }
    let asks_for_random = fuzz.count.is_some() || flags.iter().any(|(key, _)| key == "generator");
    let paths = match cases {
        Cases::Listed(paths) => Some(paths),
        Cases::Either if !asks_for_random && (!folder.can_generate() || folder.has_cases()?) => {
            Some(&[][..])
        }
        Cases::Random | Cases::Either => None,
    };
    let inputs = [&folder.inputs(), paths.unwrap_or_default()].concat();
    let plan = match paths {
        Some(paths) => {
            let mut plan = Plan::of(folder, fuzz.seed.unwrap_or(0), options.shard);
            plan.load(paths)?;
            plan
        }
        None => {
            folder.prepare_to_generate()?;
            fuzz.plan_of(folder, options.shard)?
        }
    };
    let bots = bots.iter().map(|bot| plan.problem().built(bot)).collect::<Result<_, _>>()?;
    let run = options.run_of(bots, plan.problem().limits())?;
    Judging::new(&run, &plan, &inputs, options)?.shrinking(shrink_budget).conduct()
}
