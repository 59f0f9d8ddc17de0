//! What a package leaves to be worked out by running its programs: the tests that it only
//! describes, and its time limit. Both are kept in the cache until their sources change.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::case::Case;
use super::hearing::Hearing;
use super::judge::Judges;
use super::package::{Described, Timing};
use super::program::cache::{self, Made};
use super::program::{Program, announce};
use super::solution::Solution;
use super::tool::{halt, value};
use super::{Folder, refusal, wiring};
use crate::engine::bot::Bot;
use crate::engine::problem::Terms;
use crate::engine::stop::{Halt, Stop};
use crate::engine::verdict::Verdict;
use crate::io::text::{counted, duration};

/// What a solution may take on a case while it is being timed.
const TIMING_MS: u64 = 30_000;

impl Folder {
    /// The bot, built with the files that the package adds to every solution. One of the package's
    /// own solutions is built as `--solutions` builds it.
    pub fn built(&self, bot: &Bot) -> Result<Bot, Halt> {
        let Program { label, words, .. } = Program::of(bot);
        let mut own = self.package.solutions.iter().map(|solution| &solution.program);
        let is_same = |it: &&Program| is_same_file(&it.words[0], &words[0]).unwrap_or(false);
        let own = own.find(is_same).filter(|it| it.can_run().is_ok());
        let settings = own.unwrap_or(&self.package.dressing).clone();
        let memory_mb = Some(self.limits.memory_mb);
        Program { label, words, memory_mb, is_bot: true, ..settings }.build_or(bot)
    }

    /// Sets the time limit from the slowest case of any solution that may not time out there.
    pub(super) fn derive_time(&mut self, timing: Timing) -> Result<(), Halt> {
        let Timing { multiplier, step_ms } = timing;
        let Some((time_us, name)) = self.slowest_solution()? else {
            let note = "no time limit, and no accepted solution to derive one from";
            self.package.notes.push(note.to_owned());
            return Ok(());
        };
        let steps = (time_us as f64 / 1000.0 * multiplier / step_ms).ceil().max(1.0);
        self.limits = self.settings.limits_timed((steps * step_ms).round().max(1.0) as u64);
        let time = duration(time_us);
        self.package.notes.push(format!(
            "no time limit, so it is {multiplier} times the {time} of {name}, rounded up"
        ));
        Ok(())
    }

    /// Its time in microseconds, and its name.
    fn slowest_solution(&self) -> Result<Option<(u64, String)>, Halt> {
        let is_timed = |it: &&Solution| {
            self.package.cases().iter().any(|case| it.bounds_time_on(&case.name))
                && it.program.can_run().is_ok()
        };
        let timed = Vec::from_iter(self.package.solutions.iter().filter(is_timed));
        let judges = self.judges.all().map(|judge| &judge.tool.program);
        self.derived("time", timed.iter().map(|it| &it.program).chain(judges), |_| {
            let (mut slowest, stop) = (None, Stop::default());
            for solution in &timed {
                announce(&format!("timing {}, as the package states no time limit", solution.name));
                // The run itself tells of a judge's failure, and `--solutions` of a solution's.
                let time = self.time_of(solution, &stop).ok().flatten();
                stop.check()?;
                slowest = slowest.max(time.map(|time| (time, solution.name.clone())));
            }
            Ok(slowest)
        })
    }

    /// The most that `solution` takes on a case that bounds the limit, up to its first timeout.
    fn time_of(&self, solution: &Solution, stop: &Stop) -> Result<Option<u64>, Halt> {
        let limits = self.settings.limits_timed(TIMING_MS);
        let Ok(bot) = solution.built(limits.memory_mb) else { return Ok(None) };
        let (bot, mut most) = (&bot?, None);
        for case in self.package.cases().iter().filter(|it| solution.bounds_time_on(&it.name)) {
            let case = &self.cleaned(case)?;
            let ruling =
                Hearing::play(self, Terms { bot, limits, seed: 0, stop }, case, false)?.played;
            if ruling.verdict() == Verdict::Timeout {
                break;
            }
            most = most.max(ruling.cpu_us);
        }
        Ok(most)
    }

    /// Generates the inputs that are missing, and has the reference give the missing answers.
    pub(super) fn complete_cases(&mut self) -> Result<(), Halt> {
        let described = &self.package.described;
        let generators = described.iter().filter_map(|test| Some(&test.generator.as_ref()?.0));
        let programs = generators.chain(&self.settings.reference).chain(&self.settings.interactor);
        let made: Vec<[PathBuf; 2]> = self.derived("tests", programs, |out| {
            let tests = counted(described.len(), "test");
            announce(&format!("making {tests} that the package only describes"));
            described.iter().map(|test| self.complete(test, out)).collect()
        })?;
        let cases = self.package.cases.get_or_insert_default();
        for (test, [input, answer]) in described.iter().zip(made) {
            let case = &mut cases[test.index];
            *case = Case::stored(case.name.clone(), &input, Some(&answer), &case.options).cached();
        }
        Ok(())
    }

    /// The input and the answer of `test`. What it lacks is made in `out`.
    fn complete(&self, test: &Described, out: &Path) -> Result<[PathBuf; 2], Halt> {
        let own = &self.package.cases()[test.index];
        let new = |kind| out.join(format!("{}.{kind}", test.index + 1));
        let input = own.input().filter(|_| test.generator.is_none());
        let input = input.map_or(new("in"), |input| input.path().to_owned());
        let answer = own.answer.get().map_or(new("ans"), |answer| answer.path().to_owned());
        let case = Case::stored(own.name.clone(), &input, None, &own.options);
        self.make_input(test, &case, &input)?;
        if !answer.exists() {
            self.make_answer(&self.cleaned(&case)?, &answer)?;
        }
        Ok([input, answer])
    }

    fn cleaned(&self, case: &Case) -> Result<Case, Halt> {
        let mut case = case.clone();
        self.originals.read(&mut case)?;
        Ok(case)
    }

    fn make_input(&self, test: &Described, case: &Case, input: &Path) -> Result<(), Halt> {
        let Some((program, arguments)) = &test.generator else { return Ok(()) };
        let (generator, stop) = (self.settings.trusted_tool("generator", program), Stop::default());
        self.scratches.lend(|scratch| {
            let launch = generator.launch(&[], arguments, &scratch.work)?;
            let ended = generator.run(launch, None, input, &stop)?;
            generator.check(&ended, case)?;
            let Some(file) = &test.file else { return Ok(()) };
            fs::copy(scratch.work.join(file), input).map(drop).map_err(|_| {
                generator.breakdown(&format!("wrote no file {file}"), &ended.stderr, Some(case))
            })
        })?;
        self.vouch(&generator, case, &stop)
    }

    /// In an interactive problem, the answer is what the interactor writes of a right solution.
    fn make_answer(&self, case: &Case, answer: &Path) -> Result<(), Halt> {
        let input = case.input().map_or(Path::new(""), |input| input.path());
        let Some(program) = &self.settings.reference else {
            let cause = "has no answer, and no accepted solution can be built here to give one";
            return Err(refusal(&self.path.join(&case.name), cause).into());
        };
        let (reference, stop) = (self.settings.trusted_tool("reference", program), Stop::default());
        let Judges::Interactor(judge, _) = &self.judges else {
            return self.run_reference(&reference, case, Some(input), answer, &stop);
        };
        self.scratches.lend(|scratch| {
            let launch = reference.launch(&[], &[], &scratch.work)?;
            let empty = scratch.path("empty");
            [&empty, answer].iter().try_for_each(|file| fs::write(file, ""))?;
            let files =
                [value("{input}", input), value("{output}", answer), value("{answer}", empty)];
            let interactor = judge.tool.launch(&files, &[], &scratch.work)?;
            let talk = wiring::talk(launch, interactor, false, |ended| judge.rejects(ended), &stop)
                .map_err(|trouble| halt(trouble, &[], Some(&judge.tool)))?;
            if judge.rejects(&talk.judge) {
                let words = judge.word(&talk.judge, None, &scratch.work, case)?.words;
                Err(reference.breakdown("was rejected by the interactor", &words, Some(case)))?;
            }
            reference.check(&talk.bot, case)
        })
    }

    /// What `make` works out in a folder of the cache, from `programs` and the package's cases.
    fn derived<'a, T: Serialize + DeserializeOwned>(
        &self,
        what: &str,
        programs: impl Iterator<Item = &'a Program>,
        make: impl FnOnce(&Path) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let cases = self.package.cases().iter();
        let mut read = Vec::from_iter(cases.clone().flat_map(Case::paths));
        let programs = Vec::from_iter(programs);
        read.extend(programs.iter().flat_map(|it| it.files()));
        for name in ["problem.yaml", "problem.xml", "submissions/submissions.yaml"] {
            read.push(std::path::absolute(self.path.join(name))?);
        }
        let options = Vec::from_iter(cases.map(|case| (self.comparison(case), &case.options)));
        let commands = Vec::from_iter(programs.iter().map(|it| &it.label));
        let recipe = format!("{read:?} {commands:?} {options:?} {}", self.limits.memory_mb);
        let name = format!("{what} of {:?}", self.path.canonicalize()?);
        cache::entry(&name, &recipe, None, |out| {
            // Whatever needs a program that does not build reports that itself.
            read.extend(programs.iter().flat_map(|it| it.sources().unwrap_or_default()));
            Ok(Made { value: make(out)?, read })
        })
    }
}
