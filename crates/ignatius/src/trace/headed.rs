//! Tracing a search in which turns cost something.
//!
//! Where to go next depends on the heading there, so the trace runs over *states*: a cell with the heading
//! in which it is left, or with none. A depth-first search follows the tight steps back from a state. It
//! seldom has to turn back: only on free ground, where tight steps can go round in a circle.

use super::labels::NO_LABEL;
use super::walk::ReversedPath;
use crate::model::{Cell, Error, Step, TurnCosts, Turning, memory};
use crate::search::{Distances, Pages, Progress, Query, Square};
use crate::simd::AREA;
use crate::weights::Graph;
use std::collections::HashSet;

/// The work of finding a state's parent.
const STATE_UNITS: u64 = 60;
/// The label of a state that the present search has met.
const MET: u32 = NO_LABEL - 1;

#[derive(Clone, Copy)]
struct State {
    cell: Cell,
    /// With none, the state stands for the cell's least cost.
    heading: Option<usize>,
}

/// A state on the way back, and how many of its steps have been tried.
struct Frame {
    state: State,
    tried: usize,
    /// The last that was.
    step: Step,
}

/// What a search finds at a state that it comes to.
enum Meeting {
    New,
    /// It has been here before.
    Again,
    /// The way on from here is known to lead to this seed.
    Known(usize),
}

pub(super) struct HeadedTracer<'a> {
    distances: &'a Distances,
    graph: Graph<'a>,
    query: &'a Query,
    turning: &'a Turning,
    least: &'a [Square<f64>],
}

impl<'a> HeadedTracer<'a> {
    /// `None` if turns are free.
    pub fn new(distances: &'a Distances, graph: Graph<'a>, query: &'a Query) -> Option<Self> {
        let turning = query.model.turning.as_deref()?;
        let Pages::F64(least) = &distances.pages else {
            unreachable!("a search with turns runs in floats");
        };
        Some(Self {
            distances,
            graph,
            query,
            turning,
            least,
        })
    }

    /// The way back from a reached cell to any seed, or to `source`, which must be as near as any.
    pub fn path(&self, end: Cell, source: Option<Cell>) -> Result<ReversedPath, Error> {
        Ok(self.path_leaving(end, None, source)?.0)
    }

    /// The same for a traveller who goes on from `end` in a heading. It also gives the heading in which the
    /// seed is left.
    pub fn path_leaving(
        &self,
        end: Cell,
        heading: Option<usize>,
        source: Option<Cell>,
    ) -> Result<(ReversedPath, Option<usize>), Error> {
        let (mut met, mut frames) = (HashSet::new(), Vec::new());
        let mut meet = |state| {
            met.try_reserve(1)?;
            Ok(if met.insert(self.number(state)) {
                Meeting::New
            } else {
                Meeting::Again
            })
        };
        let seed = self.descend(State { cell: end, heading }, source, &mut frames, &mut meet)?;
        let first = frames.pop().and_then(|frame| frame.state.heading);
        let path = ReversedPath {
            end,
            steps: memory::collect(frames.iter().map(|frame| frame.step))?,
            source: self.query.seeds[seed].cell,
        };
        Ok((path, first))
    }

    /// How much more than its least cost it takes to be ready to leave a reached cell in each heading.
    pub fn turns_at(&self, cell: Cell) -> TurnCosts {
        let cost = |heading| self.cost(State { cell, heading });
        std::array::from_fn(|heading| match heading < self.turning.len() {
            true => cost(Some(heading)) - cost(None),
            false => f64::INFINITY,
        })
    }

    /// The position of each cell's seed, by place.
    pub fn labels(&self, progress: &mut Progress<'_>) -> Result<Vec<u32>, Error> {
        let Self {
            distances, query, ..
        } = *self;
        let (places, beyond_limit) = (self.least.len() * AREA, query.totals.beyond_limit());
        let mut labels = memory::filled(places, NO_LABEL)?;
        let has_several = query.seeds.len() > 1;
        let states = if has_several {
            places * (self.turning.len() + 1)
        } else {
            0
        };
        let mut of_states = memory::filled(states, NO_LABEL)?;
        let (mut met, mut frames) = (Vec::new(), Vec::new());
        for (place, label) in labels.iter_mut().enumerate() {
            if self.least[place / AREA].0[place % AREA] >= beyond_limit {
                continue;
            }
            *label = 0;
            if has_several {
                let mut meet = |state| {
                    let number = self.number(state);
                    Ok(match of_states[number] {
                        NO_LABEL => {
                            memory::push(&mut met, number)?;
                            of_states[number] = MET;
                            Meeting::New
                        }
                        MET => Meeting::Again,
                        seed => Meeting::Known(seed as usize),
                    })
                };
                let cell = distances.tiles.touched[place / AREA].cell(place % AREA);
                *label = self.descend(
                    State {
                        cell,
                        heading: None,
                    },
                    None,
                    &mut frames,
                    &mut meet,
                )? as u32;
            }
            progress.advance(1 + STATE_UNITS * met.len() as u64, (place / AREA) as u64)?;
            // A state that was a dead end leads round to the way that was found, so it has that seed too.
            met.drain(..).for_each(|number| of_states[number] = *label);
        }
        Ok(labels)
    }

    /// Searches back from a state until it comes to a seed, and leaves the way there in `frames`.
    fn descend(
        &self,
        end: State,
        source: Option<Cell>,
        frames: &mut Vec<Frame>,
        meet: &mut dyn FnMut(State) -> Result<Meeting, Error>,
    ) -> Result<usize, Error> {
        frames.clear();
        let mut next = Some(end);
        loop {
            match next
                .map(|state| meet(state).map(|meeting| (state, meeting)))
                .transpose()?
            {
                None => drop(frames.pop()),
                Some((_, Meeting::Known(seed))) => return Ok(seed),
                Some((_, Meeting::Again)) => {}
                Some((state, Meeting::New)) => {
                    memory::push(
                        frames,
                        Frame {
                            state,
                            tried: 0,
                            step: 0,
                        },
                    )?;
                    let is_wanted = source.is_none_or(|source| source == state.cell);
                    if let Some(seed) = self.root(state).filter(|_| is_wanted) {
                        return Ok(seed);
                    }
                }
            }
            next = self.next_parent(frames.last_mut().expect("tight steps lead to a seed"));
        }
    }

    /// The seed whose start gives a state its cost.
    fn root(&self, state: State) -> Option<usize> {
        let query = self.query;
        query.seed_at(state.cell).filter(|&seed| {
            let turns = query.turns_from(self.turning, state.cell);
            let turn = state.heading.map_or(0.0, |heading| turns[heading]);
            query.seeds[seed].raw.to_f64() + turn == self.cost(state)
        })
    }

    /// The next of a state's parents: first one from which it goes straight on, and then all in order.
    fn next_parent(&self, frame: &mut Frame) -> Option<State> {
        let Self { graph, query, .. } = *self;
        let (ahead, back, State { cell, heading }) = (query.ahead(), query.back(), frame.state);
        let moves = 0..back.moves.len() as Step;
        let steps = moves
            .map(|step| (step, true))
            .chain(back.steps_from(cell).map(|step| (step, false)));
        for (step, wants_straight) in steps.skip(frame.tried) {
            (frame.tried, frame.step) = (frame.tried + 1, step);
            let Some(before) = back.target(cell, step) else {
                continue;
            };
            let forward = back.reverse(step);
            let arrival = (ahead.moves.get(forward as usize))
                .and_then(|known| self.turning.heading(before, known.offset));
            if (arrival.is_some() && arrival == heading) != wants_straight {
                continue;
            }
            let parent = State {
                cell: before,
                heading: arrival,
            };
            let (ready, wanted) = (self.cost(parent), self.cost(frame.state));
            if ready <= wanted {
                let price: f64 = graph.with_table(ahead).cost(before, forward, cell);
                if ready + price + self.turning.cost(arrival, heading) == wanted {
                    return Some(parent);
                }
            }
        }
        None
    }

    fn cost(&self, State { cell, heading }: State) -> f64 {
        let distances = self.distances;
        let place = distances.place(cell);
        let page = match heading {
            None => &self.least[place / AREA],
            Some(heading) => &distances.headed[place / AREA * self.turning.len() + heading],
        };
        page.0[place % AREA]
    }

    /// A number that no other state of a reached cell has.
    fn number(&self, State { cell, heading }: State) -> usize {
        let headings = self.turning.len();
        self.distances.place(cell) * (headings + 1) + heading.unwrap_or(headings)
    }
}
