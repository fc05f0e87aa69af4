//! The maze reader and the decoder of text: the result does not depend on how the bytes arrive, and
//! a maze that was read can be printed and read again.
#![no_main]

use ignatius::maze::{Maze, Reader};
use std::io::{BufRead, BufReader};

fn read(input: impl BufRead) -> Vec<Result<String, String>> {
    let text = |case: Result<Maze, _>| case.map(|maze| maze.to_string());
    Reader::new(input)
        .map(|case| text(case.map_err(|error| error.to_string())))
        .collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let cases = read(bytes);
    let in_pieces = read(BufReader::with_capacity(1 + bytes.len() % 5, bytes));
    // The guess of an older encoding rests on the bytes that have arrived.
    let has_mark = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if has_mark || str::from_utf8(bytes).is_ok() {
        assert_eq!(cases, in_pieces);
    }
    for text in cases.into_iter().flatten() {
        assert_eq!(text.parse::<Maze>().unwrap().to_string(), text);
    }
});
