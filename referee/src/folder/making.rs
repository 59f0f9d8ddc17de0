//! Cases that a folder's own programs make: the generator gives an input, the validators vouch for
//! it, and the reference answers it.

use std::path::Path;

use super::Folder;
use super::case::{Case, Input};
use super::exhibits::tail;
use super::seeds;
use super::tool::Tool;
use crate::engine::problem::Draw;
use crate::engine::stop::{Halt, Stop};
use crate::io::files::Held;
use crate::io::source::InputError;

const REFERENCE_MB: u64 = 4096;

impl Folder {
    /// Fails, saying what to add, unless it can make random cases and judge them.
    pub fn prepare_to_generate(&mut self) -> Result<(), Halt> {
        let refuse = |cause: &str| Err(InputError::new(self.path.display(), None, cause).into());
        let Some(generator) = &self.generator else {
            let cause = "has no generator; give a program that prints one input with --generator";
            return if self.needs_no_input() { Ok(()) } else { refuse(cause) };
        };
        match (generator.takes("{size}"), self.settings.size.is_some()) {
            (true, false) => {
                return refuse("the generator takes {size}; give its range with --size A..B");
            }
            (false, true) => {
                return refuse("size is set, but the generator's command has no {size}");
            }
            _ => {}
        }
        if self.reference.is_none() && self.judges.all().next().is_none() {
            return refuse(
                "nothing can judge a generated input; give a --reference or a --checker",
            );
        }
        if self.reference.is_none() && self.judges.take("{answer}") {
            self.about
                .push("generated inputs have no answer, so the judge gets an empty one".into());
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

    pub(super) fn draw(&self, draw: Draw, stop: &Stop) -> Result<Case, Halt> {
        let Some(generator) = &self.generator else {
            return Ok(Case::new(
                draw.name(),
                Input::Seed(draw.program_seed()),
                None,
                self.options.clone(),
            ));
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
        let mut case =
            Case::new(draw.name(), Input::File(input.clone()), None, self.options.clone());
        case.draw = Some(draw);
        if generator.takes(seeds::PLACEHOLDER) {
            let make = |scratch: &_| seeds::generate(generator, seed, scratch, input.path(), stop);
            return self.scratches.lend(make).map(|()| case);
        }
        let values = [("{seed}", seed as usize), ("{size}", size.unwrap_or_default())];
        let values = values.map(|(name, number)| (name, vec![number.to_string().into()]));
        let ended = self.scratches.lend(|scratch| {
            generator.run(generator.launch(&values, &[], &scratch.work)?, None, input.path(), stop)
        })?;
        if !ended.is_clean() {
            return Err(generator.failure(&ended, &ended.stderr, &case));
        }
        Ok(case)
    }

    /// Fails in the generator's name if a validator rejects its case.
    pub(super) fn vouch(&self, generator: &Tool, case: &Case, stop: &Stop) -> Result<(), Halt> {
        let Some((validator, words)) = self.objection(case, stop)? else { return Ok(()) };
        let what = format!("made an input that the validator {} rejects", validator.program.label);
        Err(generator.breakdown(&what, &words, Some(case)))
    }

    /// A trusted program is not held to the bot's memory, but must have at least the bot's stack.
    pub(super) fn trusted_mb(&self) -> u64 {
        self.limits.memory_mb.max(REFERENCE_MB)
    }

    /// The first validator that rejects the case's input, with its words.
    pub(super) fn objection(
        &self,
        case: &Case,
        stop: &Stop,
    ) -> Result<Option<(&Tool, String)>, Halt> {
        let (is_kattis, arguments) =
            (self.settings.kattis_validators, &case.options.validator_arguments);
        for validator in &self.validators {
            let stem = Path::new(&validator.program.words[0]).file_stem().unwrap_or_default();
            let own = arguments.get(&*stem.to_string_lossy()).or(arguments.get(""));
            let own = own.filter(|_| validator.program.packaged).map_or(&[][..], Vec::as_slice);
            let (ended, words) = self.scratches.lend(|scratch| {
                let (launch, stdout) =
                    (validator.launch(&[], own, &scratch.work)?, scratch.path("said"));
                let ended = validator.run(launch, case.input().map(Held::path), &stdout, stop)?;
                let words = tail(&stdout) + &ended.stderr;
                Ok::<_, Halt>((ended, words))
            })?;
            match ended.code() {
                _ if ended.breach.is_some() => return Err(validator.failure(&ended, &words, case)),
                Some(42) => {}
                Some(0) if !is_kattis => {}
                _ => return Ok(Some((validator, words))),
            }
        }
        Ok(None)
    }

    /// Has the reference answer the case, if it needs an answer and has none.
    pub(super) fn answer(&self, case: &Case, stop: &Stop) -> Result<(), Halt> {
        let Some(reference) = self.reference.as_ref().filter(|_| case.answer.get().is_none())
        else {
            return Ok(());
        };
        let answer = Held::temporary(b"")?;
        let ended = self.scratches.lend(|scratch| {
            let mut launch = reference.launch(&[], &case.options.bot_arguments, &scratch.work)?;
            launch.budget.memory_mb = Some(self.trusted_mb());
            reference.run(launch, case.input().map(Held::path), answer.path(), stop)
        })?;
        if !ended.is_clean() {
            return Err(reference.failure(&ended, &ended.stderr, case));
        }
        case.answer.get_or_init(|| answer);
        Ok(())
    }
}
