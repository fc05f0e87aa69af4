//! The outlines of the regions of a raster, along the edges of its cells.
//!
//! Each set of cells that share a label and are joined by their sides is one polygon. Where two of
//! its cells meet only at a corner, the outline keeps to the cell outside, so no ring touches itself
//! and the polygons are valid. Rows are taken one at a time, as runs, so memory follows the length
//! of the outlines and not the area.

/// A corner of cells: rows down and columns across.
pub type Vertex = [u32; 2];
/// The vertices at which it turns. The first is not repeated at the end.
pub type Ring = Vec<Vertex>;

/// The label of a cell that is in no region.
pub const NONE: i64 = -1;

#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    label: i64,
    /// Its place among the parts.
    part: usize,
}

/// With rows running down the page, the inside is on its left.
#[derive(Clone, Copy)]
struct Edge {
    part: usize,
    from: Vertex,
    to: Vertex,
}

impl Edge {
    fn heading(self) -> [i64; 2] {
        [0, 1].map(|axis| (i64::from(self.to[axis]) - i64::from(self.from[axis])).signum())
    }
}

#[derive(Default)]
pub struct Outliner {
    row: u32,
    above: Vec<Run>,
    /// A forest of the runs that are joined, and the label of each.
    parts: Vec<(usize, i64)>,
    edges: Vec<Edge>,
}

impl Outliner {
    pub fn push_row(&mut self, labels: impl Iterator<Item = i64>) {
        let mut runs = Vec::<Run>::new();
        for (col, label) in (0..).zip(labels).filter(|&(_, label)| label != NONE) {
            match runs.last_mut() {
                Some(run) if run.end == col && run.label == label => run.end += 1,
                _ => {
                    let part = self.parts.len();
                    self.parts.push((part, label));
                    runs.push(Run {
                        start: col,
                        end: col + 1,
                        label,
                        part,
                    });
                }
            }
        }
        let (row, above) = (self.row, std::mem::take(&mut self.above));
        self.compare(&above, &runs, |left, right| [[row, left], [row, right]]);
        self.compare(&runs, &above, |left, right| [[row, right], [row, left]]);
        for &Run {
            start, end, part, ..
        } in &runs
        {
            self.edges.push(Edge {
                part,
                from: [row, start],
                to: [row + 1, start],
            });
            self.edges.push(Edge {
                part,
                from: [row + 1, end],
                to: [row, end],
            });
        }
        (self.row, self.above) = (row + 1, runs);
    }

    /// Joins `runs` to those of their label among `others`, and gives them an edge elsewhere.
    fn compare(
        &mut self,
        runs: &[Run],
        mut others: &[Run],
        ends: impl Fn(u32, u32) -> [Vertex; 2],
    ) {
        for run in runs {
            others = &others[others
                .iter()
                .take_while(|other| other.end <= run.start)
                .count()..];
            let beside = others.iter().take_while(|other| other.start < run.end);
            let mut left = run.start;
            for other in beside
                .filter(|other| other.label == run.label)
                .map(Some)
                .chain([None])
            {
                let right = other.map_or(run.end, |other| other.start);
                if left < right {
                    let [from, to] = ends(left, right);
                    self.edges.push(Edge {
                        part: run.part,
                        from,
                        to,
                    });
                }
                if let Some(other) = other {
                    let (own, theirs) = (self.root(run.part), self.root(other.part));
                    self.parts[own.max(theirs)].0 = own.min(theirs);
                    left = other.end;
                }
            }
        }
    }

    fn root(&mut self, mut part: usize) -> usize {
        while self.parts[part].0 != part {
            self.parts[part].0 = self.parts[self.parts[part].0].0;
            part = self.parts[part].0;
        }
        part
    }

    /// Each polygon with its label, in order of label. Its first ring is the outer one, and runs
    /// anticlockwise on the page; holes run the other way.
    pub fn finish(mut self) -> Vec<(i64, Vec<Ring>)> {
        self.push_row(std::iter::empty());
        let mut edges = std::mem::take(&mut self.edges);
        for edge in &mut edges {
            edge.part = self.root(edge.part);
        }
        edges.sort_unstable_by_key(|edge| (edge.part, edge.from));
        let parts = edges.chunk_by(|a, b| a.part == b.part);
        let mut polygons: Vec<_> = parts
            .map(|edges| (self.parts[edges[0].part].1, rings(edges)))
            .collect();
        polygons.sort_by_key(|polygon| polygon.0);
        polygons
    }
}

/// Links one polygon's edges, which are sorted by their starts. So the first is on the outer ring,
/// and the first of each ring starts at a turn.
fn rings(edges: &[Edge]) -> Vec<Ring> {
    let (mut rings, mut is_used) = (Vec::new(), vec![false; edges.len()]);
    for first in 0..edges.len() {
        let (mut ring, mut at, mut heading) = (Vec::new(), first, [0, 0]);
        while !std::mem::replace(&mut is_used[at], true) {
            let edge = edges[at];
            if std::mem::replace(&mut heading, edge.heading()) != heading {
                ring.push(edge.from);
            }
            at = edges.partition_point(|next| next.from < edge.to);
            // Of two ways on, the right turn keeps to the cell outside.
            let right = [heading[1], -heading[0]];
            let is_right = |other: &Edge| other.from == edge.to && other.heading() == right;
            at += usize::from(edges.get(at + 1).is_some_and(is_right));
        }
        rings.extend((!ring.is_empty()).then_some(ring));
    }
    rings
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twice the area, which is positive for a ring that runs anticlockwise on the page.
    fn area(ring: &Ring) -> i64 {
        let pairs = ring.iter().zip(ring.iter().cycle().skip(1));
        pairs
            .map(|(a, b)| i64::from(a[0] * b[1]) - i64::from(a[1] * b[0]))
            .sum()
    }

    #[test]
    fn every_small_raster_gives_simple_rings_of_the_right_area() {
        for bits in 0..1_u32 << 16 {
            let mut outliner = Outliner::default();
            for row in 0..4 {
                outliner.push_row((0..4).map(|col| i64::from(bits >> (4 * row + col) & 1)));
            }
            let mut areas = [0, 0];
            for (label, rings) in outliner.finish() {
                for (index, ring) in rings.iter().enumerate() {
                    assert_eq!(area(ring) > 0, index == 0, "{bits:016b}");
                    assert!((1..ring.len()).all(|at| !ring[..at].contains(&ring[at])));
                    areas[label as usize] += area(ring) / 2;
                }
            }
            assert_eq!(
                areas,
                [16 - bits.count_ones(), bits.count_ones()].map(i64::from)
            );
        }
    }
}
