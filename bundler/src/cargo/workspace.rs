//! Asks cargo about a package or workspace.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use cargo_metadata::{Metadata, MetadataCommand, Package};

use crate::error::{Error, Result};
use crate::tool::{self, Toolchain};

/// A package or workspace, as cargo describes it.
#[derive(Debug)]
pub struct Workspace {
    pub(super) manifest: PathBuf,
    pub(super) toolchain: Toolchain,
    pub(super) metadata: Metadata,
    /// The compiler's list of lints, once a package has needed it.
    pub(super) lints: OnceLock<String>,
}

impl Workspace {
    /// Has cargo read this `Cargo.toml`.
    pub fn read(path: &Path) -> Result<Workspace> {
        let manifest = std::path::absolute(path).unwrap_or_default();
        if !manifest.is_file() {
            let path = path.display();
            return Err(Error::Project(format!(
                "{path}: there is no such file; expected the path of a Cargo.toml"
            )));
        }
        let toolchain = Toolchain::around(manifest.parent().unwrap_or(&manifest));
        let metadata = metadata(toolchain.cargo("metadata", &manifest).arg("--no-deps"))?;
        Ok(Workspace { manifest, toolchain, metadata, lints: OnceLock::new() })
    }
}

/// What a cargo command prints, or its complaint.
pub fn answer(command: &mut Command) -> Result<String> {
    let output = tool::run(command)?;
    if !output.status.success() {
        let complaint = tool::complaint(&output);
        return Err(Error::Project(format!("cargo cannot read the project: {complaint}")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn metadata(command: &mut Command) -> Result<Metadata> {
    let json = answer(command.arg("--format-version=1"))?;
    MetadataCommand::parse(json)
        .map_err(|error| Error::Tool(format!("cannot understand `cargo metadata`: {error}")))
}

pub fn folder_of(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}
