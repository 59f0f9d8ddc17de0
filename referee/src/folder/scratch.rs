//! Where a match keeps its files. Making a folder can cost more than starting a bot, so each is
//! emptied and used again.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

use super::mirror::{Mirror, remove_all_but};
use crate::io::files::temporary_folder;

/// The folders that no match is using.
#[derive(Debug, Default)]
pub(super) struct Scratches {
    idle: Mutex<Vec<Scratch>>,
    /// The folder whose files a program finds in its working folder.
    home: Option<PathBuf>,
    mirror: OnceLock<Mirror>,
}

#[derive(Debug)]
pub(super) struct Scratch {
    folder: TempDir,
    /// The working folder of the judge, or of another of the problem's programs.
    pub work: PathBuf,
}

impl Scratches {
    /// Folders that start out with the files of `home`, or else empty.
    pub fn mirroring(home: Option<PathBuf>) -> Scratches {
        Scratches { home, ..Scratches::default() }
    }

    /// Lends `job` a clean one.
    pub fn lend<T, E: From<io::Error>>(
        &self,
        job: impl FnOnce(&Scratch) -> Result<T, E>,
    ) -> Result<T, E> {
        let mirror =
            self.mirror.get_or_init(|| self.home.as_deref().map(Mirror::of).unwrap_or_default());
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let scratch = idle().pop();
        let scratch = scratch.map_or_else(Scratch::new, Ok)?;
        mirror.restore(&scratch.work)?;
        let result = job(&scratch);
        if remove_all_but(scratch.folder.path(), |path| path == scratch.work).is_ok() {
            idle().push(scratch);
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

    /// An empty folder outside the judge's, in place of any that had this name.
    pub fn empty_folder(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.path(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).map(|()| folder)
    }
}
