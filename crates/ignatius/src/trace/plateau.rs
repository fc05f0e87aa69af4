//! Tracing a route across a plateau: cells of one distance, joined by free steps.
//!
//! There the distances give no direction, and following any tight step could wander or circle.
//! The route heads straight for its source if that leads off the plateau, and otherwise takes the
//! fewest steps to the nearest exit.

use super::line::StraightLine;
use crate::model::{Cell, Error, MAX_MOVES, Progress, Step, count_work, memory};
use crate::search::Query;
use crate::simd::each_bit;

/// Depths are kept in blocks of this many places, made on demand, so that a small plateau is cheap.
const BLOCK: usize = 256;
/// The work of finding one cell's parents.
pub(super) const CELL_UNITS: u64 = 40;
/// The steps of a way that are counted as work at once.
const STEPS_A_COUNT: u32 = 64;
/// Several steps, or a link.
const SEVERAL: u8 = MAX_MOVES as u8;

pub(super) trait Plateau {
    /// A search gives up after so many steps.
    const DEEPEST: u32 = u32::MAX;
    /// The moves back from a cell that stay on the plateau, or `None` if the cell is an *exit*: a
    /// seed, or one with a lower parent.
    fn level_moves(&self, cell: Cell) -> Option<u32>;
    /// The links back that do.
    fn level_links(&self, cell: Cell) -> impl Iterator<Item = Step>;
    fn may_contain(&self, cell: Cell) -> bool;
    /// A number below [`Self::places`] that no other cell of it has.
    fn place(&self, cell: Cell) -> usize;
    fn places(&self) -> usize;
}

/// The memory of the breadth-first searches along one route. Distances only fall along it, so no
/// two of them meet the same cell, and nothing needs clearing.
#[derive(Default)]
pub(super) struct PlateauSearch {
    /// A search gives up once it has been over so many cells.
    pub most_cells: Option<usize>,
    /// The position in `depths` of each block; 0 is a block of unseen cells.
    blocks: Vec<u32>,
    /// One more than the steps from the search's start; 0 for unseen.
    depths: Vec<[u32; BLOCK]>,
    /// The one move by which the search came to each place at its depth, or [`SEVERAL`].
    came_by: Vec<[u8; BLOCK]>,
}

impl PlateauSearch {
    /// Extends `path` by the steps back from `start` to an exit, and returns that exit.
    #[cold]
    pub fn cross<P: Plateau>(
        &mut self,
        query: &Query,
        plateau: &P,
        line: Option<StraightLine>,
        start: Cell,
        path: &mut Vec<Step>,
    ) -> Result<Option<Cell>, Error> {
        let kept = path.len();
        if let Some(line) = line {
            if let Some(exit) = head_for_source(query, plateau, line, start, path)? {
                return Ok(Some(exit));
            }
            path.truncate(kept);
        }
        let Some((exit, depth)) = self.nearest_exit(query, plateau, start)? else {
            return Ok(None);
        };

        // The search found the exit. The way to it is now followed from there to the start.
        let ahead = query.ahead();
        let line = StraightLine {
            source: start,
            end: exit,
        };
        let mut cell = exit;
        for depth in (1..depth).rev() {
            if depth % STEPS_A_COUNT == 0 {
                count_work(CELL_UNITS * u64::from(STEPS_A_COUNT))?;
            }
            let place = plateau.place(cell);
            let back = self.came_by[self.blocks[place / BLOCK] as usize][place % BLOCK];
            if back != SEVERAL {
                memory::push(path, back.into())?;
                cell = ahead.after(cell, query.back().reverse(back.into()));
                continue;
            }
            let leads_to_start = |step: Step| {
                ahead.target(cell, step).is_some_and(|child| {
                    let back = ahead.reverse(step);
                    plateau.may_contain(child)
                        && self.depth(plateau.place(child)) == depth
                        && match (back as usize) < MAX_MOVES {
                            true => plateau
                                .level_moves(child)
                                .is_some_and(|moves| moves >> back & 1 == 1),
                            false => plateau.level_links(child).any(|link| link == back),
                        }
                })
            };
            let step = match (0..ahead.moves.len() as Step).fold(0, |moves, step| {
                moves | u32::from(leads_to_start(step)) << step
            }) {
                0 => ahead
                    .links_from(cell)
                    .find(|&step| leads_to_start(step))
                    .expect("the search came by some step"),
                moves => line.choose(ahead, cell, moves),
            };
            memory::push(path, ahead.reverse(step))?;
            cell = ahead.after(cell, step);
        }
        path[kept..].reverse();
        Ok(Some(exit))
    }

    /// Returns the exit with its depth.
    #[inline(never)]
    fn nearest_exit<P: Plateau>(
        &mut self,
        query: &Query,
        plateau: &P,
        start: Cell,
    ) -> Result<Option<(Cell, u32)>, Error> {
        if self.depths.is_empty() {
            self.blocks = memory::filled(plateau.places().div_ceil(BLOCK), 0)?;
            self.add_block()?;
        }
        let back = query.back();
        let (mut front, mut next_front) = (vec![start], Vec::new());
        let mut depth = 1;
        self.mark(plateau.place(start), depth, SEVERAL.into())?;
        let mut cells_left = self.most_cells.unwrap_or(usize::MAX);
        let mut progress = Progress::new(None, 1);
        while !front.is_empty() && depth <= P::DEEPEST && cells_left > 0 {
            cells_left = cells_left.saturating_sub(front.len());
            progress.advance(CELL_UNITS * front.len() as u64, 0)?;
            for &cell in &front {
                let Some(moves) = plateau.level_moves(cell) else {
                    return Ok(Some((cell, depth)));
                };
                let mut reach = |step: Step| {
                    let next = back.after(cell, step);
                    if self.mark(plateau.place(next), depth + 1, step)? {
                        memory::push(&mut next_front, next)
                    } else {
                        Ok(())
                    }
                };
                each_bit(moves).try_for_each(|index| reach(index as Step))?;
                if !back.links.is_empty() {
                    plateau.level_links(cell).try_for_each(reach)?;
                }
            }
            front.clear();
            (front, next_front, depth) = (next_front, front, depth + 1);
        }
        Ok(None)
    }

    fn depth(&self, place: usize) -> u32 {
        self.depths[self.blocks[place / BLOCK] as usize][place % BLOCK]
    }

    #[cold]
    fn add_block(&mut self) -> Result<(), Error> {
        memory::push(&mut self.depths, [0; BLOCK])?;
        memory::push(&mut self.came_by, [SEVERAL; BLOCK])
    }

    /// Gives a place that a step leads to a depth, and returns true, unless it has one.
    #[inline(always)]
    fn mark(&mut self, place: usize, depth: u32, step: Step) -> Result<bool, Error> {
        if self.blocks[place / BLOCK] == 0 {
            self.blocks[place / BLOCK] = self.depths.len() as u32;
            self.add_block()?;
        }
        let block = self.blocks[place / BLOCK] as usize;
        let (known, came_by) = (
            &mut self.depths[block][place % BLOCK],
            &mut self.came_by[block][place % BLOCK],
        );
        let is_new = *known == 0;
        if is_new {
            (*known, *came_by) = (depth, step.min(SEVERAL.into()) as u8);
        } else if *known == depth {
            *came_by = SEVERAL;
        }
        Ok(is_new)
    }
}

/// Extends `path` by moves that each leave fewer to the line's source, as far as an exit. Returns
/// `None` if it gets stuck first.
fn head_for_source(
    query: &Query,
    plateau: &impl Plateau,
    line: StraightLine,
    mut cell: Cell,
    path: &mut Vec<Step>,
) -> Result<Option<Cell>, Error> {
    let back = query.back();
    let moves_left = |cell: Cell| {
        let (rows, cols) = line.displacement(back, cell);
        if back.has_diagonals {
            rows.abs().max(cols.abs())
        } else {
            rows.abs() + cols.abs()
        }
    };
    while let Some(moves) = plateau.level_moves(cell) {
        let nearer = each_bit(moves)
            .filter(|&index| moves_left(back.after(cell, index as Step)) < moves_left(cell));
        let step = match nearer.fold(0, |moves, index| moves | 1 << index) {
            0 => return Ok(None),
            moves => line.choose(back, cell, moves),
        };
        memory::push(path, step)?;
        cell = back.after(cell, step);
    }
    Ok(Some(cell))
}
