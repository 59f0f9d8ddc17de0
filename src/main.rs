//! The `stickler` command: parses arguments, calls the libraries, prints.

#[macro_use]
mod console;
mod cli;
mod commands;
mod game;
mod judging;
mod output;
mod overview;
mod play;
mod report;
mod status;
mod upload;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| console::fail(&error)).into()
}
