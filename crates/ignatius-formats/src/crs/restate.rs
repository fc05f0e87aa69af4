//! Restates GeoTIFF's keys as an EPSG code or as well-known text.
//!
//! Keys may name a projected system by its code, and then change its unit, its datum or its
//! projection. GDAL follows the change, so the code no longer names the system.

use super::keys::{self, GeoKeys};
use super::wkt::{self, Node};
use super::{key_projection, registry, wkt1};

const GREENWICH: u16 = 8901;

/// The code of the horizontal system, unless other keys change it.
pub fn code(keys: &GeoKeys) -> Option<u16> {
    if keys.is_geographic() {
        return keys.code(keys::GEOGRAPHIC_CODE);
    }
    let code = keys.code(keys::PROJECTED_CODE)?;
    let is_unchanged = match registry::system(code) {
        Some(system) => changed(&system, keys) == Some(system),
        // With nothing to compare them to, the keys are trusted if they are in metres.
        None => matches!(keys.short(keys::LINEAR_UNIT), None | Some(keys::METRE)),
    };
    is_unchanged.then_some(code)
}

/// The system, in either version of WKT. `None` if the keys define it in a way that we do not know.
pub fn definition(keys: &GeoKeys) -> Option<Node> {
    let cited = || Node::parse(keys.cited_wkt()?);
    let from_parts = || match keys.code(keys::PROJECTED_CODE).and_then(registry::system) {
        _ if keys.is_geographic() => geographic(keys),
        Some(system) => changed(&system, keys),
        None if keys.name_no_place() => {
            Some(Node::named("LOCAL_CS", "unknown").with([stated_unit(keys)?]))
        }
        None => key_projection::system(keys, geographic(keys)?, unit(keys)?),
    };
    (code(keys).and_then(registry::definition).or_else(cited)).or_else(from_parts)
}

/// For keys whose system we cannot restate.
pub fn metres_a_unit(keys: &GeoKeys) -> Option<f64> {
    let has_projection = keys.code(keys::METHOD).is_some();
    let unit = if has_projection { unit } else { stated_unit };
    unit(keys)?.value()
}

/// As in GDAL, the key for the unit outranks the code of the vertical system.
pub fn metres_a_height(keys: &GeoKeys) -> Option<f64> {
    match keys.code(keys::VERTICAL_UNIT) {
        Some(unit) => registered_unit(unit)?.value(),
        None => registry::definition(keys.code(keys::VERTICAL_CODE)?)?.metres_a_height(),
    }
}

/// A registered `system` as the keys change it, or `None` if we cannot restate that.
fn changed(system: &Node, keys: &GeoKeys) -> Option<Node> {
    let (Some(old_base), Some(old_unit)) = (system.child(&["GEOGCS"]), system.unit()) else {
        return Some(system.clone());
    };
    let unit = match keys.short(keys::LINEAR_UNIT) {
        code if code.is_none() || code == old_unit.epsg() => old_unit.clone(),
        _ => unit(keys)?,
    };
    let stretch = old_unit.value()? / unit.value()?;
    let has_new_unit = (stretch - 1.0).abs() > 1e-12;
    let parts = [
        (keys::GEOGRAPHIC_CODE, "GEOGCS"),
        (keys::DATUM, "DATUM"),
        (keys::ELLIPSOID, "SPHEROID"),
    ];
    let has_new_base = (parts.into_iter())
        .find_map(|(key, part)| Some(keys.code(key)? != old_base.find(&[part])?.epsg()?))
        .unwrap_or(false);
    let base = if has_new_base {
        geographic(keys)?
    } else {
        old_base.clone()
    };

    let mut new = system.clone();
    for child in &mut new.children {
        if child.is(&["GEOGCS"]) {
            *child = base.clone();
        } else if has_new_unit && child.is(&["UNIT"]) {
            *child = unit.clone();
        } else if has_new_unit && child.is(&["PARAMETER"]) && is_length(child) {
            child.children[1] = Node::leaf(child.value()? * stretch);
        }
    }
    // Many writers spell out the projection that the code stands for, which changes nothing.
    let spelled = (keys.code(keys::METHOD)).and_then(|_| key_projection::system(keys, base, unit));
    if let Some(spelled) = spelled.filter(|spelled| !spelled.has_parameters_of(&new)) {
        return Some(spelled);
    }
    if has_new_unit || has_new_base {
        // An extension overrules the rest, so it would undo the change.
        system.child(&["EXTENSION"]).is_none().then_some(())?;
        new.children.retain(|child| !child.is(&["AUTHORITY"]));
        new.children[0] = Node::leaf("\"unknown\"");
    }
    Some(new)
}

fn is_length(parameter: &Node) -> bool {
    let name = parameter.name();
    name.contains("easting") || name.contains("northing")
}

/// The unit of a projection, which is the metre unless the keys say otherwise.
fn unit(keys: &GeoKeys) -> Option<Node> {
    match keys.short(keys::LINEAR_UNIT) {
        Some(_) => stated_unit(keys),
        None => Some(wkt1::metre()),
    }
}

fn stated_unit(keys: &GeoKeys) -> Option<Node> {
    let code = keys.code(keys::LINEAR_UNIT);
    code.and_then(registered_unit).or_else(|| {
        let metres = keys.double(keys::LINEAR_UNIT_SIZE);
        let metres = metres.filter(|&metres| metres.is_normal() && metres > 0.0)?;
        Some(Node::valued("UNIT", "unknown", metres))
    })
}

/// The usual units, and those that no registered system uses, need no search.
fn registered_unit(code: u16) -> Option<Node> {
    let (name, metres) = match code {
        1025 => ("millimetre", 0.001),
        1033 => ("centimetre", 0.01),
        keys::METRE => ("metre", 1.0),
        9002 => ("foot", 0.3048),
        9003 => ("US survey foot", wkt1::US_SURVEY_FOOT),
        9014 => ("fathom", 1.8288),
        9030 => ("nautical mile", 1852.0),
        9035 => ("US survey mile", 5280.0 * wkt1::US_SURVEY_FOOT),
        9036 => ("kilometre", 1000.0),
        9093 => ("Statute mile", 1609.344),
        9096 => ("yard", 0.9144),
        9097 => ("chain", 20.1168),
        9098 => ("link", 0.201_168),
        _ => return wkt1::unit(&registry::part(&["LENGTHUNIT"], code)?),
    };
    Some(Node::valued("UNIT", name, metres))
}

fn geographic(keys: &GeoKeys) -> Option<Node> {
    let by_code = keys.code(keys::GEOGRAPHIC_CODE).and_then(registry::system);
    let mut system = match by_code {
        Some(system) => system.find(&["GEOGCS"])?.clone(),
        None => {
            let unit = angular_unit(keys)?;
            let on_datum = keys.code(keys::DATUM).and_then(registry::on_datum);
            let mut system = on_datum.or_else(|| unregistered_datum(keys, &unit))?;
            (system.children).retain(|child| !child.is(&["UNIT", "AXIS", "AUTHORITY"]));
            system.with([unit])
        }
    };
    if let Some(shift) = keys.doubles(keys::SHIFT) {
        let datum = (system.children.iter_mut()).find(|child| child.is(wkt::DATUM))?;
        let shift = Node::leaf("TOWGS84").with(shift.iter().map(Node::leaf));
        datum.children.insert(2, shift);
    }
    Some(system)
}

fn angular_unit(keys: &GeoKeys) -> Option<Node> {
    let (name, radians) = match keys.short(keys::ANGULAR_UNIT) {
        None | Some(9102 | 9122) => return Some(wkt1::degree()),
        Some(9101) => ("radian", 1.0),
        Some(9103) => ("arc-minute", 1_f64.to_radians() / 60.0),
        Some(9104) => ("arc-second", 1_f64.to_radians() / 3600.0),
        Some(9105 | 9106) => ("grad", 0.9_f64.to_radians()),
        Some(_) => ("unknown", keys.double(keys::ANGULAR_UNIT_SIZE)?),
    };
    Some(Node::valued("UNIT", name, radians))
}

fn unregistered_datum(keys: &GeoKeys, unit: &Node) -> Option<Node> {
    let by_size = keys.double(keys::MAJOR_AXIS).and_then(|major| {
        match keys.double(keys::INVERSE_FLATTENING) {
            Some(inverse_flattening) => Some(wkt1::ellipsoid("unknown", major, inverse_flattening)),
            None => Some(wkt1::ellipsoid_of_axes(
                major,
                keys.double(keys::MINOR_AXIS)?,
            )),
        }
    });
    let by_code = || {
        wkt1::spheroid(&registry::part(
            wkt::ELLIPSOID,
            keys.code(keys::ELLIPSOID)?,
        )?)
    };
    // GDAL too falls back on the ellipsoid of WGS 84.
    let assumed = || wkt1::ellipsoid("WGS 84", 6_378_137.0, 298.257_223_563);
    let mut system = wkt1::on_ellipsoid(by_size.or_else(by_code).unwrap_or_else(assumed));
    if let Some(name) = keys.cited_datum() {
        system.children[1].children[0] = Node::leaf(format!("\"{}\"", name.replace('"', "")));
    }
    let radians = match keys.code(keys::MERIDIAN).filter(|&code| code != GREENWICH) {
        Some(code) => {
            let meridian = registry::part(wkt::MERIDIAN, code)?;
            meridian.value()? * meridian.unit_size()?
        }
        None => keys.double(keys::MERIDIAN_LONGITUDE).unwrap_or(0.0) * unit.value()?,
    };
    if radians != 0.0 {
        system.children[2] = Node::valued("PRIMEM", "unknown", radians.to_degrees());
    }
    Some(system)
}
