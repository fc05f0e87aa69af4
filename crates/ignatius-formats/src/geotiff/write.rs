//! Writes one band in uncompressed strips, which every reader takes and which cost no time.

use super::{NODATA_TAG, placement};
use crate::surface::{Pixel, Rows};
use std::io::{self, Seek, Write};
use tiff_core::{Tag, TagValue};
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

const STRIP_BYTES: usize = 1 << 18;

pub fn write<T: Pixel>(out: impl Write + Seek, surface: Rows<T>) -> io::Result<()> {
    let (rows, cols) = surface.shape();
    let strip_rows = (STRIP_BYTES / (cols * size_of::<T>())).clamp(1, rows);
    let image = ImageBuilder::new(cols as u32, rows as u32)
        .sample_type::<T>()
        .strips(strip_rows as u32)
        .tag(Tag::new(
            NODATA_TAG,
            TagValue::Ascii(format!("{:?}", T::NODATA)),
        ));
    let tags = surface
        .map
        .geo
        .as_ref()
        .map(|geo| placement::to_tags(geo, surface.observer))
        .unwrap_or_default();
    // The writer turns to BigTIFF by itself past 4 GB.
    let mut writer = TiffWriter::new(out, WriteOptions::auto()).map_err(as_io)?;
    let image = writer
        .add_image(tags.into_iter().fold(image, ImageBuilder::tag))
        .map_err(as_io)?;
    let mut strip = Vec::new();
    surface.each_row(|row, values| {
        strip.extend(values.iter().map(|value| value.or_nodata()));
        if (row + 1) % strip_rows == 0 || row + 1 == rows {
            writer
                .write_block(&image, row / strip_rows, &strip)
                .map_err(as_io)?;
            strip.clear();
        }
        Ok(())
    })?;
    writer.finish().map_err(as_io)?;
    Ok(())
}

fn as_io(error: tiff_writer::Error) -> io::Error {
    match error {
        tiff_writer::Error::Io(error) => error,
        error => io::Error::other(error),
    }
}
