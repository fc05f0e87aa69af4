//! Output files, written whole or not at all.

mod destination;
mod packages;
mod side_files;
mod stand_in;

use crate::input::extension_of;
use crate::last_resort;
use crate::messages::warn;
use anyhow::{Context, Result, ensure};
use destination::{Destination, folder_of, open_stream};
pub use destination::{cannot_write, same_place};
use ignatius_formats::{GridFile, LayerDraft, Options, Source};
use packages::Pending;
pub use side_files::claim_on_prj;
use side_files::side_files;
use stand_in::stand_in_for;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Fails if `path` cannot take an output: its folder is missing, it is a folder, or writing it
/// would destroy one of `inputs`. Call this before long work, so that a slip in the name costs no
/// time.
pub fn check(path: &Path, inputs: &[&Path]) -> Result<()> {
    let name = path.display();
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
    let destination = Destination::of(path).with_context(|| cannot_write(path))?;
    for folder in [path, destination.path()].map(folder_of) {
        let shown = folder.display();
        ensure!(
            folder.is_dir(),
            "cannot write {name}: there is no folder {shown}"
        );
    }
    let stale = stale_files(path, &destination);
    for &input in inputs {
        // Standard input may have been redirected from the very file.
        let input = if input == Path::new("-") {
            Path::new("/dev/stdin")
        } else {
            input
        };
        ensure!(
            !(path.is_file() && (same_place(path, input) || is_picture_of(path, input))),
            "{name} is an input, and is never overwritten; give the output another name"
        );
        ensure!(
            !stale.iter().any(|side| same_place(side, input)),
            "the input {} would be removed as a side file of {name}; give the output another name",
            input.display()
        );
    }
    Ok(())
}

/// Whether `input` is the YAML file of a ROS map, whose picture is at `path`.
fn is_picture_of(path: &Path, input: &Path) -> bool {
    let open = || GridFile::open(Source::open(input)?, Options::default(), &mut Vec::new());
    input != "/dev/stdin"
        && input.is_file()
        && open().is_ok_and(|file| file.path().is_some_and(|it| same_place(path, it)))
}

/// Like [`check`], for a layer of a GeoPackage. That may be an input too.
pub fn check_layer(path: &Path, layer: &str) -> Result<()> {
    check(path, &[])?;
    packages::check(path, layer)
}

/// Whether `path` names a plain file, which unlike a stream never waits for a reader.
pub fn is_file(path: &Path) -> bool {
    path != "-" && matches!(Destination::of(path), Ok(Destination::File(_)))
}

/// Whether the error says only that a reader, such as `head`, has had enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    (error.chain())
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

/// Lets a command go on, to its other outputs and its exit code, when one reader has left.
pub fn despite_closed_pipe<T>(written: Result<T>) -> Result<Option<T>> {
    match written {
        Err(error) if is_closed_pipe(&error) => Ok(None),
        other => other.map(Some),
    }
}

/// Writes `path` with `fill`. If that fails, whatever was at `path` stays as it was.
pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
    commit([stage(path, fill)?])
}

/// Writes a short file that someone else may have made, in a folder that is closed to us.
pub fn write_in_place(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || match Destination::of(path)? {
        Destination::File(file) => fs::write(file, bytes),
        Destination::Stream(stream) => open_stream(&stream)?.write_all(bytes),
    };
    attempt().with_context(|| cannot_write(path))
}

/// A finished file that has yet to take its name. Dropping it removes it.
#[must_use = "the file appears only when it is committed"]
pub struct Staged {
    /// The file and the one that it replaces. A stream has been written already, and has neither.
    renaming: Option<(TempPath, PathBuf)>,
    stale: Vec<PathBuf>,
    /// In place of those: a layer, and the GeoPackage that it goes into.
    layer: Option<(PathBuf, LayerDraft)>,
}

/// Like [`write()`], for files that belong together: stage them all, then [`commit`] them.
pub fn stage(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<Staged> {
    // Writing a TIFF goes back over its start.
    let mut draft = Draft::new(path, matches!(&*extension_of(path), "tif" | "tiff"))?;
    fill(&mut draft.out).map_err(|error| blame(error, path))?;
    draft.finish()
}

/// An output that is being written, as [`stage`] does in one go. Dropping it removes it.
pub struct Draft<'a> {
    path: &'a Path,
    pub out: BufWriter<File>,
    /// A stream that is written in the end, from a temporary file.
    stream: Option<PathBuf>,
    staged: Staged,
}

impl<'a> Draft<'a> {
    /// With `must_seek`, it can be written in any order, even if `path` is a stream.
    pub fn new(path: &'a Path, must_seek: bool) -> Result<Self> {
        let attempt = || -> Result<Self> {
            let destination = Destination::of(path)?;
            let stale = stale_files(path, &destination);
            let (file, renaming, stream) = match destination {
                Destination::File(target) => {
                    let (file, temporary) = stand_in_for(&target)?;
                    (file, Some((temporary, target)), None)
                }
                Destination::Stream(stream) if must_seek => {
                    (tempfile::tempfile()?, None, Some(stream))
                }
                Destination::Stream(stream) => (open_stream(&stream)?, None, None),
            };
            Ok(Self {
                path,
                out: BufWriter::with_capacity(1 << 16, file),
                stream,
                staged: Staged {
                    renaming,
                    stale,
                    layer: None,
                },
            })
        };
        attempt().with_context(|| cannot_write(path))
    }

    pub fn finish(self) -> Result<Staged> {
        let attempt = || -> io::Result<()> {
            let mut whole = self
                .out
                .into_inner()
                .map_err(|failure| failure.into_error())?;
            if let Some(stream) = self.stream {
                whole.rewind()?;
                io::copy(&mut whole, &mut open_stream(&stream)?)?;
            }
            Ok(())
        };
        attempt().with_context(|| cannot_write(self.path))?;
        Ok(self.staged)
    }
}

/// Gives the files their names. A signal waits until all of them have.
pub fn commit(files: impl IntoIterator<Item = Staged>) -> Result<()> {
    let mut files = Vec::from_iter(files);
    let packages = Pending::all(
        files
            .iter_mut()
            .filter_map(|file| file.layer.take())
            .collect(),
    )?;
    last_resort::uninterrupted(|| {
        // Only these can still run out of disk.
        packages.into_iter().try_for_each(Pending::commit)?;
        files.into_iter().try_for_each(Staged::commit)
    })
}

impl Staged {
    /// A layer for the GeoPackage at `path`.
    pub fn of_layer(path: &Path, layer: LayerDraft) -> Self {
        Self {
            renaming: None,
            stale: Vec::new(),
            layer: Some((path.to_owned(), layer)),
        }
    }

    /// The layer, if this is one.
    pub fn layer(&mut self) -> Option<&mut LayerDraft> {
        self.layer.as_mut().map(|(_, layer)| layer)
    }

    /// Has a side file removed when this one takes its name.
    pub fn outdate(&mut self, side: PathBuf) {
        self.stale.push(side);
    }

    fn commit(self) -> Result<()> {
        if let Some((temporary, target)) = self.renaming {
            (temporary.persist(&target))
                .map_err(|failure| with_likely_cause(failure.error))
                .with_context(|| cannot_write(&target))?;
        }
        for side in self.stale {
            if let Err(error) = fs::remove_file(&side)
                && error.kind() != ErrorKind::NotFound
            {
                let name = side.display();
                warn(format_args!(
                    "cannot remove the old {name}, which a GIS will apply to the new file: {error}"
                ));
            }
        }
        Ok(())
    }
}

/// Windows replaces no file that is open, and says only that access is denied.
fn with_likely_cause(error: io::Error) -> anyhow::Error {
    if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied {
        return anyhow::Error::new(error).context("it may be open in another program");
    }
    error.into()
}

/// A GIS looks for side files beside whichever name it is given, a link's or the file's.
fn stale_files(path: &Path, destination: &Destination) -> Vec<PathBuf> {
    match destination {
        Destination::File(target) => [side_files(path), side_files(target)].concat(),
        Destination::Stream(_) => Vec::new(),
    }
}

/// Names the output that could not be written, unless another that was being written meanwhile is at fault.
pub fn blame(error: anyhow::Error, path: &Path) -> anyhow::Error {
    match names_file(&error.to_string()) {
        true => error,
        false => error.context(cannot_write(path)),
    }
}

/// Whether a message already says which file could not be written.
pub fn names_file(message: &str) -> bool {
    message.starts_with(&cannot_write(Path::new("")))
}
