//! Records a bot's dialogue with its judge in bounded memory: the first and last lines, and a
//! count.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::io::counted;
use crate::model::{Speaker, Utterance};
use crate::os::PIPE_BYTES;

/// The lines of a dialogue, in the order in which they were completed.
#[derive(Debug, Default, Clone)]
pub struct Dialogue {
    /// How many lines are kept at each end, and how many bytes of each line.
    most_lines: usize,
    most_bytes: usize,
    head: Vec<Utterance>,
    cut: usize,
    tail: VecDeque<Utterance>,
    /// Each speaker's unfinished line: its start, and its length.
    unfinished: [(Vec<u8>, usize); 2],
}

impl Dialogue {
    /// Enough to explain the failure of an interactive case.
    pub fn short() -> Dialogue {
        Dialogue { most_lines: 200, most_bytes: 500, ..Dialogue::default() }
    }

    /// Enough to study a whole game between bots.
    pub fn long() -> Dialogue {
        Dialogue { most_lines: 20_000, most_bytes: 2000, ..Dialogue::default() }
    }

    /// Adds `bytes`, which need not be whole lines.
    pub fn hear(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            let (start, length) = &mut self.unfinished[speaker as usize];
            start.extend(text.iter().take(self.most_bytes - start.len()));
            *length += text.len();
            if text.len() < piece.len() {
                self.end_line(speaker);
            }
        }
    }

    fn end_line(&mut self, speaker: Speaker) {
        let (start, length) = std::mem::take(&mut self.unfinished[speaker as usize]);
        let text = start.strip_suffix(b"\r").unwrap_or(&start);
        let mut line = String::from_utf8_lossy(text).into_owned();
        if length > start.len() {
            line += &format!("[… {} bytes cut …]", length - start.len());
        }
        let utterance = Utterance { speaker: Some(speaker), line };
        if self.head.len() < self.most_lines {
            return self.head.push(utterance);
        }
        self.tail.push_back(utterance);
        if self.tail.len() > self.most_lines {
            self.tail.pop_front();
            self.cut += 1;
        }
    }

    pub fn into_lines(mut self) -> Vec<Utterance> {
        for speaker in [Speaker::Judge, Speaker::Bot] {
            if self.unfinished[speaker as usize].1 > 0 {
                self.end_line(speaker);
            }
        }
        let line = format!("[… {} cut …]", counted(self.cut, "line"));
        let note = Utterance { speaker: None, line };
        self.head.extend((self.cut > 0).then_some(note).into_iter().chain(self.tail));
        self.head
    }
}

/// A thread that forwards one side's output to the other.
pub(super) struct Relay(Receiver<()>);

impl Relay {
    /// `observe` sees each chunk before it is forwarded.
    pub fn start(
        mut from: impl Read + Send + 'static,
        mut to: impl Write + Send + 'static,
        mut observe: impl FnMut(&[u8]) + Send + 'static,
    ) -> io::Result<Relay> {
        let (working, done) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let (_working, mut buffer) = (working, vec![0; PIPE_BYTES]);
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                observe(&buffer[..length]);
                // Output to a side that has exited still belongs in the dialogue.
                let _ = to.write_all(&buffer[..length]).and_then(|()| to.flush());
            }
        })?;
        Ok(Relay(done))
    }

    /// Waits for the last output, but not for ever: an unkillable process may keep its pipe open.
    pub fn finish(self) {
        let _ = self.0.recv_timeout(Duration::from_secs(5));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_talk_keeps_both_ends_and_counts_the_rest() {
        let mut dialogue = Dialogue::short();
        for n in 0..1000 {
            dialogue.hear(Speaker::Judge, format!("{n}\r\n").as_bytes());
            dialogue.hear(Speaker::Bot, b"ye");
            dialogue.hear(Speaker::Bot, b"s\n");
        }
        dialogue.hear(Speaker::Bot, &[b'x'; 600]);
        let lines = dialogue.into_lines();
        assert_eq!(lines[0], Utterance { speaker: Some(Speaker::Judge), line: "0".into() });
        assert_eq!(lines[1], Utterance { speaker: Some(Speaker::Bot), line: "yes".into() });
        assert_eq!((lines.len(), &*lines[200].line), (401, "[… 1601 lines cut …]"));
        assert_eq!(lines[398].line, "999");
        assert_eq!(lines[400].line, "x".repeat(500) + "[… 100 bytes cut …]");
    }
}
