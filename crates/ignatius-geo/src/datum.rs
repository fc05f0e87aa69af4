//! What a change of datum leaves uncertain.

use crate::frame::Frame;
use crate::remark::{Remark, Result, Topic, ensure};
use ignatius::{Cell, Ellipsoid};

/// Old datums lie up to this many metres from WGS 84.
const LARGEST_SHIFT: f64 = 1000.0;

/// How well places can be carried from one datum to another, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum DatumShift {
    /// They are the same.
    Exact,
    /// One is a modern datum, which drifts with its continent and is taken to be WGS 84.
    Modern,
    /// To about so many metres.
    Within(f64),
    /// By one shift for a whole country.
    Regional,
    /// The shift is not known.
    Unknown,
}

impl DatumShift {
    /// Between WGS 84 and a datum of which only the ellipsoid is known.
    pub fn by_ellipsoid(Ellipsoid { radius, flattening }: Ellipsoid) -> Self {
        let earth = Ellipsoid::WGS84;
        if flattening == 0.0 {
            // On a sphere, as for MODIS, latitudes are WGS 84's by convention.
            Self::Exact
        } else if (radius - earth.radius).abs() < 0.5
            && (flattening - earth.flattening).abs() < 1e-7
        {
            Self::Modern
        } else {
            Self::Unknown
        }
    }

    /// A note for places that are converted to or from the system of a raster. It refuses a shift
    /// that is not known, unless the cells are so large that none could matter.
    pub fn note(self, frame: &Frame) -> Result<Option<Remark>> {
        let how = match self {
            Self::Exact => return Ok(None),
            Self::Modern => {
                ", which is taken to be WGS 84, so places may be off by about 2 m".to_owned()
            }
            Self::Within(metres) => format!(", so places may be off by about {metres} m"),
            Self::Regional => ", by one shift for its whole area and no grid of corrections, so \
                places may be off by a few metres, or by tens far from its middle"
                .to_owned(),
            Self::Unknown => {
                let cell = frame.cell_metres(Cell::new(frame.rows / 2, frame.cols / 2));
                ensure!(
                    cell.is_some_and(|cell| cell.height.max(cell.width) >= LARGEST_SHIFT),
                    UnknownDatum,
                    "the shift between the two datums is not known, so converted places would be off by \
                     hundreds of metres"
                );
                ", whose shift is not known, so places may be off by hundreds of metres, which is \
                 less than a cell"
                    .to_owned()
            }
        };
        let message = format_args!("coordinates are converted to or from another datum{how}");
        Ok(Some(Remark::new(Topic::Datum, message)))
    }
}
