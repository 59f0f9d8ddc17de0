//! The `[cpp]` and `[python]` sections of a site's file.

use std::fmt;

use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cpp {
    pub gcc: Version,
    /// A condition on a macro that these define or undefine is decided in the bundle.
    pub flags: Vec<String>,
    /// The flags that follow the source, on Linux.
    #[serde(default)]
    pub link: Vec<String>,
    /// How the names of its libraries' headers begin.
    #[serde(default)]
    headers: Vec<String>,
    /// What `#pragma GCC optimize` is given in a project that has no such line.
    pub optimize: Option<String>,
}

impl Cpp {
    /// Whether a header of this name is part of one of its libraries.
    pub fn has(&self, header: &str) -> bool {
        self.headers.iter().any(|start| header.starts_with(start))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Python {
    pub version: Version,
    /// By the names that are imported.
    #[serde(default)]
    pub libraries: Vec<String>,
}

/// The first two numbers of a release.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Version(pub u16, pub u16);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

impl TryFrom<toml::Value> for Version {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Version, Self::Error> {
        let mut numbers = value.as_str().unwrap_or_default().split('.').map(str::parse);
        match (numbers.next(), numbers.next().unwrap_or(Ok(0))) {
            (Some(Ok(major)), Ok(minor)) => Ok(Version(major, minor)),
            _ => Err("expected a version in quotes, like \"3.11\""),
        }
    }
}
