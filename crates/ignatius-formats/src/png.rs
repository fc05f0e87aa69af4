//! PNG pictures: black and white mazes, grey levels and coloured maps.

use crate::NoteKind;
use crate::error::{OrInvalid, Result, ensure};
use crate::legend::{Legend, Weight, no_cost};
use crate::number::Number;
use crate::reading::{Raster, Reading};
use crate::source::Source;
use crate::weights::Weights;
use png::{BitDepth, ColorType, Decoder, Limits, Transformations};
use std::io::Cursor;

pub const MAGIC: &[u8] = b"\x89PNG";

#[derive(Clone, Copy, PartialEq)]
enum Pixel {
    Transparent,
    Grey(u16),
    Colour([u16; 3]),
}

pub fn read(source: Source, reading: &Reading) -> Result<Raster> {
    const DAMAGED: &str = "the picture is damaged or cut off";
    let mut decoder = Decoder::new(Cursor::new(source.into_bytes()?));
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().or_invalid(DAMAGED)?.size();
    let (rows, cols) = (height as usize, width as usize);
    let mut weights = Weights::for_shape(rows, cols, reading.options.max_cells)?;
    decoder.set_limits(Limits {
        bytes: Limits::default().bytes.saturating_add(cols * 16),
    });
    let mut reader = decoder.read_info().or_invalid(DAMAGED)?;
    // Expanding stretches 2 and 4-bit greys to 8 bits, but the stored level is the weight.
    let stretch = match (reader.info().color_type, reader.info().bit_depth) {
        (ColorType::Grayscale, BitDepth::Two) => 85,
        (ColorType::Grayscale, BitDepth::Four) => 17,
        _ => 1,
    };
    let mut bytes = vec![
        0;
        reader
            .output_buffer_size()
            .or_invalid("the picture is too large")?
    ];
    let frame = reader.next_frame(&mut bytes).or_invalid(DAMAGED)?;
    ensure!((frame.width, frame.height) == (width, height), "{DAMAGED}");

    let deep = frame.bit_depth == BitDepth::Sixteen;
    let channels = frame.color_type.samples();
    let pixels = || {
        bytes
            .chunks_exact(channels << usize::from(deep))
            .map(|pixel| {
                let channel = |at: usize| match deep {
                    true => u16::from_be_bytes([pixel[2 * at], pixel[2 * at + 1]]),
                    false => u16::from(pixel[at]),
                };
                if channels % 2 == 0 && channel(channels - 1) == 0 {
                    Pixel::Transparent
                } else if channels < 3 || channel(0) == channel(1) && channel(0) == channel(2) {
                    Pixel::Grey(channel(0))
                } else {
                    Pixel::Colour([0, 1, 2].map(channel))
                }
            })
    };
    let white = if deep { u16::MAX } else { 255 };
    let palette = Palette {
        legend: &reading.options.legend,
        white,
        stretch,
        is_maze: pixels().all(|pixel| !matches!(pixel, Pixel::Grey(grey) if grey % white != 0)),
    };
    if !palette.is_maze && reading.options.legend.is_empty() {
        reading.note(
            NoteKind::Reading,
            "the picture has greys, so a pixel's level is its weight: dark is cheap",
        );
    }

    let mut known: Vec<(Pixel, Weight)> = vec![(Pixel::Transparent, palette.transparent()); 256];
    for (at, pixel) in pixels().enumerate() {
        let slot = match pixel {
            Pixel::Transparent => 0,
            Pixel::Grey(grey) => grey,
            Pixel::Colour([r, g, b]) => r ^ g.wrapping_mul(7) ^ b.wrapping_mul(31),
        };
        let entry = &mut known[usize::from(slot as u8)];
        if entry.0 != pixel {
            let weight = palette.weight(pixel);
            *entry = (
                pixel,
                weight.map_err(|error| error.at_cell(at / cols, at % cols))?,
            );
        }
        weights.push(entry.1)?;
        if at % (1 << 20) == 0 {
            reading.progress(at, Some(rows * cols));
        }
    }
    Ok(Raster::new(weights, cols))
}

struct Palette<'a> {
    legend: &'a Legend,
    white: u16,
    stretch: u16,
    /// Whether the only greys are black and white.
    is_maze: bool,
}

impl Palette<'_> {
    fn transparent(&self) -> Weight {
        self.legend.named("transparent").flatten()
    }

    fn hex(&self, colour: [u16; 3]) -> String {
        let [r, g, b] = colour.map(|channel| channel / (self.white / 255));
        format!("#{r:02x}{g:02x}{b:02x}")
    }

    fn level(&self, grey: u16) -> Number {
        Number::Whole((grey / self.stretch).into())
    }

    fn named_grey(&self, grey: u16) -> Option<Weight> {
        let legend = self.legend;
        legend
            .named_number(self.level(grey))
            .or_else(|| legend.named(&self.hex([grey; 3])))
    }

    fn weight(&self, pixel: Pixel) -> Result<Weight> {
        match pixel {
            Pixel::Transparent => Ok(self.transparent()),
            Pixel::Colour(colour) => {
                let hex = self.hex(colour);
                let weight = self.legend.named(&hex).or(self.legend.other());
                weight.ok_or_else(|| no_cost(format_args!("the colour {hex}")))
            }
            Pixel::Grey(grey) => match self.named_grey(grey).or(self.legend.other()) {
                Some(weight) => Ok(weight),
                None if self.is_maze => {
                    // Naming white as the wall turns the maze round.
                    let is_floor = grey != 0 || self.named_grey(self.white) == Some(None);
                    Ok(is_floor.then_some(Number::Whole(1)))
                }
                None if self.legend.has_table() => Err(no_cost(format_args!(
                    "the grey {} ({})",
                    self.level(grey),
                    self.hex([grey; 3])
                ))),
                None => Ok(Some(self.level(grey))),
            },
        }
    }
}
