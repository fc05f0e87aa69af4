//! What a map adds to any picture of it.

use ignatius_draw::{MapFrame, Overlay};
use ignatius_formats::Map;

/// The map's links and its place.
pub fn of<'a>(map: &Map) -> Overlay<'a> {
    Overlay {
        links: map.links.clone(),
        frame: frame(map),
        ..Overlay::default()
    }
}

fn frame(map: &Map) -> Option<MapFrame> {
    /// A share of a cell's width that is worth a word beside the scale bar.
    const NOTABLE: f64 = 0.02;
    let (geo, rows, cols) = (map.geo.as_ref()?, map.grid.rows(), map.grid.cols());
    let ([left, top], [right, bottom]) = (geo.point(0.0, 0.0), geo.point(rows as f64, cols as f64));
    let is_upright = geo.point(0.0, 1.0)[1] == top && geo.point(1.0, 0.0)[0] == left;
    let metres = map.cell_metres(rows / 2);
    let differs = |row| {
        let sizes = map.cell_metres(row).zip(metres);
        sizes.is_some_and(|(own, middle)| (own.1 / middle.1 - 1.0).abs() > NOTABLE)
    };
    Some(MapFrame {
        edges: is_upright.then_some([[left, right], [top, bottom]]),
        is_in_degrees: map.is_in_degrees(),
        cell: metres.unwrap_or(geo.cell_size()),
        is_in_metres: metres.is_some(),
        scale_varies: differs(0) || differs(rows - 1),
    })
}
