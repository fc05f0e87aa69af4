//! GeoTIFF, and plain TIFF.

mod band;
mod blocks;
pub mod placement;
mod read;

pub use band::Band;
pub use read::{extent, read, read_large};

/// GDAL's tag for the value of missing cells, as text.
pub const NODATA_TAG: u16 = 42113;

const DAMAGED: &str = "the TIFF is damaged, cut off or of an unsupported kind";

pub fn has_magic(head: &[u8]) -> bool {
    matches!(
        head,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]
    )
}
