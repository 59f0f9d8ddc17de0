//! Which of a folder's cases a run plays.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::case::{Case, Input};
use super::origin::Origins;
use super::package::plain::{self, Found, Named};
use super::program::announce;
use super::{Folder, refusal, settings};
use crate::engine::problem::Draw;
use crate::engine::stop::Halt;
use crate::io::files::Held;
use crate::io::source::InputError;
use crate::io::text::counted;

const NO_CASES: &str = "holds no cases; expected X.in with X.ans or X.out, in/X with out/X, \
                        X with X.a, CodinGame's test files, or a package";

impl Folder {
    /// The cases at `paths`, or else its own. Each can be judged.
    pub(super) fn cases(&self, paths: &[PathBuf]) -> Result<Vec<Case>, Halt> {
        let Found { mut cases, strays } =
            if paths.is_empty() { self.own_cases()?.clone() } else { self.cases_at(paths)? };
        warn_of(&strays);
        if cases.is_empty() && self.needs_no_input() {
            let seed = Draw { seed: self.seed, index: 0, count: 1 }.program_seed();
            cases.push(self.new_case("the judge's own".into(), Input::Seed(seed)));
        } else if cases.is_empty() && self.package.cases.is_some() {
            let cause = "is a package without cases; a judge that has its own, as Code Jam's does, \
                         is named as in --interactor 'local_testing_tool.py 0'";
            Err(refusal(&self.path, cause))?;
        } else if cases.is_empty() {
            Err(refusal(&self.path, NO_CASES))?;
        }
        self.check_answers(&cases)?;
        let (own, mut origins) = (self.package.cases().iter(), Origins::default());
        let own: HashSet<&str> = own.map(|case| &*case.name).collect();
        for case in &mut cases {
            if !own.contains(&*case.name) {
                self.recall(case, &mut origins)?;
            }
            let answer = case.answer.get().cloned().filter(|_| self.judges.are_none());
            self.originals.read(case)?;
            if let Some(answer) = answer.filter(|_| has_a_program_for_an_answer(case)) {
                Err(refusal(answer.path(), "is a program, not an answer"))?;
            }
        }
        Ok(cases)
    }

    /// The files that judging it and the cases at `paths` reads, which no output may replace.
    pub fn inputs(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        // Those of a list of seeds are in the cache, and need not be made for this.
        let list = self.settings.seed_list.as_ref().map(|(_, list)| list.clone());
        let are_stored = list.is_none() || !self.settings.cases.is_empty();
        let own = are_stored.then(|| self.own_cases().ok()).flatten();
        let (mut cases, mut named) =
            (own.map_or(Vec::new(), |it| it.cases.clone()), Named::default());
        let paths = paths.iter().filter(|path| path.is_file());
        cases.extend(paths.filter_map(|path| named.case(path, &self.package.options).ok()));
        let mut files = Vec::from_iter(cases.iter().flat_map(Case::paths));
        let tools = self.judges.all().map(|judge| &judge.tool);
        let tools = tools.chain(&self.generator).chain(&self.validators).chain(&self.reference);
        files.extend(tools.flat_map(|tool| tool.program.named_paths()));
        files.extend([settings::FILE, "problem.yaml", "problem.xml"].map(|it| self.path.join(it)));
        files.extend(list);
        files.retain(|path| path.is_file());
        files
    }

    /// Whether the judge can play with no case, as one does that holds its own.
    pub(super) fn needs_no_input(&self) -> bool {
        self.judges.are_interactive() && !self.judges.take("{input}")
    }

    pub(super) fn own_cases(&self) -> Result<&Found, Halt> {
        if let Some(found) = self.own.get() {
            return Ok(found);
        }
        let found = match (&self.settings.cases[..], &self.package.cases) {
            ([], _) if self.settings.seed_list.is_some() => only(self.seeded_cases()?),
            ([], Some(cases)) => only(cases.clone()),
            ([], None) => plain::find(&self.path, &self.package.options)?,
            (paths, _) => self.cases_at(paths)?,
        };
        Ok(self.own.get_or_init(|| found))
    }

    /// The cases at `paths`, each under the name and the options that it has in the folder.
    fn cases_at(&self, paths: &[PathBuf]) -> Result<Found, Halt> {
        let own = self.package.cases();
        let known: HashMap<PathBuf, &Case> =
            own.iter().filter_map(|case| Some((real_place(case)?, case))).collect();
        let root = self.path.canonicalize()?;
        let recognised = |mut case: Case| {
            let Some(real) = real_place(&case) else { return case };
            if let Some(&known) = known.get(&real) {
                return known.clone();
            }
            if let Ok(within) = real.strip_prefix(&root) {
                case.name = plain::name_of(within);
            }
            case
        };
        let (mut cases, mut strays, mut named) = (Vec::new(), Vec::new(), Named::default());
        for path in paths {
            let found = self.found_at(path, &mut named)?;
            if found.cases.is_empty() {
                warn_of(&found.strays);
                let absent = "there is no such file, folder or case";
                Err(refusal(path, if path.is_dir() { NO_CASES } else { absent }))?;
            }
            cases.extend(found.cases.into_iter().map(recognised));
            strays.extend(found.strays);
        }
        let mut names = HashSet::new();
        for case in &mut cases {
            if let (false, Some(file)) = (names.insert(case.name.clone()), &case.file) {
                case.name = file.display().to_string();
            }
        }
        Ok(Found { cases, strays })
    }

    /// A path is `-`, a folder, a file, or the name of one of its own cases or groups.
    fn found_at(&self, path: &Path, named: &mut Named) -> Result<Found, Halt> {
        Ok(only(if path == Path::new("-") {
            let input = Held::temporary(b"")?;
            io::copy(&mut io::stdin(), &mut File::create(input.path())?)?;
            vec![self.new_case("stdin".into(), Input::File(input))]
        } else if path.is_dir() {
            return plain::find(path, &self.package.options);
        } else if path.exists() {
            vec![named.case(path, &self.package.options)?]
        } else if self.settings.cases.iter().any(|own| own == path) {
            Vec::new()
        } else {
            let is_meant = |case: &&Case| Path::new(&case.name).starts_with(path);
            self.own_cases()?.cases.iter().filter(is_meant).cloned().collect()
        }))
    }

    /// A checker may do without answers altogether, but not without some of them.
    fn check_answers(&self, cases: &[Case]) -> Result<(), InputError> {
        let lacking: Vec<&Case> = cases.iter().filter(|case| case.answer.get().is_none()).collect();
        let are_due =
            self.judges.are_none() || self.judges.need_answers() && lacking.len() < cases.len();
        let Some(first) = lacking.first().filter(|_| are_due && self.reference.is_none()) else {
            return Ok(());
        };
        let others = match lacking.len() - 1 {
            0 => String::new(),
            more => format!(", like {}", counted(more, "other case")),
        };
        let advice = "put a .ans or .out file beside it, or give a --reference";
        let place = first.file.as_deref().unwrap_or(first.name.as_ref());
        Err(refusal(place, format!("has no answer{others}; {advice}")))
    }
}

/// That happens to `a.in` once a compiler has written `a.out` beside it.
fn has_a_program_for_an_answer(case: &Case) -> bool {
    let mut start = [0; 4];
    let _ = match (&case.answer_bytes, case.answer.get()) {
        (None, Some(file)) => File::open(file.path()).and_then(|mut it| it.read_exact(&mut start)),
        (bytes, _) => bytes.as_deref().unwrap_or_default().read_exact(&mut start),
    };
    start == *b"\x7fELF"
}

fn only(cases: Vec<Case>) -> Found {
    Found { cases, strays: Vec::new() }
}

fn warn_of(strays: &[PathBuf]) {
    const NAMED: usize = 10;
    let named = Vec::from_iter(strays.iter().take(NAMED).map(|it| it.display().to_string()));
    let more = strays.get(NAMED).map(|_| format!(" and {} more", strays.len() - NAMED));
    if !named.is_empty() {
        let (named, more) = (named.join(", "), more.unwrap_or_default());
        announce(&format!(
            "warning: not played: {named}{more}; a case is X.in with X.ans or X.out"
        ));
    }
}

/// Where its input is, without following the file itself if that is a link.
fn real_place(case: &Case) -> Option<PathBuf> {
    let path = case.input()?.path();
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
