//! NumPy's .npy files.

use crate::error::{Error, OrInvalid, Result, bail, ensure};
use crate::raster::chunks::{Area, Chunks};
use crate::raster::planes;
use crate::raster::reading::{Raster, Reading};
use crate::raster::sample::{Kind, Sample};
use crate::raster::scratch::Scratch;
use crate::raster::shape::{check_shape, transpose};
use crate::raster::weights::Weights;
use crate::raster::windows::{Cells, Extent, Windows};
use crate::source::Source;
use crate::{ErrorKind, Legend, Setting};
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
    /// That of a flat grid, or of each plane.
    shape: [usize; 2],
    planes: Option<usize>,
    fortran_order: bool,
    sample: Sample,
    swapped: bool,
    legend: Legend,
}

impl Layout {
    /// The rows of all the planes, and the columns.
    fn listed_shape(&self) -> [usize; 2] {
        [self.planes.unwrap_or(1) * self.shape[0], self.shape[1]]
    }

    fn excess(&self) -> String {
        let planes = self
            .planes
            .map_or(String::new(), |planes| format!("{planes} planes of "));
        let [rows, cols] = self.shape;
        format!("there is more data than {planes}{rows} rows by {cols} columns")
    }

    /// Names the cell that is at an `index` in the file.
    fn locate(&self, error: Error, index: usize) -> Error {
        let [rows, cols] = self.shape;
        match (self.planes, self.fortran_order) {
            (None, false) => error.at_cell(index / cols, index % cols),
            (None, true) => error.at_cell(index % rows, index / rows),
            (Some(_), false) => error.at_stacked_cell(index, self.shape),
            (Some(planes), true) => {
                let (plane, row, col) =
                    (index % planes, index / planes % rows, index / planes / rows);
                error.at_stacked_cell((plane * rows + row) * cols + col, self.shape)
            }
        }
    }
}

/// The planes of an array of this shape, if it has any, and its rows and columns.
fn axes(mut shape: Vec<usize>, is_stack: bool) -> Result<(Option<usize>, [usize; 2])> {
    // A single band or channel often keeps its axis.
    while shape.len() > 2 + usize::from(is_stack)
        && let Some(axis) = shape.iter().position(|&size| size == 1)
    {
        shape.remove(axis);
    }
    match shape[..] {
        [_, _] if is_stack => bail!(
            ErrorKind::Misapplied(Setting::Stack) => "the array has the shape {shape:?}, so it has no planes"
        ),
        [rows, cols] => Ok((None, [rows, cols])),
        [_, _, channels @ 2..=4] if !is_stack => bail!(
            ErrorKind::Planes { stack: true, band: false, frame: false, page: false } =>
            "the array has the shape {shape:?}, so it may be a picture with {channels} channels, \
             of which you would save one, as array[..., 0]"
        ),
        [planes, rows, cols] => Ok((Some(planes), [rows, cols])),
        _ => bail!(
            "the array has the shape {shape:?}, but a grid has two dimensions, or with planes three"
        ),
    }
}

fn layout(source: &Source, reading: &Reading) -> Result<Layout> {
    let (header, length) = read_header(source.head())?;
    let fortran_order = header.order() == Order::Fortran;
    let size = |&size: &u64| usize::try_from(size).unwrap_or(usize::MAX);
    let shape = header.shape().iter().map(size).collect();
    let (planes, [rows, cols]) = axes(shape, reading.options.is_stack)?;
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
    match planes {
        Some(count) => planes::check_size([count, rows, cols], reading)?,
        None => check_shape(rows, cols, reading.options.max_cells)?,
    }
    Ok(Layout {
        length,
        shape: [rows, cols],
        planes,
        fortran_order,
        sample,
        swapped,
        legend,
    })
}

/// `file` is the one that `source` has begun to read.
pub fn read_large(source: &Source, file: File, reading: &Reading) -> Result<Raster<Windows>> {
    let layout = layout(source, reading)?;
    planes::refuse_windows(layout.planes.is_some())?;
    Ok(Raster::new(windows(&layout, file)?, layout.shape[1]))
}

pub fn extent(source: &Source, file: File, reading: &Reading) -> Result<Extent> {
    let layout = layout(source, reading)?;
    Ok(Extent {
        is_stack: layout.planes.is_some(),
        ..windows(&layout, file)?.extent()
    })
}

/// The planes of a stack in C's order lie one below the other.
fn windows(layout: &Layout, file: File) -> Result<Windows> {
    /// The samples of a row that are read at once, when all are wanted.
    const PIECE: usize = 1 << 14;
    let Layout {
        length,
        fortran_order,
        sample,
        swapped,
        ..
    } = *layout;
    let shape @ [rows, cols] = layout.listed_shape();
    let (stored, size) = (file.metadata()?.len() - length as u64, sample.size());
    let (cells, found) = ((rows * cols) as u64, stored / size as u64);
    ensure!(
        found >= cells,
        "the file ends after {found} of {cells} cells"
    );
    ensure!(stored == cells * size as u64, "{}", layout.excess());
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
    Ok(Windows {
        shape,
        piece: if fortran_order {
            [piece[1], piece[0]]
        } else {
            piece
        },
        decoding_bytes: 0,
        sample,
        legend: layout.legend.clone(),
        read: Box::new(read),
    })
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
    let layout = layout(&source, reading)?;
    let [rows, cols] = layout.shape;
    if let Some(count) = layout.planes {
        planes::note_size([count, rows, cols], reading);
    }
    let weights = match source.path().filter(|_| !layout.fortran_order) {
        Some(path) => {
            let read = windows(&layout, File::open(path)?)?.read_whole(reading);
            match read {
                // Only reading in order names a cell by its plane.
                Err(error) if layout.planes.and(error.cell()).is_some() => {
                    read_in_order(source, &layout, reading)
                }
                read => read,
            }
        }
        None => read_in_order(source, &layout, reading),
    };
    Ok(Raster {
        planes: layout.planes,
        ..Raster::new(weights?, cols)
    })
}

fn read_in_order(source: Source, layout: &Layout, reading: &Reading) -> Result<Weights> {
    let Layout {
        length,
        sample,
        swapped,
        ..
    } = *layout;
    let [rows, cols] = layout.listed_shape();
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
        let pushed = weights.extend(sample, &bytes, &layout.legend);
        pushed.map_err(|error| layout.locate(error, weights.len()))?;
        reading.progress(weights.len(), Some(cells));
    }
    ensure!(reader.read(&mut [0])? == 0, "{}", layout.excess());
    match layout.planes {
        _ if !layout.fortran_order => {}
        Some(planes) => weights.reverse_axes([planes, layout.shape[0], cols]),
        None => weights.transpose(rows),
    }
    Ok(weights)
}
