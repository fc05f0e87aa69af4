//! `ignatius route`: its rules, queries and outputs.

use crate::folder::{Folder, grid};
use serde_json::{Value, json};

const ASC: &str = "ncols 3 / nrows 2 / xllcorner -100 / yllcorner 50 / cellsize 10 / \
                   NODATA_value 99 / 1 1 1 / 99 99 3";
const MAP: &str = "type octile / height 2 / width 3 / map / ..G / @TS";

#[test]
fn costs_follow_the_rules() {
    let cases = [
        ("1 1 / NaN NaN", "--to 0,1", "1"),
        ("1 2 1 1 / 1 1 1 1", "--to 0,3", "4"),
        ("1 5 / 1 3", "--moves 8 --cell-size 2 --diagonal 3", "8"),
        ("8 7 / 1 6", "--moves 8", "7"),
        ("2 3 7", "--charge leave", "5"),
        ("2 3 7", "--charge mean", "7.5"),
        ("2 3 7", "--charge-start", "12"),
        ("1 1 1 / 1 1 1", "--cell-size 10,1", "12"),
        ("1 # / 9 1", "--moves 8 --diagonal 1", "1"),
        (
            "1 # / 9 1",
            "--moves 8 --diagonal 1 --corners one-open",
            "1",
        ),
        ("1 # / 9 1", "--moves 8 --diagonal 1 --corners forbid", "10"),
        ("1 0 1 / 1 0 1 / 1 1 1", "--to 0,2 --wall none", "1"),
        ("1 0 1 / 1 0 1 / 1 1 1", "--to 0,2 --wall 0", "6"),
        ("1 255 1", "", "256"),
        (
            "1000000000 1000000000 1000000000 1000000000 1000000000",
            "",
            "4000000000",
        ),
        ("1 9007199254740993 2", "", "9007199254740995"),
        ("5 1 1 9 1", "--from 0,0 --from 0,4 --to 0,2 --to 0,3", "2"),
        (ASC, "--to 0,2", "20"),
        (ASC, "--moves 4", "40"),
        (ASC, "--moves 4 --charge enter --cell-size 1", "5"),
        (ASC, "--from-xy -100,70 --to-xy -81,61", "10"),
        (MAP, "", "3"),
        (MAP, "--corners allow --diagonal 1", "2"),
        ("2 3 / 2.X / X13", "", "9"),
    ];
    for (cells, flags, cost) in cases {
        let found = grid("g", cells)
            .run(&format!("route g --format json {flags}"))
            .json();
        assert_eq!(found["cost"].to_string(), cost, "{cells} {flags}");
    }
}

#[test]
fn zeros_get_a_hint_until_the_user_has_spoken() {
    let folder = grid("g", "1 0 1");
    assert!(folder.run("route g").stderr.contains("--wall 0"));
    assert_eq!(folder.run("route g --wall 0").stderr, "");
}

#[test]
fn each_output_format() {
    let folder = grid("g", ASC);
    let run = |flags: &str| folder.run(&format!("route g --moves 4 {flags}"));
    assert_eq!(
        run("").ok(),
        "cost 40 from 0,0 to 1,2 in 3 steps\n  right 2 to 0,2  cost 20\n  down  1 to 1,2  cost 40\n"
    );
    assert_eq!(
        run("--cost-only").ok(),
        "cost 40 from 0,0 to 1,2 in 3 steps\n"
    );
    assert_eq!(
        run("--format json").json(),
        json!({
            "cost": 40, "from": [0, 0], "to": [1, 2], "steps": 3,
            "cells": [[0, 0], [0, 1], [0, 2], [1, 2]],
            "times": [0, 10, 20, 40],
            "xy": [[-95, 65], [-85, 65], [-75, 65], [-75, 55]],
        })
    );
    run("--to 0,1 -o r.csv").ok();
    assert_eq!(
        folder.read("r.csv"),
        "query,row,col,x,y,cost\n1,0,0,-95,65,0\n1,0,1,-85,65,10\n"
    );
    let collection = run("--format geojson").json();
    assert_eq!(
        collection["features"][0]["geometry"],
        json!({"type": "LineString", "coordinates": [[-95, 65], [-85, 65], [-75, 65], [-75, 55]]})
    );
    let still = run("--to 0,0 --format geojson").json();
    assert_eq!(
        still["features"][0]["geometry"]["coordinates"],
        json!([[-95, 65], [-95, 65]])
    );
}

#[test]
fn no_route_says_why() {
    let folder = grid("g", ".#. / .#.");
    for (flags, reason) in [
        ("--from 0,1", "the start is on a wall"),
        ("--to 1,1", "the goal is on a wall"),
        ("", "walls cut the start off from the goal"),
    ] {
        let run = folder.run(&format!("route g {flags}"));
        assert_eq!(run.code, Some(1));
        assert!(
            run.stdout.starts_with("no route") && run.stdout.contains(reason),
            "{run:?}"
        );
        let run = folder.run(&format!("route g {flags} --format json"));
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(
            (&answer["cost"], &answer["reason"]),
            (&Value::Null, &json!(reason))
        );
        assert!(
            folder
                .run(&format!("route g {flags} -o r.csv"))
                .stderr
                .contains(reason)
        );
    }
}

#[test]
fn bad_ends_and_rules_are_refused() {
    let folder = grid("g", ASC)
        .with("plain", "11\n")
        .with("huge", "1 18446744073709551000 999\n");
    folder
        .run("route g --to 2,0")
        .refuses("--to: cell 2,0 is outside the grid");
    folder
        .run("route g --from -1,0")
        .refuses("whole numbers from 0");
    folder
        .run("route g --to-xy 0,0")
        .refuses("spans x -100 to -70 and y 50 to 70");
    folder
        .run("route plain --to-xy 0,0")
        .refuses("no map coordinates");
    folder.run("route g --cell-size 0").refuses("--cell-size");
    folder.run("route g --diagonal nan").refuses("--diagonal");
    folder.run("route plain --band 2").refuses("--band");
    folder.run("route huge -o out.json").refuses("overflow");
    folder.run("route missing").refuses("missing");
    assert_eq!(folder.names(), ["g", "huge", "plain"]);
}

#[test]
fn inputs_are_never_overwritten() {
    let folder = grid("g.csv", "1,1")
        .with("c.csv", "1,2\n")
        .with("q.csv", "0,0,0,1\n");
    folder
        .run("route g.csv -o ./g.csv")
        .refuses("never overwritten");
    folder
        .run("route g.csv --costs c.csv -o c.csv")
        .refuses("never overwritten");
    folder
        .run("route g.csv --queries q.csv -o q.csv")
        .refuses("never overwritten");
    if cfg!(target_os = "linux") {
        folder
            .run("route -o g.csv < g.csv")
            .refuses("never overwritten");
    }
    assert_eq!(folder.read("g.csv"), "1,1\n");
}

#[test]
fn queries_are_answered_in_order() {
    let queries: String = (0..700)
        .map(|at| format!("0,{},0,0\n", at * 7 % 50))
        .collect();
    let folder = grid("g", &"2".repeat(50)).with("q.csv", queries);
    let answers = folder.run("route g --queries q.csv --format json").ok();
    let costs = answers
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["cost"].take());
    assert!(costs.eq((0..700).map(|at| json!(at * 7 % 50 * 2))));
    assert_eq!(
        folder
            .run("route g --queries q.csv --format json --threads 1")
            .ok(),
        answers
    );
    let features = folder
        .run("route g --queries q.csv --format geojson")
        .json();
    assert_eq!(features["features"].as_array().unwrap().len(), 700);
}

#[test]
fn query_files_in_their_several_forms() {
    let answer = |cells, queries: &str| {
        grid("g", cells)
            .with("q", queries)
            .run("route g --queries q --format csv --cost-only")
    };
    let header = "query,from_row,from_col,to_row,to_col,cost\n";
    for queries in [
        "0 0 0 2",
        "My trips\n\nname;To Col;To Row;From Row;From Col\nhome;2;0;0;0\n",
        "from_x,from_y,to_x,to_y\n-95,65,-75.5,65\n",
    ] {
        assert_eq!(
            answer(ASC, queries).ok(),
            format!("{header}1,0,0,0,2,20\n"),
            "{queries}"
        );
    }
    for queries in [
        "version 1\n\n0\tmy map.map\t3\t2\t0\t0\t2\t1\t3.00\n",
        "0 a.map 0 0 2 1 3\n",
    ] {
        assert_eq!(
            answer(MAP, queries).ok(),
            format!("{header}1,0,0,1,2,3\n"),
            "{queries}"
        );
    }
    let wrong = answer(MAP, "version 1\n0 a 3 2 0 0 2 1 3\n0 a 3 2 0 0 2 1 2.41\n");
    assert_eq!(wrong.code, Some(1));
    assert!(
        wrong
            .stderr
            .contains("line 3: the file says 2.41, but the cost is 3"),
        "{wrong:?}"
    );
    answer(MAP, "version 1\n0 a 9 9 0 0 2 1 3\n").refuses("line 2: it is for a map 9 wide");
    answer(MAP, "version 2\n").refuses("version");
    answer(ASC, "x1,y1,x2,y2\n0,0,1,1\n").refuses("line 1: expected the column names");
    answer(ASC, "0,0,0,1\n0,0,5,5\n").refuses("line 2: cell 5,5 is outside");
    answer(ASC, "0,0,0,1\n0,0,1\n").refuses("line 2: expected from_row");
    answer(ASC, "0,0,zero,1\n").refuses("line 1: field 3");
}

#[test]
fn a_given_route_is_priced() {
    let folder = grid("g", "191 / 111 / #11")
        .with("mine", "0,0\n0,1\n0,2\n")
        .with("jump", "0,0\n1,1\n");
    let priced = folder.run("route g --price mine --format json").json();
    assert_eq!(
        (&priced["cost"], &priced["optimal"]),
        (&json!(10), &json!(4))
    );
    assert_eq!(priced["times"], json!([0, 9, 10]));
    for name in ["r.csv", "r.json"] {
        folder.run(&format!("route g -o {name}")).ok();
        assert_eq!(
            folder
                .run(&format!("route g --price {name} --format json"))
                .json()["cost"],
            4
        );
    }
    folder.run("route g --price jump").refuses("jump");
}

#[test]
fn help_completions_and_manual() {
    let folder = Folder::new();
    for command in ["route", "field", "completions", "man"] {
        let example = format!("  ignatius {command} ");
        assert!(
            folder
                .run(&format!("{command} --help"))
                .ok()
                .contains(&example)
        );
        assert!(
            folder
                .run(&format!("man {command}"))
                .ok()
                .contains(".SH EXAMPLES")
        );
    }
    assert!(folder.run("completions fish").ok().contains("from-xy"));
    folder.run("man --dir .").ok();
    assert!(folder.read("ignatius-field.1").contains("budget"));
    folder.run("man nothing").refuses("no command");
}

#[test]
fn a_partial_route_says_that_it_stops_short() {
    let folder = grid("g", "1 2 # 1").with("q.csv", "0,0,0,3\n0,0,0,1\n");
    assert_eq!(
        folder.run("route g --partial --cost-only").ok(),
        "cost 2 from 0,0 to 0,1 in 1 step; the goal cannot be reached\n"
    );
    let found = |flags: &str| folder.run(&format!("route g --format json {flags}")).json();
    assert_eq!(found("--partial")["reached_goal"], false);
    assert_eq!(found("--partial --to 0,1")["reached_goal"], true);
    assert_eq!(found("--to 0,1").get("reached_goal"), None);
    let batch = folder.run("route g --partial --queries q.csv");
    assert!(batch.stderr.contains("1 of 2 routes stop short"));

    // Setting out from a monster costs its fight, so these starts are searched apart.
    let maze = grid("g", "2 4 / .9X. / ..X.");
    let found = maze
        .run("route g --format json --partial --from 0,0 --from 0,1 --to 1,3")
        .json();
    assert_eq!((&found["to"], &found["cost"]), (&json!([1, 1]), &json!(2)));
    assert_eq!(found["reached_goal"], false);
}

#[test]
fn ties_can_go_to_the_fewest_turns() {
    let folder = grid("g", "1 1 1 1 / 1 1 1 1 / 1 1 1 1");
    let legs = |flags: &str| folder.run(&format!("route g {flags}")).ok().lines().count() - 1;
    assert_eq!(
        (legs("--ties fewest-turns"), legs("--ties straight")),
        (2, legs(""))
    );
    assert!(legs("") > 2);
}

#[test]
fn the_null_device_takes_an_output_and_leaves_no_file() {
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let folder = grid("g.csv", "1,2");
    folder.run(&format!("route g.csv -o {null}")).ok();
    assert_eq!(folder.names(), ["g.csv"]);
}

#[test]
fn ends_are_refused_beside_a_file_that_brings_its_own() {
    for end in [
        "--from 0,0",
        "--to-xy 1,1",
        "--goals g.csv",
        "--snap 2",
        "--via 0,0",
    ] {
        for line in ["route g.csv --queries g.csv", "route g.csv --price g.csv"] {
            grid("g.csv", "1,2")
                .run(&format!("{line} {end}"))
                .refuses("cannot be used with");
        }
    }
    grid("g.csv", "1,2")
        .run("show g.csv --check g.csv --to 0,0")
        .refuses("cannot be used with");
    grid("g.csv", "1,2")
        .run("corridor g.csv --to 0,0 -o -")
        .refuses("--sources");
}
