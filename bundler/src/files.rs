//! Where a project's files come from: the disk, or memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::limits;

#[derive(Debug, Default)]
pub struct Files {
    /// `None` stands for the disk.
    memory: Option<BTreeMap<PathBuf, String>>,
    looked_at: Mutex<BTreeSet<PathBuf>>,
}

impl Files {
    pub fn in_memory(files: &[(&str, &str)]) -> Files {
        let files = files.iter().map(|&(path, text)| (path.into(), text.to_owned()));
        Files { memory: Some(files.collect()), ..Files::default() }
    }

    pub fn exists(&self, path: &Path) -> bool {
        match &self.memory {
            Some(files) => files.contains_key(&tidied(path)),
            None => {
                self.note(path);
                path.exists()
            }
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Some(files) = &self.memory {
            let text = files.get(&tidied(path)).ok_or(io::ErrorKind::NotFound)?;
            bytes.extend_from_slice(text.as_bytes());
        } else {
            self.note(path);
            // Opening a pipe could wait for ever.
            if !fs::metadata(path)?.is_file() {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            File::open(path)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        }
        if bytes.len() as u64 > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            return Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")));
        }
        Ok(bytes)
    }

    pub fn text(&self, path: &Path) -> Option<String> {
        String::from_utf8(self.read(path).ok()?).ok()
    }

    /// One name for a file, however it is reached.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let on_disk = self.memory.is_none().then(|| fs::canonicalize(path).ok()).flatten();
        on_disk.unwrap_or_else(|| tidied(path))
    }

    /// Records that the bundle depends on `path`.
    pub fn note(&self, path: &Path) {
        self.log().insert(path.to_owned());
    }

    pub fn looked_at(&self) -> Vec<PathBuf> {
        self.log().iter().cloned().collect()
    }

    fn log(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.looked_at.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A path as messages give it: from the current folder, if it is below that.
pub fn shown(path: impl AsRef<Path>) -> String {
    let path = tidied(path.as_ref());
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(&path).display().to_string()
}

/// One absolute name for a file on the disk, in the form that compilers take.
pub fn real(path: &Path) -> PathBuf {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or(path.into());
    let plain = path.to_str().and_then(|it| it.strip_prefix(r"\\?\"));
    plain.filter(|it| !it.starts_with("UNC")).map_or(path.clone(), PathBuf::from)
}

/// `path` without its `.` and `..` steps.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(step),
        }
    }
    tidy
}
