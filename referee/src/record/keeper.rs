//! Saves failed cases and replays, and words the command that repeats a failure.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::replay::{Replay, safe_name};
pub use crate::engine::problem::FAILURES;
use crate::engine::problem::Problem;
use crate::engine::random::fingerprint;
use crate::engine::stop::Breakdown;
use crate::engine::verdict::Verdict;
use crate::io::files::write_whole;
use crate::os::words::{as_argument, join};

/// Where the problem's own drawing of a match is kept beside its `replay`: as a page, or as a picture.
pub fn drawings(replay: &Path) -> [PathBuf; 2] {
    ["vis.html", "vis.svg"].map(|extension| replay.with_extension(extension))
}

/// Keeps what a run's failures need in order to be looked at and played again.
#[derive(Debug)]
pub struct Keeper {
    failures: PathBuf,
    /// Tells the problem from another of its name, which may share the folder.
    place: String,
    /// The names of the cases saved there, by the mark of their contents, which ends each name.
    saved: HashMap<String, String>,
    /// Saving cases is a courtesy, so a folder that refuses one gets no more tries.
    saves_cases: bool,
    refusal: Option<io::Error>,
    replays: Option<PathBuf>,
    all_replays: bool,
    repeat: Repeat,
}

/// The parts of a command that plays a saved case again.
#[derive(Debug, Clone, Default)]
pub struct Repeat {
    /// The words before the case's file.
    pub command: Vec<String>,
    /// The words after its bot and seed.
    pub options: Vec<String>,
    /// The label of the bot that plays when none is named.
    pub default_bot: Option<String>,
}

/// Where a match can be found again.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Kept {
    /// The file that holds a failed case.
    pub case_file: Option<String>,
    /// The command that repeats a failure.
    pub repeat: Option<String>,
    /// The saved replay.
    pub replay: Option<String>,
}

impl Keeper {
    /// Saves failed cases in the folder `failures`, which the first of them makes.
    pub fn new(failures: PathBuf, place: String, repeat: Repeat) -> Keeper {
        let files = fs::read_dir(&failures).into_iter().flatten().flatten();
        let stems = files.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned()));
        let saved = stems.filter_map(|stem| Some((stem.rsplit_once('-')?.1.to_owned(), stem)));
        Keeper {
            saved: saved.collect(),
            failures,
            place,
            saves_cases: true,
            refusal: None,
            replays: None,
            all_replays: false,
            repeat,
        }
    }

    /// Saves the replays of failed matches in `folder` too, or those of `all` matches.
    pub fn with_replays(self, folder: &Path, all: bool) -> io::Result<Keeper> {
        fs::create_dir_all(folder).map_err(|e| {
            io::Error::new(e.kind(), format!("cannot make the folder {}: {e}", folder.display()))
        })?;
        Ok(Keeper { replays: Some(folder.to_owned()), all_replays: all, ..self })
    }

    /// Whether it saves the replay of a match with this verdict.
    pub fn wants_replay(&self, verdict: Verdict) -> bool {
        self.replays.is_some() && (verdict != Verdict::Accepted || self.all_replays)
    }

    /// Keeps the match of `cases`, which `file` may hold already.
    pub fn keep<P: Problem>(
        &mut self,
        problem: &P,
        cases: &[P::Case],
        replay: &Replay,
        file: Option<&Path>,
    ) -> io::Result<Kept> {
        let mut kept = Kept { replay: self.keep_replay(replay)?, ..Kept::default() };
        if replay.verdict != Verdict::Accepted {
            let path = file.map(Path::to_owned).or_else(|| self.save(problem, cases, &replay.name));
            kept.case_file = path.map(|path| path.display().to_string());
            kept.repeat = kept.case_file.as_ref().and_then(|path| self.command(replay, path));
        }
        Ok(kept)
    }

    /// Saves the replay, if it is wanted, and gives its path.
    pub fn keep_replay(&self, replay: &Replay) -> io::Result<Option<String>> {
        let Some(folder) = self.replays.as_ref().filter(|_| self.wants_replay(replay.verdict))
        else {
            return Ok(None);
        };
        let path = folder.join(format!("{}.json", replay.file_stem()));
        write_whole(&path, replay.to_json())?;
        for (file, is_svg) in drawings(&path).iter().zip([false, true]) {
            match replay.visual.as_ref().filter(|visual| visual.is_svg == is_svg) {
                Some(visual) => write_whole(file, &visual.bytes)?,
                // It would be that of an earlier match.
                None => drop(fs::remove_file(file)),
            }
        }
        Ok(Some(path.display().to_string()))
    }

    /// Saves the input on which one of the problem's own programs failed, if there was one.
    pub fn keep_input(&self, problem: &str, breakdown: &Breakdown) -> Option<io::Result<PathBuf>> {
        let (case, input) = breakdown.input.as_ref()?;
        let path = self.failures.join(format!("{}-unjudged.in", safe_name(problem, case)));
        Some(input.copy_to(&path).map(|()| path))
    }

    /// Why failed cases are no longer saved. It is told once.
    pub fn refusal(&mut self) -> Option<io::Error> {
        self.refusal.take()
    }

    fn save<P: Problem>(&mut self, problem: &P, cases: &[P::Case], name: &str) -> Option<PathBuf> {
        if !self.saves_cases {
            return None;
        }
        let identity: String = cases.iter().map(|case| problem.identity(case)).collect();
        let mark = format!("{:012x}", fingerprint((identity + &self.place).as_bytes()) >> 16);
        let named = |mark: &String| format!("{}-{mark}", safe_name(problem.name(), name));
        let stem = self.saved.entry(mark).or_insert_with_key(named);
        let saved = problem.save(cases, &self.failures.join(stem));
        self.saves_cases = saved.is_ok();
        saved.map_err(|error| self.refusal = Some(error)).ok()
    }

    fn command(&self, replay: &Replay, case_file: &str) -> Option<String> {
        let Repeat { command, options, default_bot } = &self.repeat;
        let not_a_flag = if case_file.starts_with('-') { "./" } else { "" };
        let mut words = [&command[..], &[format!("{not_a_flag}{case_file}")]].concat();
        if Some(&replay.bot) != default_bot.as_ref() {
            words.extend(["--bot".into(), as_argument(&replay.bot)]);
        }
        words.extend(["--seed".into(), replay.seed.to_string()]);
        join(words.iter().chain(options).map(String::as_str))
    }
}
