//! How `serde` sees the types that have invariants. Each is loaded through its own constructors, so
//! a damaged file gives their error.

use super::saved_options::{SavedFieldOptions, SavedRouteOptions};
use crate::grid::Grid;
use crate::model::{
    Cell, Cost, Error, FieldOptions, Heights, Lattice, Moves, Offset, Patches, RouteOptions, Rules,
    Samples, Stack, StepLengths, Surface, Walk,
};
use crate::route::Route;
use crate::rulebook::Rulebook;
use crate::trace::Times;
use crate::weights::{CostTable, Weight};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Saves a type as its plain twin.
macro_rules! saved_as {
    ($($public:ty: $twin:ty),*) => {$(
        impl Serialize for $public {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$twin>::of(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $public {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$twin>::deserialize(deserializer)?.load().map_err(de::Error::custom)
            }
        }
    )*};
}
saved_as!(Route: SavedRoute, Grid: SavedGrid, RouteOptions: SavedRouteOptions, FieldOptions: SavedFieldOptions);

/// A cost in a binary format, which cannot tell an integer from a float by looking.
#[derive(Serialize, Deserialize)]
enum TaggedCost {
    Exact(i128),
    Float(f64),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number")]
enum BareCost {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
}

/// In a format for people, such as JSON, a cost is a plain number.
impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.exact(), serializer.is_human_readable()) {
            (Some(exact), false) => TaggedCost::Exact(exact).serialize(serializer),
            (None, false) => TaggedCost::Float(self.to_f64()).serialize(serializer),
            (Some(exact), true) => match (u64::try_from(exact), i64::try_from(exact)) {
                (Ok(unsigned), _) => unsigned.serialize(serializer),
                (_, Ok(signed)) => signed.serialize(serializer),
                _ => exact.serialize(serializer),
            },
            (None, true) => self.to_f64().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Cost {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Ok(match TaggedCost::deserialize(deserializer)? {
                TaggedCost::Exact(value) => value.into(),
                TaggedCost::Float(value) => value.into(),
            });
        }
        Ok(match BareCost::deserialize(deserializer)? {
            BareCost::Unsigned(value) => value.into(),
            BareCost::Signed(value) => value.into(),
            BareCost::Float(value) => value.into(),
        })
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // This is the derived function, not the trait's.
        Self::serialize(self, serializer)
    }
}

/// Rules that are left out have their defaults.
impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)?
            .checked()
            .map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Route")]
struct SavedRoute {
    cells: Vec<Cell>,
    times: Vec<Cost>,
    length: f64,
    reached_goal: bool,
    /// The layout, if the cells are hexagons; or the route's line.
    hexagons: Option<Layout>,
}

/// It starts as [`Moves`] does. New variants go last.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Layout {
    Four,
    Eight,
    Sixteen,
    HexOddR,
    HexEvenR,
    HexOddQ,
    HexEvenQ,
    HexAxial,
    Line(Vec<[f64; 2]>),
    /// Any of the above, and the index of a goal that is not the first.
    Goal(Option<Box<Layout>>, usize),
}

const HEXAGONS: [(Layout, Moves); 5] = [
    (Layout::HexOddR, Moves::HexOddR),
    (Layout::HexEvenR, Moves::HexEvenR),
    (Layout::HexOddQ, Moves::HexOddQ),
    (Layout::HexEvenQ, Moves::HexEvenQ),
    (Layout::HexAxial, Moves::HexAxial),
];

impl SavedRoute {
    fn of(route: &Route) -> Self {
        let layout = route.points.clone().map(Layout::Line).or_else(|| {
            let known = HEXAGONS
                .into_iter()
                .find(|known| known.1 == route.lattice.0);
            known.map(|known| known.0)
        });
        Self {
            cells: route.cells().to_vec(),
            times: route.times().collect(),
            length: route.length(),
            reached_goal: route.reached_goal(),
            hexagons: match route.goal {
                0 => layout,
                goal => Some(Layout::Goal(layout.map(Box::new), goal)),
            },
        }
    }

    fn load(self) -> Result<Route, Error> {
        let (layout, goal) = match self.hexagons {
            Some(Layout::Goal(layout, goal)) => (layout.map(|layout| *layout), goal),
            layout => (layout, 0),
        };
        Error::unless_length(self.cells.len(), self.times.len())?;
        let mut coordinates = self.cells.iter().map(|cell| cell.row.max(cell.col));
        if self.cells.is_empty() {
            return Err(Error::EmptyRoute);
        } else if let Some(far) = coordinates.find(|&at| at >= Grid::MAX_SIDE) {
            return Err(Error::value("row or column", far, "below 16777216"));
        }
        let exact = self
            .times
            .iter()
            .map(|time| time.exact().and(time.to_u64()));
        let floats = || Times::Float(self.times.iter().map(|time| time.to_f64()).collect());
        Ok(Route {
            times: exact
                .collect::<Option<_>>()
                .map_or_else(floats, Times::Exact),
            cells: self.cells,
            length: self.length,
            lattice: (HEXAGONS
                .into_iter()
                .find(|known| Some(&known.0) == layout.as_ref()))
            .map_or(Lattice::SQUARES, |known| Lattice::of(known.1)),
            goal,
            points: match layout {
                Some(Layout::Line(points)) => Some(points),
                _ => None,
            },
            reached_goal: self.reached_goal,
        })
    }
}

/// A number for each cell, row by row, with none for a wall or a missing height.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Numbers {
    U8(Vec<Option<u8>>),
    U16(Vec<Option<u16>>),
    U32(Vec<Option<u32>>),
    U64(Vec<Option<u64>>),
    F32(Vec<Option<f32>>),
    F64(Vec<Option<f64>>),
    /// The numbers of a grid that has more than the fields of [`SavedGrid`] hold. A binary format has
    /// no names, so a new field would shift what follows it in old files. A new variant does not.
    Extended(Box<Numbers>, Vec<Extension>),
}

/// New variants go last.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Extension {
    /// The globe's, if that is not WGS 84.
    Ellipsoid {
        radius: f64,
        flattening: f64,
    },
    StepLengths(Samples),
    /// The saved rows are those of the whole grid, with the walls between the planes.
    Planes {
        count: usize,
        rows: usize,
    },
    Depth(f64),
    TurnCost(f64),
    MaxTurn(f64),
    /// The table of a view. The numbers are then classes.
    Costs(Vec<(usize, Option<Cost>)>),
}

impl Numbers {
    fn weights_of(grid: &Grid) -> Self {
        let weights = (0..grid.shape.len()).map(|index| grid.weights.cells().get(index));
        macro_rules! listed {
            ($variant:ident, $read:expr) => {
                Self::$variant(weights.map(|weight| weight.map($read)).collect())
            };
        }
        match grid.weights.cells().largest().exact() {
            Some(0xff) => listed!(U8, |weight| weight.floor() as u8),
            Some(0xffff) => listed!(U16, |weight| weight.floor() as u16),
            Some(0xffff_ffff) => listed!(U32, |weight| weight.floor() as u32),
            Some(_) => listed!(U64, |weight| weight.floor() as u64),
            None if grid.weights.cells().largest() == f32::MAX => {
                listed!(F32, |weight| weight.to_f64() as f32)
            }
            None => listed!(F64, Cost::to_f64),
        }
    }

    fn into_grid(self, rows: usize, cols: usize) -> Result<Grid, Error> {
        fn grid<W: Weight + Default>(
            rows: usize,
            cols: usize,
            cells: &[Option<W>],
        ) -> Result<Grid, Error> {
            let weights = cells.iter().map(|cell| cell.unwrap_or_default()).collect();
            let walls: Vec<bool> = cells.iter().map(Option::is_none).collect();
            Grid::new(rows, cols, weights)?.with_wall_mask(&walls)
        }
        match self {
            Self::U8(cells) => grid(rows, cols, &cells),
            Self::U16(cells) => grid(rows, cols, &cells),
            Self::U32(cells) => grid(rows, cols, &cells),
            Self::U64(cells) => grid(rows, cols, &cells),
            Self::F32(cells) => grid(rows, cols, &cells),
            Self::F64(cells) => grid(rows, cols, &cells),
            Self::Extended(..) => Err(Error::Rules {
                reason: "the weights are extended twice",
            }),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct SavedGrid {
    rows: usize,
    cols: usize,
    weights: Numbers,
    /// The weights that are [named](Grid::with_wall) as walls.
    #[serde(default)]
    walls: Vec<Cost>,
    #[serde(default)]
    rules: Rules,
    own_moves: Option<Vec<(Offset, Option<f64>)>>,
    #[serde(default)]
    blocked: Vec<(Offset, Vec<bool>)>,
    #[serde(default)]
    links: Vec<(Cell, Cell, Cost)>,
    elevation: Option<(Vec<Option<f64>>, Walk)>,
    max_slope: Option<f64>,
    /// The latitudes, and the width of a cell.
    geodesic: Option<(Vec<f64>, f64)>,
}

impl SavedGrid {
    fn of(grid: &Grid) -> Self {
        let (layers, cells) = (grid.all_layers(), 0..grid.shape.len());
        let listed = |heights: &Heights| {
            let heights = cells.clone().map(|index| heights.get(index));
            heights
                .map(|height| (!height.is_nan()).then_some(height))
                .collect()
        };
        let blocked = layers.blocked.iter();
        let (geodesic, extension) = match layers.lengths.map(|lengths| lengths.surface) {
            None => (None, None),
            #[cfg(feature = "geodesic")]
            Some(Surface::Globe(globe)) => {
                let crate::Ellipsoid { radius, flattening } = globe.ellipsoid;
                let is_other = globe.ellipsoid != crate::Ellipsoid::WGS84;
                let extension = is_other.then_some(Extension::Ellipsoid { radius, flattening });
                (
                    Some((globe.latitudes.to_vec(), globe.cell_width)),
                    extension,
                )
            }
            Some(Surface::Patches(patches)) => {
                (None, Some(Extension::StepLengths(patches.samples.clone())))
            }
        };
        let planes = grid.stack.map(|stack| Extension::Planes {
            count: stack.planes,
            rows: stack.plane.rows,
        });
        let extensions = [
            extension,
            planes,
            layers.depth.map(Extension::Depth),
            layers.turn_cost.map(Extension::TurnCost),
            layers.max_turn.map(Extension::MaxTurn),
            grid.cost_table()
                .map(|table| Extension::Costs(table.entries().collect())),
        ];
        let extensions = Vec::from_iter(extensions.into_iter().flatten());
        let weights = Numbers::weights_of(grid);
        Self {
            rows: grid.rows(),
            cols: grid.cols(),
            weights: match extensions.is_empty() {
                false => Numbers::Extended(weights.into(), extensions),
                true => weights,
            },
            walls: grid.weights.cells().named_walls(),
            rules: grid.rules(),
            blocked: blocked
                .map(|(offset, bits)| {
                    (
                        *offset,
                        cells.clone().map(|index| bits.get(index)).collect(),
                    )
                })
                .collect(),
            own_moves: layers.own_moves,
            links: layers.links.as_deref().cloned().unwrap_or_default(),
            elevation: layers
                .elevation
                .map(|elevation| (listed(&elevation.heights), elevation.walk)),
            max_slope: layers.max_slope,
            geodesic,
        }
    }

    fn load(self) -> Result<Grid, Error> {
        let (weights, extensions) = match self.weights {
            Numbers::Extended(weights, extensions) => (*weights, extensions),
            weights => (weights, Vec::new()),
        };
        let grid = weights.into_grid(self.rows, self.cols)?;
        let mut grid = self.walls.into_iter().fold(grid, Grid::with_wall);
        let mut book = Rulebook::new()
            .with_rules(self.rules)
            .with_links(self.links)?;
        (book.layers.own_moves, book.layers.max_slope) = (self.own_moves, self.max_slope);
        for (offset, mask) in self.blocked {
            book = book.with_blocked(offset, &mask)?;
        }
        if let Some((heights, walk)) = self.elevation {
            let heights = heights.into_iter().map(|height| height.unwrap_or(f64::NAN));
            book = book.with_elevation(heights.collect())?.with_walk(walk);
        }
        let mut ellipsoid = None;
        for extension in extensions {
            match extension {
                Extension::Ellipsoid { radius, flattening } => {
                    ellipsoid = Some((radius, flattening))
                }
                Extension::Planes { count, rows } => {
                    let stack = Stack::new(count, rows, self.cols)?;
                    Error::unless_length(stack.sheet().rows, self.rows)?;
                    let between = (0..grid.shape.len())
                        .filter(|index| index / self.cols % stack.pitch >= rows);
                    grid.own_weights()?.set_walls(between)?;
                    grid.stack = Some(stack);
                }
                Extension::Costs(costs) => {
                    grid.weights = grid.weights.with_costs(Some(&CostTable::new(costs)?))?
                }
                Extension::Depth(depth) => book = book.with_depth(depth),
                Extension::TurnCost(cost) => book = book.with_turn_cost(cost),
                Extension::MaxTurn(degrees) => book = book.with_max_turn(degrees),
                Extension::StepLengths(samples) => {
                    let patches = Surface::Patches(Patches::new(grid.shape, samples)?.into());
                    book = book.with_step_lengths(StepLengths::new(grid.shape, patches));
                }
            }
        }
        // Plain rules that make no sense together can be saved, and are refused only by a query.
        let grid = match book.layers.is_empty() {
            true => grid.with_rules(self.rules),
            false => grid.with_rulebook(book)?,
        };
        match self.geodesic {
            Some(parallels) => on_globe(grid, parallels, ellipsoid),
            None => Ok(grid),
        }
    }
}

#[cfg(feature = "geodesic")]
fn on_globe(
    grid: Grid,
    (latitudes, cell_width): (Vec<f64>, f64),
    ellipsoid: Option<(f64, f64)>,
) -> Result<Grid, Error> {
    use crate::Ellipsoid;
    let ellipsoid = ellipsoid.map(|(radius, flattening)| Ellipsoid { radius, flattening });
    let ellipsoid = ellipsoid.unwrap_or(Ellipsoid::WGS84);
    let lengths = StepLengths::on_globe(&latitudes, grid.cols(), cell_width, ellipsoid)?;
    // A grid whose last column repeats the first may have been saved with its edges apart.
    let saved = lengths.repeats_meridian().then_some(grid.rules());
    let grid = grid.with_step_lengths(lengths)?;
    Ok(match saved {
        Some(rules) => grid.with_rules(rules),
        None => grid,
    })
}

#[cfg(not(feature = "geodesic"))]
fn on_globe(_: Grid, _: (Vec<f64>, f64), _: Option<(f64, f64)>) -> Result<Grid, Error> {
    Err(Error::Rules {
        reason: "this grid needs the feature `geodesic`",
    })
}
