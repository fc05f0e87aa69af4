//! Reads sources, goals and the sites of a matrix from tables, GeoJSON and rasters of ids.

use crate::crs::gdal_commands;
use crate::error::{Error, Result, bail, ensure};
use crate::grids::sidecar::SideFiles;
use crate::grids::{esri, foreign, geotiff, npy, picture};
use crate::map::aligned_raster::Numbers;
use crate::places::place_to_cell::Locator;
use crate::places::site::{Entry, Placing, Site};
use crate::places::table::{Extra, Listing, Starts};
use crate::places::{geojson, snap};
use crate::raster::chunks::Area;
use crate::raster::weights::Weights;
use crate::text::line_reader::Lines;
use crate::text::number::Number;
use crate::{ErrorKind, Format, GridFile, Map, Note, NoteKind, Observer, Options, Place, Source};
use ignatius::{Cell, Cost};
use std::collections::{BTreeMap, HashMap};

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
            map.check_flat("GeoJSON")?;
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
                has_planes: map.planes().is_some(),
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
                    name: entry.name.take(),
                    stack: map.grid.stack(),
                });
            }
            if let Some(reach) = self.snap
                && entry.cells.iter().all(|&cell| !map.is_open(cell))
                && let Some((cell, distance)) = snap::nearest_open(map, &entry, reach)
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
            let convert = || gdal_commands::to_geojson(source.path(), None, map.geo.as_ref());
            let remedy = match &*extension {
                "shp" if matches!(SideFiles::of(source.path()).prj(), Ok(None)) => format!(
                    "it has no .prj file; if it is in the grid's system, convert it with{}",
                    gdal_commands::to_geojson_on_grid(source.path(), map.geo.as_ref())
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
            None => Options::default().max_cells.max(map.cells() as u64),
        },
        is_stack: map.planes().is_some() && matches!(format, Format::Geotiff | Format::Npy),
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
                    map.grid_row(rows.start + index / cols.len()),
                    cols.start + index % cols.len(),
                )
            };
            match ids.get(index).and_then(Number::weight) {
                None => has_nodata = true,
                Some(Number::Whole(0)) => {}
                Some(Number::Whole(id)) => patches.entry(id).or_default().push(cell()),
                Some(other) => bail!(
                    "cell {} holds {other}, but an id must be a whole number",
                    map.address(cell())
                ),
            }
        }
        Ok(())
    };
    match &layer.raster.weights {
        Numbers::Held(ids) => take(ids, [0..map.cells() / map.cols(), 0..map.cols()])?,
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
