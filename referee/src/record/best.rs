//! The best score so far on each input, in a file that any number of runs may share.
//!
//! A run reads the file as it starts, and keeps its own records in memory. To save them it takes a
//! lock, reads the file again, and replaces it with the better of both.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::{Deserialize, Serialize};

use super::results::Record;
use super::stored::{BEST, Stamped};
use crate::engine::problem::{Goal, Score};
use crate::engine::stop::Halt;
use crate::io::files::write_whole;
use crate::io::source::{InputError, Source};

/// Some ten million inputs.
const MAX_FILE_BYTES: u64 = 1000 << 20;

/// A file of best scores, and what a run has to add to it.
#[derive(Debug)]
pub struct Best {
    path: PathBuf,
    before: Table,
    records: Table,
}

#[derive(Debug, Serialize, Deserialize)]
struct Table {
    goal: Goal,
    /// By the digest of the input.
    scores: BTreeMap<String, Score>,
}

impl Table {
    fn new(goal: Goal) -> Table {
        Table { goal, scores: BTreeMap::new() }
    }

    fn read(path: &Path, goal: Goal) -> Result<Table, InputError> {
        if !fs::metadata(path).is_ok_and(|file| file.len() > 0) {
            return Ok(Table::new(goal));
        }
        let source = Source::read_cut(path, MAX_FILE_BYTES)?;
        let table: Table = BEST.read(&source, &source.json_text())?;
        if table.goal != goal {
            let cause = format!("holds the best scores for --goal {}, not {goal}", table.goal);
            return Err(source.error(1, cause));
        }
        Ok(table)
    }

    fn offer(&mut self, input: &str, score: &Score) {
        if self.scores.get(input).is_none_or(|best| self.goal.rank(score, best).is_gt()) {
            self.scores.insert(input.to_owned(), score.clone());
        }
    }
}

impl Best {
    /// Reads the file, if there is one yet.
    pub fn open(path: &Path, goal: Goal) -> Result<Best, InputError> {
        let before = Table::read(path, goal)?;
        Ok(Best { path: path.to_owned(), before, records: Table::new(goal) })
    }

    /// Notes a bot's score on the input with this digest, and fills in [`Record::relative`].
    pub fn rate(&mut self, input: &str, record: &mut Record) {
        let Some(score) = record.accepted_score() else {
            record.relative = Score::real(0.0).filter(|_| !record.passed());
            return;
        };
        self.records.offer(input, score);
        let best = self.before.scores.get(input).unwrap_or(score);
        let (over, under) =
            if self.before.goal == Goal::Max { (score, best) } else { (best, score) };
        record.relative = match (over.value(), under.value()) {
            _ if score == best => Score::real(1.0),
            (over @ 0.0.., under @ 0.0..) => Score::real(over / under),
            _ => None,
        };
    }

    /// Adds the run's records to the file as it is now.
    pub fn save(&self) -> Result<(), Halt> {
        let unwritable =
            |e| InputError::new(self.path.display(), None, format!("cannot be updated: {e}"));
        let _lock = Lock::beside(&self.path).map_err(unwritable)?;
        let mut table = Table::read(&self.path, self.records.goal)?;
        self.records.scores.iter().for_each(|(input, score)| table.offer(input, score));
        let json = serde_json::to_string_pretty(&Stamped { stamp: BEST, contents: &table });
        Ok(write_whole(&self.path, json.map_err(io::Error::from)? + "\n")?)
    }
}

/// The lock is on a file of its own, since the other is replaced. That goes when it is let go.
struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    fn beside(file: &Path) -> io::Result<Lock> {
        let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
        let name = file.file_name().unwrap_or_default().display();
        let path = file.with_file_name(format!(".{name}.stickler-lock"));
        path.parent().map(fs::create_dir_all).transpose()?;
        loop {
            let held = Handle::from_file(File::create(&path)?)?;
            held.as_file().lock()?;
            // Whoever held it before has removed it, and a third run may hold a new one.
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Lock { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_save_at_once_lose_no_record_and_leave_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("best.json");
        let score = |run: u64| (u64::MAX - 160 + run).to_string().parse::<Score>().unwrap();
        std::thread::scope(|scope| {
            for runs in (0..8).map(|thread| 20 * thread..20 * thread + 20) {
                scope.spawn(|| {
                    for run in runs {
                        let mut best = Best::open(&path, Goal::Max).unwrap();
                        best.records.offer(&run.to_string(), &score(run));
                        best.records.offer("shared", &score(run));
                        best.save().unwrap();
                    }
                });
            }
        });
        let scores = Table::read(&path, Goal::Max).unwrap().scores;
        assert_eq!((scores.len(), &scores["shared"]), (161, &score(159)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
