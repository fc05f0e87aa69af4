//! A band's strips or tiles, and whether the file can really hold them.
//!
//! The decoder makes room for whatever the tags claim, so the claims are checked first.

use super::DAMAGED;
use crate::ErrorKind;
use crate::error::{Result, bail, ensure};
use tiff_reader::{Ifd, RasterLayout};

/// A small image may have tiles far larger than itself, up to this.
const LARGE_TILE_CELLS: u64 = 4096 * 4096;

/// The bytes of other bands and of padding that a block may unpack to, however small it is.
const SPARE_BYTES: u64 = 64 << 20;

/// Beyond that, so many for each byte of the block. Deflate reaches half of this.
const SPARE_A_BYTE: u64 = 2048;

pub const LERC: u16 = 34887;
pub const JPEG: u16 = 7;
pub const WEBP: u16 = 50001;

/// The most bytes that one byte under a `compression` can stand for, with room to spare.
fn expansion(compression: u16) -> Result<u64> {
    let name = match compression {
        1 => return Ok(1),
        32773 => return Ok(128),
        5 | 8 | 32946 => return Ok(4096),
        50000 | JPEG => return Ok(1 << 16),
        LERC | WEBP => return Ok(1 << 20),
        2 | 3 | 4 | 32771 => "CCITT fax coding",
        6 => "old-style JPEG",
        32909 => "PixarLog",
        33003..=33005 | 34712 => "JPEG 2000",
        34661 => "JBIG",
        34676 | 34677 => "SGILog",
        34925 => "LZMA",
        50002 | 52546 => "JPEG XL",
        _ => &format!("codec number {compression}"),
    };
    bail!(
        ErrorKind::Unsupported =>
        "it is compressed with {name}, which is not read; \
         convert it with gdal_translate -co COMPRESS=DEFLATE"
    )
}

pub struct Blocks {
    pub height: usize,
    pub width: usize,
    pub across: usize,
    /// In reading order. A sparse file leaves out blocks that hold only nodata.
    pub absent: Vec<bool>,
    /// The offset and the size of each, if they are not compressed.
    pub places: Vec<(u64, u64)>,
    /// How many cells of the image are in the blocks that are there.
    pub stored_cells: u64,
}

impl Blocks {
    /// `band` counts from 0.
    pub fn of(image: &Ifd, layout: &RasterLayout, band: usize, file_bytes: u64) -> Result<Self> {
        let expansion = expansion(image.compression())?;
        let (rows, cols) = (layout.height, layout.width);
        let tile = image.tile_height().zip(image.tile_width());
        let (height, width) =
            tile.unwrap_or((image.rows_per_strip().min(image.height()), image.width()));
        let (height, width) = (height as usize, width as usize);
        let (offsets, sizes) = match tile {
            Some(_) => (image.tile_offsets(), image.tile_byte_counts()),
            None => (image.strip_offsets(), image.strip_byte_counts()),
        };
        ensure!(
            height > 0 && width > 0,
            "{DAMAGED}: its blocks have no size"
        );
        let across = cols.div_ceil(width);
        let count = rows.div_ceil(height) * across;
        let (first, samples) = match layout.planar_configuration {
            2 => (band.saturating_mul(count), 1),
            _ => (0, layout.samples_per_pixel as u64),
        };
        let listed = offsets
            .into_iter()
            .flatten()
            .zip(sizes.into_iter().flatten());

        let (mut absent, mut places, mut stored_cells) = (Vec::new(), Vec::new(), 0);
        for (index, (offset, size)) in listed.skip(first).take(count).enumerate() {
            absent.push(offset == 0 || size == 0);
            places.extend((image.compression() == 1).then_some((offset, size)));
            if offset == 0 || size == 0 {
                continue;
            }
            let (top, left) = (index / across * height, index % across * width);
            let inside = (height.min(rows - top) * width.min(cols - left)) as u64;
            let cells = tile.map_or(inside, |_| height as u64 * width as u64);
            stored_cells += inside;
            let bytes = cells.saturating_mul(samples * layout.bytes_per_sample as u64);
            // Subsampled colour has as few as a third of the bits.
            let least_bits = cells.saturating_mul(samples * u64::from(layout.bits_per_sample)) / 3;
            ensure!(
                offset.saturating_add(size) <= file_bytes
                    && least_bits / 8 <= size.saturating_mul(expansion),
                "rows {top} to {}: {DAMAGED}: it has too few bytes for them",
                rows.min(top + height) - 1
            );
            let spare = bytes - inside * layout.bytes_per_sample as u64;
            ensure!(
                cells <= LARGE_TILE_CELLS.max((rows * cols) as u64 * 4)
                    && spare <= SPARE_BYTES + size.saturating_mul(SPARE_A_BYTE),
                ErrorKind::Unsupported =>
                "a block unpacks to {bytes} bytes for {inside} cells of one band; \
                 copy the band with gdal_translate -b {} -co TILED=YES",
                band + 1
            );
        }
        ensure!(
            absent.len() == count,
            "{DAMAGED}: it lists {} of {count} blocks",
            absent.len()
        );
        Ok(Self {
            height,
            width,
            across,
            absent,
            places,
            stored_cells,
        })
    }
}
