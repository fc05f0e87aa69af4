//! The readers: every form of a file gives the same cells, and a damaged one gives a message.

use crate::folder::{Folder, Run, grid};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::fs;

/// The costs from the top left, which show every weight of these small grids.
fn field(name: &str, content: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new()
        .with(name, content)
        .run(&format!("field {name} --from 0,0 -o - {flags}"))
}

pub fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}\n");
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

fn png(width: u32, depth: png::BitDepth, rows: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, rows.len() as u32);
    encoder.set_depth(depth);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&rows.concat())
        .unwrap();
    bytes
}

fn tiff() -> Vec<u8> {
    let header = "ncols 3 / nrows 2 / xllcorner 0 / yllcorner 0 / cellsize 1";
    let folder =
        grid("g.asc", &format!("{header} / 1 2 3 / 4 5 6")).with("g.prj", "LOCAL_CS[\"a\"]");
    folder.run("field g.asc --from 0,0 -o f.tif").ok();
    fs::read(folder.path("f.tif")).unwrap()
}

#[test]
fn tables_as_spreadsheets_and_programs_save_them() {
    let forms = [
        "4,1.5,2\n7,,3\n",
        "4, 1.5, 2\r\n7, NaN, 3",
        "4\t1.5\t2\r7\t\t3\r",
        "  4  1.5 2\n\n  7   -1 3.0e0\n\x1a",
        "4 1,5 2\n7 NA 3\n",
        "4;1,5;2\n7;;3\n",
        "sep=;\n4;1.5;2\n7;#N/A;3\n",
        "\u{feff}\"4\",\"1,5\",\"2\"\n\"7\",\"\",\"3\"\n",
        "4,1.5,2,\n7,,3,\n",
        "Costs 2024,,\n,,\n4,1.5,2\n7,,3\n,,\n\n",
        "Exported,2024\n4,1.5,2\n7,,3\n",
        "My map\n4 1.5 2\n7 nan 3\n",
        "Walking times in 2024\n4 1.5 2\n7 wall 3\n",
        "# 2 rows, 3 columns\n4 1.5 2\n7 inf 3\n",
        ",,,\n,4,1.5,2\n,7,,3\n",
        "a,b,c\n4,1.5,2\n7,,3\n",
        ",a,b,c\n0,4,1.5,2\n1,7,,3\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 4 1.5 2\n\"2\" 7 NA 3\n",
        "north,4,1.5,2\nsouth,7,,3\n",
    ];
    for form in forms {
        let marked = format!("\u{feff}{}", form.trim_start_matches('\u{feff}'));
        let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for (name, bytes) in [("g.csv", form.as_bytes()), ("g", &little), ("g.txt", &big)] {
            let run = field(name, bytes, "");
            assert_eq!(
                run.stdout, "0,1.5,3.5\n7,inf,6.5\n",
                "{name}: {form:?}: {run:?}"
            );
        }
    }
    field("g.csv", b"1\0,\x002\0", "").refuses("UTF-16 with no byte order mark");
    assert_eq!(field("g.csv", b"H\xf6he;;\n1;2;4\n", "").ok(), "0,2,6\n");
    assert_eq!(
        field("g.csv", "1,1\n,\n1,1\n", "").ok(),
        "0,1\ninf,inf\ninf,inf\n"
    );
    assert_eq!(field("g.csv", "a,b,c,\n1,5,,\n", "").ok(), "0,5,inf\n");
    assert_eq!(field("g.csv", "10\n20\n", "").ok(), "0\n20\n");
}

#[test]
fn an_ambiguous_table_names_the_flag_that_settles_it() {
    let cases = [
        (
            "0,1,2\n5,5,5\n",
            "--header",
            [("yes", "0,5,10\n"), ("no", "0,1,3\n5,6,8\n")],
        ),
        (
            "0,5\n1,5\n2,5\n",
            "--index",
            [("yes", "0\n5\n10\n"), ("no", "0,5\n1,6\n3,8\n")],
        ),
        (
            "1\t1,250\n",
            "--decimal",
            [("point", "0,1250\n"), ("comma", "0,1.25\n")],
        ),
        (
            "1;1.250\n",
            "--decimal",
            [("point", "0,1.25\n"), ("comma", "0,1250\n")],
        ),
    ];
    for (table, flag, answers) in cases {
        field("g.csv", table, "").refuses(flag);
        for (value, costs) in answers {
            assert_eq!(
                field("g.csv", table, &format!("{flag} {value}")).ok(),
                costs,
                "{table}"
            );
        }
    }
    let pandas = ",0,1\n0,4,5\n1,6,7\n";
    field("g.csv", pandas, "").refuses("--header");
    assert_eq!(field("g.csv", pandas, "--header yes").ok(), "0,5\n6,12\n");
    let toy = field("g.csv", "1,2,3\n4,5,6\n", "");
    assert!(
        toy.code == Some(0) && toy.stderr.contains("--header"),
        "{toy:?}"
    );
    assert_eq!(
        field("g.csv", "1;1.250,5;2.000\n", "").ok(),
        "0,1250.5,3250.5\n"
    );
}

#[test]
fn text_maps_and_mazes() {
    for form in [
        "1.3\n#X2\n",
        "  1.3  \r\n  #X2\r\n\r\n",
        "1 . 3\n# X 2\n",
        "Level one\n1.3\n#X2",
    ] {
        assert_eq!(
            field("g.txt", form, "").ok(),
            "0,1,4\ninf,inf,6\n",
            "{form:?}"
        );
    }
    for form in [
        "2 3\n..3\nXX2\n",
        "Sample Input\n2 3\n. . 3\nX X 2\n",
        "1\n2 3\n..3\nXX2\n",
        "2 3 ..3 XX2",
    ] {
        assert_eq!(
            field("g.txt", form, "").ok(),
            "0,1,5\ninf,inf,8\n",
            "{form:?}"
        );
    }
    assert_eq!(field("g.txt", "2 2\n11\n11\n", "").ok(), "1,3\n3,5\n");
    assert_eq!(
        field("g.txt", "2 2\n1 1\n1 1\n", "").ok(),
        "0,2\n1,2\n2,3\n"
    );
    assert_eq!(
        field("g.txt", "10\n20\n", "--input-format csv").ok(),
        "0\n20\n"
    );
    let cases = "1 2\n..\n1 2\n.5\n";
    assert_eq!(field("g.txt", cases, "--case 2").ok(), "0,6\n");
    field("g.txt", cases, "--case 3").refuses("no case 3");
    field("g.txt", cases, "--wall 5").refuses("own meaning");
}

#[test]
fn costs_give_meaning_to_symbols_and_classes() {
    let run = |cells: &str, costs: &str| {
        Folder::new()
            .with("g", cells)
            .with("c", costs)
            .run("field g --costs c --from 0,0 -o -")
    };
    assert_eq!(
        run(".~é ,#\n", "~;1,5\né;2\n\" \";3\n,;4\n").ok(),
        "0,1.5,3.5,6.5,10.5,inf\n"
    );
    assert_eq!(
        run("41 11 41\n", "class,cost\n41,8,forest\n11.0,2\n").ok(),
        "0,2,10\n"
    );
    assert_eq!(run("41 11 90\n", "90 wall\nother 3\n").ok(), "0,3,inf\n");
    assert_eq!(run("road,bog\n", "road,1\nbog,6\n").ok(), "0,6\n");
    for costs in [
        "cost,class\n2,11\n8,41\n",
        "Name,Code,Cost\nlake,11,2\nwood,41,8\n",
    ] {
        assert_eq!(run("41 11 41\n", costs).ok(), "0,2,10\n");
    }
    run("41 11\n", "41,8\n").refuses("g: line 1, field 2: the value 11 has no cost");
    run("..\n", "~,high\n").refuses("c: line 1");
    run("..\n", "~,1\n~,2\n").refuses("c: line 2: \"~\" already has another cost");
    run("..\n", "~,1,5\n").refuses("one cost");
}

#[test]
fn binary_formats_are_told_by_content_even_from_a_pipe() {
    use png::BitDepth::{Eight, One, Two};
    let files = [
        (npy(">i2", "(1, 3)", &[0, 1, 1, 0, 255, 255]), "0,256,inf\n"),
        (npy("|b1", "(1, 3)", &[1, 1, 0]), "0,1,inf\n"),
        (png(3, One, &[&[0b1100_0000]]), "0,1,inf\n"),
        (png(3, Two, &[&[0b0110_1100]]), "0,2,5\n"),
        (png(3, Eight, &[&[1, 255, 7]]), "0,255,262\n"),
    ];
    for (bytes, costs) in files {
        assert_eq!(
            Folder::new()
                .with("g", bytes)
                .run("field --from 0,0 -o - < g")
                .ok(),
            costs
        );
    }
    let folder = Folder::new().with("g", tiff());
    assert_eq!(folder.run("route < g").ok(), folder.run("route g").ok());
    let tenth = npy(
        "<f4",
        "(1, 2)",
        [1_f32.to_le_bytes(), 0.1_f32.to_le_bytes()].as_flattened(),
    );
    assert_eq!(field("g", tenth, "--wall 0.1").ok(), "0,inf\n");
}

#[test]
fn faults_are_named_with_their_place() {
    let asc =
        |rest: &str| format!("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n{rest}");
    let map = |rest: &str| format!("type octile\nheight 2\nwidth 2\nmap\n{rest}");
    let cases = [
        ("".to_owned(), "empty"),
        ("1,4,2\n1,4\n".to_owned(), "line 2: the row has 2 fields"),
        (
            "1,4\n1,4,2\n7,7\n".to_owned(),
            "line 2: the row has 3 fields",
        ),
        (
            "1,4\n7,five\n".to_owned(),
            "line 2, field 2: \"five\" is not a number",
        ),
        ("1,oops,2\n7,5,5\n".to_owned(), "line 1, field 2"),
        ("oops,4,2\n7,5,5\n".to_owned(), "line 1, field 1"),
        ("oops,,2\n7,5,5\n".to_owned(), "line 1, field 1"),
        ("#DIV/0!,4,2\n7,5,5\n".to_owned(), "line 1, field 1"),
        ("1;2,5\n1;2.5\n".to_owned(), "line 2, field 2"),
        ("...\n..\n".to_owned(), "line 2: the row has 2 cells"),
        (
            "...\n.~.\n".to_owned(),
            "line 2, column 2: the symbol '~' has no cost",
        ),
        ("2 3\n...\n.?.\n".to_owned(), "line 3"),
        (asc("1 1\n1\n"), "line 7: the row has 1 values"),
        (asc("1 1\n"), "ends after 2 of 4"),
        (asc("1 1\n1 1\n1 1\n"), "more values"),
        (asc("1 1\n1 z\n"), "line 7, value 2"),
        (map("..\n"), "ends after 1 of 2 rows"),
        (map("..\n.W\n"), "line 6, column 2: 'W' is water"),
        ("type hex\n".to_owned(), "\"hex\""),
        ("PK\x03\x04".to_owned(), "zip archive"),
        ("\x7fELF\x02\x01\x01\0".to_owned(), "not text"),
    ];
    for (content, cause) in cases {
        field("g", content, "").refuses(cause);
    }
    assert_eq!(field("g", map("..\n.W\n"), "--wall W").ok(), "0,1\n1,inf\n");
    assert_eq!(
        field("g", asc("1\n1 1 1\n"), "--moves 4").ok(),
        "0,1\n1,2\n"
    );
}

#[test]
fn a_small_file_cannot_claim_a_huge_grid() {
    let mut picture = Vec::new();
    drop(png::Encoder::new(&mut picture, 900_000, 900_000).write_header());
    let mut tiff = tiff();
    let width = tiff
        .windows(8)
        .position(|entry| entry == [0, 1, 4, 0, 1, 0, 0, 0])
        .unwrap();
    tiff[width + 11] = 0x7f;
    let files = [
        "ncols 900000\nnrows 900000\n".into(),
        "type octile\nheight 900000\nwidth 18446744073709551615\nmap\n".into(),
        npy("<f8", "(900000, 900000)", &[]),
        picture,
        tiff,
    ];
    for file in files {
        field("g", file, "").refuses("--max-cells");
    }
    for file in ["...\n...\n", "1,1,1\n1,1,1\n", "2 3\n...\n...\n"] {
        field("g", file, "--max-cells 5").refuses("--max-cells");
        field("g", file, "--max-cells 6").ok();
    }
}

#[test]
fn a_cut_off_binary_file_never_gives_other_cells() {
    for whole in [
        npy("<u2", "(2, 2)", &[1; 8]),
        png(2, png::BitDepth::Eight, &[&[3, 4], &[5, 6]]),
        tiff(),
    ] {
        let answer = field("g", &whole, "").ok();
        for length in (6..whole.len()).step_by(whole.len() / 20) {
            let run = field("g", &whole[..length], "");
            assert!(
                run.code == Some(2) || run.stdout == answer,
                "{length}: {run:?}"
            );
        }
    }
}

/// Damages `sample` at random and runs `line` on it: the outcome is an answer or one message.
fn survives_damage(sample: &[u8], line: &str) {
    let telling = prop::sample::select(b"019-.,;\" \n\0\xff".to_vec());
    let edit = (
        any::<prop::sample::Index>(),
        0..4,
        prop_oneof![any::<u8>(), telling],
    );
    // PROPTEST_CASES asks for a longer run.
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    let config = Config {
        rng_seed: RngSeed::Fixed(1026),
        failure_persistence: None,
        ..Config::with_cases(cases)
    };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(edit, 1..4), |edits| {
        let mut bytes = sample.to_vec();
        for (index, kind, byte) in edits {
            let at = index.index(bytes.len() + 1);
            match kind {
                0 if at < bytes.len() => drop(bytes.remove(at)),
                1 => bytes.insert(at, byte),
                _ if at < bytes.len() => bytes[at] = byte,
                _ => bytes.truncate(at / 2),
            }
        }
        let folder = grid("g", "1.3 / .#.").with("damaged", bytes);
        let run = folder.run(&format!("{line} --max-cells 100000 -o out.csv"));
        let refused = run.code == Some(2);
        prop_assert!(matches!(run.code, Some(0..=2)), "{run:?}");
        prop_assert_eq!(run.errors(), usize::from(refused), "{:?}", run);
        prop_assert_eq!(folder.names().len(), if refused { 2 } else { 3 });
        Ok(())
    });
    outcome.unwrap();
}

#[test]
#[ignore = "slow"]
fn damaged_grids_give_an_answer_or_a_message() {
    let samples = [
        "1.3\n#X2\n".into(),
        "2 3\n..3\nX.2\n".into(),
        "Title;;\n;a;b\n0;\"1,5\";2\n1;;3\n".into(),
        "type octile\nheight 2\nwidth 2\nmap\n.T\n..\n".into(),
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value 9\n1 9\n1 2\n".into(),
        npy("<f2", "(2, 2)", &[60; 8]),
        png(2, png::BitDepth::Eight, &[&[3, 4], &[5, 6]]),
        tiff(),
    ];
    for sample in samples {
        survives_damage(&sample, "route damaged");
    }
}

#[test]
fn damaged_side_files_give_an_answer_or_a_message() {
    survives_damage(b"symbol,cost\n.,2.5\n#,wall\n", "route g --costs damaged");
    survives_damage(
        b"from_row,from_col,to_row,to_col\n0,0,1,2\n",
        "route g --queries damaged",
    );
    survives_damage(
        b"version 1\n0 a.map 3 2 0 0 2 1 5\n",
        "route g --queries damaged",
    );
    survives_damage(b"{\"cells\": [[0,0],[0,1]]}", "route g --price damaged");
    survives_damage(b"0,0,-1\n1,2,2.5\n", "field g --sources damaged");
}
