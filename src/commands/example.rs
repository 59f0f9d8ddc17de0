//! `stickler example`: the checkout's `examples/`, for those who have only the program.
//!
//! `examples/index.toml` lists the examples. Each is written at the path that it has in the
//! checkout, so that the manual's commands work unchanged.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use clap::builder::PossibleValuesParser;
use stickler_referee::files::write_whole;

use crate::status::Status;

/// The files of examples/, as `(path, contents)`, in the order of their paths.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
static INDEX: LazyLock<Index> = LazyLock::new(|| {
    toml::from_str(include_str!("../../examples/index.toml")).expect("the index is valid")
});

/// Write out a starter bot, the 1010 adapter or an example problem
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stickler example         lists them
  stickler example 1010    writes examples/1010, and leaves any file that is there as it is")]
pub struct Args {
    /// Which one [default: list them]
    #[arg(value_parser = PossibleValuesParser::new(INDEX.example.iter().map(|it| &*it.name)))]
    name: Option<String>,
}

#[derive(serde::Deserialize)]
struct Index {
    example: Vec<Example>,
}

#[derive(serde::Deserialize)]
struct Example {
    name: String,
    folder: String,
    summary: String,
    command: String,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    if let Some(example) = INDEX.example.iter().find(|it| args.name.as_ref() == Some(&it.name)) {
        write_missing(&example.folder)?;
        say!("\n{}. Try:\n  {}", example.summary, example.command)?;
    } else {
        let width = INDEX.example.iter().map(|it| it.name.len()).max().unwrap_or_default();
        for Example { name, summary, .. } in &INDEX.example {
            say!("{name:width$}  {summary}")?;
        }
        note!("\n`stickler example NAME` writes one out, below ./examples");
    }
    Ok(Status::Success)
}

/// Writes those files of `folder` that do not exist yet.
fn write_missing(folder: &str) -> anyhow::Result<()> {
    for &(path, contents) in FILES.iter().filter(|it| Path::new(it.0).starts_with(folder)) {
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

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_readme_has_exactly_the_rows_of_the_index() {
        let row = |Example { name, folder, summary, command }: &Example| {
            let link = folder.strip_prefix("examples/").unwrap();
            format!("| [{name}]({link}) | {summary} | `{command}` |")
        };
        let readme = include_str!("../../examples/README.md");
        let rows = readme.lines().filter(|line| line.starts_with("| ["));
        assert_eq!(
            rows.sorted().collect_vec(),
            INDEX.example.iter().map(row).sorted().collect_vec()
        );
    }
}
