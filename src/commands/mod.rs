//! One module per command, each with its `Args` and its `run`.
