//! PNG output.

use super::figure::{self, Detail};
use super::ground::Bitmap;
use super::raster::Raster;
use super::scene::Scene;
use png::{ColorType, Compression, Encoder, EncodingError};
use std::io::{self, Result, Write};

/// Two pixels a point stay sharp on a projector and in print.
const DETAIL: Detail = Detail {
    density: 2.0,
    points: 300_000,
    captions: false,
};

pub fn write(scene: &Scene, out: impl Write) -> Result<()> {
    let (size, shapes) = figure::still(scene, DETAIL)?;
    let mut raster = Raster::new(size, DETAIL.density);
    raster.paint(&shapes);

    let mut encoder = Encoder::new(out, raster.width() as u32, raster.height() as u32);
    encoder.set_color(ColorType::Rgb);
    let colours: Vec<_> = raster
        .pixels()
        .iter()
        .map(|&[red, green, blue, _]| [red, green, blue])
        .collect();
    finish(encoder, colours.as_flattened())
}

/// A bitmap as a PNG file, with each pixel repeated `zoom` times across and down.
pub fn encode(bitmap: &Bitmap, zoom: [usize; 2]) -> Result<Vec<u8>> {
    let (width, height) = (bitmap.width * zoom[0], bitmap.height * zoom[1]);
    let row =
        |y: usize| (0..width).map(move |x| bitmap.pixels[y / zoom[1] * bitmap.width + x / zoom[0]]);
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(bitmap.palette.as_flattened());
    finish(encoder, &(0..height).flat_map(row).collect::<Vec<_>>())?;
    Ok(file)
}

fn finish(mut encoder: Encoder<impl Write>, data: &[u8]) -> Result<()> {
    encoder.set_compression(Compression::Balanced);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(data)?;
        writer.finish()
    });
    // The crate's own conversion loses the kind of error, and with it a closed pipe.
    written.map_err(|error| match error {
        EncodingError::IoError(error) => error,
        error => io::Error::other(error),
    })
}
