//! Every cell's *links*: the jump points that one dog-leg leads to. Over open ground, scanning for them
//! takes longer than the rest of a query.
//!
//! The cells along one lead share them: a cell's are the jump points that its own trails meet, and
//! then those of the next cell. So each run of lead steps has one list, and a cell points into it.

use super::allowance::{Allowance, Stop};
use super::bit_grid::{BitGrid, Reach};
use super::corners::{CornerSet, STEP_WORK};
use super::planes::IndexedPlanes;
use crate::jumps::turns::{Heading, Point, each_heading, has, trails_of, turned};
use crate::model::memory;

/// Marks the word that ends a list. Its other bits are the row of the run's last cell.
const LAST: u32 = 1 << 31;

pub(super) struct LinkTable {
    cols: usize,
    leads: Vec<Heading>,
    /// For each cell and lead, where its links start in `words`.
    starts: Vec<u32>,
    /// Corners' numbers, and the ends of lists.
    words: Vec<u32>,
}

impl LinkTable {
    pub fn new(
        grid: &BitGrid,
        corners: &CornerSet,
        allowance: &mut Allowance,
    ) -> Result<Self, Stop> {
        let leads: Vec<_> = each_heading(grid.turns.leads).collect();
        let starts = (grid.rows * grid.cols).saturating_mul(leads.len());
        allowance.keep(starts as u64 * size_of::<u32>() as u64)?;
        let mut table = Self {
            cols: grid.cols,
            leads,
            starts: memory::filled(starts, 0)?,
            words: Vec::new(),
        };
        let planes = IndexedPlanes::new(&grid.planes)?;
        for at in grid.points().filter(|&at| grid.is_open(at)) {
            let moves = grid.legal_moves(at);
            let jumps = grid.turns.jumps(grid.surroundings(at));
            for lead_index in 0..table.leads.len() {
                let lead = table.leads[lead_index];
                // A run starts where no lead step arrives, or at a jump point.
                if !has(moves, turned(lead, 4)) || has(jumps, lead) {
                    allowance.spend(
                        STEP_WORK * table.add_run((grid, &planes), corners, at, lead_index)?,
                    )?;
                    allowance.check_room(size_of_val(&table.words[..]) as u64)?;
                }
            }
        }
        table.words.shrink_to_fit();
        Ok(table)
    }

    /// Lists the links along one lead from the first cell of a run, and counts the run's cells.
    fn add_run(
        &mut self,
        (grid, planes): (&BitGrid, &IndexedPlanes<'_>),
        corners: &CornerSet,
        mut at: Point,
        lead_index: usize,
    ) -> Result<usize, Stop> {
        let lead = self.leads[lead_index];
        let mut cells = 1;
        loop {
            for (side, trail) in trails_of(lead).into_iter().enumerate() {
                // Each trail from the cell itself belongs to two leads. So that it is listed once,
                // the cell's list for each lead starts after the first of its two trails.
                if side == 1 {
                    let slot = self.slot(at) + lead_index;
                    self.starts[slot] = u32::try_from(self.words.len()).or(Err(Stop::Declined))?;
                }
                if let (steps, true) = planes.scan(at, trail) {
                    memory::push(&mut self.words, corners.number(at.ahead(trail, steps)))?;
                }
            }
            if !has(grid.legal_moves(at), lead) {
                break;
            }
            at = at.ahead(lead, 1);
            cells += 1;
            if has(grid.turns.jumps(grid.surroundings(at)), lead) {
                memory::push(&mut self.words, corners.number(at))?;
                break;
            }
        }
        memory::push(&mut self.words, LAST | at.row as u32)?;
        Ok(cells)
    }

    #[inline(always)]
    fn slot(&self, at: Point) -> usize {
        (at.row as usize * self.cols + at.col as usize) * self.leads.len()
    }

    /// Reports the corners that [`BitGrid::jumps`] would find from an open cell.
    #[inline(always)]
    pub fn links(&self, from: Point, mut found: impl FnMut(u32)) -> Reach {
        let mut reach = [0; 8];
        for (&lead, &start) in self.leads.iter().zip(&self.starts[self.slot(from)..]) {
            for &word in &self.words[start as usize..] {
                if word >= LAST {
                    reach[lead % 8] = (word - LAST).abs_diff(from.row as u32);
                    break;
                }
                found(word);
            }
        }
        reach
    }
}
