//! What a bot and its judge said, in bounded memory: the first lines, the last, and a count.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::engine::problem::Exhibit;
use crate::io::text::counted;
use crate::os::PIPE_BYTES;

/// The lines that are kept of each end of a talk.
const KEPT_LINES: usize = 200;
const LINE_BYTES: usize = 500;
/// A process that we could not kill may keep a pipe open for ever.
const LAST_WORDS: Duration = Duration::from_secs(5);

/// The lines of a talk, in the order in which they were ended.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Dialogue {
    /// The first lines.
    pub head: Vec<Said>,
    /// How many lines are left out between the two.
    pub cut: u64,
    /// The lines after those.
    pub tail: VecDeque<Said>,
}

impl Dialogue {
    pub(crate) fn exhibit(&self) -> Exhibit {
        let Dialogue { head, cut, tail } = self;
        let line = |Said { by, line }: &Said| {
            format!("{}> {line}\n", if *by == Speaker::Bot { "bot" } else { "judge" })
        };
        let cut = (*cut > 0).then(|| format!("[… {} cut …]\n", counted(*cut as usize, "line")));
        let lines = head.iter().map(line).chain(cut).chain(tail.iter().map(line));
        Exhibit::ending("dialogue", lines.collect::<String>())
    }
}

/// One line of a talk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Said {
    /// Who wrote it.
    pub by: Speaker,
    /// Without its ending, and with a note in place of what was cut. It is not yet printable.
    pub line: String,
}

/// One side of a talk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    /// The bot.
    Bot,
    /// The judge.
    Judge,
}

#[derive(Default)]
struct Minutes {
    dialogue: Dialogue,
    /// Each speaker's unfinished line: its start, and its length.
    unfinished: [(Vec<u8>, usize); 2],
}

impl Minutes {
    fn hear(&mut self, by: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            let (start, length) = &mut self.unfinished[by as usize];
            start.extend(text.iter().take(LINE_BYTES - start.len()));
            *length += text.len();
            if text.len() < piece.len() {
                self.end_line(by);
            }
        }
    }

    fn end_line(&mut self, by: Speaker) {
        let (start, length) = std::mem::take(&mut self.unfinished[by as usize]);
        let mut line =
            String::from_utf8_lossy(start.strip_suffix(b"\r").unwrap_or(&start)).into_owned();
        if length > start.len() {
            line += &format!("[… {} bytes cut …]", length - start.len());
        }
        let Dialogue { head, cut, tail } = &mut self.dialogue;
        if head.len() < KEPT_LINES {
            return head.push(Said { by, line });
        }
        tail.push_back(Said { by, line });
        if tail.len() > KEPT_LINES {
            tail.pop_front();
            *cut += 1;
        }
    }

    fn into_dialogue(mut self) -> Dialogue {
        for by in [Speaker::Judge, Speaker::Bot] {
            if self.unfinished[by as usize].1 > 0 {
                self.end_line(by);
            }
        }
        self.dialogue
    }
}

/// All that one bot of a duel was sent and said, up to a limit.
#[derive(Debug, Default, Clone)]
pub struct Transcript {
    /// In order. The bytes need not be whole lines.
    pub parts: Vec<(Speaker, Vec<u8>)>,
}

impl Transcript {
    /// Starts a part in a file: its speaker, then its length.
    const HEADER_BYTES: usize = 5;
    const FILE_BYTES: u64 = 16 << 20;

    /// Adds a part to the file in one write, so that parts from two threads never mix.
    pub fn append(mut file: &File, by: Speaker, bytes: &[u8]) {
        if file.metadata().is_ok_and(|file| file.len() < Transcript::FILE_BYTES) {
            let _ = file
                .write_all(&[&[by as u8], &(bytes.len() as u32).to_le_bytes()[..], bytes].concat());
        }
    }

    /// What was appended to the file at `path`, if there is one.
    pub fn read(path: &Path) -> Transcript {
        let (file, mut parts) = (fs::read(path).unwrap_or_default(), Vec::new());
        let mut rest = &file[..];
        while let Some(([by, length @ ..], after)) =
            rest.split_first_chunk::<{ Self::HEADER_BYTES }>()
            && let Some((bytes, after)) =
                after.split_at_checked(u32::from_le_bytes(*length) as usize)
        {
            let by = if *by == Speaker::Bot as u8 { Speaker::Bot } else { Speaker::Judge };
            parts.push((by, bytes.to_vec()));
            rest = after;
        }
        Transcript { parts }
    }

    /// All that one side said.
    pub fn said_by(&self, by: Speaker) -> Vec<u8> {
        self.parts.iter().filter(|part| part.0 == by).flat_map(|part| &part.1).copied().collect()
    }

    /// Whether the bot had been sent something since it last spoke.
    pub fn awaits_reply(&self) -> bool {
        self.parts.last().is_none_or(|part| part.0 == Speaker::Judge)
    }

    /// Its lines, each after its speaker.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for run in self.parts.chunk_by(|a, b| a.0 == b.0) {
            let speaker = if run[0].0 == Speaker::Bot { "bot" } else { "judge" };
            let bytes = Vec::from_iter(run.iter().flat_map(|part| &part.1).copied());
            text.extend(
                String::from_utf8_lossy(&bytes).lines().map(|it| format!("{speaker}> {it}\n")),
            );
        }
        text
    }
}

/// Passes on all that comes `from` one side, and shows each part to `hear` first.
pub(super) fn pass_on(mut from: impl Read, mut to: impl Write, mut hear: impl FnMut(&[u8])) {
    let mut buffer = vec![0; PIPE_BYTES];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        hear(&buffer[..length]);
        // What was said to a side that has gone still belongs in the dialogue.
        let _ = to.write_all(&buffer[..length]).and_then(|()| to.flush());
    }
}

/// A thread for each direction, which takes words down before it passes them on.
#[derive(Default)]
pub(super) struct Relay {
    minutes: Arc<Mutex<Minutes>>,
    /// Each is hung up as its thread ends.
    threads: Vec<Receiver<()>>,
}

impl Relay {
    pub fn carry(&mut self, by: Speaker, from: PipeReader, to: PipeWriter) -> io::Result<()> {
        let (minutes, (working, done)) = (Arc::clone(&self.minutes), mpsc::channel());
        self.threads.push(done);
        let work = move || {
            let _working = working;
            pass_on(from, to, |bytes| {
                minutes.lock().unwrap_or_else(PoisonError::into_inner).hear(by, bytes)
            });
        };
        thread::Builder::new().spawn(work).map(drop)
    }

    /// Call it once the other ends of all pipes are closed.
    pub fn finish(self) -> Dialogue {
        for done in self.threads {
            let _ = done.recv_timeout(LAST_WORDS);
        }
        let mut minutes = self.minutes.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *minutes).into_dialogue()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_talk_keeps_both_ends_and_counts_the_rest() {
        let mut minutes = Minutes::default();
        for n in 0..1000 {
            minutes.hear(Speaker::Judge, format!("{n}\r\n").as_bytes());
            minutes.hear(Speaker::Bot, b"ye");
            minutes.hear(Speaker::Bot, b"s\n");
        }
        minutes.hear(Speaker::Bot, &[b'x'; 600]);
        let Dialogue { head, cut, tail } = minutes.into_dialogue();
        assert_eq!(head[0], Said { by: Speaker::Judge, line: "0".into() });
        assert_eq!(head[1], Said { by: Speaker::Bot, line: "yes".into() });
        assert_eq!((head.len(), cut, tail.len()), (200, 1601, 200));
        assert_eq!(tail[197].line, "999");
        assert_eq!(tail[199].line, "x".repeat(500) + "[… 100 bytes cut …]");
    }
}
