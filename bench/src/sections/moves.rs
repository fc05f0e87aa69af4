//! A field under each kind of move and step cost, beside the flat eight-move field of the same grid.

use super::field::costs;
use crate::map::{MOVES, Map, Model};
use crate::row::{Row, timed};
use crate::{Options, families};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use geographiclib_rs::{Geodesic, InverseGeodesic};
use ignatius::{Cell, Grid, Moves, StepLengths, Walk};

pub const KINDS: [&str; 8] = [
    "flat",
    "hexagons",
    "blocked",
    "geodesic",
    "projected",
    "slopes",
    "sixteen",
    "slopes-sixteen",
];

const BLOCKED: [(isize, isize); 2] = [(-1, 0), (0, 1)];
/// The degrees of latitude, and of longitude, that a geodesic grid spans.
const SPAN: f64 = 10.0;
/// The share of its cost by which a step with an interpolated length may be off.
const INTERPOLATION: f64 = 1e-3;

pub fn row(options: &Options, (family, side): (&str, usize)) -> Result<()> {
    let mut row = Row::new(options, "moves", (family, side), &KINDS);
    let source = families::centre(side);
    for seed in options.seeds(side) {
        let land = Land::new(families::generate(family, side, seed)?.to_floats(), seed);
        for kind in KINDS {
            let (grid, mut right) = (land.grid(kind)?, None);
            row.measure(kind, || {
                let (seconds, field) = timed(|| grid.field([source]));
                let found = costs(&field?)?;
                match &right {
                    Some(right) => ensure!(found == *right, "two runs differ"),
                    None => {
                        let checked = land.check(kind, source, &found);
                        checked.with_context(|| format!("seed {seed}"))?;
                        right = Some(found);
                    }
                }
                Ok(seconds)
            })?;
        }
    }
    row.print_by_cell()
}

/// A grid, and the data of every kind of rule.
struct Land {
    map: Map,
    /// Rolling hills, with slopes up to about 0.4.
    heights: Vec<f32>,
    /// The tenth of the cells that the moves of [`BLOCKED`] may not leave.
    ledges: Vec<bool>,
    latitudes: Vec<f64>,
}

impl Land {
    fn new(map: Map, seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let height = |index: usize| {
            let (y, x) = ((index / map.cols) as f32, (index % map.cols) as f32);
            12.0 * (y / 47.0).sin() * (x / 61.0).cos() + (x / 9.0 + y / 13.0).sin()
        };
        let latitude = |row| 55.0 - SPAN * row as f64 / map.rows as f64;
        Self {
            heights: (0..map.len()).map(height).collect(),
            ledges: (0..map.len()).map(|_| rng.u8(..10) == 0).collect(),
            latitudes: (0..map.rows).map(latitude).collect(),
            map,
        }
    }

    fn cell_width(&self) -> f64 {
        SPAN / self.map.cols as f64
    }

    /// The metres of a step on a sinusoidal map of China, where they differ with every cell and move.
    fn sinusoidal(&self, (row, col): (isize, isize), (down, right): (isize, isize)) -> f64 {
        let angles = |row: isize, col: isize| {
            let latitude = (45.0 - self.cell_width() * row as f64).to_radians();
            (
                latitude,
                (80.0 + self.cell_width() * col as f64).to_radians() / latitude.cos(),
            )
        };
        let (from, to) = (angles(row, col), angles(row + down, col + right));
        6_371_007.0 * (to.0 - from.0).hypot((to.1 - from.1) * from.0.midpoint(to.0).cos())
    }

    fn grid(&self, kind: &str) -> Result<Grid> {
        let mut grid = self.map.clone().into_grid(Model::Mean)?;
        let rules = grid.rules();
        match kind {
            "hexagons" => grid = grid.with_rules(rules.with_moves(Moves::HexOddR)),
            "geodesic" => grid = grid.with_geodesic(&self.latitudes, self.cell_width())?,
            "projected" => {
                let (rows, cols, moves) = (grid.rows(), grid.cols(), grid.offsets()?);
                let lengths = StepLengths::sampled(rows, cols, &moves, |cells, moves| {
                    let measure = |&cell| {
                        Some(
                            moves
                                .iter()
                                .map(|&step| self.sinusoidal(cell, step))
                                .collect(),
                        )
                    };
                    anyhow::Ok(cells.iter().map(measure).collect())
                })?;
                grid = grid.with_step_lengths(lengths)?;
            }
            "blocked" => {
                for offset in BLOCKED {
                    grid = grid.with_blocked(offset, &self.ledges)?;
                }
            }
            "sixteen" | "slopes-sixteen" => {
                grid = grid.with_rules(rules.with_moves(Moves::Sixteen));
            }
            _ => {}
        }
        if kind.starts_with("slopes") {
            grid = grid.with_elevation(self.heights.clone(), Walk::Tobler)?;
        }
        Ok(grid)
    }

    /// The moves from a row, with their lengths.
    fn moves(&self, kind: &str, row: usize) -> Vec<((isize, isize), f64)> {
        let mut offsets = MOVES.to_vec();
        if kind.ends_with("sixteen") {
            let knights = |&(down, right): &(isize, isize)| [(2 * down, right), (down, 2 * right)];
            offsets.extend(MOVES[4..].iter().flat_map(knights));
        } else if kind == "hexagons" {
            offsets.retain(|&(down, right)| down * right == 0 || (right > 0) == (row % 2 == 1));
        }
        let measured = |(down, right): (isize, isize)| {
            let latitude = *self.latitudes.get(row.checked_add_signed(down)?)?;
            let longitude = right as f64 * self.cell_width();
            let length = match kind {
                "hexagons" => 1.0,
                "geodesic" => {
                    Geodesic::wgs84().inverse(self.latitudes[row], 0.0, latitude, longitude)
                }
                _ => (down as f64).hypot(right as f64),
            };
            Some(((down, right), length))
        };
        offsets.into_iter().filter_map(measured).collect()
    }

    /// Tests Bellman's equation, which has one solution where no cell is free.
    fn check(&self, kind: &str, source: Cell, found: &[f64]) -> Result<()> {
        let map = &self.map;
        let mut least = vec![f64::INFINITY; map.len()];
        least[map.index(source)] = 0.0;
        let mut margins = vec![0.0; map.len()];
        for row in 0..map.rows {
            for ((down, right), length) in self.moves(kind, row) {
                for col in (0..map.cols).filter(|col| col.wrapping_add_signed(right) < map.cols) {
                    let from = map.index(Cell::new(row, col));
                    let at =
                        |down, right| from.wrapping_add_signed(down * map.cols as isize + right);
                    let to = at(down, right);
                    let mut weight = (map.weight(from) + map.weight(to)) / 2.0;
                    ensure!(weight > 0.0, "this section takes no grid with free cells");
                    if (down * right).abs() == 2 {
                        let crossed = [at(down / 2, right / 2), at(down.signum(), right.signum())];
                        weight = weight / 2.0
                            + crossed.map(|at| map.weight(at) / 4.0).iter().sum::<f64>();
                    }
                    let mut length = length;
                    if kind == "projected" {
                        length = self.sinusoidal((row as isize, col as isize), (down, right));
                        if found[from] + weight * length < least[to] {
                            margins[to] = INTERPOLATION * weight * length;
                        }
                    }
                    if kind.starts_with("slopes") {
                        let rise = f64::from(self.heights[to]) - f64::from(self.heights[from]);
                        weight *= 0.6 * (3.5 * (rise / length + 0.05).abs()).exp();
                    }
                    if !(kind == "blocked" && self.ledges[from] && BLOCKED.contains(&(down, right)))
                    {
                        least[to] = least[to].min(found[from] + weight * length);
                    }
                }
            }
        }
        for (index, (&found, &least)) in found.iter().zip(&least).enumerate() {
            let cell = Cell::new(index / map.cols, index % map.cols);
            ensure!(
                found == least || (found / least - 1.0).abs() < 1e-12 + margins[index] / least,
                "the cost at {cell} is {found}, not {least}"
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_accepts_only_the_field_of_its_own_rules() {
        let land = Land::new(families::generate("dungeon", 40, 0).unwrap(), 0);
        let source = families::centre(40);
        for solved in KINDS {
            let found = costs(&land.grid(solved).unwrap().field([source]).unwrap()).unwrap();
            for checked in KINDS {
                let passes = land.check(checked, source, &found).is_ok();
                assert_eq!(passes, solved == checked, "{solved} as {checked}");
            }
        }
    }
}
