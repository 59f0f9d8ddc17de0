//! Builds a source file or a folder of them, in place or, where files must be changed, in a copy.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::cache::{self, Made};
use super::language::{Language, shebang};
use super::{Program, absolute, is_executable, text};
use crate::engine::stop::Halt;
use crate::os;

/// The variables that change which headers a compiler finds.
const SEARCH_PATHS: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// A program's files: for each name in a copy, the original.
type Files = std::collections::BTreeMap<PathBuf, PathBuf>;

pub(super) fn build(program: &Program, language: &'static Language) -> Result<Vec<String>, Halt> {
    let [tool, runner] = language.tools().map_err(|cause| program.failure(&cause))?;
    let path = program.path();
    let (home, own) = (home_of(&path), own_files(program, language));
    let headers: Vec<_> = program.headers.iter().map(|it| absolute(it)).collect();

    let setting = (language, &tool, &runner, &headers, SEARCH_PATHS.map(std::env::var_os));
    let recipe = format!("{setting:?} {own:?} {:?}", (&program.constants, &program.entry));
    cache::entry(&format!("{path:?} {headers:?}"), &recipe, Some(home), |out| {
        let is_plain =
            |file| fs::read_to_string(file).ok().is_none_or(|it| program.with_constants(&it) == it);
        let in_place =
            own.values().all(is_plain) && own.iter().all(|(name, file)| home.join(name) == *file);
        let folder = if in_place { home.to_owned() } else { copy(program, &own, out)? };
        let sources =
            sources(program, language, own.keys().map(|name| folder.join(name)).collect())?;
        let main = &sources[0];
        let fill = |command: &str, class: &str| -> Vec<String> {
            let fill = |word: String| match word.as_str() {
                "{tool}" => vec![text(&tool)],
                "{runner}" => vec![text(&runner)],
                "{main}" => vec![text(main)],
                "{home}" => vec![text(home)],
                "{stack}" => os::STACK_FLAG.into_iter().map(str::to_owned).collect(),
                "{class}" => vec![class.to_owned()],
                "{sources}" => sources.iter().map(|file| text(file)).collect(),
                "{headers}" => headers.iter().map(|it| format!("-I{}", text(it))).collect(),
                _ => vec![word.replace("{out}", &text(out))],
            };
            shlex::Shlex::new(command).flat_map(fill).collect()
        };
        if language.build.contains("{out}") {
            program.announce();
        }
        cache::run(program, &fill(language.build, ""), out, out)?;
        let class = if language.run.contains("{class}") {
            main_class(out, main).ok_or_else(|| program.failure("no class has a main method"))?
        } else {
            String::new()
        };
        let mut read: Vec<_> = own.values().chain([&tool, &runner]).cloned().collect();
        let mut searched = [&headers[..], &[home.to_owned()]].concat();
        let variables = SEARCH_PATHS.iter().filter_map(std::env::var_os);
        variables.for_each(|list| searched.extend(std::env::split_paths(&list)));
        let included = ending_in("d", out).flat_map(|list| cache::prerequisites(&list));
        for file in included.filter(|file| !file.starts_with(out)) {
            read.extend(searched.iter().flat_map(|folder| shadows(&file, folder)));
            read.push(file);
        }
        Ok(Made { value: fill(language.run, &class), read })
    })
}

/// The places below `folder` where a new file could be included instead of `header`.
///
/// The first missing folder on the way stands for all below it, which keeps them few.
fn shadows(header: &Path, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names = header.ancestors().skip(1).filter_map(|above| header.strip_prefix(above).ok());
    names.map(|name| folder.join(name)).map(|place| {
        place.ancestors().take_while(|it| !it.exists()).last().unwrap_or(&place).to_owned()
    })
}

/// The program's files, with those that its package adds for its language.
fn own_files(program: &Program, language: &Language) -> Files {
    let path = program.path();
    let mut own = match language.code {
        "java" if path.is_file() => Files::from([(java_file_name(&path), path)]),
        _ => named(&path),
    };
    let mut added =
        program.added.iter().flat_map(|all| [all.join(language.code), all.join("default")]);
    if let Some(folder) = added.find(|folder| folder.is_dir()) {
        own.extend(named(&absolute(&folder)));
    }
    own
}

/// Those of its `files` that are compiled: at least one, and the main one first.
fn sources(
    program: &Program,
    language: &Language,
    mut files: Vec<PathBuf>,
) -> Result<Vec<PathBuf>, Halt> {
    if files.len() != 1 {
        files.retain(|file| Language::of(file).is_some_and(|it| it.family() == language.family()));
    }
    let is_main = |file: &Path| {
        let stem = file.file_stem().unwrap_or_default();
        match &program.entry {
            Some(entry) => file.ends_with(entry) || stem == entry.as_str(),
            None => stem == "__main__" || stem.eq_ignore_ascii_case("main"),
        }
    };
    files.sort_by_key(|file| !is_main(file));
    match &files[..] {
        [] => Err(program.failure("it has no source file")),
        [first, _, ..] if !is_main(first) && language.build.contains("{main}") => {
            Err(program.failure("it has several files, and none is called main or __main__"))
        }
        _ => Ok(files),
    }
}

pub(super) fn build_by_script(program: &Program) -> Result<Vec<String>, Halt> {
    let path = program.path();
    let own = named(&path);
    let recipe = format!("{own:?} {:?}", program.constants);
    cache::entry(&format!("{path:?}"), &recipe, Some(&path), |out| {
        let folder = copy(program, &own, out)?;
        if folder.join("build").is_file() {
            program.announce();
            cache::run(program, &starting(&folder.join("build")), &folder, out)?;
        }
        if !folder.join("run").is_file() {
            return Err(program.failure("its build script made no file called run"));
        }
        Ok(Made { value: starting(&folder.join("run")), read: own.into_values().collect() })
    })
}

/// The words that start a script or binary, whether or not it is marked as executable.
pub(super) fn starting(file: &Path) -> Vec<String> {
    let interpreter = shebang(file).or_else(|| (!is_executable(file)).then(|| "sh".to_owned()));
    let words = interpreter.iter().flat_map(|line| line.split_whitespace());
    words.map(str::to_owned).chain([text(file)]).collect()
}

/// The files at and below `path` in name order, without hidden ones.
pub(super) fn files(path: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let shown = walk
        .filter_entry(|it| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.'));
    shown.flatten().filter(|it| it.file_type().is_file()).map(|it| it.into_path()).collect()
}

fn ending_in(extension: &str, folder: &Path) -> impl Iterator<Item = PathBuf> {
    files(folder).into_iter().filter(move |file| file.extension().is_some_and(|it| it == extension))
}

/// The folder that is `path`, or that holds it.
fn home_of(path: &Path) -> &Path {
    if path.is_dir() { path } else { path.parent().unwrap_or(path) }
}

fn named(path: &Path) -> Files {
    let home = home_of(path);
    let name = |file: PathBuf| Some((file.strip_prefix(home).ok()?.to_owned(), file));
    files(path).into_iter().filter_map(name).collect()
}

/// Copies the files to a new folder below `out`, with the constants filled in.
fn copy(program: &Program, own: &Files, out: &Path) -> io::Result<PathBuf> {
    let folder = out.join("source");
    for (name, file) in own {
        let copy = folder.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(&folder))?;
        match fs::read_to_string(file) {
            Ok(source) if source.contains("{{") => {
                fs::write(&copy, program.with_constants(&source))?;
                fs::set_permissions(&copy, fs::metadata(file)?.permissions())?;
            }
            _ => drop(fs::copy(file, &copy)?),
        }
    }
    Ok(folder)
}

impl Program {
    /// `text` with each `{{name}}` of its constants filled in.
    pub(crate) fn with_constants(&self, text: &str) -> String {
        let fill = |text: String, (name, value): (&String, &String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        self.constants.iter().fold(text.to_owned(), fill)
    }
}

/// Java wants a file named after its public class, where a contest has `Main` in `a.java`.
fn java_file_name(file: &Path) -> PathBuf {
    let source = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
    let class = source.lines().find_map(|line| {
        let rest =
            line.strip_prefix("public ")?.trim_start_matches("final ").strip_prefix("class ")?;
        rest.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()
    });
    class.map_or(file.file_name().unwrap_or_default().into(), |it| format!("{it}.java").into())
}

/// The compiled class that has a `main`; of several, the one that is named after `source`.
fn main_class(out: &Path, source: &Path) -> Option<String> {
    let has_main = |class: &PathBuf| {
        let code = fs::read(class).unwrap_or_default();
        let names: [&[u8]; 2] = [b"\x01\0\x04main", b"([Ljava/lang/String;)V"];
        names.iter().all(|name| code.windows(name.len()).any(|part| part == *name))
    };
    let classes = ending_in("class", out).filter(has_main);
    let class = classes.min_by_key(|it| it.file_stem() != source.file_stem())?;
    Some(text(&class.strip_prefix(out).ok()?.with_extension("")).replace(['/', '\\'], "."))
}
