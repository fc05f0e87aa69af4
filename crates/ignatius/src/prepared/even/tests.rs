//! Even ground against a plain Dijkstra search.

use super::ground::AnyLabels;
use super::{LabelScratch, LabelledGround};
use crate::grid::Grid;
use crate::jumps::turns::HEADINGS;
use crate::jumps::{
    JumpSearch, Lengths, Limits, Metric, Moves, Outcome, Scanner, Walls, dog_legs, straight_lines,
};
use crate::model::{Cell, Corners, Error, Progress, Shape};
use crate::weights::{WallBits, WallTable};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

const RULES: [Corners; 3] = [Corners::Allow, Corners::OneOpen, Corners::Forbid];
/// Maps for each set of lengths under each corner rule.
const ROUNDS: usize = if cfg!(unoptimised) { 1 } else { 4 };
const ROOT_TWO: f64 = std::f64::consts::SQRT_2;
/// Every length below is a whole number of this.
const UNIT: f64 = 1.0 / (1u64 << 60) as f64;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}

struct Map {
    rows: usize,
    cols: usize,
    open: Vec<bool>,
    lengths: Lengths,
    corners: Corners,
}

fn lengths(height: f64, width: f64, diagonal: Option<f64>) -> Lengths {
    Lengths {
        height,
        width,
        diagonal,
    }
}

fn unwatched(_: f64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Map {
    fn empty(rows: usize, cols: usize, lengths: Lengths, corners: Corners) -> Self {
        let open = vec![true; rows * cols];
        Self {
            rows,
            cols,
            open,
            lengths,
            corners,
        }
    }

    /// Specks, blocks, and straight and slanting walls with gaps.
    fn scatter(&mut self, random: &mut Random) {
        let (specks, strokes) = ([0, 0, 3, 10, 25, 45][random.below(6)], random.below(9));
        self.open.fill_with(|| random.below(100) >= specks);
        for _ in 0..strokes {
            let (mut at, step) = (self.any_cell(random), HEADINGS[random.below(8)]);
            let thickness = [1, 1, 2, 4][random.below(4)];
            for _ in 0..random.below(self.rows.max(self.cols)) {
                if at.row < self.rows && at.col < self.cols && random.below(12) > 0 {
                    let row = &mut self.open[at.row * self.cols..][..self.cols];
                    row[at.col..self.cols.min(at.col + thickness)].fill(false);
                }
                at = at.offset((step.0 as isize, step.1 as isize));
            }
        }
    }

    fn any_cell(&self, random: &mut Random) -> Cell {
        Cell::new(random.below(self.rows), random.below(self.cols))
    }

    fn is_open(&self, at: Cell) -> bool {
        at.row < self.rows && at.col < self.cols && self.open[at.row * self.cols + at.col]
    }

    fn moves(&self) -> Option<Moves> {
        Moves::new(self.lengths, self.corners, self.open.len())
    }

    fn watched(
        &self,
        monitor: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<LabelledGround>, Error> {
        let (rows, cols) = (self.rows, self.cols);
        let Some(moves) = self.moves() else {
            return Ok(None);
        };
        LabelledGround::new(
            Shape { rows, cols },
            &moves,
            |cell| self.is_open(cell),
            monitor,
        )
    }

    fn ground(&self) -> Option<LabelledGround> {
        self.watched(&mut unwatched).unwrap()
    }

    fn grid(&self) -> Grid {
        Grid::new(self.rows, self.cols, self.open.clone()).unwrap()
    }

    /// Where a legal step ends, and its exact length.
    fn step(&self, from: Cell, (down, right): (isize, isize)) -> Option<(Cell, u128)> {
        let beside = [(down, 0), (0, right)].map(|side| self.is_open(from.offset(side)));
        let length = match (down, right, self.corners) {
            (0, 0, _) => None,
            (_, 0, _) => Some(self.lengths.height),
            (0, _, _) => Some(self.lengths.width),
            (_, _, Corners::Forbid) if beside.contains(&false) => None,
            (_, _, Corners::OneOpen) if !beside.contains(&true) => None,
            _ => self.lengths.diagonal,
        }?;
        let to = from.offset((down, right));
        self.is_open(to).then_some((to, (length / UNIT) as u128))
    }

    fn distances(&self, from: Cell) -> Vec<Option<u128>> {
        let mut distances = vec![None; self.open.len()];
        let mut queue = BinaryHeap::from_iter(self.is_open(from).then_some(Reverse((0, from))));
        while let Some(Reverse((distance, at))) = queue.pop() {
            if let known @ None = &mut distances[at.row * self.cols + at.col] {
                *known = Some(distance);
                let steps = (0..9).filter_map(|way| self.step(at, (way / 3 - 1, way % 3 - 1)));
                queue.extend(steps.map(|(to, length)| Reverse((distance + length, to))));
            }
        }
        distances
    }

    /// Checks the routes by labels from one cell to every open cell.
    fn check_labels(&self, ground: &LabelledGround, from: Cell) {
        let (scratch, mut bends) = (&mut LabelScratch::default(), Vec::new());
        self.check(from, 1, |to, steps| {
            let units = ground.route((from, to), scratch, Some(&mut bends)).unwrap();
            assert_eq!(ground.route((from, to), scratch, None).unwrap(), units);
            dog_legs(self.moves().unwrap().turns, (from, to), &bends, steps).unwrap();
            units
        });
    }

    /// The same by jump points, to every `nth` cell.
    fn check_jumps(
        &self,
        walls: impl Walls + Clone,
        from: Cell,
        nth: usize,
        straightened_on: Option<WallBits>,
    ) {
        let moves = self.moves().unwrap();
        let (mut search, progress) = (JumpSearch::default(), &mut Progress::new(None, 1));
        self.check(from, nth, |to, steps| {
            let ends = (from, to);
            let Outcome::Found(units) = search
                .run((walls.clone(), &moves), ends, Limits::NONE, progress)
                .unwrap()
            else {
                return None;
            };
            match straightened_on {
                None => dog_legs(moves.turns, ends, &search.bends, steps).unwrap(),
                Some(bits) => {
                    straight_lines(bits, moves.turns, ends, &search.bends, steps).unwrap()
                }
            }
            Some(units)
        });
    }

    /// The same on the wall bits of a grid with these walls, if it has diagonals.
    fn check_wall_bits(&self, grid: &Grid, from: Cell, nth: usize) {
        let turns = self.moves().unwrap().turns;
        if turns.diagonals.is_some() {
            let table = WallTable::new(&grid.weights, grid.shape).unwrap();
            let bits = table.bits();
            self.check_jumps(Scanner::new(bits, turns), from, nth, Some(bits));
        }
    }

    /// `ask` writes the steps to a cell, and gives their units.
    fn check(
        &self,
        from: Cell,
        nth: usize,
        mut ask: impl FnMut(Cell, &mut Vec<u8>) -> Option<u128>,
    ) {
        let (mut steps, metric) = (Vec::new(), self.moves().unwrap().metric);
        for (index, least) in self.distances(from).into_iter().enumerate().step_by(nth) {
            let to = Cell::new(index / self.cols, index % self.cols);
            if !self.is_open(from) || !self.is_open(to) {
                continue;
            }
            let case = || format!("{from} to {to}, {:?}, {:?}", self.lengths, self.corners);
            let length = ask(to, &mut steps).map(|units| metric.length(units));
            assert_eq!(length.is_some(), least.is_some(), "{}", case());
            let Some((length, least)) = length.zip(least) else {
                continue;
            };
            let walked = steps.iter().try_fold((from, 0), |(at, so_far), &step| {
                let (down, right) = HEADINGS[usize::from(step)];
                let (next, length) = self.step(at, (down as isize, right as isize))?;
                Some((next, so_far + length))
            });
            assert_eq!(walked, Some((to, least)), "{}", case());
            let least = least as f64 * UNIT;
            assert!(
                (length.to_f64() - least).abs() <= least * 1e-15,
                "{}",
                case()
            );
        }
    }
}

#[test]
fn every_rule_agrees_with_dijkstra_before_and_after_edits() {
    let mut all = vec![
        lengths(1.0, 1.0, None),
        lengths(3.0, 2.0, None),
        lengths(0.1, 0.7, None),
    ];
    let diagonals = [ROOT_TWO, ROOT_TWO, ROOT_TWO, 1.0, 1.4, 1.5, 1.999_999, 2.0];
    all.extend(diagonals.map(|diagonal| lengths(1.0, 1.0, Some(diagonal))));
    let cells = [
        (10.0, 10.0, 14.0),
        (30.0, 30.0, 1800f64.sqrt()),
        (1.0, 2.0, 5f64.sqrt()),
    ];
    let limits = [(3.0, 1.0, 3.0), (1.0, 3.0, 4.0)];
    all.extend(
        cells
            .into_iter()
            .chain(limits)
            .map(|(h, w, diagonal)| lengths(h, w, Some(diagonal))),
    );
    let random = &mut Random(14);
    for round in 0..all.len() * RULES.len() * ROUNDS {
        let sides = [[12, 12], [24, 24], [6, 150], [150, 6]][random.below(4)];
        let [rows, cols] = sides.map(|most| 1 + random.below(most));
        let mut map = Map::empty(rows, cols, all[round / 3 % all.len()], RULES[round % 3]);
        map.scatter(random);
        for _ in 0..2 {
            let (mut ground, mut grid) = (map.ground().unwrap(), map.grid());
            for _ in 0..3 {
                map.check_labels(&ground, map.any_cell(random));
            }
            for _ in 0..3 {
                let cell = map.any_cell(random);
                map.open[cell.row * cols + cell.col] ^= true;
                grid.set(cell, if map.is_open(cell) { 1 } else { -1 })
                    .unwrap();
                ground.grid.set(cell.into(), map.is_open(cell));
                map.check_jumps(&ground.grid, map.any_cell(random), 3, None);
                map.check_wall_bits(&grid, map.any_cell(random), 3);
            }
        }
    }
}

/// Long walls send short routes far round, over the borders of patches and the search's fence.
#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn jump_points_agree_with_dijkstra_across_patches_and_under_edits() {
    let random = &mut Random(3);
    for round in 0..12 {
        let [rows, cols] = [[124, 187], [125, 186], [250, 63], [62, 249]][round / 3];
        let mut map = Map::empty(
            rows,
            cols,
            lengths(1.0, 1.0, Some(ROOT_TWO)),
            RULES[round % 3],
        );
        let mut grid = map.grid();
        for _ in 0..5 {
            for _ in 0..4 {
                let (mut cell, way) = (map.any_cell(random), HEADINGS[random.below(8)]);
                for _ in 0..random.below(200) {
                    if cell.row < rows && cell.col < cols {
                        map.open[cell.row * cols + cell.col] ^= true;
                        grid.set(cell, if map.is_open(cell) { 1 } else { -1 })
                            .unwrap();
                    }
                    cell = cell.offset((way.0 as isize, way.1 as isize));
                }
            }
            map.check_wall_bits(&grid, map.any_cell(random), 101);
        }
    }
}

#[test]
fn lengths_for_which_routes_may_turn_anywhere_are_declined() {
    for corners in RULES {
        let ground = |lengths| Map::empty(9, 9, lengths, corners).ground();
        assert!(ground(lengths(1.0, 1.0, Some(0.9))).is_none());
        assert!(ground(lengths(1.0, 2.0, Some(1.5))).is_none());
        assert!(ground(lengths(0.1, 1e100, None)).is_none());
        let mut map = Map::empty(20, 20, lengths(1.0, 1.0, Some(2.5)), corners);
        map.scatter(&mut Random(3));
        assert_eq!(map.ground().is_none(), corners == Corners::Allow);
        if let Some(ground) = map.ground() {
            map.check_labels(&ground, Cell::new(9, 9));
        }
    }
}

#[test]
fn the_closest_lengths_compare_exactly_at_every_size() {
    let exact = |length: f64| (length / UNIT) as u128;
    for diagonal in [
        ROOT_TWO,
        1.4,
        1.0 + f64::EPSILON,
        2.0 - f64::EPSILON,
        1.618_033_988_749_895,
    ] {
        for cells in (0..=31).map(|bits| 1u64 << bits) {
            let metric = Metric::new(lengths(1.0, 1.0, Some(diagonal)), cells).unwrap();
            let [of_side, of_diagonal, ..] = metric.units;
            // The closest calls are the fractions on the diagonal's way down the Stern-Brocot tree.
            let (mut below, mut above) = ((1, 1), (2, 1));
            for _ in 0..200 {
                let (sides, diagonals) = (below.0 + above.0, below.1 + above.1);
                if diagonals > u128::from(cells) {
                    break;
                }
                let order = (sides * exact(1.0)).cmp(&(diagonals * exact(diagonal)));
                assert_eq!((sides * of_side).cmp(&(diagonals * of_diagonal)), order);
                let length = metric.length(sides * of_side + diagonals * of_diagonal);
                assert_eq!(length, sides as f64 + diagonals as f64 * diagonal);
                *if order.is_lt() {
                    &mut below
                } else {
                    &mut above
                } = (sides, diagonals);
            }
        }
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn labels_without_the_link_table_scan_for_their_links() {
    let (random, side) = (&mut Random(5), 61);
    for corners in RULES {
        let mut map = Map::empty(side, side, lengths(1.0, 1.0, Some(ROOT_TWO)), corners);
        map.scatter(random);
        let mut ground = map.ground().unwrap();
        let Some(AnyLabels::Narrow(labels)) = &mut ground.labels else {
            panic!("a small map has narrow labels");
        };
        labels.links.take().unwrap();
        for _ in 0..4 {
            map.check_labels(&ground, map.any_cell(random));
        }
    }
}

#[test]
fn noise_is_declined_early_and_building_can_be_cancelled() {
    let random = &mut Random(7);
    let mut map = Map::empty(400, 400, lengths(1.0, 1.0, Some(ROOT_TWO)), Corners::Forbid);
    map.open.fill_with(|| random.below(4) > 0);
    let mut reports = 0;
    let mut count = |_| {
        reports += 1;
        ControlFlow::Continue(())
    };
    assert!(map.watched(&mut count).unwrap().is_none());
    assert!((2..80).contains(&reports), "{reports}");
    assert_eq!(
        map.watched(&mut |_| ControlFlow::Break(())).err(),
        Some(Error::Cancelled)
    );
}
