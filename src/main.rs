//! The `stickler` command: parses arguments, calls the libraries, prints.

#[macro_use]
mod console;
mod cli;
mod commands;
mod game;
mod judging;
mod output;
mod pages;
mod play;
mod progress;
mod report;
mod status;
mod upload;

use std::process::ExitCode;

use clap::Parser;
use stickler_referee::interrupt;

use crate::status::Status;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| console::fail(&error)).into()
}

fn run() -> anyhow::Result<Status> {
    interrupt::exit_until_watched(Status::Interrupted as i32)?;
    cli::Cli::parse().run()
}
