//! Work in blocks gives what the same command gives in memory, whether `--memory` asks for it or not.

use crate::folder::Folder;
use std::fs;

const ROWS: usize = 150;
const COLS: usize = 200;

pub fn npy(descr: &str, (rows, cols): (usize, usize), is_fortran: bool, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({rows}, {cols}), }}");
    [
        b"\x93NUMPY\x01\x00\x76\x00",
        format!("{header:117}\n").as_bytes(),
        data,
    ]
    .concat()
}

fn cells<const N: usize>(value: impl Fn(usize, usize) -> [u8; N]) -> Vec<u8> {
    (0..ROWS * COLS)
        .flat_map(|at| value(at / COLS, at % COLS))
        .collect()
}

/// Rough ground with walls, an even plain, and a free strip that crosses blocks.
fn weight(row: usize, col: usize) -> i16 {
    match (row * 7919 + col * col * 31) % 23 {
        _ if (60..70).contains(&row) && col > 20 => 0,
        _ if row > 110 => 2,
        0..3 if row > 3 => -1,
        rough => 1 + rough as i16,
    }
}

fn folder() -> Folder {
    let shape = (ROWS, COLS);
    let by_column = (0..ROWS * COLS).map(|at| f32::from(weight(at % ROWS, at / ROWS)) * 0.3);
    let by_column = Vec::from_iter(by_column.flat_map(f32::to_be_bytes));
    let height = |row: usize, col: usize| ((row * col % 13) as f32 * 0.04 - 1.0).to_le_bytes();
    let id = |row, col| [u8::from(row == 130) * 7 + u8::from((row, col) == (2, 190))];
    let whole = cells(|row, col| weight(row, col).to_le_bytes());
    Folder::new()
        .with("whole.npy", npy("<i2", shape, false, &whole))
        .with("float.npy", npy(">f4", shape, true, &by_column))
        .with("dem.npy", npy("<f4", shape, false, &cells(height)))
        .with("ids.npy", npy("|u1", shape, false, &cells(id)))
        .with("links.csv", "1,1,140,190,3\n120,5,2,100,0\n2,2,3,9,1\n")
        .with("queries.csv", "0,0,149,199\n120,3,2,150\n")
}

const RULES: [&str; 7] = [
    "whole.npy",
    "whole.npy --charge leave --charge-start",
    "float.npy --moves 8 --charge mean --corners forbid --wrap both",
    "float.npy --moves 16 --links links.csv",
    "whole.npy --moves hex-odd-r --wrap cols --wall 9",
    "whole.npy --elevation dem.npy --walk tobler --max-slope 0.3 --moves 8",
    "--elevation dem.npy --walk naismith",
];

#[test]
#[ignore = "slow"]
fn fields_have_the_same_bytes() {
    let folder = folder();
    let sources = [
        "--from 1,1",
        "--from 1,1,5 --from 140,100 --from 140,130 --towards",
        "--sources ids.npy --budget 150 --float32",
    ];
    for (index, rules) in RULES.iter().enumerate() {
        let line = format!("field {rules} {}", sources[index % 3]);
        let outputs =
            |name| format!("-o {name}0.npy --nearest {name}1.npy --direction {name}2.npy");
        let whole = folder.run(&format!("{line} {}", outputs("a")));
        let threads = 1 + index % 2;
        let parts = folder.run(&format!(
            "{line} {} --memory 3M --threads {threads}",
            outputs("b")
        ));
        assert_eq!(
            (parts.code, &parts.stderr),
            (Some(0), &whole.stderr),
            "{line}"
        );
        for layer in 0..3 {
            let read = |name| fs::read(folder.path(&format!("{name}{layer}.npy"))).unwrap();
            assert!(read("a") == read("b"), "{line}: layer {layer}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn routes_print_the_same() {
    let folder = folder();
    let ends = [
        "--length",
        "--from 120,0 --from 0,199 --to 65,100 --to 149,3 --format geojson",
        "--from 65,30 --to 5,9 --partial --format json",
        "--queries queries.csv --format csv",
        "--from 23,0 --to 46,0 --snap 3",
        "--from 1,1 --to 23,0",
    ];
    for (index, rules) in RULES.iter().enumerate() {
        for ends in [ends[index % 6], ends[(index + 3) % 6]] {
            let line = format!("route {rules} {ends}");
            let (whole, parts) = (
                folder.run(&line),
                folder.run(&format!("{line} --memory 2M")),
            );
            assert_ne!(whole.code, Some(2), "{whole:?}");
            assert_eq!(
                (parts.code, parts.stdout),
                (whole.code, whole.stdout),
                "{line}"
            );
        }
    }
}

#[test]
fn a_geotiff_is_written_and_read_in_blocks() {
    let folder = folder();
    for flags in ["", "--compress --float32"] {
        let line = format!("field float.npy --from 1,1 --budget 200 {flags}");
        folder.run(&format!("{line} -o a.tif")).ok();
        folder.run(&format!("{line} -o b.tif --memory 2M")).ok();
        folder.run("field a.tif --from 1,1 -o a.npy").ok();
        for name in ["a.tif", "b.tif"] {
            folder
                .run(&format!("field {name} --from 1,1 -o b.npy --memory 3M"))
                .ok();
            let read = |name| fs::read(folder.path(name)).unwrap();
            assert!(read("a.npy") == read("b.npy"), "{name} {flags}");
        }
    }
}

#[test]
fn only_the_blocks_reached_are_read() {
    // The far corner has a value that the table gives no cost.
    let values = cells(|row, col| [1 + u8::from((row, col) == (149, 199))]);
    let folder = Folder::new().with("g.npy", npy("|u1", (ROWS, COLS), false, &values));
    let folder = folder.with("costs.csv", "1,1\n");
    let line = "g.npy --costs costs.csv --memory 1500K --from 0,0";
    folder
        .run(&format!("field {line} -o f.tif --budget 60"))
        .ok();
    folder.run(&format!("route {line} --to 30,30")).ok();
    (folder.run(&format!("field {line} -o all.tif"))).refuses("g.npy: cell 149,199: ");
    assert_eq!(folder.names(), ["costs.csv", "f.tif", "g.npy"]);
}

#[cfg(unix)]
#[test]
fn a_grid_may_pass_the_most_cells_that_can_be_held() {
    use std::os::unix::fs::FileExt;
    const SIDE: usize = 47_000;
    let folder = Folder::new().with("g.npy", npy("|u1", (SIDE, SIDE), false, &[]));
    // The file is one hole but for its last cells.
    let file = fs::File::options()
        .write(true)
        .open(folder.path("g.npy"))
        .unwrap();
    file.write_all_at(&[1, 2, 3], (128 + SIDE * SIDE - 3) as u64)
        .unwrap();
    let line = "route g.npy --wall 0 --from 46999,46997";
    let text = folder.run(&format!("{line} --memory 64M")).ok();
    assert!(
        text.starts_with("cost 5 from 46999,46997 to 46999,46999"),
        "{text}"
    );
    for flags in ["", "--max-cells 9000000000"] {
        let unasked = folder.run(&format!("{line} {flags}"));
        assert!(unasked.stderr.contains("solved in blocks"), "{unasked:?}");
        assert_eq!(unasked.ok(), text);
    }
    (folder.run(&format!("{line} --max-cells 9"))).refuses("limit of 9 cells");
    (folder.run(&format!("{line} --ties fewest-turns"))).refuses("since --ties fewest-turns");
    let line = "field g.npy --wall 0 --from 46999,46997 --memory 64M -o f.tif";
    folder.run(line).ok();
    assert!(fs::metadata(folder.path("f.tif")).unwrap().len() < 16 << 20);
    let route = folder.run("route f.tif --from 46999,46997 --memory 64M --format json");
    assert_eq!(route.json()["cost"], 4.5);
}

#[test]
fn what_cannot_work_is_refused() {
    let folder = folder().with("g.csv", "1,2\n");
    let field = |flags: &str| folder.run(&format!("field --from 0,0 {flags}"));
    field("g.csv -o f.tif --memory 1G").refuses("g.csv: only a GeoTIFF or a .npy file");
    field("-o f.tif --memory 1G < whole.npy").refuses("no stream");
    field("whole.npy -o f.png --memory 1G").refuses("must be a .tif or .npy");
    field("whole.npy -o f.tif --memory lots").refuses("such as 512M");
    field("whole.npy -o f.tif --memory 1G --max-cells 9").refuses("limit of 9 cells");
    for flags in [
        "--ties fewest-turns",
        "--price g.csv",
        "--queries queries.csv --prepare",
    ] {
        folder
            .run(&format!("route whole.npy --memory 1G {flags}"))
            .refuses("--memory works in blocks, but --");
    }
    let whole = fs::read(folder.path("whole.npy")).unwrap();
    fs::write(folder.path("cut.npy"), &whole[..whole.len() - 3]).unwrap();
    field("cut.npy -o f.tif --memory 1G").refuses("ends after 29998 of 30000 cells");

    let small = field("whole.npy -o f.tif --memory 512");
    let least = small.stderr.split_whitespace().last().unwrap().to_owned();
    small.refuses("needs at least --memory");
    field(&format!("whole.npy -o f.tif --memory {least}")).ok();
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_cut_short_leaves_nothing() {
    use std::os::unix::process::ExitStatusExt;
    let folder = folder().with("f.tif", "old");
    assert!(folder.shell("mkdir tmp; mkfifo pipe.npy").status.success());
    let (before, line) = (folder.names(), "\"$0\" field float.npy --from 1,1 -o f.tif");
    for (setting, memory, cause) in [
        (
            "ulimit -f 20; TMPDIR=tmp",
            "1200K",
            "error: cannot write a temporary file in tmp",
        ),
        ("ulimit -f 20; TMPDIR=tmp", "1G", "cannot write f.tif"),
        (
            "TMPDIR=none",
            "1G",
            "cannot make a temporary file in none (TMPDIR",
        ),
    ] {
        let output = folder.shell(&format!("{setting} {line} --memory {memory}"));
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && stderr.contains(cause),
            "{output:?}"
        );
    }
    // The costs are staged, and the run then waits for a reader of the pipe.
    let script = format!(
        "(until [ -s .ignatius-* ]; do kill -0 $$ || exit; sleep 0.01; done; kill -INT $$) & \
         exec env --default-signal TMPDIR=tmp {line} --nearest pipe.npy --memory 2M"
    );
    assert_eq!(folder.shell(&script).status.signal(), Some(libc::SIGINT));
    assert_eq!(
        (folder.names(), folder.read("f.tif")),
        (before, "old".into())
    );
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
mod under_a_cap {
    use super::*;

    const SIDE: usize = 3000;

    /// Its field takes 72 MB. The weights are 1 to 7, with a wall beyond which nothing is reached.
    fn folder() -> Folder {
        let row = |row: usize| {
            Vec::from_iter((0..SIDE).map(|col| match row {
                300 => -1_i8 as u8,
                _ => 1 + (col * col % 7) as u8,
            }))
        };
        let cells = [row(0).repeat(300), row(300), row(0).repeat(SIDE - 301)].concat();
        Folder::new().with("g.npy", npy("|i1", (SIDE, SIDE), false, &cells))
    }

    /// The exit code, and what is printed on each stream.
    fn capped(folder: &Folder, limit: &str, line: &str) -> (Option<i32>, String, String) {
        let output = folder.shell(&format!("ulimit {limit}; exec \"$0\" {line}"));
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (
            output.status.code(),
            text(output.stdout),
            text(output.stderr),
        )
    }

    #[test]
    #[ignore = "slow"]
    fn a_raster_that_does_not_fit_goes_in_blocks() {
        let folder = folder();
        let field = "field g.npy --from 1,1 --budget 900 --float32 -o";
        let route = "route g.npy --from 1,1 --to 200,90";
        let whole = folder.run(&format!("{field} a.npy"));
        assert_eq!((whole.code, &*whole.stderr), (Some(0), ""));
        for (limit, line, printed) in [
            ("-v 120000", &*format!("{field} b.npy"), String::new()),
            ("-d 60000", route, folder.run(route).ok()),
        ] {
            let (code, stdout, stderr) = capped(&folder, limit, line);
            assert_eq!((code, stdout), (Some(0), printed), "{stderr}");
            assert!(stderr.contains("so it is solved in blocks"), "{stderr}");
        }
        let read = |name| fs::read(folder.path(name)).unwrap();
        assert!(read("a.npy") == read("b.npy"));
    }

    #[test]
    fn running_out_says_what_would_help_or_why_blocks_cannot() {
        let folder = Folder::new().with("g.npy", npy("|u1", (20_000, 20_000), false, &[]));
        let file = fs::File::options().write(true).open(folder.path("g.npy"));
        file.unwrap().set_len(128 + 20_000 * 20_000).unwrap();
        let folder = folder.with("g.csv", "1,1\n");
        for (line, advice) in [
            ("field --from 0,0 -o f.tif < g.npy", "--memory SIZE"),
            ("route g.csv --costs /dev/zero", "--memory SIZE"),
            (
                "field g.npy --from 0,0 -o f.png",
                "since f.png cannot be written in parts",
            ),
            ("route g.npy --price g.csv", "since --price"),
            (
                "route --elevation g.npy --walk tobler -o r.svg",
                "since a picture",
            ),
            (
                "route g.npy --elevation g.csv --walk tobler",
                "and g.csv cannot",
            ),
        ] {
            let (code, _, stderr) = capped(&folder, "-v 100000", line);
            let error = stderr.lines().find(|line| line.starts_with("error: "));
            assert_eq!(code, Some(2), "{stderr}");
            assert!(error.unwrap().contains(advice), "{stderr}");
        }
    }
}
