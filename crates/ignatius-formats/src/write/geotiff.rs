//! Writes a GeoTIFF of one band: in uncompressed strips, which is quickest,
//! or in tiles, with DEFLATE if asked.

use crate::grids::geotiff::{NODATA_TAG, placement};
use crate::in_order::in_order;
use crate::write::rows::{Pixel, Rows, le_bytes};
use crate::{Map, Observer};
use rayon::prelude::*;
use std::io::{self, Seek, Write};
use tiff_core::{Compression, Predictor, Tag, TagValue};
use tiff_writer::compress::compress_with_level;
use tiff_writer::{ImageBuilder, ImageHandle, TiffWriter, WriteOptions};

pub const TILE: usize = 256;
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
    let strip_rows = surface.strip_rows();
    let in_strips = |image: ImageBuilder| image.strips(strip_rows as u32);
    let (mut writer, image) = begin::<T, _>(out, surface.map, in_strips, surface.observer)?;
    surface.each_strip(
        |_, mut values| {
            values
                .iter_mut()
                .for_each(|value| *value = value.or_nodata());
            Ok(values)
        },
        |index, mut values| {
            (writer.write_block_raw(&image, index, le_bytes(&mut values))).map_err(as_io)
        },
    )?;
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

/// The low bytes of costs are noise, so any level above the first saves little on them and takes twice
/// as long or more. Codes gain much from the second.
pub fn quick_level<T: Pixel>() -> u32 {
    if T::DESCR.contains('f') { 1 } else { 2 }
}

/// The bytes of a square tile in the file, or none if it has nothing reached. It may change `tile`.
pub fn encode_tile<T: Pixel>(
    tile: &mut [T],
    side: usize,
    is_compressed: bool,
) -> io::Result<Vec<u8>> {
    if tile.iter().all(|&value| value == T::NODATA) {
        return Ok(Vec::new());
    }
    encode(tile, side, is_compressed.then(quick_level::<T>))
}

fn encode<T: Pixel>(tile: &mut [T], side: usize, level: Option<u32>) -> io::Result<Vec<u8>> {
    if level.is_none() {
        return Ok(le_bytes(tile).to_vec());
    }
    let bytes = match predictor::<T>() {
        Predictor::FloatingPoint => predict_floats(tile, side),
        _ => le_bytes(tile),
    };
    compress_with_level(bytes, Compression::Deflate, level, 0).map_err(as_io)
}

/// TIFF's predictor for floats, in place. Each row becomes the highest byte of every value, then the
/// next highest, and so on; and then each byte less the one before it. Unlike the loops of
/// `tiff_writer`, these know the size of a value, and so run in vectors.
fn predict_floats<T: Pixel>(tile: &mut [T], side: usize) -> &[u8] {
    let size = size_of::<T>();
    // A zero comes before the first byte.
    let mut planes = vec![0; 1 + side * size];
    for row in tile.chunks_exact_mut(side) {
        let values = le_bytes(row);
        for (place, plane) in planes[1..].chunks_exact_mut(side).rev().enumerate() {
            for (byte, value) in plane.iter_mut().zip(values.chunks_exact(size_of::<T>())) {
                let mut word = [0; 8];
                word[..size_of::<T>()].copy_from_slice(value);
                *byte = (u64::from_le_bytes(word) >> (8 * place)) as u8;
            }
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(row);
        for ((out, byte), before) in bytes.iter_mut().zip(&planes[1..]).zip(&planes) {
            *out = byte.wrapping_sub(*before);
        }
    }
    bytemuck::cast_slice(tile)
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
            blank: encode(&mut [T::NODATA].repeat(side * side), side, level)?,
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

/// The threads fill one row of tiles together and then share its tiles, so only that row is held.
fn write_tiles<T: Pixel>(
    mut writer: TileWriter<impl Write + Seek>,
    surface: Rows<T>,
) -> io::Result<()> {
    let ((rows, cols), fill) = (surface.shape(), surface.fill);
    let mut values = vec![T::UNREACHED; rows.min(TILE) * cols];
    let mut written = 0;
    for top in (0..rows).step_by(TILE) {
        values.truncate((rows - top) * cols);
        let lines = values.par_chunks_mut(cols).enumerate();
        let failure = lines.find_map_first(|(down, line)| fill(top + down, line).err());
        failure.map_or(Ok(()), Err)?;
        let tile_at = |left: usize| {
            let mut tile = Vec::with_capacity(TILE * TILE);
            for line in values.chunks(cols) {
                let inside = &line[left..cols.min(left + TILE)];
                tile.extend(inside.iter().map(|value| value.or_nodata()));
                tile.resize(tile.len().next_multiple_of(TILE), T::NODATA);
            }
            tile.resize(TILE * TILE, T::NODATA);
            encode_tile(&mut tile, TILE, true)
        };
        in_order((0..cols).step_by(TILE), tile_at, |bytes| {
            written += 1;
            writer.write(written - 1, &bytes?)
        })?;
        surface.observer.progress(top, Some(rows));
    }
    writer.finish()
}

pub fn as_io(error: tiff_writer::Error) -> io::Error {
    match error {
        tiff_writer::Error::Io(error) => error,
        error => io::Error::other(error),
    }
}
