//! ESRI ASCII grids, with the coordinate system in a .prj file beside them.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::fields::plain_number;
use crate::geo::{Crs, Georeference};
use crate::lines::{Lines, quoted};
use crate::number::Number;
use crate::reading::{Raster, Reading};
use crate::source::Source;
use crate::surface::{Pixel, Rows};
use crate::weights::Weights;
use crate::{Note, NoteKind, Observer};
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// `dx` and `dy` are GDAL's way to give oblong cells.
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// The header key that starts `line`.
fn key_of(line: &str) -> Option<&'static str> {
    let word = line.split_whitespace().next()?;
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))
}

/// Whether `line` is a key of the header and its value.
pub fn is_header(line: &str) -> bool {
    let values: Vec<_> = line.split_whitespace().skip(1).take(2).collect();
    key_of(line).is_some() && (values.len() < 2 || number_of(values[0]).is_some())
}

/// Where the coordinate system of the grid at `path` is kept.
fn prj_path(path: &Path) -> PathBuf {
    let upper = path.with_extension("PRJ");
    let lower = path.with_extension("prj");
    if upper.is_file() && !lower.is_file() {
        upper
    } else {
        lower
    }
}

fn read_prj(path: &Path) -> Result<Option<Crs>> {
    let mut lines = Lines::new(Source::open(path)?)?;
    let mut parts = Vec::new();
    while let Some(line) = lines.next_filled()? {
        parts.push(line.text.trim().to_owned());
    }
    // ArcInfo's older form is a keyword to a line, and has no brackets.
    let is_wkt = parts.first().map(|first| first.contains('['));
    Ok(is_wkt.map(|is_wkt| Crs::Wkt(parts.join(if is_wkt { "" } else { "\n" }))))
}

/// GRASS and R write these for a missing cell.
fn number_of(word: &str) -> Option<Number> {
    plain_number(word).or(matches!(word, "*" | "NA" | "null").then_some(Number::Real(f64::NAN)))
}

/// To the six digits that C prints by default.
fn is_largest_f32(number: Number) -> bool {
    (number.to_f64() / f64::from(f32::MAX) - 1.0).abs() < 2e-6
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    let prj = source.path().map(prj_path).filter(|prj| prj.is_file());
    let mut lines = Lines::new(source)?;
    lines.skip_title(lines.start_of(is_header).unwrap_or(0), reading);
    let mut header = HashMap::new();
    let mut next = lines.next_filled()?;
    while let Some(line) = &next
        && let Some(key) = key_of(&line.text)
    {
        let (at, value) = (line.number, line.text.trim()[key.len()..].trim());
        let Some(value) = number_of(value) else {
            bail!(line at, "{key} must be a number; found {}", quoted(value));
        };
        ensure!(
            header.insert(key, value).is_none(),
            line at, "{key} is given twice"
        );
        next = lines.next_filled()?;
    }
    let count = |key| match header.get(key) {
        Some(&Number::Whole(count)) => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        Some(other) => bail!("{key} must be a whole number; found {other}"),
        None => bail!("the header has no {key}"),
    };
    let (rows, cols) = (count("nrows")?, count("ncols")?);
    let mut weights = Weights::for_shape(rows, cols, reading.options.max_cells)?;

    let real = |key: &str| header.get(key).map(|number| number.to_f64());
    let size = |key| {
        real(key)
            .or(real("cellsize"))
            .or_invalid("the header has no cellsize")
    };
    let (width, height) = (size("dx")?, size("dy")?);
    ensure!(width > 0.0 && height > 0.0, "the cell size must be above 0");
    let edge = |axis: char, size: f64| {
        real(&format!("{axis}llcorner"))
            .or(real(&format!("{axis}llcenter")).map(|centre| centre - size / 2.0))
            .or_invalid(format_args!("the header has no {axis}llcorner"))
    };
    let origin = [edge('x', width)?, edge('y', height)? + rows as f64 * height];
    let crs = match prj {
        Some(prj) => read_prj(&prj).map_err(|error| error.within(prj.display()))?,
        None => None,
    };
    let geo = Georeference::new(origin, [width, 0.0], [0.0, -height], crs)?;
    let nodata = header.get("nodata_value").copied();
    let legend = reading.options.legend.for_file(None, nodata);
    // Writers round the largest 32-bit float one way in the header and another in the cells.
    let largest = nodata.filter(|&nodata| is_largest_f32(nodata));
    let restored = |number| largest.filter(|_| is_largest_f32(number)).unwrap_or(number);

    // The format lets lines break anywhere. But where most lines are rows, one that is not has
    // lost or gained a value, and every cell after it would be out of place.
    let (mut whole_rows, mut other_lines, mut first_other) = (0, 0, None);
    let cells = rows * cols;
    while let Some(line) = next {
        let (at, before) = (line.number, weights.len());
        for (index, word) in line.text.split_whitespace().enumerate() {
            let mut push = || match number_of(word) {
                Some(number) => weights.push(legend.number(restored(number))?),
                None => bail!("{} is not a number", quoted(word)),
            };
            push().map_err(|error| error.at(at, "value", index))?;
        }
        match weights.len() - before {
            count if count == cols => whole_rows += 1,
            count => {
                other_lines += 1;
                first_other.get_or_insert((at, count));
            }
        }
        reading.progress(weights.len(), Some(cells));
        next = if weights.len() > cells {
            None
        } else {
            lines.next_filled()?
        };
    }
    let found = weights.len();
    if let Some((at, count)) = first_other.filter(|_| whole_rows >= other_lines) {
        bail!(line at, "the row has {count} values, but ncols is {cols}");
    }
    ensure!(
        found >= cells,
        "the file ends after {found} of {cells} values"
    );
    ensure!(
        found == cells,
        "there are more values than {rows} rows by {cols} columns"
    );
    Ok(Raster {
        geo: Some(geo),
        ..Raster::new(weights, cols)
    })
}

pub fn prj_for(
    path: &Path,
    geo: Option<&Georeference>,
    observer: &mut dyn Observer,
) -> Option<(PathBuf, String)> {
    let prj = prj_path(path);
    let crs = geo.and_then(|geo| geo.crs.as_ref());
    if let Some(wkt) = crs.and_then(Crs::wkt) {
        // The file may be there already as the input's own, which must not be touched.
        let is_there = matches!(read_prj(&prj), Ok(Some(Crs::Wkt(old))) if old == wkt);
        return (!is_there).then(|| (prj, wkt + "\n"));
    }
    let mut warn = |message: &str| observer.note(Note::new(NoteKind::Dropped, message));
    if crs.is_some() {
        warn("the input's coordinate system cannot be restated as a .prj file; a .tif keeps it");
    }
    if prj.exists() {
        warn(&format!(
            "a GIS will apply the old {} to the new grid",
            prj.display()
        ));
    }
    None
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
    writeln!(out, "NODATA_value {:?}", T::NODATA)?;
    surface.write_lines(out, b' ', |line, _, value| {
        write!(line, "{:?}", value.or_nodata())
    })
}
