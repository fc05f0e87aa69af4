//! A file or standard input, whose first bytes can be seen before it is read.

use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

/// Enough to tell every format, even under a title.
const HEAD_BYTES: u64 = 1 << 16;

pub struct Source {
    head: Vec<u8>,
    rest: Box<dyn Read>,
    /// Set for a regular file, which can be opened again for random access.
    path: Option<PathBuf>,
}

impl Source {
    /// Opens `path`; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let piped = path == Path::new("-");
        ensure!(piped || !path.is_dir(), "it is a folder, not a file");
        let mut rest: Box<dyn Read> = if piped {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let path = (!piped && path.is_file()).then(|| path.to_owned());
        Ok(Self { head, rest, path })
    }

    pub fn from_bytes(head: Vec<u8>) -> Self {
        Self {
            head,
            rest: Box::new(io::empty()),
            path: None,
        }
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn into_reader(self) -> impl Read {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.rest.read_to_end(&mut self.head)?;
        Ok(self.head)
    }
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
