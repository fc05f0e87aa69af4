//! `--moves any`.

use crate::folder::{Folder, grid};
use crate::formats::npy;
use serde_json::{Value, json};

const OPEN: &str = "2,2,2,2,2 / 2,2,2,2,2 / 2,2,2,2,2 / 2,2,2,2,2";
const HEADER: &str = "xllcorner 1000 / yllcorner 2000 / cellsize 10 / NODATA_value -9";

fn open() -> Folder {
    grid("g.csv", OPEN).with("ends.csv", "0,0\n3,4\n")
}

fn geometry(collection: &Value) -> &Value {
    &collection["features"][0]["geometry"]["coordinates"]
}

#[test]
fn a_route_is_its_line_in_every_format() {
    let open = open();
    let run = |flags: &str| open.run(&format!("route g.csv --moves any {flags}"));
    assert_eq!(
        run("").ok(),
        "cost 10 from 0,0 to 3,4 in 1 leg, of length 5\n  straight to 3,4\n"
    );
    let route = run("--format json").json();
    assert_eq!(route["points"], json!([[0, 0], [3, 4]]));
    assert_eq!(route["cells"].as_array().unwrap().len(), 8);
    assert_eq!(run("--format csv").ok().lines().count(), 1 + 8);
    let line = json!([[0.5, -0.5], [4.5, -3.5]]);
    assert_eq!(geometry(&run("--format geojson").json()), &line);
    for tree in ["", "--tree"] {
        let matrix = "matrix g.csv --moves any --sites ends.csv --routes r.geojson";
        open.run(&format!("{matrix} {tree}")).ok();
        let network = serde_json::from_str(&open.read("r.geojson")).unwrap();
        assert_eq!(geometry(&network), &line);
        assert_eq!(network["features"][0]["properties"]["cost"], route["cost"]);
    }
    let by_eight = open.run("route g.csv --moves 8 --format json").json();
    assert!(by_eight.get("points").is_none());
}

#[test]
fn pictures_show_the_line() {
    let open = open();
    for line in [
        "route g.csv -o",
        "show g.csv -o",
        "matrix g.csv --sites ends.csv --routes",
    ] {
        let most_points = |moves: &str| {
            open.run(&format!("{line} r.svg --moves {moves}")).ok();
            let svg = open.read("r.svg");
            let lines = svg.split("<polyline points=\"").skip(1);
            let routes = lines.filter_map(|line| {
                let (points, rest) = line.split_once('"')?;
                rest.starts_with(r##" fill="none" stroke="#175ce0""##)
                    .then_some(points)
            });
            routes
                .map(|points| points.split([' ', ',']).count() / 2)
                .max()
        };
        assert_eq!(most_points("any"), Some(2), "{line}");
        assert!(most_points("8") > Some(2), "{line}");
    }
}

#[test]
fn a_line_is_cut_at_an_edge_that_wraps_and_jumps_by_a_link() {
    let ring = grid("g.csv", "1,1,1,1,1,1,1,1,1").with("links.csv", "0,3,0,6,0.5\n");
    let run = |flags: &str| {
        ring.run(&format!(
            "route g.csv --moves any --from 0,1 --to 0,8 {flags}"
        ))
    };
    assert!(
        run("--wrap cols")
            .ok()
            .ends_with("  straight to 0,0\n  wrap     to 0,8\n")
    );
    assert_eq!(
        geometry(&run("--wrap cols --format geojson").json()),
        &json!([
            [[1.5, -0.5], [0.5, -0.5], [0, -0.5]],
            [[9, -0.5], [8.5, -0.5]]
        ])
    );
    let text = run("--links links.csv").ok();
    assert!(
        text.ends_with("0,3\n  link     to 0,6\n  straight to 0,8\n"),
        "{text}"
    );
}

#[test]
fn floors_give_each_point_its_plane() {
    let house = Folder::new()
        .with("h.npy", npy("|u1", "(2, 2, 3)", &[1; 12]))
        .with("stairs.csv", "0,1,2,1,1,2,4\n");
    let line = "route h.npy --stack --moves any --links stairs.csv --from 0,0,0 --to 1,0,0";
    assert_eq!(
        house.run(&format!("{line} --format json")).json()["points"],
        json!([[0, 0, 0], [0, 1, 2], [1, 1, 2], [1, 0, 0]])
    );
    house.run(&format!("{line} -o r.svg")).ok();
    assert!(house.read("r.svg").contains("Floor 1"));
}

#[test]
fn a_raster_has_the_defaults_of_eight_moves() {
    let raster = |rows: &str| grid("r.asc", &format!("ncols 3 / nrows 2 / {HEADER} / {rows}"));
    let line = "route r.asc --moves any --from 0,0 --to 1,2 --format json";
    let route = raster("1 1 1 / 1 1 1").run(line).json();
    assert_eq!(route["points_xy"], json!([[1005, 2015], [1025, 2005]]));
    let fenced = raster("1 -9 1 / -9 1 1");
    assert_eq!(fenced.run(line).code, Some(1));
    fenced.run(&format!("{line} --corners allow")).ok();
}

#[test]
fn fields_corridors_and_matrices_agree() {
    let open = open();
    let last = |line: &str| -> f64 {
        let out = open.run(&format!("{line} --moves any")).ok();
        out.trim().rsplit(',').next().unwrap().parse().unwrap()
    };
    let cost = last("field g.csv --from 0,0 -o -");
    assert!((10.0..10.3).contains(&cost), "{cost}");
    assert!((last("matrix g.csv --sites ends.csv") - cost).abs() < 1e-9);
    assert!((last("corridor g.csv --from 0,0 --to 3,4 -o -") - cost).abs() < 1e-9);
}

#[test]
fn what_it_cannot_do_is_refused_by_name() {
    let open = open().with("q.csv", "0,0,3,4\n");
    for (flags, cause) in [
        (
            "--charge enter",
            "charge must be \"mean\" with moves at any angle",
        ),
        (
            "--charge leave",
            "charge must be \"mean\" with moves at any angle",
        ),
        ("--memory 64M", "--moves any"),
        ("--queries q.csv --prepare", "any angle"),
        ("--ties fewest-turns", "any angle"),
    ] {
        open.run(&format!("route g.csv {flags} --moves any"))
            .refuses(cause);
    }
    let text = open
        .run("route g.csv --moves any --charge mean --queries q.csv")
        .ok();
    assert!(text.starts_with("cost 10 "), "{text}");
}
