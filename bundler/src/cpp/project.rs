//! A C++ program from its entry file, and its bundle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::compiler::Compiler;
use super::flags::{self, Flags};
use super::headers::Headers;
use super::inline::{Inlined, inline};
use super::lex::{Token, lex};
use super::listing::Listing;
use super::merge::merge;
use super::sources::{self, Found, Source};
use super::verify::verify;
use super::write;
use crate::error::{Error, Result};
use crate::files::{Files, real, shown};
use crate::language::{self, Build, MINIFY_ADVICE, OneFile, Purpose, Reason, Sources, too_large};
use crate::render::Layout;
use crate::site::Site;
use crate::warning::{Warning, WarningKind};

/// A C++ source with a `main`, and what it needs.
#[derive(Debug)]
pub struct CppProject {
    entry: PathBuf,
    flags: Flags,
    site: Site,
    compiler: Compiler,
    files: Files,
}

struct CppBundle<'a> {
    project: &'a CppProject,
    tokens: Vec<Token>,
    text: String,
    is_minified: bool,
    /// The pragma that the project lacked.
    added: Option<String>,
    warnings: Vec<Warning>,
    /// The folders in which this machine has the site's libraries.
    libraries: Vec<PathBuf>,
}

impl CppProject {
    /// Whether `path` is named as a C++ source is.
    pub fn takes(path: &Path) -> bool {
        flags::is_source(path)
    }

    /// `flags` are `-I`, `-D` and `-U` as for the compiler, and sources that must go in.
    pub fn open(entry: &Path, flags: &[String], site: Site) -> Result<CppProject> {
        let (entry, flags, files) = (real(entry), Flags::parse(flags)?, site.files());
        files.read(&entry).map_err(|error| Error::in_file(&entry, error))?;
        let section = site.cpp.as_ref().ok_or_else(|| site.lacks("[cpp] section"))?;
        let compiler = Compiler::find(section, &flags.passed, entry.parent().unwrap_or(&entry))?;
        Ok(CppProject { entry, flags, site, compiler, files })
    }

    /// The sources that it needs to link, the entry first.
    pub fn sources(&self) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::from_iter(self.gather()?.0.sources.into_iter().map(|it| it.path));
        paths[1..].sort();
        Ok(paths)
    }

    /// Its sources, each of them with its headers, and the folders of the site's libraries.
    fn gather(&self) -> Result<(Found, Vec<Inlined>, Vec<PathBuf>)> {
        let compiler = &self.compiler;
        let trace = compiler.trace(&self.entry).inspect_err(|_| {
            // The fault may be in any header, or in one that is yet to be written.
            self.entry.parent().inspect(|home| self.files.note(home));
        })?;
        let mut headers = Headers::new(compiler, trace.search.clone());
        headers.reach(&self.entry).iter().for_each(|file| self.files.note(file));
        let entry = Source {
            path: self.entry.clone(),
            trace,
            listing: Listing::default(),
            needed_at: None,
        };
        let found = sources::find(entry, &self.flags.sources, compiler, &mut headers, &self.files)?;
        let mut known = flags::macros(&compiler.site.flags);
        known.extend(self.flags.macros.clone());
        let inlined = found
            .sources
            .iter()
            .map(|source| inline(&source.path, &source.trace, &known, &mut headers, &self.files));
        let inlined = inlined.collect::<Result<_>>()?;
        Ok((found, inlined, headers.libraries.into_iter().collect()))
    }

    /// Text that Stickler adds to the bundle.
    fn added(&self, text: &str) -> Vec<Token> {
        lex(text, &Path::new("--flags").into())
    }
}

impl Sources for CppProject {
    fn site(&self) -> &Site {
        &self.site
    }

    fn extension(&self) -> &'static str {
        "cpp"
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.files.looked_at()
    }

    fn why(&self, module: &str) -> Result<String> {
        let (found, inlined, _) = self.gather()?;
        let sources = found.sources.iter().map(|source| {
            let at = source.needed_at.as_ref().and_then(|place| place.rsplit_once(':'));
            let needed_at = at.map(|(file, line)| (file.to_owned(), line.parse().unwrap_or(0)));
            Reason { file: shown(&source.path), needed_at }
        });
        let headers = inlined.iter().flat_map(|it| &it.headers).map(|(file, at)| Reason {
            file: shown(file),
            needed_at: Some((shown(&at.file), at.line)),
        });
        language::why(&Vec::from_iter(sources.chain(headers)), module)
    }

    fn one_file(&self, layout: Layout) -> Result<Box<dyn OneFile + '_>> {
        let (found, inlined, libraries) = self.gather()?;
        let (mut tokens, mut seen) = (Vec::new(), BTreeSet::new());
        for (name, value) in &self.flags.macros {
            let line = value.as_ref().map(|value| format!("#define {name} {value}\n"));
            let is_sites =
                self.compiler.site.flags.iter().any(|it| it.starts_with(&format!("-D{name}")));
            tokens.extend(
                is_sites.then(|| self.added(&format!("#undef {name}\n"))).into_iter().flatten(),
            );
            tokens.extend(self.added(&line.unwrap_or_default()));
        }
        let pragmas = inlined.iter().flat_map(|it| &it.pragmas);
        tokens.extend(pragmas.filter(|it| seen.insert(write::readable(it))).flatten().cloned());
        // The entry goes last, so that the others' variables are made before its own.
        let mut sources =
            Vec::from_iter(found.sources.iter().zip(inlined.into_iter().map(|it| it.tokens)));
        sources[1..].sort_by_key(|(source, _)| &source.path);
        sources.rotate_left(1);
        if let [(_, only)] = &mut sources[..] {
            tokens.append(only);
        } else {
            let mut merged = merge(&sources)?;
            verify(&merged, &found.sources, &self.compiler)?;
            tokens.append(&mut merged.tokens);
        }
        let has_pragma =
            tokens.iter().any(|it| it.parts().starts_with(&["pragma", "GCC", "optimize"]));
        let options =
            self.compiler.site.optimize.as_ref().filter(|_| self.site.is_named() && !has_pragma);
        let added = options.map(|options| format!("#pragma GCC optimize({options:?})"));
        tokens.splice(..0, self.added(added.as_deref().unwrap_or_default()));

        let warnings = warnings(&tokens, &found);
        let text = String::new();
        let mut bundle = CppBundle {
            project: self,
            tokens,
            text,
            is_minified: false,
            added,
            warnings,
            libraries,
        };
        bundle.write(layout == Layout::Minified);
        Ok(Box::new(bundle))
    }
}

fn warnings(tokens: &[Token], found: &Found) -> Vec<Warning> {
    let is_location = |word: &&str| ["__FILE__", "__LINE__", "source_location"].contains(word);
    let locating =
        tokens.iter().filter(|it| is_location(&&*it.text) || it.parts().iter().any(is_location));
    let locations = BTreeSet::from_iter(locating.map(|it| &it.at)).into_iter().map(|at| Warning {
        kind: WarningKind::SourceLocation,
        place: at.to_string(),
        message: "this gives a place in the bundle, not in your own file".to_owned(),
    });
    let unneeded = found.unneeded.iter().map(|path| Warning {
        kind: WarningKind::UnneededSource,
        place: shown(path),
        message: "left out, as nothing links to it".to_owned(),
    });
    locations.chain(unneeded).collect()
}

impl CppBundle<'_> {
    fn write(&mut self, is_minified: bool) {
        let name = self.project.entry.file_name().unwrap_or_default().display().to_string();
        let body =
            if is_minified { write::minified(&self.tokens) } else { write::readable(&self.tokens) };
        self.text =
            format!("// `{}`, bundled by Stickler.\n{}\n", name.escape_debug(), body.trim_end());
        self.is_minified = is_minified;
    }
}

impl OneFile for CppBundle<'_> {
    fn source(&self) -> &str {
        &self.text
    }

    fn dialect(&self) -> String {
        let standard =
            self.project.compiler.site.flags.iter().rev().find(|it| it.starts_with("-std="));
        format!("C++{}", standard.and_then(|it| it.rsplit('+').next()).unwrap_or_default())
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn addition(&self) -> Option<String> {
        let site = self.project.site.name();
        self.added
            .as_ref()
            .map(|pragma| format!("{pragma}, since {site} builds without optimisation"))
    }

    fn minify(&mut self) -> Result<()> {
        self.write(true);
        Ok(())
    }

    fn check_size(&self, limit: usize) -> Result<()> {
        let unit = self.project.site.unit();
        let size = unit.count(&self.text);
        if size <= limit {
            return Ok(());
        }
        let mut sizes = BTreeMap::<_, usize>::new();
        for token in self.tokens.iter().filter(|it| !(self.is_minified && it.is_blank())) {
            *sizes.entry(&token.at.file).or_default() += unit.count(&token.text);
        }
        let parts = sizes.into_iter().map(|(file, size)| (shown(file), size)).collect();
        Err(too_large(size, unit, limit, parts, &[(!self.is_minified, MINIFY_ADVICE)]))
    }

    fn builds(&self, purpose: Purpose, announce: &dyn Fn(&str)) -> Result<Vec<Build>> {
        let CppProject { compiler, site, .. } = self.project;
        let flags = compiler.site.flags.iter().filter(|flag| !flag.starts_with("-U"));
        let flags = Vec::from_iter(flags.map(String::as_str)).join(" ");
        announce(&flags);
        let quick: &[_] = if purpose == Purpose::Check { &["-O0"] } else { &[] };
        let (folder, program) = compiler.build(&self.text, &self.libraries, quick).map_err(|error| {
            // Built again with the original places, which the linker takes from debug information.
            let placed = compiler.build(&write::marked(&self.tokens), &self.libraries, &["-O0", "-g1"]);
            let mut said = format!("the bundle does not compile with {}'s flags:\n{}", site.name(), placed.err().unwrap_or(error));
            if said.contains("No such file") {
                said += "\nThe check needs the site's libraries here too: give their folder with --flags '-I FOLDER', or use --no-check.";
            } else if said.contains("undefined reference") || said.contains("referenced from") {
                said += "\nIf a source that was not found defines it, name that in --flags.";
            }
            Error::Check(said)
        })?;
        Ok(vec![Build::new(format!("the bundle, under {flags}"), &[&program], folder)])
    }
}
