//! Problems as a person types them:
//!
//! ```text
//! board
//! ..#
//! #..
//! ...
//! blocks h2 square2     // by name
//! block (0,0) (0,1)     // by offsets
//! block                 // drawn, with @ on the anchor
//! #.
//! @#
//! ```
//!
//! Each line is a row of a drawing, a keyword with its values, or names of blocks. Blank lines mean
//! nothing, so it takes a `block` line to start each drawn block.

use std::collections::HashMap;

use stickler_games::tenten::{Block, Board};

use super::drawing::{Drawing, MARKS, check_indents};
use super::values::{self, MAX_BLOCKS, Problem};
use crate::builtin::cases::LineError;
use crate::io::source::{Line, Source};
use crate::io::text::{counted, quoted};

/// The keywords that may be given once.
const SETTINGS: [&str; 5] = ["name", "task", "start", "size", "board"];
/// The keywords that add to a list each time.
const LISTS: [&str; 3] = ["filled", "block", "blocks"];

pub(super) fn problem(source: &Source) -> Result<Problem, LineError> {
    let mut draft = Draft::default();
    let mut lines = source.lines().peekable();
    while let Some(&line) = lines.peek() {
        let (keyword, rest) = if !is_row(line.text) {
            lines.next();
            split_keyword(line.text)
        } else if draft.drawn.is_none() && draft.blocks.is_none() {
            ("board".to_owned(), "")
        } else {
            return Err((line.number, r#"a drawn block needs a line "block" above it"#.into()));
        };
        if keyword == "block" && rest.is_empty() {
            check_indents(lines.clone().take_while(|line| is_row(line.text)))?;
        }
        let rows = std::iter::from_fn(|| lines.next_if(|line| is_row(line.text)));
        draft.take(line, &keyword, rest, rows)?;
    }
    draft.finish(source.lines().last().map_or(1, |line| line.number))
}

/// The parts of a problem that have been read so far.
#[derive(Default)]
struct Draft<'a> {
    /// What follows each of the [`SETTINGS`] that has been given.
    settings: HashMap<String, Line<'a>>,
    drawn: Option<Board>,
    filled: Vec<Line<'a>>,
    blocks: Option<Vec<Block>>,
    named: HashMap<&'a str, Block>,
    bare_pairs: BarePairs,
}

/// The meaning of a line of pairs that has no keyword, which depends on the last keyword.
#[derive(Default)]
enum BarePairs {
    #[default]
    Block,
    Filled,
    /// The pairs could continue the line above, or be a block of their own.
    Ambiguous,
}

impl<'a> Draft<'a> {
    /// Reads one line. `rows` are the drawn rows under it, which only some keywords consume.
    fn take(
        &mut self,
        line: Line<'a>,
        keyword: &str,
        rest: &'a str,
        rows: impl Iterator<Item = Line<'a>>,
    ) -> Result<(), LineError> {
        let (at, here) = (line.number, |cause| (line.number, cause));
        let values = Line { text: rest, ..line };
        if SETTINGS.contains(&keyword) && self.settings.insert(keyword.into(), values).is_some() {
            return Err(here(format!("{} is given twice", quoted(keyword))));
        }
        if is_keyword(keyword) {
            self.bare_pairs = match keyword {
                "filled" if rest.is_empty() => BarePairs::Filled,
                "filled" | "block" if starts_pairs(rest) => BarePairs::Ambiguous,
                _ => BarePairs::Block,
            };
        }
        match keyword {
            "board" if rest.is_empty() => self.drawn = Some(Drawing::read(rows)?.to_board(at)?),
            "board" => return Err(here("the board is drawn on the lines below this one".into())),
            "filled" => self.filled.push(values),
            "block" if rest.is_empty() => {
                self.push(Drawing::read(rows)?.to_block(at)?).map_err(here)?
            }
            "block" | "blocks" => self.list(rest).map_err(here)?,
            _ if is_keyword(keyword) => {}
            _ => match (&self.bare_pairs, starts_pairs(line.text)) {
                (BarePairs::Filled, true) => self.filled.push(line),
                (BarePairs::Ambiguous, true) => {
                    let cause = r#"these pairs may continue the line above; join the two, or start this one with "block" or "filled""#;
                    return Err(here(cause.into()));
                }
                _ => self.list(line.text).map_err(here)?,
            },
        }
        Ok(())
    }

    /// Adds the blocks that `text` names, or the one whose offsets it gives.
    fn list(&mut self, text: &'a str) -> Result<(), String> {
        self.blocks.get_or_insert_default();
        if starts_pairs(text) {
            return self.push(Block::new(pairs(text)?).map_err(|e| e.to_string())?);
        }
        for name in words(text) {
            if !self.named.contains_key(name) {
                self.named.insert(name, values::named_block(name)?);
            }
            self.push(self.named[name].clone())?;
        }
        Ok(())
    }

    fn push(&mut self, block: Block) -> Result<(), String> {
        let blocks = self.blocks.get_or_insert_default();
        if blocks.len() == MAX_BLOCKS {
            return Err(values::too_many_blocks());
        }
        blocks.push(block);
        Ok(())
    }

    fn finish(self, last_line: usize) -> Result<Problem, LineError> {
        let setting = |keyword: &str| self.settings.get(keyword).copied();
        let sized = setting("size").map(|line| read(line, values::empty_board)).transpose()?;
        let mut board = match (self.drawn, sized) {
            (Some(drawn), Some(sized)) if drawn.size() != sized.size() => {
                let rows = counted(drawn.size(), "row");
                let cause = format!("the size is {}, but the board has {rows}", sized.size());
                return Err((self.settings["size"].number, cause));
            }
            (drawn, sized) => drawn.or(sized).unwrap_or_default(),
        };
        for line in self.filled {
            for cell in read(line, pairs)? {
                board.fill(cell.into()).map_err(|e| (line.number, e.to_string()))?;
            }
        }
        let start = setting("start").map(|line| read(line, values::start_index)).transpose()?;
        let task = values::task(setting("task").map(|line| line.text), start)
            .map_err(|cause| (self.settings["task"].number, cause))?;
        let missing = r#"the file has no blocks; expected a line such as "blocks h3 square2""#;
        let blocks = self.blocks.ok_or((last_line, missing.to_owned()))?;
        Ok(Problem { name: setting("name").map(|line| line.text.to_owned()), board, blocks, task })
    }
}

fn read<T>(line: Line<'_>, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, LineError> {
    parse(line.text).map_err(|cause| (line.number, cause))
}

fn is_keyword(word: &str) -> bool {
    SETTINGS.contains(&word) || LISTS.contains(&word)
}

/// The first word in lower case, and what follows it and an optional `:` or `=`.
fn split_keyword(text: &str) -> (String, &str) {
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    let rest = rest.trim_start();
    (word.to_lowercase(), rest.strip_prefix([':', '=']).unwrap_or(rest).trim_start())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;()[]".contains(c)).filter(|word| !word.is_empty())
}

fn starts_pairs(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "-+([".contains(c))
}

/// Numbers taken two by two, however they are bracketed.
fn pairs(text: &str) -> Result<Vec<(i32, i32)>, String> {
    let numbers = words(text).take(2 * Block::MAX_DOTS + 1).map(values::coordinate);
    let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
    match numbers.as_chunks() {
        _ if numbers.len() > 2 * Block::MAX_DOTS => {
            Err(format!("the line has more than the limit of {} pairs", Block::MAX_DOTS))
        }
        (pairs, []) => Ok(pairs.iter().map(|&[x, y]| (x, y)).collect()),
        _ => Err(format!("{} lacks a number; expected pairs such as (1, 3)", quoted(text))),
    }
}

/// Whether a line is meant as a drawn row, even if some or all of its characters are wrong.
/// Containing an `x` is not enough, since the `x` may be part of a name.
fn is_row(text: &str) -> bool {
    let all_of = |cells: &str| text.chars().all(|c| c == ' ' || cells.contains(c));
    let is_binary = all_of("01") && text.len() > 1 && !text.contains(' ');
    (text.contains(MARKS) || all_of("xX-*_") || is_binary) && !is_keyword(&split_keyword(text).0)
}
