//! Joins the resolved packages with their manifests to make the crates of a project.

use std::collections::BTreeMap;
use std::path::Path;

use cargo_metadata::{DependencyKind, Package, Target};

use index_vec::IndexVec;

use super::tree::{self, Node};
use super::{Build, cargo, environment, folder_of, metadata, settings};
use crate::error::{Error, Result};
use crate::files::shown;
use crate::ids::CrateId;
use crate::judge;
use crate::project::{Crate, Dependency, Edition};

#[derive(Default)]
pub struct Loaded {
    pub crates: IndexVec<CrateId, Crate>,
    /// The package of each crate.
    pub packages: IndexVec<CrateId, Package>,
}

pub fn load(build: &Build) -> Result<Loaded> {
    let (nodes, root) = tree::resolve(build)?;
    let is_off =
        |feature: &&String| !feature.contains('/') && !nodes[root].features.contains(feature);
    if let Some(feature) = build.binary.required_features.iter().find(is_off) {
        let (manifest, binary) = (shown(&build.workspace.manifest), &build.binary.name);
        return Err(Error::Project(format!("{manifest}: `{binary}` needs --features {feature}")));
    }
    let mut loader = Loader {
        build,
        nodes: &nodes,
        known: build.workspace.metadata.packages.clone(),
        libraries: BTreeMap::new(),
        loaded: Loaded::default(),
    };
    let mut dependencies = loader.dependencies(root, build.package, build.binary.is_example())?;
    if let Some((name, own)) = loader.dependency(root)? {
        dependencies.insert(name.replace('-', "_"), own);
    }
    loader.add(root, build.package, build.binary, dependencies)?;
    Ok(loader.loaded)
}

struct Loader<'a> {
    build: &'a Build<'a>,
    nodes: &'a [Node],
    known: Vec<Package>,
    /// The nodes that are crates already, each with its library's name.
    libraries: BTreeMap<usize, (String, Dependency)>,
    loaded: Loaded,
}

impl Loader<'_> {
    /// What the node `id` can name. An example has its package's dev-dependencies too.
    fn dependencies(
        &mut self,
        id: usize,
        user: &Package,
        is_example: bool,
    ) -> Result<BTreeMap<String, Dependency>> {
        let (nodes, mut dependencies) = (self.nodes, BTreeMap::new());
        let counts = |kind| {
            kind == DependencyKind::Normal || is_example && kind == DependencyKind::Development
        };
        for &child in &nodes[id].dependencies {
            for declared in
                user.dependencies.iter().filter(|d| counts(d.kind) && declares(d, &nodes[child]))
            {
                let Some((library, dependency)) = self.dependency(child)? else { continue };
                let name = declared.rename.as_ref().unwrap_or(&library);
                dependencies.insert(name.replace('-', "_"), dependency);
            }
        }
        Ok(dependencies)
    }

    /// A node as a dependency, with its library's name. `None` if it has no library.
    fn dependency(&mut self, id: usize) -> Result<Option<(String, Dependency)>> {
        let node = &self.nodes[id];
        let Some(folder) = node.folder.as_ref().filter(|_| !node.is_proc_macro) else {
            return Ok(Some((node.library.clone(), outside(node, self.build))));
        };
        if !self.libraries.contains_key(&id) {
            let package = self.package_in(folder)?;
            let Some(library) = library_of(&package) else { return Ok(None) };
            let dependencies = self.dependencies(id, &package, false)?;
            let added = self.add(id, &package, library, dependencies)?;
            self.libraries.insert(id, (library.name.clone(), added));
        }
        Ok(self.libraries.get(&id).cloned())
    }

    fn package_in(&mut self, folder: &Path) -> Result<Package> {
        let find = |known: &[Package]| known.iter().find(|p| folder_of(p) == folder).cloned();
        if find(&self.known).is_none() {
            // Cargo will not describe by itself a package that sits in a workspace uninvited.
            let workspace = self.build.workspace;
            let describe = |manifest: &Path, options: &[&str]| {
                metadata(cargo(&workspace.toolchain, "metadata", manifest).args(options))
            };
            let whole = ["--all-features", "--filter-platform", judge::TARGET];
            let more = describe(&folder.join("Cargo.toml"), &["--no-deps"])
                .or_else(|_| describe(&workspace.manifest, &whole))?;
            self.known.extend(more.packages);
        }
        let unknown = || Error::Tool(format!("cargo describes no package in {}", shown(folder)));
        find(&self.known).ok_or_else(unknown)
    }

    fn add(
        &mut self,
        id: usize,
        package: &Package,
        target: &Target,
        dependencies: BTreeMap<String, Dependency>,
    ) -> Result<Dependency> {
        let year = target.edition.as_str();
        let Some(edition) = Edition::of_year(year) else {
            let manifest = shown(package.manifest_path.as_std_path());
            return Err(Error::Project(format!("{manifest}: edition {year} is not supported")));
        };
        let selected = self.build.workspace.selected(self.build.selection);
        let is_primary = selected.iter().any(|selected| selected.id == package.id);
        let features = self.nodes[id].features.iter();
        self.loaded.crates.push(Crate {
            name: target.name.replace('-', "_"),
            package: package.name.to_string(),
            edition,
            root: target.src_path.clone().into(),
            cfg: features.map(|name| ("feature".to_owned(), Some(name.clone()))).collect(),
            env: environment(package, target, is_primary),
            allowed: settings::allowed_lints(self.build.workspace, package),
            dependencies,
        });
        self.loaded.packages.push(package.clone());
        Ok(Dependency::Bundled(self.loaded.crates.last_idx()))
    }
}

fn library_of(package: &Package) -> Option<&Target> {
    let is_library = |t: &&Target| t.is_lib() || t.is_rlib() || t.is_dylib() || t.is_proc_macro();
    package.targets.iter().find(is_library)
}

/// Whether a manifest's entry is the one that cargo resolved to `node`.
fn declares(declared: &cargo_metadata::Dependency, node: &Node) -> bool {
    let same_source = match (&declared.path, &node.folder) {
        (Some(path), Some(folder)) => path == folder,
        (Some(_), None) => false,
        (None, _) => {
            declared.req.comparators.is_empty()
                || node.version.parse().is_ok_and(|version| declared.req.matches(&version))
        }
    };
    declared.name == node.name && same_source
}

/// A package that cannot become part of the bundle.
fn outside(node: &Node, build: &Build) -> Dependency {
    let reason = match build.options.site.crates.get(&node.name) {
        _ if node.is_proc_macro => "a procedural macro, which cannot be part of one file",
        _ if node.from_git => "a git dependency; only path dependencies are bundled",
        Some(_) => {
            let (package, library) = (node.name.clone(), node.library.clone());
            return Dependency::Offered { package, library, version: node.version.clone() };
        }
        None => "a registry crate that CodinGame does not offer",
    };
    Dependency::Refused { package: node.name.clone(), reason }
}
