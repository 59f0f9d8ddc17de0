//! The released names of `stickler_bundler`.

use std::error;
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use stickler_bundler::{
    Binary, Bundle, CHARACTER_LIMIT, Edition, Embedded, Error, Layout, Profile, Project, Selection,
};

use super::*;

implements! {
    Bundle: Auto + Debug,
    Layout: Value + Copy,
    Selection: Data + Default,
    Binary: Auto + Debug,
    Profile: Value + Copy,
    Error: Auto + Debug + error::Error + Display,
    Edition: Value + Copy + Ord + Display,
    Embedded<'static>: Data + Copy,
    Project: Auto + Debug,
}

constants! {
    CHARACTER_LIMIT: usize;
}

literal! {
    Selection { manifest: PathBuf, package: Option<String>, binary: Option<String>,
        features: Vec<String>, no_default_features: bool }
    Embedded<'static> { package: &'static str, root: &'static str }
}

all_variants! {
    Profile { Unoptimised, Optimised }
}

variants! {
    Layout { Readable, Terse, Minified }
    Error { Project(String), Tool(String), Check(String) }
    Edition { E2015, E2018, E2021, E2024 }
}

methods! { Bundle;
    fn source(it: &Bundle) -> &str;
    fn edition(it: &Bundle) -> Edition;
    fn characters(it: &Bundle) -> usize;
    fn warnings(it: &Bundle) -> &[String];
    fn check_size(it: &Bundle, limit: usize) -> Result<(), Error>;
    fn compile(it: &Bundle, edition: Edition, profile: Profile) -> Result<Binary, Error>;
}

methods! { Binary;
    fn path(it: &Binary) -> &Path;
    fn warnings(it: &Binary) -> &[String];
}

methods! { Project;
    fn bundle(it: &Project, layout: Layout) -> Result<Bundle, Error>;
    fn open(selection: &Selection) -> Result<Project, Error>;
    fn embedded(libraries: &[Embedded<'_>], binary: Embedded<'_>, edition: Edition,
        files: &[(&str, &str)]) -> Project;
    fn binary(it: &Project) -> &str;
    fn package(it: &Project) -> &str;
    fn inputs(it: &Project) -> Vec<PathBuf>;
}
