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
mod report;
mod status;
mod upload;
mod watch;

use clap::Parser;
use stickler_referee::build::{announce_with, link_with};
use stickler_referee::os::interrupt;
use stickler_referee::process::stand_in_if_asked;

use crate::status::Status;

fn main() {
    stand_in_if_asked();
    run().unwrap_or_else(|error| console::fail(&error)).exit()
}

fn run() -> anyhow::Result<Status> {
    interrupt::exit_until_watched(Status::Interrupted as i32)?;
    announce_with(|step| note!("{step}"));
    link_with(upload::linked_sources);
    let refuse = |error: clap::Error| {
        error
            .use_stderr()
            .then(|| console::fail_in_json(error.to_string().trim_start_matches("error: ")));
        error.exit()
    };
    let parse = || cli::Cli::try_parse().unwrap_or_else(refuse);
    commands::bot::Args::if_bare().map_or_else(parse, cli::Cli::Bot).run()
}
