//! Shapes that are laid over a raster's weights, such as roads and rivers.

use crate::columns;
use crate::frame::Frame;
use crate::remark::{Remark, Result, Topic, ensure, quoted};
use crate::shapes::Part;
use crate::units::Speed;
use crate::values::reweighed;
use ignatius::{Cost, Grid};
use std::ops::Range;

/// Cells of one row that take one weight.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: u32,
    end: u32,
    /// NaN for a wall.
    weight: f64,
}

/// The runs of a row, of which a later one covers an earlier.
#[derive(Clone, Debug, Default)]
struct Row {
    runs: Vec<Run>,
    /// How many there were when those that are covered were last dropped.
    visible: usize,
}

/// The cells of some shapes, with their weights. A shape covers those that were added before it, so a road
/// after a river is a bridge. Its memory follows the length of their outlines, and not their area.
#[derive(Clone, Debug)]
pub struct Burn {
    frame: Frame,
    speed: Option<Speed>,
    rows: Vec<Row>,
    has_fractions: bool,
    tally: Tally,
}

/// Counts of the shapes of the layer that is being added.
#[derive(Clone, Debug, Default)]
struct Tally {
    shapes: usize,
    with_cells: usize,
    /// Those with a polygon that is on the grid, but has no cell's centre.
    thin: usize,
}

impl Burn {
    /// The shapes' values will be weights, or else speeds in this unit.
    pub fn new(frame: Frame, speed: Option<Speed>) -> Self {
        Self {
            rows: vec![Row::default(); frame.rows],
            frame,
            speed,
            has_fractions: false,
            tally: Tally::default(),
        }
    }

    /// The place among some `names` of the column that holds the shapes' values. It refuses one whose name
    /// says that they are speeds in another unit than they are taken in, or in none.
    pub fn find_column(&self, names: &[impl AsRef<str>], wanted: &str) -> Result<usize> {
        let column = columns::find(names, wanted)?;
        match self.speed {
            Some(speed) => speed.check_column(wanted)?,
            None => ensure!(
                !columns::holds_speeds(wanted),
                Speeds,
                "the column {} holds speeds or the like, which are the opposite of costs",
                quoted(wanted)
            ),
        }
        Ok(column)
    }

    /// Adds a shape, and tells whether it has any cell. A `value` that is negative or not finite is a wall, as
    /// is a speed of 0.
    pub fn add(&mut self, parts: &[Part], value: f64) -> Result<bool> {
        let weight = match self.speed {
            Some(speed) => speed.weight(value),
            None if (0.0..f64::INFINITY).contains(&value) => value,
            None => f64::NAN,
        };
        self.has_fractions |= weight.fract() > 0.0 || weight >= u64::MAX as f64;
        let (cols, mut has_cell, mut is_thin) = (self.frame.cols, false, false);
        for part in parts {
            let mut is_empty = true;
            self.frame.runs(part, &mut |row, Range { start, end }| {
                let (start, end) = (start as u32, end as u32);
                self.rows[row].push(Run { start, end, weight }, cols);
                is_empty = false;
            })?;
            has_cell |= !is_empty;
            if let Some(outline) = is_empty.then(|| part.outline()).flatten() {
                self.frame.runs(&outline, &mut |_, _| is_thin = true)?;
            }
        }
        self.tally.shapes += 1;
        self.tally.with_cells += usize::from(has_cell);
        self.tally.thin += usize::from(is_thin);
        Ok(has_cell)
    }

    /// Ends a layer. It gives a warning if its shapes missed the grid, or fell between the cells' centres.
    pub fn end_layer(&mut self) -> Option<Remark> {
        let Tally {
            shapes,
            with_cells,
            thin,
        } = std::mem::take(&mut self.tally);
        let message = if thin > 0 {
            format!(
                "in {thin} of its {shapes} shapes a polygon covers no cell's centre, and changes nothing; \
                 to burn what is narrower than a cell, give its outline as lines"
            )
        } else if with_cells == 0 {
            let extent = self.frame.extent();
            format!("none of its {shapes} shapes covers a cell of the grid, which spans {extent}")
        } else {
            return None;
        };
        Some(Remark::new(Topic::Missed, message))
    }

    /// Whether some weight is no whole number.
    pub fn has_fractions(&self) -> bool {
        self.has_fractions
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let row = |row: &Row| size_of::<Row>() + row.runs.capacity() * size_of::<Run>();
        self.rows.iter().map(row).sum()
    }

    /// Columns of one row and their weight, which is NaN for a wall. A later run covers an earlier.
    pub fn runs(&self, row: usize) -> impl Iterator<Item = (Range<usize>, f64)> {
        (self.rows[row].runs.iter()).map(|run| (run.start as usize..run.end as usize, run.weight))
    }

    /// Burns into a grid that holds these rows and columns of the raster, and has no layers yet.
    pub fn onto(&self, mut grid: Grid, [rows, cols]: [&[usize]; 2]) -> Result<Grid> {
        // A window goes round the edges that join, so its columns may be in several stretches.
        let stretches = Vec::from_iter(cols.chunk_by(|a, b| a + 1 == *b));
        for (own_row, &row) in rows.iter().enumerate() {
            for (run, weight) in self.runs(row) {
                let mut before = 0;
                for stretch in &stretches {
                    let first = stretch[0];
                    for col in run.start.max(first)..run.end.min(first + stretch.len()) {
                        self.set(&mut grid, (own_row, before + col - first), weight)?;
                    }
                    before += stretch.len();
                }
            }
        }
        Ok(grid)
    }

    /// Moves the grid to a wider type if its own cannot hold the weight exactly.
    fn set(&self, grid: &mut Grid, cell: (usize, usize), weight: f64) -> Result<()> {
        let is_held =
            |grid: &Grid| weight.is_nan() || grid.get(cell).is_some_and(|it| it == weight);
        if grid.set(cell, weight).is_ok() && is_held(grid) {
            return Ok(());
        }
        let mut cells =
            (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
        let is_integer =
            (cells.find_map(|cell| grid.get(cell))).is_none_or(|it| it.exact().is_some());
        *grid = match is_integer && !self.has_fractions {
            true => reweighed(grid, |it| {
                it.and_then(Cost::exact).map_or(u64::MAX, |it| it as u64)
            })?
            .with_wall(u64::MAX),
            false => reweighed(grid, |it| it.map_or(f64::NAN, Cost::to_f64))?,
        };
        Ok(grid.set(cell, weight)?)
    }
}

impl Row {
    /// Many shapes that overlap take no more memory than a few rows of weights.
    fn push(&mut self, run: Run, cols: usize) {
        self.runs.push(run);
        if self.runs.len() <= (2 * self.visible).max(cols / 8).max(16) {
            return;
        }
        let mut weights = vec![None; cols];
        for run in self.runs.drain(..) {
            weights[run.start as usize..run.end as usize].fill(Some(run.weight.to_bits()));
        }
        let mut start = 0;
        for alike in weights.chunk_by(|a, b| a == b) {
            let (end, weight) = (start + alike.len() as u32, alike[0].map(f64::from_bits));
            self.runs
                .extend(weight.map(|weight| Run { start, end, weight }));
            start = end;
        }
        self.visible = self.runs.len();
    }
}
