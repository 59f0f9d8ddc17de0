//! Rules and solvers of three puzzle games, with no I/O, clock or threads.

pub mod tenten;
pub mod tetrasticks;
pub mod tetris;
