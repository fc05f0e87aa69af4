//! The tags that put a TIFF on the map.

use crate::crs::{Crs, GeoKeys};
use crate::grids::sidecar::Placement;
use crate::{Georeference, Note, NoteKind, Observer};
use tiff_core::{Tag, TagValue};

const SCALE: u16 = 33550;
const TIEPOINTS: u16 = 33922;
const MATRIX: u16 = 34264;
const RATIONAL_POLYNOMIALS: u16 = 50844;

pub fn from_tags(tags: &[Tag]) -> Placement {
    let doubles = |code| {
        let tag = tags.iter().find(|tag| tag.code == code);
        tag.and_then(|tag| tag.value.as_f64_vec())
            .unwrap_or_default()
    };
    let scale = match doubles(SCALE)[..] {
        // Like GDAL, take a negative height to mean north up all the same.
        [width, height, ..] if width != 0.0 && height != 0.0 => Some([width, height.abs()]),
        _ => None,
    };
    let tiepoints = doubles(TIEPOINTS);
    let transform = match (scale, &*tiepoints, &*doubles(MATRIX)) {
        (Some([width, height]), &[col, row, _, x, y, ..], _) => {
            Some([x - col * width, width, 0.0, y + row * height, 0.0, -height])
        }
        (None, _, &[a, b, _, x, d, e, _, y, ..]) => Some([x, a, b, y, d, e]),
        _ => None,
    };
    let keys = GeoKeys::from_tags(tags);
    let marks_centres = keys.as_ref().is_some_and(GeoKeys::marks_centres);
    Placement {
        transform: transform.map(|[x, a, b, y, d, e]| match marks_centres {
            true => [x - a / 2.0 - b / 2.0, a, b, y - d / 2.0 - e / 2.0, d, e],
            false => [x, a, b, y, d, e],
        }),
        scale,
        crs: keys.map(Crs::Keys),
        has_control_points: !tiepoints.is_empty() || !doubles(RATIONAL_POLYNOMIALS).is_empty(),
    }
}

pub fn to_tags(geo: &Georeference, observer: &mut dyn Observer) -> Vec<Tag> {
    let keys = geo.crs.as_ref().and_then(Crs::keys);
    if geo.crs.is_some() && keys.is_none() {
        observer.note(Note::new(
            NoteKind::Dropped,
            "the input's coordinate system is not in well-known text, so the GeoTIFF has none",
        ));
    }
    let marks_centres = keys.as_ref().is_some_and(GeoKeys::marks_centres);
    let [x, y] = if marks_centres {
        geo.point(0.5, 0.5)
    } else {
        geo.affine.origin
    };
    let ([a, d], [b, e]) = (geo.affine.across, geo.affine.down);
    let mut tags = keys.map(|keys| keys.to_tags()).unwrap_or_default();
    let mut add = |code, values: &[f64]| tags.push(Tag::new(code, TagValue::Double(values.into())));
    if geo.is_north_up() {
        add(SCALE, &[a, -e, 0.0]);
        add(TIEPOINTS, &[0.0, 0.0, 0.0, x, y, 0.0]);
    } else {
        add(
            MATRIX,
            [
                [a, b, 0.0, x],
                [d, e, 0.0, y],
                [0.0; 4],
                [0.0, 0.0, 0.0, 1.0],
            ]
            .as_flattened(),
        );
    }
    tags
}
