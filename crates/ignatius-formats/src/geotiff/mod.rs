//! GeoTIFF, and plain TIFF.

mod band;
mod blocks;
mod placement;
mod read;
mod write;

pub use band::Band;
pub use read::{read, read_large};
pub use write::{TILE, TileWriter, encode_tile, write};

/// GDAL's tag for the value of missing cells, as text.
const NODATA_TAG: u16 = 42113;

const DAMAGED: &str = "the TIFF is damaged, cut off or of an unsupported kind";

pub fn has_magic(head: &[u8]) -> bool {
    matches!(
        head,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]
    )
}
