//! The state that `scan` and `declare` share.

use super::table::Names;
use crate::ids::MacroId;
use crate::project::Project;
use crate::syntax::Token;

pub struct Scanner<'a> {
    pub project: &'a Project,
    pub tokens: &'a [Token],
    pub names: Names,
    /// The macros whose textual scope has not ended yet.
    pub open_macros: Vec<MacroId>,
    /// How many tokens previews have made.
    pub previewed: usize,
}
