//! Writes one band: in uncompressed strips, which cost no time, or in tiles with DEFLATE.

use super::{NODATA_TAG, placement};
use crate::surface::{Pixel, Rows};
use std::io::{self, Seek, Write};
use tiff_core::{ByteOrder, Compression, Predictor, Tag, TagValue};
use tiff_writer::compress::{BlockEncodingOptions, compress_block};
use tiff_writer::{ImageBuilder, ImageHandle, TiffWriter, WriteOptions};

const STRIP_BYTES: usize = 1 << 18;
const TILE: usize = 256;
/// Higher levels save little on costs, and take several times as long.
const QUICK_LEVEL: u32 = 2;
const BEST_LEVEL: u32 = 9;

pub fn write<T: Pixel>(
    out: impl Write + Seek,
    surface: Rows<T>,
    is_compressed: bool,
) -> io::Result<()> {
    let (rows, cols) = surface.shape();
    let strip_rows = (STRIP_BYTES / (cols * size_of::<T>())).clamp(1, rows);
    let nodata = Tag::new(NODATA_TAG, TagValue::Ascii(T::nodata_text()));
    let image = ImageBuilder::new(cols as u32, rows as u32)
        .sample_type::<T>()
        .tag(nodata);
    let image = match is_compressed {
        true => (image.tiles(TILE as u32, TILE as u32))
            .compression(Compression::Deflate)
            .predictor(predictor::<T>()),
        false => image.strips(strip_rows as u32),
    };
    let tags = surface
        .map
        .geo
        .as_ref()
        .map(|geo| placement::to_tags(geo, surface.observer))
        .unwrap_or_default();
    // The writer turns to BigTIFF by itself past 4 GB.
    let mut writer = TiffWriter::new(out, WriteOptions::auto()).map_err(as_io)?;
    let image = writer
        .add_image(tags.into_iter().fold(image, ImageBuilder::tag))
        .map_err(as_io)?;
    if is_compressed {
        write_tiles(&mut writer, &image, surface)?;
    } else {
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
    }
    writer.finish().map_err(as_io)?;
    Ok(())
}

/// Costs change smoothly. Codes come in runs, which need no prediction.
fn predictor<T: Pixel>() -> Predictor {
    if T::DESCR.contains('f') {
        Predictor::FloatingPoint
    } else {
        Predictor::None
    }
}

/// Tiles with nothing reached are compressed only once.
fn write_tiles<T: Pixel>(
    writer: &mut TiffWriter<impl Write + Seek>,
    image: &ImageHandle,
    surface: Rows<T>,
) -> io::Result<()> {
    let compress = |tile: &[T], level| {
        let options = BlockEncodingOptions {
            byte_order: ByteOrder::LittleEndian,
            compression: Compression::Deflate,
            predictor: predictor::<T>(),
            samples_per_pixel: 1,
            row_width_pixels: TILE,
            jpeg_options: None,
            jpeg_sampling: None,
            deflate_level: Some(level),
        };
        compress_block(tile, options, 0).map_err(as_io)
    };
    let (rows, cols) = surface.shape();
    let blank = compress(&[T::NODATA].repeat(TILE * TILE), BEST_LEVEL)?;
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
            let mut bytes = None;
            if !tile.is_empty() {
                tile.resize(TILE * TILE, T::NODATA);
                bytes = Some(compress(tile, QUICK_LEVEL)?);
                tile.clear();
            }
            let bytes = bytes.as_ref().unwrap_or(&blank);
            writer
                .write_block_raw(image, written, bytes)
                .map_err(as_io)?;
            written += 1;
        }
        Ok(())
    })
}

fn as_io(error: tiff_writer::Error) -> io::Error {
    match error {
        tiff_writer::Error::Io(error) => error,
        error => io::Error::other(error),
    }
}
