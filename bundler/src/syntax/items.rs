//! Cuts the contents of a module, an `impl` or a trait into items. They are read from tokens, since
//! those that a macro writes have no tree.

use std::ops::Range;

use super::attribute::{Attribute, after_inner};
use super::rules;
use super::token::{Kind, Token, Tokens};

pub struct Item {
    /// Attributes included.
    pub whole: Range<usize>,
    /// Its `fn`, `impl` or the like, or the name of the macro that it calls.
    pub keyword: usize,
}

impl Item {
    /// The token of the name that it declares.
    pub fn name(&self, tokens: &[Token]) -> Option<usize> {
        let keyword = tokens.at(self.keyword);
        let is_far = tokens.reads(self.keyword, &["static", "mut"]) || keyword.is("macro_rules");
        let is_named = self.declares_type(tokens)
            || keyword.is_any(&["fn", "const", "static", "type", "mod", "macro_rules"]);
        is_named.then_some(self.keyword + 1 + usize::from(is_far))
    }

    /// Whether it is a new type or trait, as opposed to another name for one.
    pub fn declares_type(&self, tokens: &[Token]) -> bool {
        tokens.at(self.keyword).is_any(&["struct", "enum", "union", "trait"])
            && !tokens.is_call(self.keyword)
    }

    /// What is in the braces that end it.
    pub fn body(&self, tokens: &[Token]) -> Option<Range<usize>> {
        let last = self.whole.end - 1;
        tokens[last].is("}").then(|| tokens.open_of(last) + 1..last)
    }
}

/// The parts of `impl<generics> offered for subject where … {`.
pub struct Header {
    /// The names that the generics declare.
    pub parameters: Vec<usize>,
    /// Empty in an inherent `impl`.
    pub offered: Range<usize>,
    pub subject: Range<usize>,
    pub open: usize,
}

impl Header {
    pub fn of(tokens: &[Token], keyword: usize) -> Option<Header> {
        let (mut index, mut angles) = (keyword + 1, 0);
        let mut generics = index..index;
        let (mut parameters, mut split, mut clause) = (Vec::new(), None, None);
        while angles > 0 || !tokens.get(index)?.is("{") {
            let token = tokens.get(index).filter(|token| !token.is_any(&[";", "impl"]))?;
            angles += i32::from(token.is("<")) - i32::from(token.is(">"));
            let in_generics = generics.is_empty() && tokens[generics.start].is("<");
            if in_generics && angles == 0 {
                generics.end = index + 1;
            } else if in_generics && angles == 1 && tokens[index - 1].is_any(&["<", ",", "const"]) {
                parameters.push(index);
            }
            let is_split = token.is("for") && angles == 0 && clause.is_none();
            split = split.or((is_split && !tokens[index - 1].is("dyn")).then_some(index));
            clause = clause.or(token.is("where").then_some(index));
            index = tokens.after(index);
        }
        let (start, end) = (generics.end, clause.unwrap_or(index).max(generics.end));
        let split = split.unwrap_or(start).clamp(start, end);
        Some(Header { parameters, offered: start..split, subject: split..end, open: index })
    }
}

/// Whether an `impl` block, and not an `impl Trait` type, surely starts at `index`.
pub fn starts_impl(tokens: &[Token], index: usize) -> bool {
    tokens[index].is("impl") && (tokens.starts_item(index) || tokens.before(index).is("unsafe"))
}

/// The items that fill `range`. What is no item comes out in pieces of some other kind.
pub fn items(tokens: &[Token], range: Range<usize>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut start = after_inner(tokens, range.start);
    while start < range.end && tokens[start].kind != Kind::End {
        let keyword = keyword(tokens, start).min(range.end - 1);
        let end = end(tokens, keyword, range.end);
        items.push(Item { whole: start..end, keyword });
        start = end;
    }
    items
}

fn keyword(tokens: &[Token], start: usize) -> usize {
    let attributes = Attribute::run(tokens, start, false);
    let mut index = tokens.after_visibility(attributes.last().map_or(start, |a| a.whole.end));
    loop {
        let (token, next) = (tokens.at(index), tokens.at(index + 1));
        let qualifies = token.is_any(&["async", "unsafe", "::", "$"])
            || token.kind == Kind::Literal
            || token.is("extern") && !next.is("crate")
            || token.is("const") && next.is_any(&["fn", "async", "unsafe", "extern"])
            || token.is_name() && next.is("::");
        if !qualifies {
            return index;
        }
        index += 1;
    }
}

/// The index after the item whose keyword is at `keyword`, or else `limit`.
pub fn end(tokens: &[Token], keyword: usize, limit: usize) -> usize {
    let group = rules::body_of(tokens, keyword).or(tokens.is_call(keyword).then_some(keyword + 2));
    if let Some(end) = group.map(|open| tokens.after(open)) {
        return limit.min(end + usize::from(tokens.at(end).is(";")));
    }
    let needs_semicolon = tokens[keyword].is_any(&["const", "static", "type", "use"]);
    let (mut index, mut angles) = (keyword, 0);
    while index < limit {
        let token = &tokens[index];
        angles += i32::from(token.is("<")) - i32::from(token.is(">"));
        let is_body = token.is("{") && angles <= 0 && !tokens.is_call(index.wrapping_sub(2));
        index = tokens.after(index);
        if token.is(";") || is_body && !needs_semicolon {
            break;
        }
    }
    index.min(limit)
}
