//! Reads a raster of land cover as costs.

use crate::Options;
use crate::map::{Map, Weights};
use anyhow::{Context, Result, ensure};
use std::fs;
use tiff_reader::TiffFile;

pub const NAME: &str = "nlcd2011.tif";

/// The classes that have no cost in `expected.json` are walls.
pub fn load(options: &Options) -> Result<Map> {
    let folder = options.data_folder("rasters")?;
    let file = TiffFile::open(folder.join(NAME))
        .with_context(|| format!("{NAME} in {}", folder.display()))?;
    let (rows, cols) = (
        file.ifd(0)?.height() as usize,
        file.ifd(0)?.width() as usize,
    );
    let classes = file.read_image_bytes(0)?;
    ensure!(classes.len() == rows * cols, "{NAME} does not hold bytes");
    let expected: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json"))?)?;
    let costs = expected.pointer(&format!("/rasters/{NAME}/costs"));
    let costs = costs.context("expected.json has no costs")?;
    let cost_of: [u8; 256] =
        std::array::from_fn(|class| costs[class.to_string()].as_u64().unwrap_or(0) as u8);
    let values = classes
        .into_iter()
        .map(|class| cost_of[usize::from(class)])
        .collect();
    Ok(Map {
        rows,
        cols,
        weights: Weights::Bytes { values, wall: 0 },
    })
}
