//! Waits for the next save among the files that a round of work read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use notify_debouncer_full::notify::RecursiveMode;
use notify_debouncer_full::{DebouncedEvent, new_debouncer};
use stickler_referee::interrupt;
use walkdir::WalkDir;

/// How long an editor gets to save several files, or one file in several steps. This is also the
/// longest that Ctrl-C goes unnoticed.
const PAUSE: Duration = Duration::from_millis(150);

/// Returns on Ctrl-C, or when one of `inputs` other than `output` changes, appears or disappears.
/// A folder stands for the sources below it. The round that read the inputs began at `started`.
pub fn until_saved(
    inputs: &BTreeSet<PathBuf>,
    output: Option<&Path>,
    started: SystemTime,
) -> anyhow::Result<()> {
    let (sender, batches) = mpsc::channel();
    let mut watcher = new_debouncer(PAUSE, None, sender).context("cannot watch for changes")?;
    let (present, missing): (Vec<_>, Vec<_>) = inputs.iter().partition(|path| path.exists());
    let is_source = |path: &Path| {
        let is_hidden = path.file_name().is_some_and(|n| n.as_encoded_bytes().starts_with(b"."));
        let is_product = Some(path) == output || path.join("CACHEDIR.TAG").exists();
        !is_product && (!is_hidden || inputs.contains(path))
    };
    for input in &present {
        let below = WalkDir::new(input).into_iter().filter_entry(|entry| is_source(entry.path()));
        for entry in below.flatten().filter(|e| e.depth() == 0 || e.file_type().is_dir()) {
            match watcher.watch(entry.path(), RecursiveMode::NonRecursive) {
                // The file vanished because an editor is saving it right now.
                Err(_) if !entry.path().exists() => return Ok(()),
                watched => watched.context("cannot watch for changes")?,
            }
        }
    }
    note!("watching for changes; Ctrl-C stops");

    // A source saved during the round may have been read before the save. A build script's writes
    // look just like such saves, so this check is skipped when whole folders are inputs.
    let during = started..SystemTime::now();
    let is_fresh = |path: &&PathBuf| {
        let saved = path.metadata().and_then(|about| about.modified());
        is_source(path) && saved.is_ok_and(|time| during.contains(&time))
    };
    let mut saved = !present.iter().any(|path| path.is_dir()) && present.iter().any(is_fresh);
    let is_save = |event: DebouncedEvent| {
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(|p| is_source(p))
    };
    while !saved && !interrupt::requested() {
        let mut events = batches.recv_timeout(PAUSE).into_iter().flatten().flatten();
        saved = events.any(is_save) || missing.iter().any(|path| path.exists());
    }
    Ok(())
}
