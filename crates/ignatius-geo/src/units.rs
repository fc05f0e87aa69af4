//! The units of heights and speeds, by the names that files and people give them.

use crate::remark::{Remark, Result, ensure, quoted};

/// The metres in a unit of length, by the names that GDAL's drivers and the CF conventions give it.
pub fn metres_in(unit: &str) -> Option<f64> {
    Some(
        match &*unit.trim().to_lowercase().replace(['_', '-'], " ") {
            "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
            "ft" | "foot" | "feet" | "international foot" | "international feet" => 0.3048,
            "us ft" | "ftus" | "foot us" | "us foot" | "us feet" | "us survey foot"
            | "us survey feet" => 1200.0 / 3937.0,
            "dm" | "decimetre" | "decimetres" | "decimeter" | "decimeters" => 0.1,
            "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => 0.01,
            "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 0.001,
            "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1000.0,
            "yd" | "yard" | "yards" => 0.9144,
            "fathom" | "fathoms" => 1.8288,
            _ => return None,
        },
    )
}

/// [`metres_in`] a unit that the user gave.
pub fn parse_length_unit(unit: &str) -> Result<f64> {
    metres_in(unit).ok_or_else(|| {
        Remark::invalid(format_args!(
            "{} is none of m, ft, us-ft, dm, cm, mm and km",
            quoted(unit)
        ))
    })
}

/// Whether an axis of a labelled array, by its name and its `units` attribute, is in degrees.
pub fn is_in_degrees(name: &str, unit: Option<&str>) -> bool {
    match unit {
        Some(unit) => unit.to_lowercase().starts_with("deg"),
        None => matches!(
            &*name.to_lowercase(),
            "lat" | "latitude" | "lon" | "long" | "longitude"
        ),
    }
}

/// A unit of speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed {
    /// The seconds that a metre takes at a speed of 1.
    seconds_a_metre: f64,
    /// The seconds in the unit of time that weights are in.
    time_unit: f64,
}

impl Speed {
    /// From `km/h`, `mph`, `m/s` or `knots`.
    pub fn parse(unit: &str) -> Result<Self> {
        let seconds_a_metre = match &*unit.trim().to_lowercase() {
            "km/h" | "kmh" | "kph" => 3.6,
            "mph" => 3600.0 / 1609.344,
            "m/s" => 1.0,
            "knots" | "kn" | "kt" => 3600.0 / 1852.0,
            _ => {
                let message = format_args!("{} is none of km/h, mph, m/s and knots", quoted(unit));
                return Err(Remark::invalid(message));
            }
        };
        Ok(Self {
            seconds_a_metre,
            time_unit: 1.0,
        })
    }

    pub(crate) fn with_times_in(self, time_unit: f64) -> Self {
        Self { time_unit, ..self }
    }

    /// Refuses a column of speeds whose `name`, such as `speed_mph`, states another unit.
    pub fn check_column(self, name: &str) -> Result<()> {
        for word in name.split(|symbol: char| !symbol.is_alphabetic() && symbol != '/') {
            ensure!(
                Self::parse(word)
                    .ok()
                    .is_none_or(|stated| stated.seconds_a_metre == self.seconds_a_metre),
                Invalid,
                "the column {} is in {word}, so give that as the unit of the speeds",
                quoted(name)
            );
        }
        Ok(())
    }

    /// The weight of ground that is crossed at a `speed`, in time a metre. Where that is not a
    /// finite number above 0 it is NaN, which is a wall.
    #[inline]
    pub fn weight(self, speed: f64) -> f64 {
        match speed > 0.0 && speed < f64::INFINITY {
            true => self.seconds_a_metre / self.time_unit / speed,
            false => f64::NAN,
        }
    }
}
