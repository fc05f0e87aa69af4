use super::support::{FAMILIES, ignatius};
use ignatius::maze::{Itinerary, Maze, Reader};

fn generate(family: &str, rows: usize, cols: usize, seed: u64) -> String {
    let line = format!("generate {family} --rows {rows} --cols {cols} --cases 8 --seed {seed}");
    ignatius(&line.split(' ').collect::<Vec<_>>(), "").stdout
}

/// If this fails, put the generator right. These numbers never change.
#[test]
fn a_seed_gives_the_same_bytes_for_ever() {
    let fnv = |text: String| {
        (text.bytes()).fold(0x811C_9DC5_u32, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        })
    };
    let hashes =
        FAMILIES.map(|family| fnv(generate(family, 24, 38, u64::MAX) + &generate(family, 9, 3, 0)));
    let pinned = [
        3681545356, 4058942334, 286078221, 3573313813, 2362128629, 3002792620, 3725948331,
        1783628616, 2971022211,
    ];
    assert_eq!(hashes, pinned);
}

#[test]
fn every_family_is_legal_and_lives_up_to_its_name() {
    for (rows, cols) in [(2, 2), (2, 9), (8, 3), (5, 5), (6, 7), (20, 20), (99, 100)] {
        for family in FAMILIES {
            let text = generate(family, rows, cols, 1);
            assert_eq!(ignatius(&["validate"], &text).stderr, "ok 8 cases\n");
            for maze in Reader::new(text.as_bytes()).map(Result::unwrap) {
                assert_eq!((maze.rows(), maze.cols()), (rows, cols));
                assert!(
                    fits(family, &maze, maze.solve().unwrap()),
                    "{family}\n{maze}"
                );
            }
        }
    }
}

fn fits(family: &str, maze: &Maze, route: Option<Itinerary>) -> bool {
    let Some(route) = route else {
        return matches!(family, "random" | "dungeon" | "unreachable");
    };
    let (rows, cols) = (maze.rows(), maze.cols());
    let (steps, fewest_steps) = (route.cells().count() - 1, rows + cols - 2);
    let cells = || (0..rows * cols).map(|i| (i / cols, i % cols));
    let at = |cell: (usize, usize)| maze.hit_points(cell.into());
    match family {
        "unreachable" => false,
        "open" => cells().all(|cell| at(cell) == Some(0)),
        "monsters" => cells().skip(1).all(|cell| at(cell) > Some(0)),
        "snake" => route.seconds() == 10 * steps as u64 && steps >= (rows - 2) * cols / 2,
        "detours" => steps > fewest_steps || rows.max(cols) < 5,
        "ties" => cells().all(|(row, col)| {
            row == 0 || col + 1 == cols || at((row, col)) == at((row - 1, col + 1))
        }),
        "perfect" => {
            // A tree has one link fewer than it has cells.
            let open: Vec<_> = cells().filter(|&cell| at(cell).is_some()).collect();
            let links = open
                .iter()
                .flat_map(|&(row, col)| [at((row + 1, col)), at((row, col + 1))]);
            links.flatten().count() == open.len() - 1
        }
        _ => true,
    }
}

#[test]
fn without_a_family_each_is_listed_with_what_it_is() {
    for line in [&["generate"][..], &["generate", "--rows=5"]] {
        let result = ignatius(line, "");
        assert_eq!((result.code, &result.stdout[..]), (Some(2), ""));
        for text in [result.stderr, ignatius(&["generate", "--help"], "").stdout] {
            assert!(
                FAMILIES
                    .iter()
                    .all(|family| text.contains(&format!("\n  {family}  ")))
            );
            assert!(text.contains("\n  open         No traps and no monsters\n"));
        }
    }
}

#[test]
fn impossible_sizes_are_refused() {
    for (rows, cols) in [("1", "5"), ("100000", "100000"), ("99999999999", "2")] {
        let result = ignatius(&["generate", "open", "--rows", rows, "--cols", cols], "");
        assert_eq!((result.code, &result.stdout[..]), (Some(2), ""));
    }
}
