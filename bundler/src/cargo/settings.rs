//! What a manifest says that `cargo metadata` leaves out.

use std::path::Path;

use cargo_metadata::Package;

use super::workspace::{Workspace, folder_of};
use crate::tool;

/// Lints that manifests often name, and that are never errors. They spare a run of the compiler.
const MILD_LINTS: [&str; 5] =
    ["dead_code", "missing_docs", "non_snake_case", "unexpected_cfgs", "unused"];

/// The lints that are errors unless relaxed, and that the package's `[lints.rust]` does relax.
pub fn allowed_lints(workspace: &Workspace, package: &Package) -> Vec<String> {
    let read = |path: &Path| std::fs::read_to_string(path).ok()?.parse::<toml::Table>().ok();
    let table = || {
        let mut lints = read(package.manifest_path.as_std_path())?.remove("lints")?;
        if lints.get("workspace").is_some() {
            let mut above =
                folder_of(package).ancestors().flat_map(|f| read(&f.join("Cargo.toml")));
            lints =
                above.find_map(|mut manifest| manifest.remove("workspace"))?.get("lints")?.clone();
        }
        lints.get("rust")?.as_table().cloned()
    };
    let relaxed = table().into_iter().flatten().filter(|(_, setting)| {
        matches!(setting.get("level").unwrap_or(setting).as_str(), Some("allow" | "warn"))
    });
    let ask =
        || tool::printed(workspace.toolchain.command("rustc").arg("-Whelp")).replace('-', "_");
    let is_error = |name: &String| match name.as_str() {
        // The compiler's list has the levels of the first edition.
        "static_mut_refs" => true,
        name if MILD_LINTS.contains(&name) => false,
        name => workspace.lints.get_or_init(ask).contains(&format!(" {name}  deny ")),
    };
    relaxed.map(|(name, _)| name.replace('-', "_")).filter(is_error).collect()
}

/// `rust-version` as it is written. `cargo_metadata` turns `1.90` into `1.90.0`.
pub fn rust_version(package: &Package) -> String {
    let Some(full) = package.rust_version.as_ref().map(ToString::to_string) else {
        return String::new();
    };
    let is_written = |folder: &Path| {
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        manifest.lines().any(|line| line.contains("rust-version") && line.contains(&full))
    };
    let short = full.strip_suffix(".0").filter(|_| !folder_of(package).ancestors().any(is_written));
    short.unwrap_or(&full).to_owned()
}
