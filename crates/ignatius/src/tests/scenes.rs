//! Seeded worlds for the oracle, and the same as grids for the library.

use super::oracle::{At, Extras, Num, World};
use crate::{Charge, Corners, Cost, Grid, Moves, Rules, Walk, Wrap};

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn cell(&mut self, world: &World) -> At {
        (self.below(world.rows), self.below(world.cols))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    U8,
    U16,
    U32,
    U64,
    I32,
    F32,
    F64,
}

pub const KINDS: [Kind; 7] = [
    Kind::U8,
    Kind::U16,
    Kind::U32,
    Kind::U64,
    Kind::I32,
    Kind::F32,
    Kind::F64,
];

pub fn cost(number: Num) -> Cost {
    match number {
        Num::Int(value) => value.into(),
        Num::Float(value) => value.into(),
    }
}

pub fn number(cost: Cost) -> Num {
    cost.exact().map_or(Num::Float(cost.to_f64()), Num::Int)
}

/// A world of integer weights under the default rules.
pub fn plain(
    rows: usize,
    cols: usize,
    mut weight: impl FnMut(usize, usize) -> Option<u64>,
) -> World {
    World {
        rows,
        cols,
        weights: (0..rows * cols)
            .map(|index| weight(index / cols, index % cols).map(|w| Num::Int(w.into())))
            .collect(),
        integer_type: true,
        moves: "four",
        charge: "enter",
        charge_start: false,
        height: 1.0,
        width: 1.0,
        diagonal: None,
        open_sides: 0,
        extras: Extras::default(),
    }
}

/// One corridor that winds along every other row.
pub fn snake(rows: usize, cols: usize, weight: u64) -> World {
    plain(rows, cols, |row, col| {
        (row % 2 == 0 || col == if row % 4 == 1 { cols - 1 } else { 0 }).then_some(weight)
    })
}

/// A depth-first maze, with a few walls knocked out to make loops.
pub fn maze(dice: &mut Dice, (rows, cols): At, loops: usize, weights: &[u64]) -> World {
    let (mut open, mut stack) = (vec![false; rows * cols], vec![(0usize, 0usize)]);
    open[0] = true;
    while let Some(&(row, col)) = stack.last() {
        let rooms = [
            (row + 2, col),
            (row, col + 2),
            (row.wrapping_sub(2), col),
            (row, col.wrapping_sub(2)),
        ];
        let fresh = Vec::from_iter(
            rooms
                .into_iter()
                .filter(|&(row, col)| row < rows && col < cols && !open[row * cols + col]),
        );
        if fresh.is_empty() {
            stack.pop();
            continue;
        }
        let next = dice.pick(&fresh);
        open[next.0 * cols + next.1] = true;
        open[row.midpoint(next.0) * cols + col.midpoint(next.1)] = true;
        stack.push(next);
    }
    (0..loops).for_each(|_| open[dice.below(rows * cols)] = true);
    plain(rows, cols, |row, col| {
        open[row * cols + col].then(|| dice.pick(weights))
    })
}

/// Any mix of size, weights and rules.
pub fn random(dice: &mut Dice, kind: Kind) -> World {
    let sides = [1, 2, 3, 7, 15, 16, 17, 18, 31, 32, 33, 34, 47, 49, 66];
    let size = (dice.pick(&sides), dice.pick(&sides));
    random_of_size(dice, kind, size)
}

pub fn random_of_size(dice: &mut Dice, kind: Kind, (rows, cols): At) -> World {
    let most = match kind {
        Kind::U8 => dice.pick(&[1, 2, 9, 254]),
        Kind::U16 => dice.pick(&[9, 511, 512, 65_534]),
        Kind::U32 | Kind::I32 | Kind::F32 => {
            dice.pick(&[1, 9, 400, 1 << 20, 1 << 23, (1 << 31) - 1])
        }
        Kind::U64 | Kind::F64 => dice.pick(&[1, 9, 1 << 22, 1 << 40, 1 << 47, 1 << 54]),
    };
    let (walls, free) = (
        dice.pick(&[0, 0, 10, 25, 40]),
        dice.pick(&[0, 0, 0, 20, 70, 100]),
    );
    let mut world = plain(rows, cols, |_, _| {
        (dice.below(100) >= walls).then(|| {
            if dice.below(100) < free {
                0
            } else {
                1 + dice.below(most) as u64
            }
        })
    });
    if matches!(kind, Kind::F32 | Kind::F64) {
        world.integer_type = false;
        let style = dice.below(4);
        for weight in world.weights.iter_mut().flatten() {
            let value = match style {
                0 | 1 => weight.float(),
                2 => weight.float() * 0.1,
                _ => weight.float() * 10f64.powi(dice.below(24) as i32 - 12),
            };
            *weight = Num::Float(if kind == Kind::F32 {
                f64::from(value as f32)
            } else {
                value
            });
        }
    }
    world.moves = dice.pick(&["eight", "four"]);
    world.charge = dice.pick(&["enter", "enter", "leave", "leave", "mean"]);
    world.charge_start = dice.below(3) == 0;
    (world.height, world.width) = dice.pick(&[
        (1.0, 1.0),
        (1.0, 1.0),
        (1.0, 1.0),
        (2.0, 2.0),
        (3.0, 4.0),
        (5.0, 1.0),
        (0.3, 0.7),
    ]);
    world.diagonal = dice.pick(&[None, None, Some(1.0), Some(3.0), Some(12.0), Some(0.25)]);
    world.open_sides = dice.below(4);
    world
}

/// Changes a world's moves, and gives it any mix of the rules that need data.
pub fn with_layers(dice: &mut Dice, mut world: World) -> World {
    const HEXAGONS: [&str; 5] = ["odd-r", "even-r", "odd-q", "even-q", "axial"];
    let hexagons = dice.pick(&HEXAGONS);
    world.moves = dice.pick(&[
        "four", "eight", "sixteen", "sixteen", "own", "own", hexagons, hexagons,
    ]);
    let (is_hexagonal, cells) = (world.moves == hexagons, world.weights.len());
    if is_hexagonal || world.moves == "own" {
        (world.diagonal, world.open_sides) = (None, 0);
    }
    if is_hexagonal {
        world.width = world.height;
    }
    let mut extras = Extras::default();
    if world.moves == "own" {
        let (reach, lengths) = (dice.pick(&[1, 2, 2, 2, 3, 19]), dice.below(3));
        for _ in 0..dice.pick(&[1, 4, 9, 32]) {
            let mut part = || dice.below(2 * reach + 1) as isize - reach as isize;
            let shift = (part(), part());
            let length = [
                None,
                Some(1.0 + dice.below(3) as f64),
                Some(0.1 + dice.below(9) as f64),
            ][lengths];
            if shift != (0, 0) && extras.own_moves.iter().all(|known| known.0 != shift) {
                extras.own_moves.push((shift, length));
            }
        }
        if extras.own_moves.is_empty() {
            extras.own_moves.push(((0, 1), None));
        }
    }
    if dice.below(3) == 0 {
        let (rows, cols) = dice.pick(&[(true, true), (true, false), (false, true)]);
        let fits =
            |suffix: &str, size: usize| !world.moves.ends_with(suffix) || size.is_multiple_of(2);
        extras.wraps = (
            rows && fits("-r", world.rows),
            cols && fits("-q", world.cols),
        );
    }
    for _ in 0..dice.pick(&[0, 0, 0, 1, 6, 300]) {
        let cost = dice.pick(&[0, 0, 1, 7, 300, 1 << 40]) >> if cells % 2 == 0 { 0 } else { 32 };
        let cost = if cells % 3 == 0 {
            Num::Float(cost as f64 * 0.3)
        } else {
            Num::Int(cost)
        };
        extras
            .links
            .push((dice.cell(&world), dice.cell(&world), cost));
    }
    if dice.below(2) == 0 {
        let roughness = dice.pick(&[0.0, 0.05, 0.25, 1.0]);
        let height = |index: usize| match world.weights[index] {
            None if index.is_multiple_of(2) => f64::NAN,
            _ => {
                ((index / world.cols) as f64 * 0.125 - 3.0 + dice.below(5) as f64 * roughness)
                    as f32 as f64
            }
        };
        extras.heights = Some((0..cells).map(height).collect());
        extras.walk = dice.pick(&["tobler", "tobler-factor", "naismith", "surface", "table"]);
        extras.table = vec![
            (-1.0, 4.0),
            (-0.25, 0.5),
            (0.0, 1.0),
            (0.1, 1.0),
            (0.5, 3.0),
            (2.0, 30.0),
        ];
        extras.max_slope = dice.pick(&[None, None, Some(0.5), Some(0.125)]);
    }
    if cfg!(feature = "geodesic") && !is_hexagonal && dice.below(5) == 0 {
        (world.height, world.width, world.diagonal, extras.wraps.0) = (1.0, 1.0, None, false);
        extras.own_moves.iter_mut().for_each(|known| known.1 = None);
        extras.wraps.1 &= world.cols > 20;
        let width = if extras.wraps.1 {
            360.0 / (world.cols - dice.below(2)) as f64
        } else {
            1e-4
        };
        extras.globe = Some((
            (0..world.rows)
                .map(|row| 70.0 - row as f64 * width.min(1.0))
                .collect(),
            width,
        ));
    }
    if extras.globe.is_none() && !is_hexagonal && dice.below(5) == 0 {
        (world.height, world.width, world.diagonal) = (1.0, 1.0, None);
        extras.own_moves.iter_mut().for_each(|known| known.1 = None);
        (extras.wraps, extras.is_warped) = ((false, false), true);
    }
    world.extras = extras;
    for _ in 0..dice.pick(&[0, 0, 1, 5]) {
        let (moves, share) = (world.moves_at(dice.cell(&world)), dice.pick(&[10, 50, 100]));
        let mask = (0..cells).map(|_| dice.below(100) < share).collect();
        world.extras.blocked.push((dice.pick(&moves).0, mask));
    }
    world
}

pub fn grid(world: &World, kind: Kind) -> Grid {
    add_layers(without_layers(world, kind), &world.extras, kind).unwrap()
}

pub fn without_layers(world: &World, kind: Kind) -> Grid {
    macro_rules! build {
        ($number:ty, $walls:expr) => {{
            let walls: &[$number] = &$walls;
            let weights = world
                .weights
                .iter()
                .enumerate()
                .map(|(index, weight)| match *weight {
                    Some(Num::Int(value)) => value as $number,
                    Some(Num::Float(value)) => value as $number,
                    None => walls[index % walls.len()],
                });
            Grid::new(world.rows, world.cols, weights.collect()).unwrap()
        }};
    }
    let grid = match kind {
        Kind::U8 => build!(u8, [255]).with_wall(255),
        Kind::U16 => build!(u16, [65_535]).with_wall(65_535),
        Kind::U32 => build!(u32, [u32::MAX, 3_000_000_000])
            .with_wall(3_000_000_000u32)
            .with_wall(u32::MAX),
        Kind::U64 => build!(u64, [0])
            .with_wall_mask(
                &world
                    .weights
                    .iter()
                    .map(Option::is_none)
                    .collect::<Vec<_>>(),
            )
            .unwrap(),
        Kind::I32 => build!(i32, [-1, i32::MIN]),
        Kind::F32 => build!(f32, [f32::NAN, -0.5, f32::INFINITY, 3.3e38]).with_wall(3.3e38),
        Kind::F64 => build!(f64, [f64::NAN, -9999.0, f64::INFINITY, f64::NEG_INFINITY]),
    };
    let mut rules = Rules::new()
        .with_moves(match world.moves {
            "four" | "own" => Moves::Four,
            "eight" => Moves::Eight,
            "sixteen" => Moves::Sixteen,
            "odd-r" => Moves::HexOddR,
            "even-r" => Moves::HexEvenR,
            "odd-q" => Moves::HexOddQ,
            "even-q" => Moves::HexEvenQ,
            _ => Moves::HexAxial,
        })
        .with_wrap(match world.extras.wraps {
            (false, false) => Wrap::None,
            (false, true) => Wrap::Cols,
            (true, false) => Wrap::Rows,
            (true, true) => Wrap::Both,
        })
        .with_charge(match world.charge {
            "enter" => Charge::Enter,
            "leave" => Charge::Leave,
            _ => Charge::Mean,
        })
        .with_charge_start(world.charge_start)
        .with_corners(
            [
                Corners::Allow,
                Corners::OneOpen,
                Corners::Forbid,
                Corners::Pay,
            ][world.open_sides],
        )
        .with_cell_size(world.height, world.width)
        .unwrap();
    if let Some(diagonal) = world.diagonal {
        rules = rules.with_diagonal(diagonal).unwrap();
    }
    grid.with_rules(rules)
}

pub fn add_layers(mut grid: Grid, extras: &Extras, kind: Kind) -> Result<Grid, crate::Error> {
    if !extras.own_moves.is_empty() {
        grid = grid.with_own_moves(extras.own_moves.iter().copied())?;
    }
    for (offset, mask) in &extras.blocked {
        grid = grid.with_blocked(*offset, mask)?;
    }
    if !extras.links.is_empty() {
        grid = grid.with_links(
            extras
                .links
                .iter()
                .map(|&(from, to, number)| (from, to, cost(number))),
        )?;
    }
    if let Some(heights) = &extras.heights {
        let walk = match extras.walk {
            "tobler" => Walk::Tobler,
            "tobler-factor" => Walk::ToblerFactor,
            "naismith" => Walk::NAISMITH,
            "surface" => Walk::Surface,
            _ => Walk::Table(extras.table.clone()),
        };
        grid = match kind {
            Kind::U8 | Kind::F32 | Kind::I32 => {
                grid.with_elevation(heights.iter().map(|&height| height as f32).collect(), walk)
            }
            _ => grid.with_elevation(heights.clone(), walk),
        }?;
    }
    if let Some(slope) = extras.max_slope {
        grid = grid.with_max_slope(slope)?;
    }
    #[cfg(feature = "geodesic")]
    if let Some((latitudes, width)) = &extras.globe {
        grid = grid.with_geodesic(latitudes, *width)?;
    }
    if extras.is_warped {
        let lengths = warped_lengths(&grid);
        grid = grid.with_step_lengths(lengths)?;
    }
    Ok(grid)
}

pub fn warped_lengths(grid: &Grid) -> crate::StepLengths {
    let measure = |cells: &[(isize, isize)], moves: &[(isize, isize)]| {
        let from = |&cell| {
            Some(
                moves
                    .iter()
                    .map(|&by| super::oracle::warped_length(cell, by))
                    .collect(),
            )
        };
        Ok::<_, crate::Error>(cells.iter().map(from).collect())
    };
    crate::StepLengths::sampled(grid.rows(), grid.cols(), &grid.offsets().unwrap(), measure)
        .unwrap()
}
