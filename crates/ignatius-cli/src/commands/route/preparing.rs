//! Prepares the map for a file of queries: when asked to, or when that pays and changes no output.

use super::answer;
use super::choice::Choice;
use crate::large::Allowance;
use crate::messages;
use anyhow::Result;
use ignatius::{Cell, Grid, Moves, PreparedMap, Solver};
use ignatius_formats::lists::Query;
use ignatius_formats::routes::{Answer, RouteFormat, RouteWriter};
use std::time::Duration;

/// About twice the usual time to prepare a cell.
const TIME_A_CELL: Duration = Duration::from_nanos(1000);
/// Larger maps are prepared only when asked, as their tables may take most of a gigabyte.
const MOST_CELLS: usize = 1 << 23;
/// More than the share by which the order of its steps can change a route's float cost.
const ROUNDING: f64 = 1e-9;

/// Answers queries from the grid, or from its prepared map once there is one.
pub struct Router<'a> {
    writer: &'a RouteWriter<'a>,
    choice: Choice,
    /// For a search in blocks.
    allowance: Option<Allowance>,
    prepared: Option<PreparedMap>,
    /// The map may yet be prepared unasked.
    may_prepare: bool,
    /// Its costs can differ from the grid's in their last bits, which must not show.
    hides_rounding: bool,
}

impl<'a> Router<'a> {
    pub fn new(
        writer: &'a RouteWriter,
        prepare: bool,
        choice: Choice,
        allowance: Option<Allowance>,
    ) -> Result<Self> {
        let grid = &writer.map.grid;
        Ok(Self {
            writer,
            choice,
            allowance,
            prepared: prepare.then(|| prepared(grid)).transpose()?,
            may_prepare: !prepare
                && allowance.is_none()
                && grid.rules().moves() != Moves::Any
                && grid.rows() * grid.cols() <= MOST_CELLS,
            hides_rounding: false,
        })
    }

    /// Prepares the map if the queries that are left would take longer than that.
    pub fn expect(&mut self, time_left: Duration) {
        let grid = &self.writer.map.grid;
        if !self.may_prepare || time_left < TIME_A_CELL * (grid.rows() * grid.cols()) as u32 {
            return;
        }
        self.may_prepare = false;
        let (rules, writer) = (grid.rules(), self.writer);
        let (height, width) = rules.cell_size();
        // Off even ground a prepared map gives the grid's very routes. On it, equal routes have as
        // many steps of each length if cells are square, and diagonals no multiple of their sides.
        let even_weight =
            even_weight(grid).filter(|_| matches!(rules.moves(), Moves::Four | Moves::Eight));
        if let Some(weight) = even_weight {
            self.hides_rounding = rules.moves() == Moves::Eight;
            let is_irrational = rules.diagonal() == (2.0 * height * height).sqrt();
            let keeps_output = writer.cost_only
                && weight > 0.0
                && height == width
                && (!self.hides_rounding || (is_irrational && writer.format == RouteFormat::Text));
            if !keeps_output {
                return;
            }
        }
        // Without the memory for tables, the grid still answers.
        self.prepared = prepared(grid).ok();
    }

    /// `agrees` tells whether a cost is the expected one.
    pub fn find(
        &self,
        solver: &mut Solver,
        query: &Query,
        agrees: fn(f64, f64) -> bool,
    ) -> Result<Answer> {
        let (map, Query { from, to, .. }) = (self.writer.map, *query);
        if let Some(allowance) = self.allowance {
            return answer::find_in_blocks(allowance, map, &[from], &[to], self.choice);
        }
        if let Some(prepared) = &self.prepared {
            let route = prepared.route_with(solver, from, to, self.choice.options())?;
            let mut answer = answer::of_route(map, route, &[from], &[to], self.choice);
            if !self.hides_rounding || self.is_steady(&mut answer, query, agrees)? {
                return Ok(answer);
            }
        }
        answer::find(solver, map, &[from], &[to], self.choice)
    }

    /// Whether an answer prints alike, and draws no warning, whatever its cost's last bits are.
    fn is_steady(
        &self,
        answer: &mut Answer,
        query: &Query,
        agrees: fn(f64, f64) -> bool,
    ) -> Result<bool> {
        let Ok(cost) = answer.outcome.as_ref().map(|walk| walk.cost()) else {
            return Ok(true);
        };
        let set_cost = |answer: &mut Answer, cost| {
            if let Some(last) = answer
                .outcome
                .as_mut()
                .ok()
                .and_then(|walk| walk.times.last_mut())
            {
                *last = cost;
            }
        };
        let (mut printed, mut is_expected) = (Vec::new(), true);
        for nudged in [1.0 - ROUNDING, 1.0 + ROUNDING].map(|factor| cost.to_f64() * factor) {
            set_cost(answer, nudged.into());
            printed.push(self.writer.render(1, answer)?);
            is_expected &= query
                .expected
                .is_none_or(|expected| agrees(nudged, expected));
        }
        set_cost(answer, cost);
        Ok(is_expected && printed[0] == printed[1])
    }
}

fn prepared(grid: &Grid) -> Result<PreparedMap> {
    Ok(messages::solver_watched_as("Preparing").prepare(grid)?)
}

/// The one weight of all the open cells, if they have one.
fn even_weight(grid: &Grid) -> Option<f64> {
    let cells =
        (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| Cell::new(row, col)));
    let mut weights = cells.filter_map(|cell| grid.get(cell));
    let first = weights.next()?;
    weights
        .all(|weight| weight == first)
        .then(|| first.to_f64())
}
