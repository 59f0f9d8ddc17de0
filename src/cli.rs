//! The list of commands. Each one's arguments are beside its code.

use clap::Parser;

use crate::status::Status;

/// Bots, referees and a bundler for puzzle judges
#[derive(Parser)]
#[command(name = "stickler", version, max_term_width = 100)]
pub enum Cli {}

impl Cli {
    pub fn run(self) -> anyhow::Result<Status> {
        match self {}
    }
}
