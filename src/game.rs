//! The games, as the command line names them.

use clap::ValueEnum;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GameName {
    Tetrasticks,
    Tetris,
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

/// Calls a function that is generic over the referee's `Game` with the game of that name.
macro_rules! with_game {
    ($name:expr, $function:ident($($argument:expr),*)) => {{
        use stickler_referee::{tenten::TenTen, tetrasticks::Tetrasticks, tetris::Tetris};
        match $name {
            $crate::game::GameName::Tetrasticks => $function::<Tetrasticks>($($argument),*),
            $crate::game::GameName::Tetris => $function::<Tetris>($($argument),*),
            $crate::game::GameName::TenTen => $function::<TenTen>($($argument),*),
        }
    }};
}
pub(crate) use with_game;
