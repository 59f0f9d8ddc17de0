//! Where a match keeps its files. Making a folder can cost more than starting a bot, so each is
//! emptied and used again.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

/// The folders that no match is using.
#[derive(Debug, Default)]
pub(super) struct Scratches(Mutex<Vec<Scratch>>);

#[derive(Debug)]
pub(super) struct Scratch {
    folder: TempDir,
    /// The judge's own folder, which starts empty.
    pub work: PathBuf,
}

impl Scratches {
    /// Lends `job` a clean one.
    pub fn lend<T, E: From<io::Error>>(
        &self,
        job: impl FnOnce(&Scratch) -> Result<T, E>,
    ) -> Result<T, E> {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let scratch = idle().pop();
        let scratch = scratch.map_or_else(Scratch::new, Ok)?;
        let result = job(&scratch);
        if scratch.clear().is_ok() {
            idle().push(scratch);
        }
        result
    }
}

impl Scratch {
    fn new() -> io::Result<Scratch> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        let folder = tempfile::Builder::new().prefix("stickler-").tempdir_in(parent)?;
        let work = folder.path().join("judge");
        fs::create_dir(&work)?;
        Ok(Scratch { folder, work })
    }

    /// A place outside the judge's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn clear(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.work)?.chain(fs::read_dir(self.folder.path())?) {
            match entry? {
                entry if entry.path() == self.work => {}
                entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path())?,
                entry => fs::remove_file(entry.path())?,
            }
        }
        Ok(())
    }
}
