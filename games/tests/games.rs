//! The rules and solvers of the three games, through their public names.

mod tenten;
mod tetrasticks;
mod tetris;
