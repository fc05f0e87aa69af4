//! Tests of the maze module, through its public interface.

mod check;
mod oracle;
mod read;
mod solve;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1026),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A maze's rows. The palettes give ties, detours and dead ends their share.
fn rows(most: usize) -> impl Strategy<Value = Vec<String>> {
    let palettes = [
        ".",
        "..X",
        "....X1",
        "..1",
        "12",
        "......XX123456789",
        ".9X..",
    ];
    (1..=most, 1..=most, prop::sample::select(palettes.to_vec())).prop_flat_map(
        |(rows, cols, palette)| {
            let cell = prop::sample::select(palette.chars().collect::<Vec<_>>());
            let row = prop::collection::vec(cell, cols).prop_map(String::from_iter);
            prop::collection::vec(row, rows)
        },
    )
}

/// A case in the official format.
fn text(rows: &[String]) -> String {
    format!("{} {}\n{}\n", rows.len(), rows[0].len(), rows.join("\n"))
}
