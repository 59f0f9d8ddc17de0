//! The table of languages, and where their tools are on this machine.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::os;

/// How one language is built and run.
///
/// In its commands `{tool}` is the compiler, `{runner}` the virtual machine, `{out}` the build's
/// folder, `{main}` the first source, `{sources}` all of them, and `{class}` Java's main class.
/// `{stack}` gives a large stack, where that is the linker's to give. `{home}` is the source's folder.
/// It is searched after the system's headers, since a program built there may be called `queue`.
#[derive(Debug)]
pub(super) struct Language {
    /// Its name in the Kattis format.
    pub code: &'static str,
    extensions: &'static [&'static str],
    /// The compilers that will do, best first.
    tool: &'static [&'static str],
    runner: &'static [&'static str],
    pub build: &'static str,
    pub run: &'static str,
}

/// Finds syntax errors, and unlike `py_compile` writes no file.
const PYTHON_CHECK: &str = "{tool} -c \"import sys; [compile(open(f, 'rb').read(), f, 'exec') for f in sys.argv[1:]]\" {main}";

/// Java and Node keep a stack limit of their own, which is set near its most. Java's heap starts
/// small, or on a large machine garbage alone would break the memory limit.
static LANGUAGES: [Language; 7] = [
    Language {
        code: "c",
        extensions: &["c"],
        tool: &["gcc", "clang", "cc"],
        runner: &[],
        build: "{tool} -std=gnu17 -O2 -w -DONLINE_JUDGE -MD {headers} -idirafter {home} -o {out}/main {sources} -lm {stack}",
        run: "{out}/main",
    },
    Language {
        code: "cpp",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        tool: &["g++", "clang++", "c++"],
        runner: &[],
        build: "{tool} -std=gnu++2b -O2 -w -DONLINE_JUDGE -pthread -MD {headers} -idirafter {home} -o {out}/main {sources} {stack}",
        run: "{out}/main",
    },
    Language {
        code: "rust",
        extensions: &["rs"],
        tool: &["rustc"],
        runner: &[],
        build: "{tool} --edition=2021 -O -Awarnings --crate-name=main --emit=link,dep-info --out-dir {out} {main}",
        run: "{out}/main",
    },
    Language {
        code: "java",
        extensions: &["java"],
        tool: &["javac"],
        runner: &["java"],
        build: "{tool} -encoding UTF-8 -nowarn -d {out} {sources}",
        run: "{runner} -Xss1g -Xms64m -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -cp {out} {class}",
    },
    Language {
        code: "python3",
        extensions: &["py", "py3"],
        tool: &os::PYTHONS,
        runner: &[],
        build: PYTHON_CHECK,
        run: "{tool} -B {main}",
    },
    Language {
        code: "python2",
        extensions: &["py2"],
        tool: &["python2", "pypy2"],
        runner: &[],
        build: PYTHON_CHECK,
        run: "{tool} -B {main}",
    },
    Language {
        code: "javascript",
        extensions: &["js", "mjs", "cjs"],
        tool: &["node", "nodejs"],
        runner: &[],
        build: "{tool} --check {main}",
        run: "{tool} --stack-size=1000000 {main}",
    },
];

impl Language {
    /// The language of a file, by its extension; Python's version by its `#!` line.
    pub fn of(file: &Path) -> Option<&'static Language> {
        let mut extension = file.extension()?.to_str()?;
        if extension == "py" && shebang(file).is_some_and(|line| line.contains("python2")) {
            extension = "py2";
        }
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn called(code: &str) -> Option<&'static Language> {
        LANGUAGES.iter().find(|language| language.code == code)
    }

    /// The language that most of `files` are in.
    pub fn of_most(files: &[PathBuf]) -> Option<&'static Language> {
        let all: Vec<_> = files.iter().filter_map(|file| Language::of(file)).collect();
        all.iter().copied().max_by_key(|one| all.iter().filter(|it| it.code == one.code).count())
    }

    /// Its name without a version.
    pub fn family(&self) -> &'static str {
        self.code.trim_end_matches(['2', '3'])
    }

    /// Its compiler, and what runs the result.
    pub fn tools(&self) -> Result<[PathBuf; 2], String> {
        let tool = find(self.tool)?;
        let runner = if self.runner.is_empty() { tool.clone() } else { find(self.runner)? };
        Ok([tool, runner])
    }
}

/// The first of these tools that is installed.
pub(super) fn find(names: &[&str]) -> Result<PathBuf, String> {
    static KNOWN: Mutex<BTreeMap<String, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let place = |name: &&str| known.entry(name.to_string()).or_insert_with(|| locate(name)).clone();
    let found = names.iter().find_map(place);
    let is_rust = matches!(names, ["rustc" | "cargo"]);
    let advice = if is_rust { "; install Rust from https://rustup.rs" } else { "" };
    found.ok_or_else(|| format!("it needs {}, which was not found{advice}", names[0]))
}

/// Goes past a version manager's stand-in. That may take longer to start than a case to run, stays
/// the same when its compiler changes, and is there even if it has nothing to start.
fn locate(name: &str) -> Option<PathBuf> {
    let path = which::which(name).ok()?;
    let is_shim = path.parent()?.ends_with("shims");
    let (asked, question) = match name {
        "rustc" => match which::which(path.with_file_name("rustup")) {
            Ok(rustup) => (rustup, ["which", "rustc"]),
            Err(_) => return Some(path),
        },
        "node" if is_shim => (path, ["-p", "process.execPath"]),
        _ if is_shim && name.starts_with("py") => {
            (path, ["-c", "import sys; print(sys.executable)"])
        }
        _ => return Some(path),
    };
    let answer = Command::new(asked).args(question).stdin(Stdio::null()).output().ok()?;
    Some(PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim())).filter(|real| real.is_file())
}

/// What follows the `#!` that a file starts with.
pub(super) fn shebang(file: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(File::open(file).ok()?.take(256)).read_line(&mut line).ok()?;
    Some(line.strip_prefix("#!")?.trim().to_owned())
}
