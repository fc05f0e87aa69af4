//! Reads the name of a coordinate system, however it is spelt.
//!
//! | Spelling | Examples |
//! |---|---|
//! | Short | `EPSG:3857`, `ESRI:54009`, `EPSG:27700+5701`, `+init=epsg:3857` |
//! | URN | `urn:ogc:def:crs:EPSG::3857`, `urn:ogc:def:crs,crs:EPSG::27700,crs:EPSG::5701` |
//! | Address | `http://www.opengis.net/def/crs/EPSG/0/3857`, `.../def/crs-compound?1=...&2=...` |

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    Epsg(u16),
    Esri(u32),
}

/// The codes in a name: one, or a horizontal and then a vertical one. None if `name` is no name.
pub fn codes(name: &str) -> Option<Vec<Code>> {
    let name = name.to_ascii_uppercase().replace(" + ", "+");
    if name.contains(['[', ' ', '\n']) {
        return None;
    }
    let mut codes = Vec::new();
    for part in name.split(['+', ',', '&']) {
        let last = part.rsplit([':', '/', '#']).next()?;
        let is_listed = part.contains("EPSG") || part.contains("ESRI");
        codes.push(match last {
            "CRS84" | "WGS84" => Code::Epsg(4326),
            "84" if part == "CRS:84" => Code::Epsg(4326),
            "CRS84H" => Code::Epsg(4979),
            "CRS83" => Code::Epsg(4269),
            "CRS27" => Code::Epsg(4267),
            // What leads up to the first code, such as `urn:ogc:def:crs`.
            _ if !is_listed && codes.is_empty() => continue,
            _ if !is_listed && part != last => return None,
            // The two authorities' numbers do not overlap, and writers confuse them.
            _ => match last.parse().ok()? {
                102_100 | 102_113 | 900_913 => Code::Epsg(3857),
                102_039 => Code::Epsg(5070),
                code @ 1..32767 => Code::Epsg(code.try_into().ok()?),
                code => Code::Esri(code),
            },
        });
    }
    Some(codes)
}
