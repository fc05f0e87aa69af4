//! Coordinate systems, as each kind of file spells them, and conversions between them.

mod arcinfo;
mod conversion;
mod datum;
mod definition;
mod dialects;
mod esri_codes;
pub mod gdal_commands;
pub mod georeference;
mod key_projection;
mod keys;
mod names;
mod registry;
mod restate;
mod system;
#[cfg(test)]
mod tests;
mod wkt;
mod wkt1;

pub use conversion::Conversion;
pub use keys::GeoKeys;
pub use system::Crs;
