//! The cells of some kind that are nearest the goals, or near enough, in a straight line.
//!
//! Looking at every cell would take longer than the search that reached them. So the grid is halved
//! again and again, the nearer half first, and a part is left out once it is further from every goal
//! than the best cell so far.

use crate::model::{Cell, Error, Progress, Rectangle, Ruler, Shape, Tile, memory, sort_by};
use crate::simd::SIDE;

/// A part with at most this many rows and columns is not halved again, but read cell by cell.
const SMALLEST: usize = 4;
/// The work of reading a cell, or of measuring from a goal, in the units of a monitor.
const STEP_UNITS: u64 = 5;

/// The cells of some kind on a grid.
pub(crate) struct Candidates<'a> {
    pub ruler: &'a Ruler<'a>,
    pub shape: Shape,
    pub is_candidate: &'a mut dyn FnMut(Cell) -> bool,
    pub progress: &'a mut Progress,
}

/// A goal, after its position in the list.
type Goal = (usize, Cell);

/// The candidates found so far.
struct Found {
    /// Cells with a wider gap to every goal are not wanted.
    gap: f64,
    /// Each nearer cell narrows the gap, and takes the place of all those before.
    keeps_nearest: bool,
    /// Each after the position of the first goal that it is near enough to.
    cells: Vec<(usize, Cell)>,
}

impl Candidates<'_> {
    /// All the candidates that are nearest to a goal, row by row. If `tiles` are given, they must hold
    /// every candidate.
    pub fn nearest(&mut self, goals: &[Cell], tiles: Option<&[Tile]>) -> Result<Vec<Cell>, Error> {
        let found = self.find(goals, tiles, f64::INFINITY, true)?;
        let mut cells = memory::collect(found.cells.iter().map(|&(_, cell)| cell))?;
        sort_by(&mut cells, Ord::cmp)?;
        Ok(cells)
    }

    /// The first of the [nearest](Self::nearest) candidates and its distance, if that is within `reach`.
    /// The distance looked over doubles, so the time follows the one that is found.
    pub fn nearest_within(
        &mut self,
        goals: &[Cell],
        reach: f64,
    ) -> Result<Option<(Cell, f64)>, Error> {
        let Some(&goal) = goals.first() else {
            return Ok(None);
        };
        // The first look goes as far as a neighbour, and the last as far as any cell can be.
        let to_neighbours = [(0, 1), (1, 0), (0, -1), (-1, 0)]
            .into_iter()
            .map(|offset| goal.offset(offset));
        let to_neighbours = to_neighbours.filter(|&cell| self.shape.contains(cell));
        let gaps = to_neighbours.map(|cell| self.ruler.gap(Rectangle::of(cell), goal));
        let first = gaps.fold(0.0, f64::max);
        let last = self.ruler.gap_within(reach);
        let doublings = (self.shape.rows + self.shape.cols).ilog2() + 1;
        let limits = (0..doublings).map(|count| first * 4f64.powi(count as i32));
        for limit in limits.take_while(|&limit| limit < last).chain([last]) {
            let found = self.find(goals, None, limit, true)?;
            if let Some(cell) = found.cells.iter().map(|&(_, cell)| cell).min() {
                return Ok(Some((cell, self.ruler.distance(found.gap))));
            }
        }
        Ok(None)
    }

    /// All the candidates within `reach` of a goal, each after the position of the first such goal, and sorted.
    pub fn all_within(&mut self, goals: &[Cell], reach: f64) -> Result<Vec<(usize, Cell)>, Error> {
        let mut cells = self
            .find(goals, None, self.ruler.gap_within(reach), false)?
            .cells;
        sort_by(&mut cells, Ord::cmp)?;
        Ok(cells)
    }

    fn find(
        &mut self,
        goals: &[Cell],
        tiles: Option<&[Tile]>,
        gap: f64,
        keeps_nearest: bool,
    ) -> Result<Found, Error> {
        let mut found = Found {
            gap,
            keeps_nearest,
            cells: Vec::new(),
        };
        let whole = Rectangle {
            first: Cell::new(0, 0),
            last: Cell::new(self.shape.rows - 1, self.shape.cols - 1),
        };
        let mut tiles = tiles
            .map(|tiles| memory::collect(tiles.iter().copied()))
            .transpose()?;
        let mut goals = memory::collect(goals.iter().copied().enumerate())?;
        self.look_in(whole, tiles.as_deref_mut(), &mut goals, &mut found)?;
        Ok(found)
    }

    /// Searches an area, given the tiles in it and the goals that may be near enough. It reorders both.
    fn look_in(
        &mut self,
        area: Rectangle,
        tiles: Option<&mut [Tile]>,
        goals: &mut [Goal],
        found: &mut Found,
    ) -> Result<(), Error> {
        let Rectangle { first, last } = area;
        let (rows, cols) = (last.row - first.row + 1, last.col - first.col + 1);
        if tiles.as_ref().is_some_and(|tiles| tiles.is_empty()) {
            return Ok(());
        }
        self.progress
            .advance(STEP_UNITS * (goals.len() + SMALLEST * SMALLEST) as u64, 0)?;
        // With many goals, reading every cell of a part takes less than measuring from each goal.
        if rows * cols <= goals.len() && !cells_of(area).any(&mut *self.is_candidate) {
            return Ok(());
        }
        let (goals, _) = partition(goals, |&(_, goal)| self.ruler.gap(area, goal) <= found.gap);
        if goals.is_empty() {
            return Ok(());
        } else if rows.max(cols) <= SMALLEST {
            return self.read_cells(area, goals, found);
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
        if found.keeps_nearest && self.gap_to(after, goals) < self.gap_to(before, goals) {
            halves.reverse();
        }
        halves
            .into_iter()
            .try_for_each(|(area, tiles)| self.look_in(area, tiles, goals, found))
    }

    fn read_cells(
        &mut self,
        area: Rectangle,
        goals: &[Goal],
        found: &mut Found,
    ) -> Result<(), Error> {
        for cell in cells_of(area) {
            if !(self.is_candidate)(cell) {
                continue;
            }
            if found.keeps_nearest {
                let gap = self.gap_to(Rectangle::of(cell), goals);
                if gap < found.gap {
                    found.gap = gap;
                    found.cells.clear();
                } else if gap > found.gap {
                    continue;
                }
            }
            let near = goals
                .iter()
                .filter(|&&(_, goal)| self.ruler.gap(Rectangle::of(cell), goal) <= found.gap);
            if let Some(position) = near.map(|&(position, _)| position).min() {
                memory::push(&mut found.cells, (position, cell))?;
            }
        }
        Ok(())
    }

    fn gap_to(&self, area: Rectangle, goals: &[Goal]) -> f64 {
        let gaps = goals.iter().map(|&(_, goal)| self.ruler.gap(area, goal));
        gaps.fold(f64::INFINITY, f64::min)
    }
}

fn cells_of(Rectangle { first, last }: Rectangle) -> impl Iterator<Item = Cell> {
    (first.row..=last.row)
        .flat_map(move |row| (first.col..=last.col).map(move |col| Cell::new(row, col)))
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
