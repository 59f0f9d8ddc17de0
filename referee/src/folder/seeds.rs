//! A generator of AtCoder's kind: it reads a file of seeds, and writes an input for each into `in/`
//! in its folder. Those are named by their place in the file, so one seed always gives `0000.txt`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::Folder;
use super::case::{Case, Options};
use super::program::announce;
use super::program::cache::{self, Made};
use super::scratch::Scratch;
use super::tool::{Tool, value};
use crate::engine::stop::{Halt, Stop};
use crate::io::files::counting_order;

/// Stands for the file of seeds, and marks a generator as one of this kind.
pub(super) const PLACEHOLDER: &str = "{seeds}";

/// The inputs in such a folder, in order.
pub(super) fn cases_in(folder: &Path, options: &Arc<Options>) -> Vec<Case> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    let inputs = files.filter(|file| file.extension().is_some_and(|it| it == "txt"));
    let mut cases = Vec::from_iter(inputs.filter_map(|file| {
        let name = file.file_stem()?.to_string_lossy().into_owned();
        (!name.starts_with('.')).then(|| Case::stored(name, &file, None, options))
    }));
    cases.sort_by_cached_key(|case| counting_order(&case.name));
    cases
}

/// Has it work in `folder` on the file `seeds`, which the oldest ones expect on stdin.
fn run(generator: &Tool, seeds: &Path, folder: &Path, stop: &Stop) -> Result<(), Halt> {
    let launch = generator.launch(&[value(PLACEHOLDER, seeds)], &[], folder)?;
    let ended = generator.run(launch, Some(seeds), &folder.join("said"), stop)?;
    let what = match () {
        () if !ended.is_clean() => generator.ending(&ended),
        () if !folder.join("in/0000.txt").is_file() => "wrote no in/0000.txt".to_owned(),
        () => return Ok(()),
    };
    let seeds = fs::read_to_string(seeds).ok().and_then(|text| text.trim().parse::<u64>().ok());
    let on = seeds.map_or(" on its list of seeds".to_owned(), |seed| format!(" on seed {seed}"));
    Err(generator.breakdown(&(what + &on), &ended.stderr, None))
}

/// Puts the input of one seed at `input`.
pub(super) fn generate(
    generator: &Tool,
    seed: u32,
    scratch: &Scratch,
    input: &Path,
    stop: &Stop,
) -> Result<(), Halt> {
    let seeds = scratch.path("seeds.txt");
    fs::write(&seeds, format!("{seed}\n"))?;
    run(generator, &seeds, &scratch.work, stop)?;
    Ok(fs::rename(scratch.work.join("in/0000.txt"), input)?)
}

impl Folder {
    /// The cases of its list of seeds. They are made once, into the cache.
    pub(super) fn seeded_cases(&self) -> Result<Vec<Case>, Halt> {
        let Some((generator, list)) = &self.settings.seed_list else { return Ok(Vec::new()) };
        let generator = self.settings.tool("generator", generator);
        let (list, recipe) = (fs::canonicalize(list)?, generator.built()?.words().concat());
        let inputs = cache::entry(&format!("inputs of {list:?}"), &recipe, Some(&list), |out| {
            announce("making the inputs of seeds.txt");
            run(&generator, &list, out, &Stop::default())?;
            Ok(Made { value: out.join("in"), read: vec![list.clone()] })
        })?;
        Ok(cases_in(&inputs, &self.package.options).into_iter().map(Case::cached).collect())
    }
}
