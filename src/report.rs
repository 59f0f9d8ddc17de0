//! The options that say where a run's results go.

use std::io;
use std::path::PathBuf;

use stickler_referee::run::Reporter;
use stickler_referee::show::terminal::Terminal;
use stickler_referee::show::{Json, Junit};
use stickler_referee::store::{Header, ResultsFile};

use crate::console::Stdout;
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

    pub fn reporters(&self, header: &Header) -> io::Result<Vec<Box<dyn Reporter>>> {
        let results = self.results.as_deref().map(ResultsFile::claim).transpose()?;
        let results = results.map(|file| Box::new(Json::new(file, true)) as _);
        let junit = self.junit.clone().map(|path| Box::new(Junit::new(path, header)) as _);
        let terminal: Box<dyn Reporter> = Box::new(Terminal::new(Stdout, self.json, self.verbose));
        Ok(results.into_iter().chain(junit).chain([terminal]).collect())
    }
}
