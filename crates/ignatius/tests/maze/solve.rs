//! Every method prints the oracle's answer.

use crate::oracle::Oracle;
use crate::{config, rows, text};
use ignatius::maze::{Event, Maze, Method, write_answer};
use ignatius::{Cell, Solver};
use proptest::prelude::*;

fn assert_solved(rows: &[String], solver: &mut Solver) -> String {
    let expected = Oracle::new(rows).answer(|steps| steps[0]);
    let maze: Maze = text(rows).parse().unwrap();
    for method in [Method::Auto, Method::Bfs, Method::Heap] {
        let mut out = Vec::new();
        write_answer(&mut out, maze.solve_with(method, solver).unwrap().as_ref()).unwrap();
        assert!(out == expected.as_bytes(), "{method:?} is wrong on\n{maze}");
    }
    expected
}

fn snake(height: usize, width: usize) -> Vec<String> {
    let wall = "X".repeat(width - 1);
    let row = |row: usize| match row % 4 {
        1 => format!("{wall}9"),
        3 => format!("9{wall}"),
        _ => "9".repeat(width),
    };
    (0..height).map(row).collect()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn random_mazes(mazes in prop::collection::vec(prop_oneof![rows(6), rows(40)], 2)) {
        let mut solver = Solver::new();
        for rows in mazes {
            assert_solved(&rows, &mut solver);
        }
    }
}

#[test]
fn sizes_around_tile_edges() {
    let sides = [1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65];
    let mut solver = Solver::new();
    for (height, width) in sides.into_iter().flat_map(|h| sides.map(|w| (h, w))) {
        let cell = |row: usize, col: usize| b"..1.X.3...9"[(row * 7 + col * col + row * col) % 11];
        let row = |row| (0..width).map(|col| char::from(cell(row, col))).collect();
        assert_solved(&(0..height).map(row).collect::<Vec<_>>(), &mut solver);
    }
}

#[test]
#[ignore = "slow"]
fn routes_beyond_sixteen_bits_and_sides_beyond_four_digits() {
    let answer = assert_solved(&snake(5, 2_400), &mut Solver::new());
    assert!(answer.starts_with("It takes 72019 seconds"));
    assert_solved(&[".".repeat(12_000)], &mut Solver::new());
    assert_solved(&vec![".".to_string(); 12_000], &mut Solver::new());
}

#[test]
fn ends_outside_the_statement() {
    let seconds = |text: &str| {
        let maze: Maze = text.parse().unwrap();
        maze.solve().unwrap().map(|route| route.seconds())
    };
    assert_eq!(seconds("1 1 ."), Some(0));
    assert_eq!(seconds("1 1 7"), Some(7));
    assert_eq!(seconds("1 1 X"), None);
    assert_eq!(seconds("1 2 X."), None);
    assert_eq!(seconds("1 2 .X"), None);
    assert_eq!(seconds("1 3 .0."), Some(2));
    assert_eq!(seconds("1 3 .x."), None);
}

#[test]
fn a_monster_on_the_start_is_fought_first() {
    let route = "1 2 1.".parse::<Maze>().unwrap().solve().unwrap().unwrap();
    let (from, to) = (Cell { row: 0, col: 0 }, Cell { row: 0, col: 1 });
    let events = [
        Event::Fight {
            second: 1,
            at: from,
        },
        Event::Move {
            second: 2,
            from,
            to,
        },
    ];
    assert_eq!(route.events().collect::<Vec<_>>(), events);
    assert_eq!(route.cells().collect::<Vec<_>>(), [from, to]);
}
