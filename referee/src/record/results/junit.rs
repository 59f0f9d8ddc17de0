//! Results as JUnit XML, which CI systems display: a suite for each bot, a test for each case.
//!
//! The file follows `junit-10.xsd` of Jenkins' xUnit plugin, which refuses any other attribute.

use std::io;
use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{CaseRecords, Header};
use crate::io::files::write_whole;
use crate::io::text::{printable, printable_command};

/// Holds every case until it is saved, since the XML opens with the totals.
pub struct Junit {
    game: String,
    suites: Vec<TestSuite>,
}

impl Junit {
    /// No cases yet.
    pub fn new(header: &Header) -> Junit {
        let game = printable(&header.game);
        // A duel is one suite, whose failures are the bots' faults.
        let bots = header.duel.map_or(header.bots.clone(), |_| vec![header.bots.join(" against ")]);
        let suite = |(index, bot): (usize, &String)| {
            let name = format!("{game}: {bot}");
            let mut suite = TestSuite::new(marked(&name, index, bots.len()));
            suite.add_property(("format", "1")).add_property(("seed", &*header.seed.to_string()));
            suite.set_time(Duration::ZERO);
            suite
        };
        Junit { suites: bots.iter().enumerate().map(suite).collect(), game }
    }

    /// Adds a case.
    pub fn add(&mut self, case: &CaseRecords) {
        for (bot, record) in case.records().iter().enumerate().take(self.suites.len()) {
            let mut status = TestCaseStatus::success();
            if !record.passed() {
                let detail = record.detail.as_deref().unwrap_or_default();
                let lines = record.detail.iter().chain(&record.notes).map(|line| printable(line));
                let lines = lines.chain(record.repeat.as_deref().map(printable_command));
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status
                    .set_type(record.verdict.to_string())
                    .set_message(printable(detail))
                    .set_description(lines.map(|line| line + "\n").collect::<String>());
            }
            self.add_test(bot, &case.name, status, Duration::from_micros(record.time_us()));
        }
    }

    /// Adds an error, so that a run with cases missing does not read as a pass.
    pub fn cut_short(&mut self, why: &str) {
        for bot in 0..self.suites.len() {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(why);
            self.add_test(bot, "the rest of the run", status, Duration::ZERO);
        }
    }

    fn add_test(&mut self, bot: usize, name: &str, status: TestCaseStatus, time: Duration) {
        let mut test = TestCase::new(marked(name, bot, self.suites.len()), status);
        test.set_classname(&self.game).set_time(time);
        let suite = &mut self.suites[bot];
        suite.time = suite.time.map(|sum| sum.saturating_add(time));
        suite.add_test_case(test);
    }

    /// Writes the file.
    pub fn save(self, path: &Path) -> io::Result<()> {
        let mut report = Report::new("stickler");
        let times = self.suites.iter().filter_map(|suite| suite.time);
        report.set_time(times.fold(Duration::ZERO, Duration::saturating_add));
        let xml = report.add_test_suites(self.suites).to_string().map_err(io::Error::other)?;
        // The first is on `<testsuites>`, where the library always puts it and the schema has none.
        write_whole(path, xml.replacen(r#" skipped="0""#, "", 1))
    }
}

/// CI systems know a test by its name alone, so in a comparison the name tells the bot.
fn marked(name: &str, bot: usize, bots: usize) -> String {
    printable(name) + &if bots > 1 { format!(" [bot {}]", bot + 1) } else { String::new() }
}
