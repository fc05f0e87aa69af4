//! The checker accepts every optimal route and nothing else, and says what is wrong.

use crate::oracle::Oracle;
use crate::{config, rows, text};
use ignatius::Cell;
use ignatius::maze::{CheckError, Checker, Fault, Maze, Rejection};
use proptest::prelude::*;
use std::io::{self, BufRead, BufReader, Read};

fn judge(maze: &Maze, mut checker: Checker<impl BufRead>) -> Option<Rejection> {
    match checker.check(maze).and_then(|()| checker.finish()) {
        Ok(()) => None,
        Err(CheckError::Rejected(rejection)) => Some(rejection),
        Err(other) => panic!("{other}"),
    }
}

/// Every answer that differs from this one in one byte, or by one line dropped, doubled or moved.
fn single_changes(answer: &str) -> Vec<Vec<u8>> {
    let bytes = answer.as_bytes();
    let mut changes = Vec::new();
    for at in 0..bytes.len() {
        changes.push(bytes[..at].to_vec());
        changes.push([&bytes[..at], &bytes[at + 1..]].concat());
        let near = [bytes[at] + 1, bytes[at] - 1, bytes[at] ^ 0x20];
        for &byte in near.iter().chain(b"01- \n\0") {
            changes.push([&bytes[..at], &[byte], &bytes[at..]].concat());
            changes.push([&bytes[..at], &[byte], &bytes[at + 1..]].concat());
        }
    }
    let lines: Vec<_> = answer.split_inclusive('\n').collect();
    for at in 0..lines.len() {
        let (mut dropped, mut doubled, mut moved) = (lines.clone(), lines.clone(), lines.clone());
        dropped.remove(at);
        doubled.insert(at, lines[at]);
        moved.swap(at, (at + 1) % lines.len());
        changes.extend([dropped, doubled, moved].map(|lines| lines.concat().into_bytes()));
    }
    changes
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_optimal_route_is_accepted(rows in rows(12), choices: [usize; 32]) {
        let mut choices = choices.iter().cycle();
        let answer = Oracle::new(&rows).answer(|steps| steps[choices.next().unwrap() % steps.len()]);
        let checker = Checker::new(BufReader::with_capacity(7, answer.as_bytes()));
        prop_assert_eq!(judge(&text(&rows).parse()?, checker.with_exact_spacing(true)), None);
    }

    #[test]
    fn an_answer_to_a_maze_one_cell_away_is_judged_as_the_oracle_judges_it(
        rows in rows(5),
        (row, col, cell) in (0..5_usize, 0..5_usize, "[.X19]"),
    ) {
        let mut other = rows.clone();
        let col = col % rows[0].len();
        other[row % rows.len()].replace_range(col..=col, &cell);
        let answer = Oracle::new(&other).answer(|steps| steps[0]);
        let rejection = judge(&text(&rows).parse()?, Checker::new(answer.as_bytes()));
        prop_assert_eq!(rejection.is_none(), Oracle::new(&rows).accepts(answer.as_bytes()));
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    #[ignore = "slow"]
    fn any_single_change_is_rejected_unless_still_right(rows in rows(4)) {
        let (maze, oracle) = (text(&rows).parse()?, Oracle::new(&rows));
        for changed in single_changes(&oracle.answer(|steps| steps[steps.len() - 1])) {
            let is_accepted = judge(&maze, Checker::new(&changed[..])).is_none();
            prop_assert_eq!(is_accepted, oracle.accepts(&changed), "{}", changed.escape_ascii());
        }
    }
}

const MAZE: &str = "2 3\n.1.\n.X.\n";
const RIGHT: &str =
    "1s:(0,0)->(0,1)\n2s:FIGHT AT (0,1)\n3s:(0,1)->(0,2)\n4s:(0,2)->(1,2)\nFINISH\n";

fn answer(total: u32, body: &str) -> String {
    format!(
        "It takes {total} seconds to reach the target position, let me show you the way.\n{body}"
    )
}

#[test]
fn each_fault_is_named_with_its_line_and_the_walk_before_it() {
    let changed = |from, to| answer(4, &RIGHT.replacen(from, to, 1));
    let detour = "1s:(0,0)->(1,0)\n2s:(1,0)->(0,0)\n3s:(0,0)->(0,1)\n4s:FIGHT AT (0,1)\n\
                  5s:(0,1)->(0,2)\n6s:(0,2)->(1,2)\nFINISH\n";
    let table = [
        (changed("1s:", "1s"), Fault::Format, 2, 1),
        (changed("FIGHT AT", "FIGHTAT"), Fault::Format, 3, 2),
        (changed("->(0,1)", "->(0,2)"), Fault::Jump, 2, 1),
        (changed("->(0,1)", "->(-1,0)"), Fault::Jump, 2, 1),
        (changed("(0,2)->", "(1,1)->"), Fault::Jump, 5, 3),
        (changed("->(0,2)", "->(1,1)"), Fault::Trap, 4, 2),
        (
            changed("FIGHT AT", "(0,1)->(0,2)"),
            Fault::MissedFight,
            3,
            2,
        ),
        (changed("AT (0,1)", "AT (0,0)"), Fault::MissedFight, 3, 2),
        (
            changed("(0,1)->(0,2)", "FIGHT AT (0,1)"),
            Fault::ExtraFight,
            4,
            2,
        ),
        (changed("3s", "2s"), Fault::Clock, 4, 2),
        (answer(5, RIGHT), Fault::Clock, 1, 4),
        (changed("4s:(0,2)->(1,2)\n", ""), Fault::Unfinished, 5, 3),
        (answer(6, detour), Fault::SlowRoute, 1, 6),
        (
            "God please help our poor hero.\n".into(),
            Fault::WrongNoRoute,
            1,
            0,
        ),
        (changed("FINISH\n", ""), Fault::MissingOutput, 6, 4),
        (
            changed("FINISH", "FINISH\nFINISH"),
            Fault::ExtraOutput,
            7,
            4,
        ),
    ];
    for (output, fault, line, walked) in table {
        let rejection = judge(&MAZE.parse().unwrap(), Checker::new(output.as_bytes())).unwrap();
        let seen = (
            rejection.fault(),
            rejection.line(),
            rejection.walked().count(),
        );
        assert_eq!(seen, (fault, line, walked), "{rejection}");
        if fault == Fault::Trap {
            assert_eq!(rejection.cell(), Some(Cell { row: 1, col: 1 }));
        }
    }
}

#[test]
fn case_and_spacing_count_only_when_asked() {
    let (maze, right) = (MAZE.parse().unwrap(), answer(4, RIGHT));
    let accepts = |output: &str, any_case, exact| {
        let checker = Checker::new(output.as_bytes()).with_any_case(any_case);
        judge(&maze, checker.with_exact_spacing(exact)).is_none()
    };
    assert!(accepts(&right.to_uppercase(), true, true));
    assert!(!accepts(&right.to_uppercase(), false, false));
    assert!(accepts(&right.replace('\n', " \r\n"), false, true));
    for (from, to) in [
        ("\n", " "),
        ("\n", "\n\n"),
        (" ", "  "),
        (" ", "\t"),
        ("It", " It"),
    ] {
        assert!(accepts(&right.replace(from, to), false, false));
        assert!(!accepts(&right.replace(from, to), false, true));
    }
}

#[test]
fn endless_output_is_rejected() {
    let (maze, right) = (MAZE.parse().unwrap(), answer(4, RIGHT));
    for (start, byte) in [("", 0), ("It takes ", b'9'), (&right[..], b'\n')] {
        let output = BufReader::new(start.as_bytes().chain(io::repeat(byte)));
        assert!(judge(&maze, Checker::new(output)).is_some());
    }
    let step = |s: u32| format!("{s}s:({},0)->({},0)\n", (s + 1) % 2, s % 2);
    let pacing = answer(u32::MAX, &(1..1000).map(step).collect::<String>());
    let rejection = judge(&maze, Checker::new(pacing.as_bytes())).unwrap();
    assert_eq!(
        (rejection.fault(), rejection.line()),
        (Fault::SlowRoute, 26)
    );
}
