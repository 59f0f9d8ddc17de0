//! The table of languages, and where their tools are on this machine.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use parking_lot::Mutex;

use crate::os;

/// How one language is built and run.
///
/// | In its commands | Stands for |
/// |---|---|
/// | `{tool}`, `{runner}` | the compiler and the virtual machine |
/// | `{out}` | the build's folder |
/// | `{main}`, `{sources}` | the first source, and all of them |
/// | `{variant}` | one of `variants` |
/// | `{headers}` | flags that search the user's folders after the system's, since a program built there may be called `queue` |
/// | `{stack}` | the flag for a large stack, where the linker sets its size |
/// | `{root}` | the folder in which modules and classes are looked for |
/// | `{helpers}`, `{class}` | the Java sources beside it that have no `main`, and the main class |
/// | `{heap}`, `{young}`, `{most}`, `{old}`, `{semi}` | heap sizes in MB, from [`with_memory`] |
#[derive(Debug)]
pub(super) struct Language {
    /// Its name in the Kattis format.
    pub code: &'static str,
    extensions: &'static [&'static str],
    /// The usable compilers, best first.
    tool: &'static [&'static str],
    runner: &'static [&'static str],
    pub build: &'static str,
    /// Flags to build with. Each is tried in turn, until one compiles.
    pub variants: &'static [&'static str],
    pub run: &'static str,
    /// The name and the text of the file that runs a script from its copy in `{out}/saved`.
    pub launcher: Option<(&'static str, &'static str)>,
}

/// Finds syntax errors, and unlike `py_compile` writes no file.
const PYTHON_CHECK: &str = "{tool} -c \"import sys; [compile(open(f, 'rb').read(), f, 'exec') for f in sys.argv[1:]]\" {main}";

/// Python 2 lacks the import hooks that `start.py` uses, so its modules come straight from the copies.
const PYTHON2_START: &str = "import os, sys
_copy = lambda path, saved=sys.path[0] + '/saved': saved + os.path.splitdrive(os.path.realpath(path))[1]
sys.path[:1], sys.argv, __file__ = [_copy(sys.argv[1]), sys.argv[1]], sys.argv[2:], sys.argv[2]
os.environ['ONLINE_JUDGE'] = '1'
exec compile(open(_copy(__file__), 'U').read(), __file__, 'exec')
";

const BLANK: Language = Language {
    code: "",
    extensions: &[],
    tool: &[],
    runner: &[],
    build: "",
    variants: &[""],
    run: "{out}/main",
    launcher: None,
};

/// Java and Node keep a stack limit of their own, which is set near its maximum.
///
/// Java collects garbage when its initial heap is full, and then grows it no more than it must. So
/// only live data can break the memory limit, and one array may still fill most of it.
static LANGUAGES: [Language; 7] = [
    Language {
        code: "c",
        extensions: &["c"],
        tool: &["gcc", "clang", "cc"],
        build: "{tool} {variant} -O2 -w -DONLINE_JUDGE -MD {headers} -o {out}/main {sources} -lm {stack}",
        variants: &["-std=gnu17"],
        ..BLANK
    },
    Language {
        code: "cpp",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        tool: &["g++", "clang++", "c++"],
        build: "{tool} {variant} -O2 -w -DONLINE_JUDGE -pthread -MD {headers} -o {out}/main {sources} {stack}",
        variants: &["-std=gnu++2b"],
        ..BLANK
    },
    Language {
        code: "rust",
        extensions: &["rs"],
        tool: &["rustc"],
        build: "{tool} {variant} -O -Awarnings --cfg ONLINE_JUDGE --crate-name=main --emit=link,dep-info --out-dir {out} {main}",
        variants: &["--edition=2021", "--edition=2024"],
        ..BLANK
    },
    Language {
        code: "java",
        extensions: &["java"],
        tool: &["javac"],
        runner: &["java"],
        build: "{tool} -encoding UTF-8 -nowarn -d {out} {variant} {sources}",
        variants: &["-sourcepath {root}", "{helpers}"],
        run: "{runner} -Xss1g -XX:+UseSerialGC -Xms{heap}m -Xmn{young}m -Xmx{most}m \
              -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=10 -XX:+IgnoreUnrecognizedVMOptions \
              -XX:-ShrinkHeapInSteps -XX:-UsePerfData -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 \
              -Duser.language=en -Duser.country=US -DONLINE_JUDGE=true -cp {out} {class}",
        ..BLANK
    },
    Language {
        code: "python3",
        extensions: &["py", "py3"],
        tool: &os::PYTHONS,
        build: PYTHON_CHECK,
        run: "{tool} -B {out}/stickler-start.py {root} {main}",
        launcher: Some(("stickler-start.py", include_str!("start.py"))),
        ..BLANK
    },
    Language {
        code: "python2",
        extensions: &["py2"],
        tool: &["python2", "pypy2"],
        build: PYTHON_CHECK,
        run: "{tool} -B {out}/stickler-start.py {root} {main}",
        launcher: Some(("stickler-start.py", PYTHON2_START)),
        ..BLANK
    },
    Language {
        code: "javascript",
        extensions: &["js", "mjs", "cjs"],
        tool: &["node", "nodejs"],
        build: "{tool} --check {main}",
        run: "{tool} --stack-size=1000000 --max-old-space-size={old} --max-semi-space-size={semi} \
              --require {out}/start.cjs {main}",
        launcher: Some(("start.cjs", include_str!("start.cjs"))),
        ..BLANK
    },
];

/// Fills in the heap sizes for a memory limit. Without a limit, the words that set them are dropped.
pub(super) fn with_memory(mut words: Vec<String>, memory_mb: Option<u64>) -> Vec<String> {
    // The virtual machine itself takes some 48 MB.
    let free = memory_mb.unwrap_or_default().clamp(64, 1 << 16) - 48;
    let initial = free.min(1024);
    let sizes = [
        ("{heap}", initial * 3 / 4),
        ("{young}", initial / 8),
        ("{most}", free * 2 + 96),
        ("{old}", free),
        ("{semi}", (free / 32).clamp(1, 16)),
    ];
    for (name, mb) in sizes {
        words.retain(|word| memory_mb.is_some() || !word.contains(name));
        words.iter_mut().for_each(|word| *word = word.replace(name, &mb.to_string()));
    }
    words
}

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

    /// Whether a `#!` line names the same interpreter that this row uses.
    pub fn is_run_by(&self, line: &str) -> bool {
        let name = line.strip_prefix("/usr/bin/env ").unwrap_or(line);
        self.launcher.is_some() && find(&[name]).is_ok_and(|it| Ok(it) == find(self.tool))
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
    let mut known = KNOWN.lock();
    let place = |name: &&str| known.entry(name.to_string()).or_insert_with(|| locate(name)).clone();
    let found = names.iter().find_map(place);
    let is_rust = matches!(names, ["rustc" | "cargo"]);
    let advice = if is_rust { "; install Rust from https://rustup.rs" } else { "" };
    found.ok_or_else(|| format!("it needs {}, which was not found{advice}", names[0]))
}

/// Finds the real tool behind a version manager's shim. A shim may take longer to start than a case
/// takes to run, does not change when its compiler does, and exists even if no tool is installed.
fn locate(name: &str) -> Option<PathBuf> {
    const PRINT_EXECUTABLE: &str = "import sys; print(sys.executable)";
    let path = which::which(name).ok()?;
    let is_shim = path.parent()?.ends_with("shims");
    let (program, arguments) = match name {
        "rustc" => match which::which(path.with_file_name("rustup")) {
            Ok(rustup) => (rustup, ["which", "rustc"]),
            Err(_) => return Some(path),
        },
        "node" if is_shim => (path, ["-p", "process.execPath"]),
        _ if is_shim && name.starts_with("py") => (path, ["-c", PRINT_EXECUTABLE]),
        _ => return Some(path),
    };
    let answer = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
    Some(PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim())).filter(|real| real.is_file())
}

/// What follows the `#!` that a file starts with.
pub(super) fn shebang(file: &Path) -> Option<String> {
    let mut line = String::new();
    BufReader::new(File::open(file).ok()?.take(256)).read_line(&mut line).ok()?;
    Some(line.strip_prefix("#!")?.trim().to_owned())
}
