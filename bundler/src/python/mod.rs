//! Bundles Python. Only Python can parse Python, so the work is done by the scripts in this folder:
//!
//! | Script | Does |
//! |---|---|
//! | `follow.py` | finds the modules that the entry reaches, and what one file cannot keep |
//! | `shorten.py` | minifies a module, and finds the f-strings that need Python 3.12 |
//! | `pack.py` | runs those two and writes the bundle |
//! | `importer.py` | is the start of every bundle |

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::files::{Files, real};
use crate::language::{
    self, Build, MINIFY_ADVICE, OneFile, Purpose, Reason, Sources, scratch, too_large,
};
use crate::render::Layout;
use crate::site::{Python, Site};
use crate::warning::{Warning, WarningKind};

const SCRIPTS: [(&str, &str); 4] = [
    ("pack.py", include_str!("pack.py")),
    ("follow.py", include_str!("follow.py")),
    ("shorten.py", include_str!("shorten.py")),
    ("importer.py", include_str!("importer.py")),
];

/// A Python script, and the modules that it imports.
#[derive(Debug)]
pub struct PythonProject {
    entry: PathBuf,
    /// More folders to look for modules in.
    folders: Vec<PathBuf>,
    site: Site,
    section: Python,
    files: Files,
}

/// What `pack.py` prints.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Packed {
    error: Option<String>,
    inputs: Vec<PathBuf>,
    interpreter: PathBuf,
    text: String,
    reasons: Vec<Reason>,
    sizes: Vec<(String, usize)>,
    /// Each as its place and its message.
    warnings: Vec<(String, String)>,
}

struct PythonBundle<'a> {
    project: &'a PythonProject,
    packed: Packed,
    warnings: Vec<Warning>,
    is_minified: bool,
}

impl PythonProject {
    /// Whether `path` is named as a Python source is.
    pub fn takes(path: &Path) -> bool {
        path.extension().is_some_and(|it| it == "py" || it == "py3")
    }

    /// `flags` may name folders of modules, each after `-I`.
    pub fn open(entry: &Path, flags: &[String], site: Site) -> Result<PythonProject> {
        let (entry, files) = (real(entry), site.files());
        files.read(&entry).map_err(|error| Error::in_file(&entry, error))?;
        let section = site.python.clone().ok_or_else(|| site.lacks("[python] section"))?;
        let (mut folders, mut words) = (Vec::new(), flags.iter().map(String::as_str));
        while let Some(word) = words.next() {
            let folder = if word == "-I" { words.next() } else { word.strip_prefix("-I") };
            let folder = folder.map(Path::new).filter(|folder| folder.is_dir());
            let why = || format!("--flags: at {word}, expected -I and a folder that exists");
            folders.push(real(folder.ok_or_else(|| Error::Project(why()))?));
        }
        Ok(PythonProject { entry, folders, site, section, files })
    }

    /// Runs `pack.py` under the Python that `PYTHON` names, else the site's version, else any.
    fn pack(&self, minify: bool) -> Result<Packed> {
        let (scripts, Python { version, libraries }) = (scratch(&SCRIPTS)?, &self.section);
        let request = serde_json::json!({
            "entry": self.entry.to_string_lossy(),
            "folders": Vec::from_iter(self.folders.iter().map(|it| it.to_string_lossy())),
            "site": self.site.name(),
            "version": [version.0, version.1],
            "libraries": libraries,
            "minify": minify,
        });
        let usual = [&format!("python{version}"), "python3", "python", "py"].map(OsString::from);
        let chosen = std::env::var_os("PYTHON").filter(|name| !name.is_empty());
        let mut said = String::new();
        for program in chosen.map_or(usual.to_vec(), |name| vec![name]) {
            let mut command = Command::new(program);
            // The project's modules must not take the place of those that the scripts use.
            command.args(["-E", "-B", "-Wignore"]).arg(scripts.path().join("pack.py"));
            let Ok(output) = command.arg(request.to_string()).stdin(Stdio::null()).output() else {
                continue;
            };
            if let Ok(mut packed) = serde_json::from_slice::<Packed>(&output.stdout) {
                packed.inputs.iter().for_each(|input| self.files.note(input));
                return packed.error.take().map_or(Ok(packed), |why| Err(Error::Project(why)));
            } else if said.is_empty() {
                said = format!("\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
            }
        }
        Err(Error::Tool(format!(
            "this needs Python 3.9 or later, and none ran; PYTHON names another{said}"
        )))
    }
}

impl Sources for PythonProject {
    fn site(&self) -> &Site {
        &self.site
    }

    fn extension(&self) -> &'static str {
        "py"
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.files.looked_at()
    }

    fn why(&self, module: &str) -> Result<String> {
        language::why(&self.pack(false)?.reasons, module)
    }

    fn one_file(&self, layout: Layout) -> Result<Box<dyn OneFile + '_>> {
        let is_minified = layout == Layout::Minified;
        let mut packed = self.pack(is_minified)?;
        let warning = |(place, message): (String, String)| {
            // The kinds differ in all but the names that they quote.
            let kind = WarningKind::Python(message.split('`').step_by(2).collect());
            Warning { kind, place, message }
        };
        let warnings = packed.warnings.drain(..).map(warning).collect();
        Ok(Box::new(PythonBundle { project: self, packed, warnings, is_minified }))
    }
}

impl OneFile for PythonBundle<'_> {
    fn source(&self) -> &str {
        &self.packed.text
    }

    fn dialect(&self) -> String {
        format!("Python {}", self.project.section.version)
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn minify(&mut self) -> Result<()> {
        (self.packed, self.is_minified) = (self.project.pack(true)?, true);
        Ok(())
    }

    fn check_size(&self, limit: usize) -> Result<()> {
        let (unit, advice) = (self.project.site.unit(), [(!self.is_minified, MINIFY_ADVICE)]);
        match unit.count(self.source()) {
            size if size > limit => {
                Err(too_large(size, unit, limit, self.packed.sizes.clone(), &advice))
            }
            _ => Ok(()),
        }
    }

    /// `pack.py` has compiled every module already.
    fn builds(&self, _: Purpose, _: &dyn Fn(&str)) -> Result<Vec<Build>> {
        let folder = scratch(&[("bundle.py", self.source())])?;
        let script = folder.path().join("bundle.py");
        let words = [&self.packed.interpreter, Path::new("-E"), &script];
        Ok(vec![Build::new("the bundle".to_owned(), &words, folder)])
    }
}
