//! Knight's moves, hexagons, links, wrapping, slopes and the globe, through the command.

use crate::folder::{Folder, grid};
use std::process::Stdio;

const EVEN: &str = "1,1,1,1,1 / 1,1,1,1,1 / 1,1,1,1,1 / 1,1,1,1,1 / 1,1,1,1,1";

fn asc(cell: f64, rows: &str) -> String {
    let lines: Vec<_> = rows.split(" / ").collect();
    let (count, cols) = (lines.len(), lines[0].split(' ').count());
    let header =
        format!("ncols {cols}\nnrows {count}\nxllcorner 10\nyllcorner 50\ncellsize {cell}");
    format!("{header}\nNODATA_value -9999\n{}\n", lines.join("\n"))
}

#[track_caller]
fn assert_cost(folder: &Folder, line: &str, expected: f64) {
    let cost = folder.run(&format!("route {line} --format json")).json()["cost"]
        .as_f64()
        .unwrap();
    assert!(
        (cost - expected).abs() <= 1e-9 * expected,
        "{line}: {cost}, not {expected}"
    );
}

#[test]
fn directions_have_a_code_for_every_step() {
    let folder = grid("w.csv", EVEN).with("l.csv", "0,0,3,3,0\n");
    let codes = |flags| {
        folder
            .run(&format!("field w.csv {flags} --direction -"))
            .ok()
    };
    assert_eq!(
        codes("--from 2,2 --moves 16"),
        "2,10,3,11,4\n9,2,3,4,12\n1,1,0,5,5\n16,8,7,6,13\n8,15,7,14,6\n"
    );
    assert!(codes("--from 0,0 --wrap cols").starts_with("0,5,5,1,1\n"));
    assert_eq!(
        codes("--from 0,0 --links l.csv").lines().nth(3),
        Some("7,1,1,17,5")
    );
    assert!(codes("--from 3,3 --links l.csv --towards").starts_with("17,5,"));
}

#[test]
fn routes_name_their_steps_as_they_are_drawn() {
    let folder = grid("w.csv", EVEN).with(
        "l.csv",
        "cost;to_row;to_col;from_row;from_col\n0,5;4;3;0;1\n",
    );
    let legs = |flags| {
        let text = folder.run(&format!("route w.csv {flags}")).ok();
        let words = text
            .lines()
            .skip(1)
            .map(|leg| leg.split_whitespace().take(2).collect::<String>());
        words.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(legs("--moves 16 --to 4,2"), "down-down-right2");
    assert_eq!(legs("--moves hex-odd-r --to 4,2"), "down-right4");
    assert_eq!(legs("--moves hex-even-q --from 4,0 --to 2,4"), "up-right4");
    assert_eq!(legs("--moves hex-axial --to 4,0"), "down-right4");
    assert_eq!(legs("--wrap both --moves 8"), "up-left1");
    assert_eq!(legs("--links l.csv"), "right1 link1 right1");
    let measured = folder
        .run("route w.csv --links l.csv --length --cost-only")
        .ok();
    assert_eq!(
        measured,
        "cost 2.5 from 0,0 to 4,4 in 3 steps, of length 2\n"
    );
    let folder = folder.with("mine.csv", "0,0\n0,1\n4,3\n");
    assert_cost(&folder, "w.csv --links l.csv --price mine.csv", 1.5);
}

#[test]
fn each_walk_follows_its_formula() {
    let folder = Folder::new()
        .with("z.asc", asc(100.0, "-5 5 -9999"))
        .with("w.asc", asc(100.0, "1 3 1"))
        .with("w.csv", "1,3,1\n")
        .with("t.csv", "factor,slope\n3,0.2\n1,0\n1,-0.05\n");
    let tobler = 60.0 * (3.5_f64 * 0.15).exp();
    for (flags, expected) in [
        ("", tobler),
        ("w.asc --walk tobler", 2.0 * tobler),
        ("w.csv --walk tobler", 3.0 * tobler),
        ("w.asc --walk tobler-factor", 200.0 * 0.35_f64.exp()),
        ("--walk naismith", 132.0),
        ("w.asc --walk naismith:1,2,0,0", 320.0),
        ("--walk surface", 10_100_f64.sqrt()),
        ("--walk t.csv", 200.0),
    ] {
        assert_cost(
            &folder,
            &format!("{flags} --elevation z.asc --to 0,1"),
            expected,
        );
    }
    for flags in [
        "--to 0,2",
        "--to 0,1 --max-slope 0.09",
        "--from 0,1 --to 0,0 --walk t.csv",
    ] {
        assert_eq!(
            folder.run(&format!("route --elevation z.asc {flags}")).code,
            Some(1)
        );
    }
}

#[test]
fn degrees_are_measured_in_metres() {
    const WGS84: &str = "EPSG:4326";
    // A hundredth of a degree along the parallel of 50.005 degrees.
    const METRES: f64 = 716.883_162_6;
    let folder = Folder::new()
        .with("w.asc", asc(0.01, "1 1"))
        .with("w.prj", WGS84);
    assert!(folder.run("route w.asc").stderr.contains("--planar"));
    assert_cost(&folder, "w.asc --planar", 0.01);
    assert_cost(&folder, "w.asc --geodesic --cell-size 7", 7.0);
    for flags in [
        "w.asc",
        "w.asc --geodesic",
        "--elevation w.asc --walk surface",
    ] {
        let run = folder.run(&format!("route {flags} --format json"));
        assert!(!run.stderr.contains("warning"), "{run:?}");
        assert!((run.json()["cost"].as_f64().unwrap() - METRES).abs() < 1e-3);
    }
}

#[test]
fn senseless_mixes_are_refused_by_name() {
    let folder = grid("w.csv", EVEN)
        .with("w.asc", asc(30.0, "1 1 / 1 1"))
        .with("my dem.asc", asc(10.0, "1 1 / 1 1"))
        .with("fine.asc", asc(0.001, "100 130 / 160 120"))
        .with("feet.asc", asc(30.0, "1 1 / 1 1"))
        .with("feet.prj", "EPSG:2263")
        .with("plan.asc", asc(30.0, "1 1 / 1 1"))
        .with("plan.prj", "LOCAL_CS[\"site\"]")
        .with("negative.csv", "0,0,1,1,2\n0,0,2,2,-1\n")
        .with("free.csv", "0,0,1,1\n")
        .with("t.csv", "0,1\n1,-2\n")
        .with("angles.csv", "degrees,factor\n0,1\n30,2\n");
    for (line, cause) in [
        (
            "w.csv --moves hex-odd-r --diagonal 2",
            "hexagons have no diagonal",
        ),
        (
            "w.csv --moves hex-odd-r --wrap rows",
            "an even number of rows",
        ),
        ("w.csv --geodesic", "no map coordinates"),
        ("plan.asc --geodesic", "no place on the globe"),
        ("fine.asc --geodesic --wrap cols", "span 360 degrees"),
        (
            "fine.asc --geodesic --moves hex-axial",
            "hexagons cannot have geodesic lengths",
        ),
        ("w.csv --max-slope 1", "--elevation"),
        (
            "w.csv --links negative.csv",
            "line 2: a link cannot cost -1",
        ),
        ("w.csv --links free.csv", "line 1: the link has no cost"),
        ("--elevation w.asc --walk t.csv", "line 2: the factor -2"),
        ("--elevation w.asc --walk angles.csv", "rise over run"),
        ("--elevation w.asc --walk naismith:0.1,6,9,0", "negative"),
        ("--elevation w.asc --walk toblers", "no such file"),
        ("--elevation fine.asc --planar", "cannot be in one unit"),
        ("--elevation feet.asc", "units of 0.3048 m"),
        (
            "w.csv --elevation w.asc --walk tobler",
            "2 rows and 2 columns, not 5 and 5",
        ),
    ] {
        folder.run(&format!("route {line}")).refuses(cause);
    }
    let run = folder.run_words(
        [
            "route",
            "w.asc",
            "--walk=tobler",
            "--elevation",
            "my dem.asc",
        ],
        Stdio::null(),
    );
    let line = "gdalwarp -te 10 50 70 110 -ts 2 2 -r bilinear -ot Float32 -dstnodata nan \
                'my dem.asc' 'my dem-aligned.tif'";
    assert!(run.stderr.contains(line), "{run:?}");
}

#[test]
#[ignore = "slow"]
fn every_medium_shows_hexagons_links_and_wrapping() {
    let folder =
        grid("w.csv", "1,1,1,1 / 1,1,1,1 / 1,1,1,1 / 1,1,1,1").with("l.csv", "0,1,3,2,0\n");
    let chart = |flags| {
        let text = folder.run(&format!("show w.csv {flags}")).ok();
        let lines = text.lines().skip(3).take_while(|line| !line.is_empty());
        lines.map(str::trim_end).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(
        chart("--moves hex-odd-r --to 3,1"),
        "S . . .\n \\ . . .\n. \\ . .\n . G . ."
    );
    assert_eq!(
        chart("--links l.csv"),
        " S  a  .  .\n .  .  .  .\n .  .  .  .\n .  .  a  G"
    );
    assert!(chart("--wrap cols --from 0,1 --to 0,3 --moves 16").contains('G'));
    for flags in [
        "--moves hex-even-q",
        "--moves hex-axial --links l.csv",
        "--moves 16 --wrap both",
    ] {
        for name in ["a.png", "a.svg", "a.gif", "a.html"] {
            folder.run(&format!("show w.csv {flags} -o {name}")).ok();
        }
        let hexagons = folder.read("a.svg").matches("<polygon").count() >= 16;
        assert_eq!(hexagons, flags.contains("hex"));
    }
}
