//! Respells the projections that proj4wkt does not know by the name that a writer gave them.

use super::wkt::Node;

/// A projection that proj4rs has and proj4wkt lacks, and its name in PROJ.
const METHODS: &[(&str, &str)] = &[
    ("new zealand map grid", "nzmg"),
    ("laborde oblique mercator", "labrd"),
    ("colombia urban", "col_urban"),
    ("igac plano cartesiano", "col_urban"),
    ("local orthographic", "ortho"),
    // Esri's one name for all the variants of Lambert's projection, with any of their parameters.
    ("lambert conformal conic", "lcc"),
];

/// A word in the name of a parameter of those, its name in PROJ, and its kind of unit.
const PARAMETERS: &[(&str, &str, &str)] = &[
    ("parallel 1", "lat_1", "ANGLEUNIT"),
    ("parallel 2", "lat_2", "ANGLEUNIT"),
    ("latitude", "lat_0", "ANGLEUNIT"),
    ("longitude", "lon_0", "ANGLEUNIT"),
    ("meridian", "lon_0", "ANGLEUNIT"),
    ("azimuth", "azi", "ANGLEUNIT"),
    ("scale", "k_0", "SCALEUNIT"),
    ("easting", "x_0", "LENGTHUNIT"),
    ("northing", "y_0", "LENGTHUNIT"),
    ("height", "h_0", "LENGTHUNIT"),
];

/// `system` is in the first version of WKT. `None` if it has a parameter that we do not know.
pub fn for_proj4wkt(system: &Node) -> Option<Node> {
    let method = system.child(&["PROJECTION"]).map(Node::name);
    let method = method.unwrap_or_default();
    let Some((_, name)) = METHODS.iter().find(|known| method == known.0) else {
        return Some(system.clone());
    };
    let mut new = system.clone();
    for child in &mut new.children {
        if child.is(&["PROJECTION"]) {
            *child = Node::named("PROJECTION", &format!("PROJ {name}"));
        } else if child.is(&["PARAMETER"]) {
            *child = parameter(child, name, system)?;
        }
    }
    Some(new)
}

fn parameter(old: &Node, method: &str, system: &Node) -> Option<Node> {
    let name = old.name();
    let &(_, key, kind) = PARAMETERS.iter().find(|known| name.contains(known.0))?;
    let key = if (method, key) == ("ortho", "azi") {
        "alpha"
    } else {
        key
    };
    let size = match kind {
        "ANGLEUNIT" => system.child(&["GEOGCS"])?.unit_size()?,
        "LENGTHUNIT" => system.unit_size()?,
        _ => 1.0,
    };
    Some(Node::valued("PARAMETER", key, old.value()?).with([Node::valued(kind, "unknown", size)]))
}
