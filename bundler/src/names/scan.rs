//! One pass over the program that finds its modules and what they define, and gives every token
//! its context.

use std::ops::Range;

use index_vec::Idx;

use super::macros::{Macros, Quoting};
use super::scanner::Scanner;
use super::table::{Binding, Context, Meaning, Module, Names, Visibility};
use crate::ids::{CrateId, MacroId, ModuleId};
use crate::program::Program;
use crate::project::Project;
use crate::syntax::attribute::Attribute;
use crate::syntax::{Kind, Tokens, rules};

pub fn scan(project: &Project, program: &Program) -> Names {
    let tokens = &program.tokens[..];
    let mut names = Names {
        macros: Macros::new(tokens, &program.crates),
        preludes: project.crates.iter().map(|krate| krate.dependencies.clone()).collect(),
        contexts: vec![Context::root(project.main()); tokens.len()],
        ..Names::default()
    };
    for (krate, range) in program.crates.iter_enumerated() {
        names.modules.push(module(krate, range.clone()));
    }
    let mut scanner = Scanner { project, tokens, names, open_macros: Vec::new(), previewed: 0 };
    for (krate, range) in program.crates.iter_enumerated() {
        scanner.sequence(range.clone(), Context::root(krate));
        scanner.open_macros.clear();
    }
    scanner.names
}

fn module(krate: CrateId, contents: Range<usize>) -> Module {
    Module {
        krate,
        parent: None,
        item: contents.clone(),
        contents,
        pinned: false,
        macro_use: false,
        bindings: Default::default(),
        globs: Vec::new(),
    }
}

impl Scanner<'_> {
    fn sequence(&mut self, range: Range<usize>, context: Context) {
        let mut index = range.start;
        let mut use_end = 0;
        while index < range.end {
            let context = Context { in_use: context.in_use || index < use_end, ..context };
            self.names.contexts[index] = context;
            if self.tokens[index].kind == Kind::Open {
                index = self.group(index, context);
            } else if let Some(open) = rules::body_of(self.tokens, index) {
                index = self.definition(index, open, context);
            } else {
                if self.tokens[index].kind == Kind::Word && context.quoting != Quoting::Verbatim {
                    use_end = self.word(index, context).unwrap_or(use_end);
                }
                index += 1;
            }
        }
    }

    fn group(&mut self, open: usize, context: Context) -> usize {
        let tokens = self.tokens;
        let inside = tokens.inside(open);
        let head = open.wrapping_sub(2);
        let mut inner = context;
        let mut ends_macros = tokens[open].is("{") && !context.in_macro;
        if tokens.is_call(head) {
            inner.in_macro |= self.names.macros.has(tokens[head].name());
            inner.quoting = inner.quoting.max(self.names.macros.quoting(tokens, head));
            ends_macros = false;
        } else if tokens.at(head).is("mod") && context.rules.is_none() && tokens[open].is("{") {
            let module = self.module(head, inside.clone(), context);
            ends_macros = !self.names.modules[module].macro_use;
            inner = Context { module, in_block: false, ..context };
        } else {
            inner.in_block |= ends_macros;
        }
        let defined = self.open_macros.len();
        self.sequence(inside.clone(), inner);
        if ends_macros {
            for id in self.open_macros.drain(defined..) {
                self.names.macros.definitions[id].scope_end = inside.end;
            }
        }
        self.names.contexts[inside.end] = context;
        inside.end + 1
    }

    fn module(&mut self, keyword: usize, contents: Range<usize>, context: Context) -> ModuleId {
        let tokens = self.tokens;
        let (id, name) = (self.names.modules.next_idx(), tokens[keyword + 1].name());
        let attributes =
            [Attribute::of_item(tokens, keyword), Attribute::run(tokens, contents.start, true)];
        self.names.modules.push(Module {
            parent: Some(context.module),
            item: tokens.item_start(keyword)..contents.end + 1,
            pinned: context.in_block || context.in_macro,
            macro_use: attributes.iter().flatten().any(|a| a.name(tokens) == "macro_use"),
            ..module(self.names.modules[context.module].krate, contents)
        });
        self.bind(name, Meaning::Module(id), keyword, context);
        id
    }

    fn definition(&mut self, keyword: usize, open: usize, context: Context) -> usize {
        let definitions = &self.names.macros.definitions.raw;
        let id = MacroId::from_usize(definitions.partition_point(|d| d.keyword < keyword));
        let definition = &self.names.macros.definitions[id];
        let body = definition.body.clone();
        if definition.export.is_some() {
            let binding =
                Binding { meaning: Meaning::Macro(id), keyword, visibility: Visibility::Public };
            let root = &mut self.names.modules[definition.krate.root()];
            root.bindings.entry(definition.name.clone()).or_default().push(binding);
        }
        let inner = Context { rules: context.rules.or(Some(id)), in_macro: true, ..context };
        self.names.contexts[keyword..=open].fill(context);
        self.sequence(body.clone(), inner);
        self.names.contexts[body.end] = context;
        for rule in rules::rules(self.tokens, body.clone()) {
            self.names.contexts[rule.matcher].iter_mut().for_each(|c| c.in_matcher = true);
        }
        if context.rules.is_none() {
            self.open_macros.push(id);
        }
        body.end + 1
    }
}
