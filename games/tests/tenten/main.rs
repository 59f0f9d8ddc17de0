//! Tests of the 1010 library, through its public names.

mod cases;
mod known;
