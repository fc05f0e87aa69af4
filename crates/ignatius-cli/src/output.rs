//! Output files, written whole or not at all.

use crate::last_resort;
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Fails if `path` cannot take an output: its folder is missing, or it is a folder or one of
/// `inputs`. Call this before long work, so that a slip in the name costs no time.
pub fn check(path: &Path, inputs: &[&Path]) -> Result<()> {
    let name = path.display();
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
    ensure!(
        folder_of(path).is_dir(),
        "cannot write {name}: there is no folder {}",
        folder_of(path).display()
    );
    for &input in inputs {
        // Standard input may have been redirected from the very file.
        let input = if input == Path::new("-") {
            Path::new("/dev/stdin")
        } else {
            input
        };
        if path.is_file() && same_place(path, input) {
            bail!("{name} is an input, and is never overwritten; give the output another name");
        }
    }
    Ok(())
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn same_place(a: &Path, b: &Path) -> bool {
    resolve(a) == resolve(b)
}

/// Writes `path` with `fill`. If that fails, whatever was at `path` stays as it was.
pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
    stage(path, fill)?.commit()
}

/// A finished file that has yet to take its name. Dropping it removes it.
#[must_use = "the file appears only when it is committed"]
pub struct Staged {
    temporary: Option<TempPath>,
    path: PathBuf,
}

/// Like [`write()`], for files that belong together: stage them all, then commit each.
pub fn stage(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<Staged> {
    let attempt = || {
        let existing = fs::metadata(path).ok();
        let target = resolve(path);
        let (file, temporary) = if existing.as_ref().is_some_and(|found| !found.is_file()) {
            // A pipe or a device must be written to, not replaced.
            (File::options().write(true).open(path)?, None)
        } else {
            // `make_in` leaves the mode to the umask, where `tempfile_in` would hide the file.
            let (file, temporary) = tempfile::Builder::new()
                .prefix(".ignatius-")
                .make_in(folder_of(&target), |name| File::create_new(name))?
                .into_parts();
            last_resort::remove_on_signal(&temporary);
            if let Some(existing) = existing {
                ensure!(!existing.permissions().readonly(), "it is read-only");
                file.set_permissions(existing.permissions())?;
            }
            (file, Some(temporary))
        };
        let mut out = BufWriter::with_capacity(1 << 18, file);
        fill(&mut out)?;
        out.flush()?;
        Ok(Staged {
            temporary,
            path: target,
        })
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

impl Staged {
    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        if let Some(temporary) = self.temporary {
            temporary
                .persist(&self.path)
                .map_err(|failure| failure.error)
                .with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Follows links as far as the path exists.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        match (folder_of(path).canonicalize(), path.file_name()) {
            (Ok(folder), Some(name)) => folder.join(name),
            _ => path.to_owned(),
        }
    })
}
