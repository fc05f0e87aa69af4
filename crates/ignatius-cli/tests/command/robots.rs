//! ROS maps, by the rules of Nav2's map server, and `--radius`.

use crate::folder::Folder;

/// Free, occupied and unknown pixels.
const PICTURE: &str = "P2 3 3 255\n254 0 254\n254 205 254\n254 254 254\n";
const YAML: &str = "image: lab.pgm\nresolution: 0.5\norigin: [-2, 1, 0]\nnegate: 0\n\
    occupied_thresh: 0.65\nfree_thresh: 0.196\n";
const ENDS: &str = "--from-xy -1.75,2.25 --to-xy -0.75,2.25";

fn lab(yaml: &str) -> Folder {
    Folder::new()
        .with("lab.pgm", PICTURE)
        .with("lab.yaml", yaml)
}

/// The weight of each pixel in one row of `levels`, under these lines of YAML.
fn weights(levels: &[u8], lines: &str) -> Vec<f64> {
    let picture = [format!("P5 {} 1 255\n", levels.len()).as_bytes(), levels].concat();
    let yaml = format!("image: m.pgm\nresolution: 1000\norigin: [0, 0, 0]\n{lines}");
    let sources = String::from_iter((0..levels.len()).map(|col| format!("0,{col}\n")));
    let folder = Folder::new()
        .with("m.pgm", picture)
        .with("m.yaml", yaml)
        .with("s.csv", sources);
    let field = folder.run("field m.yaml --sources s.csv --charge enter --charge-start -o -");
    field
        .ok()
        .trim()
        .split(',')
        .map(|cost| cost.parse().unwrap())
        .collect()
}

#[test]
fn either_file_gives_the_map_in_metres() {
    let padded = format!("{}{YAML}", "# A long history.\n".repeat(2000));
    let moved = YAML.replace("lab.pgm", "/home/robot/maps/lab.pgm");
    for yaml in [YAML, &format!("# R & D, floor *2\n{YAML}"), &padded, &moved] {
        for name in ["lab.yaml", "lab.pgm"] {
            let cost = |flags| {
                lab(yaml)
                    .run(&format!("route {name} {ENDS} {flags} --format json"))
                    .json()["cost"]
                    .as_f64()
            };
            assert_eq!(cost("--moves 4"), Some(3.0));
            assert_eq!(cost("--moves 4 --threshold 100"), Some(2.0));
            assert!((cost("").unwrap() - 1.0 - 2_f64.sqrt()).abs() < 1e-12);
        }
    }
}

#[test]
fn the_origin_is_the_bottom_left_corner_and_turns_the_map() {
    let turned = YAML.replace("1, 0]", "1, 1.5707963267948966]");
    let route = lab(&turned)
        .run("route lab.yaml --from-xy -2.25,1.25 --to-xy -3.25,2.25 --format json")
        .json();
    assert_eq!(
        [&route["from"], &route["to"]].map(ToString::to_string),
        ["[2,0]", "[0,2]"]
    );
}

#[test]
fn each_mode_reads_the_levels_as_nav2_does() {
    let (wall, levels) = (f64::INFINITY, [255, 204, 203, 153, 103, 101, 51, 0]);
    let thresholds = "free_thresh: 0.2\noccupied_thresh: 0.6\n";
    assert_eq!(
        weights(&levels, thresholds),
        [1.0, 1.0, wall, wall, wall, wall, wall, wall]
    );
    for negate in ["1", "true"] {
        assert_eq!(
            weights(&levels, &format!("{thresholds}negate: {negate}")),
            [wall, wall, wall, wall, wall, wall, 1.0, 1.0]
        );
    }
    assert_eq!(
        weights(&levels, &format!("{thresholds}mode: scale")),
        [1.0, 1.0, 1.01, 1.5, 1.99, wall, wall, wall]
    );
    assert_eq!(
        weights(
            &[0, 25, 99, 100, 101, 255],
            &format!("{thresholds}mode: raw\nnegate: 1")
        ),
        [1.0, 1.25, 1.99, wall, wall, wall]
    );
}

#[test]
fn thresholds_that_free_the_unknown_cells_get_a_warning() {
    let run = lab(&YAML.replace("0.196", "0.25")).run(&format!("route lab.yaml {ENDS} --moves 4"));
    assert!(run.stderr.contains("free_thresh: 0.196"));
    assert!(
        run.ok().starts_with(
            "cost 2 from -1.75,2.25 to -0.75,2.25 in 4 steps\n  down  1 to -1.75,1.75 "
        )
    );
}

#[test]
fn a_faulty_map_is_refused_by_its_cause() {
    for (old, new, cause) in [
        ("lab.pgm", "gone.pgm", "gone.pgm"),
        ("lab.pgm", "lab.yaml", "its image is not"),
        ("0.5", "0", "resolution must be above 0"),
        ("1, 0]", "1]", "origin must be three numbers"),
        ("0.196", "20", "free_thresh must be from 0 to 1"),
        ("free_thresh", "free", "free_thresh must be a number"),
        ("negate: 0", "mode: binary", "mode must be"),
        ("negate: 0", "a: &a [1]\nb: [*a, *a]", "alias"),
    ] {
        lab(&YAML.replace(old, new))
            .run("route lab.yaml")
            .refuses(cause);
    }
}

#[test]
fn the_picture_is_never_overwritten() {
    let folder = Folder::new()
        .with("lab.png", PICTURE)
        .with("lab.yaml", YAML.replace("pgm", "png"));
    folder
        .run("route lab.yaml -o lab.png")
        .refuses("is an input");
}

#[test]
fn a_radius_closes_the_narrow_door() {
    let rooms =
        "1,1,1,1,1,1,1,1\n1,1,1,1,1,1,1,1\n-1,1,-1,-1,1,1,1,-1\n1,1,1,1,1,1,1,1\n1,1,1,1,1,1,1,1\n";
    let folder = Folder::new().with("g.csv", rooms);
    let route = |flags| {
        folder.run(&format!(
            "route g.csv --from 0,1 --to 4,1 --cell-size 2 {flags}"
        ))
    };
    assert!(route("--radius 2").ok().starts_with("cost 8 "));
    assert!(route("--radius 2.1").ok().starts_with("cost 24 "));
    route("--radius 3 --memory 8M").refuses("--radius needs the whole grid");
}
