//! Where a run's results go, whether it is live or read back: the terminal or JSON on stdout, a
//! results file, and JUnit XML.

mod cases;
mod file;
mod standings;
mod table;

use std::io::{self, Stdout};
use std::path::PathBuf;

use indicatif::ProgressBar;
use stickler_referee::results::{CaseRecords, Header, Junit, Record, Shrunk, Tally, Writer};
use stickler_referee::text::{printable, printable_lines};

use self::cases::CasePrinter;
use self::file::ResultsFile;
use crate::output::{Kind, Output};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct ReportOptions {
    /// Print one JSON object instead of text
    #[arg(long)]
    pub json: bool,

    /// List every case, however many there are
    #[arg(short, long)]
    verbose: bool,

    /// Save the results in FILE as the run goes
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,

    /// Write JUnit XML to FILE
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl ReportOptions {
    pub fn outputs(&self) -> [Output<'_>; 2] {
        [
            Output { flag: "--results", path: self.results.as_deref(), kind: Kind::Growing },
            Output { flag: "--junit", path: self.junit.as_deref(), kind: Kind::Whole },
        ]
    }

    /// The same on the screen, with no file written.
    pub fn without_files(&self) -> ReportOptions {
        ReportOptions { results: None, junit: None, ..*self }
    }
}

/// Which cases get a line of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// Unless there are too many to read.
    EveryCase,
    Failures,
}

pub struct Report {
    header: Header,
    tally: Tally,
    cut_short: Option<String>,
    stdout: Form,
    results: Option<Writer<ResultsFile>>,
    junit: Option<(PathBuf, Junit)>,
}

enum Form {
    Text(CasePrinter),
    Json(Writer<Stdout>),
}

impl Report {
    pub fn start(header: &Header, options: &ReportOptions, listing: Listing) -> io::Result<Report> {
        let results = options.results.as_deref().map(ResultsFile::claim).transpose()?;
        let stdout = if options.json {
            note!("{}", title(header));
            Form::Json(Writer::new(io::stdout(), header)?)
        } else {
            say!("{}\n", title(header))?;
            Form::Text(CasePrinter::new(header, listing, options.verbose))
        };
        Ok(Report {
            header: header.clone(),
            tally: Tally::of(header),
            cut_short: None,
            stdout,
            results: results.map(|file| Writer::new(file, header)).transpose()?,
            junit: options.junit.clone().map(|path| (path, Junit::new(header))),
        })
    }

    /// Reports a case. `evidence` has printable lines to show under each bot's failure.
    pub fn case(
        &mut self,
        case: &CaseRecords,
        evidence: &[String],
        bar: &ProgressBar,
    ) -> io::Result<()> {
        self.tally.add(case);
        if let Some(results) = &mut self.results {
            results.entry(case)?;
        }
        if let Some((_, junit)) = &mut self.junit {
            junit.add(case);
        }
        if let Some(standings) = self.tally.standings().filter(|_| !bar.is_hidden()) {
            bar.set_message(standings::brief(standings));
        } else if !case.passed() {
            bar.set_message(format!("{} failed", self.tally.failed()));
        }
        match &mut self.stdout {
            Form::Json(writer) => bar.suspend(|| writer.entry(case)),
            Form::Text(printer) => match printer.case(case, evidence) {
                Some(text) => bar.suspend(|| say!("{text}")),
                None => Ok(()),
            },
        }
    }

    /// The figures so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn shrunk(&mut self, shrunk: &Shrunk, evidence: &str) -> io::Result<()> {
        match &mut self.stdout {
            Form::Text(printer) => say!("{}", printer.shrunk(shrunk, evidence)),
            Form::Json(_) => Ok(()),
        }
    }

    /// Shows the failure with the shortest input.
    pub fn smallest(
        &mut self,
        name: &str,
        bytes: u64,
        record: &Record,
        evidence: &str,
    ) -> io::Result<()> {
        match &mut self.stdout {
            Form::Text(printer) => say!("{}", printer.smallest(name, bytes, record, evidence)),
            Form::Json(_) => Ok(()),
        }
    }

    /// Closes every output after an error. A run that could not start leaves older files alone.
    pub fn abandon(mut self, error: &str) {
        if self.tally.passed() + self.tally.failed() > 0 {
            self.cut_short(error);
            let _ = self.finish(&[]);
        }
    }

    /// Says something that is no result, where the results are if those are text.
    pub fn remark(&mut self, remark: &str) -> io::Result<()> {
        let remark = format!("note: {}", printable_lines(remark));
        match &mut self.stdout {
            Form::Text(printer) => say!("{}{remark}\n", printer.space())?,
            Form::Json(_) => note!("{remark}"),
        }
        Ok(())
    }

    /// Notes why cases are missing, for the programs that read the JSON and the JUnit file.
    pub fn cut_short(&mut self, why: &str) {
        self.cut_short = Some(why.to_owned());
        if let Some((_, junit)) = &mut self.junit {
            junit.cut_short(why);
        }
    }

    /// Finishes every output, even if one of them fails.
    pub fn finish(self, shrunk: &[Shrunk]) -> io::Result<Tally> {
        let why = self.cut_short.as_deref();
        let results =
            self.results.map_or(Ok(()), |results| results.finish(shrunk, &self.tally, why));
        let junit = self.junit.map_or(Ok(()), |(path, junit)| junit.save(&path));
        let stdout = match self.stdout {
            Form::Json(writer) => {
                crate::console::mark_stdout_used();
                writer.finish(shrunk, &self.tally, why)
            }
            // Figures of nothing would only hide the cause.
            Form::Text(_)
                if self.cut_short.is_some() && self.tally.passed() + self.tally.failed() == 0 =>
            {
                Ok(())
            }
            Form::Text(printer) => {
                let table = match self.tally.standings() {
                    Some(standings) => standings::table(&self.header, standings),
                    None => table::table(&self.header, &self.tally),
                };
                say!("{}{table}", printer.end())
            }
        };
        results.and(junit).and(stdout).map(|()| self.tally)
    }
}

/// What a run opens by saying.
pub fn title(header: &Header) -> String {
    let Header { game, selection, seed, .. } = header;
    let shard = header.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let rules = header.rules.as_ref().map(|rules| format!(" ({rules})")).unwrap_or_default();
    let mut title = printable(&format!("{game}{rules}: {selection}, seed {seed}{shard}"));
    title.extend(header.about.iter().map(|line| format!("\nfound: {}", printable(line))));
    if let Some(time_ms) = header.limits.time_ms.filter(|_| header.duel.is_none()) {
        let memory_mb = header.limits.memory_mb;
        title +=
            &format!("\nlimits: {time_ms} ms of processor time and {memory_mb} MB for each case");
    }
    for (index, bot) in header.bots.iter().enumerate() {
        title += &format!("\n{}: {}", bot_name(header, index), printable(bot));
    }
    title
}

/// `bot`, or `bot 2` in a comparison.
fn bot_name(header: &Header, index: usize) -> String {
    if header.bots.len() == 1 { "bot".to_owned() } else { format!("bot {}", index + 1) }
}
