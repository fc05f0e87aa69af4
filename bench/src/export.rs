//! Writes grids as .npy files, so that Python times the same ones.
//!
//! Each query is listed as case, size and file; the row and column of its start, its goal and the
//! source for a field; and its least cost with four moves.

use crate::map::{Map, Weights};
use crate::peers::dijkstra::bucket_route;
use crate::{Options, families, scenarios};
use anyhow::{Context, Result};
use ignatius::Cell;
use std::io::Write;

pub fn families(options: &Options) -> Result<()> {
    for (family, side) in options.cases(&families::NAMES, &[1000]) {
        for seed in options.seeds(side) {
            let map = families::generate(family, side, seed)?;
            let file = save(options, &format!("{family}-{side}-{seed}"), &map)?;
            let (from, to) = families::ends(side, seed);
            list(family, &file, &map, [from, to, families::centre(side)])?;
        }
    }
    Ok(())
}

pub fn movingai(options: &Options) -> Result<()> {
    for (name, map, queries) in scenarios::load(options)? {
        let file = save(options, &name, &map)?;
        for query in queries {
            list(&name, &file, &map, [query.from, query.to, query.from])?;
        }
    }
    Ok(())
}

fn save(options: &Options, name: &str, map: &Map) -> Result<String> {
    let folder = options.out.as_ref().context("an export needs --out")?;
    let file = format!("{name}.npy");
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(folder.join(&file), npy(map)))
        .with_context(|| format!("writing {file} in {}", folder.display()))?;
    Ok(file)
}

fn list(case: &str, file: &str, map: &Map, cells: [Cell; 3]) -> Result<()> {
    let route = bucket_route(map, cells[0], cells[1]);
    let least = route.with_context(|| format!("no route in {file}"))?.cost;
    let cells = cells
        .map(|cell| format!("{}\t{}", cell.row, cell.col))
        .join("\t");
    let size = map.rows.max(map.cols);
    writeln!(
        std::io::stdout(),
        "{case}\t{size}\t{file}\t{cells}\t{least}"
    )?;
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
