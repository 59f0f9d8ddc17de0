//! Recognises a folder's format, and reads it.

use std::path::Path;

use super::contents::Package;
use super::convention::CODINGAME;
use super::kattis::reader as kattis;
use super::keys::Keys;
use super::sdk::SDK_FILE;
use super::settings::Settings;
use super::{ahc, polygon};
use crate::io::{InputError, refusal};

impl Package {
    /// Reads the folder at `path`, its `stickler.toml` and then the `flags`.
    pub fn open(path: &Path, flags: &Keys) -> Result<Package, InputError> {
        let real =
            path.canonicalize().map_err(|e| refusal(path, format!("cannot be read: {e}")))?;
        let mut settings = Settings::of(path)?;
        let package = if path.join(kattis::FILE).exists() {
            kattis::read(path, &mut settings)?
        } else if path.join(polygon::FILE).exists() {
            polygon::read(path, &mut settings)?
        } else if let Some(tools) = ahc::tools(path) {
            ahc::read(&tools, &mut settings)?
        } else {
            if path.join(SDK_FILE).exists() {
                settings.convention = &CODINGAME;
            }
            Package::new("plain cases")
        };
        if settings.reference.is_none() {
            let trusted = package.solutions.iter().filter(|it| it.is_trusted).map(|it| &it.program);
            let mut quickest_first = Vec::from_iter(trusted);
            quickest_first.sort_by_key(|program| !program.is_native());
            settings.reference =
                quickest_first.into_iter().find(|it| it.can_run().is_ok()).cloned();
        }
        settings.override_with(flags)?;
        let name = real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned();
        let invocation = [vec![path.display().to_string()], flags.words()].concat();
        Ok(Package { path: path.to_owned(), name, invocation, settings, ..package })
    }
}
