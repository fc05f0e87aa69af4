//! Volumes and floors, worked by hand. `tests/command/formats_stacks.py` has their files.

use crate::folder::Folder;
use crate::formats::npy;
use serde_json::json;

const STAIRS: &str = "--moves 4 --links stairs.csv";

/// Three floors of two rows by five columns. The stairs pass the middle one by.
fn house() -> Folder {
    let mut cells = [[1; 10], [2; 10], [3; 10]];
    cells[0][5..].fill(9);
    let stairs = "cost,from_floor,from_row,from_col,to_floor,to_row,to_col\n5,0,0,4,2,0,4\n";
    Folder::new()
        .with("h.npy", npy("|u1", "(3, 2, 5)", cells.as_flattened()))
        .with("stairs.csv", stairs)
}

#[test]
fn routes_name_their_planes() {
    let house = house();
    assert_eq!(
        house.run("route h.npy --to 1,1,4").ok(),
        "cost 8 from 0,0,0 to 1,1,4 in 6 steps\n  right      4 to 0,0,4  cost 4\n  \
         next-plane 1 to 1,0,4  cost 6\n  down       1 to 1,1,4  cost 8\n"
    );
    let slant = house.run("route h.npy --from 2,1,1 --to 1,0,0 --moves 26 --cell-size 12,3,4");
    assert!(
        slant
            .ok()
            .contains("previous-plane-up-left 1 to 1,0,0  cost 26")
    );
    let route = house.run("route h.npy --from 1,1,4 --format json").json();
    assert_eq!(
        (&route["to"], &route["cells"]),
        (&json!([2, 1, 4]), &json!([[1, 1, 4], [2, 1, 4]]))
    );
    assert_eq!(
        house.run("route h.npy --from 1,1,4 --format csv").ok(),
        "query,plane,row,col,cost\n1,1,1,4,0\n1,2,1,4,3\n"
    );
}

#[test]
fn only_links_join_floors() {
    let house = house().with("q.csv", "0,0,0,2,1,4\n1,0,0,1,0,2\n");
    let apart = house.run("route h.npy --moves 4");
    assert!(apart.code == Some(1) && apart.stdout.contains("links between floors"));
    for prepare in ["", "--prepare"] {
        assert_eq!(
            house
                .run(&format!(
                    "route h.npy {STAIRS} --queries q.csv {prepare} --cost-only --format csv"
                ))
                .ok(),
            "query,from_plane,from_row,from_col,to_plane,to_row,to_col,cost\n1,0,0,0,2,1,4,12\n2,1,0,0,1,0,2,4\n"
        );
    }
    for name in ["r.csv", "r.json"] {
        house.run(&format!("route h.npy {STAIRS} -o {name}")).ok();
        let priced = house
            .run(&format!("route h.npy {STAIRS} --price {name}"))
            .ok();
        assert!(
            priced.contains("costs 12\n") && priced.contains("link  1 to 2,0,4  cost 9"),
            "{priced}"
        );
        house
            .run(&format!("route h.npy --moves 4 --price {name}"))
            .refuses("(2,0,4)");
    }
}

#[test]
fn snapping_leaves_its_plane_only_in_a_volume() {
    let folder = Folder::new().with(
        "v.npy",
        npy("|u1", "(2, 1, 5)", &[7, 7, 7, 2, 2, 2, 2, 2, 2, 2]),
    );
    let start = |flags: &str| {
        let line =
            format!("route v.npy --stack --wall 7 --to 0,0,4 --snap 9 --format json {flags}");
        folder.run(&line).json()["from"].clone()
    };
    assert_eq!(start(""), json!([1, 0, 0]));
    assert_eq!(start("--cell-size 4,1,1"), json!([0, 0, 3]));
    assert_eq!(start("--moves 4"), json!([0, 0, 3]));
    folder
        .run("field v.npy --stack --wall 7 --from 0,0,2 -o f.npy")
        .refuses("the source 0,0,2 is on a wall");
}

#[test]
fn a_picture_shows_the_floors_that_the_route_touches() {
    let house = house();
    for command in ["route", "show"] {
        house
            .run(&format!("{command} h.npy {STAIRS} -o r.svg"))
            .ok();
        let svg = house.read("r.svg");
        assert_eq!(
            [0, 1, 2].map(|floor| svg.contains(&format!(">Floor {floor}<"))),
            [true, false, true]
        );
        assert!(svg.contains("Cost 12 from (0,0,0) to (2,1,4)"));
    }
}

#[test]
fn what_cannot_have_planes_is_refused_by_name() {
    let house = house()
        .with("flat.csv", "2,2\n2,2\n")
        .with("pairs.csv", "row,col\n0,0\n")
        .with("sites.csv", "0,0,0\n2,1,4\n")
        .with(
            "site.geojson",
            r#"{"type": "Point", "coordinates": [0.5, -0.5]}"#,
        );
    let before = house.names();
    for (line, cause) in [
        ("route h.npy --from 0,0", "a plane, a row and a column"),
        ("route h.npy --to 0,2,0", "planes are 0 to 2, rows 0 to 1"),
        ("route flat.csv --to 0,1,1", "has no planes"),
        ("route flat.csv --moves 6", "need a volume"),
        ("route flat.csv --stack", "only a TIFF or a .npy"),
        ("route h.npy --cell-size 1,2", "one cell size or three"),
        ("route h.npy --moves 4 --cell-size 1,2,3", "need a volume"),
        (
            "route h.npy --turn-cost 1",
            "a volume cannot have a turn cost",
        ),
        ("route h.npy -o r.geojson", "GeoJSON cannot hold a stack"),
        ("route h.npy -o r.png", "cannot show a volume"),
        ("route h.npy --moves 4 -o r.gif", "a GIF cannot show floors"),
        ("show h.npy --moves 4", "cannot show a stack"),
        ("field h.npy --from 0,0,0 -o -", "CSV cannot hold a stack"),
        (
            "field h.npy --from 0,0,0 -o f.asc",
            "ESRI ASCII cannot hold a stack",
        ),
        (
            "field h.npy --from 0,0,0 -o f.png",
            "picture cannot hold a stack",
        ),
        (
            "field h.npy --from 0,0,0 --direction d.npy",
            "steps of a volume",
        ),
        ("field h.npy --from 0,0,0.5 -o f.npy", "is no cell"),
        (
            "field h.npy --sources pairs.csv -o f.npy",
            "must be plane,row,col",
        ),
        (
            "field h.npy --sources site.geojson -o f.npy",
            "shapes have no planes",
        ),
        (
            "matrix h.npy --sites sites.csv --routes r.geojson",
            "GeoJSON cannot hold a stack",
        ),
    ] {
        house.run(line).refuses(cause);
    }
    assert_eq!(house.names(), before);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn blocks_are_not_chosen_for_planes_or_turns() {
    let cells = vec![2; 25_000_000];
    for (shape, flags, cause) in [
        (
            "(100, 500, 500)",
            "--to 0,1,1",
            "since it is a stack of planes",
        ),
        (
            "(5000, 5000)",
            "--to 1,1 --turn-cost 1",
            "since --turn-cost needs",
        ),
    ] {
        let folder = Folder::new().with("big.npy", npy("|u1", shape, &cells));
        let run = folder.shell(&format!("ulimit -v 250000; \"$0\" route big.npy {flags}"));
        let said = String::from_utf8(run.stderr).unwrap();
        assert!(
            said.contains(cause) && !said.contains("is solved in blocks"),
            "{said}"
        );
    }
}
