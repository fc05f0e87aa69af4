//! Chooses the hubs: next is the corner that covers the most routes for the labels it enters.
//!
//! The routes are counted in a sample of shortest-path trees, which is drawn again when most of it
//! is covered. The order decides only how small the labels are, never whether they are right.
//! Ranking by contraction took twenty times as long on a city map.

use super::corners::Lists;
use crate::jumps::greatest_common_divisor;
use crate::model::{Error, memory};
use std::collections::BinaryHeap;

/// A sample holds this many nodes for each corner.
const NODES_A_CORNER: usize = 3;
/// A sample is spent when only one node in so many is still uncovered.
const SPENT: usize = 4;
/// 2^32 over the golden ratio, whose multiples spread most evenly.
const GOLDEN: u32 = 2_654_435_769;
const NO_PARENT: u32 = u32::MAX;
/// A score divides by this many more trees than a corner is in, to damp the luck of one that is in few.
const PRIOR_TREES: u64 = 2;
/// Scores count in sixteenths, so that the division keeps some of its fraction.
const SCORE_SCALE: u64 = 16;

/// A corner in a tree that is listed parents first. The root is its own parent.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub corner: u32,
    /// The parent's place in the list.
    pub parent: u32,
}

/// A corner in a sampled tree. Each subtree's nodes follow its top.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    /// The nodes of the subtree that are not covered.
    size: u32,
    /// Where the subtree ends.
    end: u32,
    /// How many ancestors it has.
    depth: u32,
}

/// Where a branch's subtree goes among the nodes.
#[derive(Clone, Copy)]
struct Subtree {
    size: u32,
    /// The place of its top, and the place for the top's next child.
    place: u32,
    next_child: u32,
}

/// A corner that waits to become a hub. The fields are in their order of priority.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// It may be out of date.
    score: u64,
    tie: u32,
    corner: u32,
}

pub(super) struct Samples {
    nodes: Vec<Node>,
    /// The corner of each node.
    corners: Vec<u32>,
    /// The nodes of each corner.
    places: Lists<u32>,
    is_hub: Vec<bool>,
    queue: BinaryHeap<Candidate>,
    uncovered: usize,
    trees: usize,
    /// Roots are drawn this far apart, which visits every corner before any comes again.
    stride: usize,
    /// The last corner drawn, and how many have been drawn for this sample.
    drawn: usize,
    drawn_now: usize,
    /// For each branch of the tree being added.
    layout: Vec<Subtree>,
}

impl Samples {
    pub fn new(corners: usize) -> Result<Self, Error> {
        let mut stride = ((corners as u64 * u64::from(GOLDEN)) >> 32) as usize;
        while greatest_common_divisor(stride as u128, corners as u128) != 1 {
            stride += 1;
        }
        Ok(Self {
            nodes: Vec::new(),
            corners: Vec::new(),
            places: Lists {
                starts: memory::filled(corners + 1, 0)?,
                items: Vec::new(),
            },
            is_hub: memory::filled(corners, false)?,
            queue: BinaryHeap::new(),
            uncovered: 0,
            trees: 0,
            stride,
            drawn: 0,
            drawn_now: 0,
            layout: Vec::new(),
        })
    }

    /// Whether a new sample is due. One that has every corner's tree lasts to the end.
    pub fn are_spent(&self) -> bool {
        self.uncovered <= self.nodes.len() / SPENT && self.drawn_now < self.is_hub.len()
    }

    /// The mean size of a corner's tree of uncovered routes, at least 1.
    pub fn mean_tree(&self) -> usize {
        (self.uncovered / self.trees).max(1)
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.corners.clear();
        self.trees = 0;
        self.drawn_now = 0;
    }

    /// The root of the next tree to add, until the sample is full.
    pub fn next_root(&mut self) -> Option<u32> {
        let corners = self.is_hub.len();
        while self.drawn_now < corners && self.nodes.len() / NODES_A_CORNER < corners {
            self.drawn = (self.drawn + self.stride) % corners;
            self.drawn_now += 1;
            if !self.is_hub[self.drawn] {
                return Some(self.drawn as u32);
            }
        }
        None
    }

    pub fn add(&mut self, tree: &[Branch]) -> Result<(), Error> {
        let first = self.nodes.len();
        if first == 0 {
            let most = self.is_hub.len().saturating_mul(NODES_A_CORNER + 1);
            self.nodes.try_reserve_exact(most)?;
            self.corners.try_reserve_exact(most)?;
        }
        self.nodes.resize(first + tree.len(), Node::default());
        self.corners.resize(first + tree.len(), 0);
        self.layout.clear();
        let leaf = Subtree {
            size: 1,
            place: 0,
            next_child: 0,
        };
        memory::grow(&mut self.layout, tree.len(), leaf)?;
        for (index, branch) in tree.iter().enumerate().skip(1).rev() {
            self.layout[branch.parent as usize].size += self.layout[index].size;
        }
        for (index, branch) in tree.iter().enumerate() {
            let size = self.layout[index].size;
            let Subtree {
                place: above,
                next_child: next,
                ..
            } = &mut self.layout[branch.parent as usize];
            let (parent, place) = match index {
                0 => (NO_PARENT, first as u32),
                _ => (*above, std::mem::replace(next, *next + size)),
            };
            self.layout[index] = Subtree {
                size,
                place,
                next_child: place + 1,
            };
            let end = place + size;
            let depth = self
                .nodes
                .get(parent as usize)
                .map_or(0, |above| above.depth + 1);
            self.nodes[place as usize] = Node {
                parent,
                size,
                end,
                depth,
            };
            self.corners[place as usize] = branch.corner;
        }
        self.trees += 1;
        Ok(())
    }

    /// Scores the corners by a full sample. Ties go to the higher `degree`, and then are scattered:
    /// hubs taken in order along a corridor would each enter the labels of all the rest.
    pub fn rank(&mut self, degree: impl Fn(usize) -> usize) -> Result<(), Error> {
        let Lists { starts, items } = &mut self.places;
        // A counting sort of the nodes by corner.
        starts.fill(0);
        self.corners
            .iter()
            .for_each(|&corner| starts[corner as usize] += 1);
        for corner in 1..starts.len() {
            starts[corner] += starts[corner - 1];
        }
        memory::grow(items, self.corners.len(), 0)?;
        for (place, &corner) in self.corners.iter().enumerate() {
            starts[corner as usize] -= 1;
            items[starts[corner as usize] as usize] = place as u32;
        }
        self.uncovered = self.nodes.len();
        let mut scores = std::mem::take(&mut self.queue).into_vec();
        scores.clear();
        scores.try_reserve_exact(self.is_hub.len())?;
        for corner in (0..self.is_hub.len()).filter(|&corner| !self.is_hub[corner]) {
            let scattered = (corner as u32).wrapping_mul(GOLDEN);
            // The degree takes the top byte, and the scattered number the other three.
            let tie = (degree(corner).min(255) as u32) << 24 | scattered >> 8;
            scores.push(Candidate {
                score: self.score(corner),
                tie,
                corner: corner as u32,
            });
        }
        self.queue = scores.into();
        Ok(())
    }

    /// The sampled routes through a corner, for each tree that it is in.
    ///
    /// A route from any ancestor to any descendant counts. Counting only those from the root would
    /// overrate the corners near it, and take four times the sample to rank as well.
    fn score(&self, corner: usize) -> u64 {
        let mut routes = 0u64;
        let mut trees = PRIOR_TREES;
        for &place in self.places.get(corner) {
            let node = self.nodes[place as usize];
            let through = u64::from(node.size) * u64::from(node.depth);
            routes = routes.saturating_add(through);
            trees += u64::from(through > 0);
        }
        routes.saturating_mul(SCORE_SCALE) / trees
    }

    /// The next hub. The routes through it count as covered from now on.
    pub fn take_best(&mut self) -> u32 {
        loop {
            let Candidate {
                score: stale,
                tie,
                corner,
            } = self.queue.pop().expect("a corner is not yet a hub");
            let score = self.score(corner as usize);
            if score == stale || self.queue.peek().is_none_or(|next| next.score < score) {
                self.cover(corner as usize);
                return corner;
            }
            self.queue.push(Candidate { score, tie, corner });
        }
    }

    /// Makes a corner a hub. In each tree, its subtree is emptied and taken from its ancestors' sizes.
    fn cover(&mut self, corner: usize) {
        self.is_hub[corner] = true;
        for &top in self.places.get(corner) {
            let Node {
                mut parent,
                size,
                end,
                ..
            } = self.nodes[top as usize];
            self.uncovered -= size as usize;
            while size > 0 && parent != NO_PARENT {
                self.nodes[parent as usize].size -= size;
                parent = self.nodes[parent as usize].parent;
            }
            let mut place = top;
            while place < end {
                let node = &mut self.nodes[place as usize];
                place = if node.size == 0 { node.end } else { place + 1 };
                node.size = 0;
            }
        }
    }
}
