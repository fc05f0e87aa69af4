//! Slow and plain twins of the solver and the checker, which share no code with them.

pub type Place = (usize, usize);

const NO_ROUTE: &str = "God please help our poor hero.\nFINISH\n";

/// The seconds that entering a cell takes.
fn cost(rows: &[String], (row, col): Place) -> Option<u64> {
    match *rows.get(row)?.as_bytes().get(col)? {
        b'X' => None,
        b'.' => Some(1),
        digit => Some(u64::from(digit - b'0') + 1),
    }
}

/// Left, down, right, up.
fn neighbours((row, col): Place) -> [Place; 4] {
    let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
    [(row, left), (row + 1, col), (row, col + 1), (up, col)]
}

/// Every optimal route's next cells, by Bellman-Ford from the target.
pub struct Oracle<'a> {
    rows: &'a [String],
    to_go: Vec<Vec<Option<u64>>>,
}

impl<'a> Oracle<'a> {
    pub fn new(rows: &'a [String]) -> Self {
        let (height, width) = (rows.len(), rows[0].len());
        let mut to_go = vec![vec![None; width]; height];
        to_go[height - 1][width - 1] = cost(rows, (height - 1, width - 1)).map(|_| 0);
        let mut oracle = Self { rows, to_go };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (row, col) in (0..height * width).rev().map(|i| (i / width, i % width)) {
                let offers = neighbours((row, col)).map(|next| oracle.via(next));
                let old = oracle.to_go[row][col];
                let new = offers.into_iter().chain([old]).flatten().min();
                if cost(rows, (row, col)).is_some() && new != old {
                    oracle.to_go[row][col] = new;
                    changed = true;
                }
            }
        }
        oracle
    }

    fn via(&self, next: Place) -> Option<u64> {
        Some(cost(self.rows, next)? + self.to_go[next.0][next.1]?)
    }

    fn optimal_steps(&self, at: Place) -> Vec<Place> {
        let is_optimal = |&next: &Place| self.via(next) == self.to_go[at.0][at.1];
        neighbours(at).into_iter().filter(is_optimal).collect()
    }

    /// The answer whose route `choose` picks from the optimal steps at each cell.
    pub fn answer(&self, mut choose: impl FnMut(&[Place]) -> Place) -> String {
        if self.to_go[0][0].is_none() {
            return NO_ROUTE.into();
        }
        let mut lines = Vec::new();
        let mut at = (0, 0);
        loop {
            for _ in 1..cost(self.rows, at).unwrap() {
                lines.push(format!(
                    "{}s:FIGHT AT ({},{})\n",
                    lines.len() + 1,
                    at.0,
                    at.1
                ));
            }
            let steps = self.optimal_steps(at);
            if steps.is_empty() {
                break;
            }
            let to = choose(&steps);
            let second = lines.len() + 1;
            lines.push(format!(
                "{second}s:({},{})->({},{})\n",
                at.0, at.1, to.0, to.1
            ));
            at = to;
        }
        format!(
            "It takes {} seconds to reach the target position, let me show you the way.\n{}FINISH\n",
            lines.len(),
            lines.concat()
        )
    }

    /// Whether the output is, word for word, some optimal route's answer. It rebuilds the answer,
    /// steering by the output's own arrows, and compares.
    pub fn accepts(&self, output: &[u8]) -> bool {
        let output = String::from_utf8_lossy(output).replace('\x0B', " ");
        let mut arrows = output.split("->").skip(1);
        let rebuilt = self.answer(|steps| {
            let rest = arrows.next().unwrap_or_default();
            let is_named = |(row, col): &&Place| rest.starts_with(&format!("({row},{col})"));
            *steps.iter().find(is_named).unwrap_or(&steps[0])
        });
        rebuilt
            .split_ascii_whitespace()
            .eq(output.split_ascii_whitespace())
    }
}
