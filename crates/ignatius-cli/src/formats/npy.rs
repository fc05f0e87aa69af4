//! NumPy's .npy files.

use super::lines::quoted;
use super::messages::Progress;
use super::sample::{Kind, Sample};
use super::source::Source;
use super::surface::{Pixel, Surface};
use super::weights::Weights;
use super::{Raster, Reading};
use anyhow::{Context, Result, bail, ensure};
use std::io::{Read, Write};

pub const MAGIC: &[u8] = b"\x93NUMPY";

struct Header {
    descr: String,
    fortran_order: bool,
    shape: Vec<usize>,
}

impl Header {
    fn read(reader: &mut impl Read) -> Result<Self> {
        let mut take = |count: u64| -> Result<Vec<u8>> {
            let mut bytes = Vec::new();
            reader.by_ref().take(count).read_to_end(&mut bytes)?;
            ensure!(
                bytes.len() as u64 == count,
                "the file ends inside its header"
            );
            Ok(bytes)
        };
        let start = take(8)?;
        ensure!(
            start.starts_with(MAGIC),
            "it does not start as a .npy file does"
        );
        let length = match start[6] {
            1 => take(2)?,
            2 | 3 => take(4)?,
            version => bail!("version {version} of the .npy format is not supported"),
        };
        let text = take(
            length
                .iter()
                .rev()
                .fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
        )?;
        let text = String::from_utf8_lossy(&text)
            .replace('"', "'")
            .replace(' ', "");
        ensure!(
            !text.contains("'descr':["),
            "it holds records with named fields, not numbers"
        );
        Self::parse(&text).context("its header is damaged")
    }

    /// Reads a Python dictionary that has had its spaces removed.
    fn parse(text: &str) -> Option<Self> {
        let after = |key| Some(text.split_once(key)?.1);
        let order = after("'fortran_order':")?;
        let sizes = after("'shape':(")?.split_once(')')?.0.split_terminator(',');
        (order.starts_with("True") || order.starts_with("False")).then_some(Self {
            descr: after("'descr':'")?.split_once('\'')?.0.to_owned(),
            fortran_order: order.starts_with("True"),
            // Python 2 wrote long integers as 3L.
            shape: sizes
                .map(|n| n.trim_end_matches('L').parse().ok())
                .collect::<Option<_>>()?,
        })
    }
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    let mut reader = source.into_reader();
    let Header {
        descr,
        fortran_order,
        mut shape,
    } = Header::read(&mut reader)?;
    // A single band or channel often keeps its axis.
    while shape.len() > 2
        && let Some(axis) = shape.iter().position(|&size| size == 1)
    {
        shape.remove(axis);
    }
    let [rows, cols] = shape[..] else {
        bail!("the array has the shape {shape:?}, but a grid has two dimensions");
    };
    let code = descr.trim_start_matches(['<', '>', '|', '=']);
    let kind = match code.get(..1) {
        Some("b" | "u") => Some(Kind::Unsigned),
        Some("i") => Some(Kind::Signed),
        Some("f") => Some(Kind::Float),
        _ => None,
    };
    let Some(sample) = kind.and_then(|kind| Sample::new(kind, code[1..].parse().ok()?)) else {
        let what = match code.get(..1) {
            Some("c") => "complex numbers",
            Some("f") => "long doubles, whose layout depends on the machine that wrote them",
            _ => "no numbers",
        };
        bail!(
            "the type {} holds {what}; save the array with .astype(float)",
            quoted(&descr)
        );
    };
    let swapped = descr.starts_with(if cfg!(target_endian = "little") {
        '>'
    } else {
        '<'
    });
    let legend = reading.legend.for_file(Some(sample), None);
    let legend = if code == "b1" {
        legend.for_booleans()
    } else {
        legend
    };

    let mut weights = Weights::for_shape(rows, cols, reading.max_cells)?.stored_as(sample);
    let cells = rows * cols;
    let progress = Progress::new("Reading", cells);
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
        pushed.with_context(|| match (weights.len(), fortran_order) {
            (at, false) => format!("cell {},{}", at / cols, at % cols),
            (at, true) => format!("cell {},{}", at % rows, at / rows),
        })?;
        progress.set(weights.len());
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

pub fn write<T: Pixel>(out: &mut dyn Write, surface: &Surface<T>) -> Result<()> {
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
        Ok(out.write_all(&bytes)?)
    })
}
