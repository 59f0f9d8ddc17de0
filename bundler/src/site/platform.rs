//! What every site has in common: x86-64 Linux, and the crates that come with the compiler.

/// The platform that decides which target-specific dependencies count.
pub const TARGET: &str = "x86_64-unknown-linux-gnu";

/// Whether `name` is one of the crates that come with the compiler.
pub fn is_standard_crate(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc" | "proc_macro")
}

/// Whether [`sets`] has the whole truth about this option, on the site and on this machine too,
/// where the file is checked.
pub fn decides(name: &str) -> bool {
    let is_platform = name.strip_prefix("target_").is_some_and(|what| {
        ["arch", "endian", "env", "family", "os", "pointer_width", "vendor"].contains(&what)
    });
    cfg!(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))
        && (is_platform || matches!(name, "unix" | "windows"))
        || matches!(name, "docsrs" | "miri")
}

/// Whether a `cfg` option is certain to be set on [`TARGET`].
pub fn sets(name: &str, value: Option<&str>) -> bool {
    matches!(
        (name, value),
        ("unix", None)
            | ("target_family", Some("unix"))
            | ("target_vendor", Some("unknown"))
            | ("target_os", Some("linux"))
            | ("target_env", Some("gnu"))
            | ("target_arch", Some("x86_64"))
            | ("target_endian", Some("little"))
            | ("target_pointer_width", Some("64"))
    )
}
