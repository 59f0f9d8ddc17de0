//! The results file. A run locks it from the start, but empties it only at the first write, so a run
//! that cannot start leaves an older file as it was.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::io::cannot_write;

pub struct ResultsFile {
    path: PathBuf,
    file: File,
    state: State,
}

#[derive(PartialEq, Eq)]
enum State {
    /// Made for this run, and still empty.
    New,
    /// It still has its old contents.
    Old,
    /// Written to by this run; or a device or a pipe, which holds nothing.
    Ready,
}

impl ResultsFile {
    pub fn claim(path: &Path) -> io::Result<ResultsFile> {
        let state = match fs::metadata(path) {
            Ok(about) if !about.is_file() => State::Ready,
            Err(_) if !path.is_symlink() => State::New,
            _ => State::Old,
        };
        let open = || {
            path.parent().map(fs::create_dir_all).transpose()?;
            let file = File::options().write(true).create(true).truncate(false).open(path)?;
            if state == State::Ready { Ok(file) } else { ResultsFile::lock(&file).map(|()| file) }
        };
        let file = open().map_err(|error| cannot_write(path, error))?;
        Ok(ResultsFile { path: path.to_owned(), file, state })
    }

    /// Locks `file` against other runs until it is closed. Succeeds on a file system without locks.
    pub fn lock(file: &File) -> io::Result<()> {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another run is writing it")),
            _ => Ok(()),
        }
    }
}

impl Write for ResultsFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_old = std::mem::replace(&mut self.state, State::Ready) == State::Old;
        let emptied = if is_old { self.file.set_len(0) } else { Ok(()) };
        let written = emptied.and_then(|()| self.file.write(bytes));
        written.map_err(|error| cannot_write(&self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for ResultsFile {
    fn drop(&mut self) {
        if self.state == State::New {
            let _ = fs::remove_file(&self.path);
        }
    }
}
