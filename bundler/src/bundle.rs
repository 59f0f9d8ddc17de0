//! A finished bundle, and the stages that make it.

use std::collections::HashSet;
use std::thread;

use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::link::{Linked, Outside};
use crate::names::{Names, Resolver};
use crate::program::{LOCAL_PATH, Program, Sources};
use crate::project::{Edition, Project};
use crate::reach::Why;
use crate::render::Layout;
use crate::syntax::Origin;
use crate::text::Text;
use crate::trim::trim;
use crate::{expand, limits, link, minify, reach, render};

/// How many of the largest modules a bundle that is too large lists.
const LARGEST_SHOWN: usize = 8;

/// A project as one source file.
#[derive(Debug)]
pub struct Bundle {
    pub(crate) text: Text,
    pub(crate) sources: Sources,
    pub(crate) compiler: Compiler,
    layout: Layout,
    is_trimmed: bool,
    pub(crate) edition: Edition,
    warnings: Vec<String>,
}

impl Project {
    /// Flattens the project. The result is not compiled; [`Bundle::compile`] does that.
    pub fn bundle(&self, layout: Layout) -> Result<Bundle> {
        on_deep_stack(|| self.flatten(layout, false))
    }

    /// As [`Project::bundle`], without the items that the compiler finds unused.
    pub fn bundle_trimmed(&self, layout: Layout) -> Result<Bundle> {
        on_deep_stack(|| self.flatten(layout, true))
    }

    /// The chain of uses that keeps a module in the bundle, a line for each. `module` is its path,
    /// or its file, or the end of either.
    pub fn why(&self, module: &str) -> Result<String> {
        on_deep_stack(|| {
            let (program, names) = expand::expand(self)?;
            let resolver = Resolver::new(self, &program.tokens, &names);
            let live = reach::live(self, &program.tokens, &names, &resolver);
            Why { project: self, program: &program, names: &names, live: &live }.answer(module)
        })
    }

    /// What the code that stays wants of crates that are not in the project.
    pub(crate) fn survey(&self) -> Result<Outside> {
        on_deep_stack(|| Ok(self.link()?.2.outside))
    }

    fn link(&self) -> Result<(Program, Names, Linked)> {
        let (program, names) = expand::expand(self)?;
        let resolver = Resolver::new(self, &program.tokens, &names);
        let live = reach::live(self, &program.tokens, &names, &resolver);
        let linked = link::link(self, &program, &names, &resolver, &live)?;
        Ok((program, names, linked))
    }

    fn flatten(&self, layout: Layout, is_trimmed: bool) -> Result<Bundle> {
        let (program, names, linked) = self.link()?;
        if let Some(first_use) = linked.outside.absent.values().next() {
            let why = "but did not when the project was opened; bundle it again";
            return Err(Error::Project(format!("{first_use}, {why}")));
        }
        let mut bundle = Bundle {
            text: render::render(self, &program, &names, &linked, layout),
            compiler: Compiler::new(self, linked.outside.offered.clone()),
            warnings: [&self.warnings[..], &program.warnings, &linked.warnings].concat(),
            sources: program.sources,
            edition: linked.edition,
            layout,
            is_trimmed,
        };
        for crossing in &linked.crossings {
            let warnings = crossing.migrate(&mut bundle);
            bundle.warnings.extend(warnings);
        }
        if is_trimmed || bundle.source().contains(LOCAL_PATH) {
            let (trimmed, warning) = trim(&bundle)?;
            if let Some((origin, refusal)) = used_path(&trimmed, &program.local_paths) {
                return Err(bundle.sources.error(*origin, refusal));
            } else if is_trimmed {
                bundle.text = trimmed;
                bundle.warnings.extend(warning);
            }
        }
        let mut seen = HashSet::new();
        bundle.warnings.retain(|warning| seen.insert(warning.clone()));
        if layout == Layout::Minified {
            bundle.text = minify::minify(&bundle.text, render::title(self, &linked))?;
        }
        Ok(bundle)
    }
}

/// Parsing recurses, so it gets a stack of a known size. The thread's end also frees the text that
/// proc_macro2 keeps for its spans.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(limits::STACK_BYTES);
        let worker = worker.spawn_scoped(scope, work);
        let worker =
            worker.map_err(|error| Error::Tool(format!("cannot start a thread: {error}")))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A path on this machine is an error only in code that is used, and so still in `trimmed`.
fn used_path<'a>(trimmed: &Text, paths: &'a [(Origin, String)]) -> Option<&'a (Origin, String)> {
    let mut used = trimmed.source.match_indices(LOCAL_PATH);
    let at = used.find_map(|(byte, _)| trimmed.origin(byte))?;
    paths.iter().find(|(own, _)| *own == at).or(paths.first())
}

impl Bundle {
    /// The text of the file.
    pub fn source(&self) -> &str {
        &self.text.source
    }

    /// The edition that it is written in.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// Its size as its site counts it.
    pub fn size(&self) -> usize {
        self.compiler.site.unit().count(self.source())
    }

    /// Its length in characters, not bytes.
    pub fn characters(&self) -> usize {
        self.source().chars().count()
    }

    /// The ways in which it may differ from the project, each beginning with its `file:line`.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Fails, naming the largest modules, if its [`Bundle::size`] is over `limit`.
    pub fn check_size(&self, limit: usize) -> Result<()> {
        let (size, unit) = (self.size(), self.compiler.site.unit());
        if size <= limit {
            return Ok(());
        }
        let mut files = Vec::from_iter(self.text.sizes());
        files.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        let mut message = format!(
            "the bundle has {size} {unit}, over the limit of {limit}. Its largest modules:"
        );
        for (file, size) in files.into_iter().take(LARGEST_SHOWN) {
            message += &format!("\n{size:>9}  {}", self.sources.name(file));
        }
        if !self.is_trimmed {
            message += "\n--trim removes unused functions, types and the like.";
        }
        if self.layout != Layout::Minified {
            message += "\n--minify drops comments and spaces.";
        }
        message += "\n--why PATH shows what keeps a module.";
        Err(Error::Check(message))
    }
}
