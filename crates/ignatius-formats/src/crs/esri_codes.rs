//! Esri's codes for maps of the world and of continents, which EPSG has no codes for.

use super::wkt::Node;
use super::{registry, wkt1};

const ALBERS: &str = "Albers_Conic_Equal_Area";
const LAMBERT: &str = "Lambert_Conformal_Conic_2SP";
const EQUIDISTANT: &str = "Equidistant_Conic";

const WGS84: u16 = 4326;
const NAD83: u16 = 4269;
const ED50: u16 = 4230;
const SAD69: u16 = 4618;

const NORTH_POLE: (&str, f64) = ("latitude_of_origin", 90.0);
const SOUTH_POLE: (&str, f64) = ("latitude_of_origin", -90.0);

pub fn system(code: u32) -> Option<Node> {
    match code {
        53_001..=53_034 => {
            let sphere = wkt1::ellipsoid("Sphere", 6_371_000.0, 0.0);
            world(code - 53_000, wkt1::on_ellipsoid(sphere))
        }
        54_001..=54_099 => world(code - 54_000, registry::system(WGS84)?),
        102_011 => centred("Sinusoidal", ("central_meridian", 15.0)),
        102_016 => centred("Azimuthal_Equidistant", NORTH_POLE),
        102_017 => centred("Lambert_Azimuthal_Equal_Area", NORTH_POLE),
        102_018 => centred("Stereographic", NORTH_POLE),
        102_019 => centred("Azimuthal_Equidistant", SOUTH_POLE),
        102_020 => centred("Lambert_Azimuthal_Equal_Area", SOUTH_POLE),
        102_021 => centred("Stereographic", SOUTH_POLE),
        _ => continent(code),
    }
}

fn centred(method: &str, centre: (&str, f64)) -> Option<Node> {
    Some(wkt1::projected(
        registry::system(WGS84)?,
        method,
        &[centre],
        wkt1::metre(),
    ))
}

/// The last digits of a code are the same on the sphere and on WGS 84.
fn world(number: u32, base: Node) -> Option<Node> {
    let (method, parameters): (_, &[_]) = match number {
        1 => ("Equirectangular", &[]),
        2 => ("Equirectangular", &[("standard_parallel_1", 60.0)]),
        3 => ("Miller_Cylindrical", &[]),
        4 => ("Mercator_1SP", &[("scale_factor", 1.0)]),
        8 => ("Sinusoidal", &[]),
        9 => ("Mollweide", &[]),
        17 => ("Cylindrical_Equal_Area", &[("standard_parallel_1", 30.0)]),
        21 => ("Polyconic", &[]),
        26 => ("Stereographic", &[("scale_factor", 1.0)]),
        27 => return Some(conic(base, EQUIDISTANT, [60.0, 60.0, 0.0, 0.0])),
        28 => ("Cassini_Soldner", &[]),
        30 => ("Robinson", &[]),
        32 => ("Azimuthal_Equidistant", &[]),
        34 => ("Cylindrical_Equal_Area", &[]),
        35 => ("Equal Earth", &[]),
        _ => return None,
    };
    Some(wkt1::projected(base, method, parameters, wkt1::metre()))
}

fn continent(code: u32) -> Option<Node> {
    let (base, method, angles) = match code {
        // Canada
        102_001 => (NAD83, ALBERS, [50.0, 70.0, 40.0, -96.0]),
        102_002 => (NAD83, LAMBERT, [50.0, 70.0, 40.0, -96.0]),
        // The contiguous United States, Alaska and Hawaii
        102_003 => (NAD83, ALBERS, [29.5, 45.5, 37.5, -96.0]),
        102_004 => (NAD83, LAMBERT, [33.0, 45.0, 39.0, -96.0]),
        102_005 => (NAD83, EQUIDISTANT, [33.0, 45.0, 39.0, -96.0]),
        102_006 => (NAD83, ALBERS, [55.0, 65.0, 50.0, -154.0]),
        102_007 => (NAD83, ALBERS, [8.0, 18.0, 13.0, -157.0]),
        // North America
        102_008 => (NAD83, ALBERS, [20.0, 60.0, 40.0, -96.0]),
        102_009 => (NAD83, LAMBERT, [20.0, 60.0, 40.0, -96.0]),
        102_010 => (NAD83, EQUIDISTANT, [20.0, 60.0, 40.0, -96.0]),
        // Europe
        102_013 => (ED50, ALBERS, [43.0, 62.0, 30.0, 10.0]),
        102_014 => (ED50, LAMBERT, [43.0, 62.0, 30.0, 10.0]),
        102_031 => (ED50, EQUIDISTANT, [43.0, 62.0, 30.0, 10.0]),
        // Africa
        102_022 => (WGS84, ALBERS, [20.0, -23.0, 0.0, 25.0]),
        102_023 => (WGS84, EQUIDISTANT, [20.0, -23.0, 0.0, 25.0]),
        102_024 => (WGS84, LAMBERT, [20.0, -23.0, 0.0, 25.0]),
        // Asia: all of it, the north and the south
        102_012 => (WGS84, LAMBERT, [30.0, 62.0, 0.0, 105.0]),
        102_025 => (WGS84, ALBERS, [15.0, 65.0, 30.0, 95.0]),
        102_026 => (WGS84, EQUIDISTANT, [15.0, 65.0, 30.0, 95.0]),
        102_027 => (WGS84, LAMBERT, [15.0, 65.0, 30.0, 95.0]),
        102_028 => (WGS84, ALBERS, [7.0, -32.0, -15.0, 125.0]),
        102_029 => (WGS84, EQUIDISTANT, [7.0, -32.0, -15.0, 125.0]),
        102_030 => (WGS84, LAMBERT, [7.0, -32.0, -15.0, 125.0]),
        // South America
        102_015 => (SAD69, LAMBERT, [-5.0, -42.0, -32.0, -60.0]),
        102_032 => (SAD69, EQUIDISTANT, [-5.0, -42.0, -32.0, -60.0]),
        102_033 => (SAD69, ALBERS, [-5.0, -42.0, -32.0, -60.0]),
        _ => return None,
    };
    Some(conic(registry::system(base)?, method, angles))
}

fn conic(base: Node, method: &str, [first, second, latitude, longitude]: [f64; 4]) -> Node {
    let parameters = [
        ("standard_parallel_1", first),
        ("standard_parallel_2", second),
        ("latitude_of_origin", latitude),
        ("central_meridian", longitude),
    ];
    wkt1::projected(base, method, &parameters, wkt1::metre())
}
