//! The first stage: does what the compiler does with a crate's surroundings. It reads module
//! files, includes and variables in, and decides the conditions on tests and features. Afterwards
//! nothing depends on the disk, the environment or cargo.
//!
//! One walk copies a file's tokens to the output, and hands attributes, modules and macros to the
//! other files here.

mod attributes;
mod builtins;
mod cfg;
mod input;
mod macros;
mod modules;
mod output;
mod registry;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::{Error, Result};
use crate::files::shown;
use crate::ids::CrateId;
use crate::limits;
use crate::names::Names;
use crate::program::Program;
use crate::project::{Crate, Project};
use crate::syntax::attribute::Attribute;
use crate::syntax::{Grammar, Kind, Token, Tokens, rules, spelled};
use input::Input;
use modules::Folder;
use output::Output;
use registry::Registry;

/// The program, and the names in it.
pub fn expand(project: &Project) -> Result<(Program, Names)> {
    let mut expander = Expander {
        project,
        id: project.main(),
        krate: &project.crates[project.main()],
        input: Input::new(&project.files),
        registry: Registry::default(),
        out: Output::default(),
        program: Program::default(),
    };
    for id in project.crates.indices() {
        let tokens = loop {
            let tokens = expander.in_crate(id, Expander::root)?;
            if !expander.registry.learnt_too_late() {
                break tokens;
            }
        };
        let program = &mut expander.program;
        program.crates.push(program.tokens.len()..program.tokens.len() + tokens.len());
        program.tokens.extend(tokens);
    }
    let mut names = Names::new(project, &expander.program);
    if expander.configure_exported(&names)? {
        names = Names::new(project, &expander.program);
    }
    Ok((Program { sources: expander.input.sources, ..expander.program }, names))
}

/// What is known about the place being copied.
#[derive(Clone, Default)]
struct Scope {
    /// The file that `include!` paths start from.
    file: Rc<PathBuf>,
    folder: Folder,
    /// Levels of indentation that the file gains, and braces open within it.
    indent: u16,
    braces: u16,
    /// Modules, includes and expansions around this place.
    depth: usize,
    in_block: bool,
    /// In tokens that one of the project's macros will take apart, so their shape has to stay.
    in_macro: bool,
    in_rules: bool,
    in_attribute: bool,
    /// In the arguments of a macro that puts them into `cfg(…)`.
    in_conditions: bool,
    /// In code that the site may never compile, where a missing file is no error.
    optional: bool,
    /// The variables of the macros expanded around this place, which an included file cannot see.
    hidden: Rc<[String]>,
}

impl Scope {
    fn of_file(file: &Path) -> Scope {
        Scope { file: Rc::new(file.into()), folder: Folder::beside(file), ..Scope::default() }
    }

    fn in_rules(&self) -> Scope {
        Scope { in_macro: true, in_rules: true, optional: true, ..self.clone() }
    }
}

struct Expander<'a> {
    project: &'a Project,
    /// The crate that is being copied.
    id: CrateId,
    krate: &'a Crate,
    input: Input<'a>,
    registry: Registry,
    out: Output,
    /// The crates that are done. Its sources are in `input` until the end.
    program: Program,
}

impl Expander<'_> {
    /// What `copy` writes as code of the crate `id`.
    fn in_crate(
        &mut self,
        id: CrateId,
        copy: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<Token>> {
        (self.id, self.krate) = (id, &self.project.crates[id]);
        self.registry.leave_scope(0);
        copy(self)?;
        Ok(std::mem::take(&mut self.out).tokens)
    }

    /// Settles the conditions and variables in exported macros, which see those of the crate that
    /// calls them. Says whether anything changed.
    fn configure_exported(&mut self, names: &Names) -> Result<bool> {
        let mut changed = false;
        for (id, definition) in names.macros.definitions.iter_enumerated().rev() {
            if definition.export.is_none() || names.contexts[definition.keyword].rules.is_some() {
                continue;
            }
            let body = self.program.tokens[definition.body.clone()].to_vec();
            let mut versions = Vec::new();
            for home in names.homes(id) {
                let scope = Scope::of_file(&self.project.crates[home].root).in_rules();
                versions.push(self.in_crate(home, |expander| expander.sequence(&body, &scope))?);
            }
            versions.dedup_by(|a, b| spelled(a) == spelled(b));
            let Some(version) = versions.pop().filter(|_| versions.is_empty()) else {
                let message = "this macro tests features or reads variables, and the crates that \
                               call it get different answers; one file can hold only one";
                return Err(self.error(&self.program.tokens[definition.keyword], message));
            };
            if spelled(&version) != spelled(&body) {
                let (old, new) = (definition.body.clone(), version.len());
                let bounds =
                    self.program.crates.iter_mut().flat_map(|r| [&mut r.start, &mut r.end]);
                bounds.filter(|bound| **bound > old.start).for_each(|b| *b = *b + new - old.len());
                self.program.tokens.splice(old, version);
                changed = true;
            }
        }
        Ok(changed)
    }

    fn root(&mut self) -> Result<()> {
        let root = &self.krate.root;
        let text = self.input.text(root).map_err(|error| {
            Error::Project(format!("{}:1: cannot read the crate's root: {error}", shown(root)))
        })?;
        let mut tokens = self.input.parse(root, &text, self.krate.edition, Grammar::Items)?;
        let end = tokens.split_off(tokens.len() - 1);
        let indent = u16::from(self.id != self.project.main());
        let scope = Scope { indent, ..Scope::of_file(root) };
        self.within_file(root, &end[0], |expander| expander.sequence(&tokens, &scope))?;
        self.out.copy(&end, indent);
        Ok(())
    }

    /// Copies balanced tokens.
    fn sequence(&mut self, tokens: &[Token], scope: &Scope) -> Result<()> {
        let mut index = 0;
        while index < tokens.len() {
            index = self.step(tokens, index, scope)?;
        }
        Ok(())
    }

    /// Copies what starts at `index`, and gives the index after it.
    fn step(&mut self, tokens: &[Token], index: usize, scope: &Scope) -> Result<usize> {
        let token = &tokens[index];
        let is_variable = tokens.before(index).is("$");
        if Attribute::at(tokens, index).is_some()
            || attributes::module_keyword(tokens, index).is_some()
        {
            return self.attributed(tokens, index, scope);
        } else if let Some(open) = rules::body_of(tokens, index) {
            return self.definition(tokens, index, open, scope);
        } else if tokens.is_call(index) && !is_variable {
            return self.call(tokens, index, scope);
        } else if token.is("{") {
            let in_block = scope.in_block || !scope.in_macro;
            let folder = if in_block { scope.folder.in_block() } else { scope.folder.clone() };
            let inner = Scope { in_block, folder, braces: scope.braces + 1, ..scope.clone() };
            let defined = self.registry.scope();
            let end = self.group(tokens, index, &inner)?;
            if !scope.in_macro {
                self.registry.leave_scope(defined);
            }
            return Ok(end);
        } else if let Some(end) = self.condition(tokens, index, scope).filter(|_| !is_variable) {
            return Ok(end);
        }
        self.out.copy(&tokens[index..=index], scope.indent);
        Ok(index + 1)
    }

    /// Copies the group that opens at `open`, and gives the index after it.
    fn group(&mut self, tokens: &[Token], open: usize, scope: &Scope) -> Result<usize> {
        let inside = tokens.inside(open);
        self.out.copy(&tokens[open..=open], scope.indent);
        self.sequence(&tokens[inside.clone()], scope)?;
        self.out.copy(&tokens[inside.end..=inside.end], scope.indent);
        Ok(inside.end + 1)
    }

    /// `scope`, one module, include or expansion further in.
    fn deeper(&self, scope: &Scope, at: &Token) -> Result<Scope> {
        if scope.depth >= limits::MODULE_DEPTH {
            let limit = limits::MODULE_DEPTH;
            let what = "modules, includes and macros are nested deeper than";
            return Err(self.error(at, format!("{what} the limit of {limit}")));
        }
        Ok(Scope { depth: scope.depth + 1, ..scope.clone() })
    }

    /// Runs `copy` on the contents of `path`, which the token `at` asks for.
    fn within_file(
        &mut self,
        path: &Path,
        at: &Token,
        copy: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.input.enter(path).map_err(|cycle| self.error(at, cycle))?;
        copy(self)?;
        self.input.leave();
        Ok(())
    }

    /// Deals with something that would fail under cargo too. In optional code that is up to the
    /// compiler.
    fn missing(&mut self, at: &Token, message: impl Display, scope: &Scope) -> Result<()> {
        if !scope.optional {
            return Err(self.error(at, message));
        }
        let stub = r#"compile_error!{"a file or variable was missing when this was bundled"}"#;
        self.out.write(stub, at, scope.indent);
        Ok(())
    }

    /// Stands in for something that cannot be bundled, which matters only if it is reachable.
    fn refuse(&mut self, at: &Token, message: impl Display, scope: &Scope) {
        let refusal = Token { kind: Kind::Refusal, text: message.to_string(), ..at.clone() };
        self.out.copy(&[refusal], scope.indent);
    }

    fn error(&self, at: &Token, message: impl Display) -> Error {
        self.input.sources.error(at.origin, message)
    }
}

/// The words that could be variables or labels, which hygiene keeps apart from their namesakes.
fn locals(tokens: &[Token]) -> impl Iterator<Item = &str> {
    let could_be = move |&index: &usize| {
        let token = &tokens[index];
        let is_label = token.kind == Kind::Lifetime && tokens.at(index + 1).is(":");
        let is_variable = token.is_name() && token.text.starts_with(char::is_lowercase);
        (is_label || is_variable)
            && !tokens
                .before(index)
                .is_any(&[".", "::", "$", "mod", "fn", ":", "&", "[", "<", "->"])
            && !tokens.at(index + 1).is_any(&["!", "::", "("])
            && !token.is_any(&["crate", "self", "super", "true", "false", "feature"])
    };
    (0..tokens.len()).filter(could_be).map(|index| tokens[index].name())
}
