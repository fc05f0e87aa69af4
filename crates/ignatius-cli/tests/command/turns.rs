//! `--turn-cost`, `--max-turn` and `--heading`.

use crate::folder::{Folder, grid};
use serde_json::json;

fn yard() -> Folder {
    grid("y.csv", "2,2,2 / 2,2,2 / 2,2,2")
        .with("ends.csv", "0,0\n2,2\n")
        .with("q.csv", "0,0,2,2\n")
}

#[test]
fn every_query_pays_for_turns_from_its_heading() {
    let yard = yard();
    for (heading, there, back) in [("", 18, 18), ("--heading -1,0", 28, 18)] {
        let run = |line: &str| yard.run(&format!("{line} --turn-cost 10 {heading}")).ok();
        assert!(run("route y.csv").starts_with(&format!("cost {there} ")));
        assert!(run("route y.csv --queries q.csv").starts_with(&format!("cost {there} ")));
        assert!(run("field y.csv --from 0,0 -o -").ends_with(&format!(",{there}\n")));
        for routes in [
            "",
            "--routes r.geojson",
            "--routes r.geojson --tree",
            "--routes r.svg",
        ] {
            let table = run(&format!("matrix y.csv --sites ends.csv {routes}"));
            assert_eq!(table, format!("from,to,cost\n0,1,{there}\n1,0,{back}\n"));
        }
        run("route y.csv -o r.svg");
        assert!(yard.read("r.svg").contains(&format!("Cost {there} ")));
    }
}

#[test]
fn a_priced_route_pays_for_each_turn_where_it_is_made() {
    let yard = yard().with("r.csv", "0,0\n0,1\n1,1\n2,1\n2,2\n");
    let line = "route y.csv --price r.csv --format json";
    let priced = yard
        .run(&format!("{line} --turn-cost 10 --heading 1,0"))
        .json();
    assert_eq!(
        (&priced["times"], &priced["optimal"]),
        (&json!([0, 12, 24, 26, 38]), &json!(18))
    );
    yard.run(&format!("{line} --max-turn 45"))
        .refuses("step 2 goes to (1,1), which is round a turn");
    assert!(
        yard.run("route y.csv --max-turn 45")
            .stdout
            .contains("the limit on turns")
    );
}

#[test]
fn turns_go_with_slopes_and_true_lengths() {
    let header = "ncols 2 / nrows 2 / xllcorner 10.5 / yllcorner 60.5 / cellsize 0.001";
    let hill = grid("dem.asc", &format!("{header} / 0 10 / 20 30"));
    let route = |flags: &str| {
        let line = format!("route --elevation dem.asc --geodesic --moves 4 --format json {flags}");
        hill.run(&line).json()["cost"].as_f64().unwrap()
    };
    assert!((route("--turn-cost 50") - route("") - 50.0).abs() < 1e-9);
}

#[test]
fn many_queries_are_answered_where_no_map_can_be_prepared() {
    let yard = yard().with("q.csv", "0,0,2,2\n".repeat(2000));
    let answers = yard
        .run("route y.csv --queries q.csv --turn-cost 10 --threads 1")
        .ok();
    assert_eq!(answers, "cost 18 from 0,0 to 2,2 in 4 steps\n".repeat(2000));
}

#[test]
fn what_cannot_mind_turns_is_refused_by_name() {
    let yard = yard();
    for (line, cause) in [
        (
            "route y.csv --heading 0,1",
            "without --turn-cost or --max-turn",
        ),
        ("route y.csv --turn-cost 1 --heading up", "such as 0,1"),
        (
            "route y.csv --turn-cost 1 --heading 1,1",
            "cannot be the heading",
        ),
        ("route y.csv --turn-cost -1", "--turn-cost"),
        ("route y.csv --max-turn 181", "from 0 to 180"),
        (
            "route y.csv --max-turn 90 --memory 1G",
            "in blocks, but --max-turn",
        ),
        (
            "route y.csv --turn-cost 1 --queries q.csv --prepare",
            "prepared map",
        ),
        (
            "field y.csv --from 0,0 --turn-cost 1 --direction d.npy",
            "--direction cannot",
        ),
        (
            "corridor y.csv --from 0,0 --to 1,1 --turn-cost 1 -o -",
            "a corridor cannot",
        ),
    ] {
        yard.run(line).refuses(cause);
    }
}
