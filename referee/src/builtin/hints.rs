//! The usual causes of a failure that have nothing to do with the game: buffers, limits, stray
//! blanks and stray lines. A cause is named only if the turn shows signs of it.

use super::game::{Game, Round};
use crate::engine::turn::{Event, Turn};
use crate::engine::verdict::{Fault, Verdict};
use crate::io::text::quoted;

/// Gives hints about the last of `turns`, which ended `round` in `fault`.
pub(super) fn hints<G: Game>(turns: &[Turn], round: &G::Round, fault: &Fault) -> Vec<String> {
    let Some((turn, earlier)) = turns.split_last() else { return Vec::new() };
    let Some(line) = turn.reply() else {
        return [arrival(turn), later_limit(turn)].into_iter().flatten().collect();
    };
    let is_malformed = fault.verdict == Verdict::Malformed;
    if is_malformed && let Some(hint) = stray_blank(line, round) {
        return vec![hint];
    }
    let is_prose = is_malformed && !looks_like_a_reply(line);
    let extra = if turn.early && (is_prose || !G::FORESEEABLE) {
        Some("this was printed before its turn began: an extra line counts as the next reply")
    } else if G::FORESEEABLE && earlier.last().and_then(Turn::reply) == Some(line) {
        Some("this repeats the previous reply: an extra line counts as the next reply")
    } else {
        None
    };
    let debug = "every line on stdout is a reply: if this is debug text, it belongs on stderr";
    extra.into_iter().chain(is_prose.then_some(debug)).map(str::to_owned).collect()
}

/// Describes what the bot sent, if it did not send a whole line in time.
fn arrival(turn: &Turn) -> Option<String> {
    let (Event::Timeout { partial } | Event::Ended { partial, .. }) = &turn.event else {
        return None;
    };
    let timed_out = matches!(turn.event, Event::Timeout { .. });
    if partial.is_empty() {
        let flush = "nothing ever arrived: if the bot did print a reply, flush stdout after it, \
                     or start a C program with `stdbuf -oL`";
        (timed_out && turn.first).then(|| flush.to_owned())
    } else if partial.trim_ascii().is_empty() {
        Some("only blanks arrived".to_owned())
    } else if let Some(line) = partial.strip_suffix('\n') {
        Some(format!("{} arrived too late", quoted(line)))
    } else {
        Some(format!("{} arrived with no line ending, so it is no reply", quoted(partial)))
    }
}

fn later_limit(turn: &Turn) -> Option<String> {
    let is_late = matches!(turn.event, Event::Timeout { .. }) && !turn.first;
    is_late.then(|| format!("after its first reply, a bot has {} ms for each turn", turn.limit_ms))
}

/// Names the stray blank in a malformed `line`, if the line would be well formed without it.
fn stray_blank(line: &str, round: &impl Round) -> Option<String> {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
    let words: Vec<&str> = line.split(is_blank).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        return Some("an empty line is a reply too: print no extra line ending".to_owned());
    }
    if round.clone().reply(&words.join(" ")).is_err_and(|f| f.verdict == Verdict::Malformed) {
        return None;
    }
    let odd = |c: &char| is_blank(*c) && *c != ' ';
    let odd = line.chars().filter(odd).max_by_key(|c| !c.is_ascii());
    let blank = match odd {
        Some('\t') => "a tab".to_owned(),
        Some('\u{feff}') => "a byte-order mark (U+FEFF)".to_owned(),
        Some(c @ ('\u{a0}' | '\u{2007}' | '\u{202f}')) => {
            format!("a no-break space (U+{:04X})", u32::from(c))
        }
        Some(c) => format!("an unusual blank (U+{:04X})", u32::from(c)),
        None if line.ends_with(' ') => "a trailing space".to_owned(),
        None if line.starts_with(' ') => "a leading space".to_owned(),
        None => "a doubled space".to_owned(),
    };
    Some(format!("the reply has {blank}: put one plain space between its parts, and none around"))
}

/// Whether every word of `line` could occur in a reply of one of the games.
fn looks_like_a_reply(line: &str) -> bool {
    let fits = |word: &str| {
        word.len() == 1 || word.parse::<f64>().is_ok() || word.eq_ignore_ascii_case("none")
    };
    line.split_whitespace().all(fits)
}
