//! Tetrasticks case files, which come in three forms:
//!
//! ```text
//! {"testIn": "XN\nZ 0 0 0 2|…"}     XN                 2
//!                                   Z 0 0 0 2|…        X N
//!                                                      13
//!                                                      Z 0 0 0 2
//!                                                      …
//! CodinGame's test file             the text in it     a first turn's input
//! ```

use serde::Deserialize;
use stickler_games::tetrasticks::{Move, Piece, Pieces, Position, TILING_PIECES};

use super::case::Case;
use super::round::parse_move;
use crate::builtin::cases::LineError;
use crate::io::source::{InputError, Line, Source};
use crate::io::text::{counted, quoted};
use crate::record::stored;

#[derive(Deserialize)]
struct TestFile {
    #[serde(rename = "testIn")]
    test_in: String,
}

/// Reads a legal position, which may be impossible to finish.
pub fn read_position(source: &Source) -> Result<Position, InputError> {
    Ok(read_case(source)?.0.position)
}

/// Reads a case, and also returns the number of its first line.
pub(super) fn read_case(source: &Source) -> Result<(Case, usize), InputError> {
    stored::check_case_file(source)?;
    if !source.looks_like_json() {
        let start = source.lines().next().map_or(1, |line| line.number);
        let case = parse(source).map_err(|(line, cause)| source.error(line, cause))?;
        return Ok((case, start));
    }
    let TestFile { test_in } = source.json()?;
    let line = 1 + source.json_text().lines().position(|l| l.contains("\"testIn\"")).unwrap_or(0);
    let case = parse(&Source::from_text("", &test_in));
    Ok((case.map_err(|(_, cause)| source.error(line, cause))?, line))
}

fn parse(source: &Source) -> Result<Case, LineError> {
    let mut lines = source.lines().peekable();
    let first = *lines.peek().ok_or((1, "is empty; expected the remaining pieces".to_owned()))?;
    let is_number = |line: &Line| line.text.bytes().all(|b| b.is_ascii_digit());
    // If no piece remains, the line of IDs is blank and skipped, so the next line comes here.
    let lists_pieces = |line: &Line| {
        !is_number(line)
            && line.text.split_whitespace().skip(1).all(|word| word.parse::<i32>().is_err())
    };

    let stated_remaining = lines.next_if(is_number);
    let listed = lines.next_if(lists_pieces);
    let order = listed.map_or(Ok(Vec::new()), pieces)?;
    check_count(stated_remaining, order.len(), "remaining piece")?;
    let stated_glued = stated_remaining.and_then(|_| lines.next_if(is_number));
    if stated_remaining.is_some() && stated_glued.is_none() {
        let line = lines.peek().or(listed.as_ref()).unwrap_or(&first).number;
        return Err((line, "expected the number of placed pieces after the remaining ones".into()));
    }

    let remaining: Pieces = order.iter().copied().collect();
    let mut position = Position::new(Pieces::ALL);
    for line in lines {
        for text in line.text.split('|').map(str::trim).filter(|text| !text.is_empty()) {
            glue(&mut position, remaining, text).map_err(|cause| (line.number, cause))?;
        }
    }
    let glued = position.moves().len();
    check_count(stated_glued, glued, "placed piece")?;
    if order.len() + glued != TILING_PIECES {
        let due = TILING_PIECES.saturating_sub(glued);
        let (given, free) =
            (counted(order.len(), "remaining piece"), counted(4 * due, "free edge"));
        let cause = format!("{given} cannot fill {free}: with {glued} glued, {due} must remain");
        return Err((listed.unwrap_or(first).number, cause));
    }
    Ok(Case { order, position: position.restricted_to(remaining) })
}

fn pieces(line: Line) -> Result<Vec<Piece>, LineError> {
    let mut order = Vec::new();
    for id in line.text.chars().filter(|&c| !c.is_whitespace() && c != ',') {
        let piece =
            Piece::try_from(id.to_ascii_uppercase()).map_err(|e| (line.number, e.to_string()))?;
        if order.contains(&piece) {
            return Err((line.number, format!("{piece} is repeated among the remaining pieces")));
        }
        order.push(piece);
    }
    Ok(order)
}

fn check_count(stated: Option<Line>, found: usize, noun: &str) -> Result<(), LineError> {
    match stated {
        Some(line) if line.text.parse() != Ok(found) => {
            let found = counted(found, noun);
            Err((line.number, format!("the count is {}, but it lists {found}", quoted(line.text))))
        }
        _ => Ok(()),
    }
}

fn glue(position: &mut Position, remaining: Pieces, text: &str) -> Result<(), String> {
    // One word too many is enough to refuse a line of any length.
    let words: Vec<&str> = text.split_whitespace().take(6).collect();
    let glued: Move = parse_move(&words.join(" ").to_ascii_uppercase())?;
    let piece = glued.piece();
    if remaining.contains(piece) {
        return Err(format!("{piece} is repeated: it is both glued and remaining"));
    }
    if !position.remaining().contains(piece) {
        return Err(format!("{piece} is repeated: it is glued twice"));
    }
    position.play(glued).map_err(|illegal| format!("{illegal} in \"{glued}\""))
}
