//! Cases as text: a line for each that is listed, with the story of a failure under it.

use stickler_referee::results::{CaseRecords, Header, Record, Shrunk};
use stickler_referee::text::{counted, duration, indented, printable, printable_command};

use super::{Listing, bot_name};
use crate::console::{BAD, GOOD, WARN};

/// The longest run in which every case is listed without `--verbose`.
const LONGEST_LIST: usize = 500;

/// The most failures that are told without `--verbose`. Comparisons count those apart where the
/// bots differ, since they are what a comparison is for.
const FAILURES_TOLD: usize = 20;

pub struct CasePrinter {
    bots: Vec<String>,
    lists_passes: bool,
    verbose: bool,
    /// Failures seen, on which the bots agree and on which they differ.
    failures: [usize; 2],
    /// Whether the text so far ends in a blank line.
    spaced: bool,
}

impl CasePrinter {
    pub fn new(header: &Header, listing: Listing, verbose: bool) -> CasePrinter {
        CasePrinter {
            bots: (0..header.bots.len()).map(|index| bot_name(header, index)).collect(),
            lists_passes: verbose
                || (listing == Listing::EveryCase && header.total <= LONGEST_LIST),
            verbose,
            failures: [0; 2],
            spaced: true,
        }
    }

    /// The case's text, without the last line ending, if it gets any.
    pub fn case(&mut self, case: &CaseRecords, evidence: &[String]) -> Option<String> {
        let failures = &mut self.failures[usize::from(case.differs())];
        *failures += usize::from(!case.passed());
        let told = !case.passed() && (self.verbose || *failures <= FAILURES_TOLD);
        let retried = case.records().iter().any(|record| record.retried);
        if !(told || self.lists_passes || (retried && case.passed())) {
            return None;
        }
        let mut text = String::new();
        for (index, record) in case.records().iter().enumerate() {
            let bot = if case.records().len() > 1 {
                format!(" [{}]", self.bots[index])
            } else {
                String::new()
            };
            text += &headline(&(printable(&case.name) + &bot), record);
            if told && !record.passed() {
                let notes = lines(&record.notes);
                let evidence = evidence.get(index).map_or("", String::as_str);
                text += &indented(&(notes + evidence + &pointers(&record.repeat, &record.replay)));
            }
        }
        self.spaced = told;
        Some(if told { text } else { text.trim_end().to_owned() })
    }

    pub fn shrunk(&mut self, shrunk: &Shrunk, evidence: &str) -> String {
        let (from, detail) =
            (printable(&shrunk.from), shrunk.detail.as_deref().unwrap_or_default());
        let bytes =
            shrunk.bytes_before.zip(shrunk.bytes_after).filter(|(before, after)| after < before);
        let bytes = bytes.map(|(before, after)| format!("{before} bytes before, {after} now\n"));
        let story = indented(
            &(bytes.unwrap_or_default()
                + &lines(&shrunk.notes)
                + evidence
                + &pointers(&shrunk.repeat, &shrunk.replay)),
        );
        format!("{}{WARN}shrunk{WARN:#} from {from}: {}\n{story}", self.space(), printable(detail))
    }

    pub fn smallest(&mut self, name: &str, bytes: u64, record: &Record, evidence: &str) -> String {
        let detail = printable(record.detail.as_deref().unwrap_or_default());
        let story = lines(&record.notes) + evidence + &pointers(&record.repeat, &record.replay);
        let (name, bytes) = (printable(name), counted(bytes as usize, "byte"));
        format!(
            "{}{WARN}smallest{WARN:#} is {name}, of {bytes}: {detail}\n{}",
            self.space(),
            indented(&story)
        )
    }

    /// What stands between the cases and the table.
    pub fn end(mut self) -> String {
        let untold: usize =
            self.failures.iter().map(|seen| seen.saturating_sub(FAILURES_TOLD)).sum();
        let mut text = self.space().to_owned();
        if untold > 0 && !self.verbose {
            text +=
                &format!("… and {}; --verbose tells them all\n\n", counted(untold, "more failure"));
        }
        text
    }

    /// A blank line, unless the text so far ends in one.
    pub fn space(&mut self) -> &'static str {
        if std::mem::replace(&mut self.spaced, true) { "" } else { "\n" }
    }
}

fn headline(name: &str, record: &Record) -> String {
    if let Some(bout) = &record.bout {
        let (style, word) = if record.passed() {
            (GOOD, "played".into())
        } else {
            (BAD, record.verdict.to_string())
        };
        let detail = record
            .detail
            .as_ref()
            .map(|detail| format!("; {}", printable(detail)))
            .unwrap_or_default();
        return format!(
            "{style}{word:<12}{style:#}  {name:<12}  seed {}: {}{detail}\n",
            bout.seed,
            bout.result()
        );
    }
    let (style, story) = match &record.detail {
        Some(detail) if record.cpu_us.is_some() => (BAD, detail.clone()),
        None if record.cpu_us.is_some() => {
            let score = record.score.as_ref().map(|score| format!(", score {score}"));
            let relative = record.relative.as_ref().map(|relative| 100.0 * relative.value());
            let relative = relative.map(|percent| format!(", relative {percent:.2}%"));
            (
                GOOD,
                duration(record.time_us()) + &String::from_iter(score.into_iter().chain(relative)),
            )
        }
        Some(detail) => (BAD, format!("turn {}: {detail}", record.turns)),
        None => {
            let figures = record.figures.iter().rev().map(|(name, count)| match count {
                Some(count) => format!(", {name} {count}"),
                None => format!(", no {name}"),
            });
            let turns = counted(record.turns, "turn");
            (
                GOOD,
                format!("{turns} in {}{}", duration(record.time_us()), figures.collect::<String>()),
            )
        }
    };
    let retried = match (record.retried, record.passed()) {
        (true, true) => " (timed out at first; passed when retried alone)",
        (true, false) => " (retried alone)",
        (false, _) => "",
    };
    format!("{style}{:<12}{style:#}  {name:<20}  {}{retried}\n", record.verdict, printable(&story))
}

fn lines(notes: &[String]) -> String {
    notes.iter().map(|note| printable(note) + "\n").collect()
}

fn pointers(repeat: &Option<String>, replay: &Option<String>) -> String {
    let repeat = repeat.iter().map(|command| format!("repeat: {}\n", printable_command(command)));
    repeat.chain(replay.iter().map(|path| format!("replay: {}\n", printable(path)))).collect()
}
