//! Finds the next wall or jump point in a direction, up to 62 cells at a time.
//!
//! Whether a cell is a jump point for a straight arrival depends on the two lines beside it, as the table
//! in [`turns`](super::turns) says. With each line in a word, a shift and a mask tell that for all its cells.

use super::turns::{DogLeg, HEADINGS, Heading, Point, TurnRules, each_heading, has, trails_of};
use super::walls::Walls;
use crate::model::{Cell, Corners};
use crate::weights::{PATCH_SIDE, Patch, WallBits};
use std::ops::RangeInclusive;

/// The bits of a line that are a patch's own cells.
const OWN: u64 = !(1 | 1 << 63);
const ROW: usize = 0;
const COL: usize = 1;

/// An open cell. Each array has the number for its row, and then that for its column.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    patch: &'a Patch,
    /// Of the patch among all.
    place: [usize; 2],
    /// In the patch, from 1 to 62.
    lines: [usize; 2],
}

impl Cursor<'_> {
    /// The set of headings in which the neighbour is open.
    #[inline(always)]
    fn surroundings(&self) -> u8 {
        /// For the bits of the three cells in the row below, from the left: their headings.
        const BELOW: [u8; 8] = [0, 8, 4, 12, 2, 10, 6, 14];
        let three = |row: usize| (self.patch.rows[row % 64] >> (self.lines[COL] - 1) & 7) as u8;
        let (above, here, below) = (
            three(self.lines[ROW] - 1),
            three(self.lines[ROW]),
            three(self.lines[ROW] + 1),
        );
        let (east, west) = (here >> 2, here & 1);
        east | BELOW[usize::from(below)] | west << 4 | above << 5
    }
}

/// Scans the wall bits within a rectangle of patches, for eight moves.
#[derive(Clone)]
pub(crate) struct Scanner<'a> {
    walls: WallBits<'a>,
    pub turns: &'a TurnRules,
    /// The rows of patches that it may enter, and the columns.
    fence: [RangeInclusive<usize>; 2],
    /// Some scan has been stopped by the fence, since this was last cleared.
    has_met_fence: bool,
    /// How many cells have been passed over.
    cells: u64,
}

impl<'a> Scanner<'a> {
    /// With no fence.
    pub fn new(walls: WallBits<'a>, turns: &'a TurnRules) -> Self {
        Self {
            walls,
            turns,
            fence: [0..=usize::MAX, 0..=usize::MAX],
            has_met_fence: false,
            cells: 0,
        }
    }

    #[inline(always)]
    fn cursor(&self, at: Point) -> Cursor<'a> {
        let at = [at.row as u32 as usize, at.col as u32 as usize];
        let place = at.map(|line| line / PATCH_SIDE);
        Cursor {
            patch: self.walls.patch(place[ROW], place[COL]),
            place,
            lines: at.map(|line| line % PATCH_SIDE + 1),
        }
    }

    /// Takes a legal step, unless it would cross the fence.
    #[inline(always)]
    fn step(&mut self, cursor: &mut Cursor<'a>, heading: Heading) -> bool {
        let (down, right) = HEADINGS[heading % 8];
        let by = [down as isize, right as isize];
        let lines = [ROW, COL].map(|axis| cursor.lines[axis].wrapping_add_signed(by[axis]));
        cursor.lines = lines;
        if lines.iter().all(|line| (1..=PATCH_SIDE).contains(line)) {
            return true;
        }
        for axis in [ROW, COL] {
            if !(1..=PATCH_SIDE).contains(&lines[axis]) {
                cursor.place[axis] = cursor.place[axis].wrapping_add_signed(by[axis]);
                cursor.lines[axis] = if by[axis] > 0 { 1 } else { PATCH_SIDE };
                if !self.fence[axis].contains(&cursor.place[axis]) {
                    self.has_met_fence = true;
                    return false;
                }
            }
        }
        cursor.patch = self.walls.patch(cursor.place[ROW], cursor.place[COL]);
        true
    }

    /// The steps in a straight heading to the first jump point, or else as far as they can go, and
    /// whether there is a jump point.
    #[inline(always)]
    fn scan(&mut self, from: &Cursor<'a>, heading: Heading) -> (u32, bool) {
        let found = match heading / 2 % 4 {
            0 => self.scan_along::<COL, true>(from),
            1 => self.scan_along::<ROW, true>(from),
            2 => self.scan_along::<COL, false>(from),
            _ => self.scan_along::<ROW, false>(from),
        };
        self.cells += u64::from(found.0);
        found
    }

    /// The number on `AXIS` rises if `IS_FORWARD`, and falls otherwise.
    #[inline(always)]
    fn scan_along<const AXIS: usize, const IS_FORWARD: bool>(
        &mut self,
        from: &Cursor<'a>,
    ) -> (u32, bool) {
        // Each moves the bit of the next cell, or of the one before, to a cell's own place.
        let next = |word: u64| if IS_FORWARD { word >> 1 } else { word << 1 };
        let before = |word: u64| if IS_FORWARD { word << 1 } else { word >> 1 };
        let Cursor {
            mut patch,
            mut place,
            lines,
        } = *from;
        let (line, mut bit, mut passed) = (lines[1 - AXIS], lines[AXIS] as u32, 0);
        loop {
            let words = if AXIS == COL {
                &patch.rows
            } else {
                &patch.cols
            };
            let [one, open, other] = [line - 1, line, line + 1].map(|line| words[line % 64]);
            let forced = match self.turns.diagonals {
                None | Some(Corners::Forbid) => one & !before(one) | other & !before(other),
                Some(Corners::Allow) => !one & next(one) | !other & next(other),
                Some(Corners::OneOpen | Corners::Pay) => {
                    (!one & next(one) | !other & next(other)) & next(open)
                }
            };
            let stops = !open | forced & OWN;
            // The cells after `bit`, with the nearest at the end that is counted from.
            let (ahead, are_open) = if IS_FORWARD {
                (stops >> bit >> 1, open >> bit >> 1)
            } else {
                (stops << (63 - bit) << 1, open << (63 - bit) << 1)
            };
            if ahead != 0 {
                let clear = if IS_FORWARD {
                    ahead.trailing_zeros()
                } else {
                    ahead.leading_zeros()
                };
                let is_open = (if IS_FORWARD {
                    are_open >> clear
                } else {
                    are_open >> (63 - clear)
                }) & 1
                    == 1;
                return (passed + clear + u32::from(is_open), is_open);
            }
            // The rim is open too, so there is a next patch. Its own rim has this one's last cell.
            passed += if IS_FORWARD {
                PATCH_SIDE as u32 - bit
            } else {
                bit - 1
            };
            (place[AXIS], bit) = if IS_FORWARD {
                (place[AXIS] + 1, 0)
            } else {
                (place[AXIS] - 1, 63)
            };
            if !self.fence[AXIS].contains(&place[AXIS]) {
                self.has_met_fence = true;
                return (passed, false);
            }
            patch = self.walls.patch(place[ROW], place[COL]);
        }
    }

    /// Steps towards `LEAD` as far as it can, and scans both its trails from each cell.
    #[inline(never)]
    fn follow<const LEAD: Heading>(
        &mut self,
        mut cursor: Cursor<'a>,
        found: &mut dyn FnMut(DogLeg),
    ) {
        let (turns, [left, right]) = (self.turns, trails_of(LEAD));
        let mut leads = 0;
        while self.step(&mut cursor, LEAD) {
            leads += 1;
            let around = cursor.surroundings();
            if has(turns.jumps(around), LEAD) {
                found(DogLeg::new(LEAD, leads, LEAD, 0));
                break;
            }
            if let (trails, true) = self.scan(&cursor, left) {
                found(DogLeg::new(LEAD, leads, left, trails));
            }
            if let (trails, true) = self.scan(&cursor, right) {
                found(DogLeg::new(LEAD, leads, right, trails));
            }
            if !has(turns.legal(around), LEAD) {
                break;
            }
        }
        self.cells += u64::from(leads);
    }

    /// Takes some steps, and returns where they end if all were legal.
    #[inline(always)]
    fn walk(
        &mut self,
        from: Point,
        mut steps: impl Iterator<Item = Heading>,
    ) -> Option<Cursor<'a>> {
        let mut cursor = self.cursor(from);
        let are_legal = steps.all(|heading| {
            has(self.turns.legal(cursor.surroundings()), heading) && self.step(&mut cursor, heading)
        });
        are_legal.then_some(cursor)
    }

    #[inline(always)]
    pub fn can_walk(&mut self, from: Point, steps: impl Iterator<Item = Heading>) -> bool {
        self.walk(from, steps).is_some()
    }
}

impl Walls for Scanner<'_> {
    #[inline(always)]
    fn surroundings(&self, at: Point) -> u8 {
        self.cursor(at).surroundings()
    }

    #[inline(always)]
    fn is_clear(&mut self, from: Point, dog_leg: DogLeg) -> bool {
        let elbow = self.walk(from, (0..dog_leg.leads).map(|_| dog_leg.lead));
        elbow.is_some_and(|elbow| {
            dog_leg.trails == 0 || self.scan(&elbow, dog_leg.trail).0 >= dog_leg.trails
        })
    }

    #[inline(always)]
    fn jumps(&mut self, from: Point, moves: u8, mut found: impl FnMut(DogLeg, u8)) -> bool {
        let (turns, reader, cursor) = (self.turns, self.clone(), self.cursor(from));
        let found: &mut dyn FnMut(DogLeg) =
            &mut |dog_leg| found(dog_leg, reader.surroundings(dog_leg.end(from)));
        self.has_met_fence = false;
        for trail in each_heading(moves & turns.trails) {
            if let (trails, true) = self.scan(&cursor, trail) {
                found(DogLeg::new(trail, 0, trail, trails));
            }
        }
        // Each lead has a loop of its own, in which the directions of the scans are constants.
        for lead in each_heading(moves & turns.leads) {
            match lead {
                1 => self.follow::<1>(cursor, found),
                3 => self.follow::<3>(cursor, found),
                5 => self.follow::<5>(cursor, found),
                7 => self.follow::<7>(cursor, found),
                _ => unreachable!("with four moves, a grid's routes are left to the sweeps"),
            }
        }
        self.has_met_fence
    }

    fn fence(&mut self, goal: Cell, radius: usize) {
        self.fence = [goal.row, goal.col]
            .map(|line| line.saturating_sub(radius) / PATCH_SIDE..=(line + radius) / PATCH_SIDE);
    }

    fn scanned(&self) -> u64 {
        self.cells
    }
}
