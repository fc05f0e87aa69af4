//! The cells of some kind that are nearest the goals in a straight line.
//!
//! Looking at every cell would take longer than the search that reached them. So the grid is halved
//! again and again, the nearer half first, and a part is left out once it is further from every goal
//! than the best cell so far.

use crate::model::{Cell, Error, Rectangle, Ruler, Shape, Tile, memory};
use crate::simd::SIDE;

/// A part with at most this many rows and columns is not halved again, but read cell by cell.
const SMALLEST: usize = 4;

/// Of the cells that are candidates, all those nearest to a goal, row by row. If `tiles` are given,
/// they must hold every candidate.
pub(crate) fn nearest_cells(
    ruler: &Ruler<'_>,
    shape: Shape,
    goals: &[Cell],
    tiles: Option<&[Tile]>,
    is_candidate: &dyn Fn(Cell) -> bool,
) -> Result<Vec<Cell>, Error> {
    let mut nearest = Nearest {
        ruler,
        is_candidate,
        gap: f64::INFINITY,
        cells: Vec::new(),
    };
    let whole = Rectangle {
        first: Cell::new(0, 0),
        last: Cell::new(shape.rows - 1, shape.cols - 1),
    };
    let mut tiles = tiles
        .map(|tiles| memory::collect(tiles.iter().copied()))
        .transpose()?;
    let mut goals = memory::collect(goals.iter().copied())?;
    nearest.look_in(whole, tiles.as_deref_mut(), &mut goals)?;
    nearest.cells.sort_unstable();
    Ok(nearest.cells)
}

struct Nearest<'a> {
    ruler: &'a Ruler<'a>,
    is_candidate: &'a dyn Fn(Cell) -> bool,
    /// The least distance so far from a candidate to a goal, and the candidates at that distance.
    gap: f64,
    cells: Vec<Cell>,
}

impl Nearest<'_> {
    /// Searches an area, given the tiles in it and the goals that may be nearest. It reorders both.
    fn look_in(
        &mut self,
        area: Rectangle,
        tiles: Option<&mut [Tile]>,
        goals: &mut [Cell],
    ) -> Result<(), Error> {
        if tiles.as_ref().is_some_and(|tiles| tiles.is_empty()) {
            return Ok(());
        }
        let (goals, _) = partition(goals, |&goal| self.ruler.gap(area, goal) <= self.gap);
        let Rectangle { first, last } = area;
        let (rows, cols) = (last.row - first.row + 1, last.col - first.col + 1);
        if goals.is_empty() {
            return Ok(());
        } else if rows.max(cols) <= SMALLEST {
            return self.read_cells(area, goals);
        }
        // Halving at a power of two splits no tile, until there is only one.
        let half = rows.max(cols).next_power_of_two() / 2;
        let (mut before, mut after) = (area, area);
        if rows >= cols {
            (before.last.row, after.first.row) = (first.row + half - 1, first.row + half);
        } else {
            (before.last.col, after.first.col) = (first.col + half - 1, first.col + half);
        }
        let (tiles_before, tiles_after) = tiles
            .filter(|_| half >= SIDE)
            .map(|tiles| {
                partition(tiles, |tile| {
                    tile.corner().row <= before.last.row && tile.corner().col <= before.last.col
                })
            })
            .unzip();
        let mut halves = [(before, tiles_before), (after, tiles_after)];
        if self.gap_to(after, goals) < self.gap_to(before, goals) {
            halves.reverse();
        }
        halves
            .into_iter()
            .try_for_each(|(area, tiles)| self.look_in(area, tiles, goals))
    }

    fn read_cells(&mut self, area: Rectangle, goals: &[Cell]) -> Result<(), Error> {
        for row in area.first.row..=area.last.row {
            for cell in (area.first.col..=area.last.col).map(|col| Cell::new(row, col)) {
                if !(self.is_candidate)(cell) {
                    continue;
                }
                let gap = self.gap_to(Rectangle::of(cell), goals);
                if gap < self.gap {
                    self.gap = gap;
                    self.cells.clear();
                }
                if gap == self.gap {
                    memory::push(&mut self.cells, cell)?;
                }
            }
        }
        Ok(())
    }

    fn gap_to(&self, area: Rectangle, goals: &[Cell]) -> f64 {
        let gaps = goals.iter().map(|&goal| self.ruler.gap(area, goal));
        gaps.fold(f64::INFINITY, f64::min)
    }
}

/// Moves the items that pass a test to the front, and splits the list after them.
fn partition<T>(items: &mut [T], passes: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut passed = 0;
    for index in 0..items.len() {
        if passes(&items[index]) {
            items.swap(passed, index);
            passed += 1;
        }
    }
    items.split_at_mut(passed)
}
