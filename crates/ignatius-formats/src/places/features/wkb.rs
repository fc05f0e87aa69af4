//! The geometry of a GeoPackage's feature: a short header, and then well-known binary (WKB).

use crate::ErrorKind;
use crate::error::{OrInvalid, Result, ensure};
use geozero::GeomProcessor;
use geozero::error::{GeozeroError, Result as Step};
use ignatius_geo::{Part, Point};

/// The most collections that may lie one inside another. The reader calls itself for each.
const DEEPEST: usize = 32;

pub fn parts_of(blob: &[u8]) -> Result<Vec<Part>> {
    const DAMAGED: &str = "its geometry is damaged";
    /// The bytes of the envelope, by its code in the header's flags.
    const ENVELOPES: [usize; 5] = [0, 32, 48, 48, 64];
    // geozero would read the WKB in the header's byte order, though it has one of its own.
    let wkb = match blob {
        [b'G', b'P', _, flags, _, _, _, _, rest @ ..] => {
            (ENVELOPES.get(usize::from(flags >> 1 & 7))).and_then(|&envelope| rest.get(envelope..))
        }
        _ => None,
    };
    let mut collector = Collector::default();
    let read = geozero::wkb::process_wkb_geom(&mut wkb.or_invalid(DAMAGED)?, &mut collector);
    ensure!(
        !collector.has_arcs,
        ErrorKind::Unsupported => "it has arcs, which are not read; ogr2ogr -nlt CONVERT_TO_LINEAR makes lines of them"
    );
    read.or_invalid(DAMAGED)?;
    Ok(collector.parts)
}

/// Curved kinds of geometry are taken too, as long as all their pieces are straight.
#[derive(Default)]
struct Collector {
    parts: Vec<Part>,
    /// The line or the ring that is being read.
    line: Option<Vec<Point>>,
    /// The rings so far of the polygon that is being read.
    rings: Option<Vec<Vec<Point>>>,
    /// The line is a chain of several.
    is_compound: bool,
    depth: usize,
    has_arcs: bool,
}

impl Collector {
    fn end_line(&mut self) -> Step<()> {
        match (
            self.line.take().filter(|line| !line.is_empty()),
            &mut self.rings,
        ) {
            (Some(ring), Some(rings)) => rings.push(ring),
            (line, _) => self.parts.extend(line.map(Part::Line)),
        }
        Ok(())
    }
}

impl GeomProcessor for Collector {
    fn xy(&mut self, x: f64, y: f64, _: usize) -> Step<()> {
        match &mut self.line {
            Some(line) => line.push([x, y]),
            // An empty point is written as one with no numbers.
            None => self
                .parts
                .extend((!x.is_nan()).then_some(Part::Point([x, y]))),
        }
        Ok(())
    }

    fn empty_point(&mut self, _: usize) -> Step<()> {
        Ok(())
    }

    fn linestring_begin(&mut self, _: bool, _: usize, _: usize) -> Step<()> {
        self.line.get_or_insert_default();
        Ok(())
    }

    fn linestring_end(&mut self, _: bool, _: usize) -> Step<()> {
        if self.is_compound {
            Ok(())
        } else {
            self.end_line()
        }
    }

    fn compoundcurve_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.is_compound = true;
        Ok(())
    }

    fn compoundcurve_end(&mut self, _: usize) -> Step<()> {
        self.is_compound = false;
        self.end_line()
    }

    fn circularstring_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.has_arcs = true;
        Err(GeozeroError::GeometryFormat)
    }

    fn polygon_begin(&mut self, _: bool, _: usize, _: usize) -> Step<()> {
        self.rings = Some(Vec::new());
        Ok(())
    }

    fn polygon_end(&mut self, _: bool, _: usize) -> Step<()> {
        let rings = self.rings.take().filter(|rings| !rings.is_empty());
        self.parts.extend(rings.map(Part::Polygon));
        Ok(())
    }

    fn curvepolygon_begin(&mut self, size: usize, index: usize) -> Step<()> {
        self.polygon_begin(true, size, index)
    }

    fn curvepolygon_end(&mut self, index: usize) -> Step<()> {
        self.polygon_end(true, index)
    }

    fn triangle_begin(&mut self, is_tagged: bool, size: usize, index: usize) -> Step<()> {
        self.polygon_begin(is_tagged, size, index)
    }

    fn triangle_end(&mut self, is_tagged: bool, index: usize) -> Step<()> {
        self.polygon_end(is_tagged, index)
    }

    fn geometrycollection_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.depth += 1;
        match self.depth > DEEPEST {
            true => Err(GeozeroError::Geometry(
                "collections are nested too deeply".to_owned(),
            )),
            false => Ok(()),
        }
    }

    fn geometrycollection_end(&mut self, _: usize) -> Step<()> {
        self.depth -= 1;
        Ok(())
    }
}
