//! A* with the octile bound, for maps with walls only. It keeps its memory between queries.

use super::dijkstra::Entry;
use super::padded::Padded;
use crate::map::{MOVES, Map, Model, Path};
use ignatius::Cell;
use std::collections::BinaryHeap;

/// Whole lengths make equal routes tie exactly, which floats do not. The ratio is within 3e-7 of √2.
pub const STRAIGHT: u32 = 985;
pub const DIAGONAL: u32 = 1393;

pub fn octile(a: Cell, b: Cell) -> u32 {
    let (down, right) = (a.row.abs_diff(b.row) as u32, a.col.abs_diff(b.col) as u32);
    STRAIGHT * down.max(right) + (DIAGONAL - STRAIGHT) * down.min(right)
}

#[derive(Clone, Copy, Default)]
struct Node {
    cost: u32,
    /// The query that last wrote `cost`.
    query: u32,
    came_by: u8,
    /// A bit for each legal move.
    moves: u8,
}

pub struct AStar {
    padded: Padded,
    nodes: Vec<Node>,
    heap: BinaryHeap<Entry>,
    query: u32,
}

impl AStar {
    pub fn new(map: &Map, model: Model) -> Self {
        let nodes: Vec<Node> = (0..map.len())
            .map(|index| {
                let cell = Cell::new(index / map.cols, index % map.cols);
                let steps = map.steps(model, cell).filter_map(|(to, _)| {
                    let down = to.row as isize - cell.row as isize;
                    let right = to.col as isize - cell.col as isize;
                    MOVES.iter().position(|&step| step == (down, right))
                });
                Node {
                    moves: steps.map(|step| 1 << step).sum(),
                    ..Node::default()
                }
            })
            .collect();
        let padded = Padded::new(map);
        Self {
            padded,
            nodes: padded.pad(&nodes, Node::default()),
            heap: BinaryHeap::new(),
            query: 0,
        }
    }

    pub fn route(&mut self, from: Cell, to: Cell) -> Option<Path> {
        self.query += 1;
        self.heap.clear();
        self.offer(self.padded.index(from), 0, octile(from, to), 0);
        while let Some(Entry { key, index }) = self.heap.pop() {
            let Node { cost, moves, .. } = self.nodes[index];
            if !(key as u32) > cost {
                continue;
            }
            let cell = self.padded.cell(index);
            if cell == to {
                return Some(Path {
                    cost: f64::from(cost) / f64::from(STRAIGHT),
                    cells: self.padded.trace(from, to, |at| self.nodes[at].came_by),
                });
            }
            for step in (0..8).filter(|step| moves >> step & 1 == 1) {
                let next = index.wrapping_add_signed(self.padded.offsets[step]);
                let cost = cost + if step < 4 { STRAIGHT } else { DIAGONAL };
                let node = self.nodes[next];
                if node.query != self.query || cost < node.cost {
                    let beside = Cell::new(
                        cell.row.wrapping_add_signed(MOVES[step].0),
                        cell.col.wrapping_add_signed(MOVES[step].1),
                    );
                    self.offer(next, cost, octile(beside, to), step as u8);
                }
            }
        }
        None
    }

    fn offer(&mut self, index: usize, cost: u32, bound: u32, came_by: u8) {
        let node = &mut self.nodes[index];
        (node.cost, node.query, node.came_by) = (cost, self.query, came_by);
        // Of equal estimates, the one that has come farthest goes first.
        let key = u64::from(cost + bound) << 32 | u64::from(!cost);
        self.heap.push(Entry { key, index });
    }
}
