//! Cases as loose files, in the layouts that people and their tools use:
//!
//! ```text
//! X.in    with X.ans or X.out
//! in/X    with out/X, whatever their extensions
//! X       with X.a
//! X.json  CodinGame's {"testIn": …, "testOut": …}
//! ```

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};

use crate::engine::stop::Halt;
use crate::folder::case::{Case, Input, Options, SEED_EXTENSION};
use crate::folder::refusal;
use crate::folder::tokens::Blanks;
use crate::io::files::{Held, counting_order};
use crate::io::source::Source;
use crate::record::keeper::FAILURES;
use crate::record::stored;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CodinGameTest {
    test_in: String,
    test_out: Option<String>,
}

/// The cases in `folder` and below, each named by its path from there.
pub fn find(folder: &Path, options: &Arc<Options>) -> Result<Vec<Case>, Halt> {
    let is_wanted = |entry: &DirEntry| {
        let (name, path) = (entry.file_name(), entry.path());
        let is_output = || name == FAILURES || path.join("CACHEDIR.TAG").exists();
        let is_skipped =
            name.as_encoded_bytes().starts_with(b".") || entry.file_type().is_dir() && is_output();
        entry.depth() == 0 || !is_skipped
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            // A link to nothing matters only if it is a case, and then fails as it is played.
            Err(error) if error.path().is_some_and(Path::is_symlink) => {
                files.extend(error.path().map(Path::to_owned))
            }
            Err(error) => Err(refusal(folder, error))?,
        }
    }
    files.sort_by_cached_key(|path| (counting_order(&path.to_string_lossy()), path.clone()));
    let answers = Answers::among(&files);
    let case = |path: &PathBuf| {
        let name = name_of(path.strip_prefix(folder).unwrap_or(path));
        answers.case(name, path, options).transpose()
    };
    files.iter().filter_map(case).collect()
}

/// The case in a file that a user has named, whatever its extension.
pub fn named(path: &Path, options: &Arc<Options>) -> Result<Case, Halt> {
    if lower(path.extension()) == "json" {
        // A replay holds only the start of its input, and would otherwise be taken for one.
        Source::read(path).iter().try_for_each(stored::check_case_file)?;
    }
    let absolute = std::path::absolute(path)?;
    let own = absolute.parent().unwrap_or(&absolute);
    let folders = [own.to_owned(), own.with_file_name("out")].map(std::fs::read_dir);
    let files: Vec<PathBuf> =
        folders.into_iter().flatten().flatten().flatten().map(|e| e.path()).collect();
    let answers = Answers::among(&files);
    let name = name_of(path.file_name().unwrap_or_default().as_ref());
    let mut case = match answers.case(name.clone(), &absolute, options)? {
        Some(case) => case,
        None => Case::stored(name, path, answers.beside(&absolute), options),
    };
    case.file = case.file.map(|_| path.to_owned());
    Ok(case)
}

/// A case's path without its extension, the same on every system.
pub fn name_of(path: &Path) -> String {
    Vec::from_iter(path.with_extension("").iter().map(OsStr::to_string_lossy)).join("/")
}

fn lower(part: Option<&OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The folder that holds a file's own, if that is called `name`.
fn above<'a>(path: &'a Path, name: &str) -> Option<&'a Path> {
    path.parent().filter(|own| lower(own.file_name()) == name)?.parent()
}

/// The files that could be answers, by their paths without an extension and their layouts.
struct Answers<'a>(HashMap<(PathBuf, String), &'a Path>);

impl<'a> Answers<'a> {
    fn among(files: &'a [PathBuf]) -> Self {
        let keys = |path: &'a PathBuf| {
            let stem = path.file_stem().unwrap_or_default();
            let in_out = above(path, "out").map(|above| (above.join(stem), "/".to_owned()));
            let beside = (path.with_extension(""), lower(path.extension()));
            in_out.into_iter().chain([beside]).map(|key| (key, path.as_path()))
        };
        Answers(files.iter().flat_map(keys).collect())
    }

    fn get(&self, stem: PathBuf, layout: &str) -> Option<&'a Path> {
        self.0.get(&(stem, layout.to_owned())).copied()
    }

    fn beside(&self, input: &Path) -> Option<&'a Path> {
        ["ans", "out"].into_iter().find_map(|layout| self.get(input.with_extension(""), layout))
    }

    /// The case of which `path` is the input, if any.
    fn case(
        &self,
        name: String,
        path: &Path,
        options: &Arc<Options>,
    ) -> Result<Option<Case>, Halt> {
        let stem = path.file_stem().unwrap_or_default();
        let in_out = above(path, "in").map(|above| self.get(above.join(stem), "/"));
        let answer = match (&*lower(path.extension()), in_out, self.get(path.to_owned(), "a")) {
            ("ans" | "out" | "a", ..) => return Ok(None),
            (_, Some(answer), _) => answer.or(self.beside(path)),
            (_, _, Some(answer)) => Some(answer),
            ("in", ..) => self.beside(path),
            ("json", ..) => return codingame(name, path, options),
            (SEED_EXTENSION, ..) => return Ok(Some(Case::read_seed(name, path, options)?)),
            _ => return Ok(None),
        };
        Ok(Some(Case::stored(name, path, answer, options)))
    }
}

fn codingame(name: String, path: &Path, options: &Options) -> Result<Option<Case>, Halt> {
    let source = Source::read(path).ok().filter(|source| source.text().contains("\"testIn\""));
    let Some(source) = source else { return Ok(None) };
    let CodinGameTest { test_in, test_out } = source.json()?;
    let mut options = options.clone();
    options.comparison.blanks = Blanks::CountWithin;
    let answer = test_out.map(|text| Held::temporary(text.as_bytes())).transpose()?;
    let input = Input::File(Held::temporary(test_in.as_bytes())?);
    Ok(Some(Case::new(name, input, &options.into()).with_answer(answer)))
}
