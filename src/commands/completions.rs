//! `stickler completions`: a completion script for a shell.

use std::io::{self, Write};

use clap_complete::Shell;

use crate::status::Status;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  stickler completions bash > ~/.local/share/bash-completion/completions/stickler")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, mut whole: clap::Command) -> anyhow::Result<Status> {
    // The generator panics if a write fails, so it is not given the real stdout.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut whole, "stickler", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Success)
}
