//! Builds systems in the first version of WKT, which is the only one that GDAL and ArcGIS read
//! from a .prj file.

use super::wkt::{self, Node};

pub const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;
const DEGREE: f64 = 0.017_453_292_519_943_3;

/// Names in the second version and the first, for the projections that nearly all systems use.
/// GDAL reads the others by their names in the second version.
const METHODS: &[(&str, &str)] = &[
    ("transverse mercator", "Transverse_Mercator"),
    (
        "lambert conic conformal (1sp)",
        "Lambert_Conformal_Conic_1SP",
    ),
    (
        "lambert conic conformal (2sp)",
        "Lambert_Conformal_Conic_2SP",
    ),
    ("albers equal area", "Albers_Conic_Equal_Area"),
    (
        "hotine oblique mercator (variant a)",
        "Hotine_Oblique_Mercator",
    ),
    (
        "hotine oblique mercator (variant b)",
        "Hotine_Oblique_Mercator_Azimuth_Center",
    ),
];
const PARAMETERS: &[(&str, &str)] = &[
    ("latitude of natural origin", "latitude_of_origin"),
    ("latitude of false origin", "latitude_of_origin"),
    ("longitude of natural origin", "central_meridian"),
    ("longitude of false origin", "central_meridian"),
    ("latitude of 1st standard parallel", "standard_parallel_1"),
    ("latitude of 2nd standard parallel", "standard_parallel_2"),
    ("scale factor at natural origin", "scale_factor"),
    ("latitude of projection centre", "latitude_of_center"),
    ("longitude of projection centre", "longitude_of_center"),
    ("azimuth of initial line", "azimuth"),
    ("azimuth at projection centre", "azimuth"),
    ("angle from rectified to skew grid", "rectified_grid_angle"),
    ("scale factor on initial line", "scale_factor"),
    ("scale factor at projection centre", "scale_factor"),
    ("easting at projection centre", "false_easting"),
    ("northing at projection centre", "false_northing"),
    ("false easting", "false_easting"),
    ("easting at false origin", "false_easting"),
    ("false northing", "false_northing"),
    ("northing at false origin", "false_northing"),
];

pub fn metre() -> Node {
    Node::valued("UNIT", "metre", 1.0)
}

pub fn degree() -> Node {
    Node::valued("UNIT", "degree", DEGREE)
}

/// A sphere has 0 for its inverse flattening.
pub fn ellipsoid(name: &str, major: f64, inverse_flattening: f64) -> Node {
    Node::valued("SPHEROID", name, major).with([Node::leaf(inverse_flattening)])
}

pub fn ellipsoid_of_axes(major: f64, minor: f64) -> Node {
    let inverse_flattening = match major == minor {
        true => 0.0,
        false => major / (major - minor),
    };
    ellipsoid("unknown", major, inverse_flattening)
}

/// Longitude from Greenwich and latitude, in degrees, on a datum with no name.
pub fn on_ellipsoid(ellipsoid: Node) -> Node {
    Node::named("GEOGCS", "unknown").with([
        Node::named("DATUM", "unknown").with([ellipsoid]),
        Node::valued("PRIMEM", "Greenwich", 0.0),
        degree(),
    ])
}

/// Angles among the `parameters` are in the unit of `base`, and lengths are in `unit`.
pub fn projected(base: Node, method: &str, parameters: &[(&str, f64)], unit: Node) -> Node {
    let parameters =
        (parameters.iter()).map(|&(name, value)| Node::valued("PARAMETER", name, value));
    Node::named("PROJCS", "unknown")
        .with([base, Node::named("PROJECTION", method)])
        .with(parameters)
        .with([unit])
}

/// A compound system whose heights are in a unit of so many `metres`.
pub fn with_heights(system: Node, metres: f64) -> Node {
    let heights = Node::named("VERT_CS", "unknown").with([Node::valued("UNIT", "unknown", metres)]);
    Node::named("COMPD_CS", "unknown").with([system, heights])
}

/// The horizontal system of a definition in either version. `None` if it has none, or is damaged.
pub fn horizontal(whole: &Node) -> Option<Node> {
    let system = whole.horizontal()?;
    if system.is(&["PROJCS", "GEOGCS", "LOCAL_CS"]) {
        return Some(system.clone());
    }
    if system.is(wkt::LOCAL) {
        return Some(Node::named("LOCAL_CS", system.text(0)).with(system.unit().and_then(unit)));
    }
    // A rotated pole, or a grid that is turned or scaled on a projection, is not its base.
    let is_derived = system.child(&["DERIVINGCONVERSION"]).is_some()
        || whole.find(&["DERIVEDPROJCRS"]).is_some();
    if is_derived {
        return None;
    }
    let bound = (whole.find(&["BOUNDCRS"])).filter(|bound| bound.horizontal().is_some());
    let shift = bound.and_then(shift);
    let own_unit = unit(system.unit()?)?;
    if system.is(wkt::GEODETIC) {
        let is_geocentric = system.child(&["CS"])?.name() == "cartesian";
        return geographic(system, own_unit, shift).filter(|_| !is_geocentric);
    }
    let base = geographic(system.child(wkt::GEODETIC)?, degree(), shift)?;
    let axes = system.all(&["AXIS"]).take(2).map(|axis| {
        Node::named("AXIS", axis.text(0)).with([Node::leaf(axis.text(1).to_uppercase())])
    });
    let mut new = with_conversion(base, system.child(&["CONVERSION"])?, own_unit)?;
    new.children[0] = system.children[0].clone();
    Some(new.with(axes).with(authority(system)))
}

/// A projected system from a `CONVERSION` of the second version.
pub fn with_conversion(base: Node, conversion: &Node, unit: Node) -> Option<Node> {
    let renamed = |names: &[(&str, &'static str)], node: &Node| {
        let name = node.name();
        Some(names.iter().find(|pair| pair.0 == name)?.1)
    };
    let method = conversion.child(&["METHOD", "PROJECTION"])?;
    let new_method = renamed(METHODS, method);
    let mut parameters = Vec::new();
    for parameter in conversion.parameters() {
        let scale = match parameter.unit() {
            Some(own) if own.is(&["ANGLEUNIT"]) => own.value()? / base.unit_size()?,
            Some(own) if own.is(&["LENGTHUNIT"]) => own.value()? / unit.value()?,
            _ => 1.0,
        };
        let name = new_method.and_then(|_| renamed(PARAMETERS, parameter));
        parameters.push((
            name.unwrap_or(parameter.text(0)),
            parameter.value()? * scale,
        ));
    }
    let method = new_method.unwrap_or(method.text(0));
    Some(projected(base, method, &parameters, unit))
}

/// A `GEOGCS` on the datum of `system`, which is in the second version.
pub fn geographic(system: &Node, unit: Node, shift: Option<Node>) -> Option<Node> {
    let datum = system.child(wkt::DATUM)?;
    let new_datum = Node::named("DATUM", datum.text(0).trim_end_matches(" ensemble"))
        .with([spheroid(datum.child(wkt::ELLIPSOID)?)?])
        .with(shift)
        .with(authority(datum));
    let meridian = match system.child(wkt::MERIDIAN) {
        Some(meridian) => {
            let radians = (meridian.unit_size().or(system.unit_size())).unwrap_or(DEGREE);
            let degrees = meridian.value()? * (radians / DEGREE);
            Node::valued("PRIMEM", meridian.text(0), degrees)
        }
        None => Node::valued("PRIMEM", "Greenwich", 0.0),
    };
    let new = Node::named("GEOGCS", system.text(0)).with([new_datum, meridian, unit]);
    Some(new.with(authority(system)))
}

pub fn spheroid(old: &Node) -> Option<Node> {
    let major = old.value()? * old.unit_size().unwrap_or(1.0);
    Some(ellipsoid(old.text(0), major, old.text(2).parse().ok()?).with(authority(old)))
}

pub fn unit(old: &Node) -> Option<Node> {
    Some(Node::valued("UNIT", old.text(0), old.value()?).with(authority(old)))
}

fn authority(node: &Node) -> Option<Node> {
    let code = Node::leaf(format!("\"{}\"", node.epsg()?));
    Some(Node::named("AUTHORITY", "EPSG").with([code]))
}

/// The `TOWGS84` of a `BOUNDCRS`, if that is a Helmert transformation to WGS 84.
fn shift(bound: &Node) -> Option<Node> {
    let target = bound.child(&["TARGETCRS"])?.horizontal()?;
    let transformation = bound.child(&["ABRIDGEDTRANSFORMATION"])?;
    let method = transformation.child(&["METHOD"])?.name();
    // The two conventions for rotations differ in sign.
    let turn = match method.split(" (").next()? {
        _ if target.name() != "wgs 84" => return None,
        "geocentric translations" | "position vector transformation" => 1.0,
        "coordinate frame rotation" => -1.0,
        _ => return None,
    };
    let value = |name: &str| {
        let mut parameters = transformation.parameters();
        parameters.find(|found| found.name() == name)?.value()
    };
    let along_axes = |kind: &str, sign: f64| {
        ["x", "y", "z"].map(|axis| value(&format!("{axis}-axis {kind}")).map_or(0.0, |v| v * sign))
    };
    let parts_a_million = value("scale difference").map_or(0.0, |ratio| (ratio - 1.0) * 1e6);
    let numbers = (along_axes("translation", 1.0).into_iter())
        .chain(along_axes("rotation", turn))
        .chain([parts_a_million]);
    Some(Node::leaf("TOWGS84").with(numbers.map(Node::leaf)))
}
