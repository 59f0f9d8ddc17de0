//! Attributes in a list of tokens: `#[…]`, `#![…]` and doc comments.

use std::ops::Range;

use super::token::{Kind, Token, Tokens, spelled};

#[derive(Debug, Clone)]
pub struct Attribute {
    pub whole: Range<usize>,
    /// What is between the square brackets; empty for a doc comment.
    pub content: Range<usize>,
    pub inner: bool,
}

impl Attribute {
    /// The attribute that starts at `start`, if one does.
    pub fn at(tokens: &[Token], start: usize) -> Option<Attribute> {
        let first = tokens.at(start);
        if first.kind == Kind::Doc {
            let inner = first.text[2..].starts_with('!');
            return Some(Attribute { whole: start..start + 1, content: start..start, inner });
        }
        let inner = tokens.at(start + 1).is("!");
        let open = start + 1 + usize::from(inner);
        (first.is("#") && tokens.at(open).is("[")).then(|| {
            let content = tokens.inside(open);
            Attribute { whole: start..content.end + 1, content, inner }
        })
    }

    /// The attributes that follow one another from `start` and are all inner or all outer.
    pub fn run(tokens: &[Token], start: usize, inner: bool) -> Vec<Attribute> {
        let next = |last: &Attribute| Attribute::at(tokens, last.whole.end);
        let all = std::iter::successors(Attribute::at(tokens, start), next);
        all.take_while(|attribute| attribute.inner == inner).collect()
    }

    /// The outer attributes of the item whose keyword is at `keyword`.
    pub fn of_item(tokens: &[Token], keyword: usize) -> Vec<Attribute> {
        Attribute::run(tokens, tokens.item_start(keyword), false)
    }

    /// The first of those that has this name.
    pub fn on_item(tokens: &[Token], keyword: usize, name: &str) -> Option<Attribute> {
        Attribute::of_item(tokens, keyword).into_iter().find(|own| own.name(tokens) == name)
    }

    /// Its first word; empty for a doc comment.
    pub fn name<'a>(&self, tokens: &'a [Token]) -> &'a str {
        tokens[self.content.clone()].at(0).name()
    }

    /// What is in the parentheses after its name.
    pub fn arguments(&self, tokens: &[Token]) -> Option<Range<usize>> {
        let open = self.content.start + 1;
        (open < self.content.end && tokens[open].is("(")).then(|| tokens.inside(open))
    }

    /// The text of its condition, if it is a `cfg`.
    pub fn condition(&self, tokens: &[Token]) -> Option<String> {
        let condition = self.arguments(tokens).filter(|_| self.name(tokens) == "cfg")?;
        Some(spelled(&tokens[condition]))
    }
}

/// The index after the inner attributes that start at `start`.
pub fn after_inner(tokens: &[Token], start: usize) -> usize {
    Attribute::run(tokens, start, true).last().map_or(start, |last| last.whole.end)
}
