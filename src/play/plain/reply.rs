//! What a player may type: a position, a block's number and a position, or a command.

use std::num::{IntErrorKind, ParseIntError};

use stickler_games::tenten::Position;
use stickler_referee::text::quoted;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Drop { slot: Option<usize>, position: Position },
    Hint,
    Undo,
    Help,
    Quit,
}

impl Reply {
    pub fn parse(line: &str, hand_size: usize) -> Result<Reply, String> {
        let line = line.trim();
        match line.to_ascii_lowercase().as_str() {
            "h" | "hint" => Ok(Reply::Hint),
            "u" | "undo" => Ok(Reply::Undo),
            "?" | "help" => Ok(Reply::Help),
            "q" | "quit" | "exit" => Ok(Reply::Quit),
            _ if hand_size == 1 => Ok(Reply::Drop { slot: None, position: position(line)? }),
            _ => numbered_drop(line).ok_or_else(|| {
                let block = format!("a block from 1 to {hand_size}");
                format!("found {}; expected {block} and a position, such as 1 2,3", quoted(line))
            }),
        }
    }
}

/// Parses a position written as `2,3`, `2 3` or `(2, 3)`.
pub fn position(text: &str) -> Result<Position, String> {
    let text = text.trim();
    let unlike = || format!("found {}; expected a column and a row, such as 2,3", quoted(text));
    let number = |word: &str| {
        word.trim().parse().map_err(|error: ParseIntError| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                format!("{} is far off the board", quoted(word.trim()))
            }
            _ => unlike(),
        })
    };
    let pair = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let pair = pair.split_once(',').or_else(|| pair.trim().split_once(char::is_whitespace));
    let (column, row) = pair.ok_or_else(unlike)?;
    Ok(Position::new(number(column)?, number(row)?))
}

/// A position, with or without a block's number in front.
fn numbered_drop(line: &str) -> Option<Reply> {
    if let Ok(position) = position(line) {
        return Some(Reply::Drop { slot: None, position });
    }
    let (number, rest) = line.split_once(|c: char| c.is_whitespace() || c == ':' || c == ',')?;
    let slot = number.parse::<usize>().ok()?.checked_sub(1)?;
    Some(Reply::Drop { slot: Some(slot), position: position(rest).ok()? })
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};
    use stickler_referee::random::Random;
    use stickler_referee::text::printable;

    use super::*;

    fn drop_at(slot: Option<usize>, column: i32, row: i32) -> Result<Reply, String> {
        Ok(Reply::Drop { slot, position: Position::new(column, row) })
    }

    #[test]
    fn a_position_may_be_written_in_many_ways() {
        for line in ["2,3", "2 3", "(2, 3)", " ( 2\t3 ) \r", "2 , 3", "+2,03"] {
            assert_eq!(Reply::parse(line, 1), drop_at(None, 2, 3), "{line}");
            assert_eq!(Reply::parse(line, 3), drop_at(None, 2, 3), "{line}");
        }
        assert_eq!(Reply::parse("(-1, 0)", 1), drop_at(None, -1, 0));
    }

    #[test]
    fn anything_else_is_not_taken_for_a_position() {
        for line in ["", "2", "23", "2,", ",3", "1 2 3", "2,,3", "2.5,3", "(2,3", "a,b", "2-3"] {
            assert!(Reply::parse(line, 1).unwrap_err().contains("expected a column"), "{line}");
        }
        assert_eq!(position("99999999999,1").unwrap_err(), r#""99999999999" is far off the board"#);
    }

    #[test]
    fn a_block_of_a_hand_is_numbered_from_one() {
        for line in ["3 2,-4", "3 2 -4", "3: (2, -4)", "3,2,-4"] {
            assert_eq!(Reply::parse(line, 3), drop_at(Some(2), 2, -4), "{line}");
        }
        for line in ["0 2,3", "-1 2,3", "1 2 3 4", "1"] {
            assert!(Reply::parse(line, 3).unwrap_err().contains("from 1 to 3"), "{line}");
        }
    }

    #[test]
    fn commands_are_taken_in_either_case() {
        let replies = ["Hint", "u", "?", "QUIT"].map(|line| Reply::parse(line, 1).unwrap());
        assert_eq!(replies, [Reply::Hint, Reply::Undo, Reply::Help, Reply::Quit]);
    }

    #[test]
    fn a_damaged_reply_is_understood_or_refused_in_safe_text() {
        let scraps = ["", "(", ")", ",", " ", "-", "é", "\x1b[2J", "\0", "\u{202e}", "9999999999"];
        let mut random = Random::seed_from_u64(1);
        for _ in 0..5000 {
            let mut parts = ["2", " ", "(", "3", ",", "-", "4", ")"];
            for _ in 0..random.random_range(1..4) {
                parts[random.random_range(0..8)] = scraps.choose(&mut random).unwrap();
            }
            let line = parts.concat();
            match Reply::parse(&line, random.random_range(1..=3)) {
                Ok(_) => assert!(!line.contains(['é', '\x1b', '\0', '\u{202e}']), "{line:?}"),
                Err(cause) => assert_eq!(printable(&cause), cause),
            }
        }
    }
}
