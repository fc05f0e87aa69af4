//! The size of the cells of a stack, and its unit.

use ignatius_geo::units::metres_in;

/// As a file states it.
#[derive(Clone, Debug, PartialEq)]
pub struct Spacing {
    /// The distance between planes, between rows and between columns.
    pub sizes: [f64; 3],
    /// As the file spells it.
    pub unit: Option<String>,
}

/// The metres in a unit of length, among which are those of microscopes.
pub fn metres_in_unit(unit: &str) -> Option<f64> {
    match unit {
        // ImageJ writes the Greek letter as an escape.
        "micron" | "microns" | "um" | "µm" | "μm" | "\\u00B5m" | "\\u00b5m" => Some(1e-6),
        "nm" => Some(1e-9),
        "mm" => Some(1e-3),
        "cm" => Some(1e-2),
        "inch" => Some(0.0254),
        _ => metres_in(unit),
    }
}
