//! Layers of GeoPackages. All that go into one file are written in one transaction.

use super::destination::{Destination, cannot_write};
use super::stand_in::stand_in_for;
use crate::advice::advise;
use anyhow::{Context, Result, bail};
use ignatius_formats::{GeoPackage, LayerDraft};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Fails if the GeoPackage at `path` cannot take a layer of this name.
pub fn check(path: &Path, layer: &str) -> Result<()> {
    let attempt = || GeoPackage::check(&file_of(path)?, layer).map_err(advise);
    attempt().with_context(|| cannot_write(path))
}

fn file_of(path: &Path) -> Result<PathBuf> {
    match Destination::of(path)? {
        Destination::File(file) => Ok(file),
        Destination::Stream(_) => bail!("a GeoPackage must be a plain file"),
    }
}

/// A GeoPackage with its new layers, which no one sees yet.
pub struct Pending {
    package: GeoPackage,
    /// What the user called it, and the file that this leads to.
    name: PathBuf,
    file: PathBuf,
    /// Where a new one is until it is whole.
    temporary: Option<TempPath>,
}

impl Pending {
    /// One for each file that some `layers` go into.
    pub fn all(layers: Vec<(PathBuf, LayerDraft)>) -> Result<Vec<Self>> {
        let mut pending = Vec::<Self>::new();
        for (path, layer) in layers {
            let mut attempt = || {
                let file = file_of(&path)?;
                if pending.iter().all(|known| known.file != file) {
                    pending.push(Self::open(&path, file.clone())?);
                }
                let own = pending.iter().find(|known| known.file == file);
                own.expect("it was opened")
                    .package
                    .put(&layer)
                    .map_err(advise)
            };
            attempt().with_context(|| cannot_write(&path))?;
        }
        Ok(pending)
    }

    fn open(name: &Path, file: PathBuf) -> Result<Self> {
        let (package, temporary) = if file.metadata().is_ok_and(|old| old.len() > 0) {
            (GeoPackage::open(&file)?, None)
        } else {
            let (_, temporary) = stand_in_for(&file)?;
            (GeoPackage::create(&temporary)?, Some(temporary))
        };
        Ok(Self {
            package,
            name: name.to_owned(),
            file,
            temporary,
        })
    }

    pub fn commit(self) -> Result<()> {
        let attempt = || {
            self.package.commit()?;
            // Another run may have made the file meanwhile, whose layers must not be lost.
            match self.temporary {
                Some(temporary) if self.file.metadata().is_ok_and(|old| old.len() == 0) => {
                    temporary.persist(&self.file)?
                }
                Some(temporary) => temporary.persist_noclobber(&self.file)?,
                None => {}
            }
            anyhow::Ok(())
        };
        attempt().with_context(|| cannot_write(&self.name))
    }
}
