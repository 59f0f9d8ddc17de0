//! Warns of what one file cannot keep: places, names of types, and the meanings of an edition.
//! It also finds the syntax that the site's Rust lacks, which no lint does.

use super::Linker;
use super::editions::is_array_into_iter;
use crate::edition::Edition::{self, E2021, E2024};
use crate::error::{Error, Result};
use crate::migrate::{ARRAYS, BORDERS, BOXED_SLICES, CAPTURES, Crossing, IF_LET, TAILS};
use crate::names::Quoting;
use crate::site::Release;
use crate::syntax::attribute::Attribute;
use crate::syntax::{Mark, Tokens, spelled};

/// Words that suggest a value whose moment of dropping can be observed.
const GUARDS: [&str; 10] = [
    "Drop",
    "Mutex",
    "RefCell",
    "RwLock",
    "BufWriter",
    "LineWriter",
    "Sender",
    "channel",
    "sync_channel",
    "Receiver",
];
/// Words that observe a dropping which the compiler's lints take to be of no account.
const COUNTS: [&str; 7] =
    ["strong_count", "weak_count", "upgrade", "try_unwrap", "make_mut", "get_mut", "into_inner"];

/// What the program has that a difference between editions could act on.
#[derive(Clone, Copy)]
struct Stakes {
    drops_show: bool,
    counts_show: bool,
    boxed_slices: bool,
}

/// A difference that the tokens suggest.
enum Doubt {
    /// The compiler's lints will have the last word.
    Linted(&'static str),
    Unlinted(&'static str),
}

impl Linker<'_> {
    pub(super) fn caveats(&mut self) -> Result<()> {
        let compiled: Vec<usize> =
            (0..self.tokens.len()).filter(|&n| self.is_compiled(n)).collect();
        self.phantoms(&compiled);
        for &index in &compiled {
            if let Some(caveat) = self.place(index) {
                self.warn(index, caveat);
            }
        }
        self.crossings(&compiled);
        self.too_new(&compiled)
    }

    fn crossings(&mut self, compiled: &[usize]) {
        let tokens = self.tokens;
        let has = |words: &[&str]| compiled.iter().any(|&index| tokens[index].is_any(words));
        let stakes = Stakes {
            drops_show: has(&GUARDS),
            counts_show: has(&["Rc", "Arc"])
                && compiled.iter().any(|&index| {
                    let is_called = tokens.reads(index.wrapping_sub(1), &[".", "upgrade"]);
                    tokens[index].is_any(&COUNTS) && (is_called || tokens.before(index).is("::"))
                }),
            boxed_slices: has(&["into_boxed_slice"])
                || compiled.iter().any(|&index| tokens.reads(index, &["Box", "<", "["])),
        };
        for border in &BORDERS {
            let is_before = self.linked.edition < border.edition;
            let crosses = |index: &&usize| (self.edition_at(**index) < border.edition) != is_before;
            let moved: Vec<usize> = compiled.iter().filter(crosses).copied().collect();
            let files = moved.iter().map(|&index| tokens[index].origin.file).collect();
            let mut crossing =
                Crossing { border, files, drops_show: stakes.drops_show, suspicions: Vec::new() };
            for &index in &moved {
                match self.doubt(index, border.edition, stakes) {
                    Some(Doubt::Unlinted(what)) => self.warn(index, crossing.differs(what)),
                    Some(Doubt::Linted(what)) => {
                        crossing.suspicions.push(self.program.remark(index, crossing.differs(what)))
                    }
                    None => {}
                }
            }
            self.linked.crossings.extend((!moved.is_empty()).then_some(crossing));
        }
    }

    fn doubt(&self, index: usize, border: Edition, stakes: Stakes) -> Option<Doubt> {
        let Stakes { drops_show, counts_show, boxed_slices } = stakes;
        let (tokens, context) = (self.tokens, self.names.contexts[index]);
        let is_into_iter = tokens.reads(index.wrapping_sub(1), &[".", "into_iter"]);
        let is_new_expression = context.in_macro
            && (tokens.reads(index, &["const", "{"])
                || tokens.reads(index.wrapping_sub(2), &["!", "(", "_"]));
        // A macro's body has no tree, and so no marks.
        let is_if_let = context.in_macro && tokens.reads(index, &["if", "let"]);
        Some(match (border, tokens[index].mark) {
            (E2021, Some(Mark::FieldCapture)) if counts_show => Doubt::Unlinted(CAPTURES),
            (E2021, Some(Mark::FieldCapture)) if drops_show => Doubt::Linted(CAPTURES),
            (E2021, _) if is_into_iter && !is_array_into_iter(tokens, index) => {
                Doubt::Linted(ARRAYS)
            }
            (E2024, Some(Mark::IfLetElse)) if counts_show => Doubt::Unlinted(IF_LET),
            (E2024, mark) if drops_show && (is_if_let || mark == Some(Mark::IfLetElse)) => {
                Doubt::Linted(IF_LET)
            }
            (E2024, Some(Mark::OperandTail)) if drops_show || counts_show => Doubt::Unlinted(TAILS),
            (E2024, Some(Mark::TailTemporary)) if drops_show => Doubt::Linted(TAILS),
            (E2024, _) if is_into_iter && boxed_slices => Doubt::Linted(BOXED_SLICES),
            (E2024, _) if is_new_expression && self.linked.edition < E2024 => {
                Doubt::Unlinted("whether a macro takes `_` or `const { … }` for an `expr`")
            }
            _ => return None,
        })
    }

    /// Refuses nightly features and newer syntax. If no site was named, it only warns of them.
    fn too_new(&mut self, compiled: &[usize]) -> Result<()> {
        let (tokens, site) = (self.tokens, &self.project.site);
        let mut found = Vec::new();
        for (krate, range) in self.program.crates.iter_enumerated() {
            let attributes = Attribute::run(tokens, range.start, true);
            let features = attributes.into_iter().filter(|a| a.name(tokens) == "feature");
            for feature in features.filter(|_| self.live.modules[krate.root()]) {
                let text = spelled(&tokens[feature.whole.clone()]);
                found.push((feature.whole.start, format!("`{text}` needs a nightly compiler")));
            }
        }
        for &index in compiled.iter().filter(|&&n| !self.names.contexts[n].in_macro) {
            let follows = |start, texts| tokens.find_outside(start..tokens.len(), texts);
            let is_guard = tokens.reads(index, &["if", "let"])
                && follows(index, &["="])
                    .and_then(|sign| follows(sign, &["=>", "{"]))
                    .is_some_and(|end| tokens[end].is("=>"));
            let is_select = tokens[index].is("cfg_select")
                && tokens.is_call(index)
                && !self.names.macros.has("cfg_select");
            if (is_guard || is_select) && site.rust < Release(95) {
                let what = if is_guard { "an `if let` guard" } else { "`cfg_select!`" };
                found.push((index, format!("{what} needs Rust 1.95")));
            }
        }
        let has = format!("but {} has stable Rust {}", site.name(), site.rust);
        let remark = |(index, what)| self.program.remark(index, format!("{what}, {has}"));
        let found: Vec<_> = found.into_iter().map(remark).collect();
        if !found.is_empty() && !site.is_assumed {
            return Err(Error::Check(found.join("\n")));
        }
        self.linked.warnings.extend(found);
        Ok(())
    }

    fn place(&self, index: usize) -> Option<String> {
        let (tokens, name) = (self.tokens, self.tokens[index].name());
        let is_standard_call = || tokens.is_call(index) && !self.names.macros.has(name);
        match name {
            _ if self.names.contexts[index].quoting == Quoting::Verbatim => None,
            "file" | "line" | "column" | "module_path" | "dbg" if is_standard_call() => {
                Some(format!("`{name}!` gives a place in the bundle, not in this file"))
            }
            "type_name" | "type_name_of_val" if !tokens.before(index).is_any(&[".", "fn"]) => {
                Some(format!("`{name}` gives the paths that types have in the bundle"))
            }
            "Location" if tokens.reads(index + 1, &["::", "caller"]) => {
                Some("`Location::caller` gives a place in the bundle, not in this file".to_owned())
            }
            _ => None,
        }
    }
}
