//! The games, as the command line names them.

use clap::ValueEnum;
use stickler_referee::game::Game;
use stickler_referee::replay::Replay;
use stickler_referee::source::InputError;
use stickler_referee::text::quoted;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GameName {
    Tetrasticks,
    Tetris,
    #[value(name = "1010")]
    TenTen,
}

impl GameName {
    /// The game that `replay` records.
    pub fn of(replay: &Replay) -> Result<GameName, InputError> {
        GameName::from_str(&replay.game, false).map_err(|_| {
            let game = quoted(&replay.game);
            replay.error(format!("is a replay of {game}, which this version does not know"))
        })
    }

    /// The name that people type.
    pub fn name(self) -> &'static str {
        fn name<G: Game>() -> &'static str {
            G::NAME
        }
        with_game!(self, name())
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
