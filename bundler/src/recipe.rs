//! How cargo itself builds a project, which later stages still need to know.

use std::path::PathBuf;
use std::process::Command;

use cargo_metadata::Message;

use crate::tool::{self, Toolchain, is_error};

#[derive(Debug, Clone)]
pub struct Recipe {
    pub toolchain: Toolchain,
    pub manifest: PathBuf,
    /// The options that choose packages and features, and the one that chooses the program.
    pub options: Vec<String>,
    pub program: String,
    pub target_folder: PathBuf,
    /// The files, and folders of files, that the project's author wrote.
    pub sources: Vec<PathBuf>,
}

impl Recipe {
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = self.toolchain.cargo(subcommand, &self.manifest);
        command.args(&self.options);
        command
    }

    pub fn check(&self) -> Command {
        let mut command = self.command("check");
        command.args(["--message-format=json", "--keep-going", &self.program]);
        command
    }

    /// Whether the compiler finds an error in the project as it stands, without bundling.
    pub fn is_broken(&self) -> bool {
        // `RUSTC` may name the site's compiler, which is not the one that the project is built with.
        let printed = tool::printed(self.check().env_remove("RUSTC"));
        Message::parse_stream(printed.as_bytes()).any(
            |said| matches!(said, Ok(Message::CompilerMessage(said)) if is_error(&said.message)),
        )
    }
}
