//! Reads one band as weights, with walls wherever anything marks it missing.

use super::band::{self, Band};
use super::blocks::{JPEG, WEBP};
use super::{DAMAGED, NODATA_TAG, placement};
use crate::error::{OrInvalid, Result, ensure};
use crate::grids::sidecar::{Metadata, SideFiles};
use crate::raster::chunks::Area;
use crate::raster::nodata::{self, Nodata};
use crate::raster::reading::{Raster, Reading};
use crate::raster::scratch::Scratch;
use crate::raster::windows::{Cells, Extent, Windows};
use crate::text::number::Number;
use crate::{ErrorKind, Legend, NoteKind, Setting, Source};
use std::path::Path;
use std::sync::Arc;
use tiff_core::TagValue;
use tiff_reader::{ExtraSample, Ifd, TiffFile};

const SUBFILE_TYPE_TAG: u16 = 254;
const COLOUR_MAP_TAG: u16 = 320;
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;

/// What marks the cells that are missing, beside their own nodata value. GDAL heeds only the first
/// that a raster has, but a cell that any of them marks holds no data.
struct Missing {
    /// Masks and alpha bands, which are 0 there.
    masks: Vec<Band>,
    /// Every band, with the value that it has there; or none.
    values: Vec<(Band, Number)>,
}

/// A band, and all that makes weights of its values.
struct Opened {
    shape: [usize; 2],
    band: Band,
    missing: Missing,
    legend: Legend,
}

impl Opened {
    /// With a `scratch`, any window can be read, and what is decoded is kept there. Without, only
    /// whole pieces can.
    fn into_windows(mut self, scratch: Option<&Arc<Scratch>>) -> Windows {
        let (mut piece, mut decoding_bytes) = self.band.piece();
        let Missing { masks, values } = &mut self.missing;
        if scratch.is_none() && masks.len() + values.len() > 0 {
            // A mask's strips or tiles may differ from the band's, and only whole rows suit both.
            piece = [self.band.blocks.height, self.shape[1]];
        }
        let others = masks
            .iter_mut()
            .chain(values.iter_mut().map(|pair| &mut pair.0));
        for band in others.chain([&mut self.band]) {
            decoding_bytes = decoding_bytes.max(band.piece().1);
            if let Some(scratch) = scratch {
                band.keep_in(scratch);
            }
        }
        Windows {
            shape: self.shape,
            piece,
            decoding_bytes,
            sample: self.band.sample,
            legend: self.legend,
            read: Box::new(move |area| {
                Ok(Cells {
                    bytes: self.band.read(area)?,
                    missing: self.missing.cells(area)?,
                })
            }),
        }
    }
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    open(source, reading, |opened| {
        opened.into_windows(None).read_whole(reading)
    })
}

/// What is decoded is kept in `scratch`.
pub fn read_large(
    source: Source,
    scratch: &Arc<Scratch>,
    reading: &Reading,
) -> Result<Raster<Windows>> {
    open(source, reading, |opened| {
        Ok(opened.into_windows(Some(scratch)))
    })
}

/// It refuses a file that stores next to nothing as it would under a limit of `max_cells`.
pub fn extent(source: Source, max_cells: u64, reading: &Reading) -> Result<Extent> {
    let raster = open(source, reading, |opened| {
        check_stored_cells(&opened.band, opened.shape[0] * opened.shape[1], max_cells)?;
        Ok(opened.into_windows(None).extent())
    });
    Ok(raster?.weights)
}

/// The raster whose cells are what `take` makes of the band.
fn open<W>(
    source: Source,
    reading: &Reading,
    take: impl FnOnce(Opened) -> Result<W>,
) -> Result<Raster<W>> {
    let side = SideFiles::of(source.path());
    let path = source.path().map(Path::to_owned);
    let file = band::open(source)?;
    let image = &file.ifds()[0];
    let (rows, cols) = band::shape_of(image);
    let number = reading.options.band.unwrap_or(1);
    let mut band = Band::new(&file, 0, number - 1, reading)?;
    check_stored_cells(&band, rows * cols, reading.options.max_cells)?;
    if let Some(path) = path {
        band.read_in_place(&path)?;
    }

    let aux = side.metadata(number, image.samples_per_pixel().into(), reading)?;
    let metadata = merge(image, &aux, number, reading)?;
    band.fill = metadata.nodata.unwrap_or(band.fill);
    let missing = Missing::of(&file, &band, &metadata, &side, reading)?;
    note_the_rest(&file, &metadata, reading)?;

    let (sample, options) = (band.sample, reading.options);
    let legend = (options.legend.with_scaling(metadata.scaling()?))
        .for_samples(sample)
        .with_threshold(options.threshold)
        .with_nodata(metadata.nodata.and_then(|value| Nodata::new(value, sample)));
    let located = side.place(placement::from_tags(image.tags()), &aux, reading)?;
    let weights = take(Opened {
        shape: [rows, cols],
        band,
        missing,
        legend,
    })?;
    metadata.describe(weights, cols, located)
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
    let own = band::metadata_of(image, number)?;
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
    let extras = image.extra_samples().or_invalid(DAMAGED)?;
    let colours = image.tag(COLOUR_MAP_TAG).map(|tag| &tag.value);
    let mut palette = aux.palette.clone();
    if let Some(TagValue::Short(levels)) = colours {
        // All the reds come first, then the greens and the blues.
        let count = levels.len() / 3;
        palette.extend(
            (0..count).map(|entry| [0, 1, 2].map(|channel| levels[channel * count + entry])),
        );
    }
    Ok(Metadata {
        nodata,
        nodata_values: aux.nodata_values.clone().or(own.nodata_values),
        unit: aux.unit.clone().or(own.unit),
        scale: aux.scale.or(own.scale),
        offset: aux.offset.or(own.offset),
        palette,
        ends_in_alpha: aux.ends_in_alpha
            || own.ends_in_alpha
            || extras.last().is_some_and(is_alpha),
        ..Metadata::default()
    })
}

fn is_alpha(extra: &ExtraSample) -> bool {
    matches!(
        extra,
        ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha
    )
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
        let mut masks = Vec::from_iter(side.mask(shape, number, reading)?);
        let is_mask =
            |(_, ifd): &(_, &Ifd)| subfile_type(ifd) == MASK && band::shape_of(ifd) == shape;
        if let Some((at, mask)) = file.ifds().iter().enumerate().skip(1).find(is_mask) {
            let index = if mask.samples_per_pixel() > 1 {
                number - 1
            } else {
                0
            };
            masks.push(
                Band::new(file, at, index, reading).map_err(|error| error.within("its mask"))?,
            );
        }
        // The extra samples are the last bands.
        let extras = image.extra_samples().or_invalid(DAMAGED)?;
        let is_alpha_band = |&index: &usize| {
            let extra = (index + extras.len()).checked_sub(bands);
            extra.is_some_and(|extra| is_alpha(&extras[extra]))
                || metadata.ends_in_alpha && index + 1 == bands
        };
        for index in (0..bands)
            .filter(is_alpha_band)
            .filter(|index| index + 1 != number)
        {
            masks.push(Band::new(file, 0, index, reading)?);
        }

        let values = metadata
            .nodata_values
            .as_deref()
            .filter(|values| values.len() == bands);
        let pair = |(index, &value)| {
            let mut other = Band::new(file, 0, index, reading)?;
            other.fill = band.fill;
            Ok((other, band.sample.round(value)))
        };
        let values = values
            .into_iter()
            .flatten()
            .enumerate()
            .map(pair)
            .collect::<Result<_>>()?;
        Ok(Self { masks, values })
    }

    /// For each cell of an area, whether it is missing, unless only its own value can tell.
    fn cells(&self, area: &Area) -> Result<Option<Vec<bool>>> {
        if self.masks.is_empty() && self.values.is_empty() {
            return Ok(None);
        }
        let mut missing = vec![!self.values.is_empty(); area[0].len() * area[1].len()];
        for (band, value) in &self.values {
            let mut at = 0;
            band.sample.each(&band.read(area)?, |number| {
                missing[at] &= number == *value;
                at += 1;
                Ok(())
            })?;
        }
        for mask in &self.masks {
            missing
                .iter_mut()
                .zip(mask.zeros(area)?)
                .for_each(|(cell, is_masked)| *cell |= is_masked);
        }
        Ok(Some(missing))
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
    let photometric = image.photometric_interpretation();
    if matches!(photometric, Some(5 | 8..)) {
        reading.note(
            NoteKind::Reading,
            "the bands are CMYK or Lab colour as stored; gdal_translate turns them to RGB",
        );
    }
    ensure!(
        reading.options.threshold.is_none() || !matches!(photometric, Some(WHITE_IS_ZERO | 3 | 5)),
        ErrorKind::Misapplied(Setting::Threshold) =>
        "its values are not levels of brightness, so it takes no threshold unless it is saved as a PNG"
    );
    Ok(())
}
