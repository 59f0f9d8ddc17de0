//! Builds a source file or a folder of them, in place or, where files must be changed, in a copy.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::cache::{self, Made};
use super::imports::{folder_of, with_imports};
use super::java;
use super::language::{Language, shebang};
use super::program::{Build, LINKER, Program, absolute, is_executable, is_installed, text};
use super::walk::{ending_in, files};
use crate::model::Halt;
use crate::os;

/// The variables that change which headers a compiler finds.
const SEARCH_PATHS: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// A program's files: for each name in a copy, the original.
type Files = std::collections::BTreeMap<PathBuf, PathBuf>;

pub(super) fn build(program: &Program, language: &'static Language) -> Result<Build, Halt> {
    let [tool, runner] = language.tools().map_err(|cause| program.failure(&cause))?;
    let path = program.path();
    let (home, own) = (home_of(&path), own_files(program, language));
    let headers: Vec<_> = program.headers.iter().map(|it| absolute(it)).collect();
    let mut searched = [&[home.to_owned()], &headers[..]].concat();
    let header_flags = |it: &PathBuf| ["-iquote".into(), text(it), "-idirafter".into(), text(it)];
    let header_flags = Vec::from_iter(searched.iter().flat_map(header_flags));
    let variables = SEARCH_PATHS.iter().filter_map(std::env::var_os);
    variables.for_each(|list| searched.extend(std::env::split_paths(&list)));
    let looks_beside = path.is_file() && !program.is_alone;
    let imported = if looks_beside { with_imports(&path) } else { Vec::new() };

    let Program { constants, entry, variants, packaged, is_alone, .. } = program;
    let setting = (language, &tool, &runner, &searched, constants, entry, variants, packaged);
    let recipe = format!("{setting:?} {own:?} {imported:?}");
    cache::entry(&format!("{path:?} {headers:?} {is_alone}"), &recipe, Some(home), |out| {
        let in_place = own
            .iter()
            .all(|(name, file)| home.join(name) == *file && program.filled_in(file).is_none());
        let folder = if in_place { home.to_owned() } else { copy(program, &own, out)? };
        let sources =
            sources(program, language, own.keys().map(|name| folder.join(name)).collect())?;
        let (main, is_java) = (&sources[0], language.code == "java");
        let helpers = if is_java && looks_beside { java::helpers(&path) } else { Vec::new() };
        let root = match is_java {
            _ if path.is_file() && *is_alone && in_place => out.to_owned(),
            true if looks_beside => java::source_root(&path).unwrap_or(home.to_owned()),
            _ if looks_beside && in_place => folder_of(main),
            _ => folder.clone(),
        };
        let fill = |command: &str, class: &str| -> Vec<String> {
            let fill = |word: String| match word.as_str() {
                "{tool}" => vec![text(&tool)],
                "{runner}" => vec![text(&runner)],
                "{main}" => vec![text(main)],
                "{root}" => vec![text(&root)],
                "{stack}" => os::STACK_FLAG.into_iter().map(str::to_owned).collect(),
                "{class}" => vec![class.to_owned()],
                "{sources}" => sources.iter().map(|file| text(file)).collect(),
                "{helpers}" => helpers.iter().map(|file| text(file)).collect(),
                "{headers}" => header_flags.clone(),
                _ => vec![word.replace("{out}", &text(out))],
            };
            shlex::Shlex::new(command).flat_map(fill).collect()
        };
        if let Some((name, launcher)) = language.launcher {
            fs::write(out.join(name), launcher)?;
            sources.iter().chain(&imported).try_for_each(|file| save(file, out))?;
        } else {
            program.announce();
        }
        let compile_with = |others: &[PathBuf]| {
            compile(program, language, |command| {
                let mut words = fill(command, "");
                // The entry stays last, since only the last source's headers are listed.
                words.splice(1..1, others.iter().map(|file| text(file)));
                cache::run(program, &words, out, out).map(drop)
            })
        };
        let mut used = Vec::from_iter(own.values().chain(&imported).cloned());
        let may_link = language.code == "cpp" && looks_beside && in_place && !packaged;
        let variant = match (compile_with(&[]), LINKER.get().filter(|_| may_link)) {
            (Err(Halt::CannotBuild { cause, .. }), Some(linker)) if is_link_error(&cause) => {
                let [needed, read] = linker(main).map_err(|why| program.failure(&why))?;
                used.extend(read);
                compile_with(&needed[1..])?
            }
            (variant, _) => variant?,
        };

        let mut read = vec![tool.clone(), runner.clone()];
        let mut class = String::new();
        if is_java {
            let found = java::main_class(out, main);
            class = found.ok_or_else(|| program.failure("no class has a main method"))?;
            let is_new = |file: &PathBuf| own.keys().all(|name| !file.ends_with(name));
            used.extend(java::found_sources(out, &root).filter(is_new));
            used.extend(helpers.iter().filter(|_| variant == "{helpers}").cloned());
        }
        let included = ending_in("d", out).flat_map(|list| cache::prerequisites(&list));
        for file in included.filter(|file| !file.starts_with(out)) {
            read.extend(searched.iter().flat_map(|folder| shadows(&file, folder)));
            let is_users =
                searched.iter().any(|it| file.starts_with(it)) || !is_installed(&file, &tool);
            if is_users { used.push(file) } else { read.push(file) }
        }
        read.extend(used.clone());
        Ok(Made { value: Build { words: fill(language.run, &class), sources: used }, read })
    })
}

fn is_link_error(said: &str) -> bool {
    said.contains("ld returned") || said.contains("linker command failed")
}

/// Has `run` try the build command with each variant. Gives the one that works, or the first error.
fn compile<'a>(
    program: &'a Program,
    language: &Language,
    run: impl Fn(&str) -> Result<(), Halt>,
) -> Result<&'a str, Halt> {
    let stated = Vec::from_iter(program.variants.iter().map(String::as_str));
    let mut first_error = None;
    for variant in if stated.is_empty() { language.variants } else { &stated } {
        match run(&language.build.replace("{variant}", variant)) {
            Err(error @ Halt::CannotBuild { .. }) => first_error = first_error.or(Some(error)),
            result => return result.map(|()| *variant),
        }
    }
    Err(first_error.expect("every language has a variant"))
}

/// Copies `file` to its own full path below `out/saved`, where a launcher looks for it.
fn save(file: &Path, out: &Path) -> io::Result<()> {
    let mut copy = out.join("saved");
    copy.extend(fs::canonicalize(file)?.components().filter(is_name));
    fs::create_dir_all(copy.parent().unwrap_or(out))?;
    fs::write(copy, fs::read(file)?)
}

fn is_name(part: &Component) -> bool {
    matches!(part, Component::Normal(_))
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
        "java" if path.is_file() => Files::from([(java::file_name(&path), path.clone())]),
        _ => named(&path),
    };
    if let Some(folder) = program.included(language) {
        // The program is then built in a copy, which needs the modules from beside it too.
        for file in with_imports(&path).into_iter().skip(1).filter(|_| !program.is_alone) {
            let name = file.strip_prefix(home_of(&path)).map(Path::to_owned).ok();
            own.extend(name.filter(|it| it.components().all(|it| is_name(&it))).zip(Some(file)));
        }
        own.extend(named(&folder));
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
    // A single file starts the program, unless its package adds a main file.
    let path = program.path();
    let is_given = |file: &Path| path.is_file() && file.file_name() == path.file_name();
    files.sort_by_key(|file| (!is_main(file), !is_given(file)));
    match &files[..] {
        [] => Err(program.failure("it has no source file")),
        [first, _, ..]
            if !is_main(first) && !is_given(first) && language.build.contains("{main}") =>
        {
            Err(program.failure("it has several files, and none is called main or __main__"))
        }
        _ => Ok(files),
    }
}

pub(super) fn build_by_script(program: &Program) -> Result<Build, Halt> {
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
        let (words, read) = (starting(&folder.join("run")), Vec::from_iter(own.into_values()));
        Ok(Made { value: Build { words, sources: read.clone() }, read })
    })
}

/// The words that start a script or binary, whether or not it is marked as executable.
pub(super) fn starting(file: &Path) -> Vec<String> {
    let interpreter = shebang(file).or_else(|| (!is_executable(file)).then(|| "sh".to_owned()));
    let words = interpreter.iter().flat_map(|line| line.split_whitespace());
    words.map(str::to_owned).chain([text(file)]).collect()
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
        match program.filled_in(file) {
            Some(source) => {
                fs::write(&copy, source)?;
                fs::set_permissions(&copy, fs::metadata(file)?.permissions())?;
            }
            None => drop(fs::copy(file, &copy)?),
        }
    }
    Ok(folder)
}

impl Program {
    /// The text of `file` if the constants change it. They apply only to a package's own files.
    fn filled_in(&self, file: &Path) -> Option<String> {
        let is_added = self.added.as_ref().is_some_and(|added| file.starts_with(absolute(added)));
        let source = (self.packaged || is_added).then(|| fs::read_to_string(file).ok())??;
        Some(self.with_constants(&source)).filter(|filled| *filled != source)
    }

    /// `text` with each `{{name}}` of its constants filled in.
    pub(crate) fn with_constants(&self, text: &str) -> String {
        let fill = |text: String, (name, value): (&String, &String)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        };
        self.constants.iter().fold(text.to_owned(), fill)
    }
}
