// HDU 1026, "Ignatius and the Princess I". One file, no dependencies:
//
//     rustc -O princess.rs && ./princess < input.txt
//
// Entering a cell takes 1 second plus its monster's hit points. Steps differ in length, so plain
// breadth-first search is wrong, and we use Dijkstra's algorithm. It runs from the target, which
// gives every cell its time still to go. The route can then be printed forwards, with no parent
// links and no recursion: at each cell, step to a neighbour that keeps the time.
//
// For n cells this takes O(n log n) time and O(n) memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, BufWriter, Read, Write};

/// A row and a column.
type Cell = (usize, usize);

const UNREACHED: u32 = u32::MAX;

struct Maze<'a> {
    rows: Vec<&'a [u8]>,
    target: Cell,
}

impl Maze<'_> {
    /// The seconds that it takes to step onto a cell and win the fight there.
    fn cost(&self, (row, col): Cell) -> u32 {
        match self.rows[row][col] {
            b'.' => 1,
            digit => 1 + u32::from(digit - b'0'),
        }
    }

    /// The neighbours that are inside the maze and not traps: left, down, right, up.
    fn neighbours(&self, (row, col): Cell) -> impl Iterator<Item = Cell> + '_ {
        // Going below 0 wraps round to a huge number, so one comparison guards both edges.
        let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        let all = [(row, left), (row + 1, col), (row, col + 1), (up, col)];
        (0..4).map(move |i| all[i]).filter(move |&(row, col)| {
            row <= self.target.0 && col <= self.target.1 && self.rows[row][col] != b'X'
        })
    }

    /// For each cell, the seconds from leaving it to finishing the last fight.
    fn times_to_go(&self) -> Vec<Vec<u32>> {
        let mut to_go = vec![vec![UNREACHED; self.target.1 + 1]; self.target.0 + 1];
        to_go[self.target.0][self.target.1] = 0;
        // `BinaryHeap` gives its largest entry first, and `Reverse` turns that round.
        let mut queue = BinaryHeap::new();
        queue.push(Reverse((0, self.target)));
        while let Some(Reverse((time, cell))) = queue.pop() {
            if time > to_go[cell.0][cell.1] {
                continue; // This entry is stale: a faster way was found after it was queued.
            }
            // A neighbour that comes this way pays for this cell. That counts the fight on the
            // target, which is easy to forget.
            let through = time + self.cost(cell);
            for (row, col) in self.neighbours(cell) {
                // Strictly less: queueing again on a tie would take exponential time.
                if through < to_go[row][col] {
                    to_go[row][col] = through;
                    queue.push(Reverse((through, (row, col))));
                }
            }
        }
        to_go
    }

    fn print_answer(&self, out: &mut impl Write) -> io::Result<()> {
        let times = self.times_to_go();
        let to_go = |(row, col): Cell| times[row][col];
        let mut at = (0, 0);
        if to_go(at) == UNREACHED {
            return writeln!(out, "God please help our poor hero.");
        }
        writeln!(
            out,
            "It takes {} seconds to reach the target position, let me show you the way.",
            to_go(at)
        )?;
        let mut clock = 0;
        while at != self.target {
            let to = self
                .neighbours(at)
                .find(|&next| to_go(next) + self.cost(next) == to_go(at))
                .expect("some neighbour gave this cell its time");
            clock += 1;
            writeln!(out, "{}s:({},{})->({},{})", clock, at.0, at.1, to.0, to.1)?;
            // The step took one second of the cost. The rest is the fight.
            for _ in 1..self.cost(to) {
                clock += 1;
                writeln!(out, "{}s:FIGHT AT ({},{})", clock, to.0, to.1)?;
            }
            at = to;
        }
        Ok(())
    }
}

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut words = input.split_whitespace();
    // One answer can have 50,000 lines, and a system call for each would be slow.
    let mut out = BufWriter::new(io::stdout());

    // Cases run to the end of the input: there is no count and no closing `0 0`.
    while let (Some(rows), Some(cols)) = (words.next(), words.next()) {
        let rows: usize = rows.parse().expect("a number of rows");
        let cols: usize = cols.parse().expect("a number of columns");
        let maze = Maze {
            rows: words.by_ref().take(rows).map(str::as_bytes).collect(),
            target: (rows - 1, cols - 1),
        };
        maze.print_answer(&mut out)?;
        writeln!(out, "FINISH")?;
    }
    out.flush()
}
