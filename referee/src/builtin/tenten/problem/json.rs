//! Problems in JSON: one object, or many in a row.
//!
//! Serde splits the text into raw values, which are then read one by one. A value's address gives
//! the line number for an error, and a block whose text was seen before costs only a look-up.

use std::collections::HashMap;
use std::fmt::{self, Display};

use serde::Deserialize;
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;
use stickler_games::tenten::{Block, Board, Position};

use super::values::{self, FORMAT, MAX_BLOCKS, Problem};
use crate::io::source::{InputError, Source};
use crate::io::text::quoted;

const KEYS: [&str; 7] = ["format", "name", "task", "start", "size", "filled", "blocks"];

const MAX_PROBLEMS: usize = 100_000;
const MAX_KEYS: usize = 1_000;
/// Leaves room for every cell of the largest board to be given many times.
const MAX_CELLS: usize = 100_000;

type Raw<'a> = &'a RawValue;
type Read<T> = Result<T, InputError>;

/// The problems of a file, each with the line where it starts.
pub(super) fn problems(source: &Source) -> Read<Vec<(usize, Problem)>> {
    let text = source.json_text();
    let mut reader = Reader::new(source, &text);
    let mut problems = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for value in Deserializer::from_str(&text).into_iter() {
        let value = value.map_err(|e| source.json_error(&text, &e))?;
        if problems.len() == MAX_PROBLEMS {
            let cause = format!("the file has more than the limit of {MAX_PROBLEMS} problems");
            return Err(reader.error(value, cause));
        }
        line += text[counted..reader.offset(value)].matches('\n').count();
        counted = reader.offset(value);
        problems.push((line, reader.problem(value)?));
    }
    Ok(problems)
}

/// Reads a file that is one list of blocks.
pub(super) fn blocks(source: &Source) -> Read<Vec<Block>> {
    let text = source.json_text();
    let list = serde_json::from_str(&text).map_err(|e| source.json_error(&text, &e))?;
    Reader::new(source, &text).blocks(list)
}

/// Every raw value passed to this reader's methods must be a slice of `text`.
struct Reader<'a> {
    source: &'a Source,
    text: &'a str,
    seen: HashMap<&'a str, Block>,
    blocks_left: usize,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, text: &'a str) -> Self {
        Reader { source, text, seen: HashMap::new(), blocks_left: MAX_BLOCKS }
    }

    fn problem(&mut self, object: Raw<'a>) -> Read<Problem> {
        let [format, name, task, start, size, filled, blocks] = self.fields(object)?;
        if let Some(format) = format.filter(|format| format.get().parse() != Ok(FORMAT)) {
            return Err(self.unexpected(format, "the format", FORMAT));
        }
        let board = size.map(|size| self.read(size, values::empty_board)).transpose()?;
        let mut board: Board = board.unwrap_or_default();
        if let Some(filled) = filled {
            let excess = too_many(MAX_CELLS, "filled cells");
            for cell in self.list(filled, r#""filled""#, MAX_CELLS, &excess)? {
                let position = Position::from(self.pair(cell, "a cell", "[column, row]")?);
                board.fill(position).map_err(|e| self.error(cell, e))?;
            }
        }
        let blocks = blocks.ok_or_else(|| self.error(object, r#"the problem has no "blocks""#))?;
        let word: Option<String> = task.map(|t| self.get(t, "the task", "a string")).transpose()?;
        let start = start.map(|start| self.read(start, values::start_index)).transpose()?;
        Ok(Problem {
            name: name.map(|name| self.get(name, "the name", "a string")).transpose()?,
            board,
            blocks: self.blocks(blocks)?,
            task: self.read(task.unwrap_or(object), |_| values::task(word.as_deref(), start))?,
        })
    }

    /// Finds the values of [`KEYS`], in upper or lower case. A `null` counts as a missing value,
    /// except for the size: a size that got lost must not silently become the default.
    fn fields(&self, object: Raw<'a>) -> Read<[Option<Raw<'a>>; KEYS.len()]> {
        let entries = object.deserialize_map(Entries);
        let entries = entries
            .map_err(|_| self.unexpected(object, "the problem", r#"an object with "blocks""#))?;
        if entries.len() > MAX_KEYS {
            return Err(self.error(object, too_many(MAX_KEYS, "keys")));
        }
        let lacks = |meant: &str| entries.iter().all(|(key, _)| key != meant);
        let missing = [("size", "123456789[{"), ("filled", "[")].map(|m| lacks(m.0).then_some(m));
        let mut values = [None; KEYS.len()];
        for &(ref key, value) in &entries {
            // An unknown key is ignored, unless it could be the board under another name.
            let could_be = |(meant, openers): &(&str, &str)| {
                let opens_alike = value.get().starts_with(|c| openers.contains(c));
                key.contains(&meant[..3]) || key == "board" || opens_alike
            };
            if let Some(index) = KEYS.iter().position(|known| known == key) {
                let is_given = value.get() != "null" || key == "size";
                if is_given && values[index].replace(value).is_some() {
                    return Err(self.error(value, format!("{} is given twice", quoted(key))));
                }
            } else if let Some((meant, _)) = missing.into_iter().flatten().find(could_be) {
                let (key, meant) = (quoted(key), quoted(meant));
                let cause = format!("the key {key} is unknown and could stand for {meant}");
                return Err(self.error(value, format!("{cause}; add {meant}, or rename the key")));
            }
        }
        Ok(values)
    }

    fn blocks(&mut self, list: Raw<'a>) -> Read<Vec<Block>> {
        let values =
            self.list(list, r#""blocks""#, self.blocks_left, &values::too_many_blocks())?;
        self.blocks_left -= values.len();
        let mut blocks = Vec::with_capacity(values.len());
        for value in values {
            if !self.seen.contains_key(value.get()) {
                self.seen.insert(value.get(), self.block(value, blocks.len() + 1)?);
            }
            blocks.push(self.seen[value.get()].clone());
        }
        Ok(blocks)
    }

    fn block(&self, value: Raw<'a>, number: usize) -> Read<Block> {
        let what = format!("block {number}");
        let block = if value.get().starts_with('"') {
            values::named_block(&self.get::<String>(value, &what, "a string")?)
        } else {
            let dots =
                self.list(value, &what, Block::MAX_DOTS, &too_many(Block::MAX_DOTS, "dots"))?;
            let what = format!("a dot of {what}");
            let dots = dots.into_iter().map(|dot| self.pair(dot, &what, "[right, up]"));
            Block::new(dots.collect::<Read<Vec<_>>>()?).map_err(|e| e.to_string())
        };
        block.map_err(|cause| self.error(value, format_args!("{what}: {cause}")))
    }

    fn pair(&self, value: Raw<'a>, what: &str, form: &str) -> Read<(i32, i32)> {
        let (x, y) = self.get(value, what, form)?;
        Ok((self.read(x, values::coordinate)?, self.read(y, values::coordinate)?))
    }

    /// Reads a list of at most `most` items, or fails with the message `excess`. The items are
    /// counted first, which takes no memory.
    fn list(&self, value: Raw<'a>, what: &str, most: usize, excess: &str) -> Read<Vec<Raw<'a>>> {
        let could_be_long = value.get().len() > most;
        if could_be_long && self.get::<Vec<IgnoredAny>>(value, what, "a list")?.len() > most {
            return Err(self.error(value, excess));
        }
        self.get(value, what, "a list")
    }

    fn get<T: Deserialize<'a>>(&self, value: Raw<'a>, what: &str, expected: &str) -> Read<T> {
        T::deserialize(value).map_err(|_| self.unexpected(value, what, expected))
    }

    fn read<T>(&self, value: Raw, parse: impl FnOnce(&str) -> Result<T, String>) -> Read<T> {
        parse(value.get()).map_err(|cause| self.error(value, cause))
    }

    fn unexpected(&self, value: Raw, what: &str, expected: impl Display) -> InputError {
        self.error(value, format_args!("{what} is {}; expected {expected}", quoted(value.get())))
    }

    fn error(&self, value: Raw, cause: impl Display) -> InputError {
        self.source.error(1 + self.text[..self.offset(value)].matches('\n').count(), cause)
    }

    fn offset(&self, value: Raw) -> usize {
        value.get().as_ptr().addr() - self.text.as_ptr().addr()
    }
}

fn too_many(most: usize, items: &str) -> String {
    format!("there are more than the limit of {most} {items}")
}

/// Collects an object's keys, in lower case, with their values, and stops at one more than
/// [`MAX_KEYS`]. Reading into a map instead would hide a key that is given twice.
struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(String, Raw<'a>)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = object.next_entry::<String, _>()? {
            entries.extend((entries.len() <= MAX_KEYS).then(|| (key.to_lowercase(), value)));
        }
        Ok(entries)
    }
}
