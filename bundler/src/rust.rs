//! Rust's projects and bundles, behind the traits that all languages share.

use std::path::{Path, PathBuf};

use crate::bundle::Bundle;
use crate::compile::{Binary, Profile};
use crate::edition::Edition;
use crate::error::Result;
use crate::language::{Build, OneFile, Purpose, Sources};
use crate::project::Project;
use crate::render::Layout;
use crate::site::Site;
use crate::warning::Warning;

impl Sources for Project {
    fn site(&self) -> &Site {
        self.site()
    }

    fn extension(&self) -> &'static str {
        "rs"
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.inputs()
    }

    fn has_source(&self, path: &Path) -> bool {
        self.has_source(path)
    }

    fn why(&self, module: &str) -> Result<String> {
        self.why(module)
    }

    fn one_file(&self, layout: Layout) -> Result<Box<dyn OneFile + '_>> {
        Ok(Box::new(self.bundle(layout)?))
    }
}

impl OneFile for Bundle {
    fn source(&self) -> &str {
        self.source()
    }

    fn dialect(&self) -> String {
        format!("edition {}", self.edition())
    }

    fn warnings(&self) -> &[Warning] {
        self.warnings()
    }

    fn can_trim(&self) -> bool {
        true
    }

    fn trim(&mut self) -> Result<()> {
        self.trim()
    }

    fn minify(&mut self) -> Result<()> {
        self.minify()
    }

    fn check_size(&self, limit: usize) -> Result<()> {
        if self.is_trimmed && self.size() > limit {
            // What does not compile was not trimmed, so its errors are the cause to report.
            self.compile(self.edition(), Profile::Unoptimised)?;
        }
        self.check_size(limit)
    }

    /// A strict bundle must also compile in edition 2021, and has a build without optimisation.
    fn builds(&self, purpose: Purpose, announce: &dyn Fn(&str)) -> Result<Vec<Build>> {
        let start = |edition: Edition, how: &str| {
            announce(&format!("edition {edition}, {how}"));
            format!("the bundle, {how} under edition {edition}")
        };
        let ready = |label, binary: Binary| {
            let (path, remarks) = (binary.path().to_owned(), binary.remarks().to_vec());
            let mut build = Build::new(label, &[&path], binary);
            build.remarks = remarks;
            build
        };
        let (profile, how) = match purpose {
            Purpose::Check => (Profile::Unoptimised, "unoptimised"),
            Purpose::Judge | Purpose::Strict => (Profile::Optimised, "optimised"),
        };
        let mut builds = vec![ready(start(self.edition(), how), self.check(profile)?)];
        if purpose == Purpose::Strict {
            let is_named = self.draft.compiler.site.is_named();
            let last = if is_named { self.edition() } else { Edition::E2024 };
            for edition in [Edition::E2021, Edition::E2024].into_iter().filter(|&e| e <= last) {
                let label = start(edition, "unoptimised");
                let binary = self.compile(edition, Profile::Unoptimised)?;
                builds.extend((edition == last).then(|| ready(label, binary)));
            }
        }
        Ok(builds)
    }
}
