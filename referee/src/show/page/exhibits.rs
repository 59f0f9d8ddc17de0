//! Other people's text in boxes, and the page of a match that has nothing else to show.

use maud::{Markup, html};

use super::document::{Nearby, document, masthead, verdict};
use crate::io::{counted, printable, printable_lines};
use crate::model::{Evidence, Excerpt, Utterance};
use crate::show::story::{self, Recap};

const STYLE: &str = include_str!("exhibits.css");

/// A longer text is cut in its middle.
const MOST_BYTES: usize = 400_000;

/// The match as one HTML file, without a script.
pub fn recap(recap: &Recap, nearby: Nearby) -> String {
    let replay = recap.replay;
    let facts = [vec![("bot", story::bot(replay))], recap.facts()].concat();
    let body = html! {
        (nearby.links())
        (masthead(&format!("{} replay", replay.game), &replay.name, &facts))
        (verdict(replay.verdict, &recap.outcome(), &recap.notes(), html! {}))
        main { @for evidence in recap.evidence() { (card(&evidence)) } }
    };
    document(&format!("{}: {}", replay.name, replay.verdict), STYLE, None, body)
}

fn card(evidence: &Evidence) -> Markup {
    let excerpt = evidence.excerpt();
    let Excerpt { title, text, from_end, more_bytes, .. } = &excerpt;
    let (class, shown) = match (evidence, excerpt.marked().map(|parts| parts.map(printable_breaks)))
    {
        (Evidence::Dialogue { lines, .. }, _) => ("dialogue", dialogue(lines)),
        (_, Some([before, marked, after])) => ("", html! { (before) mark { (marked) } (after) }),
        (_, None) => ("", html! { (abridged(text)) }),
    };
    html! {
        section.card.exhibit.wide[*from_end] {
            h2 { (printable(title)) }
            @if text.is_empty() { p.quiet { "Nothing" } } @else { (text_box(class, *from_end, shown)) }
            @if let Some(more) = more_bytes { p.quiet { "… " (counted(*more as usize, "more byte")) } }
        }
    }
}

/// Like `printable_lines`, but keeps a line break at the end.
fn printable_breaks(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable_lines)).join("\n")
}

/// A box that scrolls, by the keys too. It opens at its last line if it is read `from_end`.
pub fn text_box(class: &str, from_end: bool, text: Markup) -> Markup {
    html! { pre.(class).ending[from_end] tabindex="0" { samp { (text) } } }
}

/// Each line beside its speaker. A long dialogue is cut in its middle.
fn dialogue(lines: &[Utterance]) -> Markup {
    let fitting = |lines: &mut dyn Iterator<Item = &Utterance>| {
        let mut room = 0..MOST_BYTES / 2;
        lines.take_while(|it| room.nth(it.line.len() + "judge> ".len()).is_some()).count().max(1)
    };
    let (head, rest) = lines.split_at(fitting(&mut lines.iter()).min(lines.len()));
    let (cut, tail) = rest.split_at(rest.len().saturating_sub(fitting(&mut rest.iter().rev())));
    let line = format!("[… {} in the replay's file …]", counted(cut.len(), "more line"));
    let gap = (!cut.is_empty()).then_some(Utterance { speaker: None, line });
    html! {
        @for Utterance { speaker, line } in head.iter().chain(&gap).chain(tail) {
            @match speaker {
                Some(by) => span.(by.name()) { b { (by.name()) } " " (abridged(line)) },
                None => span.quiet { (abridged(line)) },
            }
        }
    }
}

/// The text as printable lines, cut in its middle if it is long.
pub fn abridged(text: &str) -> String {
    if text.len() <= MOST_BYTES {
        return printable_lines(text);
    }
    let boundary = |from| (from..).find(|&at| text.is_char_boundary(at)).unwrap_or(from);
    let (head, tail) = (boundary(MOST_BYTES / 2), boundary(text.len() - MOST_BYTES / 2));
    let cut = counted(tail - head, "more byte");
    let (head, tail) = (&text[..head], &text[tail..]);
    printable_lines(&format!("{head}\n[… {cut} in the replay's file …]\n{tail}"))
}
