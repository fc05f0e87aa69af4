//! Writes a GeoTIFF of one band: in uncompressed strips, which is quickest,
//! or in tiles, with DEFLATE if asked.

use crate::grids::geotiff::{NODATA_TAG, placement};
use crate::write::rows::{Pixel, Rows};
use crate::{Map, Observer};
use std::io::{self, Seek, Write};
use tiff_core::{ByteOrder, Compression, Predictor, Tag, TagValue};
use tiff_writer::compress::{BlockEncodingOptions, compress_block};
use tiff_writer::{ImageBuilder, ImageHandle, TiffWriter, WriteOptions};

const STRIP_BYTES: usize = 1 << 18;
pub const TILE: usize = 256;
/// Higher levels save little on costs, and take several times as long.
const QUICK_LEVEL: u32 = 2;
const BEST_LEVEL: u32 = 9;

pub fn write<T: Pixel>(
    out: impl Write + Seek,
    surface: Rows<T>,
    is_compressed: bool,
) -> io::Result<()> {
    if is_compressed {
        let writer = TileWriter::new::<T>(out, surface.map, TILE, true, surface.observer)?;
        return write_tiles(writer, surface);
    }
    let (rows, cols) = surface.shape();
    let strip_rows = (STRIP_BYTES / (cols * size_of::<T>())).clamp(1, rows);
    let in_strips = |image: ImageBuilder| image.strips(strip_rows as u32);
    let (mut writer, image) = begin::<T, _>(out, surface.map, in_strips, surface.observer)?;
    let mut strip = Vec::new();
    surface.each_row(|row, values| {
        strip.extend(values.iter().map(|value| value.or_nodata()));
        if (row + 1) % strip_rows == 0 || row + 1 == rows {
            writer
                .write_block(&image, row / strip_rows, &strip)
                .map_err(as_io)?;
            strip.clear();
        }
        Ok(())
    })?;
    writer.finish().map(drop).map_err(as_io)
}

fn begin<T: Pixel, W: Write + Seek>(
    out: W,
    map: &Map,
    lay_out: impl FnOnce(ImageBuilder) -> ImageBuilder,
    observer: &mut dyn Observer,
) -> io::Result<(TiffWriter<W>, ImageHandle)> {
    let nodata = Tag::new(NODATA_TAG, TagValue::Ascii(T::nodata_text()));
    let image = ImageBuilder::new(map.cols() as u32, map.rows() as u32);
    let image = lay_out(image.sample_type::<T>().tag(nodata));
    let tags = map
        .geo
        .iter()
        .flat_map(|geo| placement::to_tags(geo, observer));
    // The writer turns to BigTIFF by itself past 4 GB.
    let mut writer = TiffWriter::new(out, WriteOptions::auto()).map_err(as_io)?;
    let image = (writer.add_image(tags.fold(image, ImageBuilder::tag))).map_err(as_io)?;
    Ok((writer, image))
}

/// Costs change smoothly. Codes come in runs, which need no prediction.
fn predictor<T: Pixel>() -> Predictor {
    if T::DESCR.contains('f') {
        Predictor::FloatingPoint
    } else {
        Predictor::None
    }
}

/// The bytes of a square tile in the file.
pub fn encode_tile<T: Pixel>(tile: &[T], side: usize, is_compressed: bool) -> io::Result<Vec<u8>> {
    encode(tile, side, is_compressed.then_some(QUICK_LEVEL))
}

fn encode<T: Pixel>(tile: &[T], side: usize, level: Option<u32>) -> io::Result<Vec<u8>> {
    if level.is_none() {
        let mut bytes = Vec::new();
        T::extend_le(tile, &mut bytes);
        return Ok(bytes);
    }
    let options = BlockEncodingOptions {
        byte_order: ByteOrder::LittleEndian,
        compression: Compression::Deflate,
        predictor: predictor::<T>(),
        samples_per_pixel: 1,
        row_width_pixels: side,
        jpeg_options: None,
        jpeg_sampling: None,
        deflate_level: level,
    };
    compress_block(tile, options, 0).map_err(as_io)
}

/// Writes tiles that are [encoded](encode_tile) already, in any order.
pub struct TileWriter<W: Write + Seek> {
    writer: TiffWriter<W>,
    image: ImageHandle,
    /// A tile with nothing reached, which is compressed only once.
    blank: Vec<u8>,
}

impl<W: Write + Seek> TileWriter<W> {
    pub fn new<T: Pixel>(
        out: W,
        map: &Map,
        side: usize,
        is_compressed: bool,
        observer: &mut dyn Observer,
    ) -> io::Result<Self> {
        let in_tiles = |image: ImageBuilder| match image.tiles(side as u32, side as u32) {
            image if is_compressed => {
                (image.compression(Compression::Deflate)).predictor(predictor::<T>())
            }
            image => image,
        };
        let (writer, image) = begin::<T, _>(out, map, in_tiles, observer)?;
        let level = is_compressed.then_some(BEST_LEVEL);
        Ok(Self {
            writer,
            image,
            blank: encode(&[T::NODATA].repeat(side * side), side, level)?,
        })
    }

    /// No bytes stand for a tile with nothing reached.
    pub fn write(&mut self, index: usize, bytes: &[u8]) -> io::Result<()> {
        let bytes = if bytes.is_empty() { &self.blank } else { bytes };
        (self.writer.write_block_raw(&self.image, index, bytes)).map_err(as_io)
    }

    /// GDAL reads such a tile as nodata.
    pub fn leave_out(&mut self, index: usize) -> io::Result<()> {
        (self.writer.write_block_sparse(&self.image, index)).map_err(as_io)
    }

    pub fn finish(self) -> io::Result<()> {
        self.writer.finish().map(drop).map_err(as_io)
    }
}

fn write_tiles<T: Pixel>(
    mut writer: TileWriter<impl Write + Seek>,
    surface: Rows<T>,
) -> io::Result<()> {
    let (rows, cols) = surface.shape();
    // A tile stays empty until it has a value.
    let mut tiles = vec![Vec::new(); cols.div_ceil(TILE)];
    let mut written = 0;
    surface.each_row(|row, values| {
        for (tile, values) in tiles.iter_mut().zip(values.chunks(TILE)) {
            if values
                .iter()
                .fold(false, |any, &value| any | (value != T::UNREACHED))
            {
                tile.resize(row % TILE * TILE, T::NODATA);
                tile.extend(values.iter().map(|value| value.or_nodata()));
            }
        }
        if (row + 1) % TILE != 0 && row + 1 != rows {
            return Ok(());
        }
        for tile in &mut tiles {
            let mut bytes = Vec::new();
            if !tile.is_empty() {
                tile.resize(TILE * TILE, T::NODATA);
                bytes = encode_tile(tile, TILE, true)?;
                tile.clear();
            }
            writer.write(written, &bytes)?;
            written += 1;
        }
        Ok(())
    })?;
    writer.finish()
}

fn as_io(error: tiff_writer::Error) -> io::Error {
    match error {
        tiff_writer::Error::Io(error) => error,
        error => io::Error::other(error),
    }
}
