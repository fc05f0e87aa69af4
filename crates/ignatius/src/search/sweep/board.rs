//! What the wide sweeps ask of the place where the distances are kept.

use crate::model::{Cell, Tile};
use crate::search::budget::Stop;
use crate::search::page::Square;
use crate::search::query::Query;
use crate::search::relax::Frontier;
use crate::search::tile_queue::{Heading, IDLE, Lines, Status};
use crate::simd::WideLane;
use fearless_simd::Simd;

/// The most cells that may join the ripple after one visit.
const RIPPLE_CAPACITY: usize = 16;

/// The most gains along one border that are worth following one by one.
pub(in crate::search) const WIDEST_RIPPLE: u32 = 4;

/// A tile whose turn has come.
#[derive(Clone, Copy)]
pub(in crate::search) struct Visit {
    pub tile: Tile,
    pub dirty: Lines,
    pub heading: Option<Heading>,
}

impl Visit {
    /// Takes a tile out of the queue. Any entry that it still has there is then stale.
    #[inline(always)]
    pub fn claim(tile: Tile, status: &mut Status) -> Self {
        status.key = IDLE;
        Self {
            tile,
            dirty: std::mem::take(&mut status.dirty),
            heading: status.heading.take(),
        }
    }
}

/// Distances, and the tiles that wait: [pages](super::paged) that one thread has to itself, or one
/// thread's view of a [flat array](crate::search::crew) that several share.
///
/// [`Frontier::lower`] may be given a distance that is no lower, and then does nothing.
pub(in crate::search) trait Board<L: WideLane>: Frontier<Total = f64> {
    /// Starts the next visit, unless the search is over.
    fn next<S: Simd>(&mut self, simd: S) -> Result<Option<Visit>, Stop>;

    /// Makes another tile in the grid the visited one, for a visit that settles several. Its [page](Self::page)
    /// must be claimed before it is read, but may be written whole without that.
    fn turn_to(&mut self, tile: Tile) -> Result<(), Stop>;

    /// Ends any wait of the visited tile, as if its turn had come.
    fn claim<S: Simd>(&mut self, simd: S) -> Visit;

    /// The tile that is likely to be visited next.
    fn upcoming(&mut self) -> Tile;

    /// Starts to fetch distances that will be needed soon. A visit calls this twice.
    fn prefetch<S: Simd>(&self, simd: S, is_late: bool);

    /// The distances of the visited tile.
    fn page(&mut self) -> &mut Square<L>;

    /// Takes note of the settled [page](Self::page), in which these lines have fallen.
    fn keep<S: Simd>(&mut self, simd: S, fallen: Lines) -> Result<(), Stop>;

    /// The distances in a row, or column, of a tile in the grid.
    fn line<S: Simd>(&self, simd: S, tile: Tile, is_column: bool, line: usize) -> L::Row<S>;

    /// Has a tile in the grid visited no later than `key`, for it to pull its own gains in.
    fn wake(&mut self, tile: Tile, key: f64, heading: Heading) -> Result<(), Stop>;

    /// Offers distances to a row, or column, of a tile in the grid.
    fn offer_line<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        is_column: bool,
        line: usize,
        offers: L::Row<S>,
    ) -> Result<(), Stop>;

    /// Offers distances to some `rows` of a tile in the grid.
    fn offer_page<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        rows: u16,
        offers: &Square<L>,
    ) -> Result<(), Stop>;

    /// The cells that have gained since their tile's visit, and have yet to pass that on.
    fn ripple(&mut self) -> &mut Ripple;

    /// Ends a visit that took `units` of [work](crate::search::budget::Work), and whose ripple ran
    /// through `rippled` cells.
    fn finish(&mut self, units: u64, rippled: u64) -> Result<(), Stop>;
}

/// See [`super::ripple`].
pub(in crate::search) struct Ripple {
    pub(super) cells: [Cell; RIPPLE_CAPACITY],
    pub(super) len: usize,
    /// How many cells it may have in this search.
    longest: usize,
}

impl Ripple {
    pub fn new(query: &Query) -> Self {
        // On even ground a gain runs far, and is better swept.
        let is_even = query.range.least == query.range.most && query.ahead().slopes.is_none();
        // Only flat tiles that push their gains spread a ripple.
        let is_volume = query.ahead().volume().is_some();
        Self {
            cells: [Cell::new(0, 0); RIPPLE_CAPACITY],
            len: 0,
            longest: if is_even || is_volume || query.model.is_any_angle {
                0
            } else {
                RIPPLE_CAPACITY
            },
        }
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len < self.longest
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell) {
        self.cells[self.len] = cell;
        self.len += 1;
    }
}
