//! `stickler report`: saved results, merged and printed.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use indicatif::ProgressBar;
use stickler_referee::results::Merged;

use crate::pages::overview;
use crate::report::{Listing, Report, ReportOptions};
use crate::status::Status;
use crate::{console, output};

/// The most missing shards that an error names.
const NAMED: usize = 20;

/// Merge and print results that were saved with --results
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler report run.json
  stickler report run.json -o run.html
  stickler report part1.json part2.json --junit all.xml")]
pub struct Args {
    /// One run's results, or those of its shards; - is standard input
    #[arg(value_name = "RESULTS", required = true)]
    files: Vec<PathBuf>,

    /// Write an overview page, and a page for each of its replays in the folder PAGE-replays
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,

    /// Where the run's replays are now, if they have moved
    #[arg(long, value_name = "DIR", requires = "output")]
    replays: Option<PathBuf>,

    #[command(flatten)]
    options: ReportOptions,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    output::check("-o", args.output.as_deref(), &args.files)?;
    args.options.check(&args.files)?;
    let merged = Merged::read(&args.files)?;
    let mut report = Report::start(&merged.header, &args.options, Listing::Failures)?;
    let bar = ProgressBar::hidden();
    merged.entries.iter().try_for_each(|entry| report.entry(entry, &[], &bar))?;
    merged.shrunk.iter().try_for_each(|shrunk| report.shrunk(shrunk, ""))?;
    let (played, total) = (merged.entries.len(), merged.header.total);
    let shortfall =
        format!("the run is incomplete: the results hold {played} of its {total} cases");
    if played < total {
        report.cut_short(&shortfall);
    }
    let tally = report.finish(&merged.shrunk)?;
    let passed = tally.failed() == 0;
    if let Some(page) = &args.output {
        let beside_results = args.files.iter().filter_map(|file| file.parent());
        let folders: Vec<&Path> =
            args.replays.as_deref().into_iter().chain(beside_results).collect();
        overview::save(page, &merged, &tally, &folders)?;
    }

    let named: Vec<String> = merged.missing.iter().take(NAMED).map(ToString::to_string).collect();
    match merged.missing.len() {
        0 => {}
        1 => bail!("shard {} is missing", named[0]),
        2..=NAMED => bail!("shards {} are missing", named.join(", ")),
        count => bail!("shards {} and {} more are missing", named.join(", "), count - NAMED),
    }
    if played < total {
        // A CI matrix must not pass because one of its jobs was cut short.
        ensure!(!(passed && (merged.sharded || played == 0)), shortfall);
        console::warn(shortfall);
    }
    Ok(Status::success_if(passed))
}
