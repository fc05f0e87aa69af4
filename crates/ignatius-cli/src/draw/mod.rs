//! One scene, several outputs.
//!
//! A [`Scene`] says what is shown. `ground` shades its cells for every output; `figure` lays it
//! out as shapes for PNG, SVG and GIF; `terminal` and `page` have layouts of their own.

mod figure;
mod font;
mod gif;
mod ground;
mod page;
mod palette;
mod png;
mod raster;
mod scene;
mod shape;
mod svg;
pub mod terminal;
pub mod words;

pub use page::Page;
pub use scene::{Attempt, Scene, Shade, Subject, Walk};

use crate::formats::extension_of;
use crate::output;
use anyhow::{Context, Result};
use ignatius::{Cell, Field, Grid};
use std::path::Path;

/// The kinds of file that hold one scene.
#[derive(Clone, Copy)]
pub enum Picture {
    Png,
    Svg,
    Gif,
}

impl Picture {
    /// By the extension.
    pub fn of(path: &Path) -> Option<Self> {
        match &*extension_of(path) {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }

    pub fn save(self, scene: &Scene, path: &Path) -> Result<()> {
        output::write(path, |out| match self {
            Self::Png => png::write(scene, out),
            Self::Svg => svg::write(scene, out),
            Self::Gif => gif::write(scene, out),
        })
    }
}

/// Draws a field of `grid` as a cost surface, in the format that `path`'s extension names.
pub fn field_picture(grid: &Grid, field: &Field, sources: &[Cell], path: &Path) -> Result<()> {
    /// More marks than this would hide the surface, which shows its sources anyway.
    const MOST_MARKS: usize = 500;
    let picture =
        Picture::of(path).with_context(|| format!("{} is not .png or .svg", path.display()))?;
    let source = match sources {
        [only] => format!("one source, at {only}"),
        _ => words::count(sources.len(), "source"),
    };
    let scene = Scene {
        subject: Subject::Surface,
        title: "Cost field".to_owned(),
        summary: format!("{} × {} cells, with {source}", grid.rows(), grid.cols()),
        grid,
        field,
        shade: Some(Shade::Arrival),
        starts: if sources.len() <= MOST_MARKS {
            sources.to_vec()
        } else {
            Vec::new()
        },
        goals: Vec::new(),
        route: None,
        attempt: None,
    };
    picture.save(&scene, path)
}
