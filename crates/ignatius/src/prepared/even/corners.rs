//! The corners of a map, and a graph on them whose distances are the map's.
//!
//! By the lemma of [`turns`](crate::jumps::turns), clear dog-legs between corners make up a shortest route
//! between any two. Most such dog-legs are not needed. Sweep a dog-leg's trail along its lead, and you
//! have a parallelogram of routes that are all as long. If it holds a third corner, the one nearest
//! to the start splits the dog-leg in two at no cost. It holds a wall only if it holds such a corner,
//! since a trail that passes the start of a wall beside it meets one under every rule. So an edge is
//! a dog-leg whose parallelogram is empty, and it can be walked from either end.

use super::allowance::{Allowance, Stop};
use super::bit_grid::BitGrid;
use super::key::{Key, Layout};
use super::planes::{Frame, IndexedPlanes, Mark, Plane};
use crate::jumps::turns::{DogLeg, Point, each_heading, has, trails_of};
use crate::model::{Error, memory};

/// The work of one lead step and its two scans.
pub(super) const STEP_WORK: usize = 12;

/// The cells that are a jump point for some arrival.
pub(super) struct CornerSet {
    pub points: Vec<Point>,
    /// For each corner, row by row, its *number*: its index in `points`.
    numbers: Vec<u32>,
    frame: Frame,
    /// For each 32 cells of the frame.
    words: Vec<RankWord>,
}

/// Tells in O(1) time how many corners come before a corner, row by row.
#[derive(Clone, Copy, Default)]
struct RankWord {
    /// A bit for each corner among its cells.
    bits: u32,
    /// The corners before its first cell. Only set if it has any itself.
    before: u32,
}

impl CornerSet {
    pub fn new(grid: &BitGrid) -> Result<Self, Error> {
        let mut points = Vec::new();
        let mut words = memory::filled(
            Frame::len(grid.rows, grid.cols).div_ceil(32),
            RankWord::default(),
        )?;
        for at in grid.points().filter(|&at| grid.is_corner(at)) {
            let index = grid.frame.index(at);
            let RankWord { bits, before } = &mut words[index / 32];
            if *bits == 0 {
                *before = points.len() as u32;
            }
            *bits |= 1 << (index % 32);
            memory::push(&mut points, at)?;
        }
        let frame = grid.frame;
        Ok(Self {
            numbers: memory::collect(0..points.len() as u32)?,
            points,
            frame,
            words,
        })
    }

    /// The number of the corner at a cell, which must be one.
    #[inline(always)]
    pub fn number(&self, at: Point) -> u32 {
        let index = self.frame.index(at);
        let RankWord { bits, before } = self.words[index / 32];
        let earlier_bits = bits & ((1 << (index % 32)) - 1);
        self.numbers[(before + earlier_bits.count_ones()) as usize]
    }

    /// Numbers the corners depth first, so that a search along a corridor runs through memory.
    fn renumber<K: Key>(&mut self, old: &Lists<K>, layout: &Layout<K>) -> Result<Lists<K>, Error> {
        const UNSEEN: u32 = u32::MAX;
        let mut order = Vec::new();
        let mut stack = Vec::new();
        order.try_reserve_exact(old.len())?;
        self.numbers.fill(UNSEEN);
        for root in 0..old.len() {
            memory::push(&mut stack, root as u32)?;
            while let Some(corner) = stack.pop() {
                if self.numbers[corner as usize] == UNSEEN {
                    self.numbers[corner as usize] = order.len() as u32;
                    order.push(corner as usize);
                    let edges = old.get(corner as usize);
                    stack.try_reserve(edges.len())?;
                    stack.extend(edges.iter().map(|&edge| layout.index(edge) as u32));
                }
            }
        }
        self.points = memory::collect(order.iter().map(|&corner| self.points[corner]))?;
        let mut starts = memory::filled(old.len() + 1, 0)?;
        let mut items = Vec::new();
        items.try_reserve_exact(old.items.len())?;
        for (&corner, end) in order.iter().zip(&mut starts[1..]) {
            let renamed = |&edge| layout.distance(edge) + self.numbers[layout.index(edge)].into();
            items.extend(old.get(corner).iter().map(renamed));
            *end = items.len() as u32;
        }
        Ok(Lists { starts, items })
    }
}

/// Lists of items, one for each corner, in one allocation.
pub(super) struct Lists<T> {
    /// Where each list starts, and then where the last one ends.
    pub starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn get(&self, corner: usize) -> &[T] {
        &self.items[self.starts[corner] as usize..self.starts[corner + 1] as usize]
    }
}

/// Each corner's edges, as keys of their lengths and far ends. The corners get their final numbers.
pub(super) fn graph<K: Key>(
    grid: &BitGrid,
    corners: &mut CornerSet,
    layout: &Layout<K>,
    allowance: &mut Allowance,
) -> Result<Lists<K>, Stop> {
    let mut planes = Plane::all(grid.rows, grid.cols)?;
    for at in grid.points().filter(|&at| grid.is_open(at)) {
        let mark = if grid.is_corner(at) {
            Mark::Target
        } else {
            Mark::Clear
        };
        planes.iter_mut().for_each(|plane| plane.set(at, mark));
        allowance.spend(STEP_WORK)?;
    }
    let planes = IndexedPlanes::new(&planes)?;
    let mut starts = memory::filled(1, 0)?;
    let mut items = Vec::new();
    for &from in &corners.points {
        let steps = edges(grid, &planes, from, |dog_leg| {
            let to = corners.number(dog_leg.end(from));
            memory::push(&mut items, layout.of(dog_leg) + to.into())
        })?;
        allowance.spend(STEP_WORK * steps)?;
        allowance.check_room(items.len() as u64 * size_of::<K>() as u64)?;
        memory::push(&mut starts, items.len() as u32)?;
    }
    Ok(corners.renumber(&Lists { starts, items }, layout)?)
}

/// Reports the dog-legs from a corner whose parallelograms are empty, and counts the steps looked at.
fn edges(
    grid: &BitGrid,
    planes: &IndexedPlanes<'_>,
    from: Point,
    mut found: impl FnMut(DogLeg) -> Result<(), Error>,
) -> Result<usize, Error> {
    // For each trail, the steps to the first wall or corner, which bound the parallelograms.
    let mut clearances = [0; 8];
    // The scans from the corner itself count as two steps.
    let mut steps = 2;
    for trail in each_heading(grid.turns.trails) {
        let (trails, is_corner) = planes.scan(from, trail);
        clearances[trail] = trails;
        if is_corner {
            found(DogLeg::new(trail, 0, trail, trails))?;
        }
    }
    for lead in each_heading(grid.turns.leads) {
        let mut sides = trails_of(lead).map(|trail| (trail, clearances[trail]));
        let mut at = from;
        let mut leads = 0;
        while has(grid.legal_moves(at), lead) {
            at = at.ahead(lead, 1);
            leads += 1;
            steps += 1;
            if grid.is_corner(at) {
                found(DogLeg::new(lead, leads, lead, 0))?;
                break;
            }
            for (trail, clearance) in &mut sides {
                let (trails, is_corner) = planes.scan(at, *trail);
                if is_corner && trails < *clearance {
                    found(DogLeg::new(lead, leads, *trail, trails))?;
                }
                *clearance = trails.min(*clearance);
            }
        }
    }
    Ok(steps)
}
