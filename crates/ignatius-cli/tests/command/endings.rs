//! Runs that are cut short, by memory, disk space or a signal.
#![cfg(target_os = "linux")]

use crate::folder::grid;
use std::os::unix::process::ExitStatusExt;
use std::process::Output;

#[track_caller]
fn assert_error(output: &Output, cause: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    let last = stderr.lines().last().unwrap();
    assert!(
        last.starts_with("error:") && last.contains(cause),
        "{stderr}"
    );
}

#[test]
fn running_out_of_memory_anywhere_is_an_error() {
    let folder = grid("g.csv", "1,1");
    for arguments in [
        "route g.csv --costs /dev/zero",
        "route g.csv --queries /dev/zero",
        "show /dev/zero --input-format text",
    ] {
        let script = format!("ulimit -v 100000; exec \"$0\" {arguments}");
        assert_error(&folder.shell(&script), "out of memory");
    }
}

#[test]
fn work_goes_on_when_no_thread_can_start() {
    let folder = grid("g.txt", "123 / 456").with("q.csv", "0,0,1,2\n1,0,0,2\n");
    folder.run("field g.txt --from 0,0 -o f.tif").ok();
    let arguments = "route f.tif --queries q.csv --threads 2";
    let script = format!("ulimit -v 500000; RUST_MIN_STACK=1000000000 exec \"$0\" {arguments}");
    let output = folder.shell(&script);
    assert_eq!(
        output.stdout,
        folder.run(arguments).ok().as_bytes(),
        "{output:?}"
    );
}

#[test]
fn a_full_disk_behind_standard_output_is_an_error() {
    let folder = grid("g.csv", "1,1");
    for arguments in [
        "route g.csv",
        "field g.csv --from 0,0 -o -",
        "show g.csv",
        "man",
        "--help",
    ] {
        let script = format!("exec \"$0\" {arguments} > /dev/full");
        assert_error(&folder.shell(&script), "cannot write");
    }
}

#[test]
fn a_limit_on_the_size_of_files_is_an_error() {
    let folder = grid("g.txt", &["1111111111"; 300].join(" / ")).with("f.npy", "old");
    for (arguments, place) in [
        ("field g.txt --from 0,0 -o f.npy", "f.npy"),
        ("field g.txt --from 0,0 -o f.tif", "f.tif"),
        ("show g.txt -o f.png", "f.png"),
        ("package princess", "princess"),
        ("route g.txt --format json > log", "to standard output"),
        ("field g.txt --from 0,0 -o - > log", "to standard output"),
    ] {
        let output = folder.shell(&format!("ulimit -f 1; exec \"$0\" {arguments}"));
        assert_error(&output, &format!("cannot write {place}: "));
        assert_error(&output, "too large");
    }
    assert_eq!(folder.names(), ["f.npy", "g.txt", "log"]);
    assert_eq!(folder.read("f.npy"), "old");
}

#[test]
fn a_signal_leaves_no_part_of_a_file() {
    let folder = grid("g.txt", "12 / 34");
    assert!(folder.shell("mkfifo pipe.csv").status.success());
    for signal in [libc::SIGTERM, libc::SIGQUIT, libc::SIGUSR1, libc::SIGXCPU] {
        // The costs are staged, and the run then waits for a reader of the pipe. It has the
        // foreground, since a shell makes its background jobs ignore SIGQUIT.
        let script = format!(
            "(until [ -s .ignatius-* ]; do kill -0 $$ || exit; sleep 0.01; done; kill -{signal} $$) & \
             ulimit -c 0; exec env --default-signal \"$0\" field g.txt --from 0,0 -o f.npy --nearest pipe.csv"
        );
        assert_eq!(folder.shell(&script).status.signal(), Some(signal));
        assert_eq!(folder.names(), ["g.txt", "pipe.csv"]);
    }
}

#[test]
fn a_full_disk_leaves_a_geopackage_as_it_was() {
    let folder = grid("g.txt", &["1912"; 600].join(" / "));
    folder.run("route g.txt -o old.gpkg").ok();
    let before = std::fs::read(folder.path("old.gpkg")).unwrap();
    // There is room for the old file but no more layers, or for half of a new one.
    for (name, bytes) in [("old.gpkg", before.len()), ("new.gpkg", before.len() / 2)] {
        let script = format!(
            "ulimit -f {}; exec \"$0\" field g.txt --from 0,0 --contours 9 -o {name} --nearest {name} --direction d.csv",
            bytes / 512
        );
        assert_error(&folder.shell(&script), &format!("cannot write {name}: "));
        assert_eq!(folder.names(), ["g.txt", "old.gpkg"]);
        assert_eq!(std::fs::read(folder.path("old.gpkg")).unwrap(), before);
    }
}
