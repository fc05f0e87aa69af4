//! Lines, fields and numbers, for every reader of text.

pub mod decimal;
pub mod delimiter;
mod detect_delimiter;
pub mod line_reader;
pub mod notation;
pub mod number;
