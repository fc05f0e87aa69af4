//! A value for each cell, written out a row at a time.

use super::messages::Progress;
use super::source::extension_of;
use super::{Map, esri, geotiff, npy};
use crate::output::{self, Staged};
use anyhow::{Result, bail, ensure};
use ignatius::Cell;
use std::fmt::{Debug, Display};
use std::io::{self, Write};
use std::path::Path;
use tiff_writer::TiffWriteSample;

/// The type of a surface's values.
pub trait Pixel: TiffWriteSample + Debug + Display + PartialEq {
    /// NumPy's name for the type.
    const DESCR: &str;
    /// The value of a cell that was not reached, and what .npy and CSV files hold for it.
    const UNREACHED: Self;
    /// What GIS formats hold for it.
    const NODATA: Self;

    fn push_le(self, bytes: &mut Vec<u8>);

    fn or_nodata(self) -> Self {
        if self == Self::UNREACHED {
            Self::NODATA
        } else {
            self
        }
    }
}

impl Pixel for f64 {
    const DESCR: &str = "<f8";
    const UNREACHED: Self = Self::INFINITY;
    // Not -9999, which a negative start value could make a real cost. GDAL reads an ASCII grid as
    // `f32`, so this fits that too.
    const NODATA: Self = f32::MIN as Self;

    fn push_le(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

impl Pixel for i32 {
    const DESCR: &str = "<i4";
    const UNREACHED: Self = -1;
    const NODATA: Self = -1;

    fn push_le(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SurfaceFormat {
    Npy,
    Csv,
    Esri,
    GeoTiff,
}

/// Fills one row with its values.
pub type Fill<'a, T> = &'a dyn Fn(usize, &mut [T]) -> Result<()>;

/// A value for each cell of `map`.
pub struct Surface<'a, T> {
    pub map: &'a Map,
    pub fill: Fill<'a, T>,
}

impl<T: Pixel> Surface<'_, T> {
    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.map.grid.rows(), self.map.grid.cols())
    }

    pub fn each_row(&self, mut take: impl FnMut(usize, &[T]) -> Result<()>) -> Result<()> {
        let (rows, cols) = self.shape();
        let progress = Progress::new("Writing", rows);
        let mut values = vec![T::UNREACHED; cols];
        for row in 0..rows {
            (self.fill)(row, &mut values)?;
            take(row, &values)?;
            progress.set(row);
        }
        Ok(())
    }

    /// Writes a line of text for each row.
    pub fn write_rows(
        &self,
        out: &mut dyn Write,
        separator: u8,
        write: impl Fn(&mut Vec<u8>, Cell, T) -> io::Result<()>,
    ) -> Result<()> {
        let mut line = Vec::new();
        self.each_row(|row, values| {
            line.clear();
            for (col, &value) in values.iter().enumerate() {
                write(&mut line, Cell::new(row, col), value)?;
                line.push(if col + 1 < values.len() {
                    separator
                } else {
                    b'\n'
                });
            }
            Ok(out.write_all(&line)?)
        })
    }
}

/// Where a surface goes, and in what format.
pub struct Target<'a> {
    /// `None` is standard output.
    path: Option<&'a Path>,
    pub format: SurfaceFormat,
}

impl<'a> Target<'a> {
    /// The extension gives the format. Standard output, `-`, takes CSV.
    pub fn new(path: &'a Path) -> Result<Self> {
        let format = match &*extension_of(path) {
            _ if path == Path::new("-") => {
                return Ok(Self {
                    path: None,
                    format: SurfaceFormat::Csv,
                });
            }
            "npy" => SurfaceFormat::Npy,
            "csv" => SurfaceFormat::Csv,
            "asc" => SurfaceFormat::Esri,
            "tif" | "tiff" => SurfaceFormat::GeoTiff,
            _ => bail!(
                "cannot write {}: its name must end in .npy, .csv, .asc or .tif",
                path.display()
            ),
        };
        Ok(Self {
            path: Some(path),
            format,
        })
    }

    /// Fails if the format cannot say where `map` lies.
    pub fn check_placement(&self, map: &Map) -> Result<()> {
        ensure!(
            self.format != SurfaceFormat::Esri
                || map.geo.as_ref().is_none_or(|geo| geo.is_north_up()),
            "ESRI ASCII cannot hold a rotated or flipped grid; write a .tif"
        );
        Ok(())
    }

    /// The file, and any that goes with it, ready to commit.
    pub fn stage<T: Pixel>(&self, surface: &Surface<T>) -> Result<Vec<Staged>> {
        self.check_placement(surface.map)?;
        match (self.format, self.path) {
            (SurfaceFormat::GeoTiff, Some(path)) => Ok(vec![output::stage(path, |out| {
                geotiff::write(out, surface)
            })?]),
            (SurfaceFormat::Esri, Some(path)) => {
                let mut files = self.stage_with(|out| esri::write(out, surface))?;
                files.extend(esri::stage_prj(path, surface.map.geo.as_ref())?);
                Ok(files)
            }
            (SurfaceFormat::Npy, _) => self.stage_with(|out| npy::write(out, surface)),
            _ => self.stage_with(|out| {
                surface.write_rows(out, b',', |line, _, value| write!(line, "{value}"))
            }),
        }
    }

    /// Like [`Self::stage`], with the bytes that `fill` gives.
    pub fn stage_with(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Vec<Staged>> {
        match self.path {
            Some(path) => Ok(vec![output::stage(path, |out| fill(out))?]),
            None => fill(&mut io::stdout()).map(|()| Vec::new()),
        }
    }
}
