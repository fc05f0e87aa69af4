//! Temporary files, for what does not fit in memory.

use anyhow::{Context, Result};
use ignatius_formats::large::Scratch;
use std::fs::File;

pub fn scratch() -> Result<Scratch> {
    temporary_file().map(|(file, name)| Scratch::new(file, name))
}

/// With what messages call it. It has no name, so nothing is left of it however the process ends.
pub fn temporary_file() -> Result<(File, String)> {
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    let folder = std::env::temp_dir();
    let name = format!(
        "a temporary file in {} ({variable} names another folder)",
        folder.display()
    );
    let file = tempfile::tempfile().with_context(|| format!("cannot make {name}"))?;
    Ok((file, name))
}
