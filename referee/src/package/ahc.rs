//! The `tools` of an AtCoder heuristic contest: a cargo package with `gen`, `vis`, and a `tester`
//! if the problem is interactive.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::Package;
use super::convention::{AHC, EARLY_AHC};
use super::plain::numbered_inputs;
use super::settings::Settings;
use crate::build::Program;
use crate::io::{InputError, refusal};

/// Where in `folder` the tools are, if it has any.
pub(super) fn tools(folder: &Path) -> Option<PathBuf> {
    let has = |tools: &Path, file| tools.join(file).is_file();
    let is_tools = |it: &PathBuf| has(it, "Cargo.toml") && has(it, "src/bin/vis.rs");
    [folder.join("tools"), folder.to_owned()].into_iter().find(is_tools)
}

pub(super) fn read(tools: &Path, settings: &mut Settings) -> Result<Package, InputError> {
    let source = |name: &str| tools.join(format!("src/bin/{name}.rs"));
    let program = |name: &str, arguments: &[&str]| {
        let mut program = Program::at(tools);
        (program.label, program.binary) = (name.to_owned(), Some(name.to_owned()));
        program.words.extend(arguments.iter().map(|&word| word.to_owned()));
        source(name).is_file().then_some(program)
    };
    let contains = |file: PathBuf, text| fs::read_to_string(file).is_ok_and(|it| it.contains(text));
    if contains(source("tester"), "<input> <command>") {
        let cause = "takes its input as an argument, as AHC003's does, and may give a score after \
                     a rejection; only a tester that reads its input on stdin can be used";
        return Err(refusal(&source("tester"), cause));
    }

    settings.convention = &AHC;
    settings.generator = program("gen", &["{seeds}"]);
    settings.host = program("tester", &[]);
    if settings.host.is_some() {
        settings.visualiser = program("vis", &["{input}", "{output}"]);
    } else {
        settings.checkers.extend(program("vis", &[]));
        if !contains(source("vis"), "Score") && !contains(tools.join("src/lib.rs"), "Score") {
            settings.convention = &EARLY_AHC;
        }
    }
    let cases = numbered_inputs(&tools.join("in"), &Arc::default());
    let list = Some(tools.join("seeds.txt")).filter(|list| cases.is_empty() && list.is_file());
    settings.seed_list = settings.generator.clone().zip(list);
    Ok(Package { cases: Some(cases), ..Package::new("AtCoder's tools") })
}
