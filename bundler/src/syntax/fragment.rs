//! How far a macro's `$x:kind` reaches into its arguments.

use syn::parse::Parser;

use super::depth;
use super::token::{Kind, Token, Tokens, spelled};

/// How many possible ends of one fragment are tried.
const ATTEMPTS: usize = 32;

/// The index after the fragment of this `kind` at `start`, if there is one.
pub fn fragment_end(tokens: &[Token], start: usize, kind: &str) -> Option<usize> {
    let first = tokens.at(start);
    let one = |fits: bool| fits.then(|| tokens.after(start));
    match kind {
        "vis" => Some(tokens.after_visibility(start)),
        _ if matches!(first.kind, Kind::Close | Kind::End) => None,
        "tt" => (tokens.after(start)..).find(|&n| !is_joined(tokens.before(n), tokens.at(n))),
        "ident" => one(first.kind == Kind::Word && !first.is("_")),
        "lifetime" => one(first.kind == Kind::Lifetime),
        "block" => one(first.is("{")),
        "literal" if first.is("-") => fragment_end(tokens, start + 1, kind),
        "literal" => one(first.kind == Kind::Literal || first.is_any(&["true", "false"])),
        _ => {
            let ends = std::iter::successors(Some(tokens.after(start)), |&end| {
                (end < tokens.len() && tokens[end].kind != Kind::Close).then(|| tokens.after(end))
            });
            let ends = ends.filter(|&end| may_end(tokens, end, kind));
            ends.take(ATTEMPTS).find(|&end| parses(&tokens[start..end], kind))
        }
    }
}

/// The language fixes what may follow each kind, so a fragment can only end before those tokens,
/// or before the next round of a repetition, as in `u8 u16`.
fn may_end(tokens: &[Token], end: usize, kind: &str) -> bool {
    let next = tokens.at(end);
    let followers: &[&str] = match kind {
        "item" => return tokens.before(end).is_any(&[";", "}"]),
        "ty" | "path" => &["=", "|", ":", ">", "[", "{", "as", "where"],
        "pat" => &["=", "if", "in"],
        "pat_param" => &["=", "|", "if", "in"],
        _ => &[],
    };
    let (last, is_type) = (tokens.before(end), matches!(kind, "ty" | "path"));
    let is_atom = |token: &Token| token.is_name() || token.kind == Kind::Literal;
    let ends = is_atom(last) || last.kind == Kind::Close || is_type && last.is(">");
    ends && is_atom(next)
        || next.kind == Kind::Close
        || next.is_any(&["", ",", ";", "=>"])
        || next.is_any(followers)
}

fn parses(tokens: &[Token], kind: &str) -> bool {
    let text = spelled(tokens);
    depth::check(tokens).is_ok()
        && match kind {
            "item" => syn::parse_str::<syn::Item>(&text).is_ok(),
            "ty" => syn::parse_str::<syn::Type>(&text).is_ok(),
            "path" => syn::parse_str::<syn::TypePath>(&text).is_ok(),
            "meta" => syn::parse_str::<syn::Meta>(&text).is_ok(),
            "pat" | "pat_param" => syn::Pat::parse_multi_with_leading_vert.parse_str(&text).is_ok(),
            "stmt" => syn::parse_str::<syn::Stmt>(&(text + ";")).is_ok(),
            _ => syn::parse_str::<syn::Expr>(&text).is_ok(),
        }
}

/// Whether two neighbours are parts of one operator.
pub fn is_joined(first: &Token, second: &Token) -> bool {
    second.lead.is_empty() && glues(first, second)
}

/// Whether two marks make one operator, or start a comment, when nothing is between them.
pub fn glues(first: &Token, second: &Token) -> bool {
    let pair = (first.text.chars().next_back(), second.text.chars().next());
    let (Kind::Punct, Kind::Punct, (Some(a), Some(b))) = (first.kind, second.kind, pair) else {
        return false;
    };
    match b {
        '=' => "!%&*+-./<=>^|".contains(a),
        '>' => "-=>".contains(a),
        '-' => a == '<',
        '*' => a == '/',
        '&' | '.' | '/' | ':' | '<' | '|' | '#' => a == b,
        _ => false,
    }
}
