//! Warns of what one file cannot keep: places, names of types, and the meanings of an edition.

use std::collections::BTreeMap;

use super::Linker;
use super::editions::is_array_into_iter;
use crate::ids::FileId;
use crate::names::Quoting;
use crate::project::Edition::{E2021, E2024};
use crate::syntax::{Mark, Tokens};

/// Words that suggest a value whose moment of dropping can be observed.
const GUARDS: [&str; 6] = ["Drop", "Mutex", "RefCell", "RwLock", "BufWriter", "Sender"];

/// What the program has that a difference between editions could act on.
#[derive(Clone, Copy)]
struct Stakes {
    drops_show: bool,
    boxed_slices: bool,
}

impl Linker<'_> {
    /// Gives one warning of each kind for each file.
    pub(super) fn caveats(&mut self) {
        let compiled: Vec<usize> =
            (0..self.tokens.len()).filter(|&n| self.is_compiled(n)).collect();
        let tokens = self.tokens;
        let is_boxed_slice =
            |index| tokens.reads(index, &["Box", "<", "["]) || tokens[index].is("into_boxed_slice");
        let stakes = Stakes {
            drops_show: compiled.iter().any(|&index| tokens[index].is_any(&GUARDS)),
            boxed_slices: compiled.iter().any(|&index| is_boxed_slice(index)),
        };
        let mut found: BTreeMap<(FileId, String), usize> = BTreeMap::new();
        for &index in &compiled {
            if let Some(caveat) = self.place(index).or_else(|| self.meaning(index, stakes)) {
                found.entry((self.tokens[index].origin.file, caveat)).or_insert(index);
            }
        }
        let mut found: Vec<_> =
            found.into_iter().map(|((_, caveat), index)| (index, caveat)).collect();
        found.sort();
        for (index, caveat) in found {
            self.warn(index, caveat);
        }
        if self.linked.edition < E2021 {
            let edition = self.linked.edition;
            let start = self.program.crates[self.project.main()].start;
            self.warn(
                start,
                format!("the bundle is for edition {edition}, but CodinGame uses 2021 or later"),
            );
        }
    }

    fn place(&self, index: usize) -> Option<String> {
        let (tokens, name) = (self.tokens, self.tokens[index].name());
        let is_standard_call = || tokens.is_call(index) && self.names.macros.named(name).is_empty();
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

    fn meaning(&self, index: usize, stakes: Stakes) -> Option<String> {
        let Stakes { drops_show, boxed_slices } = stakes;
        let (tokens, token) = (self.tokens, &self.tokens[index]);
        let (own, target) = (self.edition_at(index), self.linked.edition);
        let crosses = |edition| (own < edition) != (target < edition);
        if own == target {
            return None;
        }
        let is_into_iter = tokens.reads(index.wrapping_sub(1), &[".", "into_iter"]);
        let is_new_expression = self.names.contexts[index].in_macro
            && (tokens.reads(index, &["const", "{"])
                || tokens.reads(index.wrapping_sub(2), &["!", "(", "_"]));
        let what = match token.mark {
            Some(Mark::IfLetElse) if crosses(E2024) && drops_show => {
                "when `if let … else` drops its temporaries"
            }
            Some(Mark::TailTemporary) if crosses(E2024) && drops_show => {
                "when a block's last expression drops its temporaries"
            }
            Some(Mark::FieldCapture) if crosses(E2021) && drops_show => {
                "whether a closure captures a field or the whole variable"
            }
            _ if is_into_iter && crosses(E2021) && !is_array_into_iter(tokens, index) => {
                "whether `.into_iter()` on an array yields references"
            }
            _ if is_into_iter && crosses(E2024) && boxed_slices => {
                "whether `.into_iter()` on a boxed slice yields references"
            }
            _ if is_new_expression && own > target => {
                "whether a macro takes `_` or `const { … }` for an `expr`"
            }
            _ => return None,
        };
        Some(format!("this crate's edition, {own}, and the bundle's, {target}, differ in {what}"))
    }
}
