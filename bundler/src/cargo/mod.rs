//! Fills a [`Project`] from cargo. `cargo metadata` describes the packages, `cargo tree` says which
//! of them one binary is built with and with what features, and build scripts add the rest.

mod choice;
mod config;
mod foreign;
mod graph;
mod local;
mod recipe;
mod script;
mod settings;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

pub use choice::Defaults;

use crate::error::{Error, Result};
use crate::files::shown;
use crate::project::Project;
use crate::recipe::Recipe;
use crate::site::Site;
use crate::tool::{self, Toolchain};

/// Which binary to take, in the terms of `cargo run`.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// The `Cargo.toml` of a package or workspace.
    pub manifest: PathBuf,
    /// `--package`.
    pub package: Option<String>,
    /// `--bin`.
    pub binary: Option<String>,
    /// `--features`.
    pub features: Vec<String>,
    /// `--no-default-features`.
    pub no_default_features: bool,
}

/// What else decides how a project is read.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Where the bundle goes.
    pub site: Site,
    /// `--example`, which takes the place of the binary.
    pub example: Option<String>,
}

/// A package or workspace, as cargo describes it.
#[derive(Debug)]
pub struct Workspace {
    manifest: PathBuf,
    toolchain: Toolchain,
    metadata: Metadata,
    /// The compiler's list of lints, once a package has needed it.
    lints: OnceLock<String>,
}

impl Project {
    /// The binary that `cargo run` would run for `selection`. Its build scripts are run, unless
    /// they plainly cannot affect it.
    pub fn open(selection: &Selection) -> Result<Project> {
        Project::open_with(selection, &Options::default())
    }

    /// As [`Project::open`], for a site or an example.
    pub fn open_with(selection: &Selection, options: &Options) -> Result<Project> {
        Workspace::read(&selection.manifest)?.open(selection, options)
    }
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

    /// As [`Project::open_with`], with this workspace in the place of the selection's manifest.
    pub fn open(&self, selection: &Selection, options: &Options) -> Result<Project> {
        let (package, binary) = self.choose(selection, options.example.as_deref())?;
        let changed = local::without_local(package, selection);
        let selection = changed.as_ref().unwrap_or(selection);
        let recipe = &Recipe::new(self, selection, binary);
        let build = Build { workspace: self, selection, options, recipe, package, binary };
        let mut project = foreign::settle(&build)?;
        project.warnings.extend(changed.is_some().then(|| {
            let manifest = shown(&package.manifest_path);
            format!("{manifest}: the default feature `local` is left off; name it in --features to keep it")
        }));
        Ok(project)
    }
}

/// The chosen binary, and how cargo is asked about it.
struct Build<'a> {
    workspace: &'a Workspace,
    selection: &'a Selection,
    options: &'a Options,
    recipe: &'a Recipe,
    package: &'a Package,
    binary: &'a Target,
}

/// What a cargo command prints, or its complaint.
fn answer(command: &mut Command) -> Result<String> {
    let output = tool::run(command)?;
    if !output.status.success() {
        let complaint = tool::complaint(&output);
        return Err(Error::Project(format!("cargo cannot read the project: {complaint}")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn metadata(command: &mut Command) -> Result<Metadata> {
    let json = answer(command.arg("--format-version=1"))?;
    MetadataCommand::parse(json)
        .map_err(|error| Error::Tool(format!("cannot understand `cargo metadata`: {error}")))
}

fn folder_of(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}

/// The variables that cargo sets while it compiles `target`.
fn environment(package: &Package, target: &Target, is_primary: bool) -> BTreeMap<String, String> {
    fn text(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let version = &package.version;
    let mut variables = vec![
        ("CRATE_NAME", target.name.replace('-', "_")),
        ("MANIFEST_DIR", folder_of(package).display().to_string()),
        ("MANIFEST_PATH", package.manifest_path.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", text(&package.description)),
        ("PKG_HOMEPAGE", text(&package.homepage)),
        ("PKG_LICENSE", text(&package.license)),
        ("PKG_LICENSE_FILE", text(&package.license_file)),
        ("PKG_NAME", package.name.to_string()),
        ("PKG_README", text(&package.readme)),
        ("PKG_REPOSITORY", text(&package.repository)),
        ("PKG_RUST_VERSION", settings::rust_version(package)),
        ("PKG_VERSION", version.to_string()),
        ("PKG_VERSION_MAJOR", version.major.to_string()),
        ("PKG_VERSION_MINOR", version.minor.to_string()),
        ("PKG_VERSION_PATCH", version.patch.to_string()),
        ("PKG_VERSION_PRE", version.pre.to_string()),
    ];
    variables.extend(is_primary.then(|| ("PRIMARY_PACKAGE", "1".to_owned())));
    let is_program = target.is_bin() || target.is_example();
    variables.extend(is_program.then(|| ("BIN_NAME", target.name.clone())));
    variables.into_iter().map(|(name, value)| (format!("CARGO_{name}"), value)).collect()
}
