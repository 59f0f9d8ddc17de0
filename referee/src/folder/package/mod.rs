//! What a folder holds. A format only fills in a [`Package`]; nothing else knows of formats.

mod ahc;
pub(super) mod plain;

use std::path::Path;
use std::sync::Arc;

use super::case::{Case, Options};
use super::settings::Settings;
use crate::engine::stop::Halt;

/// What was found in a folder.
#[derive(Debug, Default)]
pub(super) struct Package {
    /// Its format, as in "a Polygon package".
    pub kind: String,
    pub settings: Settings,
    /// `None` if they are plain cases, which are looked for only if no others are named.
    pub cases: Option<Vec<Case>>,
    /// Those of any case that is not among its own.
    pub options: Arc<Options>,
    /// What users should know of how it was read, a line each.
    pub notes: Vec<String>,
}

pub(super) fn read(folder: &Path) -> Result<Package, Halt> {
    if let Some(tools) = ahc::tools(folder) {
        return ahc::read(&tools);
    }
    Ok(Package { kind: "plain cases".to_owned(), ..Package::default() })
}
