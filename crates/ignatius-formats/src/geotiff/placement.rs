//! The tags that put a TIFF on the map.

use crate::error::Result;
use crate::geo::{Crs, GeoKeys, Georeference};
use crate::reading::Reading;
use crate::{Note, NoteKind, Observer};
use tiff_core::{Tag, TagValue};

const SCALE: u16 = 33550;
const TIEPOINTS: u16 = 33922;
const MATRIX: u16 = 34264;

pub fn from_tags(tags: &[Tag], reading: &Reading) -> Result<Option<Georeference>> {
    let doubles = |code| {
        let tag = tags.iter().find(|tag| tag.code == code);
        tag.and_then(|tag| tag.value.as_f64_vec())
            .unwrap_or_default()
    };
    let (origin, across, down) = match (&*doubles(SCALE), &*doubles(TIEPOINTS), &*doubles(MATRIX)) {
        // Like GDAL, take a negative height to mean north up all the same.
        (&[width, height, ..], &[col, row, _, x, y, ..], _) => (
            [x - col * width, y + row * height.abs()],
            [width, 0.0],
            [0.0, -height.abs()],
        ),
        (_, _, &[a, b, _, x, d, e, _, y, ..]) => ([x, y], [a, d], [b, e]),
        (_, [], _) => return Ok(None),
        _ => {
            reading.note(
                NoteKind::Dropped,
                "the file is placed by control points, which are ignored; warp it to a grid first",
            );
            return Ok(None);
        }
    };
    let keys = GeoKeys::from_tags(tags);
    let marks_centres = keys.as_ref().is_some_and(GeoKeys::marks_centres);
    let mut geo = Georeference::new(origin, across, down, keys.map(Crs::Keys))?;
    if marks_centres {
        geo.origin = geo.point(-0.5, -0.5);
    }
    Ok(Some(geo))
}

pub fn to_tags(geo: &Georeference, observer: &mut dyn Observer) -> Vec<Tag> {
    let keys = geo.crs.as_ref().and_then(Crs::keys);
    if geo.crs.is_some() && keys.is_none() {
        observer.note(Note::new(
            NoteKind::Dropped,
            "the .prj file is not well-known text, so the GeoTIFF has no coordinate system",
        ));
    }
    let marks_centres = keys.as_ref().is_some_and(GeoKeys::marks_centres);
    let [x, y] = if marks_centres {
        geo.point(0.5, 0.5)
    } else {
        geo.origin
    };
    let ([a, d], [b, e]) = (geo.across, geo.down);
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
