//! Flattens a cargo project into one verified source file.
