//! What CodinGame builds an upload with.

/// The most characters that CodinGame takes.
pub const CHARACTER_LIMIT: usize = 100_000;

/// The platform that decides which target-specific dependencies count.
pub const TARGET: &str = "x86_64-unknown-linux-gnu";

const CRATES: [(&str, &str); 6] = [
    ("chrono", "0.4.41"),
    ("itertools", "0.14.0"),
    ("libc", "0.2.175"),
    ("rand", "0.9.2"),
    ("regex", "1.11.2"),
    ("time", "0.3.43"),
];

/// A registry crate that the judge links, so that it stays outside the bundle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offered {
    pub name: &'static str,
    pub version: &'static str,
}

impl Offered {
    pub fn all() -> impl Iterator<Item = Offered> {
        CRATES.into_iter().map(|(name, version)| Offered { name, version })
    }

    pub fn named(name: &str) -> Option<Offered> {
        Offered::all().find(|offered| offered.name == name)
    }
}

/// Whether `name` is one of the crates that come with the compiler.
pub fn is_standard_crate(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc" | "proc_macro")
}

/// Whether a `cfg` option is certain to be set on [`TARGET`].
pub fn sets(name: &str, value: Option<&str>) -> bool {
    matches!(
        (name, value),
        ("unix", None)
            | ("target_family", Some("unix"))
            | ("target_os", Some("linux"))
            | ("target_env", Some("gnu"))
            | ("target_arch", Some("x86_64"))
            | ("target_endian", Some("little"))
            | ("target_pointer_width", Some("64"))
    )
}
