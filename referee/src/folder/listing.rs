//! Which of a folder's cases a run plays.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::case::{Case, Input};
use super::judge::Judges;
use super::package::plain;
use super::tool::Tool;
use super::{Folder, settings};
use crate::engine::problem::Draw;
use crate::engine::stop::Halt;
use crate::io::files::Held;
use crate::io::source::InputError;
use crate::io::text::counted;
use crate::record::replay::safe_name;

impl Folder {
    /// The cases at `paths`, or else its own. Each can be judged.
    pub(super) fn cases(&self, paths: &[PathBuf]) -> Result<Vec<Case>, Halt> {
        let mut cases = if paths.is_empty() { self.own_cases()? } else { self.cases_at(paths)? };
        if cases.is_empty() && self.needs_no_input() {
            let seed = Draw { seed: self.seed, index: 0, count: 1 }.program_seed();
            cases.push(Case::new(
                "the judge's own".into(),
                Input::Seed(seed),
                None,
                self.options.clone(),
            ));
        }
        if cases.is_empty() && self.package_cases.is_some() {
            let cause = "is a package without cases; a judge that has its own, as Code Jam's does, \
                         is named as in --interactor 'local_testing_tool.py 0'";
            Err(InputError::new(self.path.display(), None, cause))?;
        } else if cases.is_empty() {
            Err(no_cases(&self.path))?;
        }
        self.check_answers(&cases)?;
        Ok(cases)
    }

    /// The files that judging it and the cases at `paths` reads, which no output may replace.
    pub fn inputs(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        // Those of a list of seeds are in the cache, and need not be made for this.
        let list = self.settings.seed_list.as_ref().map(|(_, list)| list.clone());
        let are_stored = list.is_none() || !self.settings.cases.is_empty();
        let mut cases = if are_stored { self.own_cases().unwrap_or_default() } else { Vec::new() };
        let named = paths.iter().filter(|path| path.is_file());
        cases.extend(named.filter_map(|path| plain::named(path, &self.options).ok()));
        let files = cases.iter().flat_map(|case| case.input().into_iter().chain(case.answer.get()));
        let tools = self.judges.all().map(|judge| &judge.tool);
        let tools = tools.chain(&self.generator).chain(&self.validators).chain(&self.reference);
        let named = tools.flat_map(|Tool { program, .. }| {
            program.words.iter().map(|word| program.base.join(word))
        });
        let described =
            [settings::FILE, "problem.yaml", "problem.xml"].map(|name| self.path.join(name));
        files
            .map(|file| file.path().to_owned())
            .chain(named)
            .chain(described)
            .chain(list)
            .filter(|path| path.is_file())
            .collect()
    }

    /// Whether the judge can play with no case, as one does that holds its own.
    pub(super) fn needs_no_input(&self) -> bool {
        self.judges.are_interactive() && !self.judges.take("{input}")
    }

    pub(super) fn own_cases(&self) -> Result<Vec<Case>, Halt> {
        match (&self.settings.cases[..], &self.package_cases) {
            ([], _) if self.settings.seed_list.is_some() => self.seeded_cases(),
            ([], Some(cases)) => Ok(cases.clone()),
            ([], None) => plain::find(&self.path, &self.options),
            (paths, _) => self.cases_at(paths),
        }
    }

    /// A path is a file, a folder, `-`, or the name of one of its own cases or groups.
    fn cases_at(&self, paths: &[PathBuf]) -> Result<Vec<Case>, Halt> {
        let real = |case: &Case| real_place(case.input()?.path());
        let known =
            self.package_cases.iter().flatten().filter_map(|case| Some((real(case)?, case)));
        let known: HashMap<PathBuf, &Case> = known.collect();
        let root = self.path.canonicalize()?;
        let mut cases = Vec::new();
        for path in paths {
            let found = match path {
                _ if path == Path::new("-") => vec![self.case_on_stdin()?],
                _ if path.is_dir() => plain::find(path, &self.options)?,
                _ if path.exists() => vec![plain::named(path, &self.options)?],
                _ if self.settings.cases.contains(path) => Vec::new(),
                _ => Vec::from_iter(
                    self.own_cases()?
                        .into_iter()
                        .filter(|case| Path::new(&case.name).starts_with(path)),
                ),
            };
            match found.is_empty() {
                true if path.is_dir() => Err(no_cases(path))?,
                true => Err(InputError::new(
                    path.display(),
                    None,
                    "there is no such file, folder or case",
                ))?,
                false => {}
            }
            cases.extend(found.into_iter().map(|mut case| {
                let Some(real) = real(&case) else { return case };
                if let Ok(within) = real.strip_prefix(&root) {
                    case.name = plain::name_of(within);
                }
                // A shrunk case is judged as the one that it came from, after which it is named.
                let stem = real.file_stem().unwrap_or_default().to_string_lossy();
                let origin = stem.rsplit_once("-shrunk-").and_then(|(start, _)| {
                    self.package_cases
                        .iter()
                        .flatten()
                        .find(|own| safe_name(&self.name, &own.name) == start)
                });
                case.options = origin.map_or(case.options, |origin| origin.options.clone());
                known.get(&real).map_or(case, |&known| known.clone())
            }));
        }
        let mut names = HashSet::new();
        for case in cases.iter_mut() {
            if let (false, Some(file)) = (names.insert(case.name.clone()), &case.file) {
                case.name = file.display().to_string();
            }
        }
        Ok(cases)
    }

    fn case_on_stdin(&self) -> io::Result<Case> {
        let input = Held::temporary(b"")?;
        io::copy(&mut io::stdin(), &mut File::create(input.path())?)?;
        Ok(Case::new("stdin".into(), Input::File(input), None, self.options.clone()))
    }

    /// A checker may do without answers altogether, but not without some of them.
    fn check_answers(&self, cases: &[Case]) -> Result<(), InputError> {
        let lacking: Vec<&Case> = cases.iter().filter(|case| case.answer.get().is_none()).collect();
        let are_due = match &self.judges {
            Judges::Checkers(checkers) => {
                checkers.is_empty() || self.judges.take("{answer}") && lacking.len() < cases.len()
            }
            _ => false,
        };
        let Some(first) = lacking.first().filter(|_| are_due && self.reference.is_none()) else {
            return Ok(());
        };
        let others = match lacking.len() - 1 {
            0 => String::new(),
            more => format!(", like {}", counted(more, "other case")),
        };
        let place =
            first.file.as_ref().map_or(first.name.clone(), |file| file.display().to_string());
        let cause = format!(
            "has no answer{others}; put a .ans or .out file beside it, or give a --reference"
        );
        Err(InputError::new(place, None, cause))
    }
}

/// Where a file is, without following the file itself if it is a link.
fn real_place(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

fn no_cases(folder: &Path) -> InputError {
    let cause = "holds no cases; expected X.in with X.ans or X.out, in/X with out/X, X with X.a, \
                 CodinGame's test files, or a package";
    InputError::new(folder.display(), None, cause)
}
