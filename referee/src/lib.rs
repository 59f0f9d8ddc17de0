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
//! let end = run.play(&plan, |judged| match judged.outcomes[0].played.verdict() {
//!     Verdict::Accepted => ControlFlow::Continue(()),
//!     verdict => ControlFlow::Break(verdict),
//! })?;
//! assert_eq!(end, ControlFlow::Break(Verdict::WrongAnswer));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Job | Modules |
//! |---|---|
//! | The games: cases, rulings and drawings | [`game`], [`tetrasticks`], [`tetris`], [`tenten`] |
//! | One case, played to its verdict | [`play`], [`verdict`], [`random`] |
//! | A process as turns | [`bot`], [`channel`], [`limits`], [`stop`], [`interrupt`] |
//! | Many cases | [`cases`], [`plan`], [`run`], [`shrink`], [`groups`] |
//! | What is saved | [`results`], [`replay`], [`best`], [`files`] |
//! | What is shown | [`story`], [`picture`], [`page`] |
//! | Other people's text, in and out | [`source`], [`text`] |

mod builtin;
mod engine;
pub mod folder;
mod io;
mod os;
mod record;
mod show;

pub use builtin::{cases, channel, game, picture, play, tenten, tetrasticks, tetris};
pub use engine::{bot, groups, limits, plan, problem, random, run, stop, verdict};
pub use io::{files, source, text};
pub use os::{KEYBOARD, interrupt, words};
pub use record::{best, elo, keeper, replay, results};
pub use show::{evidence, page, story};

/// Making a failure small.
pub mod shrink {
    pub use crate::builtin::retell::shrink;
    pub use crate::engine::shrink::{Failure, Shrinker, Shrinking};
}
