//! Asks `cargo tree` what one binary is built from.
//!
//! `cargo metadata` cannot say: it merges the features wanted by every member of the workspace, by
//! tests and by other platforms.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Build, answer};
use crate::error::{Error, Result};
use crate::judge;

#[derive(Debug, PartialEq, Eq)]
pub struct Node {
    pub name: String,
    pub library: String,
    pub version: String,
    /// `None` for a package from a registry or from git.
    pub folder: Option<PathBuf>,
    pub from_git: bool,
    pub is_proc_macro: bool,
    pub features: Vec<String>,
    /// Indexes of other nodes.
    pub dependencies: Vec<usize>,
}

/// The packages of the build, the binary's own first.
pub fn resolve(build: &Build) -> Result<Vec<Node>> {
    let mut command = build.command("tree");
    command.args(["--edges=normal", "--prefix=depth", "--format= {f} {lib} {p}", "--target"]);
    let text = answer(command.arg(judge::TARGET))?;
    let nodes = parse(&text).filter(|nodes| !nodes.is_empty());
    nodes.ok_or_else(|| Error::Tool(format!("cannot understand `cargo tree`:\n{text}")))
}

/// Reads lines like `1 default,fast engine engine v0.1.0 (/home/me/engine)`.
fn parse(text: &str) -> Option<Vec<Node>> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut known = BTreeMap::new();
    let mut ancestors: Vec<usize> = Vec::new();
    for line in text.lines() {
        let (depth, description) = line.trim_end_matches(" (*)").split_once(' ')?;
        ancestors.truncate(depth.parse().ok()?);
        // What a procedural macro uses is built apart, with features of its own.
        if ancestors.last().is_some_and(|&parent| nodes[parent].is_proc_macro) {
            continue;
        }
        let id = *known.entry(description).or_insert(nodes.len());
        if id == nodes.len() {
            nodes.push(node(description)?);
        }
        if let Some(&parent) = ancestors.last() {
            nodes[parent].dependencies.push(id);
        }
        ancestors.push(id);
    }
    Some(nodes)
}

fn node(description: &str) -> Option<Node> {
    let mut words = description.splitn(5, ' ');
    let (features, library) = (words.next()?, words.next()?);
    let (name, version) = (words.next()?, words.next()?);
    let rest = words.next().unwrap_or_default();
    let source = rest.trim_start_matches("(proc-macro)").trim_start();
    let source = source.strip_prefix('(').and_then(|source| source.strip_suffix(')'));
    let folder = source.map(PathBuf::from).filter(|path| path.is_absolute());
    Some(Node {
        name: name.to_owned(),
        library: library.to_owned(),
        version: version.strip_prefix('v')?.to_owned(),
        from_git: folder.is_none() && source.is_some_and(|source| source.contains("://")),
        folder,
        is_proc_macro: rest.starts_with("(proc-macro)"),
        features: features.split_terminator(',').map(str::to_owned).collect(),
        dependencies: Vec::new(),
    })
}
