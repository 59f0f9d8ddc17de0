//! Runs any program as a bot and judges it.
//!
//! A [`Plan`](plan::Plan) says which cases are played, and a [`Run`](run::Run) by whom. Here a bot
//! that calls every Tetris board safe meets the built-in suite, until it is wrong:
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use stickler_referee::game::Game;
//! use stickler_referee::plan::Plan;
//! use stickler_referee::run::Run;
//! use stickler_referee::tetris::Tetris;
//! use stickler_referee::verdict::Verdict;
//!
//! let mut plan = Plan::<Tetris>::new(0, None);
//! plan.list(Tetris.suite());
//! let run = Run::new(vec!["yes -- -1".parse()?], Tetris::LIMITS, 1);
//! let end = run.play(&plan, |case| match case.outcomes[0].played.verdict() {
//!     Verdict::Accepted => ControlFlow::Continue(()),
//!     verdict => ControlFlow::Break(verdict),
//! })?;
//! assert_eq!(end, ControlFlow::Break(Verdict::WrongAnswer));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Job | Modules |
//! |---|---|
//! | What is judged | [`problem`]: any problem; [`folder`]: one in a folder; [`game`], [`tetrasticks`], [`tetris`], [`tenten`] |
//! | Who plays, and within what | [`bot`], [`limits`], [`stop`], [`interrupt`] |
//! | Many cases | [`plan`], [`run`], [`shrink`], [`cases`], [`groups`], [`random`] |
//! | One case of a game | [`play`], [`channel`], [`verdict`] |
//! | What is saved | [`results`], [`replay`], [`keeper`], [`best`], [`elo`] |
//! | What is shown | [`story`], [`evidence`], [`picture`], [`page`] |
//! | Other people's files | [`source`] |
//!
//! The folders behind these names are layers, which `docs/architecture.md` describes.

#![allow(missing_docs)]

mod builtin;
mod engine;
pub mod folder;
mod io;
mod os;
mod record;
mod show;

pub use builtin::{cases, channel, game, picture, play, tenten, tetrasticks, tetris};
pub use engine::{bot, groups, limits, plan, problem, random, run, stop, verdict};
pub use io::source;
pub use os::interrupt;
pub use record::{best, elo, keeper, replay, results};
pub use show::{evidence, page, story};
// Plumbing that the command line shares.
#[doc(hidden)]
pub use {
    io::{files, text},
    os::{KEYBOARD, words},
};

/// Making a failure small.
pub mod shrink {
    pub use crate::builtin::retell::shrink;
    pub use crate::engine::shrink::{Failure, Shrinker, Shrinking};
}
