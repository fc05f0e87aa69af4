//! Published answers, on the data that `IGNATIUS_DATA` points to.

use crate::folder::Folder;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("IGNATIUS_DATA").expect("IGNATIUS_DATA is set")).join(name)
}

fn folder_with(name: &str) -> Folder {
    Folder::new().with("grid", fs::read(data(name)).unwrap())
}

#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_euler_83() {
    let route = folder_with("euler83/matrix.txt").run("route grid --charge-start --format json");
    assert_eq!(route.json()["cost"], 425_185);
}

#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_png_mazes() {
    for (name, ends, cells) in [
        ("mazes/maze_small.png", "--from 0,2 --to 1794,1801", 10_032),
        ("mazes/maze_large.png", "--from 0,0 --to 3999,4001", 783_737),
    ] {
        let route = folder_with(name).run(&format!("route grid {ends} --format json --cost-only"));
        assert_eq!(route.json()["steps"], cells - 1);
    }
}

/// Every 40th query of each scenario, or all 27,038 if `IGNATIUS_ALL_QUERIES` is set.
#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_moving_ai() {
    let stride = if std::env::var_os("IGNATIUS_ALL_QUERIES").is_some() {
        1
    } else {
        40
    };
    let mut answered = 0;
    for entry in fs::read_dir(data("movingai")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(map) = name.strip_suffix(".scen") else {
            continue;
        };
        let scenario = fs::read_to_string(data("movingai").join(&name)).unwrap();
        let sample: Vec<_> = scenario.lines().step_by(stride).collect();
        let folder = folder_with(&format!("movingai/{map}")).with("q.scen", sample.join("\n"));
        for line in folder
            .run("route grid --queries q.scen --format json --cost-only")
            .ok()
            .lines()
        {
            let answer: Value = serde_json::from_str(line).unwrap();
            let error = answer["cost"].as_f64().unwrap() - answer["expected"].as_f64().unwrap();
            assert!(error.abs() <= 0.0051, "{name}: {line}");
            answered += 1;
        }
    }
    assert!(
        answered + 9 * usize::from(stride > 1) >= 27_038 / stride,
        "{answered}"
    );
}

#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_rasters() {
    let expected: Value =
        serde_json::from_slice(&fs::read(data("rasters/expected.json")).unwrap()).unwrap();
    for (name, answer) in expected["rasters"].as_object().unwrap() {
        let mut folder = folder_with(&format!("rasters/{name}"));
        let source = &answer["source"];
        let mut line = format!("field grid --from {},{} -o -", source[0], source[1]);
        // The answers are scikit-image's, which slips between walls that touch.
        line += " --planar --corners allow";
        if let Some(costs) = answer["costs"].as_object() {
            let table: String = costs
                .iter()
                .map(|(class, cost)| format!("{class},{cost}\n"))
                .collect();
            folder = folder.with("costs.csv", table);
            line += " --costs costs.csv";
        }
        let parse = |row: &str| row.split(',').map(|cost| cost.parse().unwrap()).collect();
        let field: Vec<Vec<f64>> = folder.run(&line).ok().lines().map(parse).collect();
        let assert_close = |found: f64, wanted: &Value| {
            let wanted = wanted.as_f64().unwrap();
            assert!(
                (found - wanted).abs() <= 1e-6 * wanted,
                "{name}: {found}, not {wanted}"
            );
        };
        let reached = || {
            field
                .iter()
                .flatten()
                .copied()
                .filter(|cost| cost.is_finite())
        };
        assert_eq!(answer["reachable_cells"], reached().count(), "{name}");
        assert_close(reached().fold(0.0, f64::max), &answer["largest"]);
        assert_close(reached().sum(), &answer["sum"]);
        for probe in answer["probes"].as_array().unwrap() {
            let [row, col] = [0, 1].map(|axis| probe["cell"][axis].as_u64().unwrap() as usize);
            assert_close(field[row][col], &probe["cost"]);
        }
    }
    assert!(
        folder_with("rasters/srtm.tif")
            .run("route grid")
            .stderr
            .contains("degrees")
    );
}
