//! The cases that people name: case files, replays, and folders of either.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::builtin::game::Game;
use crate::engine::plan::Plan;
use crate::engine::problem::Listed;
use crate::io::files::counting_order;
use crate::io::source::{InputError, Source};
use crate::record::replay::Replay;
use crate::record::stored::REPLAY;

const MAX_FOLDER_DEPTH: usize = 16;

/// Adds the cases at `paths` to `plan`, each file as a match of its own.
pub fn load<G: Game>(plan: &mut Plan<G>, paths: &[PathBuf]) -> Result<(), InputError> {
    list::<G>(paths).map(|files| files.into_iter().for_each(|cases| plan.add(cases)))
}

/// The cases of each file. One is named after its file's stem, or after its whole path if two
/// files share that.
pub(super) fn list<G: Game>(paths: &[PathBuf]) -> Result<Vec<Vec<Listed<G::Case>>>, InputError> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        collect(path, 0, &mut files)?;
        if files.len() == before {
            return Err(InputError::new(path.display(), None, "the folder holds no case files"));
        }
    }
    let mut by_stem: HashMap<_, HashSet<_>> = HashMap::new();
    for file in &files {
        by_stem.entry(file.file_stem()).or_default().insert(file);
    }
    let cases = |file: &PathBuf| {
        let name = match file.file_stem() {
            _ if file == Path::new("-") => "stdin".into(),
            Some(stem) if by_stem[&Some(stem)].len() == 1 => stem.to_string_lossy(),
            _ => file.to_string_lossy(),
        };
        read::<G>(file, &name)
    };
    files.iter().map(cases).collect()
}

fn collect(path: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<(), InputError> {
    let error = |cause: String| InputError::new(path.display(), None, cause);
    if path == Path::new("-") || !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    if depth == MAX_FOLDER_DEPTH {
        return Err(error(format!("folders are nested more than {MAX_FOLDER_DEPTH} deep")));
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|e| error(format!("cannot be read: {e}")))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(|e| (counting_order(&e.file_name().to_string_lossy()), e.path()));
    entries.iter().try_for_each(|entry| collect(&entry.path(), depth + 1, files))
}

fn read<G: Game>(path: &Path, stem: &str) -> Result<Vec<Listed<G::Case>>, InputError> {
    let source = Source::read(path)?;
    let (cases, seed) = if REPLAY.is_on(&source) {
        let replay = Replay::parse(&source)?;
        (replay.cases::<G>()?.into_iter().map(|case| (None, case)).collect(), Some(replay.seed))
    } else {
        (G::read(&source)?, None)
    };
    let alone = cases.len() == 1;
    let listed = cases.into_iter().zip(1..).map(|((name, case), number)| Listed {
        name: name
            .unwrap_or_else(|| if alone { stem.to_string() } else { format!("{stem}#{number}") }),
        case,
        seed,
        file: (alone && path != Path::new("-") && path.is_file()).then(|| path.to_owned()),
    });
    Ok(listed.collect())
}
