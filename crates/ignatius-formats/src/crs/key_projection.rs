//! The projection that GeoTIFF's keys spell out, as well-known text.

use super::keys::{self, GeoKeys};
use super::wkt::Node;
use super::{registry, wkt1};

// Writers differ on whether an origin is "natural", "false" or a "centre", so each has several keys.
const LATITUDE: &[u16] = &[3081, 3085, 3089];
const LONGITUDE: &[u16] = &[3080, 3084, 3088, 3095];
const EASTING: &[u16] = &[3082, 3086, 3090];
const NORTHING: &[u16] = &[3083, 3087, 3091];
const SCALE: &[u16] = &[3092, 3093];
const FIRST_PARALLEL: &[u16] = &[3078];
const SECOND_PARALLEL: &[u16] = &[3079];
const AZIMUTH: &[u16] = &[3094];
const GRID_ANGLE: &[u16] = &[3096];

/// A system in the keys' projection, on a geographic `base` and in a `unit`.
pub fn system(keys: &GeoKeys, base: Node, unit: Node) -> Option<Node> {
    let Some(method) = keys.code(keys::METHOD) else {
        let conversion = registry::part(&["CONVERSION"], keys.code(keys::CONVERSION)?)?;
        return wkt1::with_conversion(base, &conversion, unit);
    };
    let any = |codes: &[u16]| codes.iter().find_map(|&key| keys.double(key));
    let angle = |name, codes| (name, any(codes).unwrap_or(0.0));

    let origin = [
        angle("latitude_of_origin", LATITUDE),
        angle("central_meridian", LONGITUDE),
    ];
    let centre = [
        angle("latitude_of_center", LATITUDE),
        angle("longitude_of_center", LONGITUDE),
    ];
    let scale = [("scale_factor", any(SCALE).unwrap_or(1.0))];
    let parallel = [angle("standard_parallel_1", FIRST_PARALLEL)];
    let parallels = [parallel[0], angle("standard_parallel_2", SECOND_PARALLEL)];
    let skew = [
        angle("azimuth", AZIMUTH),
        scale[0],
        ("rectified_grid_angle", any(GRID_ANGLE).unwrap_or(90.0)),
    ];
    let (name, place, shape): (_, &[_], &[_]) = match method {
        1 => ("Transverse_Mercator", &origin, &scale),
        3 => ("Hotine_Oblique_Mercator", &centre, &skew),
        4 => ("Laborde_Oblique_Mercator", &centre, &skew[..2]),
        7 if any(FIRST_PARALLEL).is_some() => ("Mercator_2SP", &origin[1..], &parallel),
        7 => ("Mercator_1SP", &origin, &scale),
        8 => ("Lambert_Conformal_Conic_2SP", &origin, &parallels),
        9 => ("Lambert_Conformal_Conic_1SP", &origin, &scale),
        10 => ("Lambert_Azimuthal_Equal_Area", &centre, &[]),
        11 => ("Albers_Conic_Equal_Area", &centre, &parallels),
        12 => ("Azimuthal_Equidistant", &centre, &[]),
        13 => ("Equidistant_Conic", &centre, &parallels),
        14 => ("Stereographic", &origin, &scale),
        15 => ("Polar_Stereographic", &origin, &scale),
        16 => ("Oblique_Stereographic", &origin, &scale),
        17 => ("Equirectangular", &origin, &parallel),
        18 => ("Cassini_Soldner", &origin, &[]),
        19 => ("Gnomonic", &origin, &[]),
        20 => ("Miller_Cylindrical", &centre[1..], &[]),
        21 => ("Orthographic", &origin, &[]),
        22 => ("Polyconic", &origin, &[]),
        23 => ("Robinson", &centre[1..], &[]),
        24 => ("Sinusoidal", &centre[1..], &[]),
        25 => ("VanDerGrinten", &origin[1..], &[]),
        26 => ("New_Zealand_Map_Grid", &origin, &[]),
        27 => ("Transverse_Mercator_South_Orientated", &origin, &scale),
        28 => ("Cylindrical_Equal_Area", &origin[1..], &parallel),
        9815 => ("Hotine_Oblique_Mercator_Azimuth_Center", &centre, &skew),
        _ => return None,
    };
    let offsets = [
        ("false_easting", any(EASTING).unwrap_or(0.0)),
        ("false_northing", any(NORTHING).unwrap_or(0.0)),
    ];
    let parameters = [place, shape, &offsets].concat();
    Some(wkt1::projected(base, name, &parameters, unit))
}
