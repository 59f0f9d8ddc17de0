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
mod watch;

use clap::Parser;
use stickler_referee::folder::program;
use stickler_referee::folder::wiring::seat;
use stickler_referee::interrupt;

use crate::status::Status;

fn main() {
    seat::serve_if_asked();
    run().unwrap_or_else(|error| console::fail(&error)).exit()
}

fn run() -> anyhow::Result<Status> {
    interrupt::exit_until_watched(Status::Interrupted as i32)?;
    program::announce_with(|step| note!("{step}"));
    commands::bot::Args::if_bare().map_or_else(cli::Cli::parse, cli::Cli::Bot).run()
}
