//! A file or standard input, as named on the command line.

use crate::advice::advise;
use anyhow::Context;
use ignatius_formats::Source;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub struct Input {
    /// What to call it in a message.
    pub name: String,
    /// Whether it is known to have an end, so that reading never waits for someone to write.
    pub is_regular_file: bool,
    pub stream: Box<dyn Read + Send>,
}

impl Input {
    /// No path, or `-`, means standard input.
    pub fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Self {
                name: "standard input".into(),
                is_regular_file: Path::new("/dev/stdin").is_file(),
                stream: Box::new(io::stdin()),
            });
        };
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        Ok(Self {
            name,
            is_regular_file: path.is_file(),
            stream: Box::new(file),
        })
    }
}

/// Hands the file at `path` to one of the readers of `ignatius_formats`, and words its error.
pub fn read<T>(
    path: &Path,
    reader: impl FnOnce(Source) -> Result<T, ignatius_formats::Error>,
) -> anyhow::Result<T> {
    let source = if path == Path::new("-") {
        Source::new(io::stdin())
    } else {
        Source::open(path)
    };
    source
        .and_then(reader)
        .map_err(advise)
        .with_context(|| name_of(path))
}

/// What messages call the input at `path`.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The extension in lower case, or nothing.
pub fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
