//! Cuts out the modules that are not live, and the re-exports that nothing asks for.

use super::Linker;
use crate::error::Result;
use crate::ids::ImportId;
use crate::syntax::{Kind, Tokens, uses};

impl Linker<'_> {
    pub(super) fn prune(&mut self) -> Result<()> {
        for (module, &live) in self.names.modules.iter().zip(&self.live.modules) {
            if !live {
                self.linked.edits.cut(module.item.clone());
            }
        }
        let ids: Vec<ImportId> = self.names.imports.indices().collect();
        for item in
            ids.chunk_by(|&a, &b| self.names.imports[a].keyword == self.names.imports[b].keyword)
        {
            self.prune_use(item);
        }
        let is_refusal =
            |&index: &usize| self.tokens[index].kind == Kind::Refusal && self.is_compiled(index);
        match (0..self.tokens.len()).find(is_refusal) {
            Some(index) => Err(self.program.error(index, &self.tokens[index].text)),
            None => Ok(()),
        }
    }

    /// Cuts the leaves of one `use` item that are not live.
    fn prune_use(&mut self, leaves: &[ImportId]) {
        let imports = &self.names.imports;
        let item = &imports[leaves[0]];
        if self.names.contexts[item.keyword].in_macro {
            return;
        }
        let (live, dead): (Vec<ImportId>, Vec<ImportId>) =
            leaves.iter().partition(|&&id| self.live.imports[id]);
        if live.is_empty() {
            return self.linked.edits.cut(self.tokens.item_start(item.keyword)..item.semicolon + 1);
        }
        let [dead, live] =
            [dead, live].map(|ids| Vec::from_iter(ids.into_iter().map(|id| &imports[id].leaf)));
        uses::without(self.tokens, &dead, &live).into_iter().for_each(|r| self.linked.edits.cut(r));
    }
}
