//! One block: solving it, keeping it, and reading its results.

use super::lineage::Lineage;
use super::mail::{DAMAGED, Mail, Reader, Writer};
use super::plan::Plan;
use super::window::Window;
use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, memory};
use crate::search::{Distances, overflows};
use std::fmt;
use std::sync::Arc;

/// One block of a [`Plan`], with its weights and what has been found on it so far.
///
/// Its distances take 4 or 8 bytes a cell reached, or 16 for exact totals beyond 2^53. Its results
/// are final once the [`Schedule`](super::Schedule) has run out. Cells are those of the whole grid.
pub struct Block {
    pub(super) window: Window,
    has_sources: bool,
    /// From when the costs are final.
    lineage: Option<Lineage>,
}

impl Block {
    /// Opens a block, as it was [saved](Self::save), or new if `saved` is empty. O(cells).
    ///
    /// `window` has the rows and columns of [`Plan::window`]. It gives the weights and walls, and any
    /// [elevation](Grid::with_elevation), [steepest slope](Grid::with_max_slope) and
    /// [blocked moves](Grid::with_blocked). All other rules are the plan's, whatever the window's are.
    ///
    /// # Errors
    /// [`Error::Length`] for a window of another size; [`Error::Rules`] if it has floats or slopes
    /// where the plan's totals are exact, or if `saved` is not this block's; [`Error::OutOfMemory`].
    ///
    /// # Panics
    /// If there is no such block.
    pub fn new(plan: &Arc<Plan>, index: usize, window: &Grid, saved: &[u8]) -> Result<Self, Error> {
        let mut block = Self {
            window: Window::new(plan, index, window)?,
            has_sources: false,
            lineage: None,
        };
        if saved.is_empty() {
            return Ok(block);
        }
        let (window, saved) = (&mut block.window, &mut Reader(saved));
        if saved.word()? != index as u64 {
            return Err(DAMAGED);
        }
        (block.has_sources, window.largest_seed) = (true, f64::from_bits(saved.word()?));
        for _ in 0..saved.word()? {
            let (link, raw) = saved.distance(plan.is_exact())?;
            *window.far_ends.get_mut(link as usize).ok_or(DAMAGED)? = Some(raw);
        }
        if saved.word()? != 0 {
            block.lineage = Some(Lineage::load(saved)?);
        }
        window.distances = Distances::load(window.shape, saved.0)?.ok_or(DAMAGED)?;
        Ok(block)
    }

    /// Goes on from what the block had, with the mail that
    /// [`Schedule::start`](super::Schedule::start) gave. Returns the report for
    /// [`Schedule::finish`](super::Schedule::finish): the borders that fell, at 16 bytes a cell.
    ///
    /// The time follows the cells whose cost falls. After an error, open the block anew.
    ///
    /// # Errors
    /// [`Error::Rules`] if the bytes are not this block's mail; [`Error::OutOfMemory`].
    pub fn solve(&mut self, mail: &[u8]) -> Result<Vec<u8>, Error> {
        let mut report = Writer::default();
        let window = &mut self.window;
        let mail = Mail::open(mail, window.plan.is_exact(), window.ports())?;
        window.lower(&mail.distances, !self.has_sources, &mut report)?;
        self.has_sources = true;
        if mail.are_costs_final {
            let lineage = self.lineage.get_or_insert_default();
            lineage.pass_on(&self.window, &mail.tags, &mut report)?;
        }
        report.word(self.nearest_goal().to_bits());
        Ok(report.0)
    }

    /// All that has been found, without the weights. O(cells).
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let (window, mut out) = (&self.window, Writer::default());
        if !self.has_sources {
            return Ok(out.0);
        }
        out.word(window.block as u64);
        out.word(window.largest_seed.to_bits());
        out.word(window.far_ends.iter().flatten().count() as u64);
        for (link, raw) in window.far_ends.iter().enumerate() {
            if let &Some(raw) = raw {
                out.distance(link as u32, raw, window.plan.is_exact());
            }
        }
        out.word(self.lineage.is_some().into());
        (self.lineage.iter()).for_each(|lineage| lineage.save(&mut out));
        window.distances.save(&mut out.0)?;
        Ok(out.0)
    }

    /// As [`Field::cost`](crate::Field::cost), for one of the block's [own cells](Plan::cells).
    ///
    /// # Errors
    /// [`Error::Outside`] for any other cell; [`Error::Overflow`].
    pub fn cost(&self, cell: impl Into<Cell>) -> Result<Option<Cost>, Error> {
        self.total(self.own(cell.into())?)
    }

    /// As [`Field::copy_row`](crate::Field::copy_row), for the block's own part of a row.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Length`] unless `out` has a place for each of the block's own
    /// columns; [`Error::Overflow`].
    pub fn copy_row(&self, row: usize, out: &mut [f64]) -> Result<(), Error> {
        let window = &self.window;
        let first = self.own(Cell::new(row, window.plan.cells(window.block)[1].start))?;
        Error::unless_length(window.own[1].len(), out.len())?;
        let cell = |col: usize| Cell::new(first.row, first.col + col);
        let mut whole = memory::filled(window.shape.cols, 0.0)?;
        window.distances.copy_row(first.row, &mut whole);
        out.copy_from_slice(&whole[window.own[1].clone()]);
        let totals = window.current_query().totals;
        let weight = |col| window.weights.number(window.shape.index(cell(col)));
        if totals.may_overflow() || !totals.in_place(out, weight) {
            for (col, value) in out.iter_mut().enumerate() {
                *value = self.total(cell(col))?.map_or(f64::INFINITY, Cost::to_f64);
            }
        }
        Ok(())
    }

    /// The nearest source and the next step of each of the block's own cells, row by row, as
    /// [`Field::copy_nearest_row`](crate::Field::copy_nearest_row) and
    /// [`Field::copy_steps_row`](crate::Field::copy_steps_row) give them. O(cells).
    ///
    /// Call it when a [traced](super::Schedule::traced) schedule has run out, with the block's
    /// [last mail](super::Schedule::take_mail).
    ///
    /// # Errors
    /// As [`solve`](Self::solve), and [`Error::Rules`] after a schedule that was not traced.
    pub fn trace(&mut self, mail: &[u8]) -> Result<(Vec<u32>, Vec<[i32; 2]>), Error> {
        let window = &self.window;
        let mail = Mail::open(mail, window.plan.is_exact(), window.ports())?;
        Error::refuse(
            self.has_sources && self.lineage.is_none(),
            "a block can be traced only after a traced schedule has run out",
        )?;
        let mut unreached = Lineage::default();
        (self.lineage.as_mut().unwrap_or(&mut unreached)).trace(window, &mail.tags)
    }

    /// The least raw distance of the plan's goals in this block, or infinity.
    fn nearest_goal(&self) -> f64 {
        let goals = self.window.plan.goals.iter();
        let reached = goals.filter_map(|&goal| self.window.raw(self.own(goal).ok()?));
        reached.map(Cost::to_f64).fold(f64::INFINITY, f64::min)
    }

    /// The window's number for one of the block's own cells.
    fn own(&self, cell: Cell) -> Result<Cell, Error> {
        let [rows, cols] = self.window.own.clone().map(|lines| lines.len());
        Some(self.window.local(cell))
            .filter(|&local| self.window.owns(local))
            .ok_or(Error::Outside { cell, rows, cols })
    }

    fn total(&self, cell: Cell) -> Result<Option<Cost>, Error> {
        let window = &self.window;
        let found = window.raw(cell).zip(window.weight(cell));
        match found.and_then(|(raw, weight)| window.query.totals.of(raw, || weight)) {
            Some(total) if overflows(total) => Err(Error::Overflow),
            total => Ok(total),
        }
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block")
            .field("index", &self.window.block)
            .finish_non_exhaustive()
    }
}
