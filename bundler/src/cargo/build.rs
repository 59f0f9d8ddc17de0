//! The chosen binary, and how cargo is asked about it.

use cargo_metadata::{Package, Target};

use super::selection::{Options, Selection};
use super::workspace::Workspace;
use crate::recipe::Recipe;

pub struct Build<'a> {
    pub workspace: &'a Workspace,
    pub selection: &'a Selection,
    pub options: &'a Options,
    pub recipe: &'a Recipe,
    pub package: &'a Package,
    pub binary: &'a Target,
}
