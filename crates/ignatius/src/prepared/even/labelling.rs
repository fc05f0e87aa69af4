//! Pruned labelling: each corner in turn becomes a hub, and enters the labels of the corners whose
//! distance to it no earlier hub gives. Then any two corners share a hub on a shortest route.

use super::allowance::{Allowance, Stop};
use super::corners::Lists;
use super::key::{Key, Layout};
use super::ranking::{Branch, Samples};
use super::trees::Trees;
use crate::model::{Error, memory};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The work of taking a corner from the queue, beside a unit for each edge and each of its hubs.
const POP_WORK: usize = 80;
/// The size of a place in a hub's tree.
const PLACE_BYTES: u64 = size_of::<u32>() as u64;

/// Each corner's label, as keys of distances and hubs in the order of the hubs; and their trees.
/// `straight` is the distance between two corners if there were no walls.
pub(super) fn label<K: Key>(
    graph: Lists<K>,
    layout: Layout<K>,
    straight: impl Fn(u32, u32) -> K,
    allowance: &mut Allowance,
) -> Result<(Lists<K>, Trees), Stop> {
    let corners = graph.len();
    let mut search = PrunedSearch::new(graph, layout)?;
    let mut samples = Samples::new(corners)?;
    let mut trees = Trees::default();
    // An entry is a key and a place in its hub's tree.
    let mut entries = 0;
    let entry_bytes = size_of::<K>() as u64 + PLACE_BYTES;
    let before = allowance.spent();
    let is_open = search.is_open_ground(straight, allowance)?;
    for hub in 0..corners as u32 {
        if is_open {
            allowance.check_open_ground(before)?;
        }
        if samples.are_spent() {
            samples.clear();
            while let Some(root) = samples.next_root() {
                samples.add(search.run(root, allowance)?)?;
            }
            samples.rank(|corner| search.graph.get(corner).len())?;
        }
        let root = samples.take_best();
        trees.add(search.run(root, allowance)?)?;
        entries += search.enter(root, hub)? as u64;

        // Even on a line, a corner needs about one more hub for each halving of its tree. Three
        // quarters of that is a low estimate of the entries to come, by which to decline early.
        let halvings = u64::from(samples.mean_tree().ilog2());
        let to_come = (corners as u64 - u64::from(hub)) * halvings * 3 / 4;
        allowance.check_room(
            (entries + to_come) * entry_bytes + trees.bytes() + to_come * PLACE_BYTES,
        )?;
        allowance.reach(1.0 - halvings as f64 / f64::from(corners.ilog2() + 1));
    }
    drop(samples);
    allowance.keep(entries * entry_bytes + trees.bytes())?;
    Ok((search.into_labels(entries as usize)?, trees))
}

struct PrunedSearch<K> {
    graph: Lists<K>,
    layout: Layout<K>,
    labels: Vec<Vec<K>>,
    /// The root's distance to each hub of its label.
    to_hubs: Vec<K>,
    /// The least key queued for each corner. Zero keeps the search out of the hubs.
    least: Vec<K>,
    /// The place in `tree` of the corner from which each was queued.
    parents: Vec<u32>,
    queue: BinaryHeap<Reverse<K>>,
    /// The corners that were not pruned, nearest first, and those that were.
    tree: Vec<Branch>,
    pruned: Vec<u32>,
    /// The distance of each corner in `tree`.
    distances: Vec<K>,
}

impl<K: Key> PrunedSearch<K> {
    fn new(graph: Lists<K>, layout: Layout<K>) -> Result<Self, Error> {
        let indices = layout.mask as usize + 1;
        Ok(Self {
            labels: memory::filled(graph.len(), Vec::new())?,
            to_hubs: memory::filled(indices, K::UNREACHED)?,
            least: memory::filled(indices, K::UNREACHED)?,
            parents: memory::filled(graph.len(), 0)?,
            queue: BinaryHeap::new(),
            tree: Vec::new(),
            pruned: Vec::new(),
            distances: Vec::new(),
            graph,
            layout,
        })
    }

    /// The tree of the shortest routes from `root` that the hubs so far do not cover.
    fn run(&mut self, root: u32, allowance: &mut Allowance) -> Result<&[Branch], Stop> {
        let layout = self.layout;
        let to_hubs = &mut self.to_hubs[..=layout.mask as usize];
        let least = &mut self.least[..=layout.mask as usize];
        for &entry in &self.labels[root as usize] {
            to_hubs[layout.index(entry)] = layout.distance(entry);
        }
        self.tree.clear();
        self.pruned.clear();
        self.distances.clear();
        least[root as usize] = root.into();
        self.parents[root as usize] = 0;
        self.queue.try_reserve(1)?;
        self.queue.push(Reverse(root.into()));
        while let Some(Reverse(key)) = self.queue.pop() {
            let corner = layout.index(key);
            let distance = layout.distance(key);
            if key > least[corner] {
                continue;
            }
            let label = &self.labels[corner];
            let edges = self.graph.get(corner);
            allowance.spend(POP_WORK + label.len())?;
            // The highest key at this distance, whatever its hub. If a hub that the root and the corner
            // share gives one no higher, the route is covered already.
            let enough = distance + layout.mask.into();
            if label
                .iter()
                .rev()
                .any(|&entry| to_hubs[layout.index(entry)] + entry <= enough)
            {
                memory::push(&mut self.pruned, corner as u32)?;
                continue;
            }
            allowance.spend(edges.len())?;
            let place = self.tree.len() as u32;
            let parent = self.parents[corner];
            let corner = corner as u32;
            memory::push(&mut self.tree, Branch { corner, parent })?;
            memory::push(&mut self.distances, distance)?;
            self.queue.try_reserve(edges.len())?;
            for &edge in edges {
                let next = layout.index(edge);
                let key = distance + edge;
                if key < least[next] {
                    least[next] = key;
                    self.parents[next] = place;
                    self.queue.push(Reverse(key));
                }
            }
        }
        for corner in self
            .pruned
            .iter()
            .copied()
            .chain(self.tree.iter().map(|branch| branch.corner))
        {
            least[corner as usize] = K::UNREACHED;
        }
        for &entry in &self.labels[root as usize] {
            to_hubs[layout.index(entry)] = K::UNREACHED;
        }
        Ok(&self.tree)
    }

    /// Whether walls lengthen the routes from a sample corner to only an eighth of the others. On such
    /// ground the shortest routes share few corners, so the labels grow with the side of the map.
    fn is_open_ground(
        &mut self,
        straight: impl Fn(u32, u32) -> K,
        allowance: &mut Allowance,
    ) -> Result<bool, Stop> {
        let corners = self.graph.len();
        if corners == 0 {
            return Ok(true);
        }
        let root = corners as u32 / 2;
        self.run(root, allowance)?;
        let unhindered = (self.tree.iter().zip(&self.distances))
            .filter(|&(branch, &distance)| distance == straight(root, branch.corner));
        Ok(unhindered.count() >= corners - corners / 8)
    }

    /// Makes the last search's root a hub, and counts the labels that it enters.
    fn enter(&mut self, root: u32, hub: u32) -> Result<usize, Error> {
        for (branch, &distance) in self.tree.iter().zip(&self.distances) {
            let label = &mut self.labels[branch.corner as usize];
            if label.len() == label.capacity() {
                // Grow by a quarter. The labels take most of the memory, and doubling would waste a
                // third of it.
                label.try_reserve_exact(6 + label.len() / 4)?;
            }
            label.push(distance + hub.into());
        }
        self.least[root as usize] = K::ZERO;
        Ok(self.tree.len())
    }

    fn into_labels(self, entries: usize) -> Result<Lists<K>, Error> {
        let mut starts = self.graph.starts;
        let mut items = Vec::new();
        drop((self.graph.items, self.to_hubs, self.least));
        items.try_reserve_exact(entries)?;
        for (label, end) in self.labels.into_iter().zip(&mut starts[1..]) {
            items.extend(label);
            *end = items.len() as u32;
        }
        Ok(Lists { starts, items })
    }
}
