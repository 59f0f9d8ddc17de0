//! Finds the file of each `mod name;` by rustc's rules, and copies it in between braces.

use std::io;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use super::cfg::Condition;
use super::expander::Expander;
use super::scope::{Folder, Scope};
use crate::error::Result;
use crate::files::shown;
use crate::limits;
use crate::syntax::{Grammar, Kind, Token, Tokens};

impl Expander<'_> {
    /// Copies a module whose attributes, visibility and keyword start at the given indexes. Gives
    /// the index after it.
    pub(super) fn module(
        &mut self,
        tokens: &[Token],
        [start, head, keyword]: [usize; 3],
        attributes: &Attributes,
        scope: &Scope,
    ) -> Result<usize> {
        let (name, body) = (&tokens[keyword + 1], keyword + 2);
        let defined = self.registry.scope();
        if attributes.paths.len() > limits::MODULE_DEPTH {
            let message =
                format!("the module has more paths than the limit of {}", limits::MODULE_DEPTH);
            return Err(self.error(name, message));
        }
        let end = tokens.after(body);
        for (copy, (condition, path)) in alternatives(attributes).into_iter().enumerate() {
            self.input.spend(copy.min(1) * (end - start), name)?;
            let optional = scope.optional || !condition.is_expected();
            let scope = Scope { optional, ..self.deeper(scope, name)? };
            self.out.blank_line();
            if let Condition::Open { text, .. } = &condition {
                self.out.write(&format!("#[cfg({text})]"), &tokens[start], scope.indent);
                self.out.vacate(&format!("\n{}", "    ".repeat(scope.braces.into())));
            }
            self.write_attributes(&tokens[start..head], attributes, &scope)?;
            self.out.copy(&tokens[head..body], scope.indent);
            let path = path.map(|path| scope.folder.base.join(path));
            if tokens[body].is("{") {
                let folder = Folder::at(&path.unwrap_or_else(|| scope.folder.join(name.name())));
                let inner = Scope { folder, in_block: false, braces: scope.braces + 1, ..scope };
                self.group(tokens, body, &inner)?;
            } else {
                self.module_file(name, path, &tokens[body], &scope)?;
            }
            self.out.blank_line();
        }
        if !attributes.macro_use {
            self.registry.leave_scope(defined);
        }
        Ok(end)
    }

    fn module_file(
        &mut self,
        name: &Token,
        path: Option<PathBuf>,
        semicolon: &Token,
        scope: &Scope,
    ) -> Result<()> {
        let brace = |kind, text: &str, lead: String| Token {
            lead,
            ..Token::new(kind, text.to_owned(), semicolon.origin)
        };
        let open =
            Token { trail: semicolon.trail.clone(), ..brace(Kind::Open, "{", " ".to_owned()) };
        self.out.copy(&[open], scope.indent);
        let indent = scope.indent + scope.braces;
        let mut last_comments = String::new();
        let found = match path {
            Some(path) => Ok((Folder::beside(&path), path)),
            None => self.find(name.name(), &scope.folder),
        };
        match found.map(|(folder, path)| (self.input.text(&path), folder, path)) {
            Ok((Ok(text), folder, path)) => {
                let mut tokens =
                    self.input.parse(&path, &text, self.krate.edition, Grammar::Items)?;
                tokens[0].lead = format!("\n{}", tokens[0].lead.trim_start());
                last_comments = tokens.pop().map(|end| end.lead).unwrap_or_default();
                let (depth, optional) = (scope.depth, scope.optional);
                let inner =
                    Scope { folder, indent: indent + 1, depth, optional, ..Scope::of_file(&path) };
                self.within_file(&path, name, |expander| expander.sequence(&tokens, &inner))?;
            }
            Ok((Err(error), _, path)) => self.unreadable(name, &path, &error, scope)?,
            Err(message) => self.missing(name, message, scope)?,
        }
        let lead = last_comments.trim_end().replace('\n', "\n    ") + "\n";
        self.out.copy(&[brace(Kind::Close, "}", lead)], indent);
        Ok(())
    }

    fn find(&self, name: &str, folder: &Folder) -> Result<(Folder, PathBuf), String> {
        let (flat, nested) = (folder.join(&format!("{name}.rs")), folder.join(name).join("mod.rs"));
        let either = |word| format!("{} {word} {}", shown(&flat), shown(&nested));
        match (self.input.files.exists(&flat), self.input.files.exists(&nested)) {
            (true, false) => {
                Ok((Folder { below: Some(name.into()), ..Folder::beside(&flat) }, flat))
            }
            (false, true) => Ok((Folder::beside(&nested), nested)),
            (true, true) => Err(format!("module `{name}` has two files: {}", either("and"))),
            (false, false) => {
                Err(format!("module `{name}` has no file; expected {}", either("or")))
            }
        }
    }

    /// Deals with a file that `at` asks for and that cannot be read.
    pub(super) fn unreadable(
        &mut self,
        at: &Token,
        path: &Path,
        error: &io::Error,
        scope: &Scope,
    ) -> Result<()> {
        let message = format!("cannot read {}: {error}", shown(path));
        if error.kind() == io::ErrorKind::NotFound {
            return self.missing(at, message, scope);
        }
        Err(self.error(at, message))
    }
}

/// The paths that a module can have, each under the condition that makes it the first to apply.
fn alternatives(attributes: &Attributes) -> Vec<(Condition, Option<&String>)> {
    let given = attributes.paths.iter().map(|(condition, path)| (condition.clone(), Some(path)));
    let mut none_yet = vec![];
    let mut alternatives = Vec::new();
    for (condition, path) in given.chain([(Condition::Known(true), None)]) {
        let first =
            Condition::join([&none_yet[..], std::slice::from_ref(&condition)].concat(), true);
        if first != Condition::Known(false) {
            alternatives.push((first, path));
        }
        none_yet.push(condition.not());
    }
    alternatives
}
