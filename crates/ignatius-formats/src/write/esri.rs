//! Writes ESRI ASCII grids, and the .prj file beside them.

use crate::crs::Crs;
use crate::grids::esri::read_prj;
use crate::write::rows::{Pixel, Rows};
use crate::{Georeference, Map, Note, NoteKind, Observer};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// What must become of the .prj file beside an ESRI ASCII grid that is about to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrjChange {
    /// It may or may not exist.
    pub path: PathBuf,
    /// Its new text, or `None` if it must go, as a GIS would apply it to the new grid.
    pub text: Option<String>,
}

impl Map {
    /// For an ESRI ASCII grid on this map at `path`. It is `None` if all is right as it is.
    pub fn prj_change(&self, path: &Path, observer: &mut dyn Observer) -> Option<PrjChange> {
        // GDAL looks for the name in lower case, and then in upper case.
        let [lower, upper] = ["prj", "PRJ"].map(|extension| path.with_extension(extension));
        let path = if upper.is_file() && !lower.is_file() {
            upper
        } else {
            lower
        };
        let crs = self.geo.as_ref().and_then(|geo| geo.crs.as_ref());
        let wkt = crs.and_then(Crs::wkt).filter(|text| !text.starts_with('+'));
        if crs.is_some() && wkt.is_none() {
            let message =
                "the input's coordinate system cannot be restated as a .prj file; a .tif keeps it";
            observer.note(Note::new(NoteKind::Dropped, message));
        }
        // The file may be there already as the input's own, which must not be touched.
        let is_right = match &wkt {
            Some(_) => matches!(read_prj(&path), Ok(Some(old)) if old.wkt() == wkt),
            None => !path.exists(),
        };
        let text = wkt.map(|wkt| wkt + "\n");
        (!is_right).then_some(PrjChange { path, text })
    }
}

pub fn write<T: Pixel>(out: &mut dyn Write, surface: Rows<T>) -> io::Result<()> {
    let geo = surface
        .map
        .geo
        .clone()
        .unwrap_or_else(Georeference::of_picture);
    if !geo.is_north_up() {
        return Err(io::Error::other(
            "ESRI ASCII cannot hold a rotated or flipped grid",
        ));
    }
    let (rows, cols) = surface.shape();
    let [left, bottom] = geo.point(rows as f64, 0.0);
    let (height, width) = geo.cell_size();
    writeln!(out, "ncols {cols}\nnrows {rows}")?;
    writeln!(out, "xllcorner {left}\nyllcorner {bottom}")?;
    // A difference in the last digits is rounding, and ArcGIS reads only square cells.
    if (height - width).abs() <= 1e-12 * width {
        writeln!(out, "cellsize {width}")?;
    } else {
        writeln!(out, "dx {width}\ndy {height}")?;
    }
    // Readers take a grid for integers unless it has decimal points, which `{:?}` always gives.
    writeln!(out, "NODATA_value {}", T::nodata_text())?;
    let nodata = T::nodata_text();
    surface.write_lines(out, b' ', |line, _, value| match value == T::UNREACHED {
        true => line.write_all(nodata.as_bytes()),
        false => write!(line, "{value:?}"),
    })
}
