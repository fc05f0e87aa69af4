//! Reads one band, or the planes of a stack, as weights, with walls wherever anything marks it missing.

use super::band::{self, Band};
use super::blocks::{JPEG, WEBP};
use super::description::Description;
use super::pages::{self, MASK, Plane, Selection, subfile_type};
use super::{DAMAGED, NODATA_TAG, placement};
use crate::error::{OrInvalid, Result, ensure};
use crate::grids::sidecar::{Metadata, SideFiles};
use crate::raster::chunks::Area;
use crate::raster::nodata::{self, Nodata};
use crate::raster::planes;
use crate::raster::reading::{Raster, Reading};
use crate::raster::scratch::Scratch;
use crate::raster::weights::Weights;
use crate::raster::windows::{Cells, Extent, Windows};
use crate::text::number::Number;
use crate::{ErrorKind, Legend, NoteKind, Setting, Source};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tiff_core::TagValue;
use tiff_reader::{ExtraSample, Ifd, TiffFile};

const COLOUR_MAP_TAG: u16 = 320;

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
    match Tiff::open(source, reading)? {
        (tiff, Selection::Flat(plane)) => tiff.flat(plane, reading, |opened| {
            opened.into_windows(None).read_whole(reading)
        }),
        (tiff, Selection::Stack(planes, description)) => tiff.stack(&planes, description, reading),
    }
}

/// What is decoded is kept in `scratch`.
pub fn read_large(
    source: Source,
    scratch: &Arc<Scratch>,
    reading: &Reading,
) -> Result<Raster<Windows>> {
    let (tiff, selection) = Tiff::open(source, reading)?;
    planes::refuse_windows(matches!(selection, Selection::Stack(..)))?;
    tiff.flat(selection.planes()[0], reading, |opened| {
        Ok(opened.into_windows(Some(scratch)))
    })
}

/// It refuses a file that stores next to nothing as it would under a limit of `max_cells`.
pub fn extent(source: Source, max_cells: u64, reading: &Reading) -> Result<Extent> {
    let (tiff, selection) = Tiff::open(source, reading)?;
    let raster = tiff.flat(selection.planes()[0], reading, |opened| {
        check_stored_cells(&opened.band, opened.shape[0] * opened.shape[1], max_cells)?;
        Ok(opened.into_windows(None).extent())
    });
    let first = raster?.weights;
    Ok(Extent {
        cells: first.cells.saturating_mul(selection.planes().len()),
        is_stack: matches!(selection, Selection::Stack(..)),
        ..first
    })
}

struct Tiff {
    file: Arc<TiffFile>,
    path: Option<PathBuf>,
}

impl Tiff {
    fn open(source: Source, reading: &Reading) -> Result<(Self, Selection)> {
        let path = source.path().map(Path::to_owned);
        let tiff = Self {
            file: band::open(source)?,
            path,
        };
        let selection = pages::select(&tiff.file, || tiff.is_placed(reading), reading)?;
        Ok((tiff, selection))
    }

    /// Whether anything tries to put the first page on a map.
    fn is_placed(&self, reading: &Reading) -> bool {
        let (image, side, mut notes) = (&self.file.ifds()[0], self.side_files(0), Vec::new());
        let quiet = &Reading::new(reading.options, &mut notes);
        let aux = side.metadata(1, image.samples_per_pixel().into(), quiet);
        let located =
            aux.and_then(|aux| side.place(placement::from_tags(image.tags()), &aux, quiet));
        !located.is_ok_and(|located| located.geo.is_none() && located.unplaced.is_none())
    }

    /// They tell only of the first page.
    fn side_files(&self, image: usize) -> SideFiles {
        SideFiles::of(self.path.as_deref().filter(|_| image == 0))
    }

    /// The raster whose cells are what `take` makes of one band.
    fn flat<W>(
        &self,
        plane: Plane,
        reading: &Reading,
        take: impl FnOnce(Opened) -> Result<W>,
    ) -> Result<Raster<W>> {
        let (image, side) = (&self.file.ifds()[plane.image], self.side_files(plane.image));
        // GDAL may put the mask of the first page anywhere.
        let (opened, metadata, aux) = self.band(plane, &side, plane.image == 0, reading)?;
        let bands = usize::from(image.samples_per_pixel());
        if reading.options.band.is_none() && bands > 1 + usize::from(metadata.ends_in_alpha) {
            reading.note(NoteKind::Bands, format_args!("reading band 1 of {bands}"));
        }
        note_colours(image, reading)?;
        let located = side.place(placement::from_tags(image.tags()), &aux, reading)?;
        let cols = opened.shape[1];
        metadata.describe(take(opened)?, cols, located)
    }

    fn stack(
        &self,
        stack: &[Plane],
        description: Option<Description>,
        reading: &Reading,
    ) -> Result<Raster> {
        let image = &self.file.ifds()[stack[0].image];
        let (rows, cols) = band::shape_of(image);
        planes::check_size([stack.len(), rows, cols], reading)?;
        planes::note_size([stack.len(), rows, cols], reading);
        note_colours(image, reading)?;
        let mut weights = Weights::for_shape(stack.len() * rows, cols, u64::MAX)?;
        let mut raster = Raster::new((), cols);
        for (index, &plane) in stack.iter().enumerate() {
            let in_plane = |error: crate::Error| error.within(format_args!("plane {index}"));
            let side = self.side_files(plane.image);
            let (opened, metadata, _) =
                self.band(plane, &side, false, reading).map_err(in_plane)?;
            let windows = opened.into_windows(None);
            if index == 0 {
                weights = weights.stored_as(windows.sample);
                raster = metadata.describe((), cols, Default::default())?;
            }
            let cells = (windows.read)(&[0..rows, 0..cols]).map_err(in_plane)?;
            (cells.push_to(&mut weights, windows.sample, &windows.legend))
                .map_err(|error| error.at_stacked_cell(weights.len(), [rows, cols]))?;
            reading.progress(index + 1, Some(stack.len()));
        }
        raster.planes = Some(stack.len());
        if self.is_placed(reading) {
            raster.unplaced = Some("a stack of planes keeps no map coordinates".to_owned());
        }
        if let Some(Description {
            spacing,
            is_calibrated,
            ..
        }) = description
        {
            if is_calibrated {
                reading.warn("ImageJ's calibration of the values is not applied; convert them to 32 bits there");
            }
            // A microscope's table of colours is only for the screen.
            raster.classes = None;
            match spacing.transpose() {
                Ok(spacing) => raster.spacing = spacing,
                Err(cause) => raster.unplaced = Some(cause),
            }
        }
        Ok(raster.map(|()| weights))
    }

    /// A band, all that is said of it, and what of that is from the .aux.xml file. Its mask lies before
    /// the next page, unless it `may_be_anywhere`.
    fn band(
        &self,
        plane: Plane,
        side: &SideFiles,
        may_be_anywhere: bool,
        reading: &Reading,
    ) -> Result<(Opened, Metadata, Metadata)> {
        let (image, number) = (&self.file.ifds()[plane.image], plane.band + 1);
        let (rows, cols) = band::shape_of(image);
        let mut band = Band::new(&self.file, plane.image, plane.band, reading)?;
        check_stored_cells(&band, rows * cols, reading.options.max_cells)?;
        if let Some(path) = &self.path {
            band.read_in_place(path)?;
        }

        let aux = side.metadata(number, image.samples_per_pixel().into(), reading)?;
        let metadata = merge(image, &aux, number, reading)?;
        band.fill = metadata.nodata.unwrap_or(band.fill);
        let later = self.file.ifds().iter().enumerate().skip(plane.image + 1);
        let mask = later
            .take_while(|(_, other)| may_be_anywhere || subfile_type(other) != 0)
            .find(|(_, other)| {
                subfile_type(other) == MASK && band::shape_of(other) == (rows, cols)
            });
        let missing = Missing::of(&self.file, (plane, &band), mask, &metadata, side, reading)?;

        let (sample, options) = (band.sample, reading.options);
        let legend = (options.legend.with_scaling(metadata.scaling()?))
            .for_samples(sample)
            .with_threshold(options.threshold)
            .with_nodata(metadata.nodata.and_then(|value| Nodata::new(value, sample)));
        Ok((
            Opened {
                shape: [rows, cols],
                band,
                missing,
                legend,
            },
            metadata,
            aux,
        ))
    }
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

impl Missing {
    fn of(
        file: &Arc<TiffFile>,
        (plane, band): (Plane, &Band),
        mask: Option<(usize, &Ifd)>,
        metadata: &Metadata,
        side: &SideFiles,
        reading: &Reading,
    ) -> Result<Self> {
        let image = &file.ifds()[plane.image];
        let (shape, bands) = (
            band::shape_of(image),
            usize::from(image.samples_per_pixel()),
        );
        let number = plane.band + 1;
        let mut masks = Vec::from_iter(side.mask(shape, number, reading)?);
        if let Some((at, mask)) = mask {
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
        // tifffile saves four planes as a picture, whose last band it calls alpha.
        let are_bands_planes = reading.options.is_stack && reading.options.band.is_none();
        let is_alpha_band = |&index: &usize| {
            let extra = (index + extras.len()).checked_sub(bands);
            extra.is_some_and(|extra| is_alpha(&extras[extra]))
                || metadata.ends_in_alpha && index + 1 == bands
        };
        for index in (0..bands)
            .filter(is_alpha_band)
            .filter(|index| index + 1 != number && !are_bands_planes)
        {
            masks.push(Band::new(file, plane.image, index, reading)?);
        }

        let values = metadata
            .nodata_values
            .as_deref()
            .filter(|values| values.len() == bands);
        let pair = |(index, &value)| {
            let mut other = Band::new(file, plane.image, index, reading)?;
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

/// Says how an image's values may differ from what the user has seen.
fn note_colours(image: &Ifd, reading: &Reading) -> Result<()> {
    const WHITE_IS_ZERO: u16 = 0;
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
