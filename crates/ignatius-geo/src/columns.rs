//! What the columns of a table, or the properties of a feature, are called.

use crate::remark::{Remark, Result, Topic, quoted};

/// What a pair of columns holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    /// A row and a column.
    Cell,
    /// Map coordinates in the raster's system.
    Point,
    /// A longitude and a latitude on WGS 84.
    LonLat,
}

const LONGITUDES: &[&str] = &[
    "lon",
    "long",
    "lng",
    "longitude",
    "decimallongitude",
    "lon_dd",
    "long_dd",
];
const LATITUDES: &[&str] = &["lat", "latitude", "decimallatitude", "lat_dd"];

/// The names of two columns, the likeliest first.
const AXES: [(Axes, [&[&str]; 2]); 4] = [
    (Axes::Cell, [&["row"], &["col"]]),
    (Axes::Point, [&["x"], &["y"]]),
    (Axes::LonLat, [LONGITUDES, LATITUDES]),
    (
        Axes::Point,
        [
            &["easting", "point_x", "xcoord"],
            &["northing", "point_y", "ycoord"],
        ],
    ),
];

const COSTS: [&str; 4] = ["cost", "weight", "resistance", "friction"];
const CLASSES: [&str; 6] = ["symbol", "value", "code", "colour", "color", "class"];
/// Words in the name of a column whose larger values are the easier ground.
const SPEEDS: [&str; 15] = [
    "speed",
    "veloc",
    "vitesse",
    "geschwindigkeit",
    "km/h",
    "kmh",
    "km_h",
    "kph",
    "mph",
    "m/s",
    "knot",
    "conduct",
    "permeab",
    "suitab",
    "passab",
];

/// A name without what its spellings differ in.
fn tidy(name: &str) -> String {
    let name = name.trim().to_lowercase().replace([' ', '-'], "_");
    let name = name.replace("column", "col").replace("start_", "from_");
    name.replace("goal_", "to_").replace("end_", "to_")
}

/// The columns of one place for each of `prefixes`, such as `from_` and `to_`.
pub fn find_places<const N: usize>(
    names: &[impl AsRef<str>],
    prefixes: [&str; N],
) -> Option<(Axes, [[usize; 2]; N])> {
    let names = Vec::from_iter(names.iter().map(|name| tidy(name.as_ref())));
    AXES.into_iter().find_map(|(axes, spellings)| {
        let mut pairs = [[0; 2]; N];
        for (pair, prefix) in pairs.iter_mut().zip(prefixes) {
            let find = |axis: &&str| {
                names
                    .iter()
                    .position(|name| name.strip_prefix(prefix) == Some(axis))
            };
            let [first, second] = spellings.map(|axes| axes.iter().find_map(find));
            *pair = [first?, second?];
        }
        Some((axes, pairs))
    })
}

/// The column of the plane of one place for each of `prefixes`, in a volume or among floors.
pub fn find_planes<const N: usize>(
    names: &[impl AsRef<str>],
    prefixes: [&str; N],
) -> Option<[usize; N]> {
    let names = Vec::from_iter(names.iter().map(|name| tidy(name.as_ref())));
    let mut columns = [0; N];
    for (column, prefix) in columns.iter_mut().zip(prefixes) {
        let find = |axis| {
            names
                .iter()
                .position(|name| name.strip_prefix(prefix) == Some(axis))
        };
        *column = ["plane", "floor", "slice"].into_iter().find_map(find)?;
    }
    Some(columns)
}

/// The column that the user called `wanted`, whose case need match only if several differ in it.
pub fn find(names: &[impl AsRef<str>], wanted: &str) -> Result<usize> {
    let names = || names.iter().map(AsRef::as_ref);
    let is_like = |name: &str| name.trim().to_lowercase() == wanted.to_lowercase();
    let exact = names().position(|name| name == wanted);
    exact.or_else(|| names().position(is_like)).ok_or_else(|| {
        let listed = Vec::from_iter(names().take(30).map(quoted)).join(", ");
        let message = format_args!("there is no field {}, only [{listed}]", quoted(wanted));
        Remark::new(Topic::Column, message)
    })
}

fn find_any(names: &[impl AsRef<str>], wanted: &[&str]) -> Option<usize> {
    wanted.iter().find_map(|wanted| find(names, wanted).ok())
}

/// The column by which a message can call a place that has no id.
pub fn find_name(names: &[impl AsRef<str>]) -> Option<usize> {
    find_any(names, &["id", "name"])
}

/// A note if the sources of a field have a column `start`, which is as often a year as a cost.
pub fn unused_start(names: &[impl AsRef<str>]) -> Option<Remark> {
    let name = quoted(names[find(names, "start").ok()?].as_ref());
    let message = format_args!("the column {name} is not added to the costs");
    Some(Remark::new(Topic::StartColumn, message))
}

/// Whether a column holds speeds or the like, and so the opposite of costs.
pub fn holds_speeds(name: &str) -> bool {
    let name = name.to_lowercase();
    SPEEDS.iter().any(|word| name.contains(word))
}

/// The columns of a table's classes and of what they cost, if its header says. If the costs
/// `are_speeds`, a column of those comes first. If not, a table that has only such is refused.
pub fn find_costs(names: &[impl AsRef<str>], are_speeds: bool) -> Result<Option<(usize, usize)>> {
    let speeds = names.iter().position(|name| holds_speeds(name.as_ref()));
    let costs = match (find_any(names, &COSTS), speeds) {
        (_, Some(speeds)) if are_speeds => speeds,
        (Some(costs), _) => costs,
        (None, Some(speeds)) => {
            let name = quoted(names[speeds].as_ref());
            let message = format_args!(
                "the column {name} holds speeds or the like, which are the opposite of costs"
            );
            return Err(Remark::new(Topic::Speeds, message));
        }
        (None, None) => return Ok(None),
    };
    let classes = find_any(names, &CLASSES).unwrap_or(usize::from(costs == 0));
    Ok(Some((classes, costs)))
}
