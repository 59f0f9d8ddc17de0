//! Runs `cargo` and `rustc`.

use std::process::{Command, Output, Stdio};

use crate::error::{Error, Result};

/// A command for the tool `name`, or for what the variable `CARGO` or `RUSTC` puts in its place.
pub fn command(name: &str) -> Command {
    let chosen = std::env::var_os(name.to_uppercase()).filter(|program| !program.is_empty());
    let mut command = Command::new(chosen.unwrap_or_else(|| name.into()));
    command.stdin(Stdio::null());
    command
}

pub fn run(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| {
        let program = command.get_program().display();
        Error::Tool(format!("cannot run `{program}`: {error}; is Rust installed and on the PATH?"))
    })
}

/// What a failed tool said, from its first error on.
pub fn complaint(output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    match said.split_once("error: ").map_or(&*said, |(_, error)| error).trim() {
        "" => output.status.to_string(),
        complaint => complaint.to_owned(),
    }
}
