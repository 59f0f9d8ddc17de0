//! The parts of a `macro_rules!` definition.

use std::ops::Range;

use super::token::{Kind, Token, Tokens};

/// One `(matcher) => { transcriber }`, without the brackets.
pub struct Rule {
    pub matcher: Range<usize>,
    pub transcriber: Range<usize>,
}

/// The index of the bracket that opens the rules, if a definition starts at `keyword`.
pub fn body_of(tokens: &[Token], keyword: usize) -> Option<usize> {
    if !tokens.reads(keyword, &["macro_rules", "!"]) {
        return None;
    }
    let open = keyword + 3 + usize::from(tokens.at(keyword + 2).is("$"));
    (tokens.at(open - 1).kind == Kind::Word && tokens.at(open).kind == Kind::Open).then_some(open)
}

/// The rules in `body`, as far as they are well formed.
pub fn rules(tokens: &[Token], body: Range<usize>) -> Vec<Rule> {
    let mut rules = Vec::new();
    let mut start = body.start;
    while start < body.end && tokens[start].kind == Kind::Open {
        let arrow = tokens.after(start);
        if !tokens.at(arrow).is("=>") || tokens.at(arrow + 1).kind != Kind::Open {
            break;
        }
        rules.push(Rule { matcher: tokens.inside(start), transcriber: tokens.inside(arrow + 1) });
        start = tokens.after(arrow + 1) + 1;
    }
    rules
}

/// The name and kind of the `$name:kind` at `dollar`.
pub fn fragment(tokens: &[Token], dollar: usize) -> Option<(&str, &str)> {
    let (name, kind) = (tokens.at(dollar + 1), tokens.at(dollar + 3));
    let declares = tokens.at(dollar).is("$") && tokens.at(dollar + 2).is(":");
    (declares && name.kind == Kind::Word).then(|| (name.name(), kind.name()))
}

/// The names of the variables that `tokens` use.
pub fn variables(tokens: &[Token]) -> impl Iterator<Item = &str> {
    let is_variable = |pair: &&[Token]| pair[0].is("$") && pair[1].kind == Kind::Word;
    tokens.windows(2).filter(is_variable).map(|pair| pair[1].name()).filter(|&name| name != "crate")
}
