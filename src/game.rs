//! The games, as the command line names them.

use clap::ValueEnum;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GameName {
    /// CodinGame's puzzle: tile a grid with stick pieces
    Tetrasticks,
    /// The 4x4 contest problem: choose pieces that make the judge lose
    Tetris,
    /// Drop blocks, clear lines, score the most
    #[value(name = "1010")]
    TenTen,
}

impl GameName {
    /// The name that people type.
    pub fn name(self) -> &'static str {
        match self {
            GameName::Tetrasticks => "tetrasticks",
            GameName::Tetris => "tetris",
            GameName::TenTen => "1010",
        }
    }

    /// The game's binary in the bot package.
    pub fn binary(self) -> &'static str {
        if self == GameName::TenTen { "tenten" } else { self.name() }
    }
}
