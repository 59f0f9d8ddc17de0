//! Cases that a folder's own programs make: the generator gives an input, the validators vouch for
//! it, and the reference answers it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::case::{Case, Input};
use super::exhibits::tail;
use super::tool::{Tool, value};
use super::{Folder, refusal, seeds, wiring};
use crate::engine::problem::Draw;
use crate::engine::stop::{Halt, Stop};
use crate::io::files::{Held, copy_folder};

impl Folder {
    /// Fails, saying what to add, unless it can make random cases and judge them.
    pub fn prepare_to_generate(&mut self) -> Result<(), Halt> {
        let refuse = |cause| refusal(&self.path, cause);
        let generator = match &self.generator {
            Some(generator) => generator,
            None if self.needs_no_input() => return Ok(()),
            None => Err(refuse(
                "has no generator; give a program that prints one input with --generator",
            ))?,
        };
        match (generator.takes("{size}"), self.settings.size.is_some()) {
            (true, false) => {
                Err(refuse("the generator takes {size}; give its range with --size A..B"))?
            }
            (false, true) => Err(refuse("size is set, but the generator's command has no {size}"))?,
            _ => {}
        }
        if self.reference.is_none() && self.judges.are_none() {
            Err(refuse("nothing can judge a generated input; give a --reference or a --checker"))?;
        }
        if self.reference.is_none() && self.judges.take("{answer}") {
            let note = "generated inputs have no answer, so the judge gets an empty one";
            self.package.notes.push(note.to_owned());
        }
        let mut tools = [generator].into_iter().chain(&self.validators).chain(&self.reference);
        tools.try_for_each(|tool| tool.built().map(drop))
    }

    /// The `{size}` of a random case: it grows evenly over the whole run.
    pub(super) fn size(&self, Draw { index, count, .. }: Draw) -> Option<usize> {
        let (least, most) = self.settings.size.clone()?.into_inner();
        let grown = (most - least) as u128 * index as u128 / (count as u128 - 1).max(1);
        Some(least + grown as usize)
    }

    /// A case that is not the package's own.
    pub(super) fn new_case(&self, name: String, input: Input) -> Case {
        Case::new(name, input, &self.package.options)
    }

    pub(super) fn draw(&self, draw: Draw, stop: &Stop) -> Result<Case, Halt> {
        let Some(generator) = &self.generator else {
            return Ok(self.new_case(draw.name(), Input::Seed(draw.program_seed())));
        };
        let case = self.generate(generator, draw, self.size(draw), stop)?;
        self.vouch(generator, &case, stop).map(|()| case)
    }

    pub(super) fn generate(
        &self,
        generator: &Tool,
        draw: Draw,
        size: Option<usize>,
        stop: &Stop,
    ) -> Result<Case, Halt> {
        let (input, seed) = (Held::temporary(b"")?, draw.program_seed());
        let mut case = self.new_case(draw.name(), Input::File(input.clone()));
        case.draw = Some(draw);
        let writes_files = generator.takes(seeds::PLACEHOLDER);
        (if writes_files { &self.scratches } else { &generator.scratches }).lend(|scratch| {
            if writes_files {
                return seeds::generate(generator, seed, scratch, input.path(), stop);
            }
            let size = size.unwrap_or_default();
            let values = [value("{seed}", seed.to_string()), value("{size}", size.to_string())];
            let launch = generator.launch(&values, &[], &scratch.work)?;
            generator.check(&generator.run(launch, None, input.path(), stop)?, &case)
        })?;
        Ok(case)
    }

    /// Fails in the generator's name if a validator rejects its case.
    pub(super) fn vouch(&self, generator: &Tool, case: &Case, stop: &Stop) -> Result<(), Halt> {
        let Some((validator, words)) = self.objection(case, stop)? else { return Ok(()) };
        let what = format!("made an input that the validator {} rejects", validator.program.label);
        Err(generator.breakdown(&what, &words, Some(case)))
    }

    /// The first validator that rejects the case's input, with its words.
    pub(super) fn objection(
        &self,
        case: &Case,
        stop: &Stop,
    ) -> Result<Option<(&Tool, String)>, Halt> {
        let (input, arguments) = (case.input().map(Held::path), &case.options.validator_arguments);
        for validator in &self.validators {
            let stem = Path::new(&validator.program.words[0]).file_stem().unwrap_or_default();
            let own = arguments.get(&*stem.to_string_lossy()).or(arguments.get(""));
            let own = own.filter(|_| validator.program.packaged).map_or(&[][..], Vec::as_slice);
            let (ended, words) = validator.scratches.lend(|scratch| {
                let stdout = scratch.path("said");
                let launch = validator.launch(&[], own, &scratch.work)?;
                let ended = validator.run(launch, input, &stdout, stop)?;
                let words = tail(&stdout) + &ended.stderr;
                Ok::<_, Halt>((ended, words))
            })?;
            match ended.code() {
                _ if ended.breach.is_some() => return Err(validator.failure(&ended, &words, case)),
                Some(42) => {}
                Some(0) if !self.settings.kattis_validators => {}
                _ => return Ok(Some((validator, words))),
            }
        }
        Ok(None)
    }

    /// Has the reference answer the case, if it needs an answer and has none.
    pub(super) fn answer(&self, case: &Case, stop: &Stop) -> Result<(), Halt> {
        let (Some(reference), None) = (&self.reference, case.answer.get()) else { return Ok(()) };
        let (input, answer) = (case.input().map(Held::path), Held::temporary(b"")?);
        self.run_reference(reference, case, input, answer.path(), stop)?;
        case.answer.get_or_init(|| answer);
        Ok(())
    }

    /// Where the problem has named files, a reference may use those or the standard streams.
    pub(super) fn run_reference(
        &self,
        reference: &Tool,
        case: &Case,
        input: Option<&Path>,
        answer: &Path,
        stop: &Stop,
    ) -> Result<(), Halt> {
        self.scratches.lend(|scratch| {
            let launch = reference.launch(&[], &case.options.bot_arguments, &scratch.work)?;
            let written = self.furnish(&scratch.work, case, input)?;
            let ended = wiring::alone_writing(launch, input, answer, written.as_deref(), stop);
            reference.check(&ended.map_err(|trouble| reference.halt(trouble))?, case)?;
            if let Some(file) = written.filter(|file| file.metadata().is_ok_and(|it| it.len() > 0))
            {
                fs::copy(file, answer)?;
            }
            Ok(())
        })
    }

    /// Puts the files that a solution is to find into its `folder`. If it is to write a file in
    /// place of stdout, this gives that file's path.
    pub(super) fn furnish(
        &self,
        folder: &Path,
        case: &Case,
        input: Option<&Path>,
    ) -> io::Result<Option<PathBuf>> {
        case.options.files.iter().try_for_each(|files| copy_folder(files, folder))?;
        if let Some((name, input)) = self.settings.input_file.as_ref().zip(input) {
            fs::copy(input, folder.join(name))?;
        }
        Ok(self.settings.output_file.as_ref().map(|name| folder.join(name)))
    }

    /// Refuses a run of ten or more random cases in which the generator prints one input every time.
    pub(super) fn check_variety(&self, seed: u64, count: usize) -> Result<(), Halt> {
        const MOST_TRIES: usize = 50;
        let Some(generator) = self.generator.as_ref().filter(|_| count >= 10) else {
            return Ok(());
        };
        let (tries, mut first) = (count.min(MOST_TRIES), None);
        // The last case comes early, since its {size} differs most from that of the first.
        for step in [0, tries - 1].into_iter().chain(1..tries - 1) {
            let draw = Draw { seed, index: step * (count - 1) / (tries - 1), count };
            // The run itself reports a generator's failure, after the cases before it.
            let Ok(case) = self.generate(generator, draw, self.size(draw), &Stop::default()) else {
                return Ok(());
            };
            if first.get_or_insert_with(|| case.digest().to_owned()) != case.digest() {
                return Ok(());
            }
        }
        let what = format!(
            "printed the same input for {tries} different seeds. It probably ignores its seed, which \
             is its last argument unless its command has {{seed}}: use srand(atoi(argv[1])) or \
             random.seed(sys.argv[1]), and not the clock"
        );
        Err(generator.breakdown(&what, "", None))
    }
}
