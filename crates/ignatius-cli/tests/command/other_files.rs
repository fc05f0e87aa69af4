//! Files as other programs save them are read, or are named with the way to convert them.

use crate::folder::{Folder, Run, grid};

fn field(name: &str, content: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new()
        .with(name, content)
        .run(&format!("field {name} --from 0,0 -o - {flags}"))
}

#[test]
#[ignore = "slow"]
fn a_table_may_start_with_any_number_of_empty_cells() {
    for (delimiter, empty_cols, empty_rows) in [
        (",", 200, 0),
        (";", 900, 100),
        ("\t", 300, 3),
        (",", 70_000, 1),
    ] {
        let margin = delimiter.repeat(empty_cols);
        let above = format!("{margin}{delimiter}\n").repeat(empty_rows);
        let tip = format!("{margin}1{delimiter}2\n").repeat(if empty_cols < 1000 { 70 } else { 1 });
        let table = format!("{above}{tip}3{margin}4{delimiter}5\n");
        for name in ["g.csv", "g"] {
            let (from, to) = (format!("0,{empty_cols}"), format!("0,{}", empty_cols + 1));
            let run = Folder::new().with(name, &table).run(&format!(
                "route {name} --from {from} --to {to} --format json"
            ));
            assert_eq!(run.json()["cost"], 2, "{name} {delimiter:?} {empty_cols}");
        }
    }
}

#[test]
fn a_last_row_may_lack_the_comma_that_ends_the_others() {
    for name in ["g.csv", "g"] {
        let costs = field(name, "1,1,8,1,\n1,8,8,1,\n1,1,1,1\n", "").ok();
        assert_eq!(costs, "0,1,9,7\n1,9,12,6\n2,3,4,5\n");
    }
    field("g.csv", "1,1,\n1,1,7\n1,1\n", "").refuses("line 3: the row has 2 fields");
    field("g.csv", "1,1,\n1,1\n1,1,7\n", "").refuses("line 2: the row has 2 fields");
    field("g.csv", "a,b,c\n1,1,\n1,1\n", "").refuses("line 3: the row has 2 fields");
}

#[test]
fn quoted_fields() {
    for table in ["\"1\" , \"2\",\"a,\"\"b\"\n", "\"1\"  \"2\" \"a,\"\"b\"\n"] {
        let folder = grid("c", "\"a,\"\"b\";5 / other;1").with("g.csv", table);
        assert_eq!(
            folder.run("field g.csv --costs c --from 0,0 -o -").ok(),
            "0,1,6\n"
        );
    }
    field("g.csv", "1,1\n1,\"2\"3\n", "").refuses("line 2, field 2");
    field("g.csv", "1,1\n1,\"2\n", "").refuses("line 2, field 2");
}

#[test]
fn a_quoted_name_may_run_over_lines() {
    let run = |names: [&str; 3]| {
        let table = format!(
            "row,col,name\n0,0,{}\n0,2,{}\n0,4,{}\n",
            names[0], names[1], names[2]
        );
        grid("g", ".....")
            .with("s", table)
            .run("field g --sources s -o -")
    };
    for names in [
        ["\"Home\n\n1,1 High St\"", "b", "c"],
        ["\"stray", "b", "c"],
        ["\"stray", "b", "\"c\""],
        ["\"stray", "\"stray", "c"],
    ] {
        assert_eq!(run(names).ok(), "0,1,0,1,0\n", "{names:?}");
    }
}

#[test]
fn titles_and_tables_are_not_taken_for_other_things() {
    for title in ["Level:", "Name: cellar", "[2024] cellar", "MATLAB export"] {
        assert_eq!(
            field(
                "g",
                format!("{title}\n#..#.\n#..#.\n"),
                "--from 0,1 --budget 0"
            )
            .code,
            Some(0),
            "{title}"
        );
    }
    assert_eq!(field("g", "10 20\n# 5\n", "").ok(), "0,20\ninf,25\n");
}

#[test]
fn json_arrays() {
    for json in [
        "[[1,9,null],[1,0.5,1]]",
        "\u{feff}[\r\n  [\r\n    1, 9.0, NaN\r\n  ],\r\n  [true, 5e-1, \"1\"]\r\n]\r\n",
        "[ [1, 9, false], [1, 0.5, 1] ]",
        "[[1,9,\"#\"],[1,0.5,1]]",
        "[[1,9,-Infinity],[1,0.5,1]]",
    ] {
        for name in ["g.json", "g"] {
            assert_eq!(field(name, json, "").ok(), "0,9,inf\n1,1.5,2.5\n", "{json}");
        }
    }
    assert_eq!(
        field("g", "[[1,9007199254740993]]", "").ok(),
        "0,9007199254740993\n"
    );
    for (json, cause) in [
        ("[[1,2],[3]]", "row 1 has 1 cells"),
        ("[[1,[2]]]", "cell 0,1: it holds an array"),
        ("[[1,\"bog\"]]", "--costs"),
        ("[1,2,3]", "array of rows"),
        ("[[1,2],\n[3,4]", "line 3"),
        ("[[1]] [[2]]", "trailing"),
        ("[]", "empty"),
        ("[[]]", "empty"),
    ] {
        field("g", json, "").refuses(cause);
    }
    field("g", "[[1,1],[1,1]]", "--max-cells 3").refuses("--max-cells");
    assert_eq!(
        field("g", "[[.\n", "--wall [ --from 0,2").stdout,
        "inf,inf,0\n"
    );
}

#[test]
fn a_file_that_is_not_read_is_named() {
    let files: [(&str, &[u8], &str, &str); 16] = [
        (
            "g",
            b"<?xml version=\"1.0\"?>\n<grid>1,2</grid>",
            "XML",
            "CSV",
        ),
        (
            "g",
            b"<VRTDataset rasterXSize=\"3\">\n</VRTDataset>",
            "VRT",
            "gdal_translate",
        ),
        (
            "g",
            b"<?xml?>\n<map tilewidth=\"8\">\n<data>\n1,1,\n1,1\n</data>",
            "Tiled",
            "CSV",
        ),
        (
            "g",
            b"{ \"compressionlevel\":-1,\n \"layers\":[]}",
            "Tiled",
            "CSV",
        ),
        ("g.csv", b"<!DOCTYPE html>\n<html>", "HTML", "download"),
        ("g", b"<svg width=\"1\"></svg>", "SVG", "PNG"),
        (
            "g",
            b"{\"type\": \"FeatureCollection\"}",
            "GeoJSON",
            "gdal_rasterize",
        ),
        ("g.json", b"{\n \"grid\": [[1,2]]}", "JSON", "array of rows"),
        ("g", b"---\ngrid:\n  - [1, 2]\n  - [3, 4]\n", "YAML", "CSV"),
        ("g.yml", b"- - 1\n  - 2\n", "YAML", "CSV"),
        ("g", b"\x89HDF\r\n\x1a\n", "HDF5", "gdal_translate"),
        ("g", b"SQLite format 3\0", "GeoPackage", "gdal_translate"),
        ("g", b"GIF89a\x01\0", "GIF", "PNG"),
        ("g.hgt", b"\0\x01\0\x02", "SRTM", "gdal_translate"),
        ("g.xyz", b"5 5 1\n15 5 2\n", "XYZ", "gdal_translate"),
        ("g", b"\x07\0\0\0\x01\0\0\0", "not text", "gdal_translate"),
    ];
    for (name, content, kind, remedy) in files {
        let run = field(name, content, "");
        assert!(run.stderr.contains(remedy), "{run:?}");
        run.refuses(kind);
    }
    assert_eq!(field("g", "Name: a\nDate: b\n1,2\n", "").ok(), "0,2\n");
    assert_eq!(field("g", "a: 7 2\nb: 3 4\n", "").ok(), "0,2\n3,6\n");
    assert_eq!(field("g", ".<>\n", "--wall=< --wall=>").ok(), "0,inf,inf\n");
}

#[test]
fn a_text_map_may_stand_under_its_size() {
    for size in ["3 4", "4 3", "Sample Input\n3 4"] {
        for rows in ["..##\n....\n#...\n", ". . # #\n. . . .\n# . . .\n"] {
            for flags in ["", "--input-format text"] {
                let run = field("g", format!("{size}\n{rows}"), flags);
                assert_eq!(
                    run.ok(),
                    "0,1,inf,inf\n1,2,3,4\ninf,3,4,5\n",
                    "{size} {rows}"
                );
            }
        }
    }
    assert_eq!(field("g", "2\n.#\n.5\n", "").ok(), "0,inf\n1,6\n");
    assert_eq!(field("g", "1 3\n.5~\n", "--wall ~").ok(), "0,5,inf\n");
    assert_eq!(field("g", "1 2\n.5\n", "--input-format text").ok(), "0,5\n");
    assert_eq!(field("g", "1 2\n.5\n", "").ok(), "0,6\n");
    // Here the line is as long as the others, so it is a row.
    assert_eq!(field("g", "2 2\n# .\n. .\n", "").ok(), "0,2\ninf,3\n5,4\n");
    field("g", "3 4\n..##\n....\n", "").refuses("line 1: the size is 3 by 4");
}

#[test]
fn route_reads_the_mazes_that_solve_reads() {
    let mazes: [&[u8]; 6] = [
        b"2\xa1\xa12\n.\xa1\xa11\n.\xa1\xa1.\n",
        b"\xa1\xa12 2\n.1\xa1\xa1\xa1\xa1\n..\n",
        b"2\xa02\n.\xa01\n.\xa0.\n",
        b"\xd1\xf9\xc0\xfd\xca\xe4\xc8\xeb\n2 2\n.1\n..\n",
        b"-----\n2 2\n.1\n..\n",
        "2\u{200b}2\n.1\n..\n".as_bytes(),
    ];
    for maze in mazes {
        let folder = Folder::new().with("g", maze);
        assert!(folder.run("solve g").ok().starts_with("It takes 2 seconds"));
        assert_eq!(field("g", maze, "").ok(), "0,2\n1,2\n", "{maze:?}");
    }
}

#[test]
fn symbols_outside_ascii_are_the_same_in_every_encoding() {
    let long = "█".repeat(5000);
    let folder = Folder::new()
        .with("g", b".\xe9\xe9\n")
        .with("long", format!(".{long}"))
        .with("c", "é,2\n█,1\n");
    assert_eq!(
        folder.run("field g --costs c --from 0,0 -o -").ok(),
        "0,2,4\n"
    );
    assert_eq!(
        folder.run("route long --costs c --format json").json()["cost"],
        5000
    );
}

#[test]
fn a_threshold_makes_walls_of_dark_pixels() {
    let scan = "P2 3 2 15\n14 2 15\n13 8 12\n";
    let run = field("g", scan, "");
    assert!(run.stderr.contains("--threshold"), "{run:?}");
    assert_eq!(run.ok(), "0,2,17\n13,10,22\n");
    assert_eq!(field("g", scan, "--threshold 8").ok(), "0,inf,4\n1,2,3\n");
    assert_eq!(field("g", "P1 3 1 0 0 1", "").ok(), "0,1,inf\n");
    field("g", scan, "--threshold 128").refuses("from 0 to 15");
    field("g", "1,1", "--threshold 128").refuses("not a picture");
}
