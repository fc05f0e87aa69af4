//! Tells the fields of a table that are cells from those that are names.

use crate::Legend;
use crate::text::decimal::is_number;

/// What R, pandas, spreadsheets and people write for a cell with no value.
pub fn is_wall_word(field: &str) -> bool {
    ["#", "wall", "NA", "N/A", "#N/A", "null"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(field))
}

/// Whether `field` could be a cell, as opposed to a name.
pub fn is_value(field: &str, legend: &Legend) -> bool {
    is_number(field) || is_wall_word(field) || legend.named(field).is_some()
}
