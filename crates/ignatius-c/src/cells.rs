//! Cells as C has them, with a plane, and as the library has them, with all planes in one sheet of rows.

use crate::buffers::Buffer;
use crate::status::{Failure, Result, Status};
use crate::values::cost_in;
use ignatius::{Cost, Stack};
use std::mem::MaybeUninit;

/// A place in a grid, counted from zero at the top left: `row` is y, and `col` is x.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub row: i32,
    pub col: i32,
    /// The floor of a building, or the slice of a volume. It is 0 on a flat grid.
    pub plane: i32,
}

/// A grid's size. An array with a value for each cell lists them plane by plane, and row by row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: i32,
    pub cols: i32,
    /// It is 1 for a flat grid. More are a volume, or floors if the rules have flat moves, such as 4 or 8.
    pub planes: i32,
}

/// A cell's new weight. A negative, infinite or NaN weight makes a wall.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Edit {
    pub cell: Cell,
    pub weight: f64,
}

/// A one-way step from a cell to any other, at exactly its cost: stairs, a door or a portal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Link {
    pub from: Cell,
    pub to: Cell,
    pub cost: f64,
}

/// A cell that a field spreads from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Source {
    pub cell: Cell,
    /// It is added to the cost of every route that uses this source, and is usually 0.
    pub start: f64,
}

/// The cell for one of the library's.
pub fn cell_out(stack: Option<Stack>, cell: ignatius::Cell) -> Cell {
    let (plane, row, col) = stack.map_or((0, cell.row, cell.col), |stack| stack.place(cell));
    let [row, col, plane] = [row, col, plane].map(|part| part as i32);
    Cell { row, col, plane }
}

impl Buffer<'_, Cell> {
    /// [`write_list`](Self::write_list) for the library's cells.
    pub fn write_cells(
        self,
        count: Option<&mut MaybeUninit<usize>>,
        cells: &[ignatius::Cell],
        stack: Option<Stack>,
    ) -> Result {
        self.write_list(count, || cells.iter().map(|&cell| cell_out(stack, cell)))
    }
}

/// What it takes to check and convert the cells of one grid.
#[derive(Clone, Copy)]
pub struct Layout {
    pub shape: Shape,
    pub stack: Option<Stack>,
}

impl Layout {
    pub fn of_grid(grid: &ignatius::Grid) -> Self {
        Self::new(grid.stack(), grid.rows(), grid.cols())
    }

    pub fn of_field(field: &ignatius::Field) -> Self {
        Self::new(field.stack(), field.rows(), field.cols())
    }

    fn new(stack: Option<Stack>, rows: usize, cols: usize) -> Self {
        let (planes, rows, cols) = stack.map_or((1, rows, cols), Stack::shape);
        let [rows, cols, planes] = [rows, cols, planes].map(|side| side as i32);
        let shape = Shape { rows, cols, planes };
        Self { shape, stack }
    }

    pub fn cell_count(self) -> usize {
        let Shape { rows, cols, planes } = self.shape;
        planes as usize * rows as usize * cols as usize
    }

    /// The library's cells, in the order of an array with a value for each.
    pub fn all_cells(self) -> impl Iterator<Item = ignatius::Cell> {
        let Shape { rows, cols, planes } = self.shape;
        let lines = (0..planes).flat_map(move |plane| (0..rows).map(move |row| (plane, row)));
        lines.flat_map(move |(plane, row)| {
            (0..cols).map(move |col| self.checked_cell(Cell { row, col, plane }))
        })
    }

    /// The library's cell for one that the caller gave.
    pub fn cell(self, cell: Cell) -> Result<ignatius::Cell> {
        let Cell { row, col, plane } = cell;
        let Shape { rows, cols, planes } = self.shape;
        if (0..rows).contains(&row) && (0..cols).contains(&col) && (0..planes).contains(&plane) {
            return Ok(self.checked_cell(cell));
        }
        let message = format!(
            "the cell at row {row}, column {col}, plane {plane} is outside \
             the grid's {rows} x {cols} x {planes} rows, columns and planes"
        );
        Err(Failure::new(Status::Outside, message))
    }

    fn checked_cell(self, Cell { row, col, plane }: Cell) -> ignatius::Cell {
        let (plane, row, col) = (plane as usize, row as usize, col as usize);
        match self.stack {
            Some(stack) => stack.cell(plane, row, col).expect("it is inside"),
            None => ignatius::Cell::new(row, col),
        }
    }

    /// Checks all the cells first, so that the list needs no copy.
    pub fn cells(self, cells: &[Cell]) -> Result<impl ExactSizeIterator<Item = ignatius::Cell>> {
        self.check(cells.iter().copied())?;
        Ok(cells.iter().map(move |&cell| self.checked_cell(cell)))
    }

    pub fn edits(self, edits: &[Edit]) -> Result<impl Iterator<Item = (ignatius::Cell, Cost)>> {
        self.check(edits.iter().map(|edit| edit.cell))?;
        let convert = move |edit: &Edit| (self.checked_cell(edit.cell), cost_in(edit.weight));
        Ok(edits.iter().map(convert))
    }

    pub fn links(
        self,
        links: &[Link],
    ) -> Result<impl Iterator<Item = (ignatius::Cell, ignatius::Cell, Cost)>> {
        self.check(links.iter().flat_map(|link| [link.from, link.to]))?;
        Ok(links.iter().map(move |link| {
            let [from, to] = [link.from, link.to].map(|end| self.checked_cell(end));
            (from, to, cost_in(link.cost))
        }))
    }

    /// The two ends of each link.
    pub fn ends(
        self,
        links: &[Link],
    ) -> Result<impl Iterator<Item = (ignatius::Cell, ignatius::Cell)>> {
        Ok(self.links(links)?.map(|(from, to, _)| (from, to)))
    }

    pub fn sources(self, sources: &[Source]) -> Result<impl Iterator<Item = ignatius::Source>> {
        self.check(sources.iter().map(|source| source.cell))?;
        Ok(sources.iter().map(move |source| {
            ignatius::Source::new(self.checked_cell(source.cell), cost_in(source.start))
        }))
    }

    fn check(self, mut cells: impl Iterator<Item = Cell>) -> Result {
        cells.try_for_each(|cell| self.cell(cell).map(drop))
    }
}
