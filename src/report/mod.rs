//! Where a run's results go, whether it is live or read back: the terminal or JSON on stdout, a
//! results file, and JUnit XML.

mod cases;
mod table;

use std::fs::{self, File};
use std::io::{self, Stdout, Write};
use std::path::PathBuf;

use indicatif::ProgressBar;
use stickler_referee::results::{CaseRecords, Header, Junit, Shrunk, Tally, Writer};
use stickler_referee::text::printable;

use self::cases::CasePrinter;
use crate::output;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct ReportOptions {
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,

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
    /// Refuses outputs that would overwrite each other or one of the `inputs`.
    pub fn check(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let (results, junit) = (self.results.as_deref(), self.junit.as_deref());
        anyhow::ensure!(junit.is_none() || junit != results, "--results and --junit name one file");
        output::check("--results", results, inputs)?;
        output::check("--junit", junit, inputs)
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
    stdout: Output,
    results: Option<Writer<LateFile>>,
    junit: Option<(PathBuf, Junit)>,
}

enum Output {
    Text(CasePrinter),
    Json(Writer<Stdout>),
}

impl Report {
    pub fn start(header: &Header, options: &ReportOptions, listing: Listing) -> io::Result<Report> {
        let stdout = if options.json {
            note!("{}", title(header));
            Output::Json(Writer::new(io::stdout(), header)?)
        } else {
            say!("{}\n", title(header))?;
            Output::Text(CasePrinter::new(header, listing, options.verbose))
        };
        let results = options.results.clone().map(|path| LateFile { path, file: None });
        Ok(Report {
            header: header.clone(),
            tally: Tally::new(header.bots.len()),
            stdout,
            results: results.map(|file| Writer::new(file, header)).transpose()?,
            junit: options.junit.clone().map(|path| (path, Junit::new(header))),
        })
    }

    /// Reports a case. `evidence` has printable lines to show under each bot's failure.
    pub fn entry(
        &mut self,
        entry: &CaseRecords,
        evidence: &[String],
        bar: &ProgressBar,
    ) -> io::Result<()> {
        self.tally.add(entry);
        if let Some(results) = &mut self.results {
            results.entry(entry)?;
        }
        if let Some((_, junit)) = &mut self.junit {
            junit.add(entry);
        }
        if !entry.passed() {
            bar.set_message(format!("{} failed", self.tally.failed()));
        }
        match &mut self.stdout {
            Output::Json(writer) => bar.suspend(|| writer.entry(entry)),
            Output::Text(printer) => match printer.entry(entry, evidence) {
                Some(text) => bar.suspend(|| say!("{text}")),
                None => Ok(()),
            },
        }
    }

    pub fn shrunk(&mut self, shrunk: &Shrunk, evidence: &str) -> io::Result<()> {
        match &mut self.stdout {
            Output::Text(printer) => say!("{}", printer.shrunk(shrunk, evidence)),
            Output::Json(_) => Ok(()),
        }
    }

    /// Notes that cases are missing where only a program will look: in the JUnit file.
    pub fn cut_short(&mut self, why: &str) {
        if let Some((_, junit)) = &mut self.junit {
            junit.cut_short(why);
        }
    }

    /// Finishes every output, even if one of them fails.
    pub fn finish(self, shrunk: &[Shrunk]) -> io::Result<Tally> {
        let results = self.results.map_or(Ok(()), |results| results.finish(shrunk, &self.tally));
        let junit = self.junit.map_or(Ok(()), |(path, junit)| junit.save(&path));
        let stdout = match self.stdout {
            Output::Json(writer) => writer.finish(shrunk, &self.tally),
            Output::Text(printer) => {
                say!("{}{}", printer.end(), table::table(&self.header, &self.tally))
            }
        };
        results.and(junit).and(stdout).map(|()| self.tally)
    }
}

fn title(header: &Header) -> String {
    let Header { game, selection, seed, .. } = header;
    let shard = header.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let mut title = printable(&format!("{game}: {selection}, seed {seed}{shard}"));
    title.extend(header.about.iter().map(|line| format!("\nfound: {}", printable(line))));
    if let Some(time_ms) = header.limits.time_ms {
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

/// A file that is created by its first write, so a run that cannot start leaves an old one be.
struct LateFile {
    path: PathBuf,
    file: Option<File>,
}

impl LateFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(file) = &mut self.file {
            return file.write(bytes);
        }
        self.path.parent().map(fs::create_dir_all).transpose()?;
        self.file.insert(File::create(&self.path)?).write(bytes)
    }
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes).map_err(|e| {
            io::Error::new(e.kind(), format!("cannot write {}: {e}", self.path.display()))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
