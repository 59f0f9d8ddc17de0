//! Paths such as `a::b::c`, found in tokens.

use super::token::{Kind, Token, Tokens};

#[derive(Debug, Clone, Default)]
pub struct Path {
    /// The leading `::`, if there is one.
    pub colons: Option<usize>,
    /// The tokens of its names.
    pub segments: Vec<usize>,
    /// Whether it is part of a `use` tree, which in edition 2015 starts at the crate's root.
    pub in_use: bool,
}

impl Path {
    /// The path whose first name is at `head`. A lone variable is a path too, but a field, a
    /// method and a macro's variable are not.
    pub fn at(tokens: &[Token], head: usize) -> Option<Path> {
        let before = tokens.before(head);
        let is_variable = before.is("$") && !tokens[head].is("crate");
        let continues = before.is("::") && !is_leading(tokens, head - 1);
        if !tokens[head].is_name() || tokens.is_member(head) || is_variable || continues {
            return None;
        }
        let next = |&last: &usize| {
            (tokens.at(last + 1).is("::") && tokens.at(last + 2).is_name()).then_some(last + 2)
        };
        Some(Path {
            colons: before.is("::").then(|| head - 1),
            segments: std::iter::successors(Some(head), next).collect(),
            in_use: before.is("in") && tokens.reads(head.wrapping_sub(3), &["pub", "("]),
        })
    }
}

/// Whether the `::` at `colons` starts a path.
pub fn is_leading(tokens: &[Token], colons: usize) -> bool {
    let before = tokens.before(colons);
    // Only a space tells `impl<T> ::a::B` from `Vec<T>::new`.
    let continues = before.is(">") && tokens[colons].lead.is_empty();
    let is_variable = before.kind == Kind::Word && tokens.before(colons - 1).is("$");
    !(before.is_name() || continues || is_variable)
}
