//! The one loop that plays cases, for every command.
//!
//! A `Schedule` yields rounds, `workers` play them on several threads, and the `runner` takes
//! their results in the planned order. It keeps the failures, and sends events to a `Reporter`.

mod duel;
mod failures;
mod keeper;
mod plan;
mod reporter;
mod retry;
mod runner;
mod schedule;
mod silence;
mod terms;
mod workers;

pub use duel::*;
pub use keeper::*;
pub use plan::*;
pub use reporter::*;
pub use schedule::*;
pub use terms::*;
