//! Sites with ids, and `matrix` and `corridor`.

use crate::folder::{Folder, grid};
use serde_json::Value;

/// Cells 10 wide with the top left at 0,30, and a wall down the fourth column but for its foot.
const ASC: &str = "ncols 5\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 10\n\
                   1 1 1 -1 1\n1 1 1 -1 1\n1 1 1 1 1\n";

fn walled() -> Folder {
    Folder::new().with("w.asc", ASC)
}

fn properties(folder: &Folder, name: &str, key: &str) -> Vec<Value> {
    let json: Value = serde_json::from_str(&folder.read(name)).unwrap();
    let features = json["features"].as_array().unwrap().iter();
    features
        .map(|feature| feature["properties"][key].clone())
        .collect()
}

#[test]
fn nearest_holds_whole_ids_and_numbers_any_others() {
    let folder = grid("w.csv", "1,1,1,1,1,1")
        .with(
            "s.csv",
            "Code;name;row;col\n070;b;0;0\n-4;a;0;3\n070;b;0;5\n",
        )
        .with(
            "ids.asc",
            "ncols 6\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n9 0 0 4 0 9\n",
        );
    let nearest = |flags| folder.run(&format!("field w.csv {flags} --nearest -"));
    assert_eq!(
        nearest("--sources s.csv --budget 0").ok(),
        "0,-1,-1,1,-1,2\n"
    );
    let first_four = |flags| {
        nearest(flags)
            .ok()
            .split(',')
            .take(4)
            .collect::<Vec<_>>()
            .join(",")
    };
    assert_eq!(first_four("--sources s.csv --id-field code"), "70,70,-4,-4");
    assert_eq!(first_four("--sources s.csv --id-field name"), "0,0,1,1");
    assert_eq!(first_four("--sources ids.asc"), "9,9,4,4");
    folder
        .run("field w.csv --sources s.csv --id-field code --nearest a.geojson")
        .ok();
    assert_eq!(properties(&folder, "a.geojson", "id"), ["070", "-4"]);
    nearest("--sources s.csv --id-field id").refuses("no field \"id\", only [\"Code\", \"name\"");
}

#[test]
fn a_misplaced_source_is_named_with_its_remedy() {
    let folder = walled().with(
        "s.csv",
        "name,x,y\nfar,500,5\nwet,32,25\nnear,5,5\nedge,53,5\n",
    );
    let field = |flags| {
        folder.run(&format!(
            "field w.asc --sources s.csv {flags} --budget 0 --nearest -"
        ))
    };
    field("").refuses("line 2: \"far\": 500,5 is outside");
    field("").refuses("like 1 more; --skip-outside");
    let run = field("--skip-outside");
    assert!(run.stderr.contains("\"wet\" at 0,3 is on a wall") && run.stderr.contains("--snap"));
    assert_eq!(run.ok(), "-1,-1,-1,-1,-1\n-1,-1,-1,-1,-1\n2,-1,-1,-1,-1\n");
    assert_eq!(
        field("--skip-outside --snap 7").ok(),
        "-1,-1,1,-1,-1\n-1,-1,-1,-1,-1\n2,-1,-1,-1,-1\n"
    );
    assert!(
        field("--skip-outside --snap 8")
            .ok()
            .ends_with("2,-1,-1,-1,3\n")
    );
    folder
        .run("field w.asc --from-xy 32,25 --snap 6.9 -o -")
        .refuses("no open cell is within");
    let route = folder
        .run("route w.asc --to-xy 38,25 --snap inf --format json")
        .json();
    assert_eq!(route["to"], serde_json::json!([0, 4]));
}

#[test]
fn the_route_between_sites_in_one_cell_is_a_point() {
    let folder = walled().with("s.csv", "x,y\n12,22\n18,28\n");
    folder
        .run("matrix w.asc --sites s.csv --routes r.geojson")
        .ok();
    let json: Value = serde_json::from_str(&folder.read("r.geojson")).unwrap();
    let point = serde_json::json!({"type": "Point", "coordinates": [15, 25]});
    assert_eq!(json["features"][0]["geometry"], point);
}

#[test]
fn a_matrix_has_every_ordered_pair_and_keeps_ids_as_text() {
    let folder = grid("w.csv", "1,2,3,4,-1,1").with(
        "s.csv",
        "id,row,col\n007,0,0\n\"=a,\"\"b\"\"\",0,2\n-5,0,5\n\"=a,\"\"b\"\"\",0,3\n",
    );
    let table = "from,to,cost\n007,B,5\n007,-5,inf\nB,007,3\nB,-5,inf\n-5,007,inf\n-5,B,inf\n";
    let matrix = |flags| folder.run(&format!("matrix w.csv --sites s.csv --id-field id {flags}"));
    for flags in [
        "",
        "--threads 1",
        "--routes all.geojson",
        "--routes tree.geojson --tree",
        "--routes a.svg",
    ] {
        assert_eq!(matrix(flags).ok(), table.replace('B', "\"'=a,\"\"b\"\"\""));
    }
    assert_eq!(properties(&folder, "all.geojson", "cost"), [5, 3]);
    assert_eq!(properties(&folder, "tree.geojson", "from"), ["=a,\"b\""]);
    assert_eq!(properties(&folder, "tree.geojson", "length"), [2]);
    assert!(folder.read("a.svg").contains("=a,&quot;b&quot;"));
    matrix("--routes a.csv").refuses(".png, .svg, .geojson or .gpkg");
    matrix("-o s.csv").refuses("s.csv");
}

#[test]
fn a_corridor_pays_each_step_once_and_the_right_way_round() {
    let folder = grid("w.csv", "7,1,2 / 3,5,1").with("cut.csv", "1,-1,1\n");
    let corridor = |flags| {
        folder
            .run(&format!("corridor w.csv --from 0,0 --to 0,2 {flags} -o -"))
            .ok()
    };
    assert_eq!(corridor(""), "3,3,3\n11,9,6\n");
    assert_eq!(corridor("--charge-start"), "10,10,10\n18,16,13\n");
    assert_eq!(corridor("--within 100%"), "3,3,3\ninf,inf,6\n");
    assert_eq!(corridor("--within 2.9"), "3,3,3\ninf,inf,inf\n");
    let run = folder.run("corridor cut.csv --from 0,0 --to 0,2 -o -");
    assert_eq!((run.code, &*run.stdout), (Some(1), "inf,inf,inf\n"));
}

#[test]
fn a_map_has_coordinates_and_a_scale_bar() {
    let folder = walled().with("w.prj", "EPSG:32612");
    folder
        .run("field w.asc --from 0,0 --from 2,4 --contours 15 -o a.svg --nearest b.svg")
        .ok();
    for (name, words) in [
        ("a.svg", [">10 m<", ">Up to 15<"]),
        ("b.svg", [">20<", "Catchments: w.asc"]),
    ] {
        assert!(
            words.iter().all(|word| folder.read(name).contains(word)),
            "{name}"
        );
    }
}

#[test]
fn what_cannot_be_done_is_refused_before_anything_is_written() {
    let point = |x| {
        format!(r#"{{"type": "Feature", "geometry": {{"type": "Point", "coordinates": [{x}]}}}}"#)
    };
    let folder = walled()
        .with("w.prj", "EPSG:32612")
        .with("metres.geojson", point("400000, 5"))
        .with("short.geojson", point("4"))
        .with("cut.geojson", &point("4, 5")[..30])
        .with("half.asc", ASC.replace("-1", "0.5"))
        .with("other.asc", ASC.replace("cellsize 10", "cellsize 20"))
        .with("s.shp", "\0\0\x27\x0a\0");
    let names = folder.names();
    for (flags, cause) in [
        (
            "--sources metres.geojson -o a.tif",
            "feature 1: 400000,5 is not a longitude",
        ),
        ("--sources short.geojson -o a.tif", "fewer than two numbers"),
        ("--sources cut.geojson -o a.tif", "line 2"),
        ("--sources half.asc -o a.tif", "cell 0,3 holds 0.5"),
        ("--sources other.asc -o a.tif", "-ts 5 3 -r near"),
        ("--sources s.shp -o a.tif", "does not start as a shapefile"),
        ("--from-lonlat 5,95 -o a.tif", "in that order"),
        ("--from 0,0 -o a.geojson", "--contours"),
        ("--from 0,0 --contours 5 -o a.tif", "--contours needs"),
        (
            "--from 0,0 --contours 5 --budget 4 -o a.geojson",
            "beyond --budget",
        ),
        ("--from 0,0 --compress -o a.npy", "--compress needs"),
        ("--from 0,0 --wgs84 -o a.tif", "--wgs84 needs"),
        ("--from 0,0,1e39 --float32 -o a.tif", "too large"),
    ] {
        folder.run(&format!("field w.asc {flags}")).refuses(cause);
    }
    assert_eq!(folder.names(), names);
}

#[test]
fn names_with_numbers_do_not_shift_the_columns() {
    for (index, gap) in ["\t", ", ", ";", " | "].into_iter().enumerate() {
        let table = "name,row,col\nGate 0 1,0,0\nGate 0 2,0,3\n".replace(',', gap);
        let folder = grid("w.csv", "1,1,1,1").with("s.txt", table);
        let costs = folder
            .run("matrix w.csv --sites s.txt --id-field name")
            .ok();
        assert!(costs.contains("Gate 0 1,Gate 0 2,3\n"), "{index}: {costs}");
    }
}
