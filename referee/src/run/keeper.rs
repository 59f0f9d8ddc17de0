//! Saves failed cases and replays, and writes the command that repeats a failure.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::io::{fingerprint, write_whole};
use crate::model::{Attachment, Bot, Breakdown, Cases, Problem, Verdict};
use crate::os::words::{as_argument, join};
use crate::store::{Bout, Replay, safe_name};

/// What reports call the bot that plays a built-in game when none is named.
pub const BUILT_IN: &str = "the built-in bot";

/// Where a run saves its failures. The default saves nothing.
#[derive(Debug, Default)]
pub struct Keeper {
    /// The word by which we were started, for the commands that repeat a match.
    program: Option<String>,
    failures: Option<PathBuf>,
    /// The name of each case saved there, by the hash of its contents, which ends the name.
    saved: HashMap<String, String>,
    /// Why cases are no longer saved, until the run has warned of it.
    pub(super) refusal: Option<io::Error>,
    replays: Option<PathBuf>,
    all_replays: bool,
}

impl Keeper {
    /// Saves failed cases in the folder `failures`, which is made when the first one is saved.
    pub fn new(program: String, failures: PathBuf) -> Keeper {
        let files = fs::read_dir(&failures).into_iter().flatten().flatten();
        let stems = files.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned()));
        let saved =
            stems.filter_map(|stem| Some((stem.rsplit_once('-')?.1.to_owned(), stem))).collect();
        Keeper { program: Some(program), failures: Some(failures), saved, ..Keeper::default() }
    }

    /// Also saves replays, if there is a `folder`: of failed matches, or of `all` matches.
    pub fn with_replays(self, folder: Option<&Path>, all: bool) -> io::Result<Keeper> {
        let Some(folder) = folder else { return Ok(self) };
        fs::create_dir_all(folder).map_err(|e| {
            io::Error::new(e.kind(), format!("cannot make the folder {}: {e}", folder.display()))
        })?;
        Ok(Keeper { replays: Some(folder.to_owned()), all_replays: all, ..self })
    }

    /// The folder for the replay of a match with this verdict, if it is wanted.
    pub(super) fn replay_folder(&self, verdict: Verdict) -> Option<&Path> {
        self.replays.as_deref().filter(|_| verdict != Verdict::Accepted || self.all_replays)
    }

    /// Saves the replay and its attachment, if they are wanted, and gives its path.
    pub(super) fn save_replay(
        &self,
        replay: &Replay,
        attachment: Option<&Attachment>,
    ) -> io::Result<Option<String>> {
        let Some(folder) = self.replay_folder(replay.verdict) else { return Ok(None) };
        let path = folder.join(format!("{}.json", replay.file_stem()));
        write_whole(&path, replay.to_json())?;
        // A drawing that is there already belongs to an earlier match.
        Attachment::DRAWINGS.iter().for_each(|it| drop(fs::remove_file(path.with_extension(it))));
        attachment
            .iter()
            .try_for_each(|it| write_whole(&path.with_extension(it.extension), &it.bytes))?;
        Ok(Some(path.display().to_string()))
    }

    /// Saves the input on which one of the problem's own programs failed, if there was one.
    pub(super) fn save_input(&self, problem: &Problem, breakdown: &mut Breakdown) {
        let (Some(folder), Some(case), Some(input)) =
            (&self.failures, &breakdown.case, &breakdown.input)
        else {
            return;
        };
        let path = folder.join(format!("{}-unjudged.in", safe_name(&problem.name, case)));
        breakdown.saved = input.copy_to(&path).ok().map(|()| path);
    }

    /// Saves the cases of a failed match. A folder that refuses them gets no more tries.
    pub(super) fn save_cases<C: Cases + ?Sized>(
        &mut self,
        store: &C,
        problem: &Problem,
        cases: &[C::Case],
        name: &str,
    ) -> Option<PathBuf> {
        let folder = self.failures.as_ref()?;
        let keys: String = cases.iter().map(|case| store.identify(case).key).collect();
        let hash = format!("{:012x}", fingerprint((keys + &problem.place).as_bytes()) >> 16);
        let stem = self
            .saved
            .entry(hash)
            .or_insert_with_key(|hash| format!("{}-{hash}", safe_name(&problem.name, name)));
        let saved = store.save(cases, &folder.join(stem));
        saved.map_err(|error| (self.refusal, self.failures) = (Some(error), None)).ok()
    }

    /// The command that plays the case in `file` as the replay's bot did.
    pub(super) fn judge_command(
        &self,
        problem: &Problem,
        replay: &Replay,
        file: &str,
    ) -> Option<String> {
        let (name, options) = problem.invocation.split_first()?;
        let file = if file.starts_with('-') { format!("./{file}") } else { file.to_owned() };
        let (bot, seed) = (as_argument(&replay.bot), replay.seed.to_string());
        let bot = (replay.bot != BUILT_IN).then_some(["--bot", &bot]).into_iter().flatten();
        let words = [self.program.as_ref()?, "judge", name, &file]
            .into_iter()
            .chain(bot)
            .chain(["--seed", &seed]);
        join(words.chain(options.iter().map(String::as_str)))
    }

    /// The command that plays the seed of `bout` again.
    pub(super) fn duel_command(
        &self,
        problem: &Problem,
        bots: &[Bot],
        bout: &Bout,
    ) -> Option<String> {
        let mut words =
            [vec![self.program.clone()?, "duel".into()], problem.invocation.clone()].concat();
        let seated = bots.iter().enumerate().filter(|(number, _)| bout.seats.contains(number));
        words.extend(seated.flat_map(|(_, bot)| ["--bot".into(), as_argument(&bot.label)]));
        words.extend(["--game-seed".into(), bout.seed.to_string()]);
        join(words.iter().map(String::as_str))
    }
}
