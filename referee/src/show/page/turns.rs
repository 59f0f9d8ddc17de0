//! The side panel of a replay's page: the current turn's input and output, and a list of all turns.

use maud::{Markup, html};

use super::exhibits::text_box;
use crate::io::duration;
use crate::model::{Ruling, Turn};
use crate::show::story::{excerpt, output, timing};

/// The most characters of a reply that the list repeats.
const LISTED_CHARS: usize = 40;

/// Every turn's text is in the page, but only turn `current` is visible.
pub fn panel(ruling: &Ruling, current: usize) -> Markup {
    let turns = || ruling.turns.iter().zip(1..);
    html! {
        aside {
            section.card.turn hidden[current != 0] {
                h2 { "Start" }
                p.quiet { "Nothing has been sent yet. Step forward, or pick a turn." }
            }
            @for (turn, number) in turns() {
                section.card.turn hidden[current != number] { (exchange(turn, number)) }
            }
            nav.card aria-label="Turns" {
                h2 { "Turns" small { "time against its limit" } }
                div #turns {
                    @for (turn, number) in turns() {
                        @let failed = ruling.fault().is_some() && number == ruling.turns.len();
                        (listed(turn, number, failed))
                    }
                }
            }
        }
    }
}

fn exchange(turn: &Turn, number: usize) -> Markup {
    let (output, is_reply) = output(turn);
    let text = |class: &str, title: &str, text: &str, absent: &str| {
        html! {
            h3 { (title) }
            @if text.is_empty() { p.quiet { (absent) } }
            @else { (text_box(class, class == "stderr", html! { (text) })) }
        }
    };
    html! {
        h2 { "Turn " (number) small { (timing(turn)) } }
        (meter(turn))
        (text("input", "Input", &excerpt(&turn.input), "None"))
        @match (is_reply, output.is_empty()) {
            (true, _) => (text("reply", "Reply", &output, "An empty line")),
            (false, true) => (text("reply", "Reply", "", "None came")),
            (false, false) => (text("reply", "Output that is no reply", &output, "")),
        }
        (text("stderr", "Stderr", &excerpt(&turn.stderr), "None"))
    }
}

fn listed(turn: &Turn, number: usize, failed: bool) -> Markup {
    let (output, is_reply) = output(turn);
    html! {
        button.failed[failed] type="button" {
            span { @if failed { "✕ " } (number) }
            @if is_reply {
                code { (output.chars().take(LISTED_CHARS).collect::<String>()) }
            } @else {
                em { "no reply" }
            }
            span { (duration(turn.time_us)) }
            (meter(turn))
        }
    }
}

/// A bar that is full at the turn's limit.
fn meter(turn: &Turn) -> Markup {
    let percent = turn.time_us as f64 / 10.0 / turn.limit_ms.max(1) as f64;
    html! {
        svg.meter.over[percent >= 100.0] role="img" aria-label=(timing(turn)) {
            rect width=(format!("{:.1}%", percent.clamp(1.0, 100.0))) height="100%" {}
        }
    }
}
