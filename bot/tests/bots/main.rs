//! Each bot, spoken to as its judge would.

mod tenten;
mod tetrasticks;
mod tetris;
