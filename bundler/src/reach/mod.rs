//! The third stage: which modules the binary needs.
//!
//! Starting from the binary's root, a module is live if a path in live code passes through it.
//! Re-exports are followed only when something asks for their name, so a library's table of
//! contents keeps nothing alive by itself. What can act without being named is in `anchors`.
//!
//! Macros are not expanded. Instead every word that goes into one of the project's macros, or
//! comes out of one, is "loose": it keeps whatever has that name in any live module.

mod anchors;

use std::collections::{BTreeSet, HashSet};

use index_vec::{IndexVec, index_vec};

use crate::ids::{ImportId, MacroId, ModuleId};
use crate::names::{Meaning, Names, Quoting, Resolver, Target};
use crate::project::{Dependency, Project};
use crate::syntax::{Kind, Path, Token, Tokens};

/// What stays in the bundle.
pub struct Live {
    pub modules: IndexVec<ModuleId, bool>,
    pub imports: IndexVec<ImportId, bool>,
    /// The macro definitions that may be expanded.
    pub macros: IndexVec<MacroId, bool>,
}

pub fn live(project: &Project, tokens: &[Token], names: &Names, resolver: &Resolver) -> Live {
    let live = Live {
        modules: index_vec![false; names.modules.len()],
        imports: index_vec![false; names.imports.len()],
        macros: index_vec![false; names.macros.definitions.len()],
    };
    let (pending, words, loose, called) = Default::default();
    let mut search = Search { tokens, names, resolver, live, pending, words, loose, called };
    let mut anchors = anchors::find(tokens, names);
    search.pending.push(Meaning::Module(project.main().root()));
    search.pending.extend(
        resolver.lookup(project.main().root(), "main").iter().map(|(_, binding)| binding.meaning),
    );
    let mut grows = true;
    while grows {
        grows = search.keep_pending();
        search.follow_macros();
        grows |= search.keep_pending();
        anchors.retain(|anchor| !search.live.modules[anchor.module]);
        for anchor in &anchors {
            if !search.live.modules[anchor.module] && anchor.holds(&search) {
                search.pending.push(Meaning::Module(anchor.module));
                grows |= search.keep_pending();
            }
        }
    }
    search.live
}

struct Search<'a> {
    tokens: &'a [Token],
    names: &'a Names,
    resolver: &'a Resolver<'a>,
    live: Live,
    /// Modules, imports and macros found to be live and not yet looked into.
    pending: Vec<Meaning>,
    /// Every word of live code.
    words: HashSet<&'a str>,
    loose: BTreeSet<&'a str>,
    called: BTreeSet<&'a str>,
}

impl<'a> Search<'a> {
    /// Keeps what is pending and all that follows from it. Says whether anything was pending.
    fn keep_pending(&mut self) -> bool {
        let any = !self.pending.is_empty();
        while let Some(meaning) = self.pending.pop() {
            self.keep(meaning);
        }
        any
    }

    fn keep(&mut self, meaning: Meaning) {
        match meaning {
            Meaning::Module(id) if !std::mem::replace(&mut self.live.modules[id], true) => {
                self.pending.extend(self.names.modules[id].parent.map(Meaning::Module));
                self.read_module(id);
            }
            Meaning::Import(id) if !std::mem::replace(&mut self.live.imports[id], true) => {
                let import = &self.names.imports[id];
                self.follow(import.keyword, &import.leaf.path);
                // `use name;` can take a macro from the textual scope.
                if let [name] = import.leaf.path.segments[..] {
                    let textual = self.names.macros.textual(self.tokens[name].name(), name);
                    self.pending.extend(textual.map(Meaning::Macro));
                }
            }
            Meaning::ExternCrate(id) => {
                if let Some(Dependency::Bundled(krate)) = self.names.extern_crates[id].dependency {
                    self.pending.push(Meaning::Module(krate.root()));
                }
            }
            Meaning::Macro(id) => {
                let keyword = self.names.macros.definitions[id].keyword;
                self.pending.push(Meaning::Module(self.names.contexts[keyword].module));
            }
            _ => {}
        }
    }

    fn read_module(&mut self, id: ModuleId) {
        let (tokens, names) = (self.tokens, self.names);
        let module = &names.modules[id];
        for binding in module.bindings.values().flatten().chain(&module.globs) {
            let is_needed = match binding.meaning {
                Meaning::Module(child) => names.modules[child].pinned,
                Meaning::Import(import) => !self.waits_to_be_named(import),
                _ => true,
            };
            if is_needed && !matches!(binding.meaning, Meaning::Macro(_)) {
                self.pending.push(binding.meaning);
            }
        }
        let mut index = module.contents.start;
        while index < module.contents.end {
            let context = names.contexts[index];
            if context.module != id {
                index = names.modules[context.module].contents.end;
            } else if context.rules.is_none() && context.quoting != Quoting::Verbatim {
                if names.macros.is_mention(tokens, index, context.in_macro) {
                    self.called.insert(tokens[index].name());
                }
                self.read_token(index, context.in_macro);
            }
            index += 1;
        }
    }

    /// Whether an import is a re-export that has no effect until its name is used.
    fn waits_to_be_named(&self, id: ImportId) -> bool {
        let import = &self.names.imports[id];
        let context = self.names.contexts[import.keyword];
        let targets = self.resolver.imported(id);
        let is_passive = |target: &Target| {
            !matches!(target, Target::Outside(_) | Target::Item { meaning: Meaning::Trait, .. })
        };
        self.tokens.visibility_start(import.keyword) < import.keyword
            && import.leaf.name.is_some_and(|name| !self.tokens[name].is("_"))
            && !context.in_macro
            && !targets.is_empty()
            && targets.iter().all(is_passive)
    }

    fn read_token(&mut self, index: usize, in_macro: bool) {
        let (tokens, context) = (self.tokens, self.names.contexts[index]);
        let token = &tokens[index];
        if token.kind == Kind::Literal {
            // A format string can name a constant: "{LIMIT}", "{:WIDTH$}".
            let fields = token.text.split('{').skip(1).filter_map(|rest| rest.split_once('}'));
            let words = fields
                .flat_map(|(field, _)| field.split(|c: char| c != '_' && !c.is_alphanumeric()));
            for word in words.filter(|word| !word.is_empty()) {
                let found = self.resolver.lookup(context.module, word).into_iter();
                let imports = found.map(|(_, binding)| binding.meaning);
                self.pending
                    .extend(imports.filter(|meaning| matches!(meaning, Meaning::Import(_))));
                self.loose.extend(in_macro.then_some(word));
            }
        }
        if token.kind != Kind::Word || context.in_use && !in_macro {
            return;
        }
        self.words.insert(token.name());
        let is_member = tokens.before(index).is(".") && !tokens.before(index - 1).is(".");
        if in_macro && !is_member && !tokens.before(index).is("$") {
            self.loose.insert(token.name());
        }
        let is_definition = tokens.before(index).is_any(&["mod", "fn"]);
        if let Some(path) =
            Path::at(tokens, index).filter(|_| !is_definition && context.rules.is_none())
        {
            self.follow(index, &path);
        }
    }

    fn follow(&mut self, at: usize, path: &Path) {
        // A lone word is no module, though a variable may share a module's name.
        let is_lone = path.segments.len() == 1 && !path.in_use && !self.tokens.at(at + 1).is("::");
        let (pending, live) = (&mut self.pending, &self.live);
        self.resolver.walk(at, path, &mut |module, meaning| match meaning {
            Meaning::Module(_) if is_lone => {}
            Meaning::Module(_) | Meaning::Import(_) | Meaning::Macro(_) => pending.push(meaning),
            _ => pending.extend((!live.modules[module]).then_some(Meaning::Module(module))),
        });
    }

    /// Reads the macros that live code may call, and keeps what the loose words may name.
    fn follow_macros(&mut self) {
        let names = self.names;
        let mut unread: Vec<&str> = self.called.iter().copied().collect();
        while let Some(name) = unread.pop() {
            for &id in names.macros.named(name) {
                let definition = &names.macros.definitions[id];
                let module = names.contexts[definition.keyword].module;
                let mut scope = names.ancestors(module).skip_while(|&m| names.modules[m].macro_use);
                let outermost = scope.next().filter(|_| definition.export.is_none());
                if self.live.macros[id]
                    || !self.live.modules[outermost.unwrap_or(definition.krate.root())]
                {
                    continue;
                }
                self.live.macros[id] = true;
                self.pending.push(Meaning::Macro(id));
                definition.body.clone().for_each(|index| self.read_token(index, true));
                let mentioned = definition.mentions.iter().map(|&index| self.tokens[index].name());
                unread.extend(mentioned.filter(|name| self.called.insert(name)));
            }
        }
        for (_, module) in names.modules.iter_enumerated().filter(|(id, _)| self.live.modules[*id])
        {
            let named =
                module.bindings.iter().filter(|(name, _)| self.loose.contains(name.as_str()));
            let meanings = named.flat_map(|(_, bindings)| bindings).map(|binding| binding.meaning);
            let prelude = names.preludes[module.krate].iter().filter(|_| module.parent.is_none());
            let crates = prelude.filter_map(|(name, dependency)| match dependency {
                Dependency::Bundled(krate) if self.loose.contains(name.as_str()) => {
                    Some(Meaning::Module(krate.root()))
                }
                _ => None,
            });
            let new: Vec<_> =
                meanings.chain(crates).filter(|&meaning| self.is_new(meaning)).collect();
            self.pending.extend(new);
        }
    }

    fn is_new(&self, meaning: Meaning) -> bool {
        match meaning {
            Meaning::Module(id) => !self.live.modules[id],
            Meaning::Import(id) => !self.live.imports[id],
            Meaning::Macro(id) => {
                let keyword = self.names.macros.definitions[id].keyword;
                !self.live.modules[self.names.contexts[keyword].module]
            }
            _ => false,
        }
    }
}
