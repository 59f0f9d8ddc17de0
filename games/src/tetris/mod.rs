//! Tetris in a 4×4 well, with the roles reversed: one side chooses the pieces, and tries to make
//! the side that places them lose.
//!
//! [`Well`] holds the rules, and [`Solution`] knows perfect play for both sides on every board.
//!
//! ```
//! use stickler_games::tetris::{Solution, Well};
//!
//! let solution = Solution::compute();
//! assert_eq!(solution.forced_loss_in(Well::EMPTY), None);
//!
//! let well = Well::from_rows(["-*--".parse()?, "*---".parse()?, "-*--".parse()?, "*---".parse()?]);
//! assert_eq!(solution.forced_loss_in(well), Some(3));
//! # Ok::<(), stickler_games::tetris::ParseRowError>(())
//! ```

mod piece;
mod solution;
mod well;

pub use piece::{Cells, Drop, Piece};
pub use solution::Solution;
pub use well::{ParseRowError, Row, Well};

/// The number of columns of the well, and of rows.
pub const SIDE: u8 = 4;
