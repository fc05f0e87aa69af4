//! Searching one block of a larger grid, whose distances arrive from outside and outlive the search.

use super::distances::{Distances, Pages, Width};
use super::driver::{Engine, Search};
use super::goals::Goals;
use super::page::{Page, Square};
use super::query::Query;
use super::totals::Totals;
use crate::model::{
    BLANK, Cell, Charge, Cost, Error, FieldOptions, Model, Shape, Tile, TileIndex, memory,
};
use crate::simd::SIDE;
use crate::weights::Weights;
use std::sync::Arc;

impl Query {
    /// A query with no seeds, whose raw distances mean the same whatever the weights: integers
    /// above `offset` if there is one, and floats otherwise.
    pub fn for_block(
        model: &Arc<Model>,
        weights: &Weights,
        options: FieldOptions,
        offset: Option<i128>,
    ) -> Result<Self, Error> {
        let own = Self::new(model, weights, &[], options)?;
        let is_exact = offset.is_some();
        let limit = own.totals.budget.map(|budget| match offset {
            Some(offset) => budget.floor().saturating_sub(offset).into(),
            None => Cost::from(budget.to_f64()),
        });
        let (offset, pays_entry) = (
            offset.unwrap_or(0),
            model.table(own.is_towards).charge == Charge::Enter,
        );
        Ok(Self {
            is_backward: own.is_towards,
            is_node_weighted: own.is_node_weighted && is_exact && pays_entry,
            goals: Goals::sorted(Vec::new()),
            slack: 0.0,
            totals: Totals {
                is_integral: is_exact,
                is_exact,
                farthest: own.totals.farthest + 2.0 * (offset as f64).abs(),
                offset,
                own_weight: own.totals.charges_own_start.into(),
                limit,
                ..own.totals
            },
            ..own
        })
    }

    /// The same, for a search that is seeded with raw distances up to this size.
    pub fn with_seeds_up_to(&self, size: f64) -> Self {
        let mut query = self.clone();
        query.highest_seed = size.into();
        query.totals.farthest += 2.0 * size;
        query
    }

    /// The raw distance of a source on a cell of some weight.
    pub fn raw_start(&self, start: Cost, weight: Cost) -> Cost {
        let is_charged = self.model.charge_start && !self.is_towards;
        let weight = if is_charged { weight } else { 0.into() };
        match self.is_integral() {
            true => (start.floor() - self.totals.offset + weight.floor()).into(),
            false => ((start.to_f64() + 0.0 + weight.to_f64()).min(f64::MAX)).into(),
        }
    }
}

impl Search {
    /// A search that goes on from the distances of a finished one, if there are any.
    pub fn going_on(query: &Query, distances: Distances) -> Result<Self, Error> {
        let mut search = Self::default();
        if distances.tiles.touched.len() <= 1 {
            search.reset(query, Engine::fastest(query))?;
            return Ok(search);
        }
        let width = distances.pages.width();
        let suits = |engine: &Engine| engine.width() >= width && engine.can_start(query);
        search.engine = (Engine::ALL.into_iter().find(suits)).expect("a heap takes any query");
        search.distances = distances;
        if search.engine.width() != width {
            search.distances.widen(Pages::new(search.engine.width()))?;
        }
        search.queue.reset(query);
        Ok(search)
    }

    /// The distances, in pages that hold nothing else.
    pub fn into_distances(self) -> Result<Distances, Error> {
        let mut distances = self.distances;
        if distances.pages.width() == Width::U16 {
            let fits = distances.fit(Width::I32);
            distances.widen(Pages::new(if fits { Width::I32 } else { Width::F64 }))?;
        }
        Ok(distances)
    }
}

impl Distances {
    /// With no cell reached.
    pub fn none(shape: Shape) -> Result<Self, Error> {
        let mut distances = Self {
            pages: Pages::new(Width::I32),
            ..Self::default()
        };
        distances.reset(shape)?;
        Ok(distances)
    }

    /// Appends the bytes of a lane, and then each touched tile with its page.
    pub fn save(&self, out: &mut Vec<u8>) -> Result<(), Error> {
        fn pages<L: Copy, const N: usize>(
            tiles: &TileIndex,
            pages: &[Square<L>],
            out: &mut Vec<u8>,
            bytes: impl Fn(L) -> [u8; N],
        ) -> Result<(), Error> {
            out.try_reserve_exact(1 + pages.len() * (8 + size_of::<Square<L>>()))?;
            out.push(N as u8);
            for (tile, page) in tiles.touched.iter().zip(pages).skip(1) {
                out.extend([tile.row, tile.col].map(i32::to_le_bytes).as_flattened());
                out.extend(page.0.map(&bytes).as_flattened());
            }
            Ok(())
        }
        match &self.pages {
            Pages::U16(_) => unreachable!("narrow pages were widened"),
            Pages::I32(list) => pages(&self.tiles, list, out, i32::to_le_bytes),
            Pages::F64(list) => pages(&self.tiles, list, out, f64::to_le_bytes),
            Pages::U128(list) => pages(&self.tiles, list, out, u128::to_le_bytes),
        }
    }

    /// Reads what [`Self::save`] wrote, or gives `None` for anything else.
    pub fn load(shape: Shape, saved: &[u8]) -> Result<Option<Self>, Error> {
        fn pages<L, const N: usize>(
            (shape, tiles): (Shape, &mut TileIndex),
            saved: &[u8],
            lane: impl Fn([u8; N]) -> L,
        ) -> Result<Option<Vec<Square<L>>>, Error>
        where
            Square<L>: Page,
        {
            let (mut pages, size) = (
                memory::filled(1, Square::BLANK)?,
                8 + size_of::<Square<L>>(),
            );
            for record in saved.chunks_exact(size) {
                let [row, col] = [0, 1].map(|at| i32::from_le_bytes(record.as_chunks().0[at]));
                let [top, left] = [row, col].map(|line| (line as usize).saturating_mul(SIDE));
                if !shape.contains(Cell::new(top, left)) || tiles.slot(Tile { row, col }) != BLANK {
                    return Ok(None);
                }
                let slot = tiles.touch(Tile { row, col }, &mut pages)?;
                for (value, &bytes) in pages[slot].0.iter_mut().zip(record[8..].as_chunks().0) {
                    *value = lane(bytes);
                }
            }
            Ok(saved.len().is_multiple_of(size).then_some(pages))
        }
        let mut tiles = Self::none(shape)?.tiles;
        let index = (shape, &mut tiles);
        let pages = match saved {
            [4, rest @ ..] => pages(index, rest, i32::from_le_bytes)?.map(Pages::I32),
            [8, rest @ ..] => pages(index, rest, f64::from_le_bytes)?.map(Pages::F64),
            [16, rest @ ..] => pages(index, rest, u128::from_le_bytes)?.map(Pages::U128),
            _ => None,
        };
        Ok(pages.map(|pages| Self {
            shape,
            tiles,
            pages,
            ..Self::default()
        }))
    }
}
