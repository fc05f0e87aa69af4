//! Tracing a route from a cell back to a seed.

use super::heading::straightest_of;
use super::line::StraightLine;
use super::parents::Tracer;
use super::plateau::{Plateau, PlateauSearch};
use crate::model::{COMPASS, Cell, Error, Step, Total, memory};
use crate::search::{Distances, Page, Query, with_table};
use crate::simd::AREA;
use crate::weights::Graph;

/// A route as it was traced: backwards.
pub(crate) struct ReversedPath {
    pub end: Cell,
    /// The steps of [`Query::back`] that lead from the end to the source.
    pub steps: Vec<Step>,
    pub source: Cell,
}

/// A finished search, ready to be traced.
#[derive(Clone, Copy)]
pub(crate) struct Backtracker<'a> {
    pub distances: &'a Distances,
    /// With any of the model's tables.
    pub graph: Graph<'a>,
    pub query: &'a Query,
}

/// Runs `$body` with `$tracer` bound to the typed [`Tracer`] of a [`Backtracker`].
macro_rules! with_tracer {
    ($backtracker:expr, $tracer:ident => $body:expr) => {{
        let Backtracker { distances, graph, query } = $backtracker;
        with_table!(distances, table => {
            let $tracer = Tracer::new(table, graph, query);
            $body
        })
    }};
}
pub(super) use with_tracer;

impl Backtracker<'_> {
    /// Traces a cell back to a seed, keeping close to the line between it and `source`. With no
    /// source given, one is found first.
    pub fn straight(self, end: Cell, source: Option<Cell>) -> Result<ReversedPath, Error> {
        with_tracer!(self, tracer => {
            let source = match source.or(tracer.only_seed()) {
                Some(source) => source,
                None => tracer.walk(end, None, Vec::new())?.source,
            };
            tracer.walk(end, Some(StraightLine { source, end }), Vec::new())
        })
    }

    /// As [`Self::straight`], in the memory of `steps`.
    pub fn straight_in(
        self,
        end: Cell,
        source: Cell,
        mut steps: Vec<Step>,
    ) -> Result<ReversedPath, Error> {
        steps.clear();
        with_tracer!(self, tracer => tracer.walk(end, Some(StraightLine { source, end }), steps))
    }

    /// Traces a cell back to a seed, taking the first tight move each time.
    pub fn in_order(self, end: Cell) -> Result<ReversedPath, Error> {
        with_tracer!(self, tracer => tracer.walk(end, None, Vec::new()))
    }

    /// The step that a unit takes from a cell, if that can be told without the [`Forest`](super::Forest).
    pub fn next_step(self, cell: Cell) -> Option<Option<Step>> {
        match (self.descent(cell), &self.query.seeds[..]) {
            (Descent::Root, _) => Some(None),
            (Descent::By(step, moves), _) if moves.count_ones() < 2 => Some(Some(step)),
            (Descent::By(_, moves), [only]) => Some(Some(straightest_of(
                self.query.back(),
                cell,
                only.cell,
                moves,
            ))),
            _ => None,
        }
    }

    /// See [`Descent`].
    pub fn descent(self, cell: Cell) -> Descent {
        with_tracer!(self, tracer => tracer.descent(cell))
    }
}

/// The way from a reached cell to its parent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Descent {
    /// It has none: it is a seed.
    Root,
    /// The first tight step, which leads to the cell's nearest source; and the moves that are as good.
    By(Step, u32),
    /// Only the [`Forest`](super::Forest) knows.
    OnPlateau,
}

/// The cells of a search that have one distance.
struct Level<'a, P: Page> {
    tracer: &'a Tracer<'a, P>,
    distance: P::Total,
}

impl<P: Page> Plateau for Level<'_, P> {
    #[inline(always)]
    fn level_moves(&self, cell: Cell) -> Option<u32> {
        if self.tracer.root(cell, self.distance).is_some() {
            return None;
        }
        let parents = self.tracer.parents(cell, self.distance);
        parents.is_on_plateau().then_some(parents.level)
    }
    fn level_links(&self, cell: Cell) -> impl Iterator<Item = Step> {
        self.tracer.tight_links(cell, self.distance, false)
    }
    #[inline(always)]
    fn may_contain(&self, cell: Cell) -> bool {
        self.tracer.distances.get(cell) == self.distance
    }
    #[inline(always)]
    fn place(&self, cell: Cell) -> usize {
        self.tracer.distances.place(cell)
    }
    fn places(&self) -> usize {
        self.tracer.distances.places()
    }
}

impl<P: Page> Tracer<'_, P> {
    pub(super) fn only_seed(&self) -> Option<Cell> {
        if let [only] = self.query.seeds[..] {
            Some(only.cell)
        } else {
            None
        }
    }

    pub(super) fn descent(&self, cell: Cell) -> Descent {
        let distance = self.distances.get(cell);
        if self.root(cell, distance).is_some() {
            return Descent::Root;
        }
        let parents = self.parents(cell, distance);
        match (parents.lower, parents.lower_link) {
            (0, None) => Descent::OnPlateau,
            (0, Some(link)) => Descent::By(link, 0),
            (moves, _) => Descent::By(moves.trailing_zeros(), parents.near),
        }
    }

    #[inline(never)]
    fn walk(
        &self,
        end: Cell,
        line: Option<StraightLine>,
        mut steps: Vec<Step>,
    ) -> Result<ReversedPath, Error> {
        let (back, seed) = (self.graph.table, self.query.seeds[0].cell);
        steps.try_reserve(
            (seed.row.abs_diff(end.row) + seed.col.abs_diff(end.col)).min(1 << 12) * 2,
        )?;
        let (mut cell, mut plateaus) = (end, PlateauSearch::default());
        loop {
            if self.query.is_node_weighted {
                cell = self.descend(cell, line, &mut steps)?;
            }
            let distance = self.distances.get(cell);
            if self.root(cell, distance).is_some() {
                return Ok(ReversedPath {
                    end,
                    steps,
                    source: cell,
                });
            }
            let parents = self.parents(cell, distance);
            let step = match (parents.lower, line, parents.lower_link) {
                (0, _, Some(link)) => link,
                (0, _, None) => {
                    let plateau = Level {
                        tracer: self,
                        distance,
                    };
                    let exit = plateaus.cross(self.query, &plateau, line, cell, &mut steps)?;
                    cell = exit.expect("every plateau has an exit");
                    continue;
                }
                (moves, Some(line), _) => line.choose(back, cell, moves | parents.rounded),
                (moves, None, _) => moves.trailing_zeros(),
            };
            memory::push(&mut steps, step)?;
            cell = back.after(cell, step);
        }
    }

    /// The short loop of a node-weighted search: takes the steps that [`Self::walk`] would, until
    /// a seed could be near or the ground is level. Returns where it stopped.
    #[inline(never)]
    fn descend(
        &self,
        mut cell: Cell,
        line: Option<StraightLine>,
        steps: &mut Vec<Step>,
    ) -> Result<Cell, Error> {
        let (table, dearest) = (self.graph.table, (self.query.dearest_step as u64).max(1));
        // Most node-weighted searches that have left 16-bit lanes did so in corridors.
        let follows_corridors = size_of::<P>() >= AREA * size_of::<i32>();
        loop {
            // So many steps cannot start from a cell that is as low as a seed.
            let above =
                self.distances.get(cell).to_cost().floor() - self.query.highest_seed.floor();
            let safe_steps = u64::try_from(above)
                .unwrap_or(0)
                .div_ceil(dearest)
                .min(1 << 12) as usize;
            if safe_steps == 0 {
                return Ok(cell);
            }
            steps.try_reserve(safe_steps)?;
            let end = steps.len() + safe_steps;
            while steps.len() < end {
                let (moves, is_level) = self.distances.lowest(cell);
                if is_level {
                    return Ok(cell);
                }
                let step = line.map_or(moves.trailing_zeros(), |line| {
                    line.choose(table, cell, moves)
                });
                steps.push(step);
                cell = cell.offset(COMPASS[step as usize % 4]);
                if follows_corridors {
                    cell = self
                        .distances
                        .follow_corridor(cell, end - steps.len(), steps);
                }
            }
        }
    }
}
