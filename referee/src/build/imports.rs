//! Finds the modules of the user's own that a Python or JavaScript file imports.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::language::Language;
use super::program::read_text;

const PYTHON: &str = r#"(?:\bfrom[ \t]*(\.*)([\w.]*)[ \t]*)?\b(?:import\b[ \t]*|import_module\(["'])(\([^)]*|[^\n#;"']*)"#;
const JAVASCRIPT: &str = r#"\b(?:require|import|from)\s*\(?\s*["'`](\.\.?(?:/[^"'`\n]*)?)["'`]"#;

/// `script` itself, then all that it imports, directly or not, in order of appearance.
pub(super) fn with_imports(script: &Path) -> Vec<PathBuf> {
    let is_python = match Language::of(script).map(Language::family) {
        Some("python") => true,
        Some("javascript") => false,
        _ => return vec![script.to_owned()],
    };
    let import = Regex::new(if is_python { PYTHON } else { JAVASCRIPT }).expect("a valid pattern");
    let (mut files, mut next) = (vec![script.to_owned()], 0);
    let root = folder_of(script);
    while let Some(file) = files.get(next) {
        let (folder, source) = (folder_of(file), read_text(file).replace("\\\n", " "));
        for found in import.captures_iter(&source) {
            let part = |index| found.get(index).map_or("", |it| it.as_str());
            let places = if is_python {
                let above = part(1).len().checked_sub(1).and_then(|up| folder.ancestors().nth(up));
                python_places(above.unwrap_or(&root), part(2), part(3))
            } else {
                let endings = ["", ".js", ".json", "/index.js"];
                let places = endings.map(|ending| folder.join(format!("{}{ending}", part(1))));
                Vec::from_iter(places.into_iter().find(|place| place.is_file()))
            };
            for place in places.into_iter().filter(|place| place.is_file()) {
                if !files.iter().any(|it| same_file::is_same_file(it, &place).unwrap_or(true)) {
                    files.push(place);
                }
            }
        }
        next += 1;
    }
    files
}

/// The folder in which an interpreter looks for the modules beside `file`: links are followed.
pub(super) fn folder_of(file: &Path) -> PathBuf {
    let target = file.is_symlink().then(|| fs::canonicalize(file).ok()).flatten();
    target.as_deref().unwrap_or(file).parent().unwrap_or(file).to_owned()
}

/// The files below `root` that `from package import names` may load.
fn python_places(root: &Path, package: &str, names: &str) -> Vec<PathBuf> {
    let mut places = Vec::new();
    let lines = names.lines().flat_map(|line| line.split('#').next());
    for name in lines.flat_map(|line| line.split([',', '('])) {
        let name = name.split_whitespace().next().unwrap_or_default();
        let mut module = root.to_owned();
        for part in package.split('.').chain(name.split('.')).filter(|part| !part.is_empty()) {
            module.push(part);
            places.extend([module.join("__init__.py"), module.with_extension("py")]);
        }
    }
    places
}
