//! Why there is no bundle.

/// A refusal, in words for the project's author. Where code is at fault, the text begins with its
/// `file:line`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The project is wrong, or does something that one file cannot.
    #[error("{0}")]
    Project(String),
    /// `cargo` or `rustc` could not do its part.
    #[error("{0}")]
    Tool(String),
    /// A bundle was made, but it does not compile or is too large.
    #[error("{0}")]
    Check(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
