//! The results file: one run's alone from its start, but not emptied until the first write, so a
//! run that cannot start leaves things as they were.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use stickler_referee::files::cannot_write;

use crate::output;

pub struct ResultsFile {
    path: PathBuf,
    file: File,
    state: State,
}

#[derive(PartialEq, Eq)]
enum State {
    /// Made for this run, and still empty.
    New,
    /// It still holds what it held.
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
            if state == State::Ready { Ok(file) } else { output::lock(&file).map(|()| file) }
        };
        let file = open().map_err(|error| cannot_write(path, error))?;
        Ok(ResultsFile { path: path.to_owned(), file, state })
    }
}

impl Write for ResultsFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_old = std::mem::replace(&mut self.state, State::Ready) == State::Old;
        let emptied = if is_old { self.file.set_len(0) } else { Ok(()) };
        emptied
            .and_then(|()| self.file.write(bytes))
            .map_err(|error| cannot_write(&self.path, error))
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
