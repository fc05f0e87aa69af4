//! The reader takes what people type, refuses the rest with a place, and ignores how bytes arrive.

use crate::{config, rows, text};
use ignatius::maze::{InputError, Maze, ReadError, Reader};
use proptest::prelude::*;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

#[derive(Debug, PartialEq)]
struct Outcome {
    /// The mazes, in the official format.
    mazes: String,
    error: Option<InputError>,
    notes: Vec<String>,
}

fn read(input: impl BufRead) -> Outcome {
    let mut reader = Reader::new(input);
    let (mut mazes, mut error) = (String::new(), None);
    for result in &mut reader {
        assert!(error.is_none(), "the reader went on after an error");
        match result {
            Ok(maze) => mazes += &maze.to_string(),
            Err(ReadError::Input(fault)) => error = Some(fault),
            Err(ReadError::Io(error)) if error.kind() == ErrorKind::WouldBlock => {}
            Err(other) => panic!("{other}"),
        }
    }
    let notes = reader.notes().to_vec();
    Outcome {
        mazes,
        error,
        notes,
    }
}

/// Gives its bytes in pieces of the listed sizes, over and over. Size 0 is a hiccup.
struct Pieces<'a> {
    bytes: &'a [u8],
    sizes: Vec<usize>,
}

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.sizes.rotate_left(1);
        match self.sizes[0] {
            0 if self.bytes.len().is_multiple_of(2) => Err(ErrorKind::WouldBlock.into()),
            0 => Err(ErrorKind::Interrupted.into()),
            size => self.bytes.read(&mut buffer[..size]),
        }
    }
}

/// Reads whole, byte by byte (which never takes the fast path), and in the given pieces.
fn read_every_way(bytes: &[u8], sizes: &[usize]) -> Outcome {
    let whole = read(bytes);
    for sizes in [vec![1], [sizes, &[3]].concat()] {
        assert_eq!(read(BufReader::new(Pieces { bytes, sizes })), whole);
    }
    whole
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// The same cases, as people type and save them.
fn spellings(cases: &[Vec<String>]) -> Vec<Vec<u8>> {
    let clean: String = cases.iter().map(|rows| text(rows)).collect();
    let spaced = |blank: &str| {
        let case = |rows: &Vec<String>| {
            let spread = |row: &String| row.split("").collect::<Vec<_>>().join(blank);
            let body: Vec<_> = rows.iter().map(spread).collect();
            format!(
                "{}{blank}{}\n{}\n",
                rows.len(),
                rows[0].len(),
                body.join("\n")
            )
        };
        cases.iter().map(case).collect::<String>()
    };
    let texts = [
        clean.clone(),
        clean.trim_end().into(),
        format!("\u{FEFF}{clean}"),
        format!("{clean}0 0\n\n"),
        format!("{clean}\x1A"),
        format!("{}\x1A\r\n", clean.trim_end()),
        format!("Sample Input\n{clean}"),
        format!("1026 样例输入\n-----\n{}\n{clean}", cases.len()),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \n\n\t"),
        clean.replace('\n', " "),
        clean.replace('X', "x").replace('.', "0"),
        spaced(" "),
        spaced(" ").replace('\n', " "),
        spaced("\t"),
        spaced("\u{A0}"),
        spaced("\u{3000}"),
    ];
    let mut all: Vec<_> = texts.map(String::into_bytes).into();
    let marked = format!("\u{FEFF}{}", spaced("\u{3000}"));
    all.extend([u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(&marked, order)));
    all
}

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(0..70_usize, 0..5)
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn every_spelling_reads_alike(
        cases in prop::collection::vec(prop_oneof![rows(3), rows(40)], 1..4),
        sizes in sizes(),
    ) {
        let clean: String = cases.iter().map(|rows| text(rows)).collect();
        for bytes in spellings(&cases) {
            let outcome = read_every_way(&bytes, &sizes);
            prop_assert_eq!((&outcome.mazes, outcome.error), (&clean, None));
        }
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn arbitrary_text_reads_alike(
        text in prop_oneof!["\\PC{0,60}", "[0-3 \n\r.Xa\x1A\0\u{A0}\u{3000}]{0,60}"],
        sizes in sizes(),
    ) {
        read_every_way(text.as_bytes(), &sizes);
    }

    #[test]
    fn spoilt_mazes_read_alike(
        (height, width) in (1..4_usize, prop_oneof![1..40_usize, 110..300_usize]),
        (place, cut, byte) in (any::<prop::sample::Index>(), 0..3_usize, prop::option::of(0..128_u8)),
        sizes in sizes(),
    ) {
        let row: String = "1.X29".chars().cycle().take(width).collect();
        let mut bytes = text(&vec![row; height]).repeat(2).into_bytes();
        let at = place.index(bytes.len() - 2);
        bytes.splice(at..at + cut, byte);
        read_every_way(&bytes, &sizes);
    }
}

#[test]
fn only_cells_pass_the_fast_path() {
    for (byte, at) in (0..=255).flat_map(|byte| [0, 15, 16, 36].map(|at| (byte, at))) {
        let mut bytes = text(&vec![".".repeat(37); 2]).into_bytes();
        bytes["2 37\n".len() + at] = byte;
        // Which letter a stray byte is guessed to be depends on what arrives with it.
        let outcome = match byte {
            ..128 => read_every_way(&bytes, &[]),
            _ => read(&bytes[..]),
        };
        let is_read = outcome.error.is_none();
        assert_eq!(is_read, b".Xx0123456789".contains(&byte), "{byte}");
    }
}

#[test]
fn faults_have_a_place_and_a_cause() {
    let table = [
        ("2 3\n...\n..\n", (1, 3, 3), "has 2 cells"),
        ("2 3\n....\n...\n", (1, 2, 4), "longer than the 3"),
        ("2 2\n.. ..\n", (1, 2, 4), "longer than the 2"),
        ("2 3 .. ....", (1, 1, 9), "longer than the 3"),
        ("1 1\r\n.\r\n1 2\r\n\u{3000}.#\r\n", (2, 4, 3), "found `#`"),
        ("1 2\n.。\n", (1, 2, 2), "U+3002"),
        ("3 2\n..\n..\n", (1, 4, 1), "row 3 of 3, found the end"),
        ("3 2\n..\n..\n2 2\n..\n..\n", (1, 4, 4), "like a header"),
        ("3 2\n..\n..\n0 0\n", (1, 4, 4), "like a header"),
        ("2 5\n.....\n2 5\n", (1, 3, 4), "like a header"),
        ("1 2\n..\n..\n", (2, 3, 1), "more rows"),
        ("1 1\n.\n7\n", (2, 3, 2), "one number"),
        ("1 1\n.\nSample Output\n", (2, 3, 1), "expected a header"),
        ("..X\n...\n", (1, 1, 1), "expected a header"),
        ("binary\x01\n1 1\n.\n", (1, 1, 1), "expected a header"),
        ("-1 5\n", (1, 1, 1), "found `-`"),
        ("2,2\n..\n..\n", (1, 1, 2), "found `,`"),
        ("0 5\n", (1, 1, 4), "no cells"),
        ("0 0\n1 1\n.\n", (1, 2, 1), "after the end mark"),
        ("Sample Input\n", (1, 2, 1), "expected a maze"),
        ("99999999999999999999999 2\n", (1, 1, 8), "at most 16777216"),
        ("100000 100000\n", (1, 1, 14), "larger than the limit"),
        ("40000 40000\n", (1, 2, 1), "row 1 of 40000"),
    ];
    for (input, place, cause) in table {
        let error = read_every_way(input.as_bytes(), &[]).error.expect(input);
        assert_eq!(
            (error.case(), error.line(), error.column()),
            place,
            "{error}"
        );
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn the_caret_stands_under_the_fault_in_a_long_line() {
    let input = format!("1 900\n{}\x1B{}\n", ".".repeat(500), "1".repeat(399));
    let shown = read(input.as_bytes()).error.unwrap().to_string();
    let [_, line, caret] = shown.lines().collect::<Vec<_>>()[..] else {
        panic!("{shown}");
    };
    assert_eq!(line.chars().nth(caret.len() - 1), Some('\u{FFFD}'));
    assert!(line.chars().count() < 250);
}

#[test]
fn endless_junk_is_refused() {
    for byte in [0, b'.', b'9', b'a', 0xFF] {
        assert!(read(BufReader::new(io::repeat(byte))).error.is_some());
    }
}

#[test]
fn skipped_lines_are_noted() {
    let notes = read(&b"Sample Input\n\n1\n1 1\n.\n"[..]).notes;
    let title = "line 1: skipped the title `Sample Input`";
    assert_eq!(notes, [title, "line 3: skipped the case count `1`"]);
}

#[test]
fn a_string_must_hold_exactly_one_case() {
    for input in ["", "0 0", "1 1 . 1 1 ."] {
        assert!(input.parse::<Maze>().is_err(), "{input}");
    }
}

#[test]
fn older_encodings_are_guessed() {
    // The no-break space of Windows-1252, and the ideographic space of GBK.
    let files: [&[u8]; 3] = [
        b"2\xA02\n.\xA01\nX\xA0.\n",
        b"2\xA1\xA12\n.\xA1\xA11\nX\xA1\xA1.\n",
        b"\xB2\xE2\xCA\xD4\xCA\xFD\xBE\xDD\n2 2\n.1\nX.\xA1\xA1\n",
    ];
    for bytes in files {
        let maze = Reader::new(bytes).next().unwrap().unwrap();
        assert_eq!(maze.to_string(), "2 2\n.1\nX.\n", "{bytes:?}");
    }
}
