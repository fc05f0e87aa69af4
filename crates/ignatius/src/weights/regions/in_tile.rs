//! The regions of one tile, by union-find over its rows of open cells.

use super::terrain::{Passage, Terrain};
use crate::model::{Cell, Step, Tile};
use crate::simd::{AREA, SIDE, each_bit};

/// The region of a wall, and of a cell outside the grid.
pub(super) const WALL: u16 = u16::MAX;

/// The positions in a tile, those on its border first. Regions are numbered in this order, so that
/// a pocket that comes or goes inside the tile leaves the numbers of those that have joins.
static BORDER_FIRST: [u8; AREA] = {
    let (mut order, mut on_border, mut inside, mut position) = ([0; AREA], 0, 4 * (SIDE - 1), 0);
    while position < AREA {
        let (row, col) = (position / SIDE, position % SIDE);
        let is_inside = row % (SIDE - 1) != 0 && col % (SIDE - 1) != 0;
        let next = if is_inside {
            &mut inside
        } else {
            &mut on_border
        };
        order[*next] = position as u8;
        *next += 1;
        position += 1;
    }
    order
};

/// The region of each cell of a tile.
pub(super) fn regions_of(terrain: Terrain<'_>, tile: Tile) -> [u16; AREA] {
    let (table, corner) = (&terrain.model.forward, tile.corner());
    let mut open = [0u16; SIDE];
    for (open, row) in open.iter_mut().zip(corner.row..table.shape.rows) {
        let weights = &mut [f64::INFINITY; SIDE];
        let width = SIDE.min(table.shape.cols - corner.col);
        terrain.weights.copy_numbers(
            table.shape.index(Cell::new(row, corner.col)),
            &mut weights[..width],
        );
        *open = (0..SIDE).fold(0, |lanes, col| {
            lanes | u16::from(weights[col] < f64::INFINITY) << col
        });
    }

    // A union-find forest of the positions. Each cell starts with the first of its run as its parent,
    // where a run is cells that are joined from left to right.
    let mut parents: [u8; AREA] = std::array::from_fn(|position| position as u8);
    let root = |parents: &mut [u8; AREA], mut at: u8| {
        while parents[usize::from(at)] != at {
            parents[usize::from(at)] = parents[usize::from(parents[usize::from(at)])];
            at = parents[usize::from(at)];
        }
        at
    };
    // Of a move and its opposite, the one that goes to an earlier cell will do. Those along the rows come first.
    let mut along_rows = [0u16; SIDE];
    for is_along_rows in [true, false] {
        for index in each_bit(terrain.moves()) {
            let known = &table.moves[index];
            let (down, right) = known.offset;
            let is_short = down.unsigned_abs().max(right.unsigned_abs()) < SIDE;
            if known.offset > (0, 0) || !is_short || is_along_rows != (known.offset == (0, -1)) {
                continue;
            }
            let shifted = |lanes: u16| {
                if right < 0 {
                    lanes << -right
                } else {
                    lanes >> right
                }
            };
            for row in down.unsigned_abs()..SIDE {
                let other_row = row.wrapping_add_signed(down);
                let mut lanes = open[row] & shifted(open[other_row]);
                if !terrain.model.has_symmetric_moves()
                    || known.is_restricted()
                    || table.stack.is_some() && table.reach > 2
                {
                    for col in each_bit(lanes) {
                        let from = tile.cell(row * SIDE + col);
                        let passage = table
                            .target(from, index as Step)
                            .and_then(|to| terrain.passage(from, index as Step, to));
                        lanes &= !(u16::from(passage != Some(Passage::BothWays)) << col);
                    }
                }
                if is_along_rows {
                    along_rows[row] = lanes;
                    each_bit(lanes)
                        .for_each(|col| parents[row * SIDE + col] = parents[row * SIDE + col - 1]);
                    continue;
                }
                // A step joins nothing new if the one to its left joins the same two runs.
                lanes &= !(lanes << 1 & along_rows[row] & shifted(along_rows[other_row]));
                for col in each_bit(lanes) {
                    let a = root(&mut parents, (row * SIDE + col) as u8);
                    let b = root(
                        &mut parents,
                        (other_row * SIDE + col.wrapping_add_signed(right)) as u8,
                    );
                    parents[usize::from(a.max(b))] = a.min(b);
                }
            }
        }
    }

    // Every parent comes before its child, so one pass gives each cell its root.
    for position in 0..AREA {
        parents[position] = parents[usize::from(parents[position])];
    }
    let (mut numbers, mut of_roots, mut count) = ([WALL; AREA], [WALL; AREA], 0);
    for position in BORDER_FIRST.map(usize::from) {
        if open[position / SIDE] >> (position % SIDE) & 1 == 1 {
            let number = &mut of_roots[usize::from(parents[position])];
            if *number == WALL {
                *number = count;
                count += 1;
            }
            numbers[position] = *number;
        }
    }
    numbers
}
