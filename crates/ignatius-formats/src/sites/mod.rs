//! Sources, goals and the sites of a matrix: from tables, GeoJSON and rasters of ids.

mod geojson;

pub use geojson::read_line;

use crate::error::{Error, Result, bail, ensure};
use crate::large::chunks::Area;
use crate::layer::Numbers;
use crate::lines::{Lines, quoted};
use crate::listing::{Extra, Listing, Starts};
use crate::locator::Locator;
use crate::number::Number;
use crate::routes::At;
use crate::side::SideFiles;
use crate::weights::Weights;
use crate::{ErrorKind, Format, GridFile, Map, Note, NoteKind, Observer, Options, Place, Source};
use crate::{esri, foreign, geotiff, npy, picture, remedy};
use ignatius::{Cell, Cost};
use ignatius_geo::{Position, Snapper};
use std::collections::{BTreeMap, HashMap};

/// A place of one cell or of many, such as a clinic or a habitat patch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Its place in the list, from 0. Sites that were skipped keep their numbers.
    pub number: usize,
    /// Its id as the file has it, if ids were asked for or the file is a raster.
    pub id: Option<String>,
    /// Its cells, of which there is at least one. Some or all may be walls.
    pub cells: Vec<Cell>,
    /// The start value of each cell, or nothing if none was given.
    pub starts: Vec<Cost>,
    /// What a message calls it: its id, or what else the file names it.
    name: Option<String>,
}

impl Site {
    /// Its id, or else its number.
    pub fn label(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.number.to_string())
    }

    /// Its id if that is a whole number, such as `7`, `007` or `7.0`.
    pub fn whole_id(&self) -> Option<i64> {
        let id = self.id.as_deref()?;
        id.strip_suffix(".0").unwrap_or(id).parse().ok()
    }

    /// Whether all its cells are walls.
    pub fn is_walled(&self, map: &Map) -> bool {
        self.cells.iter().all(|&cell| !map.is_open(cell))
    }
}

/// Its name in quotes, if it has one, and its first cell.
impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{} at ", quoted(name))?;
        }
        At(self.cells[0]).fmt(f)
    }
}

/// How to find sites on a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Placing {
    /// The column or the property that holds ids. Entries that share an id are one site.
    pub id_field: Option<String>,
    /// Where the file has the sites' start values.
    pub starts: Starts,
    /// Moves a site that has no open cell to the nearest one within this distance, which is in the
    /// unit that steps are measured in.
    pub snap: Option<f64>,
    /// Leaves out what is outside the grid, with a warning, in place of an error.
    pub skip_outside: bool,
}

/// A line of a table, a feature, or the cells of a raster that have one id.
struct Entry {
    name: Option<String>,
    start: Option<Cost>,
    /// Those that are on the grid.
    cells: Vec<Cell>,
    /// The points that it consists of, exactly, if it is no line or area.
    points: Vec<Position>,
    /// Where it is in its file, and what is wrong, if it has no cells.
    fault: Option<Error>,
}

impl Entry {
    fn of_place(locator: &mut Locator, place: Place) -> Result<Self> {
        let (position, mut fault) = match locator.position(place) {
            Ok(position) => (Some(position), None),
            Err(error) if error.kind() == ErrorKind::Outside => (None, Some(error)),
            Err(error) => return Err(error),
        };
        let cell = position.and_then(|position| locator.frame.cell_at(position));
        if cell.is_none() {
            fault.get_or_insert_with(|| locator.outside(place));
        }
        let (cells, points) = match place {
            Place::Symbol(symbol) => (locator.map.marked(symbol)?.to_vec(), Vec::new()),
            _ => (Vec::from_iter(cell), Vec::from_iter(position)),
        };
        Ok(Self {
            name: None,
            start: None,
            cells,
            points,
            fault,
        })
    }

    /// Says which entry is meant by its fault.
    fn named(mut self, name: Option<String>, locate: impl FnOnce(Error) -> Error) -> Self {
        self.fault = self.fault.map(|fault| match &name {
            Some(name) => locate(fault.within(quoted(name))),
            None => locate(fault),
        });
        Self { name, ..self }
    }
}

impl Placing {
    /// Reads a table of places, GeoJSON, or a raster of ids on `map`'s grid.
    pub fn read(
        &self,
        source: Source,
        map: &Map,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Site>> {
        if let Some(format) = raster_format(&source, map)? {
            ensure!(!matches!(self.starts, Starts::Field(_)), ErrorKind::IdField => "a raster of ids has no fields");
            let entries = read_raster(source, format, map, observer)?;
            return self.settle(entries, true, map, observer);
        }
        let path = source.path().map(std::path::Path::to_owned);
        let lines = Lines::new(source)?;
        let id = self.id_field.as_deref();
        let first = lines.preview().next();
        let entries = if first.is_some_and(|line| line.text.trim_start().starts_with(['{', '\x1e']))
        {
            geojson::read(
                &lines.into_text()?,
                path.as_deref(),
                self,
                &mut Locator::new(map, observer),
            )?
        } else {
            let listing = Listing {
                prefixes: [""],
                extra: Extra::Start(&self.starts),
                id,
                decimal: map.decimal,
            };
            let records = listing.read(lines, observer)?;
            let mut locator = Locator::new(map, observer);
            let mut entries = Vec::new();
            for record in records {
                let at_line = |error: Error| error.at_line(record.line);
                ensure!(id.is_none() || record.name.is_some(), line record.line, "its id is empty");
                let entry = Entry::of_place(&mut locator, record.places[0]).map_err(at_line)?;
                entries.push(Entry {
                    start: record.extra.map(Cost::from),
                    ..entry.named(record.name, at_line)
                });
            }
            entries
        };
        self.settle(entries, id.is_some(), map, observer)
    }

    /// A site for each place that is not skipped, with its start value.
    pub fn place(
        &self,
        places: &[(Place, Option<Cost>)],
        map: &Map,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Site>> {
        let mut locator = Locator::new(map, observer);
        let entry = |&(place, start)| {
            Ok(Entry {
                start,
                ..Entry::of_place(&mut locator, place)?
            })
        };
        let entries = places.iter().map(entry).collect::<Result<_>>()?;
        self.settle(entries, false, map, observer)
    }

    /// Snaps, skips or refuses what has no open cell, and joins the entries that share an id.
    fn settle(
        &self,
        entries: Vec<Entry>,
        has_ids: bool,
        map: &Map,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Site>> {
        let (mut sites, mut numbers) = (Vec::<Site>::new(), HashMap::new());
        let (mut outside, mut moves) = (Vec::new(), Vec::new());
        let mut snapper = Snapper {
            rows: map.rows(),
            cols: map.cols(),
            rules: map.grid.rules(),
            lengths: map.ground.lengths.as_ref(),
            is_open: &mut |cell| map.is_open(cell),
        };
        for mut entry in entries {
            let id = entry.name.clone().filter(|_| has_ids);
            let number = id
                .clone()
                .map_or(sites.len(), |id| *numbers.entry(id).or_insert(sites.len()));
            if number == sites.len() {
                let (cells, starts) = Default::default();
                sites.push(Site {
                    number,
                    id,
                    cells,
                    starts,
                    name: entry.name,
                });
            }
            if let Some(reach) = self.snap
                && entry.cells.iter().all(|&cell| !map.is_open(cell))
                && let Some((cell, distance)) =
                    snapper.nearest_open(&entry.points, &entry.cells, reach)
            {
                entry.cells = vec![cell];
                moves.push((distance, number));
            }
            outside.extend(entry.fault.filter(|_| entry.cells.is_empty()));
            let site = &mut sites[number];
            if entry.start.is_some() || !site.starts.is_empty() {
                site.starts.resize(site.cells.len(), 0.into());
                site.starts
                    .extend(entry.cells.iter().map(|_| entry.start.unwrap_or(0.into())));
            }
            match site.cells.is_empty() {
                true => site.cells = entry.cells,
                false => site.cells.extend(entry.cells),
            }
        }
        if let Some(first) = outside.first() {
            let more = match outside.len() - 1 {
                0 => String::new(),
                others => format!(", like {others} more"),
            };
            if !self.skip_outside {
                return Err(outside.swap_remove(0).retold(ErrorKind::SiteOutside, more));
            }
            observer.note(Note::new(
                NoteKind::Dropped,
                format_args!("skipped {first}{more}"),
            ));
        }
        if let Some(&(distance, number)) = moves.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            let distance = format!("{distance:.3e}").parse().unwrap_or(distance);
            let message = format_args!(
                "snapped {} to open cells; the farthest moved {distance}, and is {}",
                moves.len(),
                sites[number]
            );
            observer.note(Note::new(NoteKind::Reading, message));
        }
        sites.retain(|site| !site.cells.is_empty());
        Ok(sites)
    }
}

/// The format of a file that is a raster. Other files that are not text are refused.
fn raster_format(source: &Source, map: &Map) -> Result<Option<Format>> {
    let head = source.head();
    let start = || Lines::new(Source::new(std::io::Cursor::new(head.to_vec()))?);
    Ok(Some(match head {
        _ if geotiff::has_magic(head) => Format::Geotiff,
        _ if head.starts_with(npy::MAGIC) => Format::Npy,
        _ if picture::is_png(head) => Format::Png,
        _ if start()?.start_of(esri::is_header).is_some() => Format::Asc,
        _ => {
            let extension = source.extension();
            let convert = || remedy::to_geojson(source.path(), None, map.geo.as_ref());
            let remedy = match &*extension {
                "shp" if matches!(SideFiles::of(source.path()).prj(), Ok(None)) => format!(
                    "it has no .prj file; if it is in the grid's system, convert it with{}",
                    remedy::to_geojson_on_grid(source.path(), map.geo.as_ref())
                ),
                "shp" | "fgb" | "parquet" => format!("convert it with{}", convert()),
                "gpx" => format!(
                    "convert its waypoints, or in their place its routes or tracks, with{} waypoints",
                    convert()
                ),
                "gpkg" | "kml" | "kmz" | "gml" => {
                    format!(
                        "convert it with this line, followed by a layer's name if it has several:{}",
                        convert()
                    )
                }
                "dbf" | "shx" => "name the .shp that it goes with".to_owned(),
                "xlsx" | "xls" | "ods" => "save it as CSV".to_owned(),
                _ => String::new(),
            };
            ensure!(remedy.is_empty(), ErrorKind::Unsupported => "a .{extension} file is not read; {remedy}");
            return foreign::check_signature(head).map(|()| None);
        }
    }))
}

/// An entry for each id above zero, from the lowest.
fn read_raster(
    source: Source,
    format: Format,
    map: &Map,
    observer: &mut dyn Observer,
) -> Result<Vec<Entry>> {
    let options = Options {
        format: Some(format),
        max_cells: match map.large {
            Some(_) => u64::MAX,
            None => Options::default()
                .max_cells
                .max((map.rows() * map.cols()) as u64),
        },
        ..Options::default()
    };
    let file = GridFile::open(source, options, observer)?;
    let layer = match &map.large {
        Some(large) => file.read_large_layer(&large.scratch, observer),
        None => file.read_layer(observer),
    }?;
    layer.check_on(map, "-r near")?;
    let (mut patches, mut has_nodata, mut has_zero) =
        (BTreeMap::<u64, Vec<Cell>>::new(), false, false);
    let mut take = |ids: &Weights, [rows, cols]: Area| {
        has_zero |= ids.has_zero();
        for index in 0..ids.len() {
            let cell = || {
                Cell::new(
                    rows.start + index / cols.len(),
                    cols.start + index % cols.len(),
                )
            };
            match ids.get(index).and_then(Number::weight) {
                None => has_nodata = true,
                Some(Number::Whole(0)) => {}
                Some(Number::Whole(id)) => patches.entry(id).or_default().push(cell()),
                Some(other) => bail!(
                    "cell {} holds {other}, but an id must be a whole number",
                    At(cell())
                ),
            }
        }
        Ok(())
    };
    match &layer.raster.weights {
        Numbers::Held(ids) => take(ids, [0..map.rows(), 0..map.cols()])?,
        Numbers::InFile((windows, _), _) => {
            for area in windows.pieces() {
                observer.progress(area[0].start, Some(map.rows()));
                take(&windows.area(area.clone())?, area)?;
            }
            patches.values_mut().for_each(|cells| cells.sort_unstable());
        }
    }
    ensure!(!patches.is_empty(), "it has no id above 0");
    if has_nodata && has_zero {
        observer.note(Note::new(
            NoteKind::Reading,
            "cells of 0 are in no site, as are those with no data",
        ));
    }
    let entry = |(id, cells): (u64, _)| Entry {
        name: Some(id.to_string()),
        start: None,
        cells,
        points: Vec::new(),
        fault: None,
    };
    Ok(patches.into_iter().map(entry).collect())
}
