//! Restates a coordinate system as the PROJ string that proj4rs takes, and the other way round.
//!
//! proj4wkt knows the projections and their parameters. This adds what it leaves out: the shift of
//! a datum that is only named, the directions of the axes, and a check that it read everything.

use super::wkt::{self, Node};
use super::{datum, dialects, registry, wkt1};
use proj4rs::Proj;

/// PROJ, and so GDAL, draws Miller's projection on this sphere.
const SPHERE_OF_SAME_AREA: &str = "+R_A";
const WEB_MERCATOR_RADIUS: f64 = 6_378_137.0;
/// The meridian of Paris, which some writers give in the grads of its system and not in degrees.
const PARIS_IN_GRADS: f64 = 2.596_921_3;

/// `system` is in the first version of WKT. `None` if proj4rs lacks its projection.
pub fn proj_string(system: &Node) -> Option<String> {
    let mut extensions = system.all(&["EXTENSION"]);
    let text = match extensions.find(|extension| extension.name() == "proj4") {
        Some(extension) => for_proj4rs(extension.text(1)),
        None => translate(system)?,
    };
    let proj = Proj::from_proj_string(&text).ok()?;
    (proj.has_inverse() && !proj.is_geocent()).then_some(text)
}

fn translate(system: &Node) -> Option<String> {
    let respelt = dialects::for_proj4wkt(system)?;
    let text = proj4wkt::wkt_to_projstring(&respelt.to_string()).ok()?;
    if skips_a_parameter(&respelt, &text) {
        return None;
    }
    let mut words = without(&text, &["towgs84", "pm"]);
    let method = system.child(&["PROJECTION"]).map(Node::name);
    if method.is_some_and(|method| method.starts_with("miller")) {
        words.push(SPHERE_OF_SAME_AREA.to_owned());
    }
    if let Some(axes) = axes(system) {
        words.retain(|word| !word.starts_with("+axis="));
        words.push(format!("+axis={axes}"));
    }
    match system.find(wkt::MERIDIAN).and_then(Node::value) {
        None | Some(0.0) => {}
        Some(grads) if (grads - PARIS_IN_GRADS).abs() < 1e-6 => words.push("+pm=paris".to_owned()),
        Some(degrees) => words.push(format!("+pm={degrees}")),
    }
    // Latitudes on a sphere are those of the ellipsoid that it stands for, so none is shifted.
    if !words.iter().any(|word| word.starts_with("+R")) {
        words.extend(datum::shift(system));
    }
    Some(words.join(" "))
}

/// proj4wkt skips a parameter that it does not expect, which would misplace the grid.
fn skips_a_parameter(system: &Node, text: &str) -> bool {
    // Krovak's and Behrmann's projections have constants, which writers list as parameters.
    let method = system.child(&["PROJECTION"]).map(Node::name);
    if method.is_some_and(|method| method.starts_with("krovak") || method == "behrmann") {
        return false;
    }
    system.children.iter().enumerate().any(|(index, child)| {
        let name = child.name();
        let neutral = if name.contains("scale") { 1.0 } else { 0.0 };
        child.is(&["PARAMETER"]) && child.value() != Some(neutral) && {
            let mut rest = system.clone();
            rest.children[index] = Node::valued("PARAMETER", child.text(0), 0.5);
            proj4wkt::wkt_to_projstring(&rest.to_string()).is_ok_and(|same| same == text)
        }
    })
}

/// The directions of x and y, where they are not east and north. As in GDAL, a system that lists
/// north before east still has east for x, and the axes of a polar one follow its projection.
fn axes(system: &Node) -> Option<&'static str> {
    // GDAL leaves out axes that the first version of WKT did not foresee, and trusts to the code.
    let code = system.epsg().filter(|_| system.child(&["AXIS"]).is_none());
    let registered = code.and_then(registry::system);
    let directions = registered
        .as_ref()
        .unwrap_or(system)
        .all(&["AXIS"])
        .map(|axis| axis.text(1));
    match &*directions.take(2).collect::<String>().to_lowercase() {
        "westsouth" => Some("wsu"),
        "southwest" => Some("swu"),
        "westnorth" => Some("wnu"),
        "northwest" => Some("nwu"),
        "" if is_southing_krovak(system) => Some("swu"),
        _ => None,
    }
}

/// Krovak's own axes run south and west. Esri turns them by parameters, and others by the name.
fn is_southing_krovak(system: &Node) -> bool {
    let method = system.child(&["PROJECTION"]).map(Node::name);
    method.is_some_and(|method| method == "krovak")
        && !system.name().contains("east north")
        && system.parameters().all(|found| found.name() != "x scale")
}

fn without(text: &str, keys: &[&str]) -> Vec<String> {
    let is_kept = |word: &&str| {
        let key = word.trim_start_matches('+').split('=').next();
        !keys.contains(&key.unwrap_or_default())
    };
    let words = text.split_whitespace().filter(is_kept);
    words.map(str::to_owned).collect()
}

fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text
        .split_whitespace()
        .filter_map(|word| word.split_once('='));
    Some(pairs.find(|pair| pair.0.trim_start_matches('+') == key)?.1)
}

/// Respells the parts of someone's PROJ string that proj4rs does not read as GDAL does.
fn for_proj4rs(text: &str) -> String {
    let is_radius =
        |key| value(text, key).is_some_and(|size| size.parse() == Ok(WEB_MERCATOR_RADIUS));
    let is_web_mercator = value(text, "proj") == Some("merc")
        && (is_radius("R") || is_radius("a") && is_radius("b"))
        && value(text, "lat_ts").is_none_or(|latitude| latitude.parse() == Ok(0.0))
        && value(text, "nadgrids") == Some("@null");
    if is_web_mercator {
        let rest = without(text, &["proj", "R", "a", "b", "nadgrids", "towgs84"]);
        return format!("+proj=webmerc +datum=WGS84 {}", rest.join(" "));
    }
    // Latitudes on a sphere are not shifted.
    if text.split_whitespace().any(|word| word.starts_with("+R")) {
        let rest = without(text, &["nadgrids", "towgs84"]).join(" ");
        return rest.replace("+datum=WGS84", "+ellps=WGS84");
    }
    let nad27 = format!("+ellps=clrk66 {}", datum::NAD27_SHIFT);
    without(text, &["nadgrids"])
        .join(" ")
        .replace("+datum=NAD27", &nad27)
}

/// A PROJ string as GDAL keeps one in WKT: whole, in an extension that overrules the rest.
pub fn from_proj_string(text: &str) -> Option<Node> {
    // The projection may be one that proj4rs lacks, and still have an ellipsoid and a unit.
    let rest = without(&for_proj4rs(text), &["proj"]).join(" ");
    let plain = Proj::from_proj_string(&format!("+proj=geocent {rest}")).ok()?;
    let (major, minor) = plain.ellipse_parameters();
    let mut base = wkt1::on_ellipsoid(wkt1::ellipsoid_of_axes(major, minor));
    if value(text, "datum") == Some("WGS84") {
        base.children[1].children[0] = Node::leaf("\"WGS_1984\"");
    }
    let system = match value(text, "proj")? {
        "longlat" | "latlong" | "lonlat" | "latlon" => base,
        // A rotated pole, whose unit is an angle.
        "ob_tran" => return None,
        _ => {
            let unit = Node::valued("UNIT", "unknown", plain.to_meter());
            wkt1::projected(base, "custom_proj4", &[], unit)
        }
    };
    let horizontal = match value(text, "proj") == Some("mill") && !text.contains("+R") {
        true => for_proj4rs(&format!("{text} {SPHERE_OF_SAME_AREA}")),
        false => text.to_owned(),
    };
    let words = without(&horizontal, &["vunits", "vto_meter", "geoidgrids"]);
    let quoted = Node::leaf(format!("\"{}\"", words.join(" ").replace('"', "")));
    let system = system.with([Node::named("EXTENSION", "PROJ4").with([quoted])]);
    Some(match value(text, "vunits").or(value(text, "vto_meter")) {
        Some(_) => wkt1::with_heights(system, plain.vto_meter()),
        None => system,
    })
}
