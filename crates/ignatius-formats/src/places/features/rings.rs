//! Sorts the rings of a shapefile's polygon, which are one list, into outlines with their holes.

use ignatius_geo::{Part, Point};

type Ring = Vec<Point>;

/// The least x and y, then the greatest.
type Bounds = [Point; 2];

/// An outline runs clockwise, and a hole the other way. A hole belongs to the smallest outline round it. One
/// that is in none is an outline that was drawn the wrong way.
pub fn polygons_of(rings: Vec<Ring>) -> Vec<Part> {
    let rings = rings.into_iter().filter(|ring| !ring.is_empty());
    let (mut outlines, mut holes): (Vec<_>, Vec<_>) =
        rings.partition(|ring| signed_area(ring) <= 0.0);
    // Some programs draw every ring the wrong way, which shows in the largest.
    let largest = |rings: &[Ring]| {
        rings
            .iter()
            .map(|ring| signed_area(ring).abs())
            .fold(-1.0, f64::max)
    };
    if largest(&holes) > largest(&outlines) {
        std::mem::swap(&mut outlines, &mut holes);
    }
    let mut polygons = Vec::from_iter(
        outlines
            .into_iter()
            .map(|ring| (signed_area(&ring).abs(), bounds(&ring), vec![ring])),
    );
    polygons.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut strays = Vec::new();
    for hole in holes {
        let [low, high] = bounds(&hole);
        let covers = |[least, most]: Bounds| {
            (0..2).all(|axis| least[axis] <= low[axis] && high[axis] <= most[axis])
        };
        let mut around = polygons
            .iter_mut()
            .filter(|polygon| covers(polygon.1))
            .peekable();
        // The last needs no test, so the many lakes of one coast do not each walk all of it.
        let owner = loop {
            match around.next() {
                Some(polygon) if around.peek().is_some() && !encloses(&polygon.2[0], &hole) => {}
                found => break found,
            }
        };
        match owner {
            Some(polygon) => polygon.2.push(hole),
            None => strays.push(vec![hole]),
        }
    }
    let polygons = polygons.into_iter().map(|polygon| polygon.2);
    polygons.chain(strays).map(Part::Polygon).collect()
}

fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter()
        .copied()
        .zip(ring.iter().copied().cycle().skip(1))
}

/// Twice the area, which is negative for a ring that runs clockwise.
fn signed_area(ring: &[Point]) -> f64 {
    let base = ring[0][1];
    edges(ring)
        .map(|(a, b)| (a[0] - b[0]) * (a[1] + b[1] - 2.0 * base))
        .sum()
}

fn bounds(ring: &[Point]) -> Bounds {
    ring.iter().fold([ring[0]; 2], |[low, high], point| {
        [
            [0, 1].map(|axis| low[axis].min(point[axis])),
            [0, 1].map(|axis| high[axis].max(point[axis])),
        ]
    })
}

/// A hole may touch its outline at a corner, so it is tested by the middle of an edge.
fn encloses(outline: &[Point], hole: &[Point]) -> bool {
    let (a, b) = edges(hole)
        .find(|(a, b)| a != b)
        .unwrap_or((hole[0], hole[0]));
    let [x, y] = [0, 1].map(|axis| a[axis].midpoint(b[axis]));
    let is_crossed = |&(a, b): &(Point, Point)| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])
    };
    edges(outline).filter(is_crossed).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(side: f64, is_outline: bool) -> Ring {
        let mut ring = vec![[-side, -side], [-side, side], [side, side], [side, -side]];
        if !is_outline {
            ring.reverse();
        }
        ring
    }

    /// An island with a pond, in the lake of a larger island.
    #[test]
    fn each_hole_finds_its_outline_in_any_order_and_either_direction() {
        for is_proper in [true, false] {
            let rings = [(1.0, false), (4.0, true), (2.0, true), (3.0, false)];
            let parts = polygons_of(
                rings
                    .map(|(side, is_outline)| square(side, is_outline == is_proper))
                    .into(),
            );
            let sides =
                |part: &Part| Vec::from_iter(part.lines().iter().map(|ring| ring[0][0].abs()));
            assert_eq!(
                Vec::from_iter(parts.iter().map(sides)),
                [[2.0, 1.0], [4.0, 3.0]]
            );
        }
    }
}
