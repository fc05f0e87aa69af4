//! Writes NumPy's .npy files.

use crate::Map;
use crate::grids::npy::MAGIC;
use crate::write::rows::{Pixel, Rows, le_bytes};
use std::io::{self, Write};

pub fn write_header<T: Pixel>(out: &mut dyn Write, map: &Map) -> io::Result<()> {
    let (rows, cols) = (map.rows(), map.cols());
    let planes = map
        .planes()
        .map_or(String::new(), |planes| format!("{planes}, "));
    let header = format!(
        "{{'descr': '{}', 'fortran_order': False, 'shape': ({planes}{rows}, {cols}), }}",
        T::DESCR
    );
    // The data starts on a multiple of 64 bytes, after 10 bytes of preamble and a newline.
    let width = (header.len() + 11).next_multiple_of(64) - 11;
    out.write_all(MAGIC)?;
    out.write_all(&[1, 0])?;
    out.write_all(&(width as u16 + 1).to_le_bytes())?;
    writeln!(out, "{header:width$}")
}

pub fn write<T: Pixel>(out: &mut dyn Write, surface: Rows<T>) -> io::Result<()> {
    write_header::<T>(out, surface.map)?;
    surface.each_strip(
        |_, values| Ok(values),
        |_, mut values| out.write_all(le_bytes(&mut values)),
    )
}
