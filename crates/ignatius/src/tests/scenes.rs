//! Seeded worlds for the oracle, and the same as grids for the library.

use super::oracle::{At, Num, World};
use crate::{Charge, Corners, Cost, Grid, Moves, Rules};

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
        eight: false,
        charge: "enter",
        charge_start: false,
        height: 1.0,
        width: 1.0,
        diagonal: None,
        open_sides: 0,
    }
}

/// One corridor that winds along every other row.
pub fn snake(rows: usize, cols: usize, weight: u64) -> World {
    plain(rows, cols, |row, col| {
        (row % 2 == 0 || col == if row % 4 == 1 { cols - 1 } else { 0 }).then_some(weight)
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
    world.eight = dice.below(2) == 0;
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
    world.open_sides = dice.below(3);
    world
}

pub fn grid(world: &World, kind: Kind) -> Grid {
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
        .with_moves(if world.eight {
            Moves::Eight
        } else {
            Moves::Four
        })
        .with_charge(match world.charge {
            "enter" => Charge::Enter,
            "leave" => Charge::Leave,
            _ => Charge::Mean,
        })
        .with_charge_start(world.charge_start)
        .with_corners([Corners::Allow, Corners::OneOpen, Corners::Forbid][world.open_sides])
        .with_cell_size(world.height, world.width)
        .unwrap();
    if let Some(diagonal) = world.diagonal {
        rules = rules.with_diagonal(diagonal).unwrap();
    }
    grid.with_rules(rules)
}
