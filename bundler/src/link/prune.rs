//! Cuts out the modules that are not live, and the re-exports that nothing asks for.

use std::ops::Range;

use super::Linker;
use crate::error::Result;
use crate::ids::ImportId;
use crate::syntax::{Kind, Tokens};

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

    /// Cuts the largest subtrees of one `use` item that have no live leaf.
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
        let is_dead =
            |tree: &&Range<usize>| live.iter().all(|&id| !imports[id].leaf.within.contains(tree));
        let last_live =
            live.iter().flat_map(|&id| imports[id].leaf.within.last()).map(|tree| tree.end).max();
        for tree in dead.iter().filter_map(|&id| imports[id].leaf.within.iter().find(is_dead)) {
            // The comma goes too: the one after it, or at the end of a list the one before.
            let is_at_end = Some(tree.start) > last_live && self.tokens.before(tree.start).is(",");
            let end = tree.end + usize::from(!is_at_end && self.tokens[tree.end].is(","));
            self.linked.edits.cut(tree.start - usize::from(is_at_end)..end);
        }
    }
}
