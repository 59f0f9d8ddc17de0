//! The protocol loop of each game's bot.
