//! Where a layer of numbers goes, and in what format.

use crate::advice::Reporter;
use crate::input::extension_of;
use crate::output::{self, Staged};
use anyhow::{Result, bail, ensure};
use ignatius_formats::{Map, Surface};
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Npy,
    Csv,
    Asc,
    Geotiff,
}

pub struct Target<'a> {
    /// `None` is standard output.
    path: Option<&'a Path>,
    format: Format,
}

impl<'a> Target<'a> {
    /// The extension gives the format. Standard output, `-`, takes CSV.
    pub fn new(path: &'a Path) -> Result<Self> {
        let file = Some(path).filter(|&path| path != "-");
        let format = match &*extension_of(path) {
            _ if file.is_none() => Format::Csv,
            "npy" => Format::Npy,
            "csv" => Format::Csv,
            "asc" => Format::Asc,
            "tif" | "tiff" => Format::Geotiff,
            _ => bail!(
                "cannot write {}: its name must end in .npy, .csv, .asc or .tif",
                path.display()
            ),
        };
        Ok(Self { path: file, format })
    }

    /// Fails if the format cannot say where `map` lies.
    pub fn check_placement(&self, map: &Map) -> Result<()> {
        ensure!(
            self.format != Format::Asc || map.geo.as_ref().is_none_or(|geo| geo.is_north_up()),
            "ESRI ASCII cannot hold a rotated or flipped grid; write a .tif"
        );
        Ok(())
    }

    /// The file, and any that goes with it, ready to commit.
    pub fn stage(&self, surface: Surface) -> Result<Vec<Staged>> {
        let reporter = &mut Reporter::writing();
        let Some(path) = self.path else {
            surface.write_csv(io::stdout(), reporter)?;
            return Ok(Vec::new());
        };
        let mut files = vec![output::stage(path, |out| {
            Ok(match self.format {
                Format::Npy => surface.write_npy(out, reporter),
                Format::Csv => surface.write_csv(out, reporter),
                Format::Asc => surface.write_asc(out, reporter),
                Format::Geotiff => surface.write_geotiff(out, reporter),
            }?)
        })?];
        if self.format == Format::Asc
            && let Some((prj, text)) = surface.prj(path, reporter)
        {
            files.push(output::stage(&prj, |out| {
                Ok(out.write_all(text.as_bytes())?)
            })?);
        }
        Ok(files)
    }
}
