//! Writes the families as .npy files, so that Python times the same grids.

use crate::map::{Map, Weights};
use crate::{Options, families};
use anyhow::{Context, Result};
use std::io::Write;

/// Lists each file as family, side, path, and the row and column of the start, goal and centre.
pub fn run(options: &Options) -> Result<()> {
    let folder = options.out.as_ref().context("export needs --out")?;
    std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    for (family, side) in options.cases(&families::NAMES, &[1000]) {
        for seed in options.seeds(side) {
            let path = folder.join(format!("{family}-{side}-{seed}.npy"));
            std::fs::write(&path, npy(&families::generate(family, side, seed)?))
                .with_context(|| path.display().to_string())?;
            let (from, to) = families::ends(side, seed);
            let cells = [from, to, families::centre(side)].map(|c| format!("{}\t{}", c.row, c.col));
            let (path, cells) = (path.display(), cells.join("\t"));
            writeln!(std::io::stdout(), "{family}\t{side}\t{path}\t{cells}")?;
        }
    }
    Ok(())
}

/// Bytes with 0 for a wall, or else floats with infinity.
fn npy(map: &Map) -> Vec<u8> {
    let (kind, data) = match &map.weights {
        Weights::Bytes { values, wall: 0 } => ("|u1", values.clone()),
        _ => {
            let bytes = map.floats().into_iter().flat_map(f64::to_le_bytes);
            ("<f8", bytes.collect())
        }
    };
    let (rows, cols) = (map.rows, map.cols);
    let header =
        format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({rows}, {cols})}}");
    // Version 1.0, with a header of 118 bytes, so that the data starts at 128.
    let header = format!("{header:117}\n");
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &data].concat()
}
