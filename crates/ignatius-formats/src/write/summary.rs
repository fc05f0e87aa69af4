//! Sums a raster, such as one of people, over the catchments of a field, and writes the table of that.

use crate::crs::Conversion;
use crate::error::{Result, ensure};
use crate::in_order::in_order;
use crate::map::aligned_raster::Numbers;
use crate::raster::chunks::Area;
use crate::raster::weights::Weights;
use crate::write::cost_rows::{FieldRows, NO_SOURCE};
use crate::write::table::{as_io, as_text};
use crate::{ErrorKind, Layer, Map, Observer};
use ignatius::Cell;
use ignatius_geo::{Point, Remark, Spread, Summary, Zone};
use std::io::{self, Write};

/// A thread takes about so many amounts at a time, counting each part of a cell that is cut.
const AMOUNTS_A_JOB: usize = 1 << 16;

/// A raster to be summed, which may be on another grid than a map, and in another system.
pub struct Amounts {
    layer: Layer,
    spread: Spread,
    conversion: Conversion,
}

impl Amounts {
    /// Fails unless it is known where the `layer` lies on the `map`.
    pub fn new(layer: Layer, map: &Map, observer: &mut dyn Observer) -> Result<Self> {
        ensure!(
            layer.raster.planes.or(map.planes()).is_none(),
            ErrorKind::Unsupported => "only a flat raster can be summed, over a flat grid"
        );
        let (frame, (rows, cols)) = (map.frame_or_picture(), layer.shape());
        let Some((own, geo)) = layer.raster.geo.as_ref().zip(map.geo.as_ref()) else {
            layer.check_on(map, "-r near").map_err(|_| {
                let message =
                    "it has another size than the grid, and one of the two has no map coordinates";
                crate::Error::new(ErrorKind::OtherGrid, message)
            })?;
            return Ok(Self {
                layer,
                spread: Spread::in_place(frame),
                conversion: Conversion::NONE,
            });
        };
        let own_frame = own.frame(rows, cols);
        let [there, back] = match (&own.crs, &geo.crs) {
            (Some(from), Some(to)) => [
                Conversion::new(from, to)?.checked(&frame, observer)?,
                Conversion::new(to, from)?,
            ],
            (None, None) => [Conversion::NONE, Conversion::NONE],
            _ => {
                Spread::check_unnamed(&own_frame, &frame)?;
                [Conversion::NONE, Conversion::NONE]
            }
        };
        let spread = Spread::new(own_frame, frame, &converter(&there), &converter(&back))?;
        Ok(Self {
            layer,
            spread,
            conversion: there,
        })
    }

    /// Adds each amount to its zone of a `summary`, on the threads of rayon's current pool. `catchments` has
    /// the number of that of each of the field's sources.
    pub fn sum(
        &self,
        field: &dyn FieldRows,
        catchments: &[usize],
        mut summary: Summary,
        observer: &mut dyn Observer,
    ) -> Result<Summary> {
        let ((rows, cols), zones) = (self.layer.shape(), summary.clone());
        let pieces = match &self.layer.raster.weights {
            Numbers::InFile((windows, _), _) => Vec::from_iter(windows.pieces()),
            Numbers::Held(_) => {
                let height = AMOUNTS_A_JOB.div_ceil(cols);
                (0..rows)
                    .step_by(height)
                    .map(|top| [top..rows.min(top + height), 0..cols])
                    .collect()
            }
        };
        let mut void = None;
        let work = |area: Area| {
            let mut tally = Tally {
                field,
                catchments,
                zones: &zones,
                waiting: Vec::new(),
                sums: Vec::new(),
            };
            Ok((
                area[0].end,
                self.spread_area(&area, &mut tally)?,
                tally.sums,
            ))
        };
        in_order(pieces.into_iter(), work, |done: Result<_>| {
            let (done, note, sums) = done?;
            sums.into_iter()
                .for_each(|(zone, amount)| summary.add(zone, amount));
            void = void.take().or(note);
            observer.progress(done, Some(rows));
            Ok::<_, crate::Error>(())
        })?;
        void.into_iter()
            .chain(summary.note())
            .for_each(|note| observer.note(note.into()));
        Ok(summary)
    }

    fn spread_area(&self, area @ [rows, cols]: &Area, tally: &mut Tally) -> Result<Option<Remark>> {
        let read;
        let (numbers, first): (&Weights, _) = match &self.layer.raster.weights {
            Numbers::Held(numbers) => (numbers, rows.start * cols.len()),
            Numbers::InFile((windows, _), _) => {
                read = windows.area(area.clone())?;
                (&read, 0)
            }
        };
        let (mut void, mut failure) = (None, Ok(()));
        for (line, row) in rows.clone().enumerate() {
            let start = first + line * cols.len();
            let stored = numbers.floats_in(start..start + cols.len(), |number| number)?;
            let note = self.spread.rectangle(
                (Cell::new(row, cols.start), cols.len()),
                (&stored, self.layer.raster.scaling),
                &converter(&self.conversion),
                |cell, amount| {
                    if failure.is_ok() {
                        failure = tally.take(cell, amount);
                    }
                },
            )?;
            void = void.or(note);
        }
        failure.and_then(|()| tally.flush())?;
        Ok(void)
    }
}

fn converter(conversion: &Conversion) -> impl Fn(&mut [Point]) -> ignatius_geo::Result<()> {
    |points| {
        points
            .iter_mut()
            .for_each(|point| *point = conversion.apply_or_nan(*point));
        Ok(())
    }
}

/// Finds the zones of amounts, a row of the field at a time.
struct Tally<'a> {
    field: &'a dyn FieldRows,
    catchments: &'a [usize],
    zones: &'a Summary,
    waiting: Vec<(Cell, f64)>,
    /// Amounts that follow each other in one zone are added up.
    sums: Vec<(Zone, f64)>,
}

impl Tally<'_> {
    #[inline]
    fn take(&mut self, cell: Option<Cell>, amount: f64) -> io::Result<()> {
        match cell {
            Some(cell) => self.waiting.push((cell, amount)),
            None => add(&mut self.sums, Zone::OUTSIDE, amount),
        }
        if self.waiting.len() < AMOUNTS_A_JOB {
            Ok(())
        } else {
            self.flush()
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.waiting.sort_by_key(|(cell, _)| cell.row);
        let (mut costs, mut sources) = (Vec::new(), Vec::new());
        for run in self.waiting.chunk_by(|a, b| a.0.row == b.0.row) {
            let (first, last) = (run.iter()).fold((usize::MAX, 0), |(first, last), (cell, _)| {
                (cell.col.min(first), cell.col.max(last))
            });
            costs.resize(last + 1 - first, 0.0);
            sources.resize(last + 1 - first, 0);
            self.field.costs(run[0].0.row, first, &mut costs)?;
            self.field.sources(run[0].0.row, first, &mut sources)?;
            for &(Cell { col, .. }, amount) in run {
                let zone = match sources[col - first] {
                    NO_SOURCE => Zone::UNREACHED,
                    source => self
                        .zones
                        .zone(self.catchments[source as usize], costs[col - first]),
                };
                add(&mut self.sums, zone, amount);
            }
        }
        self.waiting.clear();
        Ok(())
    }
}

#[inline]
fn add(sums: &mut Vec<(Zone, f64)>, zone: Zone, amount: f64) {
    match sums.last_mut() {
        Some(last) if last.0 == zone => last.1 += amount,
        _ => sums.push((zone, amount)),
    }
}

/// Writes a table with the columns `id,within,sum`, given the `ids` of the catchments.
pub fn write_summary(out: impl Write, summary: &Summary, ids: &[String]) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["id", "within", "sum"]).map_err(as_io)?;
    for (catchment, within, sum) in summary.rows() {
        let id = catchment
            .map(|catchment| as_text(&ids[catchment]))
            .unwrap_or_default();
        (table.write_record([&*id, &within.to_string(), &sum.to_string()])).map_err(as_io)?;
    }
    table.flush()
}
