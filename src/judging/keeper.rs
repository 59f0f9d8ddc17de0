//! Saves failed cases and replays, and words the command that repeats a failure.

use std::path::{Path, PathBuf};

use anyhow::Context;
use stickler_referee::files::write_whole;
use stickler_referee::game::Game;
use stickler_referee::replay::Replay;
use stickler_referee::verdict::Verdict;

use super::options::{BUILT_IN, RunOptions};
use crate::console;

pub struct Keeper<'a> {
    options: &'a RunOptions,
    /// Saving cases is a courtesy, so a folder that refuses them gets one warning and no more tries.
    saves_cases: bool,
}

/// Where a match can be found again.
#[derive(Default)]
pub struct Kept {
    pub case_file: Option<String>,
    pub repeat: Option<String>,
    pub replay: Option<String>,
}

impl<'a> Keeper<'a> {
    pub fn new(options: &'a RunOptions) -> anyhow::Result<Self> {
        if let Some(folder) = &options.replays {
            let context = || format!("cannot make the folder {}", folder.display());
            std::fs::create_dir_all(folder).with_context(context)?;
        }
        Ok(Keeper { options, saves_cases: true })
    }

    pub fn wants(&self, verdict: Verdict) -> bool {
        verdict != Verdict::Accepted || self.options.all_replays
    }

    /// Keeps the match. `file` already holds its case.
    pub fn keep<G: Game>(&mut self, replay: &Replay, file: Option<&Path>) -> anyhow::Result<Kept> {
        let mut kept = Kept::default();
        if let Some(folder) = &self.options.replays {
            let path = folder.join(format!("{}.json", replay.file_stem()));
            write_whole(&path, replay.to_json())?;
            kept.replay = Some(path.display().to_string());
        }
        if replay.verdict != Verdict::Accepted {
            let path = file.map(Path::to_owned).or_else(|| self.save_case::<G>(replay));
            kept.case_file = path.map(|path| path.display().to_string());
            kept.repeat = kept.case_file.as_ref().and_then(|path| self.command(replay, path));
        }
        Ok(kept)
    }

    fn save_case<G: Game>(&mut self, replay: &Replay) -> Option<PathBuf> {
        let default = || Path::new("stickler-failures").join(G::NAME);
        let folder = self.options.failures.clone().unwrap_or_else(default);
        let path = folder.join(format!("{}.{}", replay.file_stem(), G::EXTENSION));
        if self.saves_cases
            && let Err(error) = write_whole(&path, G::HEADING.to_owned() + &replay.case_file())
        {
            console::warn(format_args!("{error}; choose another folder with --failures"));
            self.saves_cases = false;
        }
        self.saves_cases.then_some(path)
    }

    fn command(&self, replay: &Replay, case_file: &str) -> Option<String> {
        let program = std::env::args_os().next()?.into_string().unwrap_or("stickler".to_owned());
        let not_a_flag = if case_file.starts_with('-') { "./" } else { "" };
        let mut words =
            vec![program, "judge".into(), replay.game.clone(), format!("{not_a_flag}{case_file}")];
        if replay.bot != BUILT_IN {
            words.extend(["--bot".into(), replay.bot.clone()]);
        }
        words.extend(["--seed".into(), replay.seed.to_string()]);
        words.extend(self.options.limits.words());
        shlex::try_join(words.iter().map(String::as_str)).ok()
    }
}
