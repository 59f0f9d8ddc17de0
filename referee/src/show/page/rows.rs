//! The cases of an overview: which of them are listed, and a row for each with its links.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::{badge, notes};
use crate::engine::verdict::Verdict;
use crate::io::text::{counted, duration, printable};
use crate::record::results::{CaseRecords, Merged, Record};

const MOST_FAILURES: usize = 500;
const MOST_PASSES: usize = 200;

/// All but these are encoded in a link, so no file name can pass for a scheme or a query.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// Makes the pages that an overview links to.
pub trait ReplayPages {
    /// The page of a match that the results say was saved at `path`.
    fn page(&mut self, path: &str, listed: Match) -> Link;
}

/// What the results say of a match, by which its replay can be told from another's.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Match<'a> {
    /// The game's name.
    pub game: &'a str,
    /// The bot's command.
    pub bot: &'a str,
    /// The reason for its failure.
    pub detail: Option<&'a str>,
}

/// A page's path from the overview's folder, or why there is no page.
pub type Link = Result<PathBuf, String>;

/// Some of the cases of one kind, and how many there are in all.
struct Listed<'a> {
    entries: Vec<&'a CaseRecords>,
    total: usize,
}

impl<'a> Listed<'a> {
    /// Each kind of failure gets its turn, so a common one cannot crowd out a rare one. Those on
    /// which the bots differ come first.
    fn failures(run: &'a Merged) -> Self {
        let mut seen: BTreeMap<Vec<Verdict>, usize> = BTreeMap::new();
        let mut ranked: Vec<(usize, &CaseRecords)> = Vec::new();
        for entry in run.entries.iter().filter(|entry| !entry.passed()) {
            let kind = entry.records().iter().map(|record| record.verdict).collect();
            ranked.push((*seen.entry(kind).and_modify(|count| *count += 1).or_default(), entry));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        let mut entries: Vec<&CaseRecords> =
            ranked.iter().take(MOST_FAILURES).map(|&(_, entry)| entry).collect();
        entries.sort_by_key(|entry| (!entry.differs(), entry.index));
        Listed { entries, total: ranked.len() }
    }

    /// The slowest first.
    fn passes(run: &'a Merged) -> Self {
        let mut entries: Vec<&CaseRecords> = run.entries.iter().filter(|e| e.passed()).collect();
        let total = entries.len();
        entries.sort_by_cached_key(|e| Reverse(e.records().iter().map(Record::time_us).max()));
        entries.truncate(MOST_PASSES);
        Listed { entries, total }
    }
}

/// The sections for shrunk cases, failures and passes.
pub fn sections(run: &Merged, pages: &mut impl ReplayPages) -> Markup {
    let mut rows = Rows { run, pages };
    html! {
        @if !run.shrunk.is_empty() { (rows.shrunk()) }
        (rows.section("failures", "Failures", &Listed::failures(run), "some of each verdict"))
        (rows.section("passes", "Passed, slowest first", &Listed::passes(run), "the slowest"))
    }
}

struct Rows<'a, P> {
    run: &'a Merged,
    pages: &'a mut P,
}

impl<P: ReplayPages> Rows<'_, P> {
    fn shrunk(&mut self) -> Markup {
        let run = self.run;
        html! {
            section #shrunk.card {
                h2 { "Shrunk failures" small { "the smallest cases found that fail alike" } }
                @for shrunk in run.shrunk.iter().take(MOST_FAILURES) {
                    article.case {
                        h3 { "from " (printable(&shrunk.from)) }
                        div.match {
                            div.story {
                                (printable(shrunk.detail.as_deref().unwrap_or_default()))
                                (repeat(shrunk.repeat.as_deref()))
                            }
                            (self.link(shrunk.replay.as_deref(), 0, shrunk.detail.as_deref()))
                        }
                    }
                }
            }
        }
    }

    /// `choice` says which are listed if not all are.
    fn section(&mut self, id: &str, title: &str, listed: &Listed, choice: &str) -> Markup {
        let Listed { entries, total } = listed;
        let records = entries.iter().flat_map(|entry| entry.records());
        let unsaved = records.clone().any(|record| !record.passed() && record.replay.is_none());
        html! {
            @if *total > 0 {
                section.card id=(id) {
                    h2 {
                        (title)
                        small {
                            @if entries.len() < *total { (entries.len()) " of " }
                            (counted(*total, "case"))
                            @if entries.len() < *total { ": " (choice) }
                        }
                    }
                    @if unsaved {
                        p.quiet {
                            "To see these played, add " code { "--replays DIR" } " to the run."
                        }
                    }
                    @for entry in entries {
                        article.case {
                            h3 { (printable(&entry.name)) }
                            @for (bot, record) in entry.records().iter().enumerate() {
                                (self.record(record, bot))
                            }
                        }
                    }
                }
            }
        }
    }

    fn record(&mut self, record: &Record, bot: usize) -> Markup {
        html! {
            div.match {
                div.ruling {
                    @if self.run.header.bots.len() > 1 { span.quiet { "bot " (bot + 1) " " } }
                    (badge(record.verdict))
                }
                div.story {
                    @match &record.detail {
                        Some(detail) => { "turn " (record.turns) ": " (printable(detail)) }
                        None => {
                            (counted(record.turns, "turn")) " in " (duration(record.time_us()))
                        }
                    }
                    @if record.retried { span.quiet { " (retried after a timeout)" } }
                    @if !record.notes.is_empty() || record.repeat.is_some() {
                        details {
                            summary {
                                @if record.notes.is_empty() { "Repeat it" } @else { "Notes" }
                            }
                            (notes(&record.notes))
                            (repeat(record.repeat.as_deref()))
                        }
                    }
                }
                (self.link(record.replay.as_deref(), bot, record.detail.as_deref()))
            }
        }
    }

    fn link(&mut self, path: Option<&str>, bot: usize, detail: Option<&str>) -> Markup {
        let header = &self.run.header;
        let listed = Match { game: &header.game, bot: &header.bots[bot], detail };
        html! {
            @match path.map(|path| self.pages.page(path, listed)) {
                Some(Ok(page)) => a.link href=(href(&page)) { "Replay" },
                Some(Err(cause)) => p.lost.quiet { "No replay: " (printable(&cause)) },
                None if detail.is_some() => span.link.quiet { "no replay saved" },
                None => {}
            }
        }
    }
}

fn repeat(command: Option<&str>) -> Markup {
    html! { @if let Some(command) = command { code.repeat { (printable(command)) } } }
}

/// A link that is relative, whatever the path holds.
fn href(page: &Path) -> String {
    let parts = page.iter().map(|part| percent_encode(part.as_encoded_bytes(), ENCODED));
    parts.fold(".".to_owned(), |href, part| format!("{href}/{part}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_becomes_a_scheme_a_host_or_a_fragment() {
        assert_eq!(
            href(Path::new("javascript:go()/é #1.html")),
            "./javascript%3Ago%28%29/%C3%A9%20%231.html"
        );
        assert_eq!(href(Path::new("//host/a")), "./%2F/host/a");
    }
}
