//! Rules and solvers of three puzzle games, with no I/O, clock or threads.

pub mod tetrasticks;
