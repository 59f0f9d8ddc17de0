//! Writes tokens as text: for people, for the limit, or for the compiler's messages.

use std::collections::HashSet;

use super::lex::{Kind, Place, Token, is_letter, pieces};

/// Marks that would become one token if nothing stood between them.
const PAIRS: &str = "++ -- && || << >> <= >= == != += -= *= /= %= &= |= ^= -> :: // /* ## .. .* \
                     <: :> <% %> %: => >*";

pub fn readable(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        match token.kind {
            Kind::Directive => directive(&mut text, &token.text),
            Kind::Newline if text.is_empty() || text.ends_with("\n\n") => {}
            _ => text += &token.text,
        }
    }
    text
}

fn directive(text: &mut String, line: &str) {
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    text.extend([gap, line, "\n"]);
}

/// With `#line` marks, so that the compiler speaks of the original files.
pub fn marked(tokens: &[Token]) -> String {
    let (mut text, mut now) = (String::new(), None::<Place>);
    for token in tokens {
        let Place { file, line } = &token.at;
        match &now {
            _ if token.is_blank() => {
                text.push(' ');
                continue;
            }
            Some(now) if now.file == *file && now.line <= *line => {
                text += &"\n".repeat(line - now.line)
            }
            _ => {
                let name = file.display().to_string().replace('\\', "\\\\").replace('"', "\\\"");
                directive(&mut text, &format!("#line {line} \"{name}\""));
            }
        }
        // A mark in a branch that is not taken has no effect, so each directive gets a new one.
        now = token
            .is_code()
            .then(|| Place { file: file.clone(), line: line + token.text.matches('\n').count() });
        if token.is_code() { text += &token.text } else { directive(&mut text, &token.text) }
    }
    text
}

/// Without comments, and without the blanks that change nothing.
pub fn minified(tokens: &[Token]) -> String {
    let sensitive = sensitive_macros(tokens);
    let (mut text, mut previous, mut is_apart) = (String::new(), "", false);
    // The brackets that are open in a call of such a macro.
    let mut depth = 0;
    for token in tokens {
        if token.is_blank() {
            is_apart |= &*token.text != "\\\n";
            continue;
        } else if token.kind == Kind::Directive {
            let blank = |kind| matches!(kind, Kind::Space | Kind::Comment);
            let mut line = String::new();
            for (kind, piece) in pieces(&token.text.replace("\\\n", "")) {
                line += if !blank(kind) {
                    piece
                } else if line.ends_with(' ') {
                    ""
                } else {
                    " "
                };
            }
            directive(&mut text, line.trim_end());
        } else {
            if is_apart && !text.ends_with('\n') {
                match () {
                    _ if depth == 0 && sensitive.contains(&*token.text) => text.push('\n'),
                    _ if depth > 0 || would_join(previous, &token.text) => text.push(' '),
                    _ => {}
                }
            }
            match &*token.text {
                "(" if depth > 0 || sensitive.contains(previous) => depth += 1,
                ")" if depth > 0 => depth -= 1,
                _ => {}
            }
            text += &token.text;
        }
        (previous, is_apart) = (&token.text, false);
    }
    text + "\n"
}

fn would_join(left: &str, right: &str) -> bool {
    let (Some(last), Some(first)) = (left.chars().last(), right.chars().next()) else {
        return false;
    };
    let is_text = |c| is_letter(c) || c == '"' || c == '\'';
    let is_number = left.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
    (is_text(last) || last == '.') && is_text(first)
        || is_number && (first == '.' || "eEpP".contains(last) && "+-".contains(first))
        || !is_text(last) && PAIRS.split(' ').any(|pair| pair.chars().eq([last, first]))
}

/// The macros that can see the layout of their call, through `#` or `__LINE__`.
fn sensitive_macros(tokens: &[Token]) -> HashSet<&str> {
    let all = tokens.iter().map(Token::parts).filter(|it| it.len() > 2 && it[0] == "define");
    let all = Vec::from_iter(all);
    let mut sensitive = HashSet::from(["#", "__LINE__"]);
    while let Some(parts) = all.iter().find(|parts| {
        !sensitive.contains(parts[1]) && parts[2..].iter().any(|word| sensitive.contains(word))
    }) {
        sensitive.insert(parts[1]);
    }
    sensitive
}
