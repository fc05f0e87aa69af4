//! No output is lost, and no file is harmed by one.
#![cfg(target_os = "linux")]

use crate::folder::{Folder, grid};
use std::fs;
use std::os::unix::fs::symlink;

/// What a script prints, which must succeed.
#[track_caller]
fn printed(folder: &Folder, script: &str) -> String {
    let output = folder.shell(script);
    assert!(output.status.success(), "{script}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_closed_pipe_loses_no_other_output() {
    // Each layer is far more than a pipe holds.
    let folder = grid("g.txt", &vec!["1".repeat(400); 400].join(" / "));
    let field = "field g.txt --from 0,0 --from 9,9";
    let all = "-o cost.csv --nearest nearest.csv --direction direction.csv";
    folder.run(&format!("{field} {all}")).ok();
    printed(&folder, "mkfifo pipe.csv");
    for (outputs, layer) in [
        ("-o - --nearest out.csv", "nearest.csv"),
        ("-o out.csv --nearest -", "cost.csv"),
        ("--nearest - --direction out.csv", "direction.csv"),
        ("-o pipe.csv --nearest out.csv", "nearest.csv"),
    ] {
        fs::write(folder.path("out.csv"), "old").unwrap();
        let source = if outputs.contains("pipe") {
            "pipe.csv"
        } else {
            "-"
        };
        let script =
            format!("{{ \"$0\" {field} {outputs}; echo $? > code; }} | head -c 5 {source}");
        assert_eq!(printed(&folder, &script).len(), 5);
        assert!(folder.read("out.csv") == folder.read(layer), "{outputs}");
        assert_eq!(folder.read("code"), "0\n");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_that_there_is_no_route() {
    let folder = grid("g.csv", "1,-1,1");
    let script = "mkfifo p; exec 3<>p 4>p 3<&-; \"$0\" route g.csv >&4; echo $?";
    assert_eq!(printed(&folder, script), "1\n");
}

#[test]
fn a_descriptor_is_written_as_it_stands() {
    let folder = grid("g.csv", "1,2 / 3,4");
    let route = folder.run("route g.csv").ok();
    symlink("/dev/stdout", folder.path("link.txt")).unwrap();
    for (name, number) in [
        ("/dev/stdout", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/5", 5),
        ("/proc/self/fd/1", 1),
        ("link.txt", 1),
    ] {
        let run = format!("\"$0\" route g.csv -o {name}");
        let appended = format!("echo old > log; {run} {number}>> log; cat log");
        assert_eq!(printed(&folder, &appended), format!("old\n{route}"));
        let among = format!("{{ echo a >&{number}; {run}; echo b >&{number}; }} {number}> log");
        printed(&folder, &among);
        assert_eq!(folder.read("log"), format!("a\n{route}b\n"));
    }
    let of_the_shell = "echo old > log; exec 5>> log; \"$0\" route g.csv -o /proc/$$/fd/5; cat log";
    assert_eq!(printed(&folder, of_the_shell), format!("old\n{route}"));

    let onto_the_input = folder.shell("\"$0\" route g.csv -o /dev/stdout >> g.csv");
    assert_eq!(onto_the_input.status.code(), Some(2));
    assert_eq!(folder.read("g.csv"), "1,2\n3,4\n");
}

#[test]
fn a_tiff_and_a_report_reach_a_stream_whole() {
    let folder = grid("g.csv", "1,2 / 3,4").with("maze", "1 1\n.\n");
    folder.run("field g.csv --from 0,0 -o file.tif").ok();
    symlink("/dev/stdout", folder.path("link.tif")).unwrap();
    let piped = folder.shell("\"$0\" field g.csv --from 0,0 -o link.tif");
    assert_eq!(piped.stdout, fs::read(folder.path("file.tif")).unwrap());

    let report = "echo old > log; \"$0\" solve maze | \"$0\" check maze - maze /dev/stdout >> log";
    printed(&folder, report);
    assert_eq!(folder.read("log"), "old\nok 1 case\n");
}

#[test]
fn a_link_is_written_through() {
    let folder = grid("g.csv", "1,2 / 3,4");
    let route = folder.run("route g.csv").ok();
    fs::create_dir(folder.path("sub")).unwrap();
    for (link, target) in [
        ("first.txt", "sub/second.txt"),
        ("sub/second.txt", "../new.txt"),
        ("unlinked.txt", "/proc/self/fd/5"),
        ("astray.txt", "nowhere/new.txt"),
        ("loop.txt", "loop.txt"),
        ("twin.csv", "costs.csv"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    for _dangling_and_not in 0..2 {
        folder.run("route g.csv -o first.txt").ok();
        assert_eq!(folder.read("new.txt"), route);
    }
    for mode in ["<>", "<"] {
        let script = format!(
            ": > gone; exec 5{mode} gone 6< gone; rm gone; \"$0\" route g.csv -o unlinked.txt; cat <&6"
        );
        assert_eq!(printed(&folder, &script), route);
    }
    (folder.run("route g.csv -o astray.txt")).refuses("there is no folder");
    folder.run("route g.csv -o loop.txt").refuses("circle");
    (folder.run("field g.csv --from 0,0 -o twin.csv --nearest costs.csv")).refuses("twice");
    for link in ["first.txt", "sub/second.txt", "unlinked.txt", "loop.txt"] {
        assert!(folder.path(link).is_symlink(), "{link}");
    }
}

#[test]
fn stale_side_files_go_with_their_raster() {
    // What is there before, and of that what stays.
    let table = [
        (
            "c.tif",
            "c.tif c.tif.ovr c.tif.aux.xml c.tif.MSK c.tfw c.wld c.txt",
            "c.txt",
        ),
        ("c.tif", "c.tif.aux.xml c.tfw", "c.tfw"),
        (
            "c.tif",
            "c.tif c.tiff c.tiff.ovr c.tfw",
            "c.tfw c.tiff c.tiff.ovr",
        ),
        (
            "c.tif",
            "c.tif c.png c.pgw c.wld c.tfw",
            "c.pgw c.png c.wld",
        ),
        ("c.asc", "c.asc c.asc.aux.xml c.asc.ovr", ""),
        ("c.png", "c.png c.png.aux.xml c.pgw", ""),
        ("c.csv", "c.csv c.csv.aux", "c.csv.aux"),
    ];
    for (output, before, kept) in table {
        let add = |folder: Folder, name| folder.with(name, "old");
        let folder = before.split(' ').fold(grid("g.csv", "1,2"), add);
        let untouched = folder.names();
        (folder.run(&format!("field g.csv --from 0,9 -o {output}"))).refuses("outside");
        assert_eq!(folder.names(), untouched);

        (folder.run(&format!("field g.csv --from 0,0 -o {output}"))).ok();
        let mut names = folder.names();
        names.retain(|name| name != output && name != "g.csv");
        assert_eq!(names.join(" "), kept, "{before}");
    }
    (grid("c.tif.msk", "1,2").run("field c.tif.msk --from 0,0 -o c.tif")).refuses("side file");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let name = "a\u{1b}[2J\u{9b}1m\u{7}";
    let folder = grid(&format!("{name}.txt"), "Sample Input / 2 2 / .. / ..")
        .with(&format!("{name}.csv"), "0,0,1,1\n9,9,9,9\n")
        .with("g.csv", "1,1\n1,1\n");
    for line in [
        "route NAME",
        "route g.csv -o NAME/out.txt",
        "route g.csv --queries NAME.csv",
        "route g.csv --from NAME",
        "solve NAME.txt",
        "show NAME.txt",
        "check NAME g.csv",
        "validate NAME",
        "package NAME",
        "stress NAME.py",
        "NAME",
    ] {
        let line = line.replace("NAME", &format!("'{name}'"));
        // Messages keep their colours, and so would keep the name's, only where they are forced.
        let colour = if line.starts_with("show") {
            ""
        } else {
            "CLICOLOR_FORCE=1"
        };
        let text = printed(&folder, &format!("{colour} \"$0\" {line} 2>&1 || true"));
        let is_raw = |symbol| "\u{1b}\u{9b}\u{7}".contains(symbol);
        assert!(
            !text.is_empty() && !text.contains(is_raw),
            "{line:?}: {text:?}"
        );
        let _ = fs::remove_dir_all(folder.path(name));
    }
}

#[test]
fn long_routes_do_not_pile_up_in_memory() {
    // A winding corridor, whose route takes over a megabyte to write.
    let open = "1".repeat(400);
    let bends = [
        format!("{}1", "#".repeat(399)),
        format!("1{}", "#".repeat(399)),
    ];
    let rows: Vec<_> = (0..401)
        .map(|row| {
            if row % 2 == 0 {
                &open
            } else {
                &bends[row / 2 % 2]
            }
        })
        .cloned()
        .collect();
    let queries: String = (0..100).map(|col| format!("0,{col},400,0\n")).collect();
    let folder = grid("g.txt", &rows.join(" / ")).with("q.csv", queries);
    // The first round fills the pipe, so the peak so far is that of a whole round.
    let script = "mkfifo p; \"$0\" route g.txt --queries q.csv --format json --threads 2 > p & \
                  { head -c 1 > /dev/null; grep VmHWM /proc/$!/status; kill $!; } < p";
    let peak = printed(&folder, script);
    let kilobytes: usize = peak.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kilobytes < 70_000, "{peak}");
}

#[test]
fn rules_for_diagonals_warn_with_four_moves() {
    let folder = grid("g.csv", "1,2 / 3,4");
    for flag in ["--diagonal 1", "--corners forbid"] {
        let warning = |moves| folder.run(&format!("route g.csv {flag} {moves}")).stderr;
        assert!(warning("").contains("no effect with four moves"));
        assert_eq!(warning("--moves 8"), "");
    }
}
