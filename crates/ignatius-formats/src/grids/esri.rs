//! ESRI ASCII grids, with the coordinate system in a .prj file beside them.

use crate::crs::Crs;
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::grids::sidecar::{self, Located, SideFiles};
use crate::raster::nodata::{Nodata, gis_number};
use crate::raster::reading::{Raster, Reading};
use crate::raster::weights::Weights;
use crate::source::Source;
use crate::text::line_reader::{Line, Lines, quoted};
use crate::text::number::Number;
use crate::{Georeference, NoteKind};
use std::collections::HashMap;
use std::path::Path;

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
    let word = word.to_ascii_lowercase().replace("centre", "center");
    let is_nodata = matches!(&*word.replace(['_', '-'], ""), "nodata" | "nodatavalue");
    let word = if is_nodata { "nodata_value" } else { &word };
    KEYS.into_iter().find(|key| *key == word)
}

/// Whether `line` is a key of the header and its value.
pub fn is_header(line: &str) -> bool {
    let values: Vec<_> = line.split_whitespace().skip(1).take(2).collect();
    key_of(line).is_some() && (values.len() < 2 || gis_number(values[0]).is_some())
}

pub fn read_prj(path: &Path) -> Result<Option<Crs>> {
    Ok(Crs::from_text(&sidecar::read_text(path)?))
}

struct Header(HashMap<&'static str, Number>);

impl Header {
    /// Also returns the first line of cells.
    fn read(lines: &mut Lines, reading: &Reading) -> Result<(Self, Option<Line>)> {
        let header_line = lines.start_of(is_header).unwrap_or(0);
        reading.skip_title(lines, header_line);
        let mut header = HashMap::new();
        while let Some(line) = lines.next_filled()? {
            let at = line.number;
            let words: Vec<_> = line.text.split_whitespace().take(2 * KEYS.len()).collect();
            let is_key = |word: &str| {
                word.len() > 2
                    && word.starts_with(char::is_alphabetic)
                    && gis_number(word).is_none()
            };
            if key_of(&line.text).is_none() {
                if words.len() != 2 || !is_key(words[0]) {
                    return Ok((Self(header), Some(line)));
                }
                // The byte order means nothing in text.
                ensure!(
                    words[0].eq_ignore_ascii_case("byteorder"),
                    line at, "{} is none of {}; correct the line, or remove it", quoted(words[0]), KEYS.join(", ")
                );
                continue;
            }
            for pair in words.chunks(2) {
                let Some(key) = key_of(pair[0]) else {
                    bail!(line at, "expected a key and a number; found {}", quoted(&line.text));
                };
                let value = pair.get(1).copied().unwrap_or_default();
                let Some(number) = gis_number(value) else {
                    bail!(line at, "{key} must be a number; found {}", quoted(value));
                };
                // `Real` keeps that it was written as a float, which `Self::nodata` must know.
                let is_float = key == "nodata_value" && value.contains(['.', ',', 'e', 'E']);
                let number = if is_float {
                    Number::Real(number.to_f64())
                } else {
                    number
                };
                ensure!(header.insert(key, number).is_none(), line at, "{key} is given twice");
            }
        }
        Ok((Self(header), None))
    }

    fn count(&self, key: &str) -> Result<usize> {
        match self.0.get(key) {
            Some(&Number::Whole(count)) => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
            Some(other) => bail!("{key} must be a whole number; found {other}"),
            None => bail!("the header has no {key}"),
        }
    }

    fn real(&self, key: &str) -> Option<f64> {
        self.0.get(key).map(|number| number.to_f64())
    }

    fn place(&self, rows: usize, mut crs: Option<Crs>, reading: &Reading) -> Result<Georeference> {
        let size = |key| {
            self.real("cellsize")
                .or(self.real(key))
                .or_invalid("the header has no cellsize")
        };
        let (width, height) = (size("dx")?, size("dy")?);
        ensure!(width > 0.0 && height > 0.0, "the cell size must be above 0");
        let edge = |axis: char, size: f64| {
            let centre = self.real(&format!("{axis}llcenter"));
            self.real(&format!("{axis}llcorner"))
                .or(centre.map(|centre| centre - size / 2.0))
        };
        let origin = match edge('x', width).zip(edge('y', height)) {
            Some((left, bottom)) => [left, bottom + rows as f64 * height],
            None => {
                let message =
                    "the header lacks xllcorner or yllcorner, so the top left corner is put at 0,0";
                reading.note(NoteKind::Reading, message);
                [0.0; 2]
            }
        };
        let unit = crs.as_mut().map_or(1.0, Crs::seconds_to_degrees);
        let transform = [origin[0], width, 0.0, origin[1], 0.0, -height];
        Georeference::new(transform.map(|value| value / unit), crs)
    }

    /// GDAL reads a grid as `i32` if it can, and else as `f32` if its nodata value allows.
    fn nodata(&self, has_floats: bool) -> Option<Nodata> {
        let value = *self.0.get("nodata_value")?;
        Some(match value {
            _ if !value.to_f64().is_finite() => return None,
            Number::Whole(whole) if !has_floats && i32::try_from(whole).is_ok() => {
                Nodata::Whole(whole)
            }
            number if (number.to_f64() as f32).is_finite() => {
                Nodata::Single(number.to_f64() as f32)
            }
            number => Nodata::Double(number.to_f64()),
        })
    }
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    let side = SideFiles::of(source.path());
    let mut lines = Lines::new(source)?;
    let (header, mut next) = Header::read(&mut lines, reading)?;
    let (rows, cols) = (header.count("nrows")?, header.count("ncols")?);
    let mut weights = Weights::for_shape(rows, cols, reading.options.max_cells)?;
    let aux = side.metadata(1, 1, reading)?;
    let crs = side.prj()?.or(aux.crs.clone());
    let located = Located {
        metres_a_height: crs.as_ref().and_then(Crs::metres_a_height),
        geo: Some(header.place(rows, crs, reading)?),
        unplaced: None,
    };
    let missing = side.missing_cells((rows, cols), reading)?;
    let has_floats = next
        .iter()
        .chain(lines.preview())
        .any(|line| line.text.contains(['.', ',', 'e', 'E']));
    let nodata = header.nodata(has_floats);
    let legend = reading
        .options
        .legend
        .with_scaling(aux.scaling()?)
        .with_nodata(nodata);
    let aux_nodata = aux
        .nodata
        .map(|value| Nodata::Single(value.to_f64() as f32));
    let aux_nodata =
        aux_nodata.filter(|_| header.real("nodata_value") != aux.nodata.map(Number::to_f64));
    let is_missing = |cell: usize, number: Number| {
        missing
            .as_ref()
            .is_some_and(|missing| missing.get(cell) == Some(&true))
            || aux_nodata.is_some_and(|nodata| nodata.matches(number))
    };

    // The format lets lines break anywhere. But where most lines are rows, one that is not has
    // lost or gained a value, and every cell after it would be out of place.
    let (mut whole_rows, mut other_lines, mut first_other) = (0, 0, None);
    let cells = rows * cols;
    while let Some(line) = next {
        let (at, before) = (line.number, weights.len());
        for (index, word) in line.text.split_whitespace().enumerate() {
            let mut push = || match gis_number(word) {
                Some(number) if is_missing(weights.len(), number) => weights.push(None),
                Some(number) => weights.push(legend.number(number)?),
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
    aux.describe(weights, cols, located)
}
