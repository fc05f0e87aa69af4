//! NumPy's .npy files.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::raster::chunks::{Area, Chunks};
use crate::raster::reading::{Raster, Reading};
use crate::raster::sample::{Kind, Sample};
use crate::raster::scratch::Scratch;
use crate::raster::weights::{Weights, check_shape, transpose};
use crate::raster::windows::{Cells, Windows};
use crate::source::Source;
use crate::{ErrorKind, Legend};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::fs::File;
use std::io::Read;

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

/// What the header says.
struct Layout {
    /// The header's own bytes.
    length: usize,
    shape: [usize; 2],
    fortran_order: bool,
    sample: Sample,
    swapped: bool,
    legend: Legend,
}

fn layout(source: &Source, reading: &Reading) -> Result<Layout> {
    let (header, length) = read_header(source.head())?;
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
    check_shape(rows, cols, reading.options.max_cells)?;
    Ok(Layout {
        length,
        shape: [rows, cols],
        fortran_order,
        sample,
        swapped,
        legend,
    })
}

/// `file` is the one that `source` has begun to read.
pub fn read_large(source: &Source, file: File, reading: &Reading) -> Result<Raster<Windows>> {
    /// The samples of a row that are read at once, when all are wanted.
    const PIECE: usize = 1 << 14;
    let Layout {
        length,
        shape: shape @ [rows, cols],
        fortran_order,
        sample,
        swapped,
        legend,
    } = layout(source, reading)?;
    let (stored, size) = (file.metadata()?.len() - length as u64, sample.size());
    let (cells, found) = ((rows * cols) as u64, stored / size as u64);
    ensure!(
        found >= cells,
        "the file ends after {found} of {cells} cells"
    );
    ensure!(
        stored == cells * size as u64,
        "there is more data than {rows} rows by {cols} columns"
    );
    let as_stored = if fortran_order { [cols, rows] } else { shape };
    let chunks = Chunks {
        file: Scratch::new(file, "").into(),
        shape: as_stored,
        chunk: as_stored,
        size,
        is_swapped: swapped,
        is_padded: false,
        places: vec![Some(length as u64).into()],
    };
    let read = move |[rows, cols]: &Area| {
        let stored = |area| chunks.read(&area, |_| unreachable!("the chunk has a place"));
        let bytes = match fortran_order {
            false => stored([rows.clone(), cols.clone()])?,
            true => transposed(&stored([cols.clone(), rows.clone()])?, size, rows.len()),
        };
        Ok(Cells {
            bytes,
            missing: None,
        })
    };
    let piece = [(PIECE / as_stored[1]).max(1), PIECE];
    let windows = Windows {
        shape,
        piece: if fortran_order {
            [piece[1], piece[0]]
        } else {
            piece
        },
        decoding_bytes: 0,
        sample,
        legend,
        read: Box::new(read),
    };
    Ok(Raster::new(windows, cols))
}

/// Puts samples of a `size` that are in columns of so many `rows` into row order.
fn transposed(by_column: &[u8], size: usize, rows: usize) -> Vec<u8> {
    fn turn<const SIZE: usize>(by_column: &[u8], rows: usize) -> Vec<u8> {
        let by_column = by_column.as_chunks::<SIZE>().0;
        let mut by_row = by_column.to_vec();
        transpose(by_column, &mut by_row, rows);
        by_row.into_flattened()
    }
    match size {
        1 => turn::<1>(by_column, rows),
        2 => turn::<2>(by_column, rows),
        4 => turn::<4>(by_column, rows),
        _ => turn::<8>(by_column, rows),
    }
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    let Layout {
        length,
        shape: [rows, cols],
        fortran_order,
        sample,
        swapped,
        legend,
    } = layout(&source, reading)?;
    if let Some(path) = source.path().filter(|_| !fortran_order) {
        let windows = read_large(&source, File::open(path)?, reading)?.weights;
        return Ok(Raster::new(windows.read_whole(reading)?, cols));
    }
    let mut reader = source.into_reader();
    reader.read_exact(&mut vec![0; length])?;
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
        weights.transpose(rows);
    }
    Ok(Raster::new(weights, cols))
}
