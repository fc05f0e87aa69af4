//! `ignatius field`: its queries and outputs.

use crate::folder::grid;

#[test]
fn fields_follow_the_rules() {
    let cases = [
        ("2 3 7", "--from 0,0", "0,3,10"),
        ("2 3 7", "--from 0,2 --towards", "10,7,0"),
        (
            "1 16777216 1 1 1",
            "--from 0,0",
            "0,16777216,16777217,16777218,16777219",
        ),
        ("1 9007199254740993", "--from 0,0", "0,9007199254740993"),
        ("1 0.5 # 1", "--from 0,0", "0,0.5,inf,inf"),
        ("1 1 1 1", "--from 0,0,-2 --from 0,3,0.5", "-2,-1,0,0.5"),
        ("1 1 1 1", "--from 0,0 --budget 2", "0,1,2,inf"),
        (
            "2 2 4 / 4 2 2",
            "--from 0,0 --from 1,2 --charge-start --budget 3",
            "2,inf,inf\ninf,inf,2",
        ),
    ];
    for (cells, flags, field) in cases {
        let found = grid("g", cells).run(&format!("field g {flags} -o -")).ok();
        assert_eq!(found.trim_end(), field, "{cells} {flags}");
    }
}

#[test]
fn nearest_source_and_direction_back() {
    let folder = grid("g", "...#. / ...#. / ...##").with("s.csv", "col,row,start\n4,0,\n4,1,5\n");
    let outputs = "--nearest n.csv --direction d.csv";
    folder
        .run(&format!(
            "field g --from 1,1 --sources s.csv --start-field start --moves 8 {outputs}"
        ))
        .ok();
    assert_eq!(
        folder.read("n.csv"),
        "0,0,0,-1,1\n0,0,0,-1,1\n0,0,0,-1,-1\n"
    );
    assert_eq!(
        folder.read("d.csv"),
        "2,3,4,-1,0\n1,0,5,-1,7\n8,7,6,-1,-1\n"
    );
}

#[test]
fn what_is_written_can_be_read_back() {
    let folder = grid("g", "1 2 1 / 1 # 0.25");
    for name in ["f.npy", "f.csv", "f.asc", "f.tif"] {
        folder.run(&format!("field g --from 0,0 -o {name}")).ok();
        let rules = "--moves 4 --charge enter";
        let again = folder
            .run(&format!("field {name} --from 0,0 {rules} -o -"))
            .ok();
        assert_eq!(again, "0,2,5\n1,inf,8.25\n", "{name}");
    }
}

#[test]
fn a_picture_can_go_with_the_other_outputs() {
    let folder = grid("g", "123 / 4#6");
    folder
        .run("field g --from 0,0 -o f.svg --nearest n.csv")
        .ok();
    assert!(folder.read("f.svg").contains("<svg"));
    assert_eq!(folder.read("n.csv"), "0,0,0\n0,-1,0\n");
    folder.run("field g --from 0,0 -o f.png").ok();
    assert!(
        std::fs::read(folder.path("f.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
}

#[test]
fn an_ascii_grid_keeps_its_place() {
    let header = "ncols 2\nnrows 1\nxllcenter 5\nyllcenter 25\ncellsize 10\n";
    let folder = grid("g.asc", &format!("{header}1 1")).with("g.prj", "LOCAL_CS[\"site\"]\n");
    folder.run("field g.asc --from-xy 15,25 -o f.asc").ok();
    let written = folder.read("f.asc");
    assert!(written.starts_with("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 20\ncellsize 10\n"));
    assert!(written.ends_with("\n10.0 0.0\n"));
    assert_eq!(folder.read("f.prj"), folder.read("g.prj"));
}

#[test]
fn a_failure_leaves_no_file_and_keeps_the_old_one() {
    let folder = grid("g.csv", "1,9007199254740993,#").with("old.npy", "old");
    let field = |flags: &str| folder.run(&format!("field g.csv {flags}"));
    field("--from 0,0 --nearest n.csv -o old.npy").refuses(".csv");
    field("--from 0,0 -o f.csv --nearest nowhere/n.csv").refuses("no folder");
    field("--from 0,0 -o f.csv --nearest ./f.csv").refuses("twice");
    field("--from 0,0 -o f.xlsx").refuses(".npy");
    field("--from 0,0 -o g.csv").refuses("never overwritten");
    field("--from 0,9 -o f.csv").refuses("outside the grid");
    field("--from 0,2 -o f.csv").refuses("on a wall");
    field("--from 0,0 --budget nan -o f.csv").refuses("--budget");
    field("-o f.csv").refuses("--from");
    assert_eq!(folder.names(), ["g.csv", "old.npy"]);
    assert_eq!(folder.read("old.npy"), "old");
}
