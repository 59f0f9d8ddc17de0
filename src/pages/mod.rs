//! The web pages that `view` and `report` write.

mod folder;
pub mod overview;
pub mod replay;
pub mod server;
