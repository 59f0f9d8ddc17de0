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
//! | Many cases | [`cases`], [`plan`], [`run`], [`shrink`] |
//! | What is saved | [`results`], [`replay`], [`files`] |
//! | What is shown | [`story`], [`picture`], [`page`] |
//! | Other people's text, in and out | [`source`], [`text`] |

pub mod bot;
pub mod cases;
pub mod channel;
pub mod files;
pub mod game;
pub mod limits;
mod matches;
mod os;
pub mod page;
pub mod picture;
pub mod plan;
pub mod play;
pub mod random;
pub mod replay;
pub mod results;
pub mod run;
pub mod shrink;
pub mod source;
pub mod stop;
mod stored;
pub mod story;
pub mod tenten;
pub mod tetrasticks;
pub mod tetris;
pub mod text;
pub mod verdict;

pub use os::interrupt;
