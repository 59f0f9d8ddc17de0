//! Tests of the 1010 library, through its public names.

mod agreement;
mod baseline;
mod cases;
mod extremes;
mod known;
mod naive;
mod random;
mod rules;
