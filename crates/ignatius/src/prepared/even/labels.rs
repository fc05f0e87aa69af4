//! Corner labels: a shortest route in a few hundred additions.
//!
//! Each corner has a label of its distances to a few hubs, such that any two corners share a hub on
//! a shortest route. A query links each end to the jump points that it can walk to, and takes the
//! best hub that the two sides share. Linking every corner in sight was 14 times slower on a city.
//!
//! That is exact with two more cases. By the lemma of [`turns`](crate::jumps::turns), the start has a
//! clear dog-leg to the goal, or else one of its links is on a shortest route. In turn the goal has a
//! clear dog-leg to that link, or else one of its own links is on a shortest route to it.

use super::allowance::{Allowance, Stop};
use super::bit_grid::{BitGrid, Reach};
use super::corners::{self, CornerSet};
use super::key::{Key, Layout};
use super::labelling;
use super::link_table::LinkTable;
use super::spans::{self, Spans};
use super::trees::Trees;
use crate::jumps::Metric;
use crate::jumps::turns::{DogLeg, Point};
use crate::model::{Error, memory};

pub(super) struct Labels<K> {
    corners: CornerSet,
    layout: Layout<K>,
    /// The entries of all labels, as keys of distances and hubs, and where each corner's are.
    entries: Vec<K>,
    spans: Vec<Spans>,
    trees: Trees,
    /// Without it, for want of room, each query scans for its links.
    pub links: Option<LinkTable>,
}

/// A corner that an end can walk to.
#[derive(Clone, Copy)]
struct Link<K> {
    at: Point,
    distance: K,
    /// The start and the end of the entries of its label that can follow the dog-leg.
    entries: (u32, u32),
}

/// A query's working memory.
#[derive(Default)]
pub(super) struct Merge<K> {
    /// The start's links, and the goal's.
    links: [Vec<Link<K>>; 2],
    /// For each hub, the key of the start's distance to it and the link that gives that.
    hubs: Vec<K>,
}

/// How the best route gets from the start's links to the goal.
#[derive(Clone, Copy)]
enum Meeting {
    /// By the goal's dog-leg to this corner.
    DogLeg(Point),
    /// From the start's link through the hub to the goal's link.
    Hub { hub: usize, links: [usize; 2] },
}

impl<K: Key> Labels<K> {
    pub fn new(
        (grid, metric): (&BitGrid, &Metric),
        mut corners: CornerSet,
        layout: Layout<K>,
        allowance: &mut Allowance,
    ) -> Result<Self, Stop> {
        let corner_bytes = size_of::<(Point, u32, Spans)>();
        allowance.keep(corners.points.len() as u64 * corner_bytes as u64)?;
        let graph = corners::graph(grid, &mut corners, &layout, allowance)?;
        let point = |corner: u32| corners.points[corner as usize];
        let straight = |from, to| layout.of(grid.turns.dog_leg(point(from), point(to)));
        let (mut labels, mut trees) = labelling::label(graph, layout, straight, allowance)?;
        trees.finish(&labels)?;
        let spans = spans::sort((grid, metric), &corners, &mut labels, &mut trees, allowance)?;
        let links = match LinkTable::new(grid, &corners, allowance) {
            Err(Stop::Declined) => None,
            table => Some(table?),
        };
        Ok(Self {
            corners,
            layout,
            entries: labels.items,
            spans,
            trees,
            links,
        })
    }

    /// The units of a shortest route between open cells. The cells at which its dog-legs join are
    /// appended to `bends`.
    pub fn route(
        &self,
        grid: &BitGrid,
        (from, to): (Point, Point),
        merge: &mut Merge<K>,
        bends: Option<&mut Vec<Point>>,
    ) -> Result<Option<u128>, Error> {
        let layout = &self.layout;
        memory::grow(&mut merge.hubs, layout.mask as usize + 1, K::UNREACHED)?;
        let [start_links, goal_links] = &mut merge.links;
        let start_reach = self.link(grid, from, start_links)?;
        let direct = grid.turns.dog_leg(from, to);
        if grid.is_in_reach(from, &start_reach, direct) {
            return Ok(Some(layout.units(layout.of(direct))));
        }
        let goal_reach = self.link(grid, to, goal_links)?;
        let mut best = self.best_hub(merge);
        for link in &merge.links[0] {
            let dog_leg = grid.turns.dog_leg(to, link.at);
            if grid.is_in_reach(to, &goal_reach, dog_leg) {
                let distance = link.distance + layout.of(dog_leg);
                if best.is_none_or(|(least, _)| distance < least) {
                    best = Some((distance, Meeting::DogLeg(link.at)));
                }
            }
        }
        let Some((distance, meeting)) = best else {
            return Ok(None);
        };
        if let Some(bends) = bends {
            bends.try_reserve(2 * self.corners.points.len() + 2)?;
            match meeting {
                Meeting::DogLeg(corner) => bends.push(corner),
                Meeting::Hub { hub, links } => {
                    bends.extend(self.to_hub(merge.links[0][links[0]], hub));
                    bends.pop();
                    let half = bends.len();
                    bends.extend(self.to_hub(merge.links[1][links[1]], hub));
                    bends[half..].reverse();
                }
            }
            // The last dog-leg is known to be clear only from the goal's end.
            bends.push(grid.turns.dog_leg(to, bends[bends.len() - 1]).elbow(to));
        }
        Ok(Some(layout.units(distance)))
    }

    /// Lists an end's links.
    #[inline(always)]
    fn link(&self, grid: &BitGrid, end: Point, links: &mut Vec<Link<K>>) -> Result<Reach, Error> {
        links.clear();
        links.try_reserve(self.corners.points.len())?;
        let mut add = |corner: u32, at, dog_leg: DogLeg| {
            links.push(Link {
                at,
                distance: self.layout.of(dog_leg),
                entries: self.spans[corner as usize].after(dog_leg.last()),
            });
        };
        Ok(match &self.links {
            Some(table) => table.links(end, |corner| {
                let at = self.corners.points[corner as usize];
                add(corner, at, grid.turns.dog_leg(end, at));
            }),
            None => grid.jumps(end, grid.legal_moves(end), |dog_leg| {
                let at = dog_leg.end(end);
                add(self.corners.number(at), at, dog_leg);
            }),
        })
    }

    #[inline(always)]
    fn label(&self, link: &Link<K>) -> &[K] {
        let (start, end) = link.entries;
        &self.entries[start as usize..end as usize]
    }

    /// The shortest route from one of the start's links, through a hub, to one of the goal's. It
    /// leaves `merge.hubs` all unreached, as it found them.
    fn best_hub(&self, merge: &mut Merge<K>) -> Option<(K, Meeting)> {
        let layout = self.layout;
        let [start_links, goal_links] = &merge.links;
        let hubs = &mut merge.hubs[..=layout.mask as usize];
        for (index, link) in (0u32..).zip(start_links) {
            let start = link.distance + index.into();
            for &entry in self.label(link) {
                let known = &mut hubs[layout.index(entry)];
                *known = (start + layout.distance(entry)).min(*known);
            }
        }
        let mut best = K::UNREACHED;
        let mut goal_link = 0;
        for (index, link) in goal_links.iter().enumerate() {
            let through = |&entry| layout.distance(hubs[layout.index(entry)]) + entry;
            let least = self
                .label(link)
                .iter()
                .map(through)
                .fold(K::UNREACHED, K::min);
            if least + link.distance < best {
                best = least + link.distance;
                goal_link = index;
            }
        }
        let hub = layout.index(best);
        let links = [layout.index(hubs[hub]), goal_link];
        for link in start_links {
            for &entry in self.label(link) {
                hubs[layout.index(entry)] = K::UNREACHED;
            }
        }
        (best < K::UNREACHED).then_some((layout.distance(best), Meeting::Hub { hub, links }))
    }

    /// The corners from a link to one of its hubs, both included.
    #[inline(always)]
    fn to_hub(&self, link: Link<K>, hub: usize) -> impl Iterator<Item = Point> {
        let before = self
            .label(&link)
            .iter()
            .take_while(|&&entry| self.layout.index(entry) != hub)
            .count();
        let (start, _) = link.entries;
        let corners = self.trees.to_hub(start as usize + before);
        corners.map(|corner| self.corners.points[corner as usize])
    }
}
