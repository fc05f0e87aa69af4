//! Decodes one band, a few blocks at a time.

use super::{NODATA_TAG, placement};
use crate::NoteKind;
use crate::error::{OrInvalid, Result, ensure};
use crate::lines::quoted;
use crate::number::Number;
use crate::reading::{Raster, Reading};
use crate::sample::{Kind, Sample};
use crate::source::Source;
use crate::weights::{Weights, check_shape};
use tiff_reader::{ExtraSample, Ifd, OpenOptions, TiffFile};

const DAMAGED: &str = "the TIFF is damaged, cut off or of an unsupported kind";
const SUBFILE_TYPE_TAG: u16 = 254;
const FULL_SIZE_MASK: u32 = 4;
const GDAL_METADATA_TAG: u16 = 42112;

/// Cells to decode at once: enough to share among threads, and little beside the grid.
const WINDOW_CELLS: usize = 1 << 20;

/// A small image may have tiles far larger than itself, up to this whatever the limit on cells.
const LARGE_TILE_CELLS: u64 = 4096 * 4096;

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    let options = OpenOptions {
        // Windows end where blocks do, so no block is wanted twice.
        block_cache_bytes: 0,
        decode_output_bytes: usize::try_from(reading.options.max_cells.saturating_mul(8))
            .unwrap_or(usize::MAX)
            .max(OpenOptions::default().decode_output_bytes),
        ..OpenOptions::default()
    };
    let file = match source.path() {
        Some(path) => TiffFile::open_with_options(path, options),
        None => TiffFile::from_bytes_with_options(source.into_bytes()?, options),
    };
    let file = file.or_invalid(DAMAGED)?;
    let image = file.ifd(0).or_invalid(DAMAGED)?;
    let (rows, cols) = (image.height() as usize, image.width() as usize);
    check_shape(rows, cols, reading.options.max_cells)?;
    let layout = image.raster_layout().or_invalid(DAMAGED)?;

    let alpha = alpha_band(image)?;
    let bands = layout.samples_per_pixel;
    let band = reading.options.band.unwrap_or(1);
    ensure!(
        band <= bands,
        "there is no band {band}; the file has {bands}"
    );
    if reading.options.band.is_none() && bands > 1 + usize::from(alpha.is_some()) {
        reading.note(NoteKind::Bands, format_args!("reading band 1 of {bands}"));
    }
    let kind = match layout.sample_format {
        1 | 4 => Some(Kind::Unsigned),
        2 => Some(Kind::Signed),
        3 => Some(Kind::Float),
        _ => None,
    };
    let sample = kind
        .and_then(|kind| Sample::new(kind, layout.bytes_per_sample))
        .or_invalid("its cells are not real numbers")?;
    let text_of = |code| image.tag(code).and_then(|tag| tag.value.as_str());
    let nodata = text_of(NODATA_TAG)
        .map(|text| {
            Number::parse(text.trim_matches([' ', '\0'])).or_invalid(format_args!(
                "its nodata value {} is not a number",
                quoted(text)
            ))
        })
        .transpose()?;
    if text_of(GDAL_METADATA_TAG).is_some_and(is_scaled) {
        reading.note(
            NoteKind::Dropped,
            "the file's scale and offset are not applied: the stored values are the weights",
        );
    }
    let legend = reading.options.legend.for_file(Some(sample), nodata);
    let blocks = Blocks::of(image, band - 1)?;
    check_shape(
        blocks.height,
        blocks.width,
        reading.options.max_cells.max(LARGE_TILE_CELLS),
    )
    .map_err(|error| error.within("its tiles"))?;
    let mask = file.ifds().iter().find(|ifd| {
        ifd.tag(SUBFILE_TYPE_TAG).and_then(|tag| tag.value.as_u32()) == Some(FULL_SIZE_MASK)
    });
    let mask = mask
        .map(|ifd| (ifd, 0))
        .or(alpha.map(|alpha| (image, alpha)));

    let mut weights = Weights::for_shape(rows, cols, reading.options.max_cells)?.stored_as(sample);

    let window_rows = (WINDOW_CELLS / cols).max(1).next_multiple_of(blocks.height);
    for top in (0..rows).step_by(window_rows) {
        let height = window_rows.min(rows - top);
        let window = |(ifd, band)| {
            file.read_band_window_bytes_from_ifd(ifd, band, top, 0, height, cols)
                .or_invalid(format_args!(
                    "rows {top} to {}: {DAMAGED}",
                    top + height - 1
                ))
        };
        let bytes = window((image, band - 1))?;
        ensure!(bytes.len() == height * cols * sample.size(), "{DAMAGED}");
        // The decoder fills absent blocks with 0, which GDAL does only if there is no nodata value.
        let mut missing = match nodata {
            Some(_) => blocks.absent_cells(top, height, cols),
            None => Vec::new(),
        };
        if let Some(mask) = mask {
            let levels = window(mask)?;
            missing.resize(height * cols, false);
            let levels = levels.chunks(levels.len() / missing.len());
            for (missing, level) in missing.iter_mut().zip(levels) {
                *missing |= level.iter().all(|&byte| byte == 0);
            }
        }
        let pushed = if missing.is_empty() {
            weights.extend(sample, &bytes, &legend)
        } else {
            let mut missing = missing.into_iter();
            sample.each(&bytes, |number| match missing.next() {
                Some(true) => weights.push(None),
                _ => weights.push(legend.number(number)?),
            })
        };
        pushed.map_err(|error| error.at_cell(weights.len() / cols, weights.len() % cols))?;
        reading.progress(top + height, Some(rows));
    }
    Ok(Raster {
        geo: placement::from_tags(image.tags(), reading)?,
        ..Raster::new(weights, cols)
    })
}

fn alpha_band(image: &Ifd) -> Result<Option<usize>> {
    let extras = image.extra_samples().or_invalid(DAMAGED)?;
    let first = usize::from(image.samples_per_pixel()).saturating_sub(extras.len());
    let is_alpha = |extra| {
        matches!(
            extra,
            ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha
        )
    };
    Ok(extras.into_iter().position(is_alpha).map(|at| first + at))
}

/// Whether GDAL's metadata gives a scale other than 1 or an offset other than 0.
fn is_scaled(metadata: &str) -> bool {
    [("role=\"scale\">", 1.0), ("role=\"offset\">", 0.0)]
        .into_iter()
        .any(|(role, plain)| {
            let mut values = metadata
                .split(role)
                .skip(1)
                .filter_map(|rest| rest.split('<').next());
            values.any(|value| value.parse() != Ok(plain))
        })
}

/// One band's strips or tiles.
struct Blocks {
    height: usize,
    width: usize,
    /// In reading order.
    absent: Vec<bool>,
}

impl Blocks {
    fn of(image: &Ifd, band: usize) -> Result<Self> {
        let (rows, cols) = (image.height(), image.width());
        let (height, width, offsets, sizes) = match image.tile_height().zip(image.tile_width()) {
            Some((height, width)) => (
                height,
                width,
                image.tile_offsets(),
                image.tile_byte_counts(),
            ),
            None => {
                let height = image.rows_per_strip().min(rows);
                (
                    height,
                    cols,
                    image.strip_offsets(),
                    image.strip_byte_counts(),
                )
            }
        };
        ensure!(height > 0 && width > 0, "{DAMAGED}");
        let count = rows.div_ceil(height) as usize * cols.div_ceil(width) as usize;
        let first = if image.planar_configuration() == 2 {
            band * count
        } else {
            0
        };
        let blocks = offsets
            .into_iter()
            .flatten()
            .zip(sizes.into_iter().flatten());
        let absent: Vec<_> = blocks
            .skip(first)
            .take(count)
            .map(|(offset, size)| offset == 0 || size == 0)
            .collect();
        ensure!(
            absent.len() == count,
            "{DAMAGED}: it lists {} of {count} blocks",
            absent.len()
        );
        Ok(Self {
            height: height as usize,
            width: width as usize,
            absent,
        })
    }

    /// For each cell of some rows, whether its block is absent. Empty if no block is.
    fn absent_cells(&self, top: usize, height: usize, cols: usize) -> Vec<bool> {
        let across = cols.div_ceil(self.width);
        let blocks_of = |row: usize| &self.absent[row / self.height * across..][..across];
        if !(top..top + height).any(|row| blocks_of(row).contains(&true)) {
            return Vec::new();
        }
        let mut cells = vec![false; height * cols];
        for (row, cells) in (top..).zip(cells.chunks_mut(cols)) {
            for (cells, &absent) in cells.chunks_mut(self.width).zip(blocks_of(row)) {
                cells.fill(absent);
            }
        }
        cells
    }
}
