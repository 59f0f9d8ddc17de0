//! Other people's text in boxes, and the page of a match that has nothing else to show.

use maud::{Markup, html};

use super::{Nearby, document, masthead, verdict};
use crate::engine::ruling::Exhibit;
use crate::io::text::{counted, printable, printable_lines};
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
        main { @for exhibit in recap.exhibits() { (card(exhibit)) } }
    };
    document(&format!("{}: {}", replay.name, replay.verdict), STYLE, None, body)
}

fn card(exhibit: &Exhibit) -> Markup {
    let Exhibit { title, text, from_end, more_bytes, .. } = exhibit;
    let is_dialogue = title.starts_with("dialogue");
    let shown = match exhibit.marked().map(|parts| parts.map(printable_breaks)) {
        Some([before, marked, after]) => html! { (before) mark { (marked) } (after) },
        None => html! { (abridged(text)) },
    };
    html! {
        section.card.exhibit.wide[is_dialogue || *from_end] {
            h2 { (printable(title)) }
            @if text.is_empty() { p.quiet { "Nothing" } }
            @else if is_dialogue { (text_box("dialogue", *from_end, dialogue(&abridged(text)))) }
            @else { (text_box("", *from_end, shown)) }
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

/// Each line beside its speaker. One without a speaker is the referee's, such as the mark of a cut.
fn dialogue(text: &str) -> Markup {
    html! {
        @for line in text.lines() {
            @match line.split_once("> ") {
                Some((by @ ("judge" | "bot"), said)) => span.(by) { b { (by) } " " (said) },
                _ => span.quiet { (line) },
            }
        }
    }
}

/// Printable lines.
pub fn abridged(text: &str) -> String {
    if text.len() <= MOST_BYTES {
        return printable_lines(text);
    }
    let boundary = |from| (from..).find(|&at| text.is_char_boundary(at)).unwrap_or(from);
    let (head, tail) = (boundary(MOST_BYTES / 2), boundary(text.len() - MOST_BYTES / 2));
    // A line that lost its start would have lost its speaker.
    let next_line = text[tail..].trim_end().find('\n');
    let tail = next_line.map_or(tail, |end| tail + end + 1);
    let cut = counted(tail - head, "more byte");
    let (head, tail) = (&text[..head], &text[tail..]);
    printable_lines(&format!("{head}\n[… {cut} in the replay's file …]\n{tail}"))
}
