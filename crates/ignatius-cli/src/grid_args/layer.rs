//! The flag that chooses among the layers of a file of places.

use crate::input::extension_of;
use anyhow::{Result, ensure};
use std::path::Path;

#[derive(clap::Args)]
pub struct LayerFlag {
    /// The layer to read places from, in a .gpkg or a .zip that has several; FILE:LAYER does the same for
    /// any one file
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,
}

impl LayerFlag {
    pub fn name(&self) -> Option<&str> {
        self.layer.as_deref()
    }

    /// Fails if it is given, and applies to none of the `files` of places.
    pub fn check<'a>(&self, files: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let has_layers = |path: &Path| matches!(&*extension_of(path), "gpkg" | "zip");
        ensure!(
            self.layer.is_none() || files.into_iter().any(has_layers),
            "--layer needs places from a .gpkg or a .zip; for any other flag, write FILE:LAYER, \
             as in --burn study.gpkg:rivers=wall"
        );
        Ok(())
    }
}
