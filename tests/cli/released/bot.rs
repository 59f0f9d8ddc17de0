//! The released names of `stickler_bot`.

use std::fmt::{Debug, Display};
use std::io::{BufRead, StdinLock, StdoutLock, Write};
use std::process::ExitCode;
use std::{error, io};

use stickler_bot::{Error, tenten, tetrasticks, tetris};

use super::*;

implements! {
    Error: Send + Sync + Unpin + Debug + Display + error::Error + From<io::Error>,
}

variants! {
    Error { Input { line: usize, cause: String }, Io(io::Error) }
}

functions! {
    fn tenten::play(input: impl BufRead, output: impl Write) -> Result<(), Error>;
    fn tetrasticks::play(input: impl BufRead, output: impl Write) -> Result<(), Error>;
    fn tetris::play(input: impl BufRead, output: impl Write) -> Result<(), Error>;
    fn stickler_bot::run(play: impl FnOnce(StdinLock<'static>, StdoutLock<'static>) -> Result<(),
        Error>) -> ExitCode;
}
