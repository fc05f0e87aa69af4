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
    assert_eq!(
        cases,
        read(BufReader::with_capacity(1 + bytes.len() % 5, bytes))
    );
    for text in cases.into_iter().flatten() {
        assert_eq!(text.parse::<Maze>().unwrap().to_string(), text);
    }
});
