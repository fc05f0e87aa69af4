//! Of all the cheapest routes, one with the fewest turns.
//!
//! The cheapest routes are the chains of tight steps. A breadth-first search goes back along them a
//! whole straight leg at a time, so it meets the cells in the order of the legs that they need. Each
//! cell is left once in each direction.

use super::backtrack::{Backtracker, with_tracer};
use super::parents::Tracer;
use super::walk::ReversedPath;
use crate::model::{Cell, Error, MAX_MOVES, Progress, Step, Total, memory};
use crate::search::{Page, with_table};
use crate::simd::{Arithmetic, Lane};

/// The work of trying one step.
const STEP_UNITS: u64 = 6;

/// A cell, and the straight leg by which the search first came to it.
#[derive(Clone, Copy)]
struct Leg {
    end: Cell,
    /// The position of the leg before. The ends that the search starts from have none.
    after: Option<u32>,
    /// An index into [`Headings`], or a link.
    heading: Step,
}

/// For each direction, the move that goes that way from a cell of an even, and of an odd, line. The
/// two differ among hexagons in offset coordinates.
struct Headings(Vec<[Step; 2]>);

impl Backtracker<'_> {
    /// Traces one of `ends`, which cost the same, back to a seed. A step counts as tight if it
    /// misses by no more than `tolerance` times the distance.
    pub fn fewest_turns(self, ends: &[Cell], tolerance: f64) -> Result<ReversedPath, Error> {
        with_tracer!(self, tracer => tracer.fewest_turns(ends, tolerance))
    }
}

impl<P: Page> Tracer<'_, P> {
    fn fewest_turns(&self, ends: &[Cell], tolerance: f64) -> Result<ReversedPath, Error> {
        let (table, places) = (self.graph.table, self.distances.places());
        let (headings, mut progress) = (self.headings(), Progress::new(None, places));
        let (mut is_met, mut left_by) = (
            memory::filled(places, false)?,
            memory::filled(places, 0u32)?,
        );
        let mut legs = Vec::new();
        // Notes a leg if its end is new, and tells whether that is a root.
        let mut meet = |legs: &mut Vec<Leg>, leg: Leg| -> Result<bool, Error> {
            if std::mem::replace(&mut is_met[self.distances.place(leg.end)], true) {
                return Ok(false);
            }
            memory::push(legs, leg)?;
            Ok(self.root(leg.end, self.distances.get(leg.end)).is_some())
        };
        for &end in ends {
            if meet(
                &mut legs,
                Leg {
                    end,
                    after: None,
                    heading: 0,
                },
            )? {
                return self.unwind(&headings, &legs);
            }
        }
        for index in 0.. {
            let (start, after) = (legs[index].end, Some(index as u32));
            for heading in (0..headings.0.len() as Step).chain(table.links_from(start)) {
                let (mut cell, is_link) = (start, table.link(heading).is_some());
                loop {
                    if !is_link {
                        let left_by = &mut left_by[self.distances.place(cell)];
                        if std::mem::replace(left_by, *left_by | 1 << heading) >> heading & 1 == 1 {
                            break;
                        }
                    }
                    progress.advance(STEP_UNITS, legs.len() as u64)?;
                    let step = self.step(&headings, cell, heading);
                    let Some(end) = self.tight_parent(cell, step, tolerance) else {
                        break;
                    };
                    if meet(
                        &mut legs,
                        Leg {
                            end,
                            after,
                            heading,
                        },
                    )? {
                        return self.unwind(&headings, &legs);
                    } else if is_link {
                        break;
                    }
                    cell = end;
                }
            }
        }
        unreachable!("tight steps lead from every reached cell to a root")
    }

    fn headings(&self) -> Headings {
        let (table, lattice) = (self.graph.table, self.query.model.lattice);
        let moves_at = |cell: Cell| {
            (0..)
                .zip(&table.moves)
                .filter(move |(_, known)| known.exists_at(cell))
                .map(move |(step, known)| (step, lattice.between(cell, cell.offset(known.offset))))
        };
        let pairs = moves_at(Cell::new(0, 0)).map(|(even, way)| {
            let odd = moves_at(Cell::new(1, 1)).find(|other| other.1 == way);
            [even, odd.expect("all cells have the same directions").0]
        });
        Headings(pairs.collect())
    }

    #[inline(always)]
    fn step(&self, headings: &Headings, cell: Cell, heading: Step) -> Step {
        if heading as usize >= MAX_MOVES {
            return heading;
        }
        let line = self.query.model.lattice.centre(cell).0;
        headings.0[heading as usize][line as usize % 2]
    }

    #[inline(always)]
    fn tight_parent(&self, cell: Cell, step: Step, tolerance: f64) -> Option<Cell> {
        let parent = self.graph.table.target(cell, step)?;
        let (before, distance) = (self.distances.get(parent), self.distances.get(cell));
        if before > distance {
            return None;
        }
        let after = before.plus(self.graph.cost(cell, step, parent));
        let slack = P::Total::from_f64(distance.to_cost().to_f64().abs() * tolerance);
        (after < Lane::UNREACHED && after <= distance.plus(slack)).then_some(parent)
    }

    /// The path whose last leg is the last of `legs`.
    fn unwind(&self, headings: &Headings, legs: &[Leg]) -> Result<ReversedPath, Error> {
        let (mut leg, mut steps) = (legs[legs.len() - 1], Vec::new());
        let source = leg.end;
        while let Some(after) = leg.after {
            let (before, done) = (legs[after as usize], steps.len());
            let mut cell = before.end;
            while cell != leg.end {
                let step = self.step(headings, cell, leg.heading);
                memory::push(&mut steps, step)?;
                cell = self.graph.table.after(cell, step);
            }
            steps[done..].reverse();
            leg = before;
        }
        steps.reverse();
        Ok(ReversedPath {
            end: leg.end,
            steps,
            source,
        })
    }
}
