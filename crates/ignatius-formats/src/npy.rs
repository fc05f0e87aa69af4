//! NumPy's .npy files.

use crate::ErrorKind;
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::reading::{Raster, Reading};
use crate::sample::{Kind, Sample};
use crate::source::Source;
use crate::surface::{Pixel, Rows};
use crate::weights::Weights;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::io::{self, Read, Write};

pub const MAGIC: &[u8] = b"\x93NUMPY";

const DAMAGED: &str = "its header is damaged";

/// Reads the header at the front of `head`, and says how long it is.
///
/// npyz trusts the header's length, nesting and sizes, so those are bounded first.
fn read_header(head: &[u8]) -> Result<(NpyHeader, usize)> {
    ensure!(
        head.starts_with(MAGIC),
        "it does not start as a .npy file does"
    );
    let (start, length) = match head[MAGIC.len()..] {
        [1, _, low, high, ..] => (10, u16::from_le_bytes([low, high])),
        [2 | 3, _, low, high, 0, 0, ..] => (12, u16::from_le_bytes([low, high])),
        [version @ (0 | 4..), ..] => {
            bail!(ErrorKind::Unsupported => "version {version} of the .npy format is not supported")
        }
        _ => bail!("{DAMAGED}"),
    };
    let end = start + usize::from(length);
    let header = head
        .get(..end)
        .or_invalid("the file ends inside its header")?;
    let text = &header[start..];
    ensure!(
        !text.windows(2).any(|pair| pair == b"[("),
        ErrorKind::Unsupported => "it holds records with named fields, not numbers"
    );
    let brackets = text.iter().filter(|byte| b"([{".contains(byte)).count();
    let mut sizes = (text.split(|byte| !byte.is_ascii_digit()))
        .filter_map(|digits| str::from_utf8(digits).ok()?.parse::<f64>().ok());
    let product = sizes.try_fold(1.0, |product, size| {
        Some(product * size.max(1.0)).filter(|&product| product < 1e19)
    });
    ensure!(brackets <= 4 && product.is_some(), "{DAMAGED}");

    let mut header = header.to_vec();
    for at in start + 1..end {
        match (header[at - 1], header[at]) {
            // Python 2 wrote long integers as 3L.
            (b'0'..=b'9', b'L') => header[at] = b' ',
            (b'\'' | b'"', b'=') if cfg!(target_endian = "big") => header[at] = b'>',
            (b'\'' | b'"', b'=') => header[at] = b'<',
            _ => {}
        }
    }
    // The parser's own message is a picture of several lines.
    Ok((
        NpyHeader::from_reader(&header[..])
            .ok()
            .or_invalid(DAMAGED)?,
        end,
    ))
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    let (header, length) = read_header(source.head())?;
    let mut reader = source.into_reader();
    reader.read_exact(&mut vec![0; length])?;
    let fortran_order = header.order() == Order::Fortran;
    let size = |&size: &u64| usize::try_from(size).unwrap_or(usize::MAX);
    let mut shape: Vec<_> = header.shape().iter().map(size).collect();
    // A single band or channel often keeps its axis.
    while shape.len() > 2
        && let Some(axis) = shape.iter().position(|&size| size == 1)
    {
        shape.remove(axis);
    }
    let [rows, cols] = shape[..] else {
        bail!("the array has the shape {shape:?}, but a grid has two dimensions");
    };
    let DType::Plain(descr) = header.dtype() else {
        bail!("{DAMAGED}")
    };
    let kind = match descr.type_char() {
        TypeChar::Bool | TypeChar::Uint => Some(Kind::Unsigned),
        TypeChar::Int => Some(Kind::Signed),
        TypeChar::Float => Some(Kind::Float),
        _ => None,
    };
    let Some(sample) = kind.and_then(|kind| Sample::new(kind, descr.num_bytes()?)) else {
        let what = match descr.type_char() {
            TypeChar::Complex => "complex numbers",
            TypeChar::Float => "long doubles, whose layout depends on the machine that wrote them",
            _ => "no numbers",
        };
        bail!(
            ErrorKind::Unsupported =>
            "the type \"{descr}\" holds {what}; save the array with .astype(float)"
        );
    };
    let swapped = descr.endianness() != Endianness::of_machine();
    let legend = reading.options.legend.for_samples(sample);
    let legend = if descr.type_char() == TypeChar::Bool {
        legend.for_booleans()
    } else {
        legend
    };

    let mut weights = Weights::for_shape(rows, cols, reading.options.max_cells)?.stored_as(sample);
    let cells = rows * cols;
    let mut bytes = Vec::new();
    while weights.len() < cells {
        let wanted = (cells - weights.len()).min(1 << 16) * sample.size();
        bytes.clear();
        reader
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut bytes)?;
        let found = weights.len() + bytes.len() / sample.size();
        ensure!(
            bytes.len() == wanted,
            "the file ends after {found} of {cells} cells"
        );
        if swapped {
            bytes
                .chunks_exact_mut(sample.size())
                .for_each(<[u8]>::reverse);
        }
        let pushed = weights.extend(sample, &bytes, &legend);
        pushed.map_err(|error| match (weights.len(), fortran_order) {
            (at, false) => error.at_cell(at / cols, at % cols),
            (at, true) => error.at_cell(at % rows, at / rows),
        })?;
        reading.progress(weights.len(), Some(cells));
    }
    ensure!(
        reader.read(&mut [0])? == 0,
        "there is more data than {rows} rows by {cols} columns"
    );
    if fortran_order {
        weights.transpose(rows, cols);
    }
    Ok(Raster::new(weights, cols))
}

pub fn write<T: Pixel>(out: &mut dyn Write, surface: Rows<T>) -> io::Result<()> {
    let (rows, cols) = surface.shape();
    let header = format!(
        "{{'descr': '{}', 'fortran_order': False, 'shape': ({rows}, {cols}), }}",
        T::DESCR
    );
    // The data starts on a multiple of 64 bytes, after 10 bytes of preamble and a newline.
    let width = (header.len() + 11).next_multiple_of(64) - 11;
    out.write_all(MAGIC)?;
    out.write_all(&[1, 0])?;
    out.write_all(&(width as u16 + 1).to_le_bytes())?;
    writeln!(out, "{header:width$}")?;
    let mut bytes = Vec::new();
    surface.each_row(|_, row| {
        bytes.clear();
        row.iter().for_each(|value| value.push_le(&mut bytes));
        out.write_all(&bytes)
    })
}
