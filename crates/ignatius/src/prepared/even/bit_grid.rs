//! The open cells of even ground, and the scans for jump points on them.

use super::allowance::{Allowance, Stop};
use super::planes::{Frame, Mark, Plane};
use crate::jumps::Walls;
use crate::jumps::turns::{DogLeg, EAST, Heading, Point, TurnRules, each_heading, has, trails_of};
use crate::model::{Cell, Shape, memory};

/// The work of [surveying](BitGrid::survey) one cell.
const SURVEY_WORK: usize = 8;

/// For each lead, how many steps a cell can take before a wall stops it, or it is on a jump point.
pub(super) type Reach = [u32; 8];

/// Which cells are open, in three bytes a cell. An edit takes O(1) time.
pub(crate) struct BitGrid {
    pub rows: usize,
    pub cols: usize,
    pub turns: TurnRules,
    /// Indexes `open` and `surroundings`.
    pub(super) frame: Frame,
    open: Vec<bool>,
    /// The open neighbours of each open cell. A wall has none.
    surroundings: Vec<u8>,
    /// One for each straight heading. Their targets are the jump points.
    pub(super) planes: [Plane; 4],
}

impl BitGrid {
    pub(super) fn new(
        Shape { rows, cols }: Shape,
        turns: TurnRules,
        is_open: impl Fn(Cell) -> bool,
        allowance: &mut Allowance,
    ) -> Result<Self, Stop> {
        let mut grid = Self {
            rows,
            cols,
            turns,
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

    /// Works out one cell's surroundings, and its marks in the planes, from `open`.
    #[inline(always)]
    fn survey(&mut self, at: Point) {
        let index = self.frame.index(at);
        let is_open = self.open[index];
        let neighbour = |heading| self.open[index.wrapping_add_signed(self.frame.step(heading))];
        let around = (0..8).fold(0, |set, to| set | u8::from(is_open & neighbour(to)) << to);
        self.surroundings[index] = around;
        let jumps = self.turns.jumps(around);
        for (index, plane) in self.planes.iter_mut().enumerate() {
            let heading = 2 * index;
            let mark = match (is_open, has(jumps, heading)) {
                (false, _) => Mark::Wall,
                (true, false) => Mark::Clear,
                (true, true) => Mark::Target,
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
        self.turns.legal(self.surroundings(at))
    }

    #[inline(always)]
    pub fn is_corner(&self, at: Point) -> bool {
        self.turns.jumps(self.surroundings(at)) != 0
    }

    /// Reports each dog-leg that starts with one of the legal `moves` and ends on its first jump point.
    #[inline(always)]
    pub fn jumps(&self, from: Point, moves: u8, mut found: impl FnMut(DogLeg)) -> Reach {
        for trail in each_heading(moves & self.turns.trails) {
            if let (trails, true) = self.scan(from, trail) {
                found(DogLeg::new(trail, 0, trail, trails));
            }
        }
        let mut reach = [0; 8];
        for lead in each_heading(moves & self.turns.leads) {
            let mut index = self.frame.index(from);
            let step = self.frame.step(lead);
            // For each trail: its plane, the cell's index there, and what a lead step adds to that.
            let mut sides = trails_of(lead).map(|trail| {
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
                if has(self.turns.jumps(around), lead) {
                    found(DogLeg::new(lead, leads, lead, 0));
                    break;
                }
                for (trail, plane, index, step) in &mut sides {
                    *index = index.wrapping_add_signed(*step);
                    if let (trails, true) = plane.scan(*index) {
                        found(DogLeg::new(lead, leads, *trail, trails));
                    }
                }
                if !has(self.turns.legal(around), lead) {
                    break;
                }
            }
        }
        reach
    }

    /// Whether a dog-leg to an open cell is legal, from a cell whose reach is known. If it passes a jump
    /// point, the answer may be no.
    #[inline(always)]
    pub fn is_in_reach(&self, from: Point, reach: &Reach, dog_leg: DogLeg) -> bool {
        dog_leg.leads <= reach[dog_leg.lead % 8] && self.trail_is_clear(from, dog_leg)
    }

    #[inline(always)]
    fn trail_is_clear(&self, from: Point, dog_leg: DogLeg) -> bool {
        self.scan(dog_leg.elbow(from), dog_leg.trail).0 >= dog_leg.trails
    }

    /// The steps to the next wall or jump point, and whether it is a jump point.
    #[inline(always)]
    pub fn scan(&self, from: Point, trail: Heading) -> (u32, bool) {
        let plane = &self.planes[trail / 2 % 4];
        plane.scan(plane.frame.index(from))
    }
}

impl Walls for &BitGrid {
    #[inline(always)]
    fn surroundings(&self, at: Point) -> u8 {
        BitGrid::surroundings(self, at)
    }

    #[inline(always)]
    fn is_clear(&mut self, from: Point, dog_leg: DogLeg) -> bool {
        let may_lead = |steps| {
            has(
                self.legal_moves(from.ahead(dog_leg.lead, steps)),
                dog_leg.lead,
            )
        };
        (0..dog_leg.leads).all(may_lead) && self.trail_is_clear(from, dog_leg)
    }

    #[inline(always)]
    fn jumps(&mut self, from: Point, moves: u8, mut found: impl FnMut(DogLeg, u8)) -> bool {
        let grid = *self;
        grid.jumps(from, moves, |dog_leg| {
            found(dog_leg, grid.surroundings(dog_leg.end(from)));
        });
        false
    }
}
