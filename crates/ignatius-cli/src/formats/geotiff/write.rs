//! Writes one band in uncompressed strips, which every reader takes and which cost no time.

use super::{NODATA_TAG, placement};
use crate::formats::surface::{Pixel, Surface};
use anyhow::Result;
use std::io::{Seek, Write};
use tiff_core::{Tag, TagValue};
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

const STRIP_BYTES: usize = 1 << 18;

pub fn write<T: Pixel>(out: &mut (impl Write + Seek), surface: &Surface<T>) -> Result<()> {
    let (rows, cols) = surface.shape();
    let strip_rows = (STRIP_BYTES / (cols * size_of::<T>())).clamp(1, rows);
    let image = ImageBuilder::new(cols.try_into()?, rows.try_into()?)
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
        .map(placement::to_tags)
        .unwrap_or_default();
    // The writer turns to BigTIFF by itself past 4 GB.
    let mut writer = TiffWriter::new(out, WriteOptions::auto())?;
    let image = writer.add_image(tags.into_iter().fold(image, ImageBuilder::tag))?;
    let mut strip = Vec::new();
    surface.each_row(|row, values| {
        strip.extend(values.iter().map(|value| value.or_nodata()));
        if (row + 1) % strip_rows == 0 || row + 1 == rows {
            writer.write_block(&image, row / strip_rows, &strip)?;
            strip.clear();
        }
        Ok(())
    })?;
    writer.finish()?;
    Ok(())
}
