//! The eight-move mean f64 field of a whole grid.

use crate::map::{Map, Model};
use crate::peers::dijkstra::heap_field;
use crate::row::{Row, timed};
use crate::{Options, families};
use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Field, Solver};

pub fn row(
    options: &Options,
    (family, side): (&str, usize),
    source: Cell,
    solvers: &[&str],
) -> Result<()> {
    if !options.wants_task("field") {
        return Ok(());
    }
    let mut row = Row::new(options, "field", (family, side), solvers);
    for seed in options.seeds(side) {
        let map = families::generate(family, side, seed)?.to_floats();
        let mut judge = Judge::new(&map, source);
        let mut checked = |seconds, costs| {
            judge.check(costs).with_context(|| format!("seed {seed}"))?;
            Ok(seconds)
        };

        row.measure("ignatius", || {
            let owned = map.clone();
            let (making, grid) = timed(|| owned.into_grid(Model::Mean));
            let grid = grid?;
            let (seconds, field) = timed(|| grid.field([source]));
            checked(making + seconds, costs(&field?)?)
        })?;
        if row.wants("reused") {
            let (grid, mut solver) = (map.clone().into_grid(Model::Mean)?, Solver::new());
            solver.field(&grid, [source])?;
            row.measure("reused", || {
                let (seconds, field) = timed(|| solver.field(&grid, [source]));
                checked(seconds, costs(&field?)?)
            })?;
        }
        row.measure("heap", || {
            let (seconds, costs) = timed(|| heap_field(&map, source));
            checked(seconds, costs)
        })?;
    }
    row.print_by_cell()
}

pub fn costs(field: &Field) -> Result<Vec<f64>> {
    let mut costs = vec![0.0; field.rows() * field.cols()];
    for (row, out) in costs.chunks_mut(field.cols()).enumerate() {
        field.copy_row(row, out)?;
    }
    Ok(costs)
}

/// Checks fields bit for bit.
///
/// The first must satisfy Bellman's equation, which is far quicker to test than to solve, and
/// later ones must equal the first. Free cells give the equation many solutions, so there the
/// heap decides.
struct Judge<'a> {
    map: &'a Map,
    source: Cell,
    right: Option<Vec<f64>>,
}

impl<'a> Judge<'a> {
    fn new(map: &'a Map, source: Cell) -> Self {
        let has_free_cells = (0..map.len()).any(|index| map.weight(index) == 0.0);
        let right = has_free_cells.then(|| heap_field(map, source));
        Self { map, source, right }
    }

    fn check(&mut self, costs: Vec<f64>) -> Result<()> {
        let map = self.map;
        for row in 0..map.rows {
            for cell in (0..map.cols).map(|col| Cell::new(row, col)) {
                let right = match &self.right {
                    Some(right) => right[map.index(cell)],
                    None if cell == self.source => 0.0,
                    None => map
                        .steps(Model::Mean, cell)
                        .map(|(beside, step)| costs[map.index(beside)] + step)
                        .fold(f64::INFINITY, f64::min),
                };
                let found = costs[map.index(cell)];
                ensure!(
                    found.to_bits() == right.to_bits(),
                    "the cost at {cell} is {found}, not {right}"
                );
            }
        }
        self.right.get_or_insert(costs);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_judge_sees_one_wrong_bit() {
        for family in ["dungeon", "plateaus"] {
            let map = families::generate(family, 60, 0).unwrap();
            let source = Cell::new(0, 0);
            let right = heap_field(&map, source);
            let mut wrong = right.clone();
            wrong[map.len() - 1] = wrong[map.len() - 1].next_up();
            let mut judge = Judge::new(&map, source);
            assert!(judge.check(wrong.clone()).is_err());
            judge.check(right).unwrap();
            assert!(judge.check(wrong).is_err());
        }
    }
}
