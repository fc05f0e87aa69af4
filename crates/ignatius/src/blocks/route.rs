//! Tracing a route back through the blocks.

use super::block::Block;
use super::plan::Plan;
use super::window::Window;
use crate::model::{Cell, Compass, Cost, Error, Ruler, Step, Total, memory};
use crate::route::{Route, length_of};
use crate::search::{Query, overflows};
use crate::trace::{Candidates, Parents, ReversedPath, Times, Trail, walk_straight};
use crate::weights::{FromWeight, Graph};
use std::cell::RefCell;
use std::sync::Arc;

/// Cells are those of the whole grid.
pub(super) struct BlockTrail<'a> {
    pub plan: &'a Plan,
    /// Gives `None` for a block that was never solved, or cannot be opened.
    pub open: &'a dyn Fn(usize) -> Option<Arc<Block>>,
    /// The block in use, with its query for tracing.
    pub current: RefCell<Option<(Arc<Block>, Query)>>,
    /// The cell that others were last compared with, and its raw distance.
    pub plateau: std::cell::Cell<Option<(Cell, Option<Cost>)>>,
}

impl Trail for BlockTrail<'_> {
    /// Also `None` if the cell's block cannot be read.
    fn parents_of(&self, cell: Cell) -> Option<Parents> {
        let mut parents = self.at(cell, |window, query, cell| {
            let raw = window.raw(cell)?;
            let is_root = window
                .sources()
                .any(|(source, start, _)| (source, start) == (cell, raw));
            window.backtracker(query).parents(cell).filter(|_| !is_root)
        })?;
        parents.lower_link = self.tight_links(cell, false).next();
        Some(parents)
    }
    fn level_links(&self, cell: Cell) -> impl Iterator<Item = Step> {
        self.tight_links(cell, true)
    }
    fn is_level_with(&self, reached: Cell, other: Cell) -> bool {
        // The reached cell may be in a block far behind, so it is not read again.
        let known = self.plateau.get().filter(|&(cell, _)| cell == reached);
        let raw = known.map_or_else(|| self.raw(reached), |(_, raw)| raw);
        self.plateau.set(Some((reached, raw)));
        self.raw(other) == raw
    }
    fn place(&self, cell: Cell) -> usize {
        self.plan.shape().index(cell)
    }
    fn places(&self) -> usize {
        self.plan.shape().len()
    }
}

impl BlockTrail<'_> {
    /// Reads the window that owns a cell, given its number for that cell.
    fn at<T>(
        &self,
        cell: Cell,
        read: impl FnOnce(&Window, &Query, Cell) -> Option<T>,
    ) -> Option<T> {
        let mut current = self.current.borrow_mut();
        let owns = |window: &Window| window.owns(window.local(cell));
        if !current.as_ref().is_some_and(|it| owns(&it.0.window)) {
            *current = None;
            let block = (self.open)(self.plan.block_of(cell))?;
            let query = block.window.tracing_query();
            *current = Some((block, query)).filter(|it| owns(&it.0.window));
        }
        let (block, query) = current.as_ref()?;
        read(&block.window, query, block.window.local(cell))
    }

    fn raw(&self, cell: Cell) -> Option<Cost> {
        self.at(cell, |window, _, cell| window.raw(cell))
    }

    /// The links back from a cell to its level parents, or to its lower ones.
    fn tight_links(&self, cell: Cell, are_level: bool) -> impl Iterator<Item = Step> {
        let back = self.plan.query.back();
        back.links_from(cell).filter(move |&step| {
            let link = back.link(step).expect("it is a link");
            self.raw(cell)
                .zip(self.raw(link.to))
                .is_some_and(|(raw, before)| {
                    self.plan.after_link(before, link.cost) == raw && (before == raw) == are_level
                })
        })
    }

    /// The first of the cheapest `ends`.
    fn cheapest(&self, ends: &[Cell]) -> Option<Cell> {
        let reached = ends.iter().filter_map(|&end| Some((end, self.raw(end)?)));
        Some(reached.reduce(|a, b| if b.1 < a.1 { b } else { a })?.0)
    }

    pub fn route(&self, is_partial: bool) -> Result<Option<Route>, Error> {
        let (plan, query) = (self.plan, &self.plan.query);
        Error::refuse(query.is_towards, "a route goes from the sources")?;
        Error::refuse(
            query.model.is_any_angle,
            "a route at any angle cannot be found in blocks, though a field can",
        )?;
        let mut end = self.cheapest(&plan.goals);
        let reached_goal = end.is_some();
        if is_partial && !reached_goal {
            let ruler = Ruler::new(&query.model, &plan.rules, Some(&plan.layers));
            let mut reached = Candidates {
                ruler: &ruler,
                shape: plan.shape(),
                is_candidate: &mut |cell| self.raw(cell).is_some(),
                progress: &mut crate::search::Progress::new(None, 1),
            };
            end = self.cheapest(&reached.nearest(&plan.goals, None)?);
        }
        let Some(end) = end else { return Ok(None) };
        let source = match plan.sources[..] {
            [only] => Some(only.cell()),
            _ => None,
        };
        let ReversedPath {
            mut steps, source, ..
        } = walk_straight(self, query, end, source, Vec::new())?;
        self.raw(source).ok_or(Error::UNFINISHED)?;
        steps.reverse();
        let mut cells = memory::filled(steps.len() + 1, source)?;
        for (at, step) in steps.iter_mut().enumerate() {
            *step = query.back().reverse(*step);
            cells[at + 1] = query.ahead().after(cells[at], *step);
        }
        let times = match plan.is_exact() {
            true => Times::Exact(self.times(&cells, |time: u128| time as u64)?),
            false => Times::Float(self.times(&cells, |time: f64| time)?),
        };
        // Only a window knows of slopes and blocked moves.
        let is_plain = self.at(end, |_, query, _| {
            Some(query.ahead().compass != Compass::None)
        });
        let is_compass = query.ahead().compass != Compass::None && is_plain == Some(true);
        Ok(Some(Route {
            length: length_of(query.ahead(), is_compass, &cells, &steps),
            lattice: query.model.lattice,
            points: None,
            cells,
            times,
            reached_goal,
            goal: plan.goals.iter().position(|&goal| goal == end).unwrap_or(0),
        }))
    }

    /// The cost so far at each cell of a route. Where several steps join two cells, the cheapest counts.
    fn times<T: Total + FromWeight, U>(
        &self,
        cells: &[Cell],
        narrow: impl Fn(T) -> U,
    ) -> Result<Vec<U>, Error> {
        let (table, mut times, mut total) = (self.plan.query.ahead(), Vec::new(), T::ZERO);
        times.try_reserve_exact(cells.len())?;
        for (at, &to) in cells.iter().enumerate() {
            let from = cells[at.saturating_sub(1)];
            let cost = self.at(from, |window, query, here| {
                let graph = Graph::new(query.ahead(), &window.weights);
                let joining = table.steps_from(from);
                let joining = joining.filter(|&step| table.target(from, step) == Some(to));
                let costs = joining.map(|step| match table.link(step) {
                    Some(link) => T::from_cost(link.cost),
                    None => graph.cost(here, step, graph.table.after(here, step)),
                });
                Some(match at {
                    0 if query.model.charge_start => graph.number(here),
                    0 => T::ZERO,
                    _ => costs.fold(T::UNREACHED, T::min),
                })
            });
            total = total.plus(cost.ok_or(Error::UNFINISHED)?);
            if overflows(total.to_cost()) {
                return Err(Error::Overflow);
            }
            times.push(narrow(total));
        }
        Ok(times)
    }
}
