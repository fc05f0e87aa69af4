//! What `field` reads and writes does not depend on its threads.

use crate::folder::Folder;
use crate::memory::npy;
use std::fs;

/// `weight` gives each cell's `f32` by its row and column.
fn folder((rows, cols): (usize, usize), weight: impl Fn(usize, usize) -> f32) -> Folder {
    let mut cells = Vec::new();
    for row in 0..rows {
        (0..cols).for_each(|col| cells.extend_from_slice(&weight(row, col).to_le_bytes()));
    }
    Folder::new().with("g.npy", npy("<f4", (rows, cols), false, &cells))
}

#[test]
#[ignore = "slow"]
fn outputs_have_the_same_bytes_on_any_threads() {
    let folder = folder((270, 530), |row, col| {
        ((row * 7919 + col * col) % 23) as f32 * 0.7 - 0.3
    });
    let line = "field g.npy --from 1,1 --from 260,500 --moves 8";
    for (kind, flags) in [
        ("tif", ""),
        ("tif", "--compress --float32"),
        ("tif", "--memory 24M"),
        ("npy", ""),
        ("asc", ""),
    ] {
        let [one, all] = [1, 64].map(|threads| {
            let outputs = format!("-o 0.{kind} --nearest 1.{kind} --direction 2.{kind}");
            (folder.run(&format!("{line} {outputs} {flags} --threads {threads}"))).ok();
            [0, 1, 2].map(|layer| fs::read(folder.path(&format!("{layer}.{kind}"))).unwrap())
        });
        assert!(one == all, "{kind} {flags}");
    }
}

#[test]
#[ignore = "slow"]
fn an_output_that_fails_takes_those_beside_it_along() {
    let folder = folder((270, 530), |row, _| if row < 260 { 1.0 } else { 3e38 });
    let outputs = "-o 0.tif --nearest 1.tif --direction 2.npy --float32";
    for flags in ["", "--compress"] {
        (folder.run(&format!("field g.npy --from 0,0 {outputs} {flags}")))
            .refuses("cannot write 0.tif: a cost in row 261 is too large");
        assert_eq!(folder.names(), ["g.npy"]);
    }
}

/// The threads read a million cells each, in the type that the cells before them needed.
#[test]
fn late_rows_may_need_a_wider_type_or_have_a_fault() {
    let folder = folder((4400, 1000), |row, col| match (row, col) {
        (1500, 7) => 0.0,
        (2500, 7) => 300.0,
        (4399, 7) => 0.5,
        (_, 7) => 2.0,
        _ => -1.0,
    });
    let run = folder.run("route g.npy --from 0,7 --to 4399,7 --format json --cost-only");
    assert!(run.stderr.contains("--wall 0"), "{run:?}");
    assert_eq!(run.json()["cost"], 4396.0 * 2.0 + 300.5);
    let folder = folder.with("costs.csv", "-1,wall\n0,1\n2,1\n");
    (folder.run("route g.npy --costs costs.csv")).refuses("cell 2500,7: ");
}
