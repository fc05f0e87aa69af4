//! A file or standard input, as named on the command line.

use anyhow::Context;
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
