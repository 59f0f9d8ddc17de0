//! Cases as text: a line for each that is listed, with the story of a failure under it.

use super::style::{BAD, GOOD, WARN};
use super::table::{table, title};
use crate::io::{
    counted, duration, indented, printable, printable_command, printable_lines, quoted,
};
use crate::model::{Evidence, Turn};
use crate::run::{Event, Outcome};
use crate::show::view::bot_name;
use crate::store::{Bout, CaseRecords, Header, Kept, Record, Shrunk};

/// The longest run in which every case is listed without `--verbose`.
const LONGEST_LIST: usize = 500;

/// The most failures that are told without `--verbose`. Comparisons count those apart where the
/// bots differ, since they are what a comparison is for.
const FAILURES_TOLD: usize = 20;

/// The most lines that are shown of a piece of evidence.
const EVIDENCE_LINES: usize = 12;

#[derive(Default)]
pub(super) struct CasePrinter {
    verbose: bool,
    lists_passes: bool,
    /// Failures seen, on which the bots agree and on which they differ.
    failures: [usize; 2],
    /// Whether the text so far lacks a blank line at its end.
    needs_space: bool,
}

impl CasePrinter {
    pub fn new(verbose: bool) -> CasePrinter {
        CasePrinter { verbose, ..CasePrinter::default() }
    }

    /// The event's text, without the last line ending, if it gets any.
    pub fn text(&mut self, header: &Header, event: &Event) -> Option<String> {
        let text = match *event {
            Event::Started { has_random, .. } => {
                self.lists_passes = self.verbose || !has_random && header.total <= LONGEST_LIST;
                title(header) + "\n"
            }
            Event::Played { case, outcomes, .. } => return self.case(header, case, outcomes),
            Event::Shrunk(
                Shrunk { from, detail, bytes_before, bytes_after, notes, kept, .. },
                outcome,
            ) => {
                let bytes = bytes_before.zip(*bytes_after).filter(|(before, after)| after < before);
                let bytes =
                    bytes.map(|(before, after)| format!("{before} bytes before, {after} now"));
                let story = story(&[bytes.as_slice(), notes].concat(), outcome, kept);
                let (from, detail) = (printable(from), printable(detail.as_deref()?));
                format!("{WARN}shrunk{WARN:#} from {from}: {detail}\n{story}")
            }
            Event::Smallest { name, bytes, record, outcome } => {
                let (name, detail) = (printable(name), printable(record.detail.as_deref()?));
                let bytes = counted(bytes as usize, "byte");
                let story = story(&record.notes, Some(outcome), &record.kept);
                format!("{WARN}smallest{WARN:#} is {name}, of {bytes}: {detail}\n{story}")
            }
            Event::Note(remark) => format!("note: {}\n", printable_lines(remark)),
            // Figures of nothing would only hide why the run was cut short.
            Event::Ended { summary, error, .. } if error.is_none() || summary.played() > 0 => {
                let untold: usize =
                    self.failures.iter().map(|seen| seen.saturating_sub(FAILURES_TOLD)).sum();
                let count = counted(untold, "more failure");
                let more = format!("… and {count}; --verbose tells them all\n\n");
                (if untold > 0 && !self.verbose { more } else { String::new() })
                    + &table(header, summary)
            }
            _ => return None,
        };
        Some(if std::mem::take(&mut self.needs_space) { format!("\n{text}") } else { text })
    }

    fn case(&mut self, run: &Header, case: &CaseRecords, outcomes: &[Outcome]) -> Option<String> {
        let failures = &mut self.failures[usize::from(case.differs())];
        *failures += usize::from(!case.passed());
        let is_told = !case.passed() && (self.verbose || *failures <= FAILURES_TOLD);
        let retried = case.records().iter().any(|record| record.retried);
        if !(is_told || self.lists_passes || (retried && case.passed())) {
            return None;
        }
        let mut text = String::new();
        for (index, record) in case.records().iter().enumerate() {
            let bot = (case.records().len() > 1).then(|| format!(" [{}]", bot_name(run, index)));
            text += &headline(&(printable(&case.name) + &bot.unwrap_or_default()), record);
            if is_told && !record.passed() {
                text += &story(&record.notes, outcomes.get(index), &record.kept);
            }
        }
        self.needs_space = !is_told;
        Some(if is_told { text } else { text.trim_end().to_owned() })
    }
}

fn headline(name: &str, record: &Record) -> String {
    let (style, verdict) = (if record.passed() { GOOD } else { BAD }, record.verdict.to_string());
    if let Some(bout @ Bout { seed, .. }) = &record.bout {
        let word = if record.passed() { "played" } else { &verdict };
        let detail = String::from_iter(
            record.detail.iter().map(|detail| format!("; {}", printable(detail))),
        );
        let result = bout.result();
        return format!("{style}{word:<12}{style:#}  {name:<12}  seed {seed}: {result}{detail}\n");
    }
    let (time, has_turns) = (duration(record.time_us()), record.cpu_us.is_none());
    let story = match &record.detail {
        Some(detail) if has_turns => format!("turn {}: {detail}", record.turns),
        Some(detail) => detail.clone(),
        None if has_turns => {
            let figures = record.figures.iter().rev().map(|(name, count)| match count {
                Some(count) => format!(", {name} {count}"),
                None => format!(", no {name}"),
            });
            format!("{} in {time}{}", counted(record.turns, "turn"), String::from_iter(figures))
        }
        None => {
            let score = record.score.iter().map(|score| format!(", score {score}"));
            let relative =
                record.relative.iter().map(|it| format!(", relative {:.2}%", 100.0 * it.value()));
            time + &String::from_iter(score.chain(relative))
        }
    };
    let retried = match (record.retried, record.passed()) {
        (true, true) => " (timed out at first; passed when retried alone)",
        (true, false) => " (retried alone)",
        (false, _) => "",
    };
    format!("{style}{verdict:<12}{style:#}  {name:<20}  {}{retried}\n", printable(&story))
}

/// What stands under a failure: its notes, its evidence, and where to find it again.
fn story(notes: &[String], outcome: Option<&Outcome>, kept: &Kept) -> String {
    let mut text = String::from_iter(notes.iter().map(|note| printable(note) + "\n"));
    text.extend(outcome.filter(|it| it.is_shown).map(evidence));
    text.extend(
        kept.repeat.iter().map(|command| format!("repeat: {}\n", printable_command(command))),
    );
    text.extend(kept.replay.iter().map(|path| format!("replay: {}\n", printable(path))));
    indented(&text)
}

/// The last reply, the state, the judge's evidence and the end of stderr.
fn evidence(Outcome { ruling, case, .. }: &Outcome) -> String {
    let mut text = String::new();
    if ruling.earlier > 0 {
        let earlier = counted(ruling.earlier, "earlier case");
        text += &format!(
            "it fails only after {earlier} in the same process: look for state left over\n"
        );
    }
    if let Some(reply) = ruling.turns.last().filter(|turn| !turn.closing).and_then(Turn::reply) {
        text += &format!("reply: {}\n", quoted(reply));
    }
    if !ruling.drawing.is_empty() {
        text += &format!("\n{}\n", indented(&ruling.drawing));
    }
    let stderr = Evidence::last_words(
        "stderr",
        &String::from_iter(ruling.turns.iter().map(|turn| &*turn.stderr)),
    );
    text.extend(ruling.evidence.iter().chain(&stderr).map(|it| it.excerpt().shown(EVIDENCE_LINES)));
    text.extend(
        case.iter().map(|case| format!("case:\n{}", indented(printable_lines(case).trim_end()))),
    );
    text
}
