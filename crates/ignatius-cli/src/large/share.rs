//! Shares out `--memory`: to the threads' work, to blocks that wait in memory, and to their mail.

use super::choice::Allowance;
use super::size::Size;
use crate::pool;
use anyhow::{Result, bail};
use ignatius_formats::Map;

/// The sides that a block may have. Larger ones solve more cells again; smaller ones have more rim.
const SIDES: [usize; 5] = [1024, 512, 256, 128, 64];
/// The program's code, its stacks and its buffers.
const PROGRAM: usize = 12 << 20;
/// The tables of a thread's search.
const THREAD: usize = 256 << 10;
/// For each cell that a thread works on, beside its weights: its distance, saved or encoded as well,
/// and a queue.
const SOLVING: usize = 32;
/// The same to find its step and its source.
const TRACING: usize = 48;
/// For each source's cell, each block and each tile of the outputs, wherever they are listed.
const SOURCE: usize = 256;
const BLOCK: usize = 256;
const TILE: usize = 128;

pub struct Shares {
    pub side: usize,
    pub threads: usize,
    pub hot_blocks: usize,
    pub mail_bytes: usize,
}

impl Shares {
    pub fn new(
        Allowance { memory, is_asked }: Allowance,
        map: &Map,
        sources: usize,
        is_traced: bool,
    ) -> Result<Self> {
        let (needs, rows, cols) = (map.needs()?, map.rows(), map.cols());
        let count = |side: usize| rows.div_ceil(side) * cols.div_ceil(side);
        // With its rim, in whole tiles of distances.
        let cells = |side: usize| (side.min(rows) + 16) * (side.min(cols) + 16);
        let hot_block = |side| cells(side) * (needs.cell + 8 + usize::from(is_traced));
        let a_cell = 2 * needs.cell + SOLVING + if is_traced { TRACING } else { 0 };
        let needed = |side: usize, threads: usize| {
            let lists =
                needs.lists + sources * SOURCE + count(side) * BLOCK + count(side.min(256)) * TILE;
            lists + 2 * hot_block(side) + threads * (THREAD + needs.decoding + cells(side) * a_cell)
        };
        // A small size is taken to be for the data alone.
        let available = memory.0 - PROGRAM.min(memory.0 / 4);

        // Best is to keep every thread busy and half the memory for blocks that wait. The side
        // shows in a GeoTIFF's layout, so it is chosen for all the cores, whatever `--threads` says.
        let threads = pool::cores().min(count(SIDES[SIDES.len() - 1]));
        let roomy = SIDES.map(|side| (side, threads, available / 2));
        let tight = (1..=threads)
            .rev()
            .flat_map(|threads| SIDES.map(|side| (side, threads, available)));
        let mut choices = roomy.into_iter().chain(tight);
        let Some((side, threads, _)) =
            choices.find(|&(side, threads, room)| needed(side, threads) <= room)
        else {
            let least = SIDES
                .map(|side| needed(side, 1))
                .into_iter()
                .min()
                .unwrap_or(0);
            let why = match least / 2 {
                half if needs.decoding > half => {
                    ", as the file's strips or tiles are so large; gdal_translate -co TILED=YES makes small ones"
                }
                half if sources * SOURCE > half => ", as the sources have so many cells",
                _ => "",
            };
            let least = Size(least + PROGRAM.min(least.div_ceil(3)));
            let fault = match is_asked {
                true => "--memory is too small",
                false => "too little memory is free",
            };
            bail!("{fault}: this needs at least --memory {least}{why}");
        };
        let threads = threads.min(pool::threads());
        let spare = available - needed(side, threads);
        Ok(Self {
            side,
            threads: threads.min(count(side)),
            // The allocator cannot use every gap again, so some is left over.
            hot_blocks: 2 + spare / 4 * 3 / hot_block(side),
            mail_bytes: spare / 16,
        })
    }
}
