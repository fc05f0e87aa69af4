//! Finds how a datum is shifted from WGS 84.
//!
//! ArcGIS and the second version of WKT only name the datum, and leave its shift to a registry.
//! A datum gets one shift wherever it is used, so that a change of projection moves nothing.

use super::registry;
use super::wkt::{self, Node};
use proj_core::{CoordinateOperation, CrsDef, GeographicCrsDef, HelmertParams, OperationMethod};

const WGS84: u16 = 6326;
const NAD27: u16 = 6267;
/// NAD27 is defined by grids of shifts, which are not built in. This is their mean in the USA.
pub const NAD27_SHIFT: &str = "+towgs84=-8,160,176";

/// The word of a PROJ string that ties `system` to WGS 84, if that is known.
pub fn shift(system: &Node) -> Option<String> {
    if let Some(own) = stated_shift(system) {
        return Some(own);
    }
    let datum = system.find(wkt::DATUM)?;
    match datum.epsg().or_else(|| code_of_name(datum))? {
        WGS84 => Some("+datum=WGS84".to_owned()),
        NAD27 => Some(NAD27_SHIFT.to_owned()),
        code => direct_shift(code).or_else(|| older_shift(code)),
    }
}

fn stated_shift(system: &Node) -> Option<String> {
    let numbers = system.find(&["TOWGS84"])?.children.iter();
    let numbers: Vec<_> = numbers.map(|number| &*number.word).collect();
    Some(format!("+towgs84={}", numbers.join(",")))
}

fn code_of_name(datum: &Node) -> Option<u16> {
    // The commonest names are known without loading the table of all the others.
    let code = match datum.name().trim_start_matches("d ") {
        "wgs 1984" | "wgs 84" | "wgs84" | "world geodetic system 1984" => return Some(WGS84),
        "unknown" => return None,
        name => (proj_core::lookup_datum_code_for_name(datum.text(0)))
            .or_else(|| proj_core::lookup_datum_code_for_name(name))?,
    };
    code.try_into().ok()
}

/// EPSG has many transformations for some datums, each for a region. This takes the most accurate
/// of those whose region is at least half as large as the largest.
fn direct_shift(datum: u16) -> Option<String> {
    let datum = proj_core::lookup_datum_epsg(datum.into())?;
    let source = CrsDef::Geographic(GeographicCrsDef::new(0, datum, ""));
    let operations = proj_core::operations_between(&source, &proj_core::lookup_epsg(4326)?);
    let choices: Vec<_> = operations.iter().filter_map(Choice::new).collect();
    let largest = choices.iter().map(|choice| choice.area).fold(0.0, f64::max);
    let large = choices.iter().filter(|choice| choice.area >= largest / 2.0);
    let by = large.min_by(|a, b| a.error.total_cmp(&b.error))?.helmert;
    let numbers = [
        by.dx(),
        by.dy(),
        by.dz(),
        by.rx(),
        by.ry(),
        by.rz(),
        by.ds(),
    ];
    let numbers = numbers.map(|number| number.to_string());
    Some(format!("+towgs84={}", numbers.join(",")))
}

struct Choice {
    helmert: HelmertParams,
    /// In square degrees.
    area: f64,
    /// In metres.
    error: f64,
}

impl Choice {
    /// `None` for an operation that is out of date, or that `+towgs84` cannot state.
    fn new(operation: &CoordinateOperation) -> Option<Self> {
        let helmert = match operation.method {
            _ if operation.deprecated || operation.superseded => return None,
            OperationMethod::Identity => HelmertParams::identity(),
            OperationMethod::Helmert { params } => params,
            _ => return None,
        };
        let region = operation.areas_of_use.first()?;
        let turn = if region.east < region.west {
            360.0
        } else {
            0.0
        };
        Some(Self {
            helmert,
            area: (region.east + turn - region.west) * (region.north - region.south),
            error: operation.accuracy.map_or(f64::INFINITY, |it| it.meters),
        })
    }
}

/// For a datum that reaches WGS 84 only by way of another, as when its meridian is not Greenwich.
/// The shift of a national grid was chosen with more care than that of its geographic system.
fn older_shift(datum: u16) -> Option<String> {
    let mut systems: Vec<_> = registry::older_systems_on(datum).collect();
    systems.sort_by_key(|system| !system.is(wkt::PROJECTED));
    systems.iter().find_map(stated_shift)
}
