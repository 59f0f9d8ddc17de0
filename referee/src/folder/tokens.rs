//! A bot's output against the answer, where there is no checker.
//!
//! Both are read as bytes, a blank run and then a token at a time, and a long token in pieces, so
//! memory does not grow with them.

use std::io::{self, BufRead};

/// The longest token that can be a number.
const PIECE_BYTES: usize = 4096;

/// What counts as the same. By default: the same tokens, with any blanks between them.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Comparison {
    pub ignores_case: bool,
    pub blanks: Blanks,
    /// The errors allowed where the answer's token is a number. Either is enough.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Blanks {
    #[default]
    Ignored,
    /// All of them count, but for the kind of line ending and those at the very end.
    CountWithin,
    /// All of them count, but for the kind of line ending.
    Count,
}

/// The first place where the two differ.
#[derive(Debug, PartialEq)]
pub(super) struct Difference {
    pub output: Spot,
    pub answer: Spot,
    /// Whether it is only in the blanks.
    pub in_blanks: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Spot {
    pub offset: u64,
    /// From 1.
    pub line: u64,
    /// The start of the token or the blank that stands there; empty at the end of the file.
    pub found: Vec<u8>,
}

impl Comparison {
    pub fn difference(
        self,
        output: impl BufRead,
        answer: impl BufRead,
    ) -> io::Result<Option<Difference>> {
        let (mut output, mut answer) = (Reader::new(output), Reader::new(answer));
        answer.skip_mark()?;
        loop {
            let in_blanks = self.skip_blanks(&mut output, &mut answer)?;
            let is_over = output.peek()?.is_none() && answer.peek()?.is_none();
            if is_over || in_blanks.is_some() {
                return Ok(in_blanks.filter(|_| !is_over || self.blanks == Blanks::Count));
            }
            let starts = [output.offset, answer.offset];
            let mut is_whole = !(output.read_piece()? | answer.read_piece()?);
            let is_close = is_whole && self.are_close(&output.piece, &answer.piece);
            while !is_whole && self.are_same(&output.piece, &answer.piece) {
                is_whole = !(output.read_piece()? | answer.read_piece()?);
            }
            if !is_close && !self.are_same(&output.piece, &answer.piece) {
                let (output, answer) = (output.into_spot(starts[0]), answer.into_spot(starts[1]));
                return Ok(Some(Difference { output, answer, in_blanks: false }));
            }
        }
    }

    /// Moves both to their next token, and tells where their blanks differed, if that counts.
    fn skip_blanks(
        self,
        output: &mut Reader<impl BufRead>,
        answer: &mut Reader<impl BufRead>,
    ) -> io::Result<Option<Difference>> {
        let mut difference = None;
        while self.blanks != Blanks::Ignored && difference.is_none() {
            let (mut given, mut due) = (output.spot(), answer.spot());
            let blanks = (output.read_blank()?, answer.read_blank()?);
            if blanks.0 != blanks.1 {
                given.found.extend(blanks.0.or(output.peek()?));
                due.found.extend(blanks.1.or(answer.peek()?));
                difference = Some(Difference { output: given, answer: due, in_blanks: true });
            } else if blanks.0.is_none() {
                break;
            }
        }
        while output.read_blank()?.is_some() {}
        while answer.read_blank()?.is_some() {}
        // One that has ended lacks more than blanks.
        let lacks_tokens = output.peek()?.is_none() != answer.peek()?.is_none();
        Ok(difference.filter(|_| !lacks_tokens))
    }

    fn are_same(self, given: &[u8], due: &[u8]) -> bool {
        given == due || self.ignores_case && given.eq_ignore_ascii_case(due)
    }

    fn are_close(self, given: &[u8], due: &[u8]) -> bool {
        let number =
            |token| str::from_utf8(token).ok()?.parse().ok().filter(|n: &f64| n.is_finite());
        let is_allowed = self.absolute.or(self.relative).is_some() && given != due;
        is_allowed
            && number(given).zip(number(due)).is_some_and(|(given, due)| {
                let allowed = self.absolute.into_iter().chain(self.relative.map(|r| r * due.abs()));
                (given - due).abs() <= allowed.fold(0.0, f64::max)
            })
    }
}

/// The error that `word` allows, if it is such a number.
pub(super) fn tolerance(word: &str) -> Option<f64> {
    word.parse().ok().filter(|error| (0.0..f64::INFINITY).contains(error))
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

struct Reader<R> {
    bytes: R,
    offset: u64,
    line: u64,
    piece: Vec<u8>,
}

impl<R: BufRead> Reader<R> {
    fn new(bytes: R) -> Self {
        Reader { bytes, offset: 0, line: 1, piece: Vec::new() }
    }

    fn advance(&mut self, count: usize) {
        self.bytes.consume(count);
        self.offset += count as u64;
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.bytes.fill_buf()?.first().copied())
    }

    fn skip_mark(&mut self) -> io::Result<()> {
        if self.bytes.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
            self.advance(3);
        }
        Ok(())
    }

    /// Takes the next byte if it is a blank. Any line ending is one LF.
    fn read_blank(&mut self) -> io::Result<Option<u8>> {
        let Some(blank) = self.peek()?.filter(|&byte| is_blank(byte)) else { return Ok(None) };
        self.advance(1);
        if blank == b'\r' && self.peek()? == Some(b'\n') {
            self.advance(1);
        }
        let blank = if blank == b'\r' { b'\n' } else { blank };
        self.line += u64::from(blank == b'\n');
        Ok(Some(blank))
    }

    /// Takes the next piece of a token, and tells whether it may go on.
    fn read_piece(&mut self) -> io::Result<bool> {
        self.piece.clear();
        loop {
            let ready = self.bytes.fill_buf()?.iter().take(PIECE_BYTES - self.piece.len());
            let before = self.piece.len();
            self.piece.extend(ready.take_while(|&&byte| !is_blank(byte)));
            match self.piece.len() - before {
                0 => return Ok(before == PIECE_BYTES),
                taken => self.advance(taken),
            }
        }
    }

    fn spot(&self) -> Spot {
        Spot { offset: self.offset, line: self.line, found: Vec::new() }
    }

    fn into_spot(self, offset: u64) -> Spot {
        Spot { offset, line: self.line, found: self.piece }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn is_same(how: Comparison, output: &str, answer: &str) -> bool {
        let slowly = |text| io::BufReader::with_capacity(3, str::as_bytes(text));
        how.difference(slowly(output), slowly(answer)).unwrap().is_none()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn each_way_agrees_with_comparing_whole_texts(a in "[aA \r\n]{0,4}", b in "[aA \r\n]{0,4}") {
            let unix = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
            let with = |blanks| Comparison { blanks, ..Comparison::default() };
            assert_eq!(is_same(with(Blanks::Ignored), &a, &b), a.split_whitespace().eq(b.split_whitespace()));
            assert_eq!(is_same(with(Blanks::CountWithin), &a, &b), unix(&a).trim_end() == unix(&b).trim_end());
            assert_eq!(is_same(with(Blanks::Count), &a, &b), unix(&a) == unix(&b));
        }
    }

    #[test]
    fn a_long_token_is_compared_to_its_end() {
        for length in [PIECE_BYTES - 1, PIECE_BYTES, 3 * PIECE_BYTES] {
            let long = "7".repeat(length);
            assert!(is_same(Comparison::default(), &format!("{long} 1"), &format!("{long}\n1\n")));
            assert!(!is_same(Comparison::default(), &format!("{long}1"), &format!("{long} 1")));
            assert!(!is_same(Comparison::default(), &format!("{long}1"), &format!("{long}2")));
        }
    }

    #[test]
    fn a_tolerance_holds_only_between_finite_numbers() {
        let loose = Comparison { absolute: Some(0.01), relative: Some(0.01), ..Default::default() };
        assert!(is_same(loose, "0.005 1009 x nan", "0 1e3 x nan"));
        for (output, answer) in [("0.02", "0"), ("1011", "1000"), ("nan", "1"), ("1e999", "inf")] {
            assert!(!is_same(loose, output, answer), "{output}");
        }
        assert!(!is_same(Comparison::default(), "1.0", "1"));
    }

    #[test]
    fn only_the_answer_may_open_with_a_byte_order_mark() {
        assert!(is_same(Comparison::default(), "1\n", "\u{feff}1\r\n"));
        assert!(!is_same(Comparison::default(), "\u{feff}1\n", "1\n"));
    }
}
