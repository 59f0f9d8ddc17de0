//! Builds a cargo package as the dependency of an empty one in the cache.
//!
//! Cargo writes `Cargo.lock` beside the manifest that it is given. So it is given one of ours, with
//! a copy of the package's lock, profiles and patches.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toml::{Table, toml};

use super::cache::{self, Made};
use super::{Program, announce, language, text};
use crate::engine::stop::Halt;

pub(super) fn build(program: &Program) -> Result<Vec<String>, Halt> {
    let home = fs::canonicalize(program.path())?;
    let rustc = language::find(&["rustc"]).map_err(|cause| program.failure(&cause))?;
    let recipe = format!("{rustc:?} {:?}", std::env::var_os("RUSTFLAGS"));
    // The default binary comes first, or an empty word if there is none.
    let binaries = cache::entry(&format!("{home:?}"), &recipe, Some(&home), |out| {
        announce(&format!("building {}", program.source()));
        let mut made = compile(program, &home, out)?;
        made.read.push(rustc.clone());
        Ok(made)
    })?;
    let chosen = match &program.binary {
        Some(name) => binaries.iter().find(|it| Path::new(it).file_stem() == Some(name.as_ref())),
        None => binaries.first().filter(|default| !default.is_empty()),
    };
    let cause = match &program.binary {
        Some(name) => format!("it has no binary called {name}"),
        None if binaries.len() == 1 => "it has no binary".to_owned(),
        None => "it has several binaries; name one as default-run in its Cargo.toml".to_owned(),
    };
    Ok(vec![chosen.ok_or_else(|| program.failure(&cause))?.clone()])
}

fn compile(program: &Program, home: &Path, out: &Path) -> Result<Made, Halt> {
    let cargo = |fixed: &str, more: &[&str]| {
        let words = fixed.split(' ').chain(more.iter().copied()).map(str::to_owned);
        let printed = cache::run(program, &words.collect::<Vec<_>>(), home, out)?;
        Ok::<Vec<Value>, Halt>(printed.lines().flat_map(serde_json::from_str).collect())
    };
    let path = |value: &Value| value.as_str().map(PathBuf::from);
    let about =
        cargo("cargo metadata --no-deps --format-version=1", &[])?.pop().unwrap_or_default();
    let manifest = home.join("Cargo.toml");
    let mut packages = about["packages"].as_array().into_iter().flatten();
    let package =
        packages.find(|it| path(&it["manifest_path"]).is_some_and(|it| same_file(&it, &manifest)));
    let package =
        package.ok_or_else(|| program.failure("it is a workspace; name one of its packages"))?;
    let [name, id] = ["name", "id"].map(|key| package[key].as_str().unwrap_or_default());
    let root = path(&about["workspace_root"]).unwrap_or_else(|| home.to_owned());

    // It outlives the entry, so that the next build starts from this one.
    let ours = out.with_file_name("cargo");
    fs::create_dir_all(&ours)?;
    fs::write(ours.join("Cargo.toml"), wrapper(name, home, &root).to_string())?;
    if let Ok(lock) = fs::read(root.join("Cargo.lock")) {
        fs::write(ours.join("Cargo.lock"), lock)?;
    }
    let messages = cargo(
        "cargo build --release --quiet --message-format=json-render-diagnostics",
        &[
            "--manifest-path",
            &text(&ours.join("Cargo.toml")),
            "--target-dir",
            &text(&ours.join("target")),
            "-p",
            id,
        ],
    )?;

    let mut read: Vec<_> = messages.iter().filter_map(|it| path(&it["manifest_path"])).collect();
    read.extend(["Cargo.toml", "Cargo.lock", ".cargo/config.toml"].map(|name| root.join(name)));
    let mut words = Vec::new();
    for binary in messages.iter().filter_map(|it| path(&it["executable"])) {
        let copy = out.join("bin").join(binary.file_name().unwrap_or_default());
        fs::create_dir_all(out.join("bin"))?;
        fs::copy(&binary, &copy)?;
        let sources = cache::prerequisites(&binary.with_extension("d"));
        read.extend(sources.into_iter().filter(|file| !file.starts_with(&ours)));
        words.push(text(&copy));
    }
    let default = package["default_run"].as_str().unwrap_or(name);
    let default = words
        .iter()
        .find(|it| words.len() == 1 || Path::new(it).file_stem() == Some(default.as_ref()));
    words.insert(0, default.cloned().unwrap_or_default());
    Ok(Made { words, read })
}

fn same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).ok() == fs::canonicalize(other).ok()
}

/// The manifest that depends on the package `name` in `home`, whose workspace is at `root`.
fn wrapper(name: &str, home: &Path, root: &Path) -> Table {
    let home = text(home);
    let mut ours = toml! {
        package = { name = "stickler-build", version = "0.0.0", edition = "2021" }
        lib = { path = "unused.rs" }
        workspace = { resolver = "3" }
        dependencies = { program = { package = name, path = home } }
    };
    let theirs = fs::read_to_string(root.join("Cargo.toml")).unwrap_or_default();
    let mut theirs = theirs.parse::<Table>().unwrap_or_default();
    let registries = theirs.get_mut("patch").and_then(|it| it.as_table_mut()).into_iter().flatten();
    for (_, patch) in registries.filter_map(|(_, it)| it.as_table_mut()).flatten() {
        if let Some(toml::Value::String(path)) = patch.get_mut("path") {
            *path = text(&root.join(&path));
        }
    }
    ours.extend(theirs.into_iter().filter(|(key, _)| key == "profile" || key == "patch"));
    ours
}
