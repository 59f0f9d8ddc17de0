//! Where a match keeps its files. Making a folder can cost more than starting a bot, so each is
//! emptied and used again.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{fs, io};

use parking_lot::Mutex;
use tempfile::TempDir;

use super::mirror::{Mirror, remove_all_but};
use crate::io::temporary_folder;

/// The folders that no match is using.
#[derive(Debug, Default)]
pub struct Scratches {
    idle: Mutex<Vec<Scratch>>,
    /// The folder whose files a program finds in its working folder.
    home: Option<PathBuf>,
    mirror: OnceLock<Mirror>,
}

#[derive(Debug)]
pub struct Scratch {
    folder: TempDir,
    /// The working folder of the judge, or of another of the problem's programs.
    pub work: PathBuf,
}

impl Scratches {
    /// Folders that start out with the files of `home`, or else empty.
    pub fn mirroring(home: Option<PathBuf>) -> Scratches {
        Scratches { home, ..Scratches::default() }
    }

    /// Runs `job` with a clean scratch folder.
    pub fn lend<T, E: From<io::Error>>(
        &self,
        job: impl FnOnce(&Scratch) -> Result<T, E>,
    ) -> Result<T, E> {
        let new_mirror = || self.home.as_deref().map(Mirror::of).unwrap_or_default();
        let mirror = self.mirror.get_or_init(new_mirror);
        let scratch = self.idle.lock().pop();
        let scratch = scratch.map_or_else(Scratch::new, Ok)?;
        mirror.restore(&scratch.work)?;
        let result = job(&scratch);
        if remove_all_but(scratch.folder.path(), |path| path == scratch.work).is_ok() {
            self.idle.lock().push(scratch);
        }
        result
    }
}

impl Scratch {
    fn new() -> io::Result<Scratch> {
        let folder = temporary_folder()?;
        let work = folder.path().join("judge");
        fs::create_dir(&work)?;
        Ok(Scratch { folder, work })
    }

    /// A place outside the judge's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}
