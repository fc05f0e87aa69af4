//! Decodes PNG, JPEG, BMP and Netpbm files to pixels.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::raster::reading::Reading;
use crate::raster::shape::check_shape;
use crate::{ErrorKind, NoteKind};
use image::ImageDecoder;
use image::codecs::{bmp::BmpDecoder, jpeg::JpegDecoder, pnm::PnmDecoder};
use image::metadata::Orientation;
use png::{BitDepth, ColorType, Limits, Transformations};
use std::io::Cursor;

const DAMAGED: &str = "the picture is damaged or cut off";

#[derive(Clone, Copy, PartialEq)]
pub enum Pixel {
    Transparent,
    Grey(u16),
    Colour([u16; 3]),
}

pub struct Picture {
    pub rows: usize,
    pub cols: usize,
    /// The level of white in the pixels: 255 or 65,535.
    pub white: u16,
    /// The level of white in the file, whose levels decoders stretch.
    pub stored_white: u16,
    channels: usize,
    /// Samples of 16 bits are in this machine's byte order.
    bytes: Vec<u8>,
}

pub fn is_png(head: &[u8]) -> bool {
    head.starts_with(b"\x89PNG")
}

/// Whether `head` opens a JPEG, BMP or Netpbm file.
pub fn is_image(head: &[u8]) -> bool {
    match head {
        [0xff, 0xd8, 0xff, ..] | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => true,
        [b'P', b'1'..=b'7', ..] => PnmDecoder::new(head).is_ok(),
        _ => false,
    }
}

/// Refuses a size that is past the limit, or that no file of `bytes` could hold.
fn check_size(
    (width, height): (u32, u32),
    bytes: &[u8],
    reading: &Reading,
) -> Result<(usize, usize)> {
    /// Deflate packs 1,032 bytes into one at best, and a byte holds eight pixels at most.
    const PIXELS_A_BYTE: usize = 1032 * 8;
    let (rows, cols) = (height as usize, width as usize);
    check_shape(rows, cols, reading.options.max_cells)?;
    ensure!(
        rows * cols / PIXELS_A_BYTE <= bytes.len(),
        "{DAMAGED}: it has too few bytes for {rows} rows by {cols} columns"
    );
    Ok((rows, cols))
}

/// Whether a JPEG's end mark follows its first scan. A thumbnail in the header has marks of its own.
fn has_jpeg_end(file: &[u8]) -> bool {
    let mut rest = &file[2..];
    loop {
        rest = match rest {
            [0xff, 0xda, scan @ ..] => return memchr::memmem::find(scan, b"\xff\xd9").is_some(),
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                rest.get(2 + length..).unwrap_or_default()
            }
            [_, padded @ ..] => padded,
            [] => return false,
        };
    }
}

impl Picture {
    pub fn from_png(file: &[u8], reading: &Reading) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::EXPAND);
        let size = decoder.read_header_info().or_invalid(DAMAGED)?.size();
        let (rows, cols) = check_size(size, file, reading)?;
        decoder.set_limits(Limits {
            bytes: Limits::default().bytes.saturating_add(cols * 16),
        });
        let mut reader = decoder.read_info().or_invalid(DAMAGED)?;
        let (colour, depth) = (reader.info().color_type, reader.info().bit_depth);
        if reader.info().is_animated() {
            reading.note(NoteKind::Reading, "reading the first frame of an animation");
        }
        let mut bytes = vec![
            0;
            reader
                .output_buffer_size()
                .or_invalid("the picture is too large")?
        ];
        let frame = reader.next_frame(&mut bytes).or_invalid(DAMAGED)?;
        ensure!((frame.width, frame.height) == size, "{DAMAGED}");
        let deep = frame.bit_depth == BitDepth::Sixteen;
        if deep {
            for sample in bytes.as_chunks_mut().0 {
                *sample = u16::from_be_bytes(*sample).to_ne_bytes();
            }
        }
        let white = if deep { u16::MAX } else { 255 };
        Ok(Self {
            rows,
            cols,
            white,
            stored_white: match (colour, depth) {
                (ColorType::Grayscale, BitDepth::Two) => 3,
                (ColorType::Grayscale, BitDepth::Four) => 15,
                _ => white,
            },
            channels: frame.color_type.samples(),
            bytes,
        })
    }

    pub fn from_image(file: &[u8], reading: &Reading) -> Result<Self> {
        match file {
            [0xff, 0xd8, ..] => {
                // The decoder would make up the rest of a file that is cut off.
                ensure!(has_jpeg_end(file), "{DAMAGED}");
                if reading.options.threshold.is_none() {
                    reading.note(NoteKind::Reading, "JPEG compression is lossy, so the pixels are only near the levels that were saved");
                }
                Self::decode(
                    JpegDecoder::new(Cursor::new(file)).or_invalid(DAMAGED)?,
                    file,
                    reading,
                )
            }
            [b'B', b'M', ..] => Self::decode(
                BmpDecoder::new(Cursor::new(file)).or_invalid(DAMAGED)?,
                file,
                reading,
            ),
            [b'P', ..] => {
                let decoder = PnmDecoder::new(file).or_invalid(DAMAGED)?;
                let top = decoder.header().maximal_sample();
                let picture = Self::decode(decoder, file, reading)?;
                // Black and white are 0 and 255, as in a PNG of one bit.
                let stored_white = u16::try_from(top).ok().filter(|&top| top > 1);
                Ok(Self {
                    stored_white: stored_white.unwrap_or(picture.white),
                    ..picture
                })
            }
            _ => {
                bail!(ErrorKind::Unsupported => "it is not a JPEG, BMP or Netpbm picture; save it as a PNG")
            }
        }
    }

    fn decode(mut decoder: impl ImageDecoder, file: &[u8], reading: &Reading) -> Result<Self> {
        let (rows, cols) = check_size(decoder.dimensions(), file, reading)?;
        if decoder
            .orientation()
            .is_ok_and(|turn| turn != Orientation::NoTransforms)
        {
            reading.warn("the picture asks viewers to turn or flip it, but its rows and columns are read as they are stored; to read it as it is shown, save it again from an editor");
        }
        let colour = decoder.color_type();
        let white = if colour.bytes_per_pixel() > colour.channel_count() {
            u16::MAX
        } else {
            255
        };
        let mut bytes = vec![0; rows * cols * usize::from(colour.bytes_per_pixel())];
        decoder.read_image(&mut bytes).or_invalid(DAMAGED)?;
        Ok(Self {
            rows,
            cols,
            white,
            stored_white: white,
            channels: colour.channel_count().into(),
            bytes,
        })
    }

    #[inline]
    /// Those with less than `least_alpha` are transparent.
    pub fn pixels(&self, least_alpha: u16) -> impl Iterator<Item = Pixel> {
        let (channels, deep) = (self.channels, self.white > 255);
        self.bytes
            .chunks_exact(channels << usize::from(deep))
            .map(move |pixel| {
                let channel = |at: usize| match deep {
                    true => u16::from_ne_bytes([pixel[2 * at], pixel[2 * at + 1]]),
                    false => u16::from(pixel[at]),
                };
                if channels % 2 == 0 && channel(channels - 1) < least_alpha {
                    Pixel::Transparent
                } else if channels < 3 || channel(0) == channel(1) && channel(0) == channel(2) {
                    Pixel::Grey(channel(0))
                } else {
                    Pixel::Colour([0, 1, 2].map(channel))
                }
            })
    }
}
