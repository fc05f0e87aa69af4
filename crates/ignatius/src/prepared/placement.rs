//! Places the landmarks, each as far as can be from those before, and measures their fields.
//!
//! Every large component has landmarks of its own. No route joins two components, so one search
//! from a landmark in each gives all their fields, and they share one potential.

use super::components::Components;
use super::landmarks::{Landmarks, Scale, UNREACHED};
use super::reporter::Reporter;
use crate::grid::Grid;
use crate::model::{
    CELL_UNITS, Cell, Charge, Direction, Error, FieldOptions, Source, count_work, memory,
};
use crate::search::{Problem, Query, Search};
use crate::simd::{AREA, EXACT_IN_F64, Level, on_level};
use std::ops::Range;

/// One cell in so many may become a landmark. A prime does not fall in step with a map's pattern.
const SPACING: usize = 13;
/// What a bound loses to asymmetry is negligible if the mean cost is this many times as much.
const NEGLIGIBLE: f64 = 32.0;
/// The highest level of a cell that is reached.
const TOP: f64 = (UNREACHED - 1) as f64;
/// The levels reach this many times the first search's usual cost, since landmarks lie further out.
const HEADROOM: f64 = 4.0;
/// The costs of one level for which both it and its inverse stay far from underflow and overflow,
/// even when multiplied by any level. Beyond them the grid gets no landmarks.
const SAFE_UNITS: Range<f64> = 1e-280..1e280;
/// The levels by which a rise may be overstated: a half for rounding each end, and an eighth for the
/// float costs themselves, which are off by at most 2^-22 of their size.
const ROUNDING_LEVELS: f64 = 1.125;
/// The first search's share of the progress that is reported.
const FIRST_SEARCH_SHARE: f64 = 0.04;
/// So many rounds prefer the cells that no landmark reaches.
const SEEKING_ROUNDS: usize = 2;

/// A cell that may become a landmark.
#[derive(Clone, Copy)]
struct Candidate {
    index: u32,
    component: u32,
    /// The least level of its cost from, or to, a landmark.
    nearest: u16,
}

/// The landmarks of a grid, or `None` where they would be of no use.
pub(super) fn place(
    grid: &Grid,
    components: &Components,
    reporter: &Reporter,
) -> Result<Option<Landmarks>, Error> {
    let mut candidates = candidates(grid, components)?;
    if candidates.is_empty() {
        return Ok(None);
    }
    // A potential must be a sum of step costs alone, with no charge for the first cell.
    let grid = &match grid.rules().charge_start() {
        true => grid
            .clone()
            .with_rules(grid.rules().with_charge_start(false)),
        false => grid.clone(),
    };
    let mut surveyor = Surveyor {
        grid,
        search: Search::default(),
        row: memory::filled(grid.cols(), 0.0)?,
    };
    // A first search, from anywhere, finds the scale and the far ends.
    let middles = candidates
        .chunk_by(|a, b| a.component == b.component)
        .map(|own| &own[own.len() / 2]);
    let query = surveyor.search(
        middles,
        Direction::From,
        &reporter.stage(FIRST_SEARCH_SHARE),
    )?;
    let Some(scale) = surveyor.scale(&query, &candidates)? else {
        return Ok(None);
    };
    let levels = surveyor.levels(&query, scale)?;
    for candidate in &mut candidates {
        candidate.nearest = levels[candidate.index as usize];
    }
    drop(levels);

    let asymmetry = asymmetry(&query, scale, &candidates);
    let ways: &[Direction] = match asymmetry {
        Some(_) => &[Direction::From],
        None => &[Direction::From, Direction::Towards],
    };
    let mut landmarks = Landmarks::new(grid.shape, scale, asymmetry)?;
    for round in 0..landmarks.missing() / ways.len() {
        // With one-way steps, some cells have no route from or to any landmark. The first rounds
        // seek them out, in case they are most of the map; the later ones leave them be.
        // Adding one does that, by wrapping `UNREACHED` round to zero.
        let remoteness = |candidate: &&Candidate| {
            candidate
                .nearest
                .wrapping_add(u16::from(round >= SEEKING_ROUNDS))
        };
        let groups = candidates.chunk_by(|a, b| a.component == b.component);
        let mut chosen = Vec::new();
        for candidate in groups.filter_map(|own| own.iter().max_by_key(remoteness)) {
            memory::push(&mut chosen, *candidate)?;
        }
        if round == 0 {
            candidates
                .iter_mut()
                .for_each(|candidate| candidate.nearest = UNREACHED);
        }
        for &way in ways {
            let stage = reporter.stage(1.0 / landmarks.missing() as f64);
            let query = surveyor.search(chosen.iter(), way, &stage)?;
            let mut levels = surveyor.levels(&query, scale)?;
            for candidate in &mut candidates {
                candidate.nearest = candidate.nearest.min(levels[candidate.index as usize]);
            }
            if way == Direction::Towards {
                levels.iter_mut().for_each(|level| *level = !*level);
            }
            landmarks.add(levels)?;
        }
    }
    Ok(Some(landmarks))
}

/// The most levels by which a route's cost differs from its reverse's, if that is little beside the
/// levels of the `candidates`. Then one field serves each landmark, and there can be twice as many.
fn asymmetry(query: &Query, scale: Scale, candidates: &[Candidate]) -> Option<u16> {
    let model = &query.model;
    let range = query.range;
    if !model.has_symmetric_moves() || !model.forward.links.is_empty() {
        return None;
    }
    // The range is in floats, so two larger integers may look equal in it.
    let is_range_exact = range.most < EXACT_IN_F64;
    if model.forward.charge == Charge::Mean || (is_range_exact && range.least == range.most) {
        return Some(0);
    }
    // With one step length, the two differ only in which end's weight they pay.
    let length = model.only_length.filter(|_| is_range_exact)?;
    let levels = (length * (range.most - range.least) / scale.unit).ceil();
    let reached = candidates
        .iter()
        .filter(|candidate| candidate.nearest < UNREACHED);
    let mean = reached
        .map(|candidate| f64::from(candidate.nearest))
        .sum::<f64>()
        / candidates.len() as f64;
    (levels * NEGLIGIBLE <= mean).then_some(levels as u16)
}

/// A sample of the cells of each component that is larger than a tile, sorted by component.
fn candidates(grid: &Grid, components: &Components) -> Result<Vec<Candidate>, Error> {
    let mut sizes = memory::filled(components.len(), 0u32)?;
    let mut candidates = Vec::new();
    for index in 0..grid.shape.len() {
        count_work(CELL_UNITS)?;
        let component = components.number(index);
        sizes[component] += 1;
        if component > 0 && sizes[component] as usize % SPACING == 1 {
            let index = index as u32;
            let component = component as u32;
            memory::push(
                &mut candidates,
                Candidate {
                    index,
                    component,
                    nearest: UNREACHED,
                },
            )?;
        }
    }
    candidates.retain(|candidate| sizes[candidate.component as usize] as usize > AREA);
    candidates.sort_unstable_by_key(|candidate| (candidate.component, candidate.index));
    Ok(candidates)
}

/// Measures fields.
struct Surveyor<'a> {
    grid: &'a Grid,
    search: Search,
    row: Vec<f64>,
}

impl Surveyor<'_> {
    fn cell(&self, candidate: &Candidate) -> Cell {
        let index = candidate.index as usize;
        let cols = self.grid.cols();
        Cell::new(index / cols, index % cols)
    }

    fn search<'a>(
        &mut self,
        landmarks: impl Iterator<Item = &'a Candidate>,
        way: Direction,
        stage: &Reporter,
    ) -> Result<Query, Error> {
        let mut sources = Vec::new();
        for landmark in landmarks {
            memory::push(&mut sources, Source::from(self.cell(landmark)))?;
        }
        let query = self
            .grid
            .query(&sources, FieldOptions::new().with_direction(way))?;
        self.search.monitor = stage.monitor();
        self.search
            .solve(&Problem::new(&query, &self.grid.weights, None))?;
        stage.check(1.0)?;
        Ok(query)
    }

    /// A scale for costs up to a few times those of the last search. It passes over the dearest
    /// cells, so that a few huge weights do not take the precision from all the rest.
    fn scale(&self, query: &Query, candidates: &[Candidate]) -> Result<Option<Scale>, Error> {
        let mut costs = Vec::new();
        costs.try_reserve_exact(candidates.len())?;
        let raw = |candidate| self.search.distances.get(self.cell(candidate));
        costs.extend(candidates.iter().filter_map(raw).map(|cost| cost.to_f64()));
        // The usual cost is the highest but for the dearest sixteenth.
        let rank = costs.len() * 15 / 16;
        let (_, &mut usual, _) = costs.select_nth_unstable_by(rank, f64::total_cmp);
        // One-way steps may have kept that search in a corner. Then the cost of crossing the whole
        // grid on its cheapest ground is a better guess.
        let step = query.model.forward.least_rate(query.range.least) * query.model.longest_move;
        let crossing = step * self.grid.rows().max(self.grid.cols()) as f64;
        let was_confined = 2 * costs.len() < candidates.len();
        let typical = if was_confined {
            usual.max(crossing)
        } else {
            usual
        };
        let unit = HEADROOM * typical / TOP;
        Ok(match unit {
            _ if !SAFE_UNITS.contains(&unit) => None,
            ..=1.0 if query.is_integral() => Some(Scale {
                unit: 1.0,
                error: 0.0,
            }),
            _ => Some(Scale {
                unit,
                error: ROUNDING_LEVELS,
            }),
        })
    }

    /// The last search's costs as levels.
    fn levels(&mut self, query: &Query, scale: Scale) -> Result<Vec<u16>, Error> {
        /// Adding this rounds a number to a whole one, which is then the float's low bits.
        const WHOLE: f64 = (3u64 << 51) as f64;
        let graph = self.grid.graph()?;
        let mut levels = Vec::new();
        levels.try_reserve_exact(self.grid.shape.len())?;
        for row in 0..self.grid.rows() {
            count_work(self.row.len() as u64)?;
            self.search.distances.copy_row(row, &mut self.row);
            // This turns raw distances into totals. It declines only beyond 2^53, and from one source
            // such distances are the totals already.
            query
                .totals
                .in_place(&mut self.row, |col| graph.number(Cell::new(row, col)));
            let per_cost = 1.0 / scale.unit;
            on_level!(Level::new(), _simd => levels.extend(self.row.iter().map(|&cost| {
                let level = if cost * per_cost < TOP { cost * per_cost } else { TOP };
                // An infinite cost is one above `TOP`: `UNREACHED`.
                (level + WHOLE).to_bits() as u16 + u16::from(cost == f64::INFINITY)
            })));
        }
        Ok(levels)
    }
}
