//! The bundler from outside: projects go in, and their bundles are compiled and run.

mod archive;
mod behaviour;
mod damage;
mod limits;
mod refusals;
mod registry;
mod sample;
mod warnings;
