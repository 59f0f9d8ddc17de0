//! A folder as the engine sees it.

use std::io;
use std::path::{Path, PathBuf};

use super::case::{Case, Input};
use super::hearing::Hearing;
use super::judge::Judges;
use super::{Folder, exhibits, shrink};
use crate::engine::groups::Group;
use crate::engine::limits::Limits;
use crate::engine::problem::{Draw, Exhibit, Goal, Listed, Outcome, Problem, Ruling, Terms};
use crate::engine::shrink::Shrinker;
use crate::engine::stop::{Halt, Stop};
use crate::io::files::Held;

impl Problem for Folder {
    type Case = Case;

    fn name(&self) -> &str {
        &self.name
    }

    fn invocation(&self) -> Vec<String> {
        self.invocation.clone()
    }

    fn about(&self) -> Vec<String> {
        let found = format!("{}; {}", self.package.kind, self.judging());
        [found].into_iter().chain(self.package.notes.clone()).collect()
    }

    fn rules_digest(&self) -> Option<String> {
        Some(self.rules.clone())
    }

    fn failures(&self) -> (PathBuf, String) {
        (self.own_failures(), self.place())
    }

    fn check_random(&self, seed: u64, count: usize) -> Result<(), Halt> {
        self.check_variety(seed, count)
    }

    fn input_digest(&self, case: &Case) -> Option<String> {
        let is_known = case.input().is_some() || self.judges.take("{seed}");
        is_known.then(|| case.digest().to_owned())
    }

    fn groups(&self) -> Option<Group> {
        self.package.groups.clone()
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn goal(&self) -> Option<Goal> {
        self.settings.goal
    }

    fn best(&self) -> Option<&Path> {
        self.settings.best.as_deref()
    }

    fn list(&self, paths: &[PathBuf]) -> Result<Vec<Vec<Listed<Case>>>, Halt> {
        let listed = |case: Case| Listed {
            name: case.name.clone(),
            file: case.file.clone(),
            seed: None,
            case,
        };
        Ok(vec![self.cases(paths)?.into_iter().map(listed).collect()])
    }

    fn random_case(&self, draw: Draw, stop: &Stop) -> Result<Case, Halt> {
        self.draw(draw, stop)
    }

    fn recipe(&self) -> String {
        format!("{:?}", (self.settings.generator.as_ref().map(|g| &g.label), &self.settings.size))
    }

    fn text(&self, case: &Case) -> String {
        match &case.input {
            Input::File(input) => exhibits::head(input.path()),
            Input::Seed(seed) => format!("seed {seed}\n"),
        }
    }

    fn identity(&self, case: &Case) -> String {
        case.digest().to_owned()
    }

    fn bytes(&self, case: &Case) -> u64 {
        case.input().map_or(0, Held::bytes)
    }

    fn save(&self, cases: &[Case], stem: &Path) -> io::Result<PathBuf> {
        let path = cases[0].save(stem)?;
        self.save_origin(&cases[0], &path).map(|()| path)
    }

    fn simplify(&self, shrinker: &mut Shrinker<Folder>) -> Result<(), Halt> {
        shrink::simplify(self, shrinker)
    }

    fn play_match(
        &self,
        terms: Terms,
        cases: &[Case],
        report: &mut dyn FnMut(Outcome),
    ) -> Result<(), Halt> {
        Hearing::play(self, terms, &cases[0], false).map(report)
    }

    /// An interactor's talk went over direct pipes, so the case is played again to record it.
    fn explain(&self, terms: Terms, case: &Case, ruling: &mut Ruling) {
        if let Judges::Interactor(..) = self.judges
            && let Ok(Outcome { played: again, .. }) = Hearing::play(self, terms, case, true)
        {
            ruling.silence.take_if(|_| again.silence.is_none());
            if (&again.fault, &again.score) == (&ruling.fault, &ruling.score) {
                ruling.exhibits = again.exhibits;
            } else {
                let (verdict, detail) = (again.verdict(), again.fault.map(|fault| fault.detail));
                let ending = detail.map_or(verdict.to_string(), |it| format!("{verdict}: {it}"));
                let note = "the dialogue is that of a second play, which ended otherwise";
                ruling.notes.push(format!("{note} ({ending})"));
                let dialogues = again.exhibits.into_iter().filter(|it| it.title == "dialogue");
                let title = || "dialogue of a second play".to_owned();
                ruling.exhibits.splice(..0, dialogues.map(|it| Exhibit { title: title(), ..it }));
            }
        }
        let shown = &mut ruling.exhibits;
        shown.splice(..0, case.input().map(|it| exhibits::exhibit("input", it.path())));
        if let Ok(Some(answer)) = case.answer_file()
            && !self.judges.are_interactive()
            && shown.iter().all(|it| it.title != "answer")
        {
            let place = shown.iter().take_while(|it| it.title != "stderr").count();
            shown.insert(place, exhibits::exhibit("answer", answer.path()));
        }
    }
}
