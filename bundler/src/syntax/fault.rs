//! What is wrong with a text, and on which line.

#[derive(Debug)]
pub struct Fault {
    pub line: u32,
    pub message: String,
}
