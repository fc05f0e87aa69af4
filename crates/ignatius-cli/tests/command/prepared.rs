//! `ignatius route --queries` on a prepared map.

use crate::folder::Folder;

/// A walled map of weights up to `most`, and so many queries that preparing pays.
fn folder(most: usize, queries: usize) -> Folder {
    let weight = |row: usize, col: usize| match (row % 6, col % 9) {
        (0, 0..7) => "-1".to_owned(),
        _ => (1 + (row * 7 + col * col) % most).to_string(),
    };
    let row = |row| {
        (0..48)
            .map(|col| weight(row, col))
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    let query = |at: usize| {
        format!(
            "{},{},{},{}\n",
            1 + at % 5,
            at * 7 % 48,
            43 + at % 4,
            at % 47
        )
    };
    Folder::new()
        .with("g.csv", (0..48).map(row).collect::<String>())
        .with("q.csv", (0..queries).map(query).collect::<String>())
}

#[test]
fn preparing_unasked_changes_nothing_that_is_printed() {
    for (most, flags) in [
        (9, "--format csv"),
        (1, ""),
        (1, "--moves 8"),
        (1, "--moves 8 --format csv"),
    ] {
        // The first hundred queries are always answered by the grid, and the list repeats them.
        let folder = folder(most, 100);
        let once = folder.read("q.csv");
        let answers = folder
            .with("q.csv", once.repeat(5))
            .run(&format!("route g.csv --queries q.csv --threads 1 {flags}"))
            .ok();
        let unnumbered = |line: &str| line.split_once([',', ' ']).unwrap().1.to_owned();
        let lines: Vec<_> = answers
            .lines()
            .filter(|line| !line.starts_with("query"))
            .map(unnumbered)
            .collect();
        assert_eq!(
            lines[..lines.len() / 5],
            lines[lines.len() / 5 * 4..],
            "{flags}"
        );
    }
}

#[test]
fn prepare_gives_the_same_costs_and_needs_queries() {
    for most in [1, 9] {
        let (folder, line) = (folder(most, 50), "route g.csv --queries q.csv --moves 8");
        assert_eq!(
            folder.run(&format!("{line} --prepare")).ok(),
            folder.run(line).ok()
        );
        folder.run("route g.csv --prepare").refuses("--queries");
    }
}
