//! The fourth stage: makes one crate out of many. Each library becomes a module of the binary, and
//! whatever meant something else in a crate of its own is changed to mean the same again.
//!
//! The tokens stay as they are, since the names refer to them; the changes are a list of `Edits`.

mod caveats;
mod crossings;
mod editions;
mod edits;
mod exports;
mod outside;
mod paths;
mod places;
mod prune;
mod quoting;
mod roots;
mod visibility;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use index_vec::IndexVec;

pub use edits::{Edits, Side};
pub use outside::Outside;

use crate::edition::Edition;
use crate::error::Result;
use crate::ids::CrateId;
use crate::migrate::Crossing;
use crate::names::{Binding, Meaning, Names, Resolver};
use crate::program::{Objection, Program};
use crate::project::{Dependency, Project};
use crate::reach::Live;
use crate::site::platform;
use crate::syntax::{Kind, Token};

/// How to write the program as one crate.
pub struct Linked {
    pub edits: Edits,
    pub edition: Edition,
    /// The libraries that stay, each with the name of its module.
    pub libraries: Vec<(CrateId, String)>,
    /// Attributes and items that the bundle's root needs on behalf of the libraries.
    pub root_attributes: BTreeSet<String>,
    pub root_items: BTreeSet<String>,
    pub outside: Outside,
    /// The borders between editions that its code has to cross, oldest first.
    pub crossings: Vec<Crossing>,
    pub objections: Vec<Objection>,
    pub warnings: Vec<String>,
}

pub fn link(
    project: &Project,
    program: &Program,
    names: &Names,
    resolver: &Resolver,
    live: &Live,
) -> Result<Linked> {
    let modules = module_names(project, program, names);
    let libraries =
        modules.indices().filter(|&krate| krate != project.main() && live.modules[krate.root()]);
    let linked = Linked {
        edits: Edits::new(program.tokens.len()),
        edition: project.crates[project.main()].edition,
        libraries: libraries.map(|krate| (krate, modules[krate].clone())).collect(),
        root_attributes: BTreeSet::new(),
        root_items: BTreeSet::new(),
        outside: Outside::default(),
        crossings: Vec::new(),
        objections: Vec::new(),
        warnings: Vec::new(),
    };
    let tokens = &program.tokens;
    let shown_at_root = BTreeMap::new();
    let mut linker =
        Linker { project, program, tokens, names, resolver, live, modules, shown_at_root, linked };
    // Cuts what is not live, so that the other passes see only what stays.
    linker.prune()?;
    // Cuts what only passes on an absent procedural macro, or documents somebody else's crate.
    linker.shed();
    // Makes each path that starts at a crate start at that crate's module.
    linker.paths()?;
    // Moves or drops what only a crate's root may say: its attributes and `extern crate`.
    linker.roots();
    // Gives each exported macro a name of its own, and lets its callers find it.
    linker.exports();
    // Settles the file's edition, and respells the code of the others for it.
    let stakes = linker.stakes();
    linker.editions(stakes)?;
    // Writes in the places that the program asks for, or objects to them.
    linker.places();
    // Follows every pass that edits, since it keeps their edits out of text that macros quote.
    linker.keep_quotations()?;
    // Changes nothing: finds the names by which a procedural macro could be in use.
    linker.possible_macros();
    linker.summarise();
    // Changes nothing: finds what may still behave differently.
    linker.crossings(stakes);
    linker.caveats()?;
    Ok(linker.linked)
}

struct Linker<'a> {
    project: &'a Project,
    program: &'a Program,
    tokens: &'a [Token],
    names: &'a Names,
    resolver: &'a Resolver<'a>,
    live: &'a Live,
    /// The name of each library's module.
    modules: IndexVec<CrateId, String>,
    /// Libraries' items that the bundle's root imports, so that `crate::item` can stay as written.
    shown_at_root: BTreeMap<&'a str, CrateId>,
    linked: Linked,
}

impl Linker<'_> {
    /// The indexes of the tokens that stay.
    fn kept(&self) -> Vec<usize> {
        (0..self.tokens.len()).filter(|&index| self.linked.edits.keeps(index)).collect()
    }

    /// Whether the token at `index` stays and is compiled: it is not in a macro that nobody calls.
    fn is_compiled(&self, index: usize) -> bool {
        let rules = self.names.contexts[index].rules;
        self.linked.edits.keeps(index) && rules.is_none_or(|id| self.live.macros[id])
    }

    fn compiled(&self) -> Vec<usize> {
        (0..self.tokens.len()).filter(|&index| self.is_compiled(index)).collect()
    }

    /// The path of a crate's root in the bundle.
    fn root_path(&self, krate: CrateId) -> String {
        if krate == self.project.main() {
            "crate".to_owned()
        } else {
            format!("crate::{}", self.modules[krate])
        }
    }

    /// The crates in which the token at `index` is compiled. They differ from the crate that holds
    /// it only in an exported macro.
    fn homes(&self, index: usize) -> BTreeSet<CrateId> {
        match self.names.contexts[index].rules {
            Some(definition) => self.names.homes(definition),
            None => [self.program.crate_of(index)].into(),
        }
    }

    fn object(&mut self, index: usize, message: impl Into<String>) {
        let origin = self.tokens[index].origin;
        self.linked.objections.push(Objection { origin, message: message.into() });
    }

    fn warn(&mut self, index: usize, message: impl std::fmt::Display) {
        self.linked.warnings.push(self.program.remark(index, message));
    }
}

/// A name for each crate's module: its own, unless the bundle's root, a glob import of that, or
/// another crate could mean something else by it.
fn module_names(project: &Project, program: &Program, names: &Names) -> IndexVec<CrateId, String> {
    let root = &names.modules[project.main().root()];
    // The crate's module can stand in for an `extern crate` of it.
    let is_extern_crate = |binding: &Binding, krate: CrateId| {
        let Meaning::ExternCrate(id) = binding.meaning else { return false };
        names.extern_crates[id].dependency == Some(Dependency::Bundled(krate))
    };
    let words = program.tokens.iter().filter(|token| token.kind == Kind::Word);
    let words: HashSet<&str> = words.map(Token::name).collect();
    let mut chosen: IndexVec<CrateId, String> = IndexVec::new();
    for (id, krate) in project.crates.iter_enumerated() {
        let own = krate.name.as_str();
        let means_another = |prelude: &BTreeMap<_, _>| {
            prelude.get(own).is_some_and(|meant| *meant != Dependency::Bundled(id))
        };
        let is_taken = names.type_names.contains(own)
            || root.bindings.get(own).into_iter().flatten().any(|b| !is_extern_crate(b, id))
            || names.preludes.iter().any(means_another)
            || platform::is_standard_crate(own)
            || syn::parse_str::<syn::Ident>(own).is_err()
            || own == "gen"
            || chosen.iter().any(|name| name == own);
        let is_free =
            |name: &str| !words.contains(name) && !chosen.iter().any(|other| other == name);
        let name = if is_taken { free_name(&format!("{own}_crate"), is_free) } else { own.into() };
        chosen.push(name);
    }
    chosen
}

/// `wanted`, with underscores added until it is free.
fn free_name(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while !is_free(&name) {
        name.push('_');
    }
    name
}
