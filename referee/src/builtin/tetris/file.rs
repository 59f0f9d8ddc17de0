//! Tetris case files: boards of four rows each, top row first, and perhaps the closing board.
//!
//! `#` and `.` may stand for `*` and `-`, cells may be spaced out, and a board's four rows may
//! share a line.

use stickler_games::tetris::{ParseRowError, Row, Well};

use crate::io::{InputError, Line, Source, counted, quoted};
use crate::store::check_case_file;

/// Twenty times the number of different boards.
const MAX_BOARDS: usize = 1_000_000;

/// Reads the boards of a file. A file with no board is an error.
pub fn read_boards(source: &Source) -> Result<Vec<Well>, InputError> {
    check_case_file(source)?;
    let mut rows = source.lines().flat_map(rows);
    let mut boards = Vec::new();
    loop {
        let group: Vec<Line> = rows.by_ref().take(4).collect();
        let Some(first) = group.first() else { break };
        let error = |cause: String| source.error(first.number, cause);
        if group.len() == 4 && group.iter().all(|row| parse(row.text) == Err(ParseRowError::Full)) {
            if let Some(row) = rows.next() {
                return Err(source.error(row.number, "nothing may follow the closing board"));
            }
            break;
        }
        let parsed = group.iter().map(|row| {
            parse(row.text)
                .map_err(|cause| source.error(row.number, format!("{}: {cause}", quoted(row.text))))
        });
        let parsed: [Row; 4] = parsed.collect::<Result<Vec<_>, _>>()?.try_into().map_err(|_| {
            let found = counted(group.len(), "row");
            error(format!("the board is unfinished: it has {found}; expected 4"))
        })?;
        if boards.len() == MAX_BOARDS {
            return Err(error(format!("a file holds at most {MAX_BOARDS} boards")));
        }
        boards.push(Well::from_rows(parsed));
    }
    if boards.is_empty() {
        return Err(source.error(1, "holds no board; expected four rows of * and -"));
    }
    Ok(boards)
}

/// Splits a line that holds a whole board into its four rows. Any other line is one row.
fn rows(line: Line<'_>) -> Vec<Line<'_>> {
    let words: Vec<&str> =
        line.text.split([' ', '\t', '/']).filter(|w| !w.is_empty()).take(5).collect();
    let is_board = words.len() == 4 && words.iter().all(|word| word.chars().count() > 1);
    if is_board {
        words.into_iter().map(|text| Line { text, ..line }).collect()
    } else {
        vec![line]
    }
}

fn parse(row: &str) -> Result<Row, ParseRowError> {
    row.split_whitespace().collect::<String>().replace('#', "*").replace('.', "-").parse()
}
