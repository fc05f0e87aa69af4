//! Writes a stack as ImageJ does: a page of one strip for each plane, and the size of the cells in the
//! first page's tags. ImageJ takes the planes to follow each other with no gap, and reads no tiles.

use crate::Map;
use crate::grids::geotiff::{DESCRIPTION_TAG, X_RESOLUTION_TAG, Y_RESOLUTION_TAG};
use crate::in_order::in_order;
use crate::write::geotiff::{as_io, quick_level};
use crate::write::rows::{Pixel, Rows, le_bytes};
use std::io::{self, Seek, Write};
use tiff_core::{Compression, Tag, TagValue};
use tiff_writer::compress::compress_with_level;
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

const RESOLUTION_UNIT_TAG: u16 = 296;
const NO_UNIT: u16 = 1;

pub fn write<T: Pixel>(
    out: impl Write + Seek,
    surface: Rows<T>,
    is_compressed: bool,
) -> io::Result<()> {
    let Rows {
        map,
        fill,
        observer,
    } = surface;
    let (planes, rows, cols) = (map.planes().unwrap_or(1), map.rows(), map.cols());
    let compression = if is_compressed {
        Compression::Deflate
    } else {
        Compression::None
    };
    let mut writer = TiffWriter::new(out, WriteOptions::auto()).map_err(as_io)?;
    let (mut first_tags, mut pages) = (tags(map, planes)?, Vec::new());
    for _ in 0..planes {
        let page = ImageBuilder::new(cols as u32, rows as u32).sample_type::<T>();
        let page = page.strips(rows as u32).compression(compression);
        pages.push(
            writer
                .add_image(first_tags.drain(..).fold(page, ImageBuilder::tag))
                .map_err(as_io)?,
        );
    }
    let encode = |plane: usize| {
        let mut values: Vec<T> = bytemuck::zeroed_vec(rows * cols);
        for (row, line) in (plane * rows..).zip(values.chunks_mut(cols)) {
            fill(map.grid_row(row), line)?;
        }
        let bytes = match le_bytes(&mut values) {
            bytes if is_compressed => {
                compress_with_level(bytes, compression, Some(quick_level::<T>()), 0)
                    .map_err(as_io)?
            }
            bytes => bytes.to_vec(),
        };
        io::Result::Ok((plane, bytes))
    };
    in_order(0..planes, encode, |encoded| {
        let (plane, bytes) = encoded?;
        observer.progress(plane, Some(planes));
        writer
            .write_block_raw(&pages[plane], 0, &bytes)
            .map_err(as_io)
    })?;
    writer.finish().map(drop).map_err(as_io)
}

/// They hold the input's spacing, unless the cells were given another size.
fn tags(map: &Map, planes: usize) -> io::Result<Vec<Tag>> {
    let stated = map
        .spacing
        .as_ref()
        .filter(|_| map.ground.asked.cell_size.is_none());
    let [depth, height, width] = stated.map_or(map.cell_sizes(), |spacing| spacing.sizes);
    let mut description =
        format!("ImageJ=1.11a\nimages={planes}\nslices={planes}\nspacing={depth}\nloop=false\n");
    if let Some(unit) = stated.and_then(|spacing| spacing.unit.as_deref()) {
        let escaped = unit.encode_utf16().map(|code| match u8::try_from(code) {
            Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
            _ => format!("\\u{code:04X}"),
        });
        description += &format!("unit={}\n", String::from_iter(escaped));
    }
    let resolution = |size: f64| match fraction(size) {
        Some([length, cells]) => Ok(TagValue::Rational(vec![[cells, length]])),
        None => Err(io::Error::other(format!(
            "a TIFF cannot hold a cell size of {size:e}"
        ))),
    };
    Ok(vec![
        Tag::new(DESCRIPTION_TAG, TagValue::Ascii(description)),
        Tag::new(X_RESOLUTION_TAG, resolution(width)?),
        Tag::new(Y_RESOLUTION_TAG, resolution(height)?),
        Tag::new(RESOLUTION_UNIT_TAG, TagValue::Short(vec![NO_UNIT])),
    ])
}

/// The numerator and the denominator of the last continued fraction of `value` that fits in 32 bits.
fn fraction(value: f64) -> Option<[u32; 2]> {
    let (mut before, mut last, mut rest) = ([0.0, 1.0], [1.0, 0.0], value);
    while last[0] / last[1] != value {
        let next = [0, 1].map(|part| rest.floor() * last[part] + before[part]);
        if !next.iter().all(|&part| part <= f64::from(u32::MAX)) {
            break;
        }
        (before, last, rest) = (last, next, rest.fract().recip());
    }
    (!last.contains(&0.0)).then(|| last.map(|part| part as u32))
}
