//! `stickler example`: the checkout's `examples/`, for those who have only the program.
//!
//! An example is a folder in `examples/` or `examples/problems/`. It is written at that same path,
//! so the manual's commands work as they stand. Its row in `examples/README.md` describes it.

use std::fs;
use std::path::Path;

use clap::builder::PossibleValuesParser;
use stickler_referee::files::write_whole;

use crate::status::Status;

/// The files of examples/, as `(path, contents)`, in the order of their paths.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
const INDEX: &str = include_str!("../../examples/README.md");

/// Write out a starter bot, the 1010 adapter or an example problem
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler example         lists them
  stickler example 1010    writes examples/1010, and leaves any file that is there as it is")]
pub struct Args {
    /// Which one [default: list them]
    #[arg(value_parser = PossibleValuesParser::new(examples().iter().map(|it| it.name)))]
    name: Option<String>,
}

#[derive(PartialEq)]
struct Example {
    name: &'static str,
    folder: &'static str,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let examples = examples();
    if let Some(example) = examples.iter().find(|it| args.name.as_deref() == Some(it.name)) {
        example.write()?;
        say!("\n{}. Try:\n  {}", example.summary(), example.command())?;
    } else {
        let width = examples.iter().map(|it| it.name.len()).max().unwrap_or_default();
        for example in &examples {
            say!("{:width$}  {}", example.name, example.summary())?;
        }
        note!("\n`stickler example NAME` writes one out, below ./examples");
    }
    Ok(Status::Success)
}

/// The games, and then the problems.
fn examples() -> Vec<Example> {
    let mut examples = Vec::from_iter(FILES.iter().filter_map(|(path, _)| Example::holding(path)));
    examples.dedup();
    examples.sort_by_key(|it| it.folder.matches('/').count());
    examples
}

impl Example {
    fn holding(path: &'static str) -> Option<Example> {
        let below = path.strip_prefix("examples/problems/").or(path.strip_prefix("examples/"))?;
        let (name, file) = below.split_once('/')?;
        Some(Example { name, folder: &path[..path.len() - file.len() - 1] })
    }

    /// A cell of its row in the index, where its name is in column 0.
    fn cell(&self, column: usize) -> Option<&'static str> {
        let row = INDEX.lines().find(|row| row.starts_with(&format!("| [{}]", self.name)))?;
        Some(row.split('|').nth(column + 1)?.trim().trim_matches('`'))
    }

    fn summary(&self) -> &'static str {
        self.cell(1).unwrap_or("A problem")
    }

    fn command(&self) -> String {
        self.cell(2).map_or(format!("stickler judge {} --bot YOUR_BOT", self.folder), str::to_owned)
    }

    /// Writes those of its files that are not there.
    fn write(&self) -> anyhow::Result<()> {
        for &(path, contents) in FILES.iter().filter(|it| Path::new(it.0).starts_with(self.folder))
        {
            if fs::symlink_metadata(path).is_err() {
                write_whole(Path::new(path), contents)?;
                note!("wrote {path}");
            } else if Path::new(path).is_file() && fs::read(path).is_ok_and(|old| old == contents) {
                note!("kept  {path}");
            } else {
                note!("kept  {path}, which differs from the example; move it away to get that");
            }
        }
        Ok(())
    }
}
