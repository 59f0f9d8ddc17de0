//! A program's stderr in bounded memory: its start, its end, and a count of what lay between.

use std::collections::VecDeque;

const HEAD_BYTES: usize = 2 << 10;
/// The end gets more, since that is where a crash explains itself.
const TAIL_BYTES: usize = 6 << 10;

#[derive(Default)]
pub struct Stderr {
    head: Vec<u8>,
    cut: usize,
    tail: VecDeque<u8>,
    /// The total number of bytes received.
    pub bytes: u64,
}

impl Stderr {
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(HEAD_BYTES - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(TAIL_BYTES);
        self.tail.drain(..excess);
        self.cut += excess;
        self.bytes += bytes.len() as u64;
    }

    /// The text received since the last call.
    pub fn take(&mut self) -> String {
        let Stderr { mut head, cut, tail, bytes } = std::mem::take(self);
        self.bytes = bytes;
        if cut > 0 {
            head.extend(format!("\n[… {cut} bytes cut …]\n").bytes());
        }
        head.extend(tail);
        String::from_utf8_lossy(&head).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_both_ends_and_counts_the_rest() {
        let mut stderr = Stderr::default();
        for part in ["first", &"x".repeat(100_000), "last"] {
            stderr.push(part.as_bytes());
        }
        let text = stderr.take();
        assert!(text.starts_with("firstx") && text.ends_with("xlast"));
        assert!(text.contains(&format!("[… {} bytes cut …]", 100_009 - 8192)));
    }
}
