//! The checker of answers: its verdict does not depend on how the bytes arrive, and it accepts
//! nothing that lacks the least time.
#![no_main]

use ignatius::maze::{CheckError, Checker, Maze};
use std::io::{BufRead, BufReader};

fn judge(output: impl BufRead, flags: usize) -> Result<(), String> {
    let mut checker = Checker::new(output)
        .with_any_case(flags & 1 > 0)
        .with_exact_spacing(flags & 2 > 0);
    let check = || -> Result<(), CheckError> {
        for maze in ["2 2\n.1\nX.\n", "1 2\n.X\n"] {
            checker.check(&maze.parse::<Maze>().unwrap())?;
        }
        checker.finish()
    };
    check().map_err(|error| error.to_string())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for flags in 0..4 {
        let verdict = judge(bytes, flags);
        assert_eq!(
            verdict,
            judge(BufReader::with_capacity(1 + flags, bytes), flags)
        );
        assert!(verdict.is_err() || bytes.contains(&b'3'));
    }
});
