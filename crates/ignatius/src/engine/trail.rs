//! The backtrack: tracing routes from a cell back to a seed, by the distances alone.
//!
//! A step is *tight* if the distance before it plus its cost is the distance after it. Every chain
//! of tight steps is a cheapest route. The choice among them depends only on the distances, which
//! all engines agree on, so the route does not depend on the engine.

use super::distances::{Table, with_table};
use super::plateau::Crossing;
use super::{Distances, Forest, Ground, Plan};
use crate::step::{Arithmetic, MOVES, Total, each_bit, step_cost};
use crate::weights::with_store;
use crate::{Cell, Error, memory};

/// A finished search, ready to be traced.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'a> {
    pub(super) distances: &'a Distances,
    pub(super) ground: &'a Ground,
    pub(super) plan: &'a Plan,
}

/// A route as it was traced: backwards.
pub(crate) struct Trace {
    pub end: Cell,
    /// The moves that lead from the end to the source.
    pub moves: Vec<u8>,
    pub source: Cell,
}

impl Trail<'_> {
    /// Traces a cell back to a seed, keeping close to the line between it and `source`. With no
    /// source given, one is found first.
    pub fn straight(self, end: Cell, source: Option<Cell>) -> Result<Trace, Error> {
        with_table!(self.distances, table => {
            let tracer = Tracer::new(self, table);
            let source = match source.or(tracer.only_seed) {
                Some(source) => source,
                None => tracer.walk(end, None)?.source,
            };
            tracer.walk(end, Some(Line { source, end }))
        })
    }

    /// Traces a cell back to a seed, taking the first tight move each time.
    pub fn in_order(self, end: Cell) -> Result<Trace, Error> {
        with_table!(self.distances, table => Tracer::new(self, table).walk(end, None))
    }

    /// The move from a cell to its parent, or `Some(None)` at a seed. `None` on a plateau, where
    /// only the [`Forest`] knows.
    pub fn descent(self, cell: Cell) -> Option<Option<usize>> {
        with_table!(self.distances, table => Tracer::new(self, table).descent(cell))
    }

    pub fn forest(self) -> Result<Forest, Error> {
        with_table!(self.distances, table => Forest::new(&Tracer::new(self, table), self.distances))
    }
}

/// The straight line between a route's ends.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub source: Cell,
    pub end: Cell,
}

impl Line {
    /// Of a set of moves from `cell`, the one that lands nearest the line, then nearest its source.
    #[inline(always)]
    pub fn choose(self, cell: Cell, moves: u8) -> usize {
        if moves & (moves - 1) == 0 {
            return moves.trailing_zeros() as usize;
        }
        let from_source = |cell: Cell| {
            (
                cell.row as i64 - self.source.row as i64,
                cell.col as i64 - self.source.col as i64,
            )
        };
        let (down, right) = from_source(self.end);
        let (row, col) = from_source(cell);
        let mut best = u128::MAX;
        for direction in each_bit(moves) {
            let (row, col) = (
                row + MOVES[direction].0 as i64,
                col + MOVES[direction].1 as i64,
            );
            let (aside, away) = (
                (row * right - col * down).unsigned_abs(),
                (row * row + col * col) as u64,
            );
            best = best.min(u128::from(aside) << 64 | u128::from(away << 3 | direction as u64));
        }
        best as usize % 8
    }
}

/// The moves from a cell to the neighbours that a cheapest route can reach it from, as bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Parents {
    /// Tight steps from a lower distance.
    pub lower: u8,
    /// Tight steps from the same distance: they are free, or lost in rounding.
    pub level: u8,
    /// Steps across even ground that would be tight but for the order of rounding.
    rounded: u8,
}

pub(super) struct Tracer<'a, D: Table> {
    pub table: D,
    pub ground: &'a Ground,
    pub plan: &'a Plan,
    factors: [D::Value; 8],
    highest_seed: D::Value,
    only_seed: Option<Cell>,
    /// Whether steps of different lengths make a float sum depend on their order.
    minds_rounding: bool,
}

impl<'a, D: Table> Tracer<'a, D> {
    fn new(Trail { ground, plan, .. }: Trail<'a>, table: D) -> Self {
        Self {
            table,
            ground,
            plan,
            factors: plan.model.factors(),
            highest_seed: Total::from_cost(plan.highest_seed),
            only_seed: if let [only] = plan.seeds[..] {
                Some(only.cell)
            } else {
                None
            },
            minds_rounding: !plan.whole && !plan.model.has_one_length(),
        }
    }

    /// The seed at a cell, unless a route from elsewhere undercuts it.
    #[inline(always)]
    pub fn root(&self, cell: Cell, distance: D::Value) -> Option<usize> {
        if distance > self.highest_seed {
            return None;
        }
        self.plan
            .seed_at(cell)
            .filter(|&seed| distance == Total::from_cost(self.plan.seeds[seed].raw))
    }

    #[inline(always)]
    fn weight(&self, index: usize) -> D::Value {
        with_store!(self.ground.weights(), store => Total::from_weight(store.values[index]))
    }

    #[inline(always)]
    fn distance(&self, cell: Cell) -> D::Value {
        if self.ground.contains(cell) {
            self.table.get(cell)
        } else {
            Total::FAR
        }
    }

    /// The parents of a cell that is not a [root](Self::root).
    #[inline(always)]
    pub fn parents(&self, cell: Cell, distance: D::Value) -> Parents {
        let mut parents = Parents::default();
        if self.plan.simple {
            // One cost serves all four steps, so the tight ones come from the lowest neighbours.
            let (least, moves) = self.table.lowest(self.ground, cell);
            *(if least == distance {
                &mut parents.level
            } else {
                &mut parents.lower
            }) = moves;
            return parents;
        }
        let (model, spot) = (&self.plan.model, self.ground.locate(cell));
        let entered = self.weight(spot.index((0, 0)));
        let (mut candidates, mut before) = (0, [distance; 8]);
        for (direction, &offset) in MOVES[..model.moves].iter().enumerate() {
            before[direction] = self.distance(cell.offset(offset));
            candidates |= u8::from(before[direction] <= distance) << direction;
        }
        let is_open = |offset| with_store!(self.ground.weights(), store => store.open(spot.index(offset)).is_some());
        let (mut even, mut near) = (0, 0);
        for direction in each_bit(candidates) {
            let left = self.weight(spot.index(MOVES[direction]));
            let after = before[direction].plus(step_cost(
                model.charge,
                left,
                entered,
                self.factors[direction],
            ));
            if after <= distance.with_rounding() && model.passes(direction, is_open) {
                let (is_lower, is_tight) = (before[direction] < distance, after == distance);
                parents.lower |= u8::from(is_tight & is_lower) << direction;
                parents.level |= u8::from(is_tight & !is_lower) << direction;
                near |= u8::from(is_lower) << direction;
                even |= u8::from(left == entered) << direction;
            }
        }
        if self.minds_rounding && parents.lower != 0 && parents.lower & !even == 0 {
            parents.rounded = near & even;
        }
        parents
    }

    pub fn descent(&self, cell: Cell) -> Option<Option<usize>> {
        let distance = self.table.get(cell);
        if self.root(cell, distance).is_some() {
            return Some(None);
        }
        match (self.parents(cell, distance).lower, self.only_seed) {
            (0, _) => None,
            (moves, Some(source)) => Some(Some(
                Line {
                    source,
                    end: source,
                }
                .choose(cell, moves),
            )),
            (moves, None) => Some(each_bit(moves).next()),
        }
    }

    fn walk(&self, end: Cell, line: Option<Line>) -> Result<Trace, Error> {
        if self.plan.simple {
            self.walk_as::<true>(end, line)
        } else {
            self.walk_as::<false>(end, line)
        }
    }

    /// `SIMPLE` repeats [`Plan::simple`], so that its short loop is compiled by itself.
    #[inline(never)]
    fn walk_as<const SIMPLE: bool>(&self, end: Cell, line: Option<Line>) -> Result<Trace, Error> {
        let mut moves = Vec::new();
        let seed = self.plan.seeds[0].cell;
        moves.try_reserve(
            (seed.row.abs_diff(end.row) + seed.col.abs_diff(end.col)).min(1 << 12) * 2,
        )?;
        let (mut cell, mut distance, mut crossing) =
            (end, self.table.get(end), Crossing::default());
        while self.root(cell, distance).is_none() {
            let choices = if SIMPLE {
                let (least, choices) = self.table.lowest(self.ground, cell);
                if std::mem::replace(&mut distance, least) == least {
                    0
                } else {
                    choices
                }
            } else {
                let parents = self.parents(cell, distance);
                parents.lower | if line.is_some() { parents.rounded } else { 0 }
            };
            if choices == 0 {
                cell = crossing.cross(self, line, cell, &mut moves)?;
                continue;
            }
            let direction = match line {
                Some(line) => line.choose(cell, choices),
                None => choices.trailing_zeros() as usize,
            };
            memory::push(&mut moves, direction as u8)?;
            cell = cell.offset(MOVES[direction % 8]);
            (cell, distance) = if SIMPLE {
                self.table
                    .follow(cell, distance, self.highest_seed, &mut moves)?
            } else {
                (cell, self.table.get(cell))
            };
        }
        Ok(Trace {
            end,
            moves,
            source: cell,
        })
    }
}
