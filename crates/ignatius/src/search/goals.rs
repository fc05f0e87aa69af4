//! The cells at which a search may stop.

use crate::model::{Cell, Error, MAX_SIDE, Tile, memory, sort_by, tile_of};
use std::ops::Range;

#[derive(Clone)]
pub(crate) struct Goals {
    /// Sorted by tile, then by cell.
    pub cells: Vec<Cell>,
    /// The corners of their bounding box.
    pub first: Cell,
    pub last: Cell,
    /// The site of each cell, if the search must reach every site. Otherwise this is empty, and the
    /// search stops at the nearest cell.
    sites: Vec<usize>,
    site_count: usize,
}

fn by_tile(a: Cell, b: Cell) -> std::cmp::Ordering {
    (tile_of(a), a).cmp(&(tile_of(b), b))
}

impl Goals {
    pub fn new(mut cells: Vec<Cell>) -> Result<Self, Error> {
        sort_by(&mut cells, |&a, &b| by_tile(a, b))?;
        Ok(Self::sorted(cells))
    }

    /// For cells that are in order already, or none.
    pub fn sorted(cells: Vec<Cell>) -> Self {
        let (mut first, mut last) = (Cell::new(MAX_SIDE, MAX_SIDE), Cell::new(0, 0));
        for goal in &cells {
            first = Cell::new(first.row.min(goal.row), first.col.min(goal.col));
            last = Cell::new(last.row.max(goal.row), last.col.max(goal.col));
        }
        Self {
            cells,
            first,
            last,
            sites: Vec::new(),
            site_count: 0,
        }
    }

    /// Goals that stop a search once it has reached the nearest cell of every site. Empty sites are
    /// left out.
    pub fn of_sites(sites: &[Vec<Cell>]) -> Result<Self, Error> {
        let mut pairs = Vec::new();
        let mut site_count = 0;
        for site in sites.iter().filter(|site| !site.is_empty()) {
            pairs.try_reserve(site.len())?;
            pairs.extend(site.iter().map(|&cell| (cell, site_count)));
            site_count += 1;
        }
        sort_by(&mut pairs, |a, b| by_tile(a.0, b.0))?;
        Ok(Self {
            sites: memory::collect(pairs.iter().map(|&(_, site)| site))?,
            site_count,
            ..Self::sorted(memory::collect(pairs.iter().map(|&(cell, _)| cell))?)
        })
    }

    #[inline(always)]
    pub fn are_sites(&self) -> bool {
        self.site_count > 0
    }

    /// Whether a tile meets the goals' bounding box. If not, it has no goal.
    #[inline(always)]
    pub fn may_be_in(&self, tile: Tile) -> bool {
        let (first, last) = (tile_of(self.first), tile_of(self.last));
        (first.row..=last.row).contains(&tile.row) & (first.col..=last.col).contains(&tile.col)
    }

    /// The indices in [`Self::cells`] of a tile's goals.
    #[inline(always)]
    pub fn in_tile(&self, tile: Tile) -> Range<usize> {
        if !self.may_be_in(tile) {
            return 0..0;
        }
        let first = self.cells.partition_point(|&goal| tile_of(goal) < tile);
        first..first + self.cells[first..].partition_point(|&goal| tile_of(goal) == tile)
    }

    /// The indices in [`Self::cells`] of a cell, which several sites may share.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> Range<usize> {
        let tile = self.in_tile(tile_of(cell));
        let cells = &self.cells[tile.clone()];
        let before = cells.partition_point(|&goal| goal < cell);
        tile.start + before..tile.start + cells.partition_point(|&goal| goal <= cell)
    }
}

/// The least distance so far of each site. The highest of them bounds the search.
#[derive(Default)]
pub(super) struct SiteDistances {
    least: Vec<f64>,
    unreached: usize,
    /// Infinite while any site is unreached.
    highest: f64,
}

impl SiteDistances {
    pub fn reset(&mut self, goals: &Goals) {
        self.least.clear();
        self.least.resize(goals.site_count, f64::INFINITY);
        self.unreached = goals.site_count;
        self.highest = f64::INFINITY;
    }

    /// Notes the distance of a goal, and returns the distance up to which the search must go: the
    /// farthest site's, or without sites the goal's own.
    #[inline(always)]
    pub fn bound(&mut self, goals: &Goals, goal: usize, distance: f64) -> f64 {
        let Some(&site) = goals.sites.get(goal) else {
            return distance;
        };
        let old = self.least[site];
        if distance < old {
            self.least[site] = distance;
            self.unreached -= usize::from(old == f64::INFINITY);
            if self.unreached == 0 && old == self.highest {
                self.highest = self.least.iter().copied().fold(f64::MIN, f64::max);
            }
        }
        self.highest
    }
}
