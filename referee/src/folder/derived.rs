//! What a package leaves to be worked out by running its programs: the tests that it only
//! describes, and its time limit. Both are kept in the cache until their sources change.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Folder;
use super::case::Case;
use super::hearing::Hearing;
use super::judge::Judges;
use super::package::{Described, Timing};
use super::program::cache::{self, Made};
use super::program::{Program, announce};
use super::tool::{Tool, halt};
use super::wiring;
use crate::engine::limits::Limits;
use crate::engine::problem::Terms;
use crate::engine::stop::{Halt, Stop};
use crate::io::files::Held;
use crate::io::source::InputError;
use crate::io::text::{counted, duration};

/// What an accepted solution may take on a case while it is being timed.
const TIMING_MS: u64 = 30_000;

impl Folder {
    /// Sets the time limit from the slowest case of any accepted solution that runs here.
    pub(super) fn derive_time(
        &mut self,
        Timing { multiplier, step_ms }: Timing,
    ) -> Result<(), Halt> {
        let timed = Vec::from_iter(
            self.solutions.iter().filter(|it| it.sets_time && it.program.can_run().is_ok()),
        );
        let (cases, stop) = (self.package_cases.as_deref().unwrap_or_default(), Stop::default());
        let programs =
            timed.iter().map(|it| &it.program).chain(self.judges.all().map(|it| &it.tool.program));
        let (recipe, read) = self.sources(programs, cases)?;
        let slowest = cache::entry(
            &format!("time of {:?}", self.path.canonicalize()?),
            &recipe,
            None,
            |_| {
                let limits =
                    Limits { memory_mb: self.limits.memory_mb, ..Limits::whole_case(TIMING_MS) };
                let mut slowest = None;
                for solution in &timed {
                    announce(&format!(
                        "timing {}, as the package states no time limit",
                        solution.name
                    ));
                    let time = solution.program.build().and_then(|bot| {
                        let mut most = None;
                        for case in cases {
                            let ruling = Hearing::play(
                                self,
                                Terms { bot: &bot, limits, seed: 0, stop: &stop },
                                case,
                                false,
                            )?
                            .played;
                            if ruling.fault.is_some() {
                                break;
                            }
                            most = most.max(ruling.cpu_us);
                        }
                        Ok(most)
                    });
                    // The run itself tells of a judge's failure, and `--solutions` of a solution's.
                    stop.check()?;
                    slowest = slowest.max(time.ok().flatten().map(|time| (time, &solution.name)));
                }
                Ok(Made {
                    words: slowest
                        .into_iter()
                        .flat_map(|(time, name)| [time.to_string(), name.clone()])
                        .collect(),
                    read,
                })
            },
        )?;
        let [time, name] = &slowest[..] else {
            self.about
                .push("no time limit, and no accepted solution to derive one from".to_owned());
            return Ok(());
        };
        let time_us: u64 = time.parse().unwrap_or_default();
        let steps = (time_us as f64 / 1000.0 * multiplier / step_ms).ceil().max(1.0);
        self.limits = Limits {
            memory_mb: self.limits.memory_mb,
            ..Limits::whole_case((steps * step_ms).round().max(1.0) as u64)
        };
        self.about.push(format!(
            "no time limit, so it is {multiplier} times the {} of {name}, rounded up",
            duration(time_us)
        ));
        Ok(())
    }

    /// Generates the inputs that are missing, and has the reference give the missing answers.
    pub(super) fn complete_cases(&mut self, described: &[Described]) -> Result<(), Halt> {
        let mut cases = self.package_cases.take().unwrap_or_default();
        let generators = described.iter().filter_map(|test| Some(&test.generator.as_ref()?.0));
        let programs = generators.chain(&self.settings.reference).chain(&self.settings.interactor);
        let (recipe, read) = self.sources(programs, &cases)?;
        let made = |folder: &Path, test: &Described| {
            let case = &cases[test.index];
            let [input, answer] =
                ["in", "ans"].map(|kind| folder.join(format!("{}.{kind}", test.index + 1)));
            let kept = |own: Option<&Held>, other| own.map_or(other, |own| own.path().to_owned());
            (
                kept(case.input().filter(|_| test.generator.is_none()), input),
                kept(case.answer.get(), answer),
            )
        };
        let folder = cache::entry(
            &format!("tests of {:?}", self.path.canonicalize()?),
            &recipe,
            None,
            |out| {
                announce(&format!(
                    "making {} that the package only describes",
                    counted(described.len(), "test")
                ));
                for test in described {
                    let ((input, answer), own) = (made(out, test), &cases[test.index]);
                    let case = Case::stored(own.name.clone(), &input, None, own.options.clone());
                    self.make_input(test, &case, &input)?;
                    if !answer.exists() {
                        self.make_answer(&case, &input, &answer)?;
                    }
                }
                Ok(Made { words: vec![out.display().to_string()], read })
            },
        )?;
        let paths = Vec::from_iter(described.iter().map(|test| made(folder[0].as_ref(), test)));
        for (test, (input, answer)) in described.iter().zip(paths) {
            let case = &mut cases[test.index];
            // A failure is saved like a generated one, since the cache may lose it.
            *case =
                Case::stored(case.name.clone(), &input, Some(&answer), Arc::clone(&case.options));
            case.file = None;
        }
        self.package_cases = Some(cases);
        Ok(())
    }

    fn make_input(&self, test: &Described, case: &Case, input: &Path) -> Result<(), Halt> {
        let Some((program, arguments)) = &test.generator else { return Ok(()) };
        let (generator, stop) =
            (Tool::new("generator", program, self.settings.judge_seconds), Stop::default());
        self.scratches.lend(|scratch| {
            let mut launch = generator.launch(&[], arguments, &scratch.work)?;
            launch.budget.memory_mb = Some(self.trusted_mb());
            let ended = generator.run(launch, None, input, &stop)?;
            if !ended.is_clean() {
                return Err(generator.failure(&ended, &ended.stderr, case));
            }
            let Some(file) = &test.file else { return Ok(()) };
            let unmade = |_| {
                generator.breakdown(&format!("wrote no file {file}"), &ended.stderr, Some(case))
            };
            fs::copy(scratch.work.join(file), input).map(drop).map_err(unmade)
        })?;
        self.vouch(&generator, case, &stop)
    }

    /// In an interactive problem, the answer is what the interactor writes of a right solution.
    fn make_answer(&self, case: &Case, input: &Path, answer: &Path) -> Result<(), Halt> {
        let cause = "has no answer, and no accepted solution can be built here to give one";
        let program =
            self.settings.reference.as_ref().ok_or_else(|| {
                InputError::new(self.path.join(&case.name).display(), None, cause)
            })?;
        let (reference, stop) =
            (Tool::new("reference", program, self.settings.judge_seconds), Stop::default());
        self.scratches.lend(|scratch| {
            let mut launch = reference.launch(&[], &[], &scratch.work)?;
            launch.budget.memory_mb = Some(self.trusted_mb());
            let ended = match &self.judges {
                Judges::Interactor(judge, _) => {
                    let empty = scratch.path("empty");
                    [&empty, answer].iter().try_for_each(|file| fs::write(file, ""))?;
                    let files = [("{input}", input), ("{output}", answer), ("{answer}", &empty)];
                    let interactor = judge.tool.launch(
                        &files.map(|(name, file)| (name, vec![file.into()])),
                        &[],
                        &scratch.work,
                    )?;
                    let talk = wiring::talk(
                        launch,
                        interactor,
                        false,
                        |ended| judge.rejects(ended),
                        &stop,
                    );
                    let talk = talk.map_err(|trouble| halt(trouble, None, Some(&judge.tool)))?;
                    if judge.rejects(&talk.judge) {
                        let words = judge.word(&talk.judge, None, &scratch.work, case)?.words;
                        return Err(reference.breakdown(
                            "was rejected by the interactor",
                            &words,
                            Some(case),
                        ));
                    }
                    talk.bot
                }
                _ => reference.run(launch, Some(input), answer, &stop)?,
            };
            if ended.is_fault() {
                Err(reference.failure(&ended, &ended.stderr, case))
            } else {
                Ok(())
            }
        })
    }

    /// What decides the results of `programs` on `cases`: a recipe, and the files that are read.
    fn sources<'a>(
        &self,
        programs: impl Iterator<Item = &'a Program>,
        cases: &[Case],
    ) -> Result<(String, Vec<PathBuf>), Halt> {
        let files = cases.iter().flat_map(|case| case.input().into_iter().chain(case.answer.get()));
        let mut read: Vec<PathBuf> = files.map(|file| file.path().to_owned()).collect();
        read.extend(programs.flat_map(Program::files));
        for name in ["problem.yaml", "problem.xml"] {
            read.push(std::path::absolute(self.path.join(name))?);
        }
        let options =
            Vec::from_iter(cases.iter().map(|case| (self.comparison(case), &case.options)));
        Ok((format!("{read:?} {options:?} {}", self.limits.memory_mb), read))
    }
}
