//! Tracing a route back through the blocks, by the choices that a [`Backtracker`] makes.
//!
//! [`Backtracker`]: crate::trace::Backtracker

use super::block::Block;
use super::plan::Plan;
use super::window::Window;
use crate::model::{Cell, Cost, Error, Ruler, Step, Total, memory};
use crate::route::{Route, length_of};
use crate::search::{Query, overflows};
use crate::trace::{Parents, Plateau, PlateauSearch, StraightLine, Times, nearest_cells};
use crate::weights::{FromWeight, Graph};
use std::cell::RefCell;
use std::sync::Arc;

/// Cells are those of the whole grid.
pub(super) struct Walker<'a> {
    pub plan: &'a Plan,
    pub is_swapped: bool,
    /// Gives `None` for a block that was never solved, or cannot be opened.
    pub open: &'a dyn Fn(usize) -> Option<Arc<Block>>,
    /// The block in use, with its query for tracing.
    pub current: RefCell<Option<(Arc<Block>, Query)>>,
}

/// The cells that have one raw distance.
struct Level<'a>(&'a Walker<'a>, Cost);

impl Plateau for Level<'_> {
    fn level_moves(&self, cell: Cell) -> Option<u32> {
        let parents = self.0.parents(cell)?;
        parents.is_on_plateau().then_some(parents.level)
    }
    fn level_links(&self, cell: Cell) -> impl Iterator<Item = Step> {
        self.0.tight_links(cell, self.1, true)
    }
    fn may_contain(&self, cell: Cell) -> bool {
        self.0.raw(cell) == Some(self.1)
    }
    fn place(&self, cell: Cell) -> usize {
        self.0.plan.shape().index(cell)
    }
    fn places(&self) -> usize {
        self.0.plan.shape().len()
    }
}

const LOST: Error = Error::Rules {
    reason: "a route can be traced only through the blocks as a schedule left them",
};

impl Walker<'_> {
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

    /// `None` at a source that nothing undercuts.
    fn parents(&self, cell: Cell) -> Option<Parents> {
        let (raw, mut parents) = self.at(cell, |window, query, cell| {
            let raw = window.raw(cell)?;
            let is_root = window.sources().any(|it| (it.0, it.1) == (cell, raw));
            (!is_root).then(|| (raw, window.parents(query, self.is_swapped, cell)))
        })?;
        parents.lower_link = self.tight_links(cell, raw, false).next();
        Some(parents)
    }

    fn tight_links(&self, cell: Cell, raw: Cost, are_level: bool) -> impl Iterator<Item = Step> {
        let back = self.plan.query.back();
        back.links_from(cell).filter(move |&step| {
            let link = back.link(step).expect("it is a link");
            self.raw(link.to).is_some_and(|before| {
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
        let mut end = self.cheapest(&plan.goals);
        let reached_goal = end.is_some();
        if is_partial && !reached_goal {
            let ruler = Ruler::new(&query.model, &plan.rules, Some(&plan.layers));
            let is_reached = |cell| self.raw(cell).is_some();
            let nearest = nearest_cells(&ruler, plan.shape(), &plan.goals, None, &is_reached)?;
            end = self.cheapest(&nearest);
        }
        let Some(end) = end else { return Ok(None) };
        let source = match plan.sources[..] {
            [only] => only.cell(),
            _ => self.walk(end, None)?.1,
        };
        let (mut steps, source) = self.walk(end, Some(StraightLine { source, end }))?;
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
        let is_plain = self.at(end, |_, query, _| Some(query.ahead().compass != 0));
        let is_compass = query.ahead().compass != 0 && is_plain == Some(true);
        Ok(Some(Route {
            length: length_of(query.ahead(), is_compass, &cells, &steps),
            lattice: query.model.lattice,
            cells,
            times,
            reached_goal,
        }))
    }

    /// The steps back from a cell, and the source that they end at.
    fn walk(&self, end: Cell, line: Option<StraightLine>) -> Result<(Vec<Step>, Cell), Error> {
        let (query, back) = (&self.plan.query, self.plan.query.back());
        let (mut cell, mut steps, mut plateaus) = (end, Vec::new(), PlateauSearch::default());
        while let Some(parents) = self.parents(cell) {
            let step = match (parents.lower, line, parents.lower_link) {
                (0, _, Some(link)) => link,
                (0, _, None) => {
                    let level = Level(self, self.raw(cell).ok_or(LOST)?);
                    cell = (plateaus.cross(query, &level, line, cell, &mut steps)?).ok_or(LOST)?;
                    continue;
                }
                (moves, Some(line), _) => line.choose(back, cell, moves | parents.rounded),
                (moves, None, _) => moves.trailing_zeros(),
            };
            memory::push(&mut steps, step)?;
            cell = back.after(cell, step);
        }
        self.raw(cell).map(|_| (steps, cell)).ok_or(LOST)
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
            total = total.plus(cost.ok_or(LOST)?);
            if overflows(total.to_cost()) {
                return Err(Error::Overflow);
            }
            times.push(narrow(total));
        }
        Ok(times)
    }
}
