//! Fills a [`Project`] from cargo. `cargo metadata` describes the packages, `cargo tree` says which
//! of them one binary is built with and with what features, and build scripts add the rest.

mod graph;
mod script;
mod settings;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use crate::error::{Error, Result};
use crate::files::{Files, shown};
use crate::project::Project;
use crate::site::Site;
use crate::tool;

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
}

impl Project {
    /// The binary that `cargo run` would run for `selection`. Its build scripts are run, unless
    /// they plainly cannot affect it.
    pub fn open(selection: &Selection) -> std::result::Result<Project, Error> {
        Project::open_with(selection, &Options::default())
    }

    /// As [`Project::open`], for a site.
    pub fn open_with(
        selection: &Selection,
        options: &Options,
    ) -> std::result::Result<Project, Error> {
        let manifest = std::path::absolute(&selection.manifest).unwrap_or_default();
        if !manifest.is_file() {
            let path = selection.manifest.display();
            return Err(Error::Project(format!(
                "{path}: there is no such file; expected the path of a Cargo.toml"
            )));
        }
        let workspace = metadata(&manifest, &["--no-deps"])?;
        let (package, binary) = choose(&workspace, selection)?;
        let build = Build { selection, options, manifest: &manifest, package, binary };
        let files = Files::default();
        let mut loaded = graph::load(&build, &workspace)?;
        for package in &loaded.packages {
            files.note(package.manifest_path.as_std_path());
        }
        script::run(&build, &mut loaded, &files)?;
        Ok(Project {
            warnings: settings::warnings(&workspace, &build, &files),
            crates: loaded.crates,
            files,
            binary: binary.name.clone(),
            target_folder: Some(workspace.target_directory.clone().into()),
            site: options.site.clone(),
        })
    }
}

/// The chosen binary, and how cargo is asked about it.
struct Build<'a> {
    selection: &'a Selection,
    options: &'a Options,
    manifest: &'a Path,
    package: &'a Package,
    binary: &'a Target,
}

impl Build<'_> {
    fn command(&self, subcommand: &str) -> Command {
        let mut command = cargo(subcommand, self.manifest);
        command.arg("--package").arg(&self.package.id.repr);
        command.args(self.selection.features.iter().map(|list| format!("--features={list}")));
        command.args(self.selection.no_default_features.then_some("--no-default-features"));
        command
    }
}

/// Cargo looks for its settings from the current folder, so it runs in the project's.
fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let mut command = tool::command("cargo");
    command.args([subcommand, "--color=never", "--manifest-path"]).arg(manifest);
    command.current_dir(manifest.parent().unwrap_or(manifest));
    command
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

fn metadata(manifest: &Path, options: &[&str]) -> Result<Metadata> {
    let json = answer(cargo("metadata", manifest).arg("--format-version=1").args(options))?;
    MetadataCommand::parse(json)
        .map_err(|error| Error::Tool(format!("cannot understand `cargo metadata`: {error}")))
}

fn choose<'a>(workspace: &'a Metadata, selection: &Selection) -> Result<(&'a Package, &'a Target)> {
    let refuse = |why: String| Error::Project(format!("{}: {why}", shown(&selection.manifest)));
    let packages = match &selection.package {
        Some(name) => workspace.packages.iter().filter(|package| package.name == *name).collect(),
        None => workspace.workspace_default_packages(),
    };
    if let (Some(name), []) = (&selection.package, &packages[..]) {
        let known = listed(workspace.packages.iter().map(|package| package.name.as_str()));
        return Err(refuse(format!("there is no package `{name}`; the packages are {known}")));
    }
    let binaries: Vec<(&Package, &Target)> = packages
        .iter()
        .flat_map(|&package| package.targets.iter().map(move |target| (package, target)))
        .filter(|(_, target)| target.is_bin())
        .collect();
    let defaults: Vec<&String> = packages.iter().flat_map(|p| &p.default_run).collect();
    let wanted = selection.binary.as_ref().or((defaults.len() == 1).then(|| defaults[0]));
    let mut fitting = binaries.iter().filter(|(_, t)| wanted.is_none_or(|name| *name == t.name));
    let known = listed(binaries.iter().map(|(_, target)| target.name.as_str()));
    match (fitting.next(), fitting.next(), wanted) {
        (Some(&only), None, _) => Ok(only),
        _ if binaries.is_empty() => Err(refuse("there is no binary to bundle".to_owned())),
        (None, _, Some(name)) => {
            Err(refuse(format!("there is no binary `{name}`; the binaries are {known}")))
        }
        (_, _, Some(name)) => {
            Err(refuse(format!("several packages have a binary `{name}`; choose one with -p")))
        }
        (_, _, None) => Err(refuse(format!("choose a binary with --bin: there are {known}"))),
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn folder_of(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}

/// The variables that cargo sets while it compiles `target`.
fn environment(package: &Package, target: &Target) -> BTreeMap<String, String> {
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
    variables.extend(target.is_bin().then(|| ("BIN_NAME", target.name.clone())));
    variables.into_iter().map(|(name, value)| (format!("CARGO_{name}"), value)).collect()
}
