//! The bundler from outside: projects go in, and their bundles are compiled and run.
//!
//! A run of the compiler costs more than all else here. So a test links one program at most, and
//! whatever takes more, or needs the network, is `#[ignore]`d: `cargo test -- --ignored` runs those.

mod archive;
mod behaviour;
mod cargo;
mod damage;
mod editions;
mod limits;
mod refusals;
mod registry;
mod sample;
mod sites;
mod size;
mod sweeps;
mod warnings;
