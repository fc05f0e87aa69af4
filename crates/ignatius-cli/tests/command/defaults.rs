//! Ordinary files give the right cost with no optional flag, or a refusal whose remedy works.

use crate::folder::{Folder, grid};
use crate::memory::npy;

const ESRI: &str = "ncols 3 / nrows 1 / xllcorner 500000 / yllcorner 4000000 / cellsize 10";

#[track_caller]
fn cost(folder: &Folder, arguments: &str) -> f64 {
    let found = folder.run(&format!("route {arguments} --format json"));
    found.json()["cost"].as_f64().unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-5, "{found} {expected}");
}

/// The same two rows of three cells in each kind of file, and the arguments that read each.
fn in_each_form(cells: [u8; 6]) -> (Folder, [&'static str; 5]) {
    let [top, bottom] = [&cells[..3], &cells[3..]].map(|row| format!("{row:?}"));
    let table = format!("{top}\n{bottom}\n").replace(['[', ']', ' '], "");
    let folder = Folder::new()
        .with("g.json", format!("[{top},{bottom}]"))
        .with("g.txt", table.replace(',', ""))
        .with("g.csv", table)
        .with("g.npy", npy("|u1", (2, 3), false, &cells));
    let forms = ["g.json", "g.txt", "g.csv", "g.npy", "g.npy --memory 8M"];
    (folder, forms)
}

#[test]
fn zeros_and_ones_are_a_mask_once_the_wall_is_named() {
    let (folder, forms) = in_each_form([0, 1, 0, 0, 0, 0]);
    for form in forms {
        let line = format!("{form} --to 0,2");
        for remedy in ["--wall 1", "--wall 0", "--wall none"] {
            folder.run(&format!("route {line}")).refuses(remedy);
        }
        assert_eq!(cost(&folder, &format!("{line} --wall 1")), 4.0, "{form}");
        assert_eq!(cost(&folder, &format!("{line} --wall none")), 0.0, "{form}");
        let field = format!("field {form} --wall 1 --from 0,0 --budget 1 -o f.npy");
        folder.run(&field).ok();
        let costs = std::fs::read(folder.path("f.npy")).unwrap();
        let far = f64::INFINITY;
        let expected = [0.0, far, far, 1.0, far, far].map(f64::to_le_bytes);
        assert!(costs.ends_with(expected.as_flattened()), "{form}");
    }
    let (folder, forms) = in_each_form([1, 0, 1, 1, 1, 1]);
    for form in forms {
        assert_eq!(cost(&folder, &format!("{form} --to 0,2 --wall 0")), 4.0);
    }
}

#[test]
fn a_mask_may_mark_its_ends() {
    for (map, wall) in [("S1E / 010 / 000", 1), ("S0E / 101 / 111", 0)] {
        let folder = grid("g", map);
        folder.run("route g").refuses("--wall 1");
        assert_eq!(cost(&folder, &format!("g --wall {wall}")), 6.0);
    }
    assert_eq!(cost(&grid("g", "S1E / 222"), "g --wall 1"), 7.0);
}

#[test]
fn the_note_on_free_ground_says_how_to_count_steps() {
    let (folder, forms) = in_each_form([0; 6]);
    for form in forms {
        let said = folder.run(&format!("route {form}")).stderr;
        assert!(said.contains("--wall 1"), "{form}: {said}");
        assert_eq!(cost(&folder, &format!("{form} --wall 1")), 3.0, "{form}");
        let said = folder.run(&format!("route {form} --wall none")).stderr;
        assert!(!said.contains("free"), "{form}: {said}");
    }
    let (folder, forms) = in_each_form([0, 9, 0, 0, 0, 0]);
    for form in forms {
        let line = format!("{form} --to 0,2 --wall 9");
        let said = folder.run(&format!("route {line}")).stderr;
        assert!(said.contains("--wall 1"), "{form}: {said}");
        assert_eq!(cost(&folder, &format!("{line} --wall 1")), 4.0, "{form}");
    }
}

#[test]
fn free_ground_that_is_no_mask_is_not_told_to_name_a_wall() {
    let folder = grid("g", "0#0 / 000")
        .with("classes.csv", "4,4\n")
        .with("free.csv", "4,0\n")
        .with("steps.csv", "0,1\n");
    let said = folder.run("route g --to 0,2").stderr;
    assert!(
        said.contains("--costs") && !said.contains("--wall"),
        "{said}"
    );
    assert_eq!(cost(&folder, "g --to 0,2 --costs steps.csv"), 4.0);
    let said = folder.run("route classes.csv --costs free.csv").stderr;
    assert!(!said.contains("--wall"), "{said}");
}

#[test]
fn speeds_are_not_taken_for_costs() {
    let (mut folder, forms) = in_each_form([2, 2, 2, 3, 3, 3]);
    for name in ["speed", "Speed (km/h)", "speed_kmh", "conductance"] {
        folder = folder.with("t.csv", format!("class,{name}\n2,3.6\n3,36\n"));
        for form in forms {
            let line = format!("{form} --costs t.csv --cell-size 100 --to 0,2");
            folder.run(&format!("route {line}")).refuses("--speed km/h");
            // Down to the road, along it, and up again.
            assert_near(cost(&folder, &format!("{line} --speed km/h")), 130.0);
            let line = format!("{line} --speed m/s");
            match name.contains("km") {
                true => folder.run(&format!("route {line}")).refuses("is in km"),
                false => assert_near(cost(&folder, &line), 130.0 / 3.6),
            }
        }
    }
}

#[test]
fn one_table_has_one_decimal_mark() {
    let folder = grid("g.csv", "7,8,-1,8")
        .with("costs.csv", "code,cost\n7,0.5\n8,\"3,400\"\n")
        .with("german.csv", "code;cost\n7;0,5\n8;3.400\n")
        .with("doubt.csv", "code,cost\n7,5\n8,\"3,400\"\n")
        .with("links.csv", "0,1,0,3,\"3,400\"\n0,3,0,0,0.5\n")
        .with("s.csv", "row,col,wait\n0,0,0.5\n0,3,\"3,400\"\n");
    for table in ["costs.csv", "german.csv", "doubt.csv --decimal point"] {
        let line = format!("g.csv --to 0,1 --costs {table}");
        assert_eq!(cost(&folder, &line), 3400.0, "{table}");
    }
    let line = "g.csv --to 0,1 --costs doubt.csv";
    folder.run(&format!("route {line}")).refuses("--decimal");
    assert_eq!(cost(&folder, &format!("{line} --decimal comma")), 3.4);
    assert_eq!(cost(&folder, "g.csv --links links.csv"), 3408.0);
    let field = folder.run("field g.csv --sources s.csv --start-field wait -o -");
    assert_eq!(field.ok(), "0.5,8.5,inf,3400\n");
}

#[test]
fn start_values_come_only_from_the_column_that_is_named() {
    let feature = r#"{"type":"Feature","properties":{"start":2011},
        "geometry":{"type":"Point","coordinates":[500005,4000005]}}"#;
    let folder = grid("g.asc", &format!("{ESRI} / 2 2 2"))
        .with("s.csv", "row,col,Start\n0,0,2011\n")
        .with("s.geojson", feature)
        .with("bare.csv", "0,0,2011\n");
    for file in ["s.csv", "s.geojson"] {
        let line = format!("field g.asc --sources {file} -o -");
        let run = folder.run(&line);
        assert!(run.stderr.contains("--start-field start"), "{run:?}");
        assert_eq!(run.ok(), "0,20,40\n");
        let run = folder.run(&format!("{line} --start-field start"));
        assert_eq!(run.ok(), "2011,2031,2051\n");
        let run = folder.run(&format!("{line} --start-field begin"));
        run.refuses("no field \"begin\"");
    }
    let run = folder.run("field g.asc --sources bare.csv -o -");
    run.refuses("add a header");
}

#[test]
fn a_text_map_marks_its_ends() {
    for map in [
        "#G.. / ###. / .S..",
        "#E.. / ###. / .S..",
        "3 4 / #E.. / ###. / .S..",
        "# E . . / # # # . / . S . .",
    ] {
        assert_eq!(cost(&grid("g", map), "g"), 6.0, "{map}");
    }
    let folder = grid("g", "#b.. / ###. / .a.b");
    assert_eq!(cost(&folder, "g --from a --to b"), 2.0);
    folder.run("route g --from a --to c").refuses("'b'");
    grid("g", "S.S / ..E").run("route g").refuses("has no cost");
}

#[test]
fn a_centre_may_be_spelt_either_way() {
    for word in ["center", "centre", "CENTRE"] {
        let header = format!("ncols 3 / nrows 1 / xll{word} 700 / yll{word} 900 / cellsize 10");
        let folder = grid("g.asc", &format!("{header} / 2 2 2"));
        assert_eq!(cost(&folder, "g.asc --from-xy 706,896"), 20.0);
    }
}

#[test]
fn an_arcinfo_prj_gives_the_unit_of_the_cells() {
    let prj = "Projection UTM\nZone 12\nDatum NAD83\nZunits METERS\nUnits FEET\nParameters\n";
    let header = ESRI.replace("500000", "1640000");
    let folder = grid("z.asc", &format!("{header} / 5 5 5")).with("z.prj", prj);
    let seconds = 20.0 * 0.3048 * 0.6 * 0.175_f64.exp();
    assert_near(cost(&folder, "--elevation z.asc"), seconds);
}

#[test]
fn the_prj_of_another_file_is_left_alone() {
    for (source_prj, other) in [
        (true, "wells.shp"),
        (false, "wells.shp"),
        (true, "wells.bil"),
    ] {
        let mut folder = grid("g.asc", &format!("{ESRI} / 2 2 2"))
            .with(other, "")
            .with("wells.prj", "theirs");
        if source_prj {
            folder = folder.with("g.prj", "EPSG:32612");
        }
        let before = folder.names();
        for command in [
            "field g.asc --from 0,0 -o",
            "field g.asc --from 0,0 --nearest",
            "field g.asc --from 0,0 --direction",
            "corridor g.asc --from 0,0 --to 0,2 -o",
        ] {
            let run = folder.run(&format!("{command} wells.asc"));
            run.refuses("another name");
            assert_eq!(folder.read("wells.prj"), "theirs");
            assert_eq!(folder.names(), before);
        }
        // A grid's own is replaced with it.
        for _ in 0..2 {
            folder.run("field g.asc --from 0,0 -o reach.asc").ok();
        }
    }
}

#[test]
fn a_route_is_drawn_if_the_output_is_a_picture() {
    let folder = grid("g", ".9. / ...");
    for (name, magic) in [("a.png", "PNG"), ("a.gif", "GIF8"), ("a.svg", "<svg")] {
        assert_eq!(folder.run(&format!("route g -o {name}")).ok(), "");
        let bytes = std::fs::read(folder.path(name)).unwrap();
        assert!(String::from_utf8_lossy(&bytes[..100]).contains(magic));
    }
    folder.run("route g --to 0,2 -o b.svg").ok();
    assert_ne!(folder.read("a.svg"), folder.read("b.svg"));
}

#[test]
fn a_corridor_between_the_same_places_says_why_it_is_empty() {
    let folder = grid("g", "....").with("s.csv", "row,col\n0,0\n0,3\n");
    let run = folder.run("corridor g --sources s.csv --goals s.csv -o -");
    assert!(run.stderr.contains("both a start and a goal"), "{run:?}");
    assert!(run.stderr.contains("matrix --routes"), "{run:?}");
    folder.run("matrix g --sites s.csv --routes r.geojson").ok();
    assert!(folder.read("r.geojson").contains("LineString"));
}

#[test]
fn a_grid_of_negative_weights_says_that_they_are_walls() {
    let run = grid("g.csv", "-2,-3 / -4,-5").run("route g.csv");
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.contains("negative weights"), "{run:?}");
}

#[test]
fn a_picture_of_sixteen_bits_is_a_surface() {
    let folder = grid("z.pgm", "P2 3 1 65535 / 0 65535 32767");
    let line = "--elevation z.pgm --walk surface --cell-size 0.1";
    assert_near(cost(&folder, line), 65535.0 + 32768.0);
}

#[test]
fn an_ldtk_project_is_named() {
    let project = r#"{ "__header__": { "fileType": "LDtk Project JSON" }, "levels": [] }"#;
    for name in ["world.ldtk", "world.json"] {
        let run = grid(name, project).run(&format!("route {name}"));
        run.refuses("an LDtk project");
    }
}
