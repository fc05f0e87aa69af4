//! Files and flags that could be taken for something else, which would give a wrong cost.

use crate::folder::grid;

const ESRI: &str = "ncols 3 / nrows 1 / xllcorner 0 / yllcorner 0 / cellsize 10";
const MOVING_AI: &str = "type octile / height 2 / width 2 / map / .. / ..";

fn costs(content: &str) -> String {
    grid("g", content).run("field g --from 0,0 -o -").ok()
}

#[test]
fn a_header_counts_below_a_title() {
    for body in [&format!("{ESRI} / NODATA_value 99 / 1 3 99"), MOVING_AI] {
        for title in ["The valley", "Survey 2024 /  / by the parks office"] {
            assert_eq!(costs(&format!("{title} / {body}")), costs(body), "{body}");
        }
    }
    assert_eq!(costs("dx dy dz / 4 5 7"), "0,5,12\n");
    grid(
        "g",
        "north: 1 / south: 0 / east: 3 / west: 0 / rows: 1 / cols: 3 / 1 5 7",
    )
    .run("route g")
    .refuses("GRASS");
}

#[test]
fn the_largest_float_is_nodata_however_it_is_rounded() {
    let spellings = ["3.40282e+38", "3.4028235e38", "3.4028234663852886e+38"];
    for nodata in spellings {
        for cell in spellings {
            let file = format!("{ESRI} / NODATA_value {nodata} / 1 3 {cell}");
            assert_eq!(costs(&file), "0,20,inf\n", "{file}");
        }
    }
}

#[test]
fn a_maze_on_one_line_is_a_maze() {
    for maze in ["2 2 .. .1", "2 2 . . . 1", "2 2 . . . 1 / 1 1 ."] {
        assert_eq!(costs(maze), "0,1\n1,3\n", "{maze}");
    }
    assert_eq!(costs("2 1 . 4"), "0\n5\n");
    assert_eq!(costs("1 1 . / . . 3"), "0,1,2\n1,2,5\n");
}

#[test]
fn a_column_of_decimals_read_as_a_map_gets_a_note() {
    let run = grid("g", "1.5 / 2.5").run("route g");
    assert!(run.stderr.contains("--input-format csv"), "{run:?}");
    assert_eq!(grid("g", "1.5 / 2..").run("route g").stderr, "");
}

#[test]
fn a_wall_that_can_match_nothing_is_refused() {
    let raster = format!("{ESRI} / 1 3 1");
    for (content, wall, cause) in [
        ("1,3,1", "1,3", "repeat the flag"),
        (&raster, "3,4,5", "repeat the flag"),
        (&raster, "water", "are numbers"),
        ("131", "31", "single symbols"),
        (MOVING_AI, "SW", "single symbols"),
    ] {
        grid("g", content)
            .run(&format!("route g --wall {wall}"))
            .refuses(cause);
    }
    for (content, wall) in [("1,sea,1", "sea"), (&raster, "3"), (".,.", ",")] {
        let run = grid("g", content).run(&format!("route g --wall {wall}"));
        assert_eq!(run.code, Some(1), "{run:?}");
    }
}

#[test]
fn a_column_that_is_nearly_named_right_gets_a_warning() {
    let run = |name: &str| {
        let header = format!("from_row,from_col,to_row,to_col,{name}");
        grid("g", "1,1")
            .with("q.csv", format!("{header}\n0,0,0,1,5\n"))
            .run("route g --queries q.csv")
    };
    assert!(run("Expected cost").stderr.contains("name it expected"));
    assert_eq!(run("id").stderr, "");
    assert_eq!(run("expected").code, Some(1));
}

#[test]
fn standard_input_serves_one_file() {
    for arguments in [
        "route --costs -",
        "route --queries -",
        "route g --costs - --price -",
        "field --sources - -o -",
        "show --check -",
    ] {
        grid("g", "1,1")
            .run(&format!("{arguments} < g"))
            .refuses("only one input");
    }
}
