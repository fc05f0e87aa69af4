//! Warns where a cell's size in map units is not its size on the ground.

use super::wkt::Node;
use super::{Crs, Georeference};
use crate::{Note, NoteKind, Observer};

/// On a sphere of the Earth's mean radius.
const METRES_A_DEGREE: f64 = 111_195.0;
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;

/// A share of the distances that is worth a word.
const NOTABLE: f64 = 0.02;

impl Georeference {
    pub(crate) fn warn_of_distortion(&self, rows: usize, cols: usize, observer: &mut dyn Observer) {
        let (rows, cols) = (rows as f64, cols as f64);
        // The centres of the corner cells, which unlike the edge are never on a pole.
        let mut ys = [
            (0.5, 0.5),
            (0.5, cols - 0.5),
            (rows - 0.5, 0.5),
            (rows - 0.5, cols - 0.5),
        ]
        .map(|(row, col)| self.point(row, col)[1]);
        ys.sort_by(f64::total_cmp);
        let span = [ys[0], ys[3]];
        let found = self
            .in_degrees(span, rows, cols)
            .or_else(|| self.on_mercator(span));
        if let Some((metres, message)) = found {
            observer.note(Note::new(NoteKind::Distorted { metres }, message));
        }
        if self.is_sheared() {
            observer.note(Note::new(
                NoteKind::Distorted { metres: None },
                "the cells are sheared, so diagonal steps are priced as if they were rectangles",
            ));
        }
    }

    /// A cell's metres and a warning, for cells in degrees whose y runs over `span`.
    fn in_degrees(
        &self,
        span: [f64; 2],
        rows: f64,
        cols: f64,
    ) -> Option<(Option<(f64, f64)>, String)> {
        let unit = self.crs.as_ref().map_or(1.0, Crs::degrees_a_unit);
        let (height, width) = self.cell_size();
        let [south, north] = span.map(|y| y * unit);
        let is_on_globe = -90.5 <= south && north <= 90.5;
        let verdict = match &self.crs {
            Some(crs) => crs.is_geographic().then_some("are")?,
            None => self.seems_in_degrees(rows, cols).then_some("seem to be")?,
        };
        let lead = format!("the cells {verdict} in degrees, so distances will be off");
        if !is_on_globe {
            return Some((
                None,
                format!(
                    "{lead}; but the grid reaches past a pole, so its coordinate system may be wrong"
                ),
            ));
        }
        let shrink = |latitude: f64| latitude.clamp(-89.99, 89.99).to_radians().cos();
        let middle = (south + north) / 2.0;
        let most = shrink(south.max(0.0).min(north));
        let least = shrink(south).min(shrink(north));
        let spread = match most - least > NOTABLE * most {
            true => format!(
                ". Across the grid that runs from {:.0}% to {:.0}%, so no one cell size is right",
                least * 100.0,
                most * 100.0
            ),
            false => String::new(),
        };
        let metres = METRES_A_DEGREE * unit;
        Some((
            Some((height * metres, width * metres * shrink(middle))),
            format!(
                "{lead}: at latitude {middle:.1}, its middle, a degree east is {:.0}% of a degree north, \
                 but both count alike{spread}. Reproject the raster to metres",
                shrink(middle) * 100.0
            ),
        ))
    }

    /// Likewise for Mercator's projection, which stretches distances away from the equator.
    fn on_mercator(&self, span: [f64; 2]) -> Option<(Option<(f64, f64)>, String)> {
        let system = self.crs.as_ref()?.projected()?;
        let method = system.find(&["PROJECTION", "METHOD"])?.name();
        if !method.contains("mercator")
            || method.contains("transverse")
            || method.contains("oblique")
        {
            return None;
        }
        let parameter = |word: &str| {
            system
                .parameters()
                .find(|found| found.name().contains(word))
                .and_then(Node::value)
        };
        let at_equator = parameter("scale factor").unwrap_or(1.0)
            * parameter("parallel").unwrap_or(0.0).to_radians().cos();
        let unit = system.child(&["UNIT"]).and_then(Node::value).unwrap_or(1.0);
        let equator = parameter("false northing").unwrap_or(0.0);
        let stretch =
            |y: f64| at_equator * ((y - equator) * unit / (EQUATORIAL_RADIUS * at_equator)).cosh();

        let [south, north] = span;
        let (least, most) = (
            stretch(equator.max(south).min(north)),
            stretch(south).max(stretch(north)),
        );
        if !most.is_finite() || least > 1.0 - NOTABLE && most < 1.0 + NOTABLE {
            return None;
        }
        let middle = stretch((south + north) / 2.0);
        let times = match most - least > NOTABLE * most {
            true => format!("{least:.2} to {most:.2}"),
            false => format!("{middle:.2}"),
        };
        let (height, width) = self.cell_size();
        Some((
            Some((height * unit / middle, width * unit / middle)),
            format!(
                "the grid is in a Mercator projection, such as Web Mercator, so its distances are {times} times \
                 those on the ground. Reproject the raster to a local system such as UTM"
            ),
        ))
    }
}
