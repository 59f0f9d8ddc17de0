//! Whether live code could need an `impl`, going by the types in its header.

use super::search::Search;
use crate::ids::ModuleId;
use crate::names::{Meaning, Target};
use crate::syntax::items::{Header, Item, items, starts_impl};
use crate::syntax::{Path, Token, Tokens};

/// Traits that every type has for some argument, so that another argument is never inferred.
const REFLEXIVE: [&str; 2] = ["From", "TryFrom"];

pub struct Impl {
    /// The trait and its arguments; empty in an inherent `impl`.
    offered: Vec<Path>,
    /// The type that it is for, and that one's arguments.
    subject: Vec<Path>,
    /// A projection or a macro may stand for a type other than those that it names.
    is_opaque: bool,
    /// The functions and constants of an inherent `impl`, if they are all in sight.
    members: Option<Vec<String>>,
}

impl Impl {
    /// Whether an `impl` block, and not an `impl Trait` type, could start at `index`.
    pub fn may_start(tokens: &[Token], index: usize) -> bool {
        tokens[index].is("impl") && !tokens.before(index).is_any(&[":", "->", "&", "mut", "<"])
    }

    /// The block at `keyword` of `code`. `position` finds a token of that in the program.
    pub fn at(
        code: &[Token],
        keyword: usize,
        position: impl Fn(usize) -> Option<usize>,
    ) -> Option<Impl> {
        if !starts_impl(code, keyword) {
            return None;
        }
        let Header { parameters, offered, subject, open } = Header::of(code, keyword)?;
        let path = |head: usize| {
            let is_parameter = parameters.iter().any(|&own| code[own].is(&code[head].text));
            let path = Path::at(code, head).filter(|_| !is_parameter && !code[head + 1].is("="))?;
            let segments = path.segments.iter().map(|&n| position(n)).collect::<Option<_>>()?;
            Some(Path { segments, ..path })
        };
        let (header, is_inherent) = (offered.start..subject.end, offered.is_empty());
        let name = |item: Item| Some(code.at(item.name(code)?).name().to_owned());
        let members = || items(code, code.inside(open)).into_iter().map(name).collect();
        Some(Impl {
            offered: offered.filter_map(path).collect(),
            subject: subject.filter_map(path).collect(),
            is_opaque: code[header].iter().any(|token| token.is_any(&["as", "!"])),
            members: is_inherent.then(members).flatten(),
        })
    }

    /// `at` is a token in its module.
    pub(super) fn may_be_needed(&self, search: &Search, at: usize) -> bool {
        let is_dead = |path| is_dead_type(search, at, path);
        let is_live = |path| live_item(search, at, path).is_some();
        // The arguments of a trait can be inferred from its only `impl` for a type.
        let may_be_inferred = self.offered.first().is_some_and(|offered| {
            let name = offered.segments.last().map(|&last| &search.tokens[last]);
            is_live(offered)
                || self.subject.first().is_some_and(is_live)
                    && !name.is_some_and(|name| name.is_any(&REFLEXIVE))
        });
        let mut offered = self.offered.iter().take(if may_be_inferred { 1 } else { usize::MAX });
        let is_wanted = |name: &String| search.words.contains(name.as_str());
        (self.is_opaque || !offered.any(is_dead) && !self.subject.iter().any(is_dead))
            && self.members.as_ref().is_none_or(|members| members.iter().any(is_wanted))
    }

    /// The module of a live type or trait that it is about.
    pub(super) fn live_subject(&self, search: &Search, at: usize) -> Option<ModuleId> {
        self.subject.iter().chain(&self.offered).find_map(|path| live_item(search, at, path))
    }
}

fn live_item(search: &Search, at: usize, path: &Path) -> Option<ModuleId> {
    search.resolver.resolve(at, path).into_iter().find_map(|target| match target {
        Target::Item { module, .. } if search.live.modules[module] => Some(module),
        _ => None,
    })
}

/// Whether a path surely means a type or trait that is left out, so that no live code can need an
/// `impl` about it.
fn is_dead_type(search: &Search, at: usize, path: &Path) -> bool {
    let is_dead = |target: &Target| match *target {
        Target::Item { module, meaning: Meaning::Type | Meaning::Trait } => {
            !search.live.modules[module]
        }
        _ => false,
    };
    let targets = search.resolver.resolve(at, path);
    !targets.is_empty() && targets.iter().all(is_dead)
}
