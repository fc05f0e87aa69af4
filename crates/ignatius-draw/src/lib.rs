//! Draws the routes and cost fields of [`ignatius`]: one scene, several outputs.
//!
//! A [`Scene`] says what is shown. It can be written as a [`Picture`], added to a [`Page`] that
//! replays it, or drawn in the [`terminal`].
//!
//! ```
//! use ignatius::{Cell, Grid};
//! use ignatius_draw::{Picture, Scene};
//!
//! let grid = Grid::new(2, 2, vec![1_u8, 9, 2, 1])?;
//! let sources = [Cell::new(0, 0)];
//! let field = grid.field(sources)?;
//! let mut svg = Vec::new();
//! Picture::Svg.write(&Scene::of_field(&grid, &field, &sources), &mut svg)?;
//! assert!(String::from_utf8(svg)?.contains("Cost field"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `ground` shades a scene's cells for every output; `figure` lays it out as shapes for PNG, SVG
// and GIF; `terminal` and `page` have layouts of their own.
mod figure;
mod font;
mod gif;
mod ground;
mod layout;
mod overlay;
mod page;
mod palette;
mod passage;
mod png;
mod raster;
mod scene;
mod shape;
mod spot;
mod svg;
pub mod terminal;
mod timed_walk;
mod words;

pub use overlay::{Costs, MapFrame, Outlines, Overlay, Regions};
pub use page::Page;
pub use scene::{Attempt, Scene, Shade, Subject};
pub use timed_walk::TimedWalk;
pub use words::{count, number};

use ignatius::{Grid, Moves};
use std::io::{Error, Result, Write};
use std::path::Path;

/// The kinds of file that hold one scene.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Picture {
    Png,
    Svg,
    Gif,
}

impl Picture {
    /// By the extension.
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }

    /// Fails unless a route across this grid can be drawn so. Of stacks, only floors can, in a still.
    pub fn check(self, grid: &Grid) -> Result<()> {
        let refusal = match (self, grid.rules().moves()) {
            (_, Moves::Six | Moves::Eighteen | Moves::TwentySix) => {
                "a picture cannot show a volume"
            }
            (Self::Gif, _) if grid.stack().is_some() => {
                "a GIF cannot show floors, which a PNG or an SVG can"
            }
            _ => return Ok(()),
        };
        Err(Error::other(refusal))
    }

    /// Draws `scene` as a file of this kind.
    pub fn write(self, scene: &Scene, out: impl Write) -> Result<()> {
        self.check(scene.grid)?;
        match self {
            Self::Png => png::write(scene, out),
            Self::Svg => svg::write(scene, out),
            Self::Gif => gif::write(scene, out),
        }
    }
}
