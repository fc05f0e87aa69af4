//! The flag that lays shapes over the weights.

use crate::advice::Reporter;
use crate::input;
use anyhow::{Context, Result};
use ignatius_formats::{BurnValue, Burning, Map, Speed};
use std::path::PathBuf;

#[derive(Clone)]
pub struct BurnFlag {
    pub path: PathBuf,
    value: BurnValue,
}

impl BurnFlag {
    pub fn parse(text: &str) -> Result<Self> {
        let parts = text
            .rsplit_once('=')
            .filter(|(path, value)| !path.is_empty() && !value.is_empty());
        let (path, value) = parts.context(
            "expected a file, =, and a number, wall or a column, such as rivers.shp=wall",
        )?;
        Ok(Self {
            path: path.into(),
            value: BurnValue::parse(value),
        })
    }
}

/// Lays the shapes of each flag over those of the one before.
pub fn burn(
    map: Map,
    flags: &[BurnFlag],
    speed: Option<Speed>,
    reporter: &mut Reporter,
) -> Result<Map> {
    if flags.is_empty() {
        return Ok(map);
    }
    let mut burning = Burning::new(&map, speed);
    for BurnFlag { path, value } in flags {
        input::read(path, |source| burning.read(source, value, &map, reporter))
            .context("--burn")?;
        reporter.end_progress();
    }
    Ok(map.with_burning(burning)?)
}
