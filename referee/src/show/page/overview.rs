//! The page of a run: each bot's verdicts and times, then the failures, then the cases passed.

use maud::{Markup, html};

use super::plot::Axis;
use super::rows::{self, ReplayPages};
use super::{badge, document, masthead};
use crate::io::text::{counted, printable};
use crate::record::results::{Header, Merged, Ratio, Summary, Tally};

const STYLE: &str = include_str!("overview.css");

/// The run as one HTML file. `pages` gives the links of the matches that it lists.
pub fn overview(run: &Merged, tally: &Tally, pages: &mut impl ReplayPages) -> String {
    let Header { game, selection, seed, limits, total, .. } = &run.header;
    let facts = [
        ("seed", seed.to_string()),
        ("first turn", format!("{} ms", limits.first_turn_ms)),
        ("later turns", format!("{} ms", limits.turn_ms)),
        ("memory", format!("{} MB", limits.memory_mb)),
    ];
    let outcome = tally.to_string();
    let axis = Axis::around(tally.summaries(), *limits);
    let ratios: Vec<Option<Ratio>> = [None].into_iter().chain(tally.ratios()).collect();
    let body = html! {
        (masthead(&format!("{game} run"), selection, &facts))
        main {
            section #outcome.card.failed[tally.failed() > 0] {
                p { strong { (outcome) } }
                @if run.header.bots.len() > 1 {
                    p.quiet { "The verdicts differ on " (counted(tally.differing(), "case")) "." }
                }
                @if run.entries.len() < *total {
                    p.partial {
                        "Incomplete: the results hold " (run.entries.len()) " of the run's "
                        (total) " cases."
                    }
                }
            }
            div.bots {
                @for (index, summary) in tally.summaries().iter().enumerate() {
                    section.card.bot {
                        div { (bot(&run.header, index, summary, ratios[index])) }
                        (axis.plot("First turn", &summary.first_turn, limits.first_turn_ms))
                        (axis.plot("Later turns", &summary.later_turns, limits.turn_ms))
                    }
                }
            }
            (rows::sections(run, pages))
        }
    };
    document(&format!("{game}: {outcome}"), STYLE, None, body)
}

/// `ratio` is its time over the first bot's.
fn bot(header: &Header, index: usize, summary: &Summary, ratio: Option<Ratio>) -> Markup {
    let played = (summary.passed + summary.failed).max(1);
    html! {
        h2 {
            span {
                "Bot " @if header.bots.len() > 1 { (index + 1) " " }
                code { (printable(&header.bots[index])) }
            }
        }
        svg.share aria-hidden="true" {
            rect width={ (100 * summary.passed / played) "%" } height="100%" {}
        }
        p.verdicts {
            @for (&verdict, count) in &summary.verdicts {
                span { (badge(verdict)) " " b { (count) } }
            }
        }
        ul.figures.quiet {
            @for (name, sum) in summary.figures.iter().rev() { li { (printable(name)) " " (sum) } }
            @if let Some(peak_kb) = summary.peak_memory_kb {
                li { "peak memory " (format!("{:.1} MB", peak_kb as f64 / 1024.0)) }
            }
            @if summary.retried > 0 { li { (counted(summary.retried, "timeout")) " retried" } }
            @if let Some(Ratio { mean, interval, .. }) = ratio {
                li {
                    (format!("{mean:.2}× the time of bot 1"))
                    @if let Some((low, high)) = interval {
                        (format!(" (95%: {low:.2} to {high:.2})"))
                    }
                }
            }
        }
    }
}
