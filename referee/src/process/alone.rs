//! One program that reads a file and writes a file.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use super::launch::{Ended, Launch};
use super::supervisor::Process;
use crate::io::{check_space, refusal};
use crate::model::{Halt, Stop};

/// The files for a program's streams. The program reads and writes them directly, so their size
/// costs us neither time nor memory.
#[derive(Debug, Clone, Copy)]
pub struct Streams<'a> {
    pub stdin: Option<&'a Path>,
    pub stdout: &'a Path,
    /// A file that the program opens itself, and that counts as its output too.
    pub named_output: Option<&'a Path>,
}

impl<'a> Streams<'a> {
    pub fn new(stdin: Option<&'a Path>, stdout: &'a Path) -> Streams<'a> {
        Streams { stdin, stdout, named_output: None }
    }

    /// Runs the program until it exits or exceeds its budget. Its children are left running.
    pub(super) fn run(self, mut launch: Launch, stop: &Stop) -> Result<Process, Halt> {
        stop.check()?;
        let cannot = |path, e| refusal(path, format!("cannot be opened: {e}"));
        let input = self.stdin.map(|path| File::open(path).map_err(|e| cannot(path, e)));
        let paths = [self.stdout].into_iter().chain(self.named_output);
        let outputs = paths.map(|path| File::create(path).map_err(|e| cannot(path, e)));
        let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        launch.command.stdin(input.transpose()?.map_or_else(Stdio::null, Stdio::from));
        launch.command.stdout(outputs[0].try_clone()?);
        let mut process = Process::start(launch)?;
        process.outputs = outputs;
        process.await_exit(stop)?;
        check_space(self.stdout)?;
        Ok(process)
    }
}

pub fn run_alone(launch: Launch, streams: Streams, stop: &Stop) -> Result<Ended, Halt> {
    Ok(streams.run(launch, stop)?.finish()?)
}
