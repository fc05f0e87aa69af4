//! A grid as the benchmark holds it, and the cost models, written apart from the library's.

use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Charge, Corners, Grid, Moves, Rules};
use std::f64::consts::SQRT_2;

/// Row and column offsets: the four straight moves, then the diagonals.
pub const MOVES: [(isize, isize); 8] = [
    (0, 1),
    (1, 0),
    (0, -1),
    (-1, 0),
    (1, 1),
    (1, -1),
    (-1, 1),
    (-1, -1),
];

#[derive(Clone)]
pub enum Weights {
    Bytes {
        values: Vec<u8>,
        wall: u8,
    },
    /// Walls are infinite.
    Floats(Vec<f64>),
}

#[derive(Clone)]
pub struct Map {
    pub rows: usize,
    pub cols: usize,
    pub weights: Weights,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Model {
    /// Four moves, each paying the cell entered.
    Four,
    /// Eight moves, each paying its length times the mean of its two cells.
    Mean,
    /// Eight moves, each paying its length times the cell entered.
    Octile { cut_corners: bool },
}

/// What every solver returns for a route.
pub struct Path {
    pub cost: f64,
    pub cells: Vec<Cell>,
}

impl Map {
    pub fn of_bytes(side: usize, values: Vec<u8>, wall: u8) -> Self {
        Self {
            rows: side,
            cols: side,
            weights: Weights::Bytes { values, wall },
        }
    }

    pub fn len(&self) -> usize {
        self.rows * self.cols
    }

    pub fn index(&self, cell: Cell) -> usize {
        cell.row * self.cols + cell.col
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.cols, index % self.cols)
    }

    /// The weight at an index; infinite for a wall.
    #[inline]
    pub fn weight(&self, index: usize) -> f64 {
        match &self.weights {
            Weights::Bytes { values, wall } if values[index] == *wall => f64::INFINITY,
            Weights::Bytes { values, .. } => values[index].into(),
            Weights::Floats(values) => values[index],
        }
    }

    pub fn floats(&self) -> Vec<f64> {
        (0..self.len()).map(|index| self.weight(index)).collect()
    }

    pub fn to_floats(&self) -> Self {
        Self {
            weights: Weights::Floats(self.floats()),
            ..*self
        }
    }

    pub fn has_walls_only(&self) -> bool {
        (0..self.len()).all(|index| [1.0, f64::INFINITY].contains(&self.weight(index)))
    }

    pub fn into_grid(self, model: Model) -> Result<Grid> {
        let grid = match self.weights {
            Weights::Bytes { values, wall } => {
                Grid::new(self.rows, self.cols, values)?.with_wall(wall)
            }
            Weights::Floats(values) => Grid::new(self.rows, self.cols, values)?,
        };
        let eight = Rules::new().with_moves(Moves::Eight);
        Ok(grid.with_rules(match model {
            Model::Four => Rules::new(),
            Model::Mean => eight.with_charge(Charge::Mean),
            Model::Octile { cut_corners: true } => eight,
            Model::Octile { cut_corners: false } => eight.with_corners(Corners::Forbid),
        }))
    }

    /// The legal steps from a cell, with their costs.
    #[inline]
    pub fn steps(&self, model: Model, from: Cell) -> impl Iterator<Item = (Cell, f64)> {
        let moves = if model == Model::Four { 4 } else { 8 };
        let here = self.weight(self.index(from));
        MOVES[..moves].iter().filter_map(move |&(down, right)| {
            let to = Cell::new(
                from.row.wrapping_add_signed(down),
                from.col.wrapping_add_signed(right),
            );
            if to.row >= self.rows || to.col >= self.cols {
                return None;
            }
            let there = self.weight(self.index(to));
            let length = if down != 0 && right != 0 { SQRT_2 } else { 1.0 };
            let is_wall = |row, col| self.weight(row * self.cols + col).is_infinite();
            let cost = match model {
                Model::Mean => (here + there) * (length / 2.0),
                Model::Octile { cut_corners: false }
                    if is_wall(from.row, to.col) || is_wall(to.row, from.col) =>
                {
                    return None;
                }
                _ => there * length,
            };
            cost.is_finite().then_some((to, cost))
        })
    }

    /// The cost of walking these cells, or an error if a step is illegal.
    pub fn price(&self, model: Model, cells: &[Cell]) -> Result<f64> {
        cells.windows(2).try_fold(0.0, |total, pair| {
            let (_, cost) = self
                .steps(model, pair[0])
                .find(|&(to, _)| to == pair[1])
                .with_context(|| format!("illegal step from {} to {}", pair[0], pair[1]))?;
            Ok(total + cost)
        })
    }
}

/// A query and its right answer.
#[derive(Clone, Copy)]
pub struct Query {
    pub from: Cell,
    pub to: Cell,
    pub least: f64,
    pub tolerance: f64,
}

impl Query {
    /// A query whose answer may differ by rounding alone. That is under 1 for any whole cost here.
    pub fn exact(from: Cell, to: Cell, least: f64) -> Self {
        Self {
            from,
            to,
            least,
            tolerance: least * 1e-11,
        }
    }

    /// Checks that a route joins the ends, is legal, is the cheapest, and costs what it claims.
    pub fn check(&self, map: &Map, model: Model, path: Option<Path>) -> Result<()> {
        let Self { from, to, .. } = *self;
        let path = path.with_context(|| format!("no route from {from} to {to}"))?;
        ensure!(
            path.cells.first() == Some(&from) && path.cells.last() == Some(&to),
            "the route does not join {from} to {to}"
        );
        let price = map.price(model, &path.cells)?;
        ensure!(
            [price, path.cost]
                .iter()
                .all(|cost| (cost - self.least).abs() <= self.tolerance),
            "the route from {from} to {to} claims {} and costs {price}, but the least is {}",
            path.cost,
            self.least
        );
        Ok(())
    }
}

impl From<ignatius::Route> for Path {
    fn from(route: ignatius::Route) -> Self {
        Self {
            cost: route.cost().to_f64(),
            cells: route.cells().to_vec(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_refuses_every_kind_of_wrong_route() {
        let map = Map::of_bytes(3, vec![1, 1, 1, 5, 0, 1, 1, 1, 1], 0);
        let query = Query::exact(Cell::new(0, 0), Cell::new(2, 2), 4.0);
        let passes = |cost, cells: &[(usize, usize)]| {
            let cells = cells.iter().map(Cell::from).collect();
            let path = Some(Path { cost, cells });
            query.check(&map, Model::Four, path).is_ok()
        };
        let best = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)];
        assert!(passes(4.0, &best));
        assert!(!passes(5.0, &best));
        assert!(!passes(4.0, &best[1..]));
        assert!(!passes(4.0, &[(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]));
        assert!(!passes(4.0, &[(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)]));
        assert!(!passes(4.0, &[(0, 0), (0, 1), (1, 2), (2, 2)]));
        assert!(query.check(&map, Model::Four, None).is_err());
    }
}
