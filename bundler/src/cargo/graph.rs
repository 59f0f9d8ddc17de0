//! Joins the resolved packages with their manifests to make the crates of a project.

use std::collections::BTreeMap;
use std::path::Path;

use cargo_metadata::{DependencyKind, Metadata, Package, Target};

use index_vec::IndexVec;

use super::tree::{self, Node};
use super::{Build, environment, folder_of, metadata};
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

pub fn load(build: &Build, workspace: &Metadata) -> Result<Loaded> {
    let nodes = tree::resolve(build, &workspace.packages)?;
    let is_off = |feature: &&String| !feature.contains('/') && !nodes[0].features.contains(feature);
    if let Some(feature) = build.binary.required_features.iter().find(is_off) {
        let (manifest, binary) = (shown(build.manifest), &build.binary.name);
        return Err(Error::Project(format!("{manifest}: `{binary}` needs --features {feature}")));
    }
    let mut loader = Loader {
        build,
        nodes: &nodes,
        known: workspace.packages.clone(),
        libraries: BTreeMap::new(),
        loaded: Loaded::default(),
    };
    let mut dependencies = loader.dependencies(0, build.package)?;
    if let Some(library) = library_of(build.package).filter(|library| !library.is_proc_macro()) {
        let own = loader.add(0, build.package, library, dependencies.clone())?;
        dependencies.insert(library.name.replace('-', "_"), own);
    }
    loader.add(0, build.package, build.binary, dependencies)?;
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
    fn dependencies(&mut self, id: usize, user: &Package) -> Result<BTreeMap<String, Dependency>> {
        let mut dependencies = BTreeMap::new();
        for &child in &self.nodes[id].dependencies {
            let Some((library, dependency)) = self.dependency(child)? else { continue };
            for declared in user.dependencies.iter().filter(|d| declares(d, &self.nodes[child])) {
                let name = declared.rename.as_ref().unwrap_or(&library);
                dependencies.insert(name.replace('-', "_"), dependency.clone());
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
            let dependencies = self.dependencies(id, &package)?;
            let added = self.add(id, &package, library, dependencies)?;
            self.libraries.insert(id, (library.name.clone(), added));
        }
        Ok(self.libraries.get(&id).cloned())
    }

    fn package_in(&mut self, folder: &Path) -> Result<Package> {
        let find = |known: &[Package]| known.iter().find(|p| folder_of(p) == folder).cloned();
        if find(&self.known).is_none() {
            // Cargo will not describe by itself a package that sits in a workspace uninvited.
            let whole = ["--all-features", "--filter-platform", judge::TARGET];
            let more = metadata(&folder.join("Cargo.toml"), &["--no-deps"])
                .or_else(|_| metadata(self.build.manifest, &whole))?;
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
        let features = self.nodes[id].features.iter();
        self.loaded.crates.push(Crate {
            name: target.name.replace('-', "_"),
            package: package.name.to_string(),
            edition,
            root: target.src_path.clone().into(),
            cfg: features.map(|name| ("feature".to_owned(), Some(name.clone()))).collect(),
            env: environment(package, target),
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
    declared.kind == DependencyKind::Normal && declared.name == node.name && same_source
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
