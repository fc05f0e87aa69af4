//! Dijkstra's algorithm with a binary heap or a bucket queue, as a careful programmer writes it.

use super::padded::Padded;
use crate::map::{Map, Path, Weights};
use ignatius::Cell;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;
use std::ops::Add;

trait Queue {
    type Cost: Copy + Default + Add<Output = Self::Cost> + Into<f64>;
    fn put(&mut self, cost: Self::Cost, index: usize);
    fn take(&mut self) -> Option<(Self::Cost, usize)>;
}

/// A cost and an index share one word, so that a comparison is one instruction.
#[derive(Default)]
struct WholeHeap(BinaryHeap<Reverse<u64>>);

impl Queue for WholeHeap {
    type Cost = u32;

    fn put(&mut self, cost: u32, index: usize) {
        self.0.push(Reverse(u64::from(cost) << 32 | index as u64));
    }

    fn take(&mut self) -> Option<(u32, usize)> {
        let Reverse(word) = self.0.pop()?;
        Some(((word >> 32) as u32, word as u32 as usize))
    }
}

/// A heap entry that is ordered by its key alone, the lowest first.
pub struct Entry {
    pub key: u64,
    pub index: usize,
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Entry {}

/// Floats that are not negative sort as their bits do.
#[derive(Default)]
struct FloatHeap(BinaryHeap<Entry>);

impl Queue for FloatHeap {
    type Cost = f64;

    fn put(&mut self, cost: f64, index: usize) {
        let key = cost.to_bits();
        self.0.push(Entry { key, index });
    }

    fn take(&mut self) -> Option<(f64, usize)> {
        let Entry { key, index } = self.0.pop()?;
        Some((f64::from_bits(key), index))
    }
}

/// Dial's ring: a bucket for each cost that one step can reach, rounded up to a power of two.
struct Buckets {
    ring: Vec<Vec<u32>>,
    now: u32,
    waiting: usize,
}

impl Buckets {
    fn at(&mut self, cost: u32) -> &mut Vec<u32> {
        let mask = self.ring.len() - 1;
        &mut self.ring[cost as usize & mask]
    }
}

impl Queue for Buckets {
    type Cost = u32;

    fn put(&mut self, cost: u32, index: usize) {
        self.at(cost).push(index as u32);
        self.waiting += 1;
    }

    fn take(&mut self) -> Option<(u32, usize)> {
        self.waiting = self.waiting.checked_sub(1)?;
        loop {
            if let Some(index) = self.at(self.now).pop() {
                return Some((self.now, index as usize));
            }
            self.now += 1;
        }
    }
}

/// A four-move route by binary heap.
pub fn heap_route(map: &Map, from: Cell, to: Cell) -> Option<Path> {
    match &map.weights {
        Weights::Bytes { values, wall } => {
            route(map, values, *wall, WholeHeap::default(), from, to)
        }
        Weights::Floats(values) => {
            route(map, values, f64::INFINITY, FloatHeap::default(), from, to)
        }
    }
}

/// A four-move route by bucket queue. Floats cannot index buckets, so they go to the heap.
pub fn bucket_route(map: &Map, from: Cell, to: Cell) -> Option<Path> {
    let Weights::Bytes { values, wall } = &map.weights else {
        return heap_route(map, from, to);
    };
    let open = values.iter().map(|&w| if w == *wall { 0 } else { w });
    let dearest = usize::from(open.fold(0, u8::max));
    let buckets = Buckets {
        ring: vec![Vec::new(); (dearest + 1).next_power_of_two()],
        now: 0,
        waiting: 0,
    };
    route(map, values, *wall, buckets, from, to)
}

/// When a step pays only the cell entered, a cell's first offer is its best. So each cell is
/// queued once and then walled up, and no table of distances is needed.
fn route<W: Copy + PartialEq + Into<Q::Cost>, Q: Queue>(
    map: &Map,
    values: &[W],
    wall: W,
    mut queue: Q,
    from: Cell,
    to: Cell,
) -> Option<Path> {
    let padded = Padded::new(map);
    let mut weights = padded.pad(values, wall);
    let mut came_by = vec![0u8; weights.len()];
    let (start, goal) = (padded.index(from), padded.index(to));
    weights[start] = wall;
    queue.put(Q::Cost::default(), start);
    while let Some((cost, index)) = queue.take() {
        if index == goal {
            return Some(Path {
                cost: cost.into(),
                cells: padded.trace(from, to, |index| came_by[index]),
            });
        }
        for step in 0..4 {
            let next = index.wrapping_add_signed(padded.offsets[step]);
            let weight = weights[next];
            if weight != wall {
                weights[next] = wall;
                came_by[next] = step as u8;
                queue.put(cost + weight.into(), next);
            }
        }
    }
    None
}

/// The eight-move mean cost from a source to every cell, by binary heap.
pub fn heap_field(map: &Map, source: Cell) -> Vec<f64> {
    let padded = Padded::new(map);
    let weights = match &map.weights {
        Weights::Floats(values) => padded.pad(values, f64::INFINITY),
        Weights::Bytes { .. } => padded.pad(&map.floats(), f64::INFINITY),
    };
    let mut costs = vec![f64::INFINITY; weights.len()];
    let mut queue = FloatHeap::default();
    costs[padded.index(source)] = 0.0;
    queue.put(0.0, padded.index(source));
    while let Some((cost, index)) = queue.take() {
        if cost > costs[index] {
            continue;
        }
        for step in 0..8 {
            let next = index.wrapping_add_signed(padded.offsets[step]);
            let length = if step < 4 { 1.0 } else { SQRT_2 };
            // A wall's infinite weight makes an offer that nothing takes.
            let offer = cost + (weights[index] + weights[next]) * (length / 2.0);
            if offer < costs[next] {
                costs[next] = offer;
                queue.put(offer, next);
            }
        }
    }
    drop(weights);
    padded.unpad(&costs)
}
