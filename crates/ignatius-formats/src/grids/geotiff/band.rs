//! One band of a TIFF, decoded an area at a time.

use super::DAMAGED;
use super::blocks::{Blocks, LERC};
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::grids::sidecar::Metadata;
use crate::raster::chunks::{Area, Chunks};
use crate::raster::reading::Reading;
use crate::raster::sample::{Kind, Sample};
use crate::raster::scratch::Scratch;
use crate::raster::shape::check_shape;
use crate::text::number::Number;
use crate::{ErrorKind, Source};
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};
use tiff_reader::{ByteOrder, Ifd, OpenOptions, TiffFile};

const GDAL_METADATA_TAG: u16 = 42112;
const FILL_ORDER_TAG: u16 = 266;
const YCBCR: u16 = 6;

pub struct Band {
    file: Arc<TiffFile>,
    /// Which image of the file, and which of its bands, from 0.
    image: usize,
    index: usize,
    pub sample: Sample,
    pub blocks: Blocks,
    /// What the cells of an absent block hold.
    pub fill: Number,
    /// Where windows are read from, in place of the strips or tiles.
    chunks: Option<Chunks>,
}

pub fn open(source: Source) -> Result<Arc<TiffFile>> {
    let options = OpenOptions {
        // Windows end where blocks do, so no block is wanted twice.
        block_cache_bytes: 0,
        // `Blocks` has its own limits.
        decode_output_bytes: usize::MAX,
        ..OpenOptions::default()
    };
    let file = match source.path() {
        Some(path) => TiffFile::open_with_options(path, options),
        None => TiffFile::from_bytes_with_options(source.into_bytes()?, options),
    };
    let file = file.or_invalid(DAMAGED)?;
    ensure!(file.ifd_count() > 0, "{DAMAGED}: it has no image");
    Ok(file.into())
}

pub fn shape_of(image: &Ifd) -> (usize, usize) {
    (image.height() as usize, image.width() as usize)
}

/// What GDAL's tag says of `band`, counted from 1.
pub fn metadata_of(image: &Ifd, band: usize) -> Result<Metadata> {
    let xml = image
        .tag(GDAL_METADATA_TAG)
        .and_then(|tag| tag.value.as_str());
    let Some(xml) = xml.filter(|xml| xml.contains('<')) else {
        return Ok(Metadata::default());
    };
    Metadata::from_tag(xml, band, image.samples_per_pixel().max(1).into()).map_err(|error| {
        let remedy =
            "; it may hold the scale or the unit, so write the file anew with gdal_translate";
        error
            .retold(ErrorKind::Invalid, remedy)
            .within("its GDAL metadata")
    })
}

impl Band {
    /// Band `index` of an `image` of the file, both counted from 0.
    pub fn new(
        file: &Arc<TiffFile>,
        image: usize,
        index: usize,
        reading: &Reading,
    ) -> Result<Self> {
        let ifd = &file.ifds()[image];
        let (rows, cols) = shape_of(ifd);
        check_shape(rows, cols, reading.options.max_cells)?;
        ensure!(
            !matches!(ifd.sample_format().as_deref(), Ok([5 | 6, ..])),
            ErrorKind::Unsupported =>
            "its cells are complex numbers; gdal_translate -ot Float32 keeps their real parts"
        );
        let layout = ifd.raster_layout().or_invalid(DAMAGED)?;
        let bands = layout.samples_per_pixel;
        ensure!(
            index < bands,
            "there is no band {}; the file has {bands}",
            index + 1
        );
        let kind = match layout.sample_format {
            2 => Kind::Signed,
            3 => Kind::Float,
            _ => Kind::Unsigned,
        };
        let Some(sample) = Sample::new(kind, layout.bytes_per_sample) else {
            bail!(
                ErrorKind::Unsupported =>
                "its cells have {} bits; convert it with gdal_translate -ot Float64",
                layout.bits_per_sample
            );
        };
        Ok(Self {
            blocks: Blocks::of(ifd, &layout, index, file.source().len())?,
            file: file.clone(),
            image,
            index,
            sample,
            fill: Number::Whole(0),
            chunks: None,
        })
    }

    /// The band of a .msk file that masks `band`, counted from 1. That is the first, unless the file says
    /// that each band has its own.
    pub fn of_mask_file(
        source: Source,
        shape: (usize, usize),
        band: usize,
        reading: &Reading,
    ) -> Result<Self> {
        const SHARED_BY_ALL_BANDS: u32 = 2;
        let file = open(source)?;
        let image = &file.ifds()[0];
        let flags = metadata_of(image, band)?
            .mask_flags
            .unwrap_or(SHARED_BY_ALL_BANDS);
        let (rows, cols) = shape_of(image);
        ensure!(
            (rows, cols) == shape,
            "it masks {rows} rows by {cols} columns, but the grid has {} by {}",
            shape.0,
            shape.1
        );
        let index = if flags & SHARED_BY_ALL_BANDS == 0 {
            band - 1
        } else {
            0
        };
        Self::new(&file, 0, index, reading)
    }

    fn ifd(&self) -> &Ifd {
        &self.file.ifds()[self.image]
    }

    /// The rows and columns that are decoded at once for windows, and the bytes that this takes.
    pub fn piece(&self) -> ([usize; 2], usize) {
        const SIDE: usize = 128;
        let ((rows, cols), blocks) = (shape_of(self.ifd()), &self.blocks);
        let width = SIDE.next_multiple_of(blocks.width).min(cols);
        let height = (SIDE * SIDE / width).max(1);
        if self.chunks.as_ref().is_some_and(|chunks| chunks.is_padded) {
            return ([height, width], 0);
        }
        let height = height.next_multiple_of(blocks.height).min(rows);
        // A block is held packed and unpacked, with all its bands, and then the band is copied out.
        let bands = usize::from(self.ifd().samples_per_pixel());
        let cells = 2 * blocks.height * blocks.width * bands + height * width;
        ([height, width], cells * self.sample.size())
    }

    /// Reads windows straight from the file at `path`, if its samples lie there as they are.
    pub fn read_in_place(&mut self, path: &Path) -> Result<()> {
        let (ifd, blocks, size) = (self.ifd(), &self.blocks, self.sample.size());
        let layout = ifd.raster_layout().or_invalid(DAMAGED)?;
        let is_plain = (
            ifd.compression(),
            layout.predictor,
            layout.samples_per_pixel,
        ) == (1, 1, 1)
            && usize::from(layout.bits_per_sample) == 8 * size
            && ifd
                .tag(FILL_ORDER_TAG)
                .is_none_or(|tag| tag.value.as_u32() == Some(1));
        let (rows, cols) = shape_of(ifd);
        let is_whole = |(index, &(offset, bytes)): (usize, &(u64, u64))| {
            let height = blocks
                .height
                .min(rows - index / blocks.across * blocks.height);
            offset != 0 && bytes >= (height * blocks.width * size) as u64
        };
        if is_plain && blocks.places.iter().enumerate().all(is_whole) {
            let is_big = self.file.byte_order() == ByteOrder::BigEndian;
            self.chunks = Some(Chunks {
                file: Scratch::new(File::open(path)?, "").into(),
                shape: [rows, cols],
                chunk: [blocks.height, blocks.width],
                size,
                is_swapped: is_big != cfg!(target_endian = "big"),
                is_padded: true,
                places: blocks.places.iter().map(|it| Some(it.0).into()).collect(),
            });
        }
        Ok(())
    }

    /// Keeps what it decodes in `scratch`, unless it is read in place.
    pub fn keep_in(&mut self, scratch: &Arc<Scratch>) {
        let ((rows, cols), (chunk, _)) = (shape_of(self.ifd()), self.piece());
        let count = rows.div_ceil(chunk[0]) * cols.div_ceil(chunk[1]);
        self.chunks.get_or_insert_with(|| Chunks {
            file: Arc::clone(scratch),
            shape: [rows, cols],
            chunk,
            size: self.sample.size(),
            is_swapped: false,
            is_padded: false,
            places: (0..count).map(|_| Mutex::new(None)).collect(),
        });
    }

    /// The values of an area, in this machine's byte order. Unless it has chunks, the area's first
    /// column is a block's.
    pub fn read(&self, area: &Area) -> Result<Vec<u8>> {
        match &self.chunks {
            Some(chunks) => chunks.read(area, |area| self.unpack(area)),
            None => self.unpack(area),
        }
    }

    fn unpack(&self, [rows, cols]: &Area) -> Result<Vec<u8>> {
        let (size, blocks) = (self.sample.size(), &self.blocks);
        let block_rows = rows.start / blocks.height..rows.end.div_ceil(blocks.height);
        let absent = |block_row: usize| {
            &blocks.absent[block_row * blocks.across..]
                [cols.start / blocks.width..cols.end.div_ceil(blocks.width)]
        };
        if !block_rows.clone().any(|row| absent(row).contains(&true)) {
            return self.decode(rows.start, cols.start, rows.len(), cols.len());
        }
        let mut bytes = self
            .sample
            .encode(self.fill)
            .repeat(rows.len() * cols.len());
        for block_row in block_rows {
            let first = rows.start.max(block_row * blocks.height);
            let count = rows.end.min((block_row + 1) * blocks.height) - first;
            let mut left = 0;
            for run in absent(block_row).chunk_by(PartialEq::eq) {
                let width = (run.len() * blocks.width).min(cols.len() - left);
                if !run[0] {
                    let window = self.decode(first, cols.start + left, count, width)?;
                    for (row, values) in (first - rows.start..).zip(window.chunks(width * size)) {
                        bytes[(row * cols.len() + left) * size..][..values.len()]
                            .copy_from_slice(values);
                    }
                }
                left += width;
            }
        }
        Ok(bytes)
    }

    /// For each cell of an area, whether it is 0.
    pub fn zeros(&self, area: &Area) -> Result<Vec<bool>> {
        let bytes = self.read(area)?;
        let is_zero = |value: &[u8]| value.iter().all(|&byte| byte == 0);
        Ok(bytes.chunks(self.sample.size()).map(is_zero).collect())
    }

    fn decode(&self, top: usize, left: usize, height: usize, width: usize) -> Result<Vec<u8>> {
        let (file, ifd, size) = (&self.file, self.ifd(), self.sample.size());
        let bytes = if ifd.photometric_interpretation() == Some(YCBCR) && size == 1 {
            // GDAL's bands are red, green and blue.
            let pixels = file.read_decoded_window_bytes_from_ifd(ifd, top, left, height, width);
            let bands = usize::from(ifd.samples_per_pixel());
            pixels.map(|pixels| pixels.into_iter().skip(self.index).step_by(bands).collect())
        } else if ifd.samples_per_pixel() == 1 {
            // This copies whole rows, where picking a band copies a sample at a time.
            file.read_window_bytes_from_ifd(ifd, top, left, height, width)
        } else {
            file.read_band_window_bytes_from_ifd(ifd, self.index, top, left, height, width)
        };
        let mut bytes = bytes.or_invalid(format_args!(
            "rows {top} to {}: {DAMAGED}",
            top + height - 1
        ))?;
        ensure!(bytes.len() == height * width * size, "{DAMAGED}");
        // libtiff puts the values in the file's byte order before LERC takes them for numbers.
        if ifd.compression() == LERC && file.byte_order() == ByteOrder::BigEndian {
            bytes.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(bytes)
    }
}
