//! Reads sources, goals and the sites of a matrix from tables, files of features and rasters of ids.

use crate::error::{Error, OrInvalid, Result, bail, ensure};
use crate::grids::{esri, geotiff, npy, picture};
use crate::map::aligned_raster::Numbers;
use crate::places::features::vector_file::{Feature, number_in};
use crate::places::features::{self, Listed};
use crate::places::place_to_cell::Locator;
use crate::places::site::{Entry, Placing, Site};
use crate::places::snap;
use crate::places::table::{Extra, Listing, Starts};
use crate::raster::chunks::Area;
use crate::raster::weights::Weights;
use crate::text::line_reader::Lines;
use crate::text::number::Number;
use crate::{ErrorKind, Format, GridFile, Map, Note, NoteKind, Observer, Options, Place, Source};
use ignatius::{Cell, Cost};
use ignatius_geo::{Footprint, columns};
use std::collections::{BTreeMap, HashMap};

impl Placing {
    /// Reads a table of places, GeoJSON, a shapefile, a GeoPackage, or a raster of ids on `map`'s grid.
    pub fn read(
        &self,
        source: Source,
        map: &Map,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Site>> {
        if let Some(format) = raster_format(&source)? {
            ensure!(!matches!(self.starts, Starts::Field(_)), ErrorKind::IdField => "a raster of ids has no fields");
            let entries = read_raster(source, format, map, observer)?;
            return self.settle(entries, true, map, observer);
        }
        let (id, mut entries) = (self.id_field.as_deref(), Vec::new());
        match features::open(source, map)? {
            Listed::Features(file) => features::read(
                file,
                &mut Locator::new(map, observer),
                |feature, locator| {
                    entries.push(self.entry_of(&feature, entries.is_empty(), locator)?);
                    Ok(())
                },
            )?,
            Listed::Text(lines) => {
                let listing = Listing {
                    prefixes: [""],
                    extra: Extra::Start(&self.starts),
                    id,
                    decimal: map.decimal,
                    has_planes: map.planes().is_some(),
                };
                let records = listing.read(lines, observer)?;
                let mut locator = Locator::new(map, observer);
                for record in records {
                    let at_line = |error: Error| error.at_line(record.line);
                    ensure!(id.is_none() || record.name.is_some(), line record.line, "its id is empty");
                    let entry = Entry::of_place(&mut locator, record.places[0]).map_err(at_line)?;
                    entries.push(Entry {
                        start: record.extra.map(Cost::from),
                        ..entry.named(record.name, at_line)
                    });
                }
            }
        }
        self.settle(entries, id.is_some(), map, observer)
    }

    /// Any note of an unused field is made once, of the feature that `is_first`.
    fn entry_of(&self, feature: &Feature, is_first: bool, locator: &mut Locator) -> Result<Entry> {
        let names = match self.id_field.is_some() || matches!(self.starts, Starts::Field(_)) {
            true => feature.needed_names()?,
            false => feature.names.unwrap_or_default(),
        };
        let name = match &self.id_field {
            Some(field) => {
                Some((feature.text)(columns::find(names, field)?)?.or_invalid("its id is empty")?)
            }
            // It serves only messages and pictures.
            None => columns::find_name(names).and_then(|field| (feature.text)(field).ok()?),
        };
        let mut unheard = Vec::new();
        let start = match self.starts.find(
            names,
            if is_first {
                locator.observer
            } else {
                &mut unheard
            },
        )? {
            Some(field) => (feature.text)(field)?.map(|text| number_in(&text, locator.map.decimal)),
            None => None,
        };
        let Footprint { cells, points } = locator.frame.footprint(&feature.parts)?;
        let fault = cells.is_empty().then(|| match feature.parts.is_empty() {
            true => "it has no geometry".to_owned(),
            false => format!(
                "it is outside the grid, which spans {}",
                locator.frame.extent()
            ),
        });
        let entry = Entry {
            name: None,
            start: (start
                .transpose()
                .map_err(|error| error.within("its start value"))?)
            .map(Cost::from),
            cells,
            points,
            fault: fault.map(|fault| Error::new(ErrorKind::Outside, fault)),
        };
        Ok(entry.named(name, |error| {
            error.within(format_args!("feature {}", feature.number))
        }))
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
                && let Some((cell, distance)) = snap::nearest_open(map, &entry, reach)?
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

/// The format of a file that is a raster.
fn raster_format(source: &Source) -> Result<Option<Format>> {
    let head = source.head();
    let start = || Lines::new(Source::new(std::io::Cursor::new(head.to_vec()))?);
    Ok(Some(match head {
        _ if geotiff::has_magic(head) => Format::Geotiff,
        _ if head.starts_with(npy::MAGIC) => Format::Npy,
        _ if picture::is_png(head) => Format::Png,
        _ if start().is_ok_and(|lines| lines.start_of(esri::is_header).is_some()) => Format::Asc,
        _ => return Ok(None),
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
