//! The parents of a cell, by the distances and the weights around it.

use super::across::{dithered, way_into};
use crate::model::{COMPASS, Cell, Compass, Step, Total};
use crate::search::{DistanceTable, Page, Query, Way};
use crate::simd::{Arithmetic, Lane, each_bit};
use crate::weights::Graph;

/// Sets of moves of the table that leads back to the seeds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parents {
    /// Tight steps from a lower distance.
    pub lower: u32,
    /// Tight steps from the same distance: they are free, or lost in rounding.
    pub level: u32,
    /// Steps from a lower distance that are tight but for the order of rounding, or quite.
    pub near: u32,
    /// Those of them that cross even ground, if all the tight ones do.
    pub rounded: u32,
    /// A tight link from a lower distance, if no move is.
    pub lower_link: Option<Step>,
}

impl Parents {
    /// Whether no step leads to a lower distance.
    pub fn is_on_plateau(&self) -> bool {
        self.lower == 0 && self.lower_link.is_none()
    }
}

/// A finished search, in the width that it ran in.
pub(super) struct Tracer<'a, P: Page> {
    pub distances: DistanceTable<'a, P>,
    /// With the steps that lead back to the seeds.
    pub graph: Graph<'a>,
    pub query: &'a Query,
    pub highest_seed: P::Total,
    /// Distances are [prepaid](Query::is_prepaid) and some cells are free. Equal distances then do
    /// not mean equal costs, and only a parent's weight tells whether it is level.
    pub hides_plateaus: bool,
    minds_rounding: bool,
    compass: Compass,
}

/// The sets from which [`Parents`] are made.
#[derive(Default)]
struct Tally {
    lower: u32,
    tight: u32,
    nearly_tight: u32,
    even: u32,
}

impl Tally {
    #[inline(always)]
    fn add<T: Total>(&mut self, index: usize, [before, cost, distance]: [T; 3], is_even: bool) {
        let after = before.plus(cost);
        self.lower |= u32::from(before < distance) << index;
        self.tight |= u32::from(after == distance) << index;
        self.nearly_tight |= u32::from(after <= distance.with_rounding().min(T::TOO_DEAR)) << index;
        self.even |= u32::from(is_even) << index;
    }
}

impl<'a, P: Page> Tracer<'a, P> {
    pub fn new(distances: DistanceTable<'a, P>, graph: Graph<'a>, query: &'a Query) -> Self {
        Self {
            distances,
            graph: graph.with_table(query.back()),
            query,
            highest_seed: Total::from_cost(query.highest_seed),
            hides_plateaus: query.is_prepaid() && query.range.least == 0.0,
            minds_rounding: query.minds_rounding(),
            compass: query.compass(),
        }
    }

    /// The seed at a cell, unless a route from elsewhere undercuts it.
    #[inline(always)]
    pub fn root(&self, cell: Cell, distance: P::Total) -> Option<usize> {
        if distance > self.highest_seed {
            return None;
        }
        self.query
            .seed_at(cell)
            .filter(|&seed| distance == Total::from_cost(self.query.seeds[seed].raw))
    }

    /// The parents of a reached cell that is not a [root](Self::root).
    #[inline(always)]
    pub fn parents(&self, cell: Cell, distance: P::Total) -> Parents {
        if !self.query.is_node_weighted {
            return self.parents_by_cost(cell, distance);
        }
        // One cost serves all four steps, so the tight ones come from the lowest neighbours.
        let (tight, is_level) = self.distances.lowest(cell);
        let level = match (self.hides_plateaus, is_level) {
            (true, _) => self.moves_to_free_cells(cell, tight),
            (false, true) => tight,
            (false, false) => 0,
        };
        let lower = tight & !level;
        Parents {
            lower,
            level,
            near: lower,
            ..Parents::default()
        }
    }

    /// If moves go at any angle, the way by which a reached cell got its cost from lower neighbours.
    #[inline(always)]
    pub fn way_into(&self, cell: Cell) -> Option<Way> {
        let distance_of = |cell| self.distances.get(cell).to_cost().to_f64();
        (P::IS_FLOAT && self.query.model.is_any_angle)
            .then(|| way_into(self.graph, cell, distance_of))?
    }

    /// Those of some compass moves to open cells that lead to free ones.
    #[inline(never)]
    fn moves_to_free_cells(&self, cell: Cell, moves: u32) -> u32 {
        let around = self.graph.around(cell);
        let is_free = |&index: &usize| around.weight::<P::Total>(COMPASS[index % 4]) == Total::ZERO;
        each_bit(moves)
            .filter(is_free)
            .fold(0, |free, index| free | 1 << index)
    }

    /// What the distance of a reached cell holds beyond the cost of getting there, where that matters.
    #[inline(always)]
    pub fn prepaid(&self, cell: Cell) -> P::Total {
        if !self.hides_plateaus {
            return Total::ZERO;
        }
        let weight = self.graph.number(cell);
        self.graph.table.compass_cost(0, weight, weight)
    }

    #[inline(never)]
    fn parents_by_cost(&self, cell: Cell, distance: P::Total) -> Parents {
        if let Some(way) = self.way_into(cell) {
            let lower = 1 << dithered(way, self.query, cell);
            return Parents {
                lower,
                near: lower,
                ..Parents::default()
            };
        }
        let tally = match self.compass {
            Compass::Four => self.tally_compass::<4>(cell, distance),
            Compass::Eight => self.tally_compass::<8>(cell, distance),
            _ => self.tally(cell, distance),
        };
        let lower = tally.tight & tally.lower;
        let is_even = self.minds_rounding && lower != 0 && lower & !tally.even == 0;
        let has_links = lower == 0 && !self.graph.table.links.is_empty();
        Parents {
            lower,
            near: if self.minds_rounding {
                tally.nearly_tight & tally.lower
            } else {
                lower
            },
            level: tally.tight & !tally.lower,
            rounded: if is_even {
                tally.nearly_tight & tally.lower & tally.even
            } else {
                0
            },
            lower_link: has_links
                .then(|| self.tight_links(cell, distance, true).next())
                .flatten(),
        }
    }

    #[inline(always)]
    fn tally_compass<const MOVES: usize>(&self, cell: Cell, distance: P::Total) -> Tally {
        let (table, around, mut tally) =
            (self.graph.table, self.graph.around(cell), Tally::default());
        let (before, mut nearer) = (self.distances.neighbours::<MOVES>(cell), 0);
        for (index, &before) in before.iter().enumerate() {
            nearer |= u32::from(before <= distance) << index;
        }
        let weight: P::Total = around.weight((0, 0));
        for index in each_bit(nearer) {
            let (before, other) = (before[index % MOVES], around.weight(COMPASS[index % MOVES]));
            let cost = table.compass_cost(index, weight, other);
            if before.plus(cost) <= distance.with_rounding()
                && table.rule(index).may_pass(|passed| around.is_open(passed))
            {
                tally.add(index, [before, cost, distance], weight == other);
            }
        }
        tally
    }

    fn tally(&self, cell: Cell, distance: P::Total) -> Tally {
        let (table, mut tally) = (self.graph.table, Tally::default());
        let weight: P::Total = self.graph.number(cell);
        for index in 0..table.moves.len() {
            let Some(parent) = table.target(cell, index as Step) else {
                continue;
            };
            let before = self.distances.get(parent);
            if before <= distance {
                let cost = self.graph.cost(cell, index as Step, parent);
                tally.add(
                    index,
                    [before, cost, distance],
                    weight == self.graph.number(parent),
                );
            }
        }
        tally
    }

    /// The tight links from a lower distance, or from the same.
    pub fn tight_links(
        &self,
        cell: Cell,
        distance: P::Total,
        from_lower: bool,
    ) -> impl Iterator<Item = Step> {
        self.graph.table.links_from(cell).filter(move |&step| {
            let parent = self.graph.table.after(cell, step);
            let before = self.distances.get(parent);
            let cost: P::Total = self.graph.cost(cell, step, parent);
            before < Lane::UNREACHED
                && before.plus(cost) == distance
                && (before < distance) == from_lower
        })
    }

    /// The steps to the level parents of a reached cell that is not a root.
    #[inline(always)]
    pub fn level_steps(&self, cell: Cell) -> impl Iterator<Item = Step> {
        let distance = self.distances.get(cell);
        let moves = each_bit(self.parents(cell, distance).level).map(|index| index as Step);
        moves.chain(self.tight_links(cell, distance, false))
    }
}
