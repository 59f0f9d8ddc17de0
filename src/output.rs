//! The files that options such as `-o` name.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use stickler_referee::files::write_whole;
use stickler_referee::text::printable;

/// Refuses an `output`, given with `flag`, that would take the place of one of the `inputs`.
pub fn check(flag: &str, output: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let Some(output) = output else { return Ok(()) };
    ensure!(output != Path::new("-"), "{flag} is \"-\"; expected the name of a file");
    let same = |input| {
        fs::canonicalize(output).is_ok_and(|o| fs::canonicalize(input).is_ok_and(|i| i == o))
    };
    ensure!(
        !inputs.iter().any(same),
        "{flag} {} would overwrite the input; choose another name",
        output.display()
    );
    Ok(())
}

/// Writes the file whole, and says so.
pub fn save(output: &Path, contents: &str) -> anyhow::Result<()> {
    write_whole(output, contents)?;
    note!("wrote {}", printable(&output.display().to_string()));
    Ok(())
}
