//! GeoTIFF, and plain TIFF.

mod band;
mod blocks;
mod description;
mod pages;
pub mod placement;
mod read;

pub use band::Band;
pub use read::{extent, read, read_large};

/// GDAL's tag for the value of missing cells, as text.
pub const NODATA_TAG: u16 = 42113;

/// The tags in which ImageJ keeps the axes of a stack and the size of its cells.
pub const DESCRIPTION_TAG: u16 = 270;
pub const X_RESOLUTION_TAG: u16 = 282;
pub const Y_RESOLUTION_TAG: u16 = 283;

const DAMAGED: &str = "the TIFF is damaged, cut off or of an unsupported kind";

pub fn has_magic(head: &[u8]) -> bool {
    matches!(
        head,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]
    )
}
