//! A shapefile: shapes in its .shp, their places in that in its .shx, and their fields in its .dbf.

use super::dbf::Table;
use super::rings::polygons_of;
use super::vector_file::{Declared, Feature, Sink, VectorFile};
use crate::crs::Crs;
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::grids::sidecar::SideFiles;
use crate::text::line_reader::Lines;
use crate::{ErrorKind, Source};
use ignatius_geo::{Part, Point};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, ReadableShape, Shape};
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

pub const MAGIC: &[u8] = b"\0\0\x27\x0a";
/// The bytes before the first record of a .shp or a .shx.
const HEADER: u64 = 100;
/// A .prj or a .cpg is one line.
const LONGEST_TEXT: u64 = 1 << 16;
const NO_TABLE: &str = "it has no .dbf file, which holds the fields of a shapefile";

pub struct Shapefile {
    path: PathBuf,
    /// Its name among those of an archive.
    layer: Option<String>,
    shapes: BufReader<File>,
    /// Of the .shp.
    bytes: u64,
    index: Option<BufReader<File>>,
    table: Option<Table>,
    system: Option<Crs>,
}

impl Shapefile {
    pub fn beside(path: &Path, side: &SideFiles) -> Result<Self> {
        Self::new(path, None, |extension| {
            let found = match extension {
                "shp" => Some(path.to_owned()),
                _ => side.with_extension(extension),
            };
            Ok(found.map(File::open).transpose()?)
        })
    }

    /// `part` opens the file that has an extension, if there is one.
    pub fn new(
        path: &Path,
        layer: Option<String>,
        part: impl Fn(&str) -> Result<Option<File>>,
    ) -> Result<Self> {
        let within =
            |extension| move |error: crate::Error| error.within(format_args!("its .{extension}"));
        let part = |extension| part(extension).map_err(within(extension));
        let text = |extension| {
            let read = |file: File| Lines::new(Source::new(file.take(LONGEST_TEXT))?)?.into_text();
            part(extension)?
                .map(read)
                .transpose()
                .map_err(within(extension))
        };
        let (shapes, bytes) = past_header(part("shp")?.or_invalid("it has no .shp file")?)?;
        let index = part("shx")?
            .map(past_header)
            .transpose()
            .map_err(within("shx"))?;
        let encoding = text("cpg")?;
        let table = part("dbf")?.map(|file| Table::new(file, encoding.as_deref()));
        Ok(Self {
            path: path.to_owned(),
            layer,
            shapes,
            bytes,
            index: index.map(|(index, _)| index),
            table: table.transpose().map_err(within("dbf"))?,
            system: text("prj")?.and_then(|text| Crs::from_text(&text)),
        })
    }

    /// Reads the next shape's bytes, and tells whether there is one. `at` is where the last one ended.
    ///
    /// An editor appends a shape that has grown, and leaves the old one where it was. So where there is an
    /// index, that alone says which shapes there are.
    fn next_record(&mut self, at: &mut u64, record: &mut Vec<u8>) -> Result<bool> {
        let start = match &mut self.index {
            Some(index) => match two_counts(index) {
                Some([start, _]) => start,
                None => return Ok(false),
            },
            None if *at >= self.bytes => return Ok(false),
            None => *at,
        };
        self.shapes.seek_relative(start as i64 - *at as i64)?;
        let size = two_counts(&mut self.shapes).map(|[_, size]| size);
        let size = size.filter(|size| start >= HEADER && start + 8 + size <= self.bytes);
        let size =
            size.or_invalid("it lies beyond the end of the .shp, which is cut short or damaged")?;
        record.clear();
        (record.try_reserve(size as usize)).map_err(ignatius::Error::from)?;
        self.shapes.by_ref().take(size).read_to_end(record)?;
        *at = start + 8 + size;
        Ok(true)
    }
}

/// Two big-endian counts of 16-bit words, as counts of bytes.
fn two_counts(file: &mut impl Read) -> Option<[u64; 2]> {
    let mut counts = [[0; 4]; 2];
    file.read_exact(counts.as_flattened_mut()).ok()?;
    Some(counts.map(|count| 2 * u64::from(u32::from_be_bytes(count))))
}

/// A .shp or a .shx at its first record, and its length as its header gives it.
fn past_header(mut file: File) -> Result<(BufReader<File>, u64)> {
    let mut header = [0; HEADER as usize];
    let is_whole = file.read_exact(&mut header).is_ok();
    ensure!(
        is_whole && header.starts_with(MAGIC),
        "it does not start as a shapefile does"
    );
    let [stated, _] = two_counts(&mut &header[24..]).expect("it is in the header");
    let actual = file.seek(SeekFrom::End(0))?;
    ensure!(
        stated <= actual,
        "it is cut short: its header gives {stated} bytes, and it has {actual}"
    );
    file.seek(SeekFrom::Start(HEADER))?;
    Ok((BufReader::with_capacity(1 << 16, file), stated))
}

impl VectorFile for Shapefile {
    fn declared(&self) -> Declared {
        let missing = Declared::Missing(
            "it has no .prj file, which names the coordinate system of a shapefile",
        );
        self.system.clone().map_or(missing, Declared::System)
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn layer(&self) -> Option<&str> {
        self.layer.as_deref()
    }

    fn lack(&self) -> Option<&'static str> {
        self.table
            .is_none()
            .then_some("a shapefile has no .dbf file, so its shapes have no names or other fields")
    }

    fn each(&mut self, take: Sink) -> Result<()> {
        let (mut at, mut record, mut read, mut count) = (HEADER, Vec::new(), 0, 0);
        loop {
            let number = count + 1;
            match self.next_record(&mut at, &mut record) {
                Ok(true) => count = number,
                Ok(false) => break,
                Err(fault) => return take(number, Err(fault)),
            }
            read += record.len() as u64;
            ensure!(
                read <= self.bytes,
                "its .shx is damaged: it lists some shapes several times"
            );
            let is_deleted = match &mut self.table {
                Some(table) if number > table.records => continue,
                Some(table) => !table.advance()?,
                None => false,
            };
            if is_deleted {
                continue;
            }
            let table = self.table.as_ref();
            let text = |field| table.map_or(Ok(None), |table| table.text(field));
            let feature = parts_of(&record).map(|parts| Feature {
                number,
                parts,
                names: table.map(|table| &table.names[..]).ok_or(NO_TABLE),
                text: &text,
            });
            take(number, feature)?;
        }
        if let Some(Table { records, .. }) = self.table {
            ensure!(
                records == count,
                "it has {count} shapes, but its .dbf has {records} records"
            );
        }
        Ok(())
    }
}

fn parts_of(record: &[u8]) -> Result<Vec<Part>> {
    fn xy(point: &impl HasXY) -> Point {
        [point.x(), point.y()]
    }
    fn points(points: &[impl HasXY]) -> Vec<Part> {
        points.iter().map(|point| Part::Point(xy(point))).collect()
    }
    fn lines(lines: &[Vec<impl HasXY>]) -> Vec<Part> {
        lines
            .iter()
            .map(|line| Part::Line(line.iter().map(xy).collect()))
            .collect()
    }
    fn polygons(rings: &[PolygonRing<impl HasXY>]) -> Vec<Part> {
        polygons_of(
            rings
                .iter()
                .map(|ring| ring.points().iter().map(xy).collect())
                .collect(),
        )
    }
    if record.is_empty() {
        return Ok(Vec::new());
    }
    let size = i32::try_from(record.len()).or_invalid("its shape is too large")?;
    Ok(
        match Shape::read_from(&mut Cursor::new(record), size).or_invalid("its shape is damaged")? {
            Shape::NullShape => Vec::new(),
            Shape::Point(point) => points(&[point]),
            Shape::PointM(point) => points(&[point]),
            Shape::PointZ(point) => points(&[point]),
            Shape::Multipoint(shape) => points(shape.points()),
            Shape::MultipointM(shape) => points(shape.points()),
            Shape::MultipointZ(shape) => points(shape.points()),
            Shape::Polyline(shape) => lines(shape.parts()),
            Shape::PolylineM(shape) => lines(shape.parts()),
            Shape::PolylineZ(shape) => lines(shape.parts()),
            Shape::Polygon(shape) => polygons(shape.rings()),
            Shape::PolygonM(shape) => polygons(shape.rings()),
            Shape::PolygonZ(shape) => polygons(shape.rings()),
            Shape::Multipatch(_) => {
                bail!(ErrorKind::Unsupported => "it is a multipatch, the surface of a solid; only points, lines and polygons are read")
            }
        },
    )
}
