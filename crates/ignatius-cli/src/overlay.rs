//! What a map and its sites add to any picture of it.

use ignatius::Cell;
use ignatius_draw::{MapFrame, Outlines, Overlay};
use ignatius_formats::{BurntLayer, Map, Site, TimeUnit};
use std::collections::HashMap;
use std::path::Path;

/// The map's links, its place, its unit of time and the shapes that were burnt into it.
pub fn of<'a>(map: &Map) -> Overlay<'a> {
    Overlay {
        links: map.links.clone(),
        frame: frame(map),
        unit: map.time_unit.map(TimeUnit::name),
        burnt: map.burnt.iter().map(outlines).collect(),
        ..Overlay::default()
    }
}

fn outlines(layer: &BurntLayer) -> Outlines {
    Outlines {
        name: layer.name.clone(),
        are_walls: layer.is_wall,
        lines: layer.lines.clone(),
    }
}

/// A cost, and after it any unit.
pub fn with_unit(cost: String, unit: Option<&str>) -> String {
    unit.map_or(cost.clone(), |unit| format!("{cost} {unit}"))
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

/// The file's folder is left out, as pictures get passed on. A pipe's name says nothing.
pub fn file_name(path: &Path) -> Option<String> {
    let name = path
        .file_name()
        .filter(|&name| name != "-" && path.is_file());
    name.map(|name| name.to_string_lossy().into_owned())
}

/// The `given` title, or else the `subject` and the file's `name`.
pub fn title(given: Option<&str>, subject: &str, name: Option<&str>) -> String {
    match (given, name) {
        (Some(title), _) => title.to_owned(),
        (None, Some(name)) => format!("{subject}: {name}"),
        (None, None) => subject.to_owned(),
    }
}

/// The cell nearest the middle of each site, and the names to write beside those unless they are many.
pub fn marks(sites: &[Site]) -> (Vec<Cell>, Vec<(Cell, String)>) {
    const MOST_LABELS: usize = 50;
    let middle = |Site { cells, .. }: &Site| {
        let mean = |of: fn(&Cell) -> usize| cells.iter().map(of).sum::<usize>() / cells.len();
        let (row, col) = (mean(|cell| cell.row), mean(|cell| cell.col));
        let gap = |cell: &&Cell| cell.row.abs_diff(row).pow(2) + cell.col.abs_diff(col).pow(2);
        *cells.iter().min_by_key(gap).expect("a site has a cell")
    };
    let marks: Vec<_> = sites.iter().map(middle).collect();
    let named = marks
        .iter()
        .zip(sites)
        .filter(|_| sites.len() <= MOST_LABELS);
    let labels = named
        .filter_map(|(&mark, site)| Some((mark, site.name()?.to_owned())))
        .collect();
    (marks, labels)
}

/// For each cell of a site that has several, that site's place in the list.
pub fn areas<'a>(sites: impl IntoIterator<Item = &'a Site>) -> HashMap<Cell, usize> {
    let areas = sites
        .into_iter()
        .filter(|site| site.cells.len() > 1)
        .enumerate();
    areas
        .flat_map(|(index, site)| site.cells.iter().map(move |&cell| (cell, index)))
        .collect()
}
