//! A type for each kind of thing that the stages number, so that no list takes another's index.
//!
//! A plain `usize` is always a position among tokens.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        index_vec::define_index_type! { $(#[$doc])* pub struct $name = u32; }
    )*};
}

ids! {
    /// One of the project's crates.
    CrateId;
    /// A module of any of them.
    ModuleId;
    /// One leaf of a `use` item.
    ImportId;
    /// An `extern crate` item.
    ExternId;
    /// A `macro_rules!` definition.
    MacroId;
    /// A file that was read.
    FileId;
}

impl CrateId {
    /// Its root module. The roots come first among the modules, in the order of their crates.
    pub fn root(self) -> ModuleId {
        ModuleId::from_raw(self.raw())
    }
}

impl FileId {
    /// Stands for the file of tokens whose origin nothing asks for.
    pub const NONE: FileId = FileId::from_raw_unchecked(0);
}
