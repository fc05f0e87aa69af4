//! The open cells of even ground, and the scans for jump points on them.

use super::allowance::{Allowance, Stop};
use super::compass::{Compass, EAST, Heading, Point, Walk, each_heading};
use super::planes::{Frame, Mark, Plane};
use crate::model::{Cell, Shape, memory};

const SURVEY_WORK: usize = 8;

/// For each lead, the steps from a cell to a wall's side or to a jump point.
pub(super) type Reach = [u32; 8];

/// Which cells are open, in three bytes a cell. An edit takes O(1) time.
pub(super) struct BitGrid {
    pub rows: usize,
    pub cols: usize,
    pub compass: Compass,
    /// Indexes `open` and `surroundings`.
    pub frame: Frame,
    open: Vec<bool>,
    /// The open neighbours of each open cell. A wall has none.
    surroundings: Vec<u8>,
    /// Their targets are the jump points.
    planes: [Plane; 4],
}

impl BitGrid {
    pub fn new(
        Shape { rows, cols }: Shape,
        compass: Compass,
        is_open: impl Fn(Cell) -> bool,
        allowance: &mut Allowance,
    ) -> Result<Self, Stop> {
        let mut grid = Self {
            rows,
            cols,
            compass,
            frame: Frame::new(rows, cols, EAST),
            open: memory::filled(Frame::len(rows, cols), false)?,
            surroundings: memory::filled(Frame::len(rows, cols), 0)?,
            planes: Plane::all(rows, cols)?,
        };
        for at in grid.points() {
            grid.open[grid.frame.index(at)] = is_open(Cell::new(at.row as usize, at.col as usize));
        }
        for at in grid.points() {
            if grid.is_open(at) {
                grid.survey(at);
                allowance.spend(SURVEY_WORK)?;
            }
        }
        Ok(grid)
    }

    /// Every cell, row by row.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let cols = self.cols as i32;
        (0..self.rows as i32).flat_map(move |row| (0..cols).map(move |col| Point { row, col }))
    }

    pub fn set(&mut self, at: Point, is_open: bool) {
        self.open[self.frame.index(at)] = is_open;
        self.survey(at);
        for heading in 0..8 {
            if self.is_open(at.ahead(heading, 1)) {
                self.survey(at.ahead(heading, 1));
            }
        }
    }

    /// Works out all that follows from `open` for one cell.
    #[inline(always)]
    fn survey(&mut self, at: Point) {
        let index = self.frame.index(at);
        let is_open = self.open[index];
        let neighbour = |heading| self.open[index.wrapping_add_signed(self.frame.step(heading))];
        let around = (0..8).fold(0, |set, to| set | u8::from(is_open & neighbour(to)) << to);
        self.surroundings[index] = around;
        let jumps = self.compass.jumps(around);
        for (half, plane) in self.planes.iter_mut().enumerate() {
            let mark = match (is_open, jumps >> (2 * half) & 1) {
                (false, _) => Mark::Wall,
                (true, 0) => Mark::Clear,
                (true, _) => Mark::Target,
            };
            plane.set(at, mark);
        }
    }

    #[inline(always)]
    pub fn is_open(&self, at: Point) -> bool {
        self.open[self.frame.index(at)]
    }

    #[inline(always)]
    pub fn surroundings(&self, at: Point) -> u8 {
        self.surroundings[self.frame.index(at)]
    }

    #[inline(always)]
    pub fn legal_moves(&self, at: Point) -> u8 {
        self.compass.legal(self.surroundings(at))
    }

    #[inline(always)]
    pub fn is_corner(&self, at: Point) -> bool {
        self.compass.jumps(self.surroundings(at)) != 0
    }

    /// Reports each walk that starts with one of the legal `moves` and ends on its first jump point.
    #[inline(always)]
    pub fn jumps(&self, from: Point, moves: u8, mut found: impl FnMut(Walk)) -> Reach {
        for trail in each_heading(moves & self.compass.trails) {
            if let (trails, true) = self.scan(from, trail) {
                found(Walk::new(trail, 0, trail, trails));
            }
        }
        let mut reach = [0; 8];
        for lead in each_heading(moves & self.compass.leads) {
            let (mut index, step) = (self.frame.index(from), self.frame.step(lead));
            let mut sides = self.compass.trails_of(lead).map(|trail| {
                let plane = &self.planes[trail / 2];
                (
                    trail,
                    plane,
                    plane.frame.index(from),
                    plane.frame.step(lead),
                )
            });
            for leads in 1.. {
                reach[lead] = leads;
                index = index.wrapping_add_signed(step);
                let around = self.surroundings[index];
                if self.compass.jumps(around) >> lead & 1 == 1 {
                    found(Walk::new(lead, leads, lead, 0));
                    break;
                }
                for (trail, plane, index, step) in &mut sides {
                    *index = index.wrapping_add_signed(*step);
                    if let (trails, true) = plane.scan(*index) {
                        found(Walk::new(lead, leads, *trail, trails));
                    }
                }
                if self.compass.legal(around) >> lead & 1 == 0 {
                    break;
                }
            }
        }
        reach
    }

    /// Whether a walk to an open cell is legal. If it passes a jump point, the answer may be no.
    #[inline(always)]
    pub fn is_clear(&self, from: Point, walk: Walk) -> bool {
        let may_lead = |steps| self.legal_moves(from.ahead(walk.lead, steps)) >> walk.lead & 1 == 1;
        (0..walk.leads).all(may_lead) && self.trail_is_clear(from, walk)
    }

    /// As [`Self::is_clear`], in O(1) lead steps for a cell whose reach is known.
    #[inline(always)]
    pub fn is_in_reach(&self, from: Point, reach: &Reach, walk: Walk) -> bool {
        walk.leads <= reach[walk.lead % 8] && self.trail_is_clear(from, walk)
    }

    #[inline(always)]
    fn trail_is_clear(&self, from: Point, walk: Walk) -> bool {
        self.scan(walk.elbow(from), walk.trail).0 >= walk.trails
    }

    /// The steps to the next wall or jump point, and whether it is a jump point.
    #[inline(always)]
    pub fn scan(&self, from: Point, trail: Heading) -> (u32, bool) {
        let plane = &self.planes[trail / 2 % 4];
        plane.scan(plane.frame.index(from))
    }
}
