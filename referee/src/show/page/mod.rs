//! Web pages: a match to step through, and the overview of a run. Each is one file, which needs
//! no server and may not use the network.
//!
//! Other people's text is made printable and then escaped by the templates. Should that ever
//! fail, the page's policy still runs no script and applies no style but its own.

mod film;
mod overview;
mod plot;
mod replay;
mod rows;
mod turns;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

pub use overview::overview;
pub use replay::replay;
pub use rows::{Link, Match, ReplayPages};

use crate::engine::verdict::Verdict;
use crate::io::text::printable;

const STYLE: &str = include_str!("page.css");

/// A whole page around `body`, with `style` added to the common one.
fn document(title: &str, style: &str, script: Option<&str>, body: Markup) -> String {
    let style = [STYLE, style].concat();
    let allow =
        |source: &str| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)));
    let policy = format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; \
         style-src {}; script-src {}",
        allow(&style),
        script.map_or("'none'".to_owned(), allow),
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" data-format="1" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) " · Stickler" }
                // Without an icon, a browser asks the server for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(style)) }
            }
            body {
                (body)
                @if let Some(script) = script { script type="module" { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string() + "\n"
}

/// The top of a page: what it is, its name, and labelled facts.
fn masthead(kind: &str, name: &str, facts: &[(&str, String)]) -> Markup {
    html! {
        header {
            p.kind { "Stickler · " (printable(kind)) }
            h1 { (printable(name)) }
            dl.facts {
                @for (label, fact) in facts { div { dt { (label) } dd { (printable(fact)) } } }
            }
        }
    }
}

/// A verdict, with a sign that tells it without its colour.
fn badge(verdict: Verdict) -> Markup {
    let (class, sign) = if verdict == Verdict::Accepted { ("good", "✓") } else { ("bad", "✕") };
    html! { span.badge.(class) { span aria-hidden="true" { (sign) " " } (verdict) } }
}

/// Notes on a verdict, if there are any.
fn notes(notes: &[String]) -> Markup {
    html! { @if !notes.is_empty() { ul.notes { @for note in notes { li { (printable(note)) } } } } }
}
