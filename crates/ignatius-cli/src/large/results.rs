//! What is read from a finished search in blocks, beside its rasters.

use super::{Aim, Allowance, Solved, scratch};
use anyhow::Result;
use ignatius::{Cell, Corridor, Cost, Direction, FieldOptions, Route, Source};
use ignatius_formats::Map;
use ignatius_formats::large::{Spill, SpiltCorridor};

/// Room for a map's results in a temporary file.
pub fn spill_for(map: &Map) -> Result<Spill> {
    Ok(Spill::new(scratch()?, map.rows(), map.cols())?)
}

impl Solved<'_> {
    /// The least cost on each of some sites. It opens each block that has a part of one, once.
    pub fn least_on<'a>(
        &self,
        sites: impl Iterator<Item = &'a [Cell]>,
    ) -> Result<Vec<Option<Cost>>> {
        let (mut cells, mut least) = (Vec::new(), Vec::new());
        for (site, own) in sites.enumerate() {
            cells.extend(
                own.iter()
                    .map(|&cell| (self.plan.block_of(cell), cell, site)),
            );
            least.push(None);
        }
        cells.sort_unstable();
        for part in cells.chunk_by(|a, b| a.0 == b.0) {
            let index = part[0].0;
            if !self.post.schedule.was_solved(index) {
                continue;
            }
            let block = self.store.take(index)?;
            for &(_, cell, site) in part {
                let is_lower = |cost: &Cost| least[site].is_none_or(|known| *cost < known);
                least[site] = block.cost(cell)?.filter(is_lower).or(least[site]);
            }
            self.store.put(index, block.into(), false)?;
        }
        Ok(least)
    }

    fn spill_costs(mut self, map: &Map) -> Result<Spill> {
        let (spill, plan) = (spill_for(map)?, self.plan.clone());
        self.drain(
            |index, block| {
                Ok(block.map_or(Ok(()), |(block, _)| {
                    spill.put(&plan.cells(index), &block, &[])
                })?)
            },
            Ok,
        )?;
        Ok(spill)
    }
}

impl Allowance {
    /// The cheapest route from any of `starts` to any of `goals`.
    pub fn route(
        self,
        map: &Map,
        starts: &[Cell],
        goals: &[Cell],
        is_partial: bool,
    ) -> Result<Option<Route>> {
        // A goal on a wall would have the search go everywhere.
        let is_hopeless = !is_partial && !goals.iter().any(|&goal| map.is_open(goal));
        let sources = Vec::from_iter(starts.iter().filter(|_| !is_hopeless).map(Source::from));
        self.solve(map, &sources, FieldOptions::new(), Aim::Route(goals))?
            .route(is_partial)
    }

    /// A corridor and its least cost, by one search after the other. `limit_of` gives its limit from that cost,
    /// which may be `known` already.
    pub fn corridor(
        self,
        map: &Map,
        [starts, goals]: [&[Cell]; 2],
        known: Option<Cost>,
        limit_of: impl Fn(Cost) -> Cost,
    ) -> Result<(SpiltCorridor, Option<Cost>)> {
        let solve = |map, cells: &[Cell], limit: f64, direction| {
            let options = FieldOptions::new().with_budget(Corridor::with_rounding(limit));
            let sources = Vec::from_iter(cells.iter().map(Source::from));
            self.solve(map, &sources, options.with_direction(direction), Aim::Costs)
        };
        let limit_or =
            |least: Option<Cost>, none| least.map_or(none, |least| limit_of(least).to_f64());
        let outwards = solve(map, starts, limit_or(known, f64::INFINITY), Direction::From)?;
        let least = outwards.least_on([goals].into_iter())?[0];
        let (from, limit) = (outwards.spill_costs(map)?, limit_or(least, 0.0));
        // A charged start is paid once, at the source.
        let mut onwards = map.clone();
        onwards.grid = onwards
            .grid
            .with_rules(map.grid.rules().with_charge_start(false));
        let towards = solve(&onwards, goals, limit, Direction::Towards)?.spill_costs(map)?;
        Ok((
            SpiltCorridor {
                from,
                towards,
                limit,
            },
            least,
        ))
    }
}
