//! A file or a stream, whose first bytes can be seen before it is read.

use crate::ErrorKind;
use crate::error::{Result, ensure};
use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

/// Enough to tell every format, even under a title.
const HEAD_BYTES: u64 = 1 << 16;

/// The bytes of an input.
pub struct Source {
    head: Vec<u8>,
    rest: Box<dyn Read + Send>,
    path: Option<PathBuf>,
}

impl Source {
    /// Opens a file. Its extension and the side files beside it count too.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        ensure!(
            !path.is_dir(),
            ErrorKind::Io(io::ErrorKind::IsADirectory) => "it is a folder, not a file"
        );
        Ok(Self {
            path: Some(path.to_owned()),
            ..Self::new(File::open(path)?)?
        })
    }

    /// Takes a stream, and reads its first bytes.
    pub fn new(mut stream: impl Read + Send + 'static) -> Result<Self> {
        let mut head = Vec::new();
        stream.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(Self {
            head,
            rest: Box::new(stream),
            path: None,
        })
    }

    pub(crate) fn head(&self) -> &[u8] {
        &self.head
    }

    /// The path of a regular file, which can be opened again for random access.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| path.is_file())
    }

    /// The extension in lower case, or nothing.
    pub(crate) fn extension(&self) -> String {
        let extension = self.path.as_deref().and_then(Path::extension);
        extension
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    pub(crate) fn into_reader(self) -> impl Read {
        Cursor::new(self.head).chain(self.rest)
    }

    pub(crate) fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.rest.read_to_end(&mut self.head)?;
        Ok(self.head)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}
