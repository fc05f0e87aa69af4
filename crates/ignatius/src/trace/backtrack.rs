//! Tracing the distances of a search that are all in memory.

use super::across::direction_of;
use super::headed::HeadedTracer;
use super::heading::straightest_of;
use super::line::StraightLine;
use super::parents::{Parents, Tracer};
use super::walk::{Guide, ReversedPath, Trail, Walker, walk, walk_straight};
use crate::model::{COMPASS, Cell, Error, Step, Total, TurnCosts, count_work, memory};
use crate::search::{Distances, Page, Query, with_table};
use crate::simd::{AREA, Arithmetic, Lane};
use crate::weights::Graph;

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

impl<'a> Backtracker<'a> {
    /// What traces the search, if turns count.
    pub(super) fn headed(self) -> Option<HeadedTracer<'a>> {
        HeadedTracer::new(self.distances, self.graph, self.query)
    }

    /// Traces a cell back to a seed, keeping close to the line between it and `source`. With no
    /// source given, one is found first. `steps` is memory to use.
    pub fn straight(
        self,
        end: Cell,
        source: Option<Cell>,
        steps: Vec<Step>,
    ) -> Result<ReversedPath, Error> {
        self.trace(end, source, None, steps)
    }

    /// [`Self::straight`], with a guide across large plateaus.
    pub fn guided(
        self,
        end: Cell,
        source: Option<Cell>,
        guide: Guide<'_>,
    ) -> Result<ReversedPath, Error> {
        self.trace(end, source, Some(guide), Vec::new())
    }

    fn trace(
        self,
        end: Cell,
        source: Option<Cell>,
        guide: Option<Guide<'_>>,
        steps: Vec<Step>,
    ) -> Result<ReversedPath, Error> {
        if let Some(tracer) = self.headed() {
            return tracer.path(end, source);
        }
        let source = match &self.query.seeds[..] {
            [only] => Some(only.cell),
            _ => source,
        };
        with_tracer!(self, tracer => walk_straight(&tracer, self.query, end, source, guide, steps))
    }

    /// See [`HeadedTracer::turns_at`]. `None` if turns are free.
    pub fn turns_at(self, cell: Cell) -> Option<TurnCosts> {
        Some(self.headed()?.turns_at(cell))
    }

    /// See [`HeadedTracer::path_leaving`].
    pub fn leaving(
        self,
        end: Cell,
        heading: Option<usize>,
    ) -> Result<(ReversedPath, Option<usize>), Error> {
        (self.headed().expect("turns count")).path_leaving(end, heading, None)
    }

    /// Goes on with a walk until the `work` is used up, and takes from that what it did. The search must go
    /// [by steps](crate::model::Model::goes_by_steps).
    pub fn walk_slice(self, walker: &mut Walker, work: &mut i64) -> Result<(), Error> {
        // A node-weighted search has a short loop of its own.
        let step_units = if self.query.is_node_weighted { 5 } else { 40 };
        while *work > 0 && !walker.is_over {
            let most = usize::try_from((*work as u64).div_ceil(step_units)).unwrap_or(usize::MAX);
            let taken = with_tracer!(self, tracer => walker.advance(&tracer, self.query, most))?;
            *work -= (taken as u64 * step_units) as i64;
        }
        Ok(())
    }

    /// Traces a cell back to a seed, taking the first tight move each time.
    pub fn in_order(self, end: Cell) -> Result<ReversedPath, Error> {
        if let Some(tracer) = self.headed() {
            return tracer.path(end, None);
        }
        with_tracer!(self, tracer => walk(&tracer, self.query, end, None, None, Vec::new()))
    }

    /// Of a reached cell, or `None` at a seed that nothing undercuts.
    pub fn parents(self, cell: Cell) -> Option<Parents> {
        with_tracer!(self, tracer => tracer.parents_of(cell))
    }

    /// The step that a unit takes from a cell, if that can be told without the [`Forest`](super::Forest).
    pub fn next_step(self, cell: Cell) -> Option<Option<Step>> {
        match (self.descent(cell), &self.query.seeds[..]) {
            (Descent::Root, _) => Some(None),
            (Descent::By { first, moves }, _) if moves.count_ones() < 2 => Some(Some(first)),
            (Descent::By { moves, .. }, [only]) => Some(Some(straightest_of(
                self.query.back(),
                cell,
                only.cell,
                moves,
            ))),
            _ => None,
        }
    }

    /// The step that the [`Forest`](super::Forest) has for a cell of a plateau, unless finding it would take
    /// more `cells` than are left.
    pub fn step_off_plateau(self, cell: Cell, cells: &mut usize) -> Result<Option<Step>, Error> {
        with_tracer!(self, tracer => tracer.step_to_exit(cell, cells))
    }

    /// With moves at any angle, the rows and columns from a reached cell to the point that its cost came from.
    pub fn direction(self, cell: Cell) -> Option<[f64; 2]> {
        with_tracer!(self, tracer => tracer.way_into(cell)).map(direction_of)
    }

    /// See [`Descent`].
    pub fn descent(self, cell: Cell) -> Descent {
        let Some(parents) = self.parents(cell) else {
            return Descent::Root;
        };
        match (parents.lower, parents.lower_link) {
            (0, None) => Descent::OnPlateau,
            (0, Some(first)) => Descent::By { first, moves: 0 },
            (lower, _) => Descent::By {
                first: lower.trailing_zeros(),
                // In a volume there is no rule for the straightest of several.
                moves: if self.graph.table.volume().is_some() {
                    0
                } else {
                    parents.near
                },
            },
        }
    }
}

/// The way from a reached cell to its parent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Descent {
    /// It has none: it is a seed.
    Root,
    /// It has a lower parent.
    By {
        /// The first step to one, which leads to the cell's nearest source.
        first: Step,
        /// A bit for each move that is as good.
        moves: u32,
    },
    /// Only the [`Forest`](super::Forest) knows.
    OnPlateau,
}

impl<P: Page> Trail for Tracer<'_, P> {
    #[inline(always)]
    fn parents_of(&self, cell: Cell) -> Option<Parents> {
        let distance = self.distances.get(cell);
        self.root(cell, distance)
            .is_none()
            .then(|| self.parents(cell, distance))
    }

    fn level_links(&self, cell: Cell) -> impl Iterator<Item = Step> {
        self.tight_links(cell, self.distances.get(cell), false)
    }

    #[inline(always)]
    fn is_level_with(&self, reached: Cell, other: Cell) -> bool {
        let (own, others) = (self.distances.get(reached), self.distances.get(other));
        others < Lane::UNREACHED
            && own.plus(self.prepaid(other)) == others.plus(self.prepaid(reached))
    }

    #[inline(always)]
    fn place(&self, cell: Cell) -> usize {
        self.distances.place(cell)
    }

    fn places(&self) -> usize {
        self.distances.places()
    }

    #[inline(always)]
    fn hurry(
        &self,
        cell: Cell,
        line: Option<StraightLine>,
        steps: &mut Vec<Step>,
        most: usize,
    ) -> Result<Cell, Error> {
        if P::IS_FLOAT && self.query.model.is_any_angle && line.is_some() {
            return self.follow_line(cell, steps);
        }
        match self.query.is_node_weighted && !self.hides_plateaus {
            true => self.descend(cell, line, steps, most),
            false => Ok(cell),
        }
    }
}

impl<P: Page> Tracer<'_, P> {
    /// With moves at any angle: goes straight down the field, and steps into the cells that the line passes.
    /// It stops at a seed, at a link, or where the ground is level.
    #[inline(never)]
    fn follow_line(&self, mut cell: Cell, steps: &mut Vec<Step>) -> Result<Cell, Error> {
        let table = self.graph.table;
        // Where the line is, from the cell's centre.
        let mut aside = [0.0; 2];
        while self.root(cell, self.distances.get(cell)).is_none()
            && let Some(way) = self.way_into(cell)
        {
            let direction = direction_of(way);
            let beyond = |step: Step| {
                let (down, right) = COMPASS[step as usize];
                [
                    aside[0] + direction[0] - down as f64,
                    aside[1] + direction[1] - right as f64,
                ]
            };
            let [one, other] = way
                .steps
                .map(|step| beyond(step).map(f64::abs).iter().sum::<f64>());
            let step = way.steps[usize::from(other < one)];
            aside = beyond(step).map(|part| part.clamp(-0.5, 0.5));
            memory::push(steps, step)?;
            cell = table.after(cell, step);
        }
        Ok(cell)
    }

    /// The short loop of a node-weighted search: takes the steps that [`walk`] would, until
    /// a seed could be near or the ground is level. Returns where it stopped.
    #[inline(never)]
    fn descend(
        &self,
        mut cell: Cell,
        line: Option<StraightLine>,
        steps: &mut Vec<Step>,
        most: usize,
    ) -> Result<Cell, Error> {
        /// The most steps between two looks at how far the seeds are.
        const STRETCH: u64 = 1 << 12;
        /// The work of one step.
        const DESCENT_UNITS: u64 = 8;
        let table = self.graph.table;
        let dearest = Ord::max(self.query.dearest_step as u64, 1);
        // Most node-weighted searches that have left 16-bit lanes did so in corridors.
        let follows_corridors =
            size_of::<P>() >= AREA * size_of::<i32>() && self.distances.flat().is_none();
        loop {
            // No step falls by more than the dearest, so this many cannot pass a seed.
            let above =
                self.distances.get(cell).to_cost().floor() - self.query.highest_seed.floor();
            let safe_steps =
                Ord::min(u64::try_from(above).unwrap_or(0).div_ceil(dearest), STRETCH) as usize;
            let safe_steps = safe_steps.min(most.saturating_sub(steps.len()));
            if safe_steps == 0 {
                return Ok(cell);
            }
            count_work(DESCENT_UNITS * safe_steps as u64)?;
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
