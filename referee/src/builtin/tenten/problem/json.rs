//! Problems in JSON: one object, or many in a row.
//!
//! Values are first cut out as raw slices of the text and then read one by one. A slice's address
//! gives the line of a fault, and a block whose text was seen before costs one look-up.

use std::collections::HashMap;
use std::fmt::{self, Display};

use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;
use stickler_games::tenten::{Block, Board, Position};

use super::values::{self, MAX_BLOCKS};
use super::{FORMAT, Problem};
use crate::io::source::{InputError, Source};
use crate::io::text::quoted;

const MAX_PROBLEMS: usize = 100_000;
const MAX_KEYS: usize = 1_000;
/// Leaves room for every cell of the largest board to be given many times.
const MAX_CELLS: usize = 100_000;

/// The problems of a file, each with the line where it starts.
pub(super) fn problems(source: &Source) -> Result<Vec<(usize, Problem)>, InputError> {
    let text = source.json_text();
    let mut reader = Reader::new(source, &text);
    let mut problems = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for value in Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let value = value.map_err(|e| source.json_error(&text, &e))?.get();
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

/// A file that is one list of blocks.
pub(super) fn blocks(source: &Source) -> Result<Vec<Block>, InputError> {
    let text = source.json_text();
    let list: &RawValue = serde_json::from_str(&text).map_err(|e| source.json_error(&text, &e))?;
    Reader::new(source, &text).blocks(list.get())
}

/// Every `value` that its methods take is a slice of `text`, and valid JSON.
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

    fn problem(&mut self, object: &'a str) -> Result<Problem, InputError> {
        let [format, name, task, start, size, filled, blocks] =
            self.fields(object, ["format", "name", "task", "start", "size", "filled", "blocks"])?;
        if let Some(format) = format.filter(|format| format.parse() != Ok(FORMAT)) {
            return Err(self.unexpected(format, "the format", FORMAT));
        }
        let mut board = match size {
            Some(size) => self.read(size, values::empty_board)?,
            None => Board::default(),
        };
        if let Some(filled) = filled {
            self.fill(&mut board, filled)?;
        }
        let blocks = blocks.ok_or_else(|| self.error(object, r#"the problem has no "blocks""#))?;
        let word = task.map(|task| self.string(task, "the task")).transpose()?;
        let start = start.map(|start| self.read(start, values::start_index)).transpose()?;
        Ok(Problem {
            name: name.map(|name| self.string(name, "the name")).transpose()?,
            board,
            blocks: self.blocks(blocks)?,
            task: self.read(task.unwrap_or(object), |_| values::task(word.as_deref(), start))?,
        })
    }

    /// The values of `keys`, in any case. A `null` is as good as no value, except that a
    /// size which got lost must not pass for the default.
    fn fields<const N: usize>(
        &self,
        object: &'a str,
        keys: [&str; N],
    ) -> Result<[Option<&'a str>; N], InputError> {
        let entries = Deserializer::from_str(object)
            .deserialize_map(Entries)
            .map_err(|_| self.unexpected(object, "the problem", r#"an object with "blocks""#))?
            .ok_or_else(|| self.too_long(object, MAX_KEYS, "keys"))?;
        let mut values = [None; N];
        for (key, value) in entries.iter().filter(|(key, value)| *value != "null" || key == "size")
        {
            let index = keys.iter().position(|known| known == key);
            if index.is_some_and(|index| values[index].replace(*value).is_some()) {
                return Err(self.error(value, format_args!("{} is given twice", quoted(key))));
            }
        }
        // Unknown keys are ignored, unless one could be the board under another name.
        let unknown = entries.iter().filter(|(key, _)| !keys.contains(&key.as_str()));
        for (meant, openers) in [("size", "123456789[{"), ("filled", "[")] {
            let stands_in = |(key, value): &&(String, &str)| {
                key.contains(&meant[..3])
                    || key == "board"
                    || value.starts_with(|c| openers.contains(c))
            };
            let is_missing = entries.iter().all(|(key, _)| key != meant);
            if let Some((key, value)) = unknown.clone().find(stands_in).filter(|_| is_missing) {
                let cause = format!(r#"the key {} is unknown; expected "{meant}""#, quoted(key));
                return Err(self.error(value, cause));
            }
        }
        Ok(values)
    }

    fn fill(&self, board: &mut Board, list: &'a str) -> Result<(), InputError> {
        let cells = self.list(list, r#""filled""#, MAX_CELLS)?;
        for cell in cells.ok_or_else(|| self.too_long(list, MAX_CELLS, "filled cells"))? {
            let position = Position::from(self.pair(cell, "a cell", "[column, row]")?);
            board.fill(position).map_err(|e| self.error(cell, e))?;
        }
        Ok(())
    }

    fn blocks(&mut self, list: &'a str) -> Result<Vec<Block>, InputError> {
        let values = self.list(list, r#""blocks""#, self.blocks_left)?;
        let values = values.ok_or_else(|| self.error(list, values::too_many_blocks()))?;
        self.blocks_left -= values.len();
        let mut blocks = Vec::with_capacity(values.len());
        for value in values {
            if !self.seen.contains_key(value) {
                self.seen.insert(value, self.block(value, blocks.len() + 1)?);
            }
            blocks.push(self.seen[value].clone());
        }
        Ok(blocks)
    }

    fn block(&self, value: &'a str, number: usize) -> Result<Block, InputError> {
        let what = format!("block {number}");
        let block = if value.starts_with('"') {
            values::named_block(&self.string(value, &what)?)
        } else {
            let dots = self.list(value, &what, Block::MAX_DOTS)?;
            let dots = dots.ok_or_else(|| self.too_long(value, Block::MAX_DOTS, "dots"))?;
            let what = format!("a dot of {what}");
            let dots = dots.into_iter().map(|dot| self.pair(dot, &what, "[right, up]"));
            Block::new(dots.collect::<Result<Vec<_>, _>>()?).map_err(|e| e.to_string())
        };
        block.map_err(|cause| self.error(value, format_args!("{what}: {cause}")))
    }

    fn pair(&self, value: &'a str, what: &str, form: &str) -> Result<(i32, i32), InputError> {
        let (x, y): (&RawValue, &RawValue) =
            serde_json::from_str(value).map_err(|_| self.unexpected(value, what, form))?;
        Ok((self.read(x.get(), values::coordinate)?, self.read(y.get(), values::coordinate)?))
    }

    /// The items of a list, or `None` if there are more than `most`.
    fn list(
        &self,
        value: &'a str,
        what: &str,
        most: usize,
    ) -> Result<Option<Vec<&'a str>>, InputError> {
        let items = Deserializer::from_str(value).deserialize_seq(Items { most });
        items.map_err(|_| self.unexpected(value, what, "a list"))
    }

    fn string(&self, value: &str, what: &str) -> Result<String, InputError> {
        serde_json::from_str(value).map_err(|_| self.unexpected(value, what, "a string"))
    }

    fn read<T>(
        &self,
        value: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, InputError> {
        parse(value).map_err(|cause| self.error(value, cause))
    }

    fn too_long(&self, value: &str, most: usize, items: &str) -> InputError {
        self.error(value, format_args!("there are more than the limit of {most} {items}"))
    }

    fn unexpected(&self, value: &str, what: &str, expected: impl Display) -> InputError {
        self.error(value, format_args!("{what} is {}; expected {expected}", quoted(value)))
    }

    fn error(&self, value: &str, cause: impl Display) -> InputError {
        self.source.error(1 + self.text[..self.offset(value)].matches('\n').count(), cause)
    }

    fn offset(&self, value: &str) -> usize {
        value.as_ptr().addr() - self.text.as_ptr().addr()
    }
}

/// Cuts a list into its items, unless there are more than `most`.
struct Items {
    most: usize,
}

impl<'a> Visitor<'a> for Items {
    type Value = Option<Vec<&'a str>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        gather(self.most, || Ok(list.next_element()?.map(RawValue::get)))
    }
}

/// Cuts an object into its keys, in lower case, and their values, unless there are too many.
struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Option<Vec<(String, &'a str)>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let tidy = |(key, value): (String, &'a RawValue)| (key.to_lowercase(), value.get());
        gather(MAX_KEYS, || Ok(object.next_entry()?.map(tidy)))
    }
}

/// Everything that `next` gives, or `None` if that is more than `most`. The parser wants the rest
/// read even then.
fn gather<T, E>(
    most: usize,
    mut next: impl FnMut() -> Result<Option<T>, E>,
) -> Result<Option<Vec<T>>, E> {
    let mut items = Vec::new();
    while let Some(item) = next()? {
        if items.len() <= most {
            items.push(item);
        }
    }
    Ok((items.len() <= most).then_some(items))
}
