//! Tracing a route across a plateau: cells of one distance, joined by free steps.
//!
//! There the distances give no direction, and following any tight step could wander or circle.
//! The route heads straight for its source if that leads off the plateau, and otherwise takes the
//! fewest steps to the nearest exit.

use super::distances::Table;
use super::trail::{Line, Tracer};
use crate::step::{MOVES, each_bit};
use crate::{Cell, Error, memory};

/// Depths are kept in blocks of this many places, made on demand, so that a small plateau is cheap.
const BLOCK: usize = 256;

/// The memory of the breadth-first searches along one route. Distances only fall along it, so no
/// two of them meet the same cell, and nothing needs clearing.
#[derive(Default)]
pub(super) struct Crossing {
    /// The position in `depths` of each block; 0 is a block of unseen cells.
    blocks: Vec<u32>,
    /// One more than the steps from the search's start; 0 for unseen.
    depths: Vec<[u32; BLOCK]>,
}

impl Crossing {
    /// Extends `trace` by the moves from `start`, which is on a plateau, to an exit: a seed, or a
    /// cell with a lower parent. Returns the exit.
    #[cold]
    pub fn cross<D: Table>(
        &mut self,
        tracer: &Tracer<'_, D>,
        line: Option<Line>,
        start: Cell,
        trace: &mut Vec<u8>,
    ) -> Result<Cell, Error> {
        let kept = trace.len();
        let distance = tracer.table.get(start);
        // The level parents of a cell, or `None` if it is an exit.
        let onward = |cell: Cell| {
            let parents = tracer
                .root(cell, distance)
                .is_none()
                .then(|| tracer.parents(cell, distance))?;
            (parents.lower == 0).then_some(parents.level)
        };
        if let Some(line) = line {
            if let Some(exit) =
                head_for_source(line, tracer.plan.model.moves, onward, start, trace)?
            {
                return Ok(exit);
            }
            trace.truncate(kept);
        }

        if self.depths.is_empty() {
            self.blocks = memory::filled(tracer.table.places().div_ceil(BLOCK), 0)?;
            self.depths.push([0; BLOCK]);
        }
        let (mut front, mut next_front, mut depth) = (vec![start], Vec::new(), 1);
        self.mark(tracer.table.place(start), depth)?;
        let exit = 'search: loop {
            assert!(!front.is_empty(), "every plateau has an exit");
            for &cell in &front {
                let Some(moves) = onward(cell) else {
                    break 'search cell;
                };
                for next in each_bit(moves).map(|direction| cell.offset(MOVES[direction])) {
                    if self.mark(tracer.table.place(next), depth + 1)? {
                        memory::push(&mut next_front, next)?;
                    }
                }
            }
            front.clear();
            (front, next_front, depth) = (next_front, front, depth + 1);
        };

        let (line, mut cell) = (
            Line {
                source: start,
                end: exit,
            },
            exit,
        );
        for depth in (1..depth).rev() {
            let mut moves = 0;
            for (direction, &offset) in MOVES[..tracer.plan.model.moves].iter().enumerate() {
                let child = cell.offset(offset);
                let is_next = tracer.ground.contains(child)
                    && tracer.table.get(child) == distance
                    && self.depth(tracer.table.place(child)) == depth
                    && tracer.parents(child, distance).level >> (direction ^ 2) & 1 == 1;
                moves |= u8::from(is_next) << direction;
            }
            let direction = line.choose(cell, moves);
            memory::push(trace, direction as u8 ^ 2)?;
            cell = cell.offset(MOVES[direction]);
        }
        trace[kept..].reverse();
        Ok(exit)
    }

    fn depth(&self, place: usize) -> u32 {
        self.depths[self.blocks[place / BLOCK] as usize][place % BLOCK]
    }

    /// Gives a place a depth, and returns true, unless it has one.
    #[inline(always)]
    fn mark(&mut self, place: usize, depth: u32) -> Result<bool, Error> {
        let block = &mut self.blocks[place / BLOCK];
        if *block == 0 {
            *block = self.depths.len() as u32;
            memory::push(&mut self.depths, [0; BLOCK])?;
        }
        let known = &mut self.depths[*block as usize][place % BLOCK];
        let is_new = *known == 0;
        *known = if is_new { depth } else { *known };
        Ok(is_new)
    }
}

/// Extends `trace` by moves that each leave one fewer to the line's source, as far as an exit.
/// Returns `None` if it gets stuck first.
fn head_for_source(
    line: Line,
    move_count: usize,
    onward: impl Fn(Cell) -> Option<u8>,
    mut cell: Cell,
    trace: &mut Vec<u8>,
) -> Result<Option<Cell>, Error> {
    let moves_left = |cell: Cell| {
        let (rows, cols) = (
            cell.row.abs_diff(line.source.row),
            cell.col.abs_diff(line.source.col),
        );
        if move_count == 8 {
            rows.max(cols)
        } else {
            rows + cols
        }
    };

    while let Some(moves) = onward(cell) {
        let nearer = each_bit(moves)
            .filter(|&direction| moves_left(cell.offset(MOVES[direction])) < moves_left(cell));
        let direction = match nearer.fold(0, |moves, direction| moves | 1 << direction) {
            0 => return Ok(None),
            moves => line.choose(cell, moves),
        };
        memory::push(trace, direction as u8)?;
        cell = cell.offset(MOVES[direction]);
    }
    Ok(Some(cell))
}
