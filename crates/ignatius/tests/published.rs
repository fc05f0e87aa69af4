//! Cost tables that others have published: GRASS, Esri and scikit-image.

use ignatius::{Charge, Field, Grid, Moves, Rules};
use serde_json::Value;

/// Solves a table's problem, checks every cell to `tolerance`, and returns the table and the field.
fn check(name: &str, rules: Rules, tolerance: f64) -> (Value, Field) {
    let folder = std::env::var("IGNATIUS_DATA").expect("IGNATIUS_DATA names the data folder");
    let table: Value =
        serde_json::from_slice(&std::fs::read(format!("{folder}/small/{name}.json")).unwrap())
            .unwrap();
    let rows = |key: &str| serde_json::from_value::<Vec<Vec<f64>>>(table[key].clone()).unwrap();
    let weights = rows("cost");
    let grid = Grid::new(weights.len(), weights[0].len(), weights.concat())
        .unwrap()
        .with_rules(rules);
    let field = grid
        .field(
            rows("sources")
                .iter()
                .map(|at| (at[0] as usize, at[1] as usize)),
        )
        .unwrap();
    for (index, expected) in rows("expected").concat().into_iter().enumerate() {
        let found = field
            .cost((index / grid.cols(), index % grid.cols()))
            .map_or(-1.0, |cost| cost.to_f64());
        assert!(
            (found - expected).abs() <= tolerance,
            "{name}, cell {index}: {found} for {expected}"
        );
    }
    (table, field)
}

const GIS: Rules = Rules::new()
    .with_moves(Moves::Eight)
    .with_charge(Charge::Mean);

#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_grass_manual() {
    check("grass_rcost_manual", GIS, 0.5);
}

#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_esri_costs_and_allocation() {
    let (table, field) = check("esri_example_raster_tools", GIS, 1e-7);
    for (cell, _) in field.reached() {
        let source = &table["sources"][field.nearest_source(cell).unwrap().unwrap()];
        let [row, col] = [0, 1].map(|axis| source[axis].as_u64().unwrap() as usize);
        assert_eq!(
            table["source_labels"][row][col], table["allocation"][cell.row][cell.col],
            "{cell}"
        );
    }
}

#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_scikit_image() {
    let rules = Rules::new()
        .with_charge_start(true)
        .with_diagonal(1.0)
        .unwrap();
    check("skimage_mcp_4conn", rules, 0.0);
    check("skimage_mcp_8conn", rules.with_moves(Moves::Eight), 0.0);
}
