//! Code that can matter although nothing names its module: an `impl`, a macro call that may
//! write one, and items that the linker or the runtime finds.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Search;
use crate::ids::ModuleId;
use crate::names::{Meaning, Names, Target};
use crate::syntax::attribute::Attribute;
use crate::syntax::{Kind, Path, Token, Tokens};

/// Attributes and macros that have an effect wherever they are.
const GLOBAL: [&str; 8] = [
    "compile_error",
    "export_name",
    "global_allocator",
    "global_asm",
    "link",
    "link_section",
    "no_mangle",
    "panic_handler",
];

pub struct Anchor {
    pub module: ModuleId,
    kind: AnchorKind,
}

enum AnchorKind {
    Global,
    Impl {
        generics: Range<usize>,
        header: Range<usize>,
        body: Range<usize>,
    },
    /// A call of a macro that may write an `impl`, with every token that could go into that.
    Call {
        name: usize,
        material: Vec<Range<usize>>,
    },
}

pub fn find(tokens: &[Token], names: &Names) -> Vec<Anchor> {
    let outside_rules = (0..tokens.len()).filter(|&index| names.contexts[index].rules.is_none());
    let anchor = |index: usize| {
        let kind = if is_global(tokens, index) {
            AnchorKind::Global
        } else if names.macros.is_mention(tokens, index, false) {
            call(tokens, names, index)?
        } else if names.contexts[index].in_macro {
            return None;
        } else {
            implementation(tokens, index)?
        };
        Some(Anchor { module: names.contexts[index].module, kind })
    };
    outside_rules.filter_map(anchor).collect()
}

fn is_global(tokens: &[Token], index: usize) -> bool {
    let mut content = Attribute::at(tokens, index).into_iter().flat_map(|a| &tokens[a.content]);
    content.any(|token| token.is_any(&GLOBAL))
        || tokens.is_call(index) && tokens[index].is_any(&GLOBAL) && tokens.starts_item(index)
}

fn call(tokens: &[Token], names: &Names, name: usize) -> Option<AnchorKind> {
    let reached = names.macros.reached(tokens[name].name()).into_iter();
    let bodies = reached.map(|id| names.macros.definitions[id].body.clone());
    let material: Vec<_> = bodies.chain([tokens.inside(name + 2)]).collect();
    let mut all = material.iter().cloned().flatten();
    // Nothing can be traced to a macro whose name is made by this call.
    let is_definer = |index| tokens.reads(index, &["macro_rules", "!"]);
    if all.clone().any(|index| {
        is_global(tokens, index) && !tokens[index].is("compile_error") || is_definer(index)
    }) {
        return Some(AnchorKind::Global);
    }
    all.any(|index| tokens[index].is("impl")).then_some(AnchorKind::Call { name, material })
}

fn implementation(tokens: &[Token], keyword: usize) -> Option<AnchorKind> {
    if !tokens[keyword].is("impl")
        || !tokens.starts_item(keyword) && !tokens.before(keyword).is("unsafe")
    {
        return None;
    }
    let (mut index, mut angles) = (keyword + 1, 0);
    let mut generics = index..index;
    let mut clause = None;
    while angles > 0 || !tokens.get(index)?.is("{") {
        if tokens.get(index)?.is_any(&[";", "impl"]) {
            return None;
        }
        angles += i32::from(tokens[index].is("<")) - i32::from(tokens[index].is(">"));
        if angles == 0 && generics.is_empty() && tokens[generics.start].is("<") {
            generics.end = index + 1;
        }
        clause = clause.or(tokens[index].is("where").then_some(index));
        index = tokens.after(index);
    }
    let header = generics.end..clause.unwrap_or(index);
    Some(AnchorKind::Impl { generics, header, body: tokens.inside(index) })
}

impl Anchor {
    /// Whether this could matter to the code that is live so far.
    pub(super) fn holds(&self, search: &Search) -> bool {
        let tokens = search.tokens;
        // The compiler does not even load a crate that nothing names.
        if !search.live.modules[search.names.modules[self.module].krate.root()] {
            return false;
        }
        match &self.kind {
            AnchorKind::Global => true,
            AnchorKind::Impl { generics, header, body } => {
                let has = |word| tokens[header.clone()].iter().any(|token| token.is(word));
                let is_parameter = |head: usize| {
                    let declares = |pair: &[Token]| {
                        pair[0].is_any(&["<", ",", "const"]) && pair[1].is(&tokens[head].text)
                    };
                    tokens[generics.clone()].windows(2).any(declares)
                };
                let heads =
                    (telling_part(search, header)..header.end).filter(|&head| !is_parameter(head));
                let mut named = heads.filter_map(|head| {
                    Some(search.resolver.resolve(head, &Path::at(tokens, head)?))
                });
                // A projection or a macro may stand for a type other than those that it names.
                let is_dead =
                    !has("as") && !has("!") && named.any(|targets| is_dead_type(search, &targets));
                !is_dead && (has("for") || has_wanted_member(search, body.clone()))
            }
            AnchorKind::Call { name, material } => {
                let mut words = material.iter().cloned().flatten().filter(|&n| tokens[n].is_name());
                words.any(|word| may_be_live_type(search, *name, word))
            }
        }
    }
}

/// Where the part of an `impl` header starts whose types live code would have to name. The
/// arguments of a live trait of the project's can be inferred from its only `impl`.
fn telling_part(search: &Search, header: &Range<usize>) -> usize {
    let first = Path::at(search.tokens, header.start);
    let targets =
        first.map(|path| search.resolver.resolve(header.start, &path)).unwrap_or_default();
    let is_live = |target: &Target| match *target {
        Target::Item { module, .. } => search.live.modules[module],
        _ => false,
    };
    let subject = search.tokens.find_outside(header.clone(), &["for"]);
    subject.filter(|_| targets.iter().any(is_live)).unwrap_or(header.start)
}

/// Whether a path surely means a type or trait that is left out, so that no live code can need an
/// `impl` about it.
fn is_dead_type(search: &Search, targets: &BTreeSet<Target>) -> bool {
    let is_dead = |target: &Target| match *target {
        Target::Item { module, meaning: Meaning::Type | Meaning::Trait } => {
            !search.live.modules[module]
        }
        _ => false,
    };
    !targets.is_empty() && targets.iter().all(is_dead)
}

/// Whether live code has a word for one of the functions or constants of an inherent `impl`.
fn has_wanted_member(search: &Search, body: Range<usize>) -> bool {
    let tokens = search.tokens;
    let next = |&index: &usize| Some(tokens.after(index));
    let mut members = std::iter::successors(Some(body.start), next).take_while(|&n| n < body.end);
    members.any(|index| {
        let name = tokens.at(index + 1);
        let is_member = tokens[index].is_any(&["fn", "const"]) && name.is_name();
        tokens.is_call(index) || is_member && search.words.contains(name.name())
    })
}

/// Whether the token `word`, which goes into the call at `call`, could name a live type or trait.
/// By the orphan rule, an `impl` that names none is about dead ones.
fn may_be_live_type(search: &Search, call: usize, word: usize) -> bool {
    let (tokens, names) = (search.tokens, search.names);
    let here = Path::at(tokens, word).filter(|path| path.segments.len() == 1);
    let meant = here.map(|path| search.resolver.resolve(call, &path)).unwrap_or_default();
    let is_live = |target: &Target| match *target {
        Target::Item { meaning: Meaning::Alias, .. } => true,
        Target::Item { module, meaning: Meaning::Type | Meaning::Trait } => {
            search.live.modules[module]
        }
        _ => false,
    };
    let is_declared = tokens.before(word).is_any(&["$", "type"]) || tokens[word].kind != Kind::Word;
    if is_declared || !names.type_names.contains(tokens[word].name()) {
        return false;
    } else if !meant.is_empty() {
        return meant.iter().any(is_live);
    }
    let modules = names.modules.iter_enumerated();
    let mut namesakes = modules.flat_map(|(id, module)| {
        let bindings = module.bindings.get(tokens[word].name()).into_iter().flatten();
        bindings.flat_map(move |binding| search.resolver.targets(id, binding.meaning))
    });
    namesakes.any(|target| is_live(&target))
}
