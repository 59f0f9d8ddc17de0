//! Asks the compiler what is unused, by way of a copy of the bundle with two changes.
//!
//! Every `pub` becomes `pub(crate)`, since what is public counts as used even in a binary. And every
//! type and trait is deprecated, so that the compiler names the one that each path means: it calls
//! no `impl` unused, and this is how one is traced to its unused type.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

use super::outline::{Outline, Place, Role};
use crate::compiler::{self, Compiler};
use crate::edition::Edition;
use crate::error::Result;
use crate::ids::ItemId;
use crate::syntax::{Kind, Token, Tokens};
use crate::tool;

const OPTIONS: [&str; 5] = [
    "--cap-lints=allow",
    "--force-warn=dead_code",
    "--force-warn=deprecated",
    "--force-warn=unused_imports",
    "--force-warn=unused_macros",
];

#[derive(Default)]
pub struct Report {
    pub unused: BTreeSet<Place>,
    /// The type or trait that a token means: the token of its keyword, and its name.
    pub meanings: BTreeMap<Place, (usize, String)>,
    /// Each with the token that it points at.
    pub errors: Vec<(Option<usize>, Diagnostic)>,
    pub broken_imports: BTreeSet<ItemId>,
}

pub fn ask(outline: &Outline, edition: Edition, compiler: &Compiler) -> Result<Report> {
    let (source, offsets) = copy(outline);
    let token = |span: &DiagnosticSpan| {
        let after = offsets.partition_point(|&offset| offset <= span.byte_start as usize);
        after.checked_sub(1).filter(|_| span.file_name.ends_with(compiler::FILE))
    };
    let place = |span: &DiagnosticSpan| {
        let calls = std::iter::successors(Some(span), |s| s.expansion.as_ref().map(|e| &e.span));
        let start = calls.skip(1).last().and_then(token);
        let call =
            start.and_then(|start| (start..offsets.len()).find(|&n| outline.tokens.is_call(n)));
        Some(outline.place(token(span)?, call))
    };
    let is_part = |word: &str| word.starts_with("field") || word.starts_with("variant");
    let mut report = Report::default();
    for diagnostic in compiler.diagnose(&source, edition, &OPTIONS)? {
        let places = diagnostic.spans.iter().filter(|span| span.is_primary).filter_map(place);
        let (places, message) = (Vec::from_iter(places), &diagnostic.message);
        match compiler::code(&diagnostic) {
            _ if tool::is_error(&diagnostic) => {
                let imports = places.iter().flat_map(|place| imports_at(outline, place.token));
                report.broken_imports.extend(imports);
                report.errors.push((places.first().map(|place| place.token), diagnostic));
            }
            "deprecated" => report.meanings.extend(places.first().copied().zip(meaning(message))),
            // Fields and variants stay, since sizes, discriminants and `Debug` show them.
            _ if message.split(' ').take(2).any(is_part) => {}
            "dead_code" | "unused_imports" | "unused_macros" => report.unused.extend(places),
            _ => {}
        }
    }
    Ok(report)
}

/// The text for the compiler, and the byte at which each token starts in it.
fn copy(outline: &Outline) -> (String, Vec<usize>) {
    let tokens = outline.tokens;
    let keywords = outline.items.iter().filter_map(|item| match item.role {
        Role::Type(keyword) => Some((attribute_slot(tokens, keyword?)?, keyword?)),
        _ => None,
    });
    let slots: BTreeMap<usize, usize> = keywords.collect();
    let (mut source, mut offsets, mut call_end) = (String::new(), Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        source += &token.lead;
        // A macro might not take one more attribute in its arguments.
        if index >= call_end && tokens.is_call(index) {
            call_end = tokens.after(index + 2);
        }
        if let Some(keyword) = slots.get(&index).filter(|_| index >= call_end) {
            source += &format!("#[deprecated = \"{keyword}\"] ");
        }
        offsets.push(source.len());
        let is_restricted = tokens.at(index + 1).is("(")
            && tokens.at(index + 2).is_any(&["crate", "in", "self", "super"])
            && !tokens.at(index + 3).is("::");
        let is_keyword = token.is("pub") && !tokens.before(index).is("$");
        let text = if is_keyword && !is_restricted { "pub(crate)" } else { &token.text };
        source.extend([text, &token.trail]);
    }
    (source, offsets)
}

/// The token before which the item with this keyword can surely take an attribute.
fn attribute_slot(tokens: &[Token], keyword: usize) -> Option<usize> {
    let keyword = keyword - usize::from(tokens.before(keyword).is("unsafe"));
    let mut start = tokens.visibility_start(keyword);
    if tokens.at(start.wrapping_sub(2)).is("$") && tokens.before(start).kind == Kind::Word {
        start -= 2;
    }
    // In a macro's body, it may start a repetition or follow a repetition of attributes.
    let follows_attributes = tokens.reads(start.wrapping_sub(3), &["]", ")"]);
    (tokens.starts_item(start) || tokens.before(start).is("(") || follows_attributes)
        .then_some(start)
}

/// Reads "use of deprecated struct `a::Name`: 17".
fn meaning(message: &str) -> Option<(usize, String)> {
    let (kind, rest) = message.strip_prefix("use of deprecated ")?.split_once(" `")?;
    let (path, note) = rest.rsplit_once("`: ")?;
    let name = path.rsplit("::").next()?.trim_start_matches("r#");
    let is_type = matches!(kind, "enum" | "struct" | "trait" | "union");
    is_type.then_some((note.parse().ok()?, name.into()))
}

/// The imports whose paths go through `token`.
fn imports_at(outline: &Outline, token: usize) -> impl Iterator<Item = ItemId> {
    outline.items.iter_enumerated().filter_map(move |(id, item)| {
        let starts = item.place.is_some_and(|place| place.token == token);
        (item.leaf()?.path.segments.contains(&token) || starts).then_some(id)
    })
}
