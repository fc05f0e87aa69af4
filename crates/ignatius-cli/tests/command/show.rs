//! `ignatius show`, as a user runs it. `tests/pages` has what needs a browser or a terminal.

use crate::binary;
use std::fs::{self, File};
use std::io::Cursor;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const MAZE: &str = "3 4\n.1X.\n..2.\nX9X1\n";
const SHUT: &str = "2 2\n.X\nX.\n";
const ROUTE: [u8; 3] = [0x17, 0x5c, 0xe0];

struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, content) in files {
            fs::write(folder.path().join(name), content).unwrap();
        }
        Self(folder)
    }

    /// Runs `line` as a shell would: `NAME=value` first, and `< FILE` last.
    fn run(&self, line: &str) -> Output {
        let (line, stdin) = match line.split_once(" < ") {
            Some((line, name)) => (line, File::open(self.0.path().join(name)).unwrap().into()),
            None => (line, Stdio::null()),
        };
        let mut command = Command::new(binary());
        for name in ["NO_COLOR", "CLICOLOR_FORCE", "COLORTERM", "COLUMNS"] {
            command.env_remove(name);
        }
        for word in line.split(' ') {
            match word.split_once('=') {
                Some((name, value)) => command.env(name, value),
                None => command.arg(word),
            };
        }
        command.current_dir(&self.0).stdin(stdin).output().unwrap()
    }

    fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn error(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(2), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Runs `line`, which ends with an output's name, and returns that file.
    fn file(&self, line: &str) -> Vec<u8> {
        self.text(line);
        fs::read(self.0.path().join(line.rsplit(' ').next().unwrap())).unwrap()
    }

    fn generate(&self, name: &str, family: &str) {
        fs::write(
            self.0.path().join(name),
            self.text(&format!("generate {family}")),
        )
        .unwrap();
    }
}

#[test]
fn a_pipe_gets_every_case_in_plain_text() {
    let desk = Desk::with(&[("two.txt", &format!("{MAZE}{SHUT}"))]);
    let expected = "\
two.txt, case 1
8 seconds: 5 walking and 3 fighting.

 S  1  X  .
 >  >  2* v
 X  9  X  G1

S start   G goal   >v<^ route   1-9 monster   * fought   X trap
Fights: 2s at (1,2), 1s at (2,3).

two.txt, case 2
No route: traps cut the start off from the goal.

 S  X
 X  G

S start   G goal   X trap
";
    assert_eq!(desk.text("show two.txt"), expected);
    assert_eq!(
        desk.text("show < two.txt"),
        expected.replace("two.txt, case", "Case")
    );
    assert!(expected.ends_with(&desk.text("show two.txt --case 2")));
    assert!(expected.starts_with(&desk.text("show two.txt --case 1 --play")));
}

#[test]
fn colour_follows_the_environment() {
    let desk = Desk::with(&[("m.txt", MAZE)]);
    assert!(
        desk.text("CLICOLOR_FORCE=1 show m.txt")
            .contains("\x1b[48;5;")
    );
    assert!(
        desk.text("CLICOLOR_FORCE=1 COLORTERM=truecolor show m.txt")
            .contains("\x1b[48;2;23;92;224m")
    );
    assert_eq!(
        desk.text("NO_COLOR=1 CLICOLOR_FORCE=1 show m.txt"),
        desk.text("show m.txt")
    );
}

#[test]
fn no_line_is_wider_than_the_window() {
    let desk = Desk::with(&[("wrong.txt", "God please help our poor hero.\nFINISH\n")]);
    desk.generate("m.txt", "perfect --rows 21 --cols 45 --seed 1");
    for width in [1, 7, 44, 45, 80, 90, 93, 200] {
        for (colour, flags) in [
            ("", ""),
            ("CLICOLOR_FORCE=1 ", ""),
            ("", " --check wrong.txt"),
        ] {
            let text = desk.text(&format!("COLUMNS={width} {colour}show m.txt{flags}"));
            let text = anstream::adapter::strip_str(&text).to_string();
            assert!(
                text.lines().all(|line| line.chars().count() <= width),
                "{width}:\n{text}"
            );
            assert_eq!(
                text.contains("Scaled"),
                (7..45).contains(&width),
                "{width}:\n{text}"
            );
        }
    }
}

#[test]
fn costs_are_those_of_route() {
    let desk = Desk::with(&[
        ("w.csv", "1,5,2\n2,-1,7\n3,1,1\n"),
        ("m.txt", "2 3\n4.9\n2..\n"),
    ]);
    for (query, summary) in [
        ("w.csv", "Cost 7 from (0,0) to (2,2), in 4 steps."),
        (
            "w.csv --to 0,2 --to 2,0 --charge-start",
            "Cost 6 from (0,0) to (2,0)",
        ),
        ("w.csv --to 1,1", "No route: the goal is on a wall."),
        ("- < w.csv", "Cost 7 "),
        ("m.txt", "7 seconds: 3 walking and 4 fighting."),
        (
            "m.txt --from 0,2 --from 1,0",
            "4 seconds: 2 walking and 2 fighting.",
        ),
        (
            "m.txt --moves 8 --diagonal 1",
            "Cost 6 from (0,0) to (1,2), in 2 steps.",
        ),
    ] {
        let text = desk.text(&format!("show {query}"));
        assert!(
            text.lines().nth(1).unwrap().starts_with(summary),
            "{query}:\n{text}"
        );
        let answer = desk.run(&format!("route --format json {query}")).stdout;
        let cost = &serde_json::from_slice::<serde_json::Value>(&answer).unwrap()["cost"];
        assert!(
            summary.contains(&cost.to_string().replace("null", "No route")),
            "{query}: {cost}"
        );
    }
}

/// The official text for a walk. Each word of `walk` is a cell, and a repeated one is a fight.
fn answer(walk: &str) -> String {
    let cells: Vec<_> = walk.split(' ').collect();
    let seconds = cells.len() - 1;
    let mut text = format!(
        "It takes {seconds} seconds to reach the target position, let me show you the way.\n"
    );
    for (second, step) in (1..).zip(cells.windows(2)) {
        text += &match (step[0], step[1]) {
            (from, to) if from == to => format!("{second}s:FIGHT AT ({to})\n"),
            (from, to) => format!("{second}s:({from})->({to})\n"),
        };
    }
    text + "FINISH\n"
}

const RIGHT: &str = "0,0 1,0 1,1 1,2 1,2 1,2 1,3 2,3 2,3";

#[test]
fn the_first_fault_is_marked() {
    for (walk, fault, (row, col)) in [
        ("0,0 1,0 2,0", "Line 3 of the answer, a trap", (2, 0)),
        ("0,0 1,0 1,3", "Line 3 of the answer, a jump", (1, 3)),
        (
            "0,0 1,0 1,1 1,2 1,2 1,3",
            "Line 6 of the answer, a missed fight",
            (1, 2),
        ),
        ("0,0 1,0 1,1", "an unfinished route", (1, 1)),
        (
            "0,0 0,1 0,1 1,1 1,2 1,2 1,2 1,3 2,3 2,3",
            "The step (0,0)->(0,1) is the first to lose time",
            (0, 1),
        ),
    ] {
        let desk = Desk::with(&[("m.txt", MAZE), ("out.txt", &answer(walk))]);
        let text = desk.text("show m.txt --check - < out.txt");
        let lines: Vec<_> = text.lines().collect();
        assert!(lines[1].contains(fault), "{text}");
        assert_eq!(lines[3], "The answer         An optimal route");
        assert_eq!(lines[4 + row].find('!'), Some(col * 3 + 1), "{text}");
        assert!(lines[5].ends_with(" >  >  2* v"), "{text}");
    }
}

#[test]
fn every_sound_fight_of_an_answer_is_drawn() {
    let right = answer(RIGHT);
    for (wrong, last_line) in [
        (right.replace("takes 8", "takes 7"), "8s:FIGHT AT (2,3)"),
        (right.replace("FINISH", "END"), "8s:FIGHT AT (2,3)"),
        (right.replace("5s:", "6s:"), "4s:FIGHT AT (1,2)"),
        (answer("0,0 1,0 1,1 1,2 1,3"), "3s:(1,1)->(1,2)"),
    ] {
        let desk = Desk::with(&[("m.txt", MAZE), ("out.txt", &wrong)]);
        let page = String::from_utf8(desk.file("show m.txt --check out.txt -o a.html")).unwrap();
        let json = page.split(r#"json">"#).nth(1).unwrap();
        let json = json.split("</script>").next().unwrap();
        let json: serde_json::Value = serde_json::from_str(json).unwrap();
        let fights = json["cases"][0]["data"]["panels"][0]["walk"]["fights"].as_str();
        let seconds = fights.unwrap().bytes().map(|digit| digit - b'0' + 1);
        assert!(last_line.starts_with(&format!("{}s:", seconds.sum::<u8>() - 1)));
    }
}

#[test]
fn only_an_answer_that_says_so_is_no_route() {
    for (output, heading) in [
        ("", "The answer is missing"),
        (" \n\n", "The answer is missing"),
        ("It takes", "The answer is cut short"),
        ("8\n", "The answer cannot be read"),
        ("God please help our poor hero.\n", "The answer: no route"),
    ] {
        let desk = Desk::with(&[("m.txt", MAZE), ("out.txt", output)]);
        let text = desk.text("show m.txt --check out.txt");
        assert!(text.contains(&format!("\n{heading} ")), "{text}");
    }
}

#[test]
fn extra_output_is_shown_as_a_fault() {
    let no_route = "God please help our poor hero.\nFINISH\n";
    for (maze, right) in [(MAZE, &*answer(RIGHT)), (SHUT, no_route)] {
        let desk = Desk::with(&[("m.txt", maze), ("out.txt", &format!("{right}debug 1\n"))]);
        let text = desk.text("show m.txt --check out.txt");
        assert!(text.contains("\nThe answer runs on "), "{text}");
        assert_eq!(text.contains('!'), maze == MAZE, "{text}");
    }
}

#[test]
fn a_link_beside_a_wrapped_step_is_told_from_it() {
    let draw = |price: u8, wrap: &str| {
        let links = format!("0,1,0,2,9\n0,0,0,7,{price}\n");
        let desk = Desk::with(&[("ring.csv", "5,5,5,5,5,5,5,5\n"), ("links.csv", &links)]);
        let line = format!("show ring.csv --links links.csv --from 0,1 --to 0,6{wrap}");
        let svg = String::from_utf8(desk.file(&format!("{line} -o a.svg"))).unwrap();
        (desk.text(&line), svg)
    };
    // The edge plays no part in a route that takes the link, so it is drawn as if there were none.
    let by_link = draw(2, " --wrap cols");
    assert_eq!(by_link, draw(2, ""));
    let row = |text: &str| text.lines().nth(3).unwrap().to_owned();
    assert_ne!(row(&by_link.0), row(&draw(9, " --wrap cols").0));
}

#[test]
fn a_logarithmic_key_gives_its_middle() {
    let desk = Desk::with(&[
        ("w.csv", "1,2,3,2\n2,3,50,2\n3,2,4,1\n"),
        ("wide.csv", "1e7,2e7,3e7,2e7\n2e7,3e7,5e10,2e7\n"),
    ]);
    let text = desk.text("CLICOLOR_FORCE=1 show w.csv");
    assert!(text.contains("1 to 50 (logarithmic scale, 7 midway)"));
    for (name, middle) in [("w.csv", ">7<"), ("wide.csv", ">700000000 midway<")] {
        let svg = String::from_utf8(desk.file(&format!("show {name} -o a.svg"))).unwrap();
        assert!(svg.contains("logarithmic") && svg.contains(middle), "{svg}");
    }
}

#[test]
#[ignore = "slow"]
fn a_gif_marks_the_fault_from_its_first_frame() {
    let desk = Desk::with(&[
        ("m.txt", MAZE),
        ("trap.txt", &answer("0,0 1,0 1,1 1,2 1,2 1,2 2,2")),
        ("jump.txt", &answer("0,0 1,0 1,1 1,2 1,2 1,2 9,9")),
    ]);
    // The two differ only in their verdicts, which are above the board, and in their marks.
    let [trap, jump] = ["trap", "jump"].map(|name| {
        let file = desk.file(&format!("show m.txt --check {name}.txt -o a.gif"));
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut frames = options.read_info(Cursor::new(file)).unwrap().into_iter();
        let frame = frames.next().unwrap().unwrap();
        let width = usize::from(frame.width);
        let rows = frame.buffer.as_chunks::<4>().0.chunks(width).rev();
        let is_red = |row: &[[u8; 4]]| row[..width / 3].contains(&[0xc9, 0x3c, 0x12, 255]);
        rows.map(is_red).collect::<Vec<_>>()
    });
    assert!(
        trap.iter()
            .zip(&jump)
            .take(jump.len() * 3 / 4)
            .any(|(a, b)| a != b)
    );
}

#[test]
fn the_wrong_case_is_found_or_chosen() {
    let (right, wrong) = (answer(RIGHT), answer("0,0 1,0 2,0"));
    let desk = Desk::with(&[
        ("m.txt", &MAZE.repeat(3)),
        ("right.txt", &right.repeat(3)),
        ("long.txt", &right.repeat(4)),
        ("wrong.txt", &format!("{right}{wrong}{wrong}")),
    ]);
    for (flags, start) in [
        (
            "right.txt",
            "m.txt, case 1\nAll 3 answers are right. 8 seconds",
        ),
        (
            "long.txt",
            "m.txt, case 3\nLine 31 of the answer, extra output",
        ),
        ("wrong.txt", "m.txt, case 2\nLine 13 of the answer, a trap"),
        ("wrong.txt --case 1", "m.txt, case 1\nThe answer is right."),
        (
            "wrong.txt --case 3",
            "m.txt, case 3\nLine 17 of the answer, a trap",
        ),
    ] {
        let text = desk.text(&format!("show m.txt --check {flags}"));
        assert!(text.starts_with(start), "{flags}:\n{text}");
    }
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let desk = Desk::with(&[
        ("m.txt", MAZE),
        ("bad.txt", "2 2\n..\n.?\n"),
        ("w.csv", "1,2\n3,4\n"),
        ("ragged.csv", "1,2\n3,4\n5,6,7\n"),
        ("m.svg", MAZE),
    ]);
    for (line, message) in [
        ("bad.txt -o a.png", "bad.txt: case 1, line 3, column 2"),
        ("missing.txt -o a.html", "missing.txt: "),
        ("m.txt -o a.jpg", "a.jpg is not .png, .svg, .gif or .html"),
        ("m.txt --case 2", "there is no case 2; the file has 1"),
        ("m.txt --to 3,0", "outside the grid"),
        ("m.txt --max-cells 11", "limit of 11 cells"),
        ("m.txt --check missing.txt", "missing.txt: "),
        ("w.csv --check m.txt", "--check needs HDU mazes"),
        ("--check -", "only one input can be standard input"),
        ("m.svg -o m.svg", "never overwritten"),
        ("- < ragged.csv", "error: standard input: line 3"),
    ] {
        let error = desk.error(&format!("show {line}"));
        assert!(error.contains(message), "{line}: {error}");
    }
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 5);
}

#[test]
fn a_title_stays_text() {
    let desk = Desk::with(&[("m.txt", MAZE)]);
    let show = "show m.txt --title </script><!--&\x1b@@style@@";
    assert!(
        desk.text(show)
            .starts_with("</script><!--&\u{fffd}@@style@@\n")
    );
    for (name, scripts) in [("a.svg", 0), ("a.html", 2)] {
        let text = String::from_utf8(desk.file(&format!("{show} -o {name}"))).unwrap();
        assert!(text.contains("<title>&lt;/script&gt;&lt;!--&amp;\u{fffd}@@style@@</title>"));
        assert_eq!(text.matches("</script>").count(), scripts);
        assert!(!text.contains("<!--"));
    }
}

#[test]
fn a_scaled_png_keeps_its_route() {
    let desk = Desk::with(&[("strip.txt", &format!("{}\n", ".".repeat(4000)).repeat(5))]);
    let file = desk.file("show strip.txt --from 2,0 --to 2,3999 -o a.png");
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    assert!(width < 2400, "{width}");
    let rows = bytes.as_chunks::<3>().0.chunks(width);
    let crossed = rows.filter(|row| row.iter().filter(|&&pixel| pixel == ROUTE).count() > 1500);
    assert!(crossed.count() >= 4);
}

#[test]
fn a_large_svg_is_bounded() {
    let desk = Desk::with(&[]);
    for (family, most) in [
        ("monsters --rows 100 --cols 100", 700_000),
        ("perfect --rows 901 --cols 901", 1_000_000),
    ] {
        desk.generate("m.txt", &format!("{family} --seed 1"));
        let size = desk.file("show m.txt -o a.svg").len();
        assert!(size < most, "{family}: {size}");
    }
}

#[test]
#[ignore = "slow"]
fn a_gif_is_bounded_and_its_trail_grows() {
    let desk = Desk::with(&[
        ("long.txt", &format!("1 3000\n{}\n", "9".repeat(3000))),
        ("shut.txt", SHUT),
    ]);
    let frames = |name: &str| {
        let file = desk.file(&format!("show {name} -o a.gif"));
        assert!(file.len() < 1_000_000, "{}", file.len());
        let decoder = gif::DecodeOptions::new()
            .read_info(Cursor::new(file))
            .unwrap();
        let palette = decoder.global_palette().unwrap().as_chunks::<3>().0;
        let route = palette.iter().position(|&colour| colour == ROUTE).unwrap() as u8;
        let paints_route = |frame: gif::Frame| frame.buffer.contains(&route);
        decoder
            .into_iter()
            .map(|frame| paints_route(frame.unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(frames("long.txt"), [true; 202]);
    assert_eq!(frames("shut.txt"), [false]);
}

#[test]
fn odd_grids_can_be_drawn() {
    let tall = "1\n".repeat(1500);
    for (name, grid) in [
        ("one.txt", "1 1\n.\n"),
        ("trap.txt", "1 1\nX\n"),
        ("free.csv", "0,0\n0,0\n"),
        ("wide.csv", "1e-300,1e300\n1,1e-20\n"),
        ("exact.csv", "1,9223372036854775807\n-1,1\n"),
        ("tall.csv", &tall),
    ] {
        let desk = Desk::with(&[(name, grid)]);
        assert!(
            desk.text(&format!("CLICOLOR_FORCE=1 show {name}"))
                .starts_with(name)
        );
        for output in ["a.svg", "a.html"] {
            let text = String::from_utf8(desk.file(&format!("show {name} -o {output}"))).unwrap();
            assert!(
                text.contains(name) && !text.contains("NaN"),
                "{name}, {output}"
            );
        }
    }
}
