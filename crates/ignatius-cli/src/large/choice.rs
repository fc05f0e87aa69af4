//! Chooses between holding a raster whole and going through it in blocks.

use super::room;
use super::size::Size;
use crate::advice::{self, Way};
use crate::grid_args::{Footprint, GridArgs};
use crate::messages::{note, warn};
use crate::pool;
use anyhow::{Result, bail};
use std::path::Path;

/// The bytes of a cell in a search of all the grid: its distance, and its share of lists and queues.
const SEARCHING: usize = 10;
/// Those of its step and its source.
const TRACING: usize = 6;
/// A thread's stack, and its buffers for decoding and encoding. It takes a million cells or more.
const THREAD: usize = 8 << 20;
/// A search of fewer bytes would take no less in blocks.
const SMALL: usize = 16 << 20;

#[derive(clap::Args)]
pub struct MemoryArgs {
    /// Work in blocks, within about this much memory, such as 512M or 2G. It reads a GeoTIFF or .npy
    /// file of any size, and keeps the rest in temporary files in $TMPDIR [default: half of what is
    /// free, if the grid does not fit]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Size>,
}

/// What a command is to do with its grid.
pub struct Task {
    /// It finds every cell's nearest source or direction.
    pub is_traced: bool,
    /// Why that cannot be done in blocks, if so.
    pub obstacle: Option<String>,
}

/// How much of the machine a search in blocks may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub(super) memory: Size,
    /// Whether `--memory` gave the size.
    pub(super) is_asked: bool,
}

impl MemoryArgs {
    /// `None` if the grid at `path` is to be held whole.
    pub fn allowance(
        &self,
        grid: &GridArgs,
        path: Option<&Path>,
        mut task: Task,
    ) -> Result<Option<Allowance>> {
        task.obstacle = grid.obstacle_to_blocks().or(task.obstacle);
        room::spare_address_space();
        let (way, memory) = match (self.memory, &task.obstacle) {
            (Some(_), Some(obstacle)) => bail!("--memory works in blocks, but {obstacle}"),
            (Some(memory), None) => (Way::AskedBlocks, Some(memory)),
            (None, _) => choose(grid.footprint(path), task),
        };
        advice::set_way(way);
        Ok(memory.map(|memory| Allowance {
            memory,
            is_asked: self.memory.is_some(),
        }))
    }
}

/// The way to go without `--memory`, and the size for blocks. It tells the user of a grid too large.
fn choose(footprint: Option<Footprint>, mut task: Task) -> (Way, Option<Size>) {
    let whole = |obstacle: Option<String>| match obstacle {
        Some(it) => Way::OnlyWhole(format!("it cannot be solved in blocks, since {it}")),
        None => Way::Whole,
    };
    let Some(footprint) = footprint else {
        return (whole(task.obstacle), None);
    };
    if footprint.is_stack {
        task.obstacle = Some("it is a stack of planes".to_owned());
    }
    let a_cell = footprint.cell_bytes + SEARCHING + if task.is_traced { TRACING } else { 0 };
    let data = footprint.cells.saturating_mul(a_cell);
    let is_past_limit = footprint.cells > footprint.max_cells;
    let free = (data > SMALL).then(room::free).flatten();
    let Some(Size(free)) = free else {
        return (whole(task.obstacle), None);
    };
    // The other half is left to other programs, and to the system's cache of the files.
    let size = Size(free / 2);
    let obstacle = task.obstacle.or_else(|| match footprint.read_whole {
        Some(name) => Some(format!(
            "only a GeoTIFF or a .npy file can be read in parts, and {name} cannot"
        )),
        None => (footprint.decoding_bytes > size.0).then(|| {
            "its strips or tiles are too large; gdal_translate -co TILED=YES makes small ones"
                .into()
        }),
    });
    // Blocks give a GeoTIFF another layout, so `--threads` has no say in this.
    let threads = pool::cores().min(footprint.cells >> 20);
    let needed = data.saturating_add(threads * THREAD);
    let lack = if needed > free {
        format!(
            "the grid may need {} of memory, and {} is free",
            Size(needed),
            Size(free)
        )
    } else if is_past_limit {
        format!("the grid has more than {} cells", footprint.max_cells)
    } else {
        return (whole(obstacle), None);
    };
    match obstacle {
        None => {
            note(format_args!(
                "{lack}, so it is solved in blocks, within {size}; --memory sets another size"
            ));
            (Way::ChosenBlocks, Some(size))
        }
        // A search may need far less than the most, so it is tried. If the system ends it for
        // want of memory, there will be no later chance to say why.
        Some(obstacle) => {
            if !is_past_limit {
                warn(format_args!(
                    "{lack}; it cannot be solved in blocks, since {obstacle}"
                ));
            }
            (whole(Some(obstacle)), None)
        }
    }
}
