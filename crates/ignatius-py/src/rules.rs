//! A grid's rules, from the plain values that Python has checked.

use crate::advice::refuse;
use crate::convert::{Number, Pair, collect, raise};
use crate::ground::Ground;
use ignatius::{Charge, Corners, Error, Grid, Moves, Rules, Walk, Wrap};
use ignatius_geo::Remark;
use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

type Offset = (isize, isize);

/// `moves`, `charge`, `charge_start`, `cell_size`, `diagonal`, `corners`, and any other rules.
#[derive(FromPyObject)]
pub struct Settings<'py>(
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    bool,
    (f64, f64),
    Option<f64>,
    Bound<'py, PyAny>,
    Option<Bound<'py, PyAny>>,
);

/// Python's `Layers`.
#[derive(FromPyObject)]
struct Layers<'py> {
    blocked: Vec<(Offset, PyReadonlyArray2<'py, bool>)>,
    links: Vec<(Pair, Pair, Number)>,
    wrap: Option<String>,
    elevation: Option<Heights<'py>>,
    walk: Option<GivenWalk>,
    max_slope: Option<f64>,
    ground: Option<PyRef<'py, Ground>>,
}

#[derive(FromPyObject)]
enum Heights<'py> {
    F32(PyReadonlyArray2<'py, f32>),
    F64(PyReadonlyArray2<'py, f64>),
}

#[derive(FromPyObject)]
pub enum GivenWalk {
    Named(String),
    Table(Vec<(f64, f64)>),
    #[pyo3(from_item_all)]
    Naismith {
        level: f64,
        up: f64,
        down: f64,
        steep_down: f64,
        steep_slope: f64,
    },
}

#[derive(FromPyObject)]
enum OwnMove {
    Measured(isize, isize, f64),
    Plain(isize, isize),
}

fn unknown<T>(name: &str) -> PyResult<T> {
    Err(PyValueError::new_err(format!("unknown rule {name}")))
}

impl Settings<'_> {
    /// Gives a grid these rules, and refuses any mix of them that makes no sense.
    pub fn apply(&self, grid: Grid) -> PyResult<Grid> {
        let Self(moves, .., layers) = self;
        let mut rules = self.lengths_and_charges()?;
        let layers: Option<Layers> = layers.as_ref().map(|given| given.extract()).transpose()?;
        if let Some(layers) = &layers {
            rules = rules.with_wrap(layers.wrap()?);
        }
        let grid = if let Ok(count) = moves.extract::<u8>() {
            grid.with_rules(rules.with_moves(counted_moves(count)))
        } else if let Ok(name) = moves.extract() {
            let grid = grid.with_rules(rules.with_moves(hexagons(name)?));
            grid.offsets().map_err(raise)?;
            grid
        } else {
            let own: Vec<OwnMove> = moves.extract()?;
            let own = own.into_iter().map(|given| match given {
                OwnMove::Measured(down, right, length) => ((down, right), Some(length)),
                OwnMove::Plain(down, right) => ((down, right), None),
            });
            grid.with_rules(rules).with_own_moves(own).map_err(raise)?
        };
        match layers {
            Some(layers) => layers.apply(grid),
            None => Ok(grid),
        }
    }

    fn lengths_and_charges(&self) -> PyResult<Rules> {
        let Self(_, charge, charge_start, (height, width), diagonal, corners, _) = self;
        let rules = Rules::new()
            .with_charge(match charge.extract()? {
                "enter" => Charge::Enter,
                "leave" => Charge::Leave,
                "mean" => Charge::Mean,
                other => return unknown(other),
            })
            .with_corners(match corners.extract()? {
                "allow" => Corners::Allow,
                "one-open" => Corners::OneOpen,
                "forbid" => Corners::Forbid,
                other => return unknown(other),
            })
            .with_charge_start(*charge_start)
            .with_cell_size(*height, *width)
            .map_err(raise)?;
        diagonal.map_or(Ok(rules), |length| {
            rules.with_diagonal(length).map_err(raise)
        })
    }
}

pub fn counted_moves(count: u8) -> Moves {
    match count {
        4 => Moves::Four,
        8 => Moves::Eight,
        _ => Moves::Sixteen,
    }
}

fn hexagons(name: &str) -> PyResult<Moves> {
    Ok(match name {
        "hex-odd-r" => Moves::HexOddR,
        "hex-even-r" => Moves::HexEvenR,
        "hex-odd-q" => Moves::HexOddQ,
        "hex-even-q" => Moves::HexEvenQ,
        "hex-axial" => Moves::HexAxial,
        other => return unknown(other),
    })
}

impl Layers<'_> {
    fn wrap(&self) -> PyResult<Wrap> {
        Ok(match self.wrap.as_deref() {
            None => Wrap::None,
            Some("cols") => Wrap::Cols,
            Some("rows") => Wrap::Rows,
            Some("both") => Wrap::Both,
            Some(other) => return unknown(other),
        })
    }

    /// Each addition compiles the rules again, so those that make that slow come last.
    fn apply(self, mut grid: Grid) -> PyResult<Grid> {
        for (offset, mask) in &self.blocked {
            let mask = mask.as_slice()?;
            grid = grid.with_blocked(*offset, mask).map_err(raise)?;
        }
        if let Some(heights) = &self.elevation {
            let walk = walk_of(self.walk)?;
            grid = match heights {
                Heights::F32(heights) => elevated(grid, heights.as_slice()?, walk),
                Heights::F64(heights) => elevated(grid, heights.as_slice()?, walk),
            }
            .map_err(raise)?;
        }
        if let Some(slope) = self.max_slope {
            grid = grid.with_max_slope(slope).map_err(raise)?;
        }
        if !self.links.is_empty() {
            let links = self.links.iter().map(|&(a, b, cost)| (a, b, cost.0));
            grid = grid.with_links(links).map_err(raise)?;
        }
        if let Some(lengths) = self.ground.and_then(|ground| ground.ground.lengths.clone()) {
            grid = grid
                .with_step_lengths(lengths)
                .map_err(Remark::unmeasurable)
                .map_err(refuse)?;
        }
        Ok(grid)
    }
}

fn elevated<H: ignatius::Weight>(grid: Grid, heights: &[H], walk: Walk) -> Result<Grid, Error> {
    grid.with_elevation(collect(heights.iter().copied())?, walk)
}

pub fn walk_of(given: Option<GivenWalk>) -> PyResult<Walk> {
    given.map_or(Ok(Walk::default()), GivenWalk::model)
}

impl GivenWalk {
    fn model(self) -> PyResult<Walk> {
        Ok(match self {
            Self::Named(name) => match name.as_str() {
                "tobler" => Walk::Tobler,
                "tobler-factor" => Walk::ToblerFactor,
                "naismith" => Walk::NAISMITH,
                "surface" => Walk::Surface,
                other => return unknown(other),
            },
            Self::Table(pairs) => Walk::Table(pairs),
            Self::Naismith {
                level,
                up,
                down,
                steep_down,
                steep_slope,
            } => Walk::Naismith {
                level,
                up,
                down,
                steep_down,
                steep_slope,
            },
        })
    }
}
