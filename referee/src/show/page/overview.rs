//! The page of a run: what a comparison found, each bot's verdicts, scores and times, then
//! the failures, then the cases passed.

use maud::{Markup, html};

use super::plot::Axis;
use super::rows::{self, ReplayPages};
use super::scores::{self, Changes};
use super::{badge, document, masthead, sift};
use crate::io::text::{counted, printable};
use crate::record::results::{Header, Merged, Ratio, Tally};

const STYLE: &str = include_str!("overview.css");

/// The run as one HTML file. `pages` gives the links of the matches that it lists.
pub fn overview(run: &Merged, tally: &Tally, pages: &mut impl ReplayPages) -> String {
    if let Some((terms, standings)) = run.header.duel.zip(tally.standings()) {
        return super::duel::duel(run, terms, standings, pages);
    }
    let Header { game, selection, seed, limits, total, .. } = &run.header;
    let times = match limits.time_ms {
        Some(ms) => vec![("processor time", ms)],
        None => vec![("first turn", limits.first_turn_ms), ("later turns", limits.turn_ms)],
    };
    let mut facts = vec![("seed", seed.to_string())];
    facts.extend(times.into_iter().map(|(label, ms)| (label, format!("{ms} ms"))));
    facts.push(("memory", format!("{} MB", limits.memory_mb)));
    let outcome = tally.to_string();
    let findings = tally.findings();
    let axis = Axis::around(tally.summaries(), *limits);
    let ratios: Vec<Option<Ratio>> = [None].into_iter().chain(tally.ratios()).collect();
    let body = html! {
        (masthead(&format!("{game} run"), selection, &facts))
        main {
            section #outcome.card.failed[tally.failed() > 0] {
                @for finding in &findings { p { strong { (finding.sentence) } } }
                @if findings.is_empty() { p { strong { (outcome) } } } @else { p { (outcome) } }
                @if run.header.bots.len() > 1 {
                    p.quiet { "The verdicts differ on " (counted(tally.differing(), "case")) "." }
                }
                @if let Some(inputs) = tally.inputs() {
                    p.quiet { (counted(inputs, "different input")) " in " (counted(run.entries.len(), "case")) "." }
                }
                @if run.entries.len() < *total {
                    p.partial {
                        "Incomplete: the results hold " (run.entries.len()) " of the run's "
                        (total) " cases."
                    }
                }
            }
            @for changes in Changes::all(run, tally) { (changes.card(run, tally)) }
            div.bots {
                @for (index, summary) in tally.summaries().iter().enumerate() {
                    section.card.bot {
                        div { (bot(&run.header, tally, index, ratios[index])) }
                        @if summary.score.is_some() { (scores::plot(run, index)) }
                        (axis.plot("First turn", "turn", &summary.first_turn, limits.first_turn_ms))
                        (axis.plot("Later turns", "turn", &summary.later_turns, limits.turn_ms))
                        @if let Some(limit_ms) = limits.time_ms {
                            (axis.plot("Processor time", "case", &summary.cpu, limit_ms))
                        }
                    }
                }
            }
            (rows::sections(run, tally, pages))
        }
    };
    let script = Some(sift::SCRIPT).filter(|_| !run.entries.is_empty());
    document(&format!("{game}: {outcome}"), STYLE, script, body)
}

/// `ratio` is its time over the first bot's.
fn bot(header: &Header, tally: &Tally, index: usize, ratio: Option<Ratio>) -> Markup {
    let summary = &tally.summaries()[index];
    let totals = summary.common_figures.iter().rev().map(|(name, sum)| format!("{name} {sum}"));
    let totals: Vec<String> = totals.chain(tally.scope()).collect();
    let played = (summary.passed + summary.failed).max(1);
    html! {
        h2 {
            span {
                "Bot " @if header.bots.len() > 1 { (index + 1) " " }
                code { (printable(&header.bots[index])) }
            }
            // Rounded down, so that only a clean run reads 100.
            small {
                (format!("{:.1}% passed", (1000 * summary.passed / played) as f64 / 10.0))
                " (" (summary.passed) " of " (summary.passed + summary.failed) ")"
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
        @if let Some(score) = &summary.score {
            p.figures {
                "Score: " (score)
                @if let Some(scope) = tally.scope().filter(|_| score.groups().is_empty()) { ", " (scope) }
            }
        }
        ul.figures.quiet {
            @if !summary.common_figures.is_empty() { li { (printable(&totals.join(", "))) } }
            @if let Some(peak_kb) = summary.peak_memory_kb {
                li { "peak memory " (format!("{:.1} MB", peak_kb as f64 / 1024.0)) }
            }
            @if summary.retried > 0 { li { (counted(summary.retried, "timeout")) " retried" } }
            @if let Some(ratio) = ratio { li { "against bot 1: " (ratio) } }
        }
    }
}
