//! Warns where a cell's size in map units is not its size on the ground.

use super::Georeference;
use crate::NoteKind;
use crate::reading::Reading;

const METRES_A_DEGREE: f64 = 111_195.0;

impl Georeference {
    pub(crate) fn warn_of_distortion(&self, rows: usize, cols: usize, reading: &Reading) {
        let (height, width) = self.cell_size();
        let [longitude, latitude] = self.point(rows as f64 / 2.0, cols as f64 / 2.0);
        let verdict = match &self.crs {
            Some(crs) => crs.is_geographic().then_some("are"),
            None => (height < 0.1 && longitude.abs() <= 360.0 && latitude.abs() <= 90.0)
                .then_some("seem to be"),
        };
        if let Some(verdict) = verdict {
            let shrink = latitude.to_radians().cos();
            let metres = Some((height * METRES_A_DEGREE, width * METRES_A_DEGREE * shrink));
            reading.note(NoteKind::Distorted { metres }, format_args!(
                "the cells {verdict} in degrees, so distances will be off: at latitude {latitude:.1} a \
                 degree east is {:.0}% of a degree north, but both count alike. Reproject the raster \
                 to metres",
                shrink * 100.0,
            ));
        }
        if self.is_sheared() {
            reading.note(
                NoteKind::Distorted { metres: None },
                "the cells are sheared, so diagonal steps are priced as if they were rectangles",
            );
        }
    }
}
