//! Seeded families of mazes.
//!
//! A seed must give the same bytes for ever and on every platform. So only the raw words of a fixed
//! generator are used, with integer arithmetic that does not depend on the width of `usize`. Never
//! change what a family draws, or in what order: add a new family instead.

use super::case::{Case, FREE, TRAP};
use anyhow::Context;
use rand_core::Rng;
use rand_pcg::Pcg32;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Family {
    /// Traps and monsters, at densities drawn anew for each case
    Random,
    /// 20% traps and 25% monsters, with clear corners
    Dungeon,
    /// Corridors one cell wide, with exactly one route
    #[value(aliases = ["maze", "perfect-maze"])]
    Perfect,
    /// One winding corridor full of 9s: a very long answer
    Snake,
    /// No traps and no monsters
    Open,
    /// A monster on every cell but the start
    #[value(alias = "all-monsters")]
    Monsters,
    /// Nested walls that force steps to the left or up
    #[value(alias = "forced-detours")]
    Detours,
    /// Monsters laid out so that a vast number of routes tie
    #[value(alias = "many-ties")]
    Ties,
    /// A dungeon cut in two by traps
    Unreachable,
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1026))
    }

    /// A number from 0 to `n - 1`, for `n` below 2^32. The bias is too small to matter here.
    pub fn below(&mut self, n: usize) -> usize {
        ((u64::from(self.0.next_u32()) * n as u64) >> 32) as usize
    }

    fn monster(&mut self) -> u8 {
        b'1' + self.below(9) as u8
    }

    /// A cell, given the percentages of traps and of monsters.
    fn cell(&mut self, traps: usize, monsters: usize) -> u8 {
        match self.below(100) {
            roll if roll < traps => TRAP,
            roll if roll < traps + monsters => self.monster(),
            _ => FREE,
        }
    }
}

impl Family {
    /// Makes a case of at least 2 x 2, whose start and target are as the statement promises.
    pub fn make(self, rows: usize, cols: usize, dice: &mut Dice) -> anyhow::Result<Case> {
        let mut cells = Vec::new();
        cells
            .try_reserve_exact(rows * cols)
            .with_context(|| format!("out of memory for {rows} x {cols} cells"))?;
        cells.resize(rows * cols, FREE);
        let mut case = Case { rows, cols, cells };
        match self {
            Self::Random => {
                let (traps, monsters) = (dice.below(36), dice.below(65));
                case.cells.fill_with(|| dice.cell(traps, monsters));
            }
            Self::Dungeon => dungeon(&mut case, dice),
            Self::Perfect => perfect(&mut case, dice),
            Self::Snake => snake(&mut case),
            Self::Open => {}
            Self::Monsters => case.cells.fill_with(|| dice.monster()),
            Self::Detours => detours(&mut case, dice),
            Self::Ties => ties(&mut case, dice),
            Self::Unreachable => unreachable(&mut case, dice),
        }
        case.mend_ends();
        Ok(case)
    }
}

fn dungeon(case: &mut Case, dice: &mut Dice) {
    case.cells.fill_with(|| dice.cell(20, 25));
    let (rows, cols) = (case.rows, case.cols);
    let corner = (rows.min(cols) / 4).clamp(1, 3);
    for (row, col) in (0..corner * corner).map(|i| (i / corner, i % corner)) {
        case[(row, col)] = FREE;
        case[(rows - 1 - row, cols - 1 - col)] = FREE;
    }
}

/// A depth-first walk through the rooms, which are the cells with an even row and column.
fn perfect(case: &mut Case, dice: &mut Dice) {
    const WAYS: [(isize, isize); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
    let go = |(row, col): (usize, usize), way: u8, far: isize| {
        let (down, right) = WAYS[usize::from(way)];
        (
            row.wrapping_add_signed(down * far),
            col.wrapping_add_signed(right * far),
        )
    };
    let (rows, cols) = (case.rows, case.cols);
    case.cells.fill(TRAP);
    // Until the walk leaves a room for good, the room holds the way it came in: that is the stack.
    let mut room = (0, 0);
    case[room] = FREE;
    loop {
        let is_new = |&way: &u8| {
            let next = go(room, way, 2);
            next.0 < rows && next.1 < cols && case[next] == TRAP
        };
        let choice = dice.below((0..4).filter(is_new).count());
        if let Some(way) = (0..4).filter(is_new).nth(choice) {
            case[go(room, way, 1)] = FREE;
            room = go(room, way, 2);
            case[room] = way;
        } else if room == (0, 0) {
            break;
        } else {
            let way = std::mem::replace(&mut case[room], FREE);
            room = go(room, way, -2);
        }
    }
    // With two even sides the target touches no room, so give it a passage from the last one.
    if rows % 2 == 0 && cols % 2 == 0 {
        case[(rows - 1, cols - 2)] = FREE;
    }
}

fn snake(case: &mut Case) {
    let cols = case.cols;
    case.cells.fill(b'9');
    for row in (1..case.rows - 1).step_by(2) {
        case.cells[row * cols..][..cols].fill(TRAP);
        case[(row, if row % 4 == 1 { cols - 1 } else { 0 })] = b'9';
    }
}

/// Walls shaped like a `┘` around the start, with their doors by turns near the top edge and near
/// the left edge, so the hero must go down and left, then right and up, and so on.
fn detours(case: &mut Case, dice: &mut Dice) {
    case.cells.fill_with(|| dice.cell(0, 25));
    let (rows, cols) = (case.rows, case.cols);
    if rows.min(cols) < 5 {
        // No room to nest: straight walls across the long side, with doors at alternate ends.
        let (long, short) = (rows.max(cols), rows.min(cols));
        for along in (1..long - 1).step_by(2) {
            let door = if along % 4 == 1 { short - 1 } else { 0 };
            for across in (0..short).filter(|&across| across != door) {
                case[if rows >= cols {
                    (along, across)
                } else {
                    (across, along)
                }] = TRAP;
            }
        }
        return;
    }
    let mut door_is_on_top = dice.below(2) == 0;
    let mut wall = 1;
    while wall < rows.min(cols) - 1 {
        for along in 0..=wall {
            case[(wall, along)] = TRAP;
            case[(along, wall)] = TRAP;
        }
        let door = dice.below(wall / 4 + 1);
        case[if door_is_on_top {
            (door, wall)
        } else {
            (wall, door)
        }] = FREE;
        door_is_on_top = !door_is_on_top;
        wall += 2 + dice.below(1 + wall.min(9) / 3);
    }
}

/// Every route that goes only right and down crosses each rising diagonal once. With one kind of
/// cell on each diagonal, all of those routes take the same time.
fn ties(case: &mut Case, dice: &mut Dice) {
    let cols = case.cols;
    case.cells[..cols].fill_with(|| dice.cell(0, 70));
    for row in 1..case.rows {
        let above = (row - 1) * cols;
        case.cells.copy_within(above + 1..above + cols, row * cols);
        case[(row, cols - 1)] = dice.cell(0, 70);
    }
}

/// Every route crosses each rising diagonal, so one diagonal of traps cuts the maze.
fn unreachable(case: &mut Case, dice: &mut Dice) {
    dungeon(case, dice);
    let last = case.rows + case.cols - 3;
    let diagonal = last - dice.below(last.div_ceil(2));
    for row in diagonal.saturating_sub(case.cols - 1)..case.rows.min(diagonal + 1) {
        case[(row, diagonal - row)] = TRAP;
    }
}
