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
    layer: Option<String>,
}

impl Source {
    /// Opens a file. Its extension and the side files beside it count too. A name such as `study.gpkg:roads`
    /// or `download.zip:roads` chooses one of its layers.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, layer) = Self::split_layer(path.as_ref());
        ensure!(
            !path.is_dir(),
            ErrorKind::Io(io::ErrorKind::IsADirectory) => "it is a folder, not a file"
        );
        Ok(Self {
            path: Some(path.to_owned()),
            layer: layer.map(str::to_owned),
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
            layer: None,
        })
    }

    /// The file and the layer of a name such as `study.gpkg:roads`, unless a file has that whole name.
    pub fn split_layer(path: &Path) -> (&Path, Option<&str>) {
        let split = path.to_str().filter(|_| !path.is_file()).and_then(|name| {
            let lower = name.to_ascii_lowercase();
            let ends = [".gpkg:", ".zip:"]
                .into_iter()
                .filter_map(|mark| Some(lower.find(mark)? + mark.len()));
            let end = ends.min()?;
            Some((Path::new(&name[..end - 1]), Some(&name[end..])))
        });
        split.unwrap_or((path, None))
    }

    /// Chooses a layer of a GeoPackage or a zip archive, unless its name has.
    #[must_use]
    pub fn or_layer(mut self, layer: Option<&str>) -> Self {
        self.layer = self.layer.or(layer.map(str::to_owned));
        self
    }

    pub(crate) fn layer(&self) -> Option<&str> {
        self.layer.as_deref()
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
