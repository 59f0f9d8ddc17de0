//! What a bot and its judge said, in bounded memory: the first lines, the last, and a count.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::engine::problem::Exhibit;
use crate::io::text::counted;
use crate::os::PIPE_BYTES;

const HEAD_LINES: usize = 200;
const TAIL_LINES: usize = 200;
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
        if head.len() < HEAD_LINES {
            return head.push(Said { by, line });
        }
        tail.push_back(Said { by, line });
        if tail.len() > TAIL_LINES {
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

/// A thread for each direction, which takes words down before it passes them on.
#[derive(Default)]
pub(super) struct Relay {
    minutes: Arc<Mutex<Minutes>>,
    /// Each is hung up as its thread ends.
    threads: Vec<Receiver<()>>,
}

impl Relay {
    pub fn carry(
        &mut self,
        by: Speaker,
        mut from: PipeReader,
        mut to: PipeWriter,
    ) -> io::Result<()> {
        let (minutes, (working, done)) = (Arc::clone(&self.minutes), mpsc::channel());
        self.threads.push(done);
        let work = move || {
            let (_working, mut buffer) = (working, vec![0; PIPE_BYTES]);
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                minutes.lock().unwrap_or_else(PoisonError::into_inner).hear(by, &buffer[..length]);
                // What was said to a side that has gone still belongs in the dialogue.
                let _ = to.write_all(&buffer[..length]);
            }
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
