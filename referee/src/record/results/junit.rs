//! Results as JUnit XML, which CI systems display: a suite for each bot, a test for each case.

use std::io;
use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{CaseRecords, Header};
use crate::io::files::write_whole_with;
use crate::io::text::printable;

/// Holds every case until it is saved, since the XML opens with the totals.
pub struct Junit {
    game: String,
    suites: Vec<TestSuite>,
}

impl Junit {
    /// No cases yet.
    pub fn new(header: &Header) -> Junit {
        let game = printable(&header.game);
        let suite = |bot: &String| {
            let mut suite = TestSuite::new(format!("{game}: {}", printable(bot)));
            suite.add_property(("format", "1")).add_property(("seed", &*header.seed.to_string()));
            suite
        };
        Junit { suites: header.bots.iter().map(suite).collect(), game }
    }

    /// Adds a case.
    pub fn add(&mut self, entry: &CaseRecords) {
        for (suite, record) in self.suites.iter_mut().zip(entry.records()) {
            let mut status = TestCaseStatus::success();
            if !record.passed() {
                let detail = record.detail.as_deref().unwrap_or_default();
                let lines = record.detail.iter().chain(&record.notes).chain(&record.repeat);
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status
                    .set_type(record.verdict.to_string())
                    .set_message(printable(detail))
                    .set_description(lines.map(|line| printable(line) + "\n").collect::<String>());
            }
            let mut test = TestCase::new(printable(&entry.name), status);
            test.set_classname(&self.game).set_time(Duration::from_micros(record.time_us()));
            suite.add_test_case(test);
        }
    }

    /// Adds an error, so that a run with cases missing does not read as a pass.
    pub fn cut_short(&mut self, why: &str) {
        for suite in &mut self.suites {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(why);
            suite.add_test_case(TestCase::new("the rest of the run", status));
        }
    }

    /// Writes the file.
    pub fn save(self, path: &Path) -> io::Result<()> {
        let mut report = Report::new("stickler");
        report.add_test_suites(self.suites);
        write_whole_with(path, |file| {
            let mut output = io::BufWriter::new(file);
            report.serialize(&mut output).map_err(io::Error::other)?;
            io::Write::flush(&mut output)
        })
    }
}
