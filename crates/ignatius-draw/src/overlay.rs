//! What a scene can have besides its grid and one route.

use crate::timed_walk::TimedWalk;
use ignatius::{Cell, Corridor, Cost, Error, Field};

/// Costs to shade the ground by.
pub trait Costs {
    /// The cost at a cell, if it has one.
    fn at(&self, cell: Cell) -> Option<Cost>;
    /// Writes a row's costs, with infinity where there is none.
    fn row(&self, row: usize, out: &mut [f64]) -> Result<(), Error>;
}

impl Costs for Field {
    fn at(&self, cell: Cell) -> Option<Cost> {
        self.cost(cell)
    }

    fn row(&self, row: usize, out: &mut [f64]) -> Result<(), Error> {
        self.copy_row(row, out)
    }
}

impl Costs for Corridor {
    fn at(&self, cell: Cell) -> Option<Cost> {
        self.cost(cell)
    }

    fn row(&self, row: usize, out: &mut [f64]) -> Result<(), Error> {
        self.copy_row(row, out)
    }
}

/// The terminal and the page show only the links.
#[derive(Default)]
pub struct Overlay<'a> {
    /// The two ends of each of the grid's links.
    pub links: Vec<(Cell, Cell)>,
    /// Where the grid lies, which makes a picture a map.
    pub frame: Option<MapFrame>,
    /// Further routes, which are not replayed.
    pub routes: Vec<TimedWalk>,
    /// Names to write beside cells, as far as there is room.
    pub labels: Vec<(Cell, String)>,
    /// Areas to outline.
    pub regions: Option<Regions<'a>>,
    /// Costs at which to draw a line, from the lowest. A cost surface is shaded in classes between them.
    pub contours: Vec<f64>,
    /// That of the costs, in the plural, if they are times.
    pub unit: Option<&'static str>,
    /// Shapes that were laid over the grid, such as rivers and roads, from the lowest.
    pub burnt: Vec<Outlines>,
}

/// The shapes of one kind.
pub struct Outlines {
    /// What the legend calls them.
    pub name: String,
    /// Whether they are barriers.
    pub are_walls: bool,
    /// Lines and rings, as rows and columns from the grid's corner. They may run off it.
    pub lines: Vec<Vec<[f32; 2]>>,
}

/// Catchments, or the sites of a network.
#[derive(Clone, Copy)]
pub struct Regions<'a> {
    /// The number of the region that a cell is in.
    pub of: &'a dyn Fn(Cell) -> Option<usize>,
    /// Whether each takes a colour, in place of the ground's shade.
    pub are_filled: bool,
}

/// A grid's place on the map.
#[derive(Clone, Copy)]
pub struct MapFrame {
    /// The x of the left and the right edge, and the y of the top and the bottom one. `None` for a
    /// rotated grid, whose edges keep the numbers of its rows and columns.
    pub edges: Option<[[f64; 2]; 2]>,
    /// Whether those are longitudes and latitudes.
    pub is_in_degrees: bool,
    /// The height and width on the ground of a cell in the middle of the grid.
    pub cell: (f64, f64),
    /// Whether those are in metres, and not in a unit that is not known.
    pub is_in_metres: bool,
    /// Whether cells are notably wider or narrower in other rows.
    pub scale_varies: bool,
}
