//! A site that takes one Rust file: its compiler, its crates and its limit. Each is a TOML file,
//! and the built-in ones are in `sites/`, beside this crate's sources.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use cargo_metadata::semver::Version;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::files::Files;
use crate::project::Edition;

/// The first is assumed where no site is named.
const BUILT_IN: [(&str, &str); 5] = [
    ("codingame", include_str!("../sites/codingame.toml")),
    ("atcoder", include_str!("../sites/atcoder.toml")),
    ("codeforces", include_str!("../sites/codeforces.toml")),
    ("kattis", include_str!("../sites/kattis.toml")),
    ("library-checker", include_str!("../sites/library-checker.toml")),
];

/// What a site builds an upload with, and how long the upload may be.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Site {
    #[serde(default, rename = "format")]
    _format: Format,
    #[serde(default)]
    name: String,
    pub(crate) rust: Release,
    #[serde(rename = "edition")]
    pub(crate) editions: Editions,
    limit: usize,
    pub(crate) unit: Unit,
    #[serde(default)]
    pub(crate) cfg: Vec<Cfg>,
    /// By package name.
    #[serde(default)]
    pub(crate) crates: BTreeMap<String, Offered>,
    /// Nobody named this site: a bundle keeps its own edition, and the site's objections to it are
    /// only warnings.
    #[serde(skip)]
    pub(crate) is_assumed: bool,
}

impl Site {
    /// The names of the built-in sites.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    /// The built-in site of this name, or else the one in this file, from `folder`.
    pub fn find(name: &str, folder: &Path) -> std::result::Result<Site, Error> {
        if let Some((name, text)) = BUILT_IN.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))
        {
            return Site::parse(text, Path::new(name));
        }
        let path = folder.join(name);
        let read = Files::default().read(&path).map_err(|error| {
            Error::Project(match path.extension() {
                Some(_) => format!("{}: cannot read the site: {error}", path.display()),
                None => {
                    let names = Vec::from_iter(Site::names()).join(", ");
                    format!("there is no site `{name}`; expected {names} or a .toml file")
                }
            })
        })?;
        let text = String::from_utf8(read).map_err(|_| {
            Error::Project(format!("{}: this is not UTF-8, which TOML must be", path.display()))
        })?;
        Site::parse(&text, &path)
    }

    fn parse(text: &str, path: &Path) -> Result<Site> {
        let mut site: Site = toml::from_str(text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
            Error::Project(format!("{}:{line}: {}", path.display(), error.message().trim_end()))
        })?;
        if site.name.is_empty() {
            site.name = path.file_stem().unwrap_or_default().display().to_string();
        }
        Ok(site)
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether somebody chose it. Otherwise it is the [`Default`].
    pub fn is_named(&self) -> bool {
        !self.is_assumed
    }

    /// The greatest size of an upload, in [`Site::unit`].
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// What the limit counts.
    pub fn unit(&self) -> Unit {
        if self.is_assumed { Unit::Characters } else { self.unit }
    }
}

/// What stands in when no site is named: CodinGame's crates and limit, and the project's edition.
impl Default for Site {
    fn default() -> Site {
        let site = Site::find(BUILT_IN[0].0, Path::new(""));
        Site { is_assumed: true, ..site.expect("the built-in sites are tested") }
    }
}

/// What a site counts in an upload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Unit {
    /// Bytes of UTF-8.
    Bytes,
    /// Unicode scalar values.
    Characters,
    /// UTF-16 code units, which is what Java and JavaScript call characters.
    Utf16,
}

impl Unit {
    /// The size of `text`.
    pub fn count(self, text: &str) -> usize {
        match self {
            Unit::Bytes => text.len(),
            Unit::Characters => text.chars().count(),
            Unit::Utf16 => text.encode_utf16().count(),
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Unit::Bytes { "bytes" } else { "characters" })
    }
}

impl TryFrom<String> for Unit {
    type Error = String;

    fn try_from(text: String) -> Parsed<Unit> {
        match text.to_ascii_lowercase().as_str() {
            "bytes" => Ok(Unit::Bytes),
            "characters" => Ok(Unit::Characters),
            "utf-16" | "utf16" => Ok(Unit::Utf16),
            _ => Err(format!("unit is {text:?}; expected \"bytes\", \"characters\" or \"utf-16\"")),
        }
    }
}

type Parsed<T> = std::result::Result<T, String>;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "i64")]
struct Format;

impl TryFrom<i64> for Format {
    type Error = String;

    fn try_from(number: i64) -> Parsed<Format> {
        (number == 1).then_some(Format).ok_or(format!("format is {number}; this Stickler reads 1"))
    }
}

/// Rust 1.N. A patch release adds nothing that a program could use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Release(pub u16);

impl Release {
    /// The first that has edition 2024.
    pub const EDITION_2024: Release = Release(85);

    /// Reads the start of `1.90`, `1.90.0` or `1.90-x86_64-unknown-linux-gnu`.
    pub fn starting(text: &str) -> Option<Release> {
        text.strip_prefix("1.")?.split(['.', '-', ' ']).next()?.parse().ok().map(Release)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

impl TryFrom<toml::Value> for Release {
    type Error = &'static str;

    /// As a number, 1.90 could not be told from 1.9.
    fn try_from(value: toml::Value) -> std::result::Result<Release, Self::Error> {
        value.as_str().and_then(Release::starting).ok_or("expected rust in quotes, like \"1.90\"")
    }
}

/// The editions on offer, oldest first; at least one.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Editions(Vec<Edition>);

impl Editions {
    /// The oldest that is not before `wanted`, or else the newest.
    pub fn nearest(&self, wanted: Edition) -> Edition {
        self.0[self.0.partition_point(|&edition| edition < wanted).min(self.0.len() - 1)]
    }
}

impl TryFrom<toml::Value> for Editions {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> std::result::Result<Editions, Self::Error> {
        let edition = |value: &toml::Value| {
            let number = value.as_integer().map(|year| year.to_string());
            Edition::of_year(number.as_deref().or(value.as_str())?).filter(|&e| e > Edition::E2015)
        };
        let listed = value.as_array().map_or(std::slice::from_ref(&value), |list| list);
        let editions: Option<Vec<_>> = listed.iter().map(edition).collect();
        let mut editions = editions
            .filter(|editions| !editions.is_empty())
            .ok_or("expected edition \"2018\", \"2021\" or \"2024\", or a list of those")?;
        editions.sort();
        Ok(Editions(editions))
    }
}

/// A `--cfg` option: `name` or `name="value"`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Cfg {
    pub name: String,
    pub value: Option<String>,
}

impl TryFrom<String> for Cfg {
    type Error = String;

    fn try_from(text: String) -> Parsed<Cfg> {
        let (name, value) = text.split_once('=').map_or((&*text, None), |(n, v)| (n, Some(v)));
        let value = value.map(|value| syn::parse_str(value).map(|text: syn::LitStr| text.value()));
        match (syn::parse_str::<syn::Ident>(name), value.transpose()) {
            (Ok(name), Ok(value)) => Ok(Cfg { name: name.to_string(), value }),
            _ => Err(format!("cfg is {text:?}; expected `name` or `name=\"value\"`")),
        }
    }
}

impl fmt::Display for Cfg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.value.iter().try_for_each(|value| write!(f, "={value:?}"))
    }
}

/// A registry crate that the site links, so that it stays outside the bundle.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Offered {
    pub version: Version,
    /// Beside its default ones.
    pub features: Vec<String>,
    /// Packages that the site lacks, but all of whose items this crate passes on.
    pub reexports: Vec<String>,
}

impl TryFrom<toml::Value> for Offered {
    type Error = String;

    fn try_from(value: toml::Value) -> Parsed<Offered> {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a version, or a table with one")]
        struct Written {
            version: String,
            #[serde(default)]
            features: Vec<String>,
            #[serde(default)]
            reexports: Vec<String>,
        }
        let Written { version, features, reexports } = match value {
            toml::Value::String(version) => Written { version, ..Written::default() },
            table => table.try_into().map_err(|e: toml::de::Error| e.message().to_owned())?,
        };
        match version.trim_start_matches('=').parse() {
            Ok(version) => Ok(Offered { version, features, reexports }),
            Err(_) => Err(format!("version is {version:?}; expected an exact one, like \"0.9.2\"")),
        }
    }
}
