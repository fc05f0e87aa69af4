//! Decodes one band, a few blocks at a time.

use super::{NODATA_TAG, placement};
use crate::formats::lines::quoted;
use crate::formats::messages::{Progress, note, warn};
use crate::formats::number::Number;
use crate::formats::sample::{Kind, Sample};
use crate::formats::source::Source;
use crate::formats::weights::{Weights, check_shape};
use crate::formats::{Raster, Reading};
use crate::pool::Pool;
use anyhow::{Context, Result, ensure};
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
        decode_output_bytes: usize::try_from(reading.max_cells.saturating_mul(8))
            .unwrap_or(usize::MAX)
            .max(OpenOptions::default().decode_output_bytes),
        ..OpenOptions::default()
    };
    let file = match source.path() {
        Some(path) => TiffFile::open_with_options(path, options),
        None => TiffFile::from_bytes_with_options(source.into_bytes()?, options),
    };
    let file = file.context(DAMAGED)?;
    let image = file.ifd(0).context(DAMAGED)?;
    let (rows, cols) = (image.height() as usize, image.width() as usize);
    check_shape(rows, cols, reading.max_cells)?;
    let layout = image.raster_layout().context(DAMAGED)?;

    let alpha = alpha_band(image)?;
    let bands = layout.samples_per_pixel;
    let band = reading.band.unwrap_or(1);
    ensure!(
        band <= bands,
        "there is no band {band}; the file has {bands}"
    );
    if reading.band.is_none() && bands > 1 + usize::from(alpha.is_some()) {
        note(format_args!(
            "reading band 1 of {bands}; --band picks another"
        ));
    }
    let kind = match layout.sample_format {
        1 | 4 => Some(Kind::Unsigned),
        2 => Some(Kind::Signed),
        3 => Some(Kind::Float),
        _ => None,
    };
    let sample = kind
        .and_then(|kind| Sample::new(kind, layout.bytes_per_sample))
        .context("its cells are not real numbers")?;
    let text_of = |code| image.tag(code).and_then(|tag| tag.value.as_str());
    let nodata = text_of(NODATA_TAG)
        .map(|text| {
            Number::parse(text.trim_matches([' ', '\0']))
                .with_context(|| format!("its nodata value {} is not a number", quoted(text)))
        })
        .transpose()?;
    if text_of(GDAL_METADATA_TAG).is_some_and(is_scaled) {
        warn("the file's scale and offset are not applied: the stored values are the weights");
    }
    let legend = reading.legend.for_file(Some(sample), nodata);
    let blocks = Blocks::of(image, band - 1)?;
    check_shape(
        blocks.height,
        blocks.width,
        reading.max_cells.max(LARGE_TILE_CELLS),
    )
    .context("its tiles")?;
    let mask = file.ifds().iter().find(|ifd| {
        ifd.tag(SUBFILE_TYPE_TAG).and_then(|tag| tag.value.as_u32()) == Some(FULL_SIZE_MASK)
    });
    let mask = mask
        .map(|ifd| (ifd, 0))
        .or(alpha.map(|alpha| (image, alpha)));

    let mut weights = Weights::for_shape(rows, cols, reading.max_cells)?.stored_as(sample);
    let progress = Progress::new("Reading", rows);
    let pool = Pool::new(0);
    let window_rows = (WINDOW_CELLS / cols).max(1).next_multiple_of(blocks.height);
    for top in (0..rows).step_by(window_rows) {
        let height = window_rows.min(rows - top);
        let window = |(ifd, band)| {
            pool.run(|| file.read_band_window_bytes_from_ifd(ifd, band, top, 0, height, cols))
                .with_context(|| format!("rows {top} to {}: {DAMAGED}", top + height - 1))
        };
        let bytes = window((image, band - 1))?;
        ensure!(bytes.len() == height * cols * sample.size(), DAMAGED);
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
        pushed
            .with_context(|| format!("cell {},{}", weights.len() / cols, weights.len() % cols))?;
        progress.set(top + height);
    }
    Ok(Raster {
        geo: placement::from_tags(image.tags())?,
        ..Raster::new(weights, cols)
    })
}

fn alpha_band(image: &Ifd) -> Result<Option<usize>> {
    let extras = image.extra_samples().context(DAMAGED)?;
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
        ensure!(height > 0 && width > 0, DAMAGED);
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
