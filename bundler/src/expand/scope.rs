//! What is known about the place being copied.

use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Scope {
    /// The file that `include!` paths start from.
    pub file: Rc<PathBuf>,
    pub folder: Folder,
    /// Levels of indentation that the file gains, and braces open within it.
    pub indent: u16,
    pub braces: u16,
    /// Modules, includes and expansions around this place.
    pub depth: usize,
    pub in_block: bool,
    /// In tokens that one of the project's macros will take apart, so their shape has to stay.
    pub in_macro: bool,
    pub in_rules: bool,
    pub in_attribute: bool,
    /// In the arguments of a macro that puts them into `cfg(…)`.
    pub in_conditions: bool,
    /// In code that the site may never compile, where a missing file is no error.
    pub optional: bool,
    /// The variables of the macros expanded around this place, which an included file cannot see.
    pub hidden: Rc<[String]>,
}

impl Scope {
    pub fn of_file(file: &Path) -> Scope {
        Scope { file: Rc::new(file.into()), folder: Folder::beside(file), ..Scope::default() }
    }

    pub fn in_rules(&self) -> Scope {
        Scope { in_macro: true, in_rules: true, optional: true, ..self.clone() }
    }
}

/// Where a module's submodules are.
#[derive(Clone, Default)]
pub struct Folder {
    /// What `#[path]` starts from.
    pub base: Rc<PathBuf>,
    /// In `name.rs`, the submodules without `#[path]` are one level down, in `name/`.
    pub below: Option<Rc<str>>,
}

impl Folder {
    pub fn beside(file: &Path) -> Folder {
        Folder::at(file.parent().unwrap_or(file))
    }

    pub fn at(base: &Path) -> Folder {
        Folder { base: Rc::new(base.into()), below: None }
    }

    pub fn in_block(&self) -> Folder {
        Folder { base: self.base.clone(), below: None }
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.base.join(self.below.as_deref().unwrap_or_default()).join(name)
    }
}
