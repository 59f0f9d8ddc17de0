//! What stays in the bundle, and for what reason.

use index_vec::IndexVec;

use crate::ids::{ImportId, MacroId, ModuleId};

pub struct Live {
    pub modules: IndexVec<ModuleId, bool>,
    pub imports: IndexVec<ImportId, bool>,
    /// The macro definitions that may be expanded.
    pub macros: IndexVec<MacroId, bool>,
    /// The first reason found for each module that stays, but for the binary's root.
    pub reasons: IndexVec<ModuleId, Option<Reason>>,
}

/// How the live module `from` leads to something else, by the token `at`.
#[derive(Clone, Copy)]
pub struct Reason {
    pub link: Link,
    pub at: usize,
    pub from: ModuleId,
}

#[derive(Clone, Copy)]
pub enum Link {
    Path,
    Word,
    Macro,
    Impl,
    Global,
    /// One of the two modules is inside the other.
    Nesting,
}
