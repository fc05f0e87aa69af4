//! Sorts each label by the heading in which its routes set out, so that a query can skip most of it.
//!
//! A walk that arrives at a corner cannot be part of a shortest route that then turns back, or turns
//! where there is a shortcut. The headings that remain are an arc. Counted from a wall, their entries
//! lie side by side; and where they do not, taking those between as well does no harm.

use super::allowance::{Allowance, Stop};
use super::bit_grid::BitGrid;
use super::compass::{Heading, Walk, each_heading};
use super::corners::{CornerSet, Lists};
use super::key::Key;
use super::metric::Metric;
use super::trees::Trees;

/// The eight headings and the eight gaps between them.
const SECTORS: usize = 16;
/// The work of looking up and sorting an entry.
const ENTRY_WORK: usize = 20;

/// Where a corner's entries are, and which of them can follow each arrival.
#[derive(Clone, Copy)]
pub(super) struct Spans {
    start: u32,
    end: u32,
    /// How many to skip at the start, and at the end.
    skips: [[u8; 2]; 8],
}

impl Spans {
    #[inline(always)]
    pub fn after(&self, arrival: Heading) -> (u32, u32) {
        let [first, last] = self.skips[arrival % 8].map(u32::from);
        (self.start + first, self.end - last)
    }
}

pub(super) fn sort<K: Key>(
    (grid, metric): (&BitGrid, &Metric),
    corners: &CornerSet,
    labels: &mut Lists<K>,
    trees: &mut Trees,
    allowance: &mut Allowance,
) -> Result<Vec<Spans>, Stop> {
    let (mut spans, mut sorted) = (Vec::new(), Vec::new());
    spans.try_reserve_exact(labels.len())?;
    for (corner, &at) in corners.points.iter().enumerate() {
        let (start, end) = (labels.starts[corner], labels.starts[corner + 1]);
        let (entries, around) = (start as usize..end as usize, grid.surroundings(at));
        allowance.spend(ENTRY_WORK * entries.len())?;
        let wall = 2 * around.trailing_ones() as usize;
        sorted.clear();
        sorted.try_reserve(entries.len())?;
        sorted.extend(entries.clone().map(|entry| {
            // The corner's own entry follows every arrival, so it goes in the middle.
            let (sector, headings) = trees.to_hub(entry).nth(1).map_or((SECTORS / 2, 0), |next| {
                let edge = grid.compass.walk(at, corners.points[next as usize]);
                // An edge may be walked with either of its headings first.
                let headings = 1u8 << edge.first() | 1 << edge.last();
                ((sector(edge) + SECTORS - wall) % SECTORS, headings)
            });
            (
                sector as u8,
                labels.items[entry],
                trees.places[entry],
                headings,
            )
        }));
        sorted.sort_unstable_by_key(|&(sector, _, place, _)| (sector, place));
        for (entry, &(_, key, place, _)) in entries.zip(&sorted) {
            (labels.items[entry], trees.places[entry]) = (key, place);
        }
        let mut skips = [[0; 2]; 8];
        for arrival in each_heading(grid.compass.jumps(around)) {
            let is_detour = |next| {
                grid.compass
                    .is_detour(around, [arrival, next], &metric.units)
            };
            let detours = (0..8).fold(0, |set, next| set | u8::from(is_detour(next)) << next);
            let is_useless = |entry: &&(u8, K, u32, u8)| entry.3 & detours != 0;
            let first = sorted.iter().take_while(is_useless).count();
            let last = sorted.iter().rev().take_while(is_useless).count();
            skips[arrival] = [first, last].map(|count| u8::try_from(count).unwrap_or(u8::MAX));
        }
        spans.push(Spans { start, end, skips });
    }
    Ok(spans)
}

/// The sector midway between a walk's headings.
fn sector(walk: Walk) -> usize {
    let (first, last) = (walk.first(), walk.last());
    let passes_east = first.abs_diff(last) > 4;
    (first + last + if passes_east { SECTORS / 2 } else { 0 }) % SECTORS
}
