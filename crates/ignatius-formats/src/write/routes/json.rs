//! JSON, a line a query, and GeoJSON, a feature a query.

use super::{Answer, RouteWriter};
use crate::write::geojson::write_json;
use crate::{Address, GeoJson, Georeference};
use ignatius::{Cell, Cost};
use serde::{Serialize, Serializer};
use std::io::{self, Write};

/// A cost with all its digits, even past 2^53.
pub struct Total(pub Cost);

impl Serialize for Total {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.exact() {
            Some(exact) => serializer.serialize_i128(exact),
            None => serializer.serialize_f64(self.0.to_f64()),
        }
    }
}

/// An array that is written as its items are made.
struct Array<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// What a route costs, or why there is none.
#[derive(Serialize)]
struct Summary {
    cost: Option<Total>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<Total>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reached_goal: Option<bool>,
}

impl Summary {
    fn of(answer: &Answer, with_length: bool) -> Self {
        let walk = answer.outcome.as_ref().ok();
        Self {
            cost: walk.map(|walk| Total(walk.cost())),
            steps: walk.map(|walk| walk.steps()),
            length: walk.and_then(|walk| walk.length).filter(|_| with_length),
            reason: answer.outcome.as_ref().err().copied(),
            expected: answer.expected,
            optimal: answer.optimal.map(Total),
            reached_goal: answer.reached_goal,
        }
    }
}

fn centres(cells: &[Cell], geo: &Georeference) -> impl Serialize {
    Array(cells.iter().map(|&cell| geo.centre(cell)))
}

pub fn write_line(out: &mut Vec<u8>, writer: &RouteWriter, answer: &Answer) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<Cells, Times, Points> {
        #[serde(flatten)]
        summary: Summary,
        from: Address,
        to: Address,
        #[serde(skip_serializing_if = "Option::is_none")]
        cells: Option<Cells>,
        #[serde(skip_serializing_if = "Option::is_none")]
        times: Option<Times>,
        #[serde(skip_serializing_if = "Option::is_none")]
        xy: Option<Points>,
        #[serde(skip_serializing_if = "Option::is_none")]
        points: Option<Vec<Vec<f64>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        points_xy: Option<Vec<[f64; 2]>>,
    }
    let (cells, times) = match &answer.outcome {
        Ok(walk) => (&walk.cells[..], &walk.times[..]),
        Err(_) => Default::default(),
    };
    let address = |&cell: &Cell| writer.map.address(cell);
    let whole = !writer.cost_only;
    let walk = answer.outcome.as_ref().ok().filter(|_| whole);
    let points = walk.and_then(|walk| walk.points.as_deref());
    let on_map = |(points, geo): (&[[f64; 2]], &Georeference)| {
        Vec::from_iter(
            points
                .iter()
                .map(|[row, col]| geo.point(row + 0.5, col + 0.5)),
        )
    };
    let line = Line {
        summary: Summary::of(answer, writer.with_length),
        from: address(&answer.from),
        to: address(&answer.to),
        cells: whole.then(|| Array(cells.iter().map(address))),
        times: whole.then(|| Array(times.iter().copied().map(Total))),
        xy: (writer.map.geo.as_ref().filter(|_| whole)).map(|geo| centres(cells, geo)),
        points: points.map(|points| {
            points
                .iter()
                .map(|&at| writer.map.point_address(at))
                .collect()
        }),
        points_xy: points.zip(writer.map.geo.as_ref()).map(on_map),
    };
    write_json(&mut *out, &line)?;
    writeln!(out)
}

pub fn write_feature(
    out: &mut Vec<u8>,
    writer: &RouteWriter,
    number: usize,
    answer: &Answer,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Properties {
        query: usize,
        #[serde(flatten)]
        summary: Summary,
        from_row: usize,
        from_col: usize,
        to_row: usize,
        to_col: usize,
    }
    let walk = answer.outcome.as_ref().ok().filter(|_| !writer.cost_only);
    let properties = Properties {
        query: number,
        summary: Summary::of(answer, true),
        from_row: answer.from.row,
        from_col: answer.from.col,
        to_row: answer.to.row,
        to_col: answer.to.col,
    };
    let geometry = walk.map(|walk| writer.geojson.route(&walk.cells, walk.points.as_deref()));
    GeoJson::feature(out, number == 1, properties, geometry.transpose()?)
}
