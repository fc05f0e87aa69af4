//! Reads one band as weights, with walls where GDAL has it missing.

use super::band::{self, Band};
use super::blocks::{JPEG, WEBP};
use super::{DAMAGED, NODATA_TAG, placement};
use crate::error::{OrInvalid, Result, ensure};
use crate::geo::GeoKeys;
use crate::large::Scratch;
use crate::large::chunks::Area;
use crate::large::windows::{Cells, Windows};
use crate::nodata::{self, Nodata};
use crate::number::Number;
use crate::reading::{Raster, Reading};
use crate::side::{Metadata, SideFiles};
use crate::weights::Weights;
use crate::{ErrorKind, Legend, NoteKind, Setting, Source};
use std::path::Path;
use std::sync::Arc;
use tiff_reader::{ExtraSample, Ifd, TiffFile};

const SUBFILE_TYPE_TAG: u16 = 254;
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;

/// Cells to decode at once: enough to share among threads, and little beside the grid.
const WINDOW_CELLS: usize = 1 << 20;

/// What marks the cells that are missing. GDAL takes the first of these that a raster has.
enum Missing {
    /// A mask, or last of all an alpha band, that is 0 there.
    Mask(Band),
    /// Every band, with the value that it has there.
    Values(Vec<(Band, Number)>),
    Nodata(Option<Nodata>),
}

/// A band, and all that makes weights of its values.
struct Opened {
    shape: [usize; 2],
    band: Band,
    missing: Missing,
    legend: Legend,
}

impl Opened {
    fn cells(&self, area: &Area) -> Result<Cells> {
        Ok(Cells {
            bytes: self.band.read(area)?,
            missing: self.missing.cells(area)?,
        })
    }
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    open(source, reading, |opened| {
        let ([rows, cols], sample) = (opened.shape, opened.band.sample);
        let mut weights =
            Weights::for_shape(rows, cols, reading.options.max_cells)?.stored_as(sample);
        let window_rows = (WINDOW_CELLS / cols)
            .max(1)
            .next_multiple_of(opened.band.blocks.height);
        for top in (0..rows).step_by(window_rows) {
            let end = rows.min(top + window_rows);
            let cells = opened.cells(&[top..end, 0..cols])?;
            let pushed = cells.push_to(&mut weights, sample, &opened.legend);
            pushed.map_err(|error| error.at_cell(weights.len() / cols, weights.len() % cols))?;
            reading.progress(end, Some(rows));
        }
        Ok(weights)
    })
}

/// `source` is the file at `path`. What is decoded is kept in `scratch`.
pub fn read_large(
    source: Source,
    path: &Path,
    scratch: &Arc<Scratch>,
    reading: &Reading,
) -> Result<Raster<Windows>> {
    open(source, reading, |mut opened| {
        opened.band.read_in_place(path)?;
        let (piece, mut decoding_bytes) = opened.band.piece();
        opened.band.keep_in(scratch);
        let others = match &mut opened.missing {
            Missing::Mask(mask) => vec![mask],
            Missing::Values(bands) => bands.iter_mut().map(|pair| &mut pair.0).collect(),
            Missing::Nodata(_) => Vec::new(),
        };
        for band in others {
            decoding_bytes = decoding_bytes.max(band.piece().1);
            band.keep_in(scratch);
        }
        Ok(Windows {
            shape: opened.shape,
            piece,
            decoding_bytes,
            sample: opened.band.sample,
            legend: opened.legend.clone(),
            read: Box::new(move |area| opened.cells(area)),
        })
    })
}

/// The raster whose cells are what `take` makes of the band.
fn open<W>(
    source: Source,
    reading: &Reading,
    take: impl FnOnce(Opened) -> Result<W>,
) -> Result<Raster<W>> {
    let side = SideFiles::of(source.path());
    let file = band::open(source)?;
    let image = &file.ifds()[0];
    let (rows, cols) = band::shape_of(image);
    let number = reading.options.band.unwrap_or(1);
    let mut band = Band::new(&file, 0, number - 1, reading)?;
    check_stored_cells(&band, rows * cols, reading.options.max_cells)?;

    let aux = side.metadata(number, image.samples_per_pixel().into(), reading)?;
    let metadata = merge(image, &aux, number, reading)?;
    band.fill = metadata.nodata.unwrap_or(band.fill);
    let missing = Missing::of(&file, &band, &metadata, &side, reading)?;
    note_the_rest(&file, &metadata, reading)?;

    let (sample, options) = (band.sample, reading.options);
    let legend = options
        .legend
        .for_samples(sample)
        .with_threshold(options.threshold);
    let legend = match missing {
        Missing::Nodata(nodata) => legend.with_nodata(nodata),
        _ => legend,
    };
    let weights = take(Opened {
        shape: [rows, cols],
        band,
        missing,
        legend,
    })?;
    let keys = GeoKeys::from_tags(image.tags());
    Ok(Raster {
        unit: metadata
            .unit
            .or_else(|| Some(keys?.vertical_unit()?.to_owned())),
        geo: side.place(placement::from_tags(image.tags()), aux, reading)?,
        ..Raster::new(weights, cols)
    })
}

/// Refuses a large grid of which the file stores next to nothing.
fn check_stored_cells(band: &Band, cells: usize, max_cells: u64) -> Result<()> {
    /// So many cells may be absent for each that is stored, and beyond that a share of the limit.
    const ABSENT_A_STORED: u64 = 4096;
    const SHARE: u64 = 16;
    let (stored, limit) = (band.blocks.stored_cells, max_cells.max(1 << 28) / SHARE);
    ensure!(
        cells as u64 <= limit.max(stored.saturating_mul(ABSENT_A_STORED)),
        ErrorKind::TooManyCells =>
        "it has data for only {stored} of its {cells} cells, \
         and the limit for so empty a grid is {limit} cells"
    );
    Ok(())
}

/// What the file's tags say of band `number`, unless the .aux.xml file says otherwise.
fn merge(image: &Ifd, aux: &Metadata, number: usize, reading: &Reading) -> Result<Metadata> {
    let own = band::metadata_of(image, number, reading);
    let tag = image.tag(NODATA_TAG).and_then(|tag| tag.value.as_str());
    let nodata = match aux.nodata {
        Some(nodata) => {
            reading.note(
                NoteKind::Reading,
                format_args!("the .aux.xml file gives the nodata value {nodata}"),
            );
            Some(nodata)
        }
        None => nodata::parse(tag.unwrap_or_default())?,
    };
    let is_alpha = |extra: &_| {
        matches!(
            extra,
            ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha
        )
    };
    let extras = image.extra_samples().or_invalid(DAMAGED)?;
    if extras.iter().rev().skip(1).any(is_alpha) {
        reading.warn("an alpha band that is not the last makes no walls, as in GDAL");
    }
    Ok(Metadata {
        nodata,
        nodata_values: aux.nodata_values.clone().or(own.nodata_values),
        unit: aux.unit.clone().or(own.unit),
        is_scaled: aux.is_scaled || own.is_scaled,
        ends_in_alpha: aux.ends_in_alpha
            || own.ends_in_alpha
            || extras.last().is_some_and(is_alpha),
        ..Metadata::default()
    })
}

fn subfile_type(image: &Ifd) -> u32 {
    let tag = image.tag(SUBFILE_TYPE_TAG);
    tag.and_then(|tag| tag.value.as_u32()).unwrap_or(0) & (OVERVIEW | MASK)
}

impl Missing {
    fn of(
        file: &Arc<TiffFile>,
        band: &Band,
        metadata: &Metadata,
        side: &SideFiles,
        reading: &Reading,
    ) -> Result<Self> {
        let image = &file.ifds()[0];
        let (shape, bands) = (
            band::shape_of(image),
            usize::from(image.samples_per_pixel()),
        );
        let number = reading.options.band.unwrap_or(1);
        let value = metadata.nodata.filter(|&value| band.sample.holds(value));
        let nodata = value.and_then(|value| Nodata::new(value, band.sample));

        let is_mask =
            |(_, ifd): &(_, &Ifd)| subfile_type(ifd) == MASK && band::shape_of(ifd) == shape;
        let mask = match file.ifds().iter().enumerate().skip(1).find(is_mask) {
            Some((at, mask)) => {
                let index = if mask.samples_per_pixel() > 1 {
                    number - 1
                } else {
                    0
                };
                Some(
                    Band::new(file, at, index, reading)
                        .map_err(|error| error.within("its mask"))?,
                )
            }
            None => side.mask(shape, number, reading)?,
        };
        let values = metadata
            .nodata_values
            .as_ref()
            .filter(|values| values.len() == bands);
        if let Some(value) = value
            && nodata.is_some_and(|nodata| !nodata.is_negative())
            && (mask.is_some() || values.is_some())
        {
            reading.warn(format_args!(
                "the file's mask outranks its nodata value, as in GDAL, so a cell of {value} is a wall only if it is masked"
            ));
        }
        if let Some(mask) = mask {
            return Ok(Self::Mask(mask));
        }
        if let Some(values) = values {
            let pair = |(index, &value)| {
                let mut other = Band::new(file, 0, index, reading)?;
                other.fill = band.fill;
                Ok((other, band.sample.round(value)))
            };
            return values
                .iter()
                .enumerate()
                .map(pair)
                .collect::<Result<_>>()
                .map(Self::Values);
        }
        if metadata.ends_in_alpha && number < bands {
            if value.is_some() {
                reading.note(
                    NoteKind::Reading,
                    format_args!("the nodata value outranks the alpha in band {bands}, as in GDAL"),
                );
            } else if matches!(bands, 2 | 4) && band.sample.can_be_alpha() {
                return Band::new(file, 0, bands - 1, reading).map(Self::Mask);
            } else {
                reading.warn(format_args!(
                    "the alpha in band {bands} makes no walls: GDAL takes it for a mask only among 2 or 4 \
                     unsigned bands of 8 or 16 bits. Make it one with gdal_translate -b {number} -mask {bands}"
                ));
            }
        }
        Ok(Self::Nodata(nodata))
    }

    /// For each cell of an area, whether it is missing, unless its own value tells.
    fn cells(&self, area: &Area) -> Result<Option<Vec<bool>>> {
        match self {
            Self::Mask(mask) => mask.zeros(area).map(Some),
            Self::Values(bands) => {
                let mut missing = vec![true; area[0].len() * area[1].len()];
                for (band, value) in bands {
                    let mut at = 0;
                    band.sample.each(&band.read(area)?, |number| {
                        missing[at] &= number == *value;
                        at += 1;
                        Ok(())
                    })?;
                }
                Ok(Some(missing))
            }
            Self::Nodata(_) => Ok(None),
        }
    }
}

/// Says what else the file holds, and how its values may differ from what the user has seen.
fn note_the_rest(file: &TiffFile, metadata: &Metadata, reading: &Reading) -> Result<()> {
    const WHITE_IS_ZERO: u16 = 0;
    let image = &file.ifds()[0];
    let bands = usize::from(image.samples_per_pixel());
    if reading.options.band.is_none() && bands > 1 + usize::from(metadata.ends_in_alpha) {
        reading.note(NoteKind::Bands, format_args!("reading band 1 of {bands}"));
    }
    let pages = 1 + file.ifds()[1..]
        .iter()
        .filter(|ifd| subfile_type(ifd) == 0)
        .count();
    if pages > 1 {
        reading.note(NoteKind::Reading, format_args!(
            "reading the first of {pages} pages; gdal_translate GTIFF_DIR:2:FILE copies the second"
        ));
    }
    match image.compression() {
        JPEG => reading.note(NoteKind::Reading, "JPEG compression is lossy, so the cells are only near the values that were saved"),
        WEBP => reading.note(NoteKind::Reading, "WebP compression is often lossy, so the cells may be only near the values that were saved"),
        _ => {}
    }
    if metadata.is_scaled {
        reading.warn("the file's scale and offset are not applied: the stored values are the weights; gdal_translate -unscale -ot Float32 applies them");
    }
    let photometric = image.photometric_interpretation();
    if matches!(photometric, Some(5 | 8..)) {
        reading.warn("the bands are CMYK or Lab colour as stored, which GDAL would turn to RGB");
    }
    ensure!(
        reading.options.threshold.is_none() || !matches!(photometric, Some(WHITE_IS_ZERO | 3 | 5)),
        ErrorKind::Misapplied(Setting::Threshold) =>
        "its values are not levels of brightness, so it takes no threshold unless it is saved as a PNG"
    );
    Ok(())
}
