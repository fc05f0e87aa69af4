//! Sorts each label by the heading in which its routes set out, so that a query can skip most of it.
//!
//! A dog-leg that arrives at a corner cannot be part of a shortest route that then turns back, or turns
//! where there is a shortcut. The headings that remain are an arc. Entries are sorted clockwise from
//! a wall beside the corner, so that the arc's entries usually lie side by side. Where they do not, a
//! query also reads those between them, which does no harm.

use super::allowance::{Allowance, Stop};
use super::bit_grid::BitGrid;
use super::corners::{CornerSet, Lists};
use super::key::Key;
use super::trees::Trees;
use crate::jumps::Metric;
use crate::jumps::turns::{DogLeg, Heading, each_heading};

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

/// A label's entry while it is sorted.
#[derive(Clone, Copy)]
struct Entry<K> {
    /// The sector in which its route sets out, counted from the wall.
    sector: u8,
    key: K,
    /// Its place in its hub's tree.
    place: u32,
    /// The headings in which its route may set out.
    headings: u8,
}

impl Spans {
    /// The start and the end of the entries that can follow an arrival.
    #[inline(always)]
    pub fn after(&self, arrival: Heading) -> (u32, u32) {
        let [first, last] = self.skips[arrival % 8].map(u32::from);
        (self.start + first, self.end - last)
    }
}

/// Sorts every label in place, and returns each corner's spans.
pub(super) fn sort<K: Key>(
    (grid, metric): (&BitGrid, &Metric),
    corners: &CornerSet,
    labels: &mut Lists<K>,
    trees: &mut Trees,
    allowance: &mut Allowance,
) -> Result<Vec<Spans>, Stop> {
    let mut spans = Vec::new();
    let mut sorted = Vec::new();
    spans.try_reserve_exact(labels.len())?;
    for (corner, &at) in corners.points.iter().enumerate() {
        let (start, end) = (labels.starts[corner], labels.starts[corner + 1]);
        let entries = start as usize..end as usize;
        let around = grid.surroundings(at);
        allowance.spend(ENTRY_WORK * entries.len())?;
        // The sector of the first wall, clockwise from east.
        let wall = 2 * around.trailing_ones() as usize;
        sorted.clear();
        sorted.try_reserve(entries.len())?;
        sorted.extend(entries.clone().map(|entry| {
            // The corner's own entry follows every arrival, so it goes in the middle.
            let (sector, headings) = trees.to_hub(entry).nth(1).map_or((SECTORS / 2, 0), |next| {
                let edge = grid.turns.dog_leg(at, corners.points[next as usize]);
                // An edge may be walked with either of its headings first.
                let headings = 1u8 << edge.first() | 1 << edge.last();
                ((sector(edge) + SECTORS - wall) % SECTORS, headings)
            });
            Entry {
                sector: sector as u8,
                key: labels.items[entry],
                place: trees.places[entry],
                headings,
            }
        }));
        sorted.sort_unstable_by_key(|entry| (entry.sector, entry.place));
        for (entry, &Entry { key, place, .. }) in entries.zip(&sorted) {
            labels.items[entry] = key;
            trees.places[entry] = place;
        }
        let mut skips = [[0; 2]; 8];
        for arrival in each_heading(grid.turns.jumps(around)) {
            let is_detour = |next| grid.turns.is_detour(around, [arrival, next], &metric.units);
            let detours = (0..8).fold(0, |set, next| set | u8::from(is_detour(next)) << next);
            let is_useless = |entry: &&Entry<K>| entry.headings & detours != 0;
            let first = sorted.iter().take_while(is_useless).count();
            let last = sorted.iter().rev().take_while(is_useless).count();
            skips[arrival] = [first, last].map(|count| u8::try_from(count).unwrap_or(u8::MAX));
        }
        spans.push(Spans { start, end, skips });
    }
    Ok(spans)
}

/// The sector midway between a dog-leg's headings.
fn sector(dog_leg: DogLeg) -> usize {
    let (first, last) = (dog_leg.first(), dog_leg.last());
    let passes_east = first.abs_diff(last) > 4;
    (first + last + if passes_east { SECTORS / 2 } else { 0 }) % SECTORS
}
