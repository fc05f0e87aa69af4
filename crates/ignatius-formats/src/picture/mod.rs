//! Pictures: black and white mazes, scans, grey levels and coloured maps.

mod decode;

pub use decode::{is_image, is_png};

use crate::error::{Result, ensure};
use crate::legend::{Legend, Weight, no_cost};
use crate::number::Number;
use crate::reading::{Raster, Reading};
use crate::side::{Placement, SideFiles};
use crate::weights::Weights;
use crate::{Error, ErrorKind, Format, NoteKind, Setting, Source};
use decode::{Picture, Pixel};

pub fn read(source: Source, format: Format, reading: &Reading) -> Result<Raster> {
    let side = SideFiles::of(source.path());
    let picture = match (source.into_bytes()?, format) {
        (file, Format::Image) if !is_png(&file) => Picture::from_image(&file, reading),
        (file, _) => Picture::from_png(&file, reading),
    }?;
    let Picture {
        rows,
        cols,
        white,
        stored_white,
        ..
    } = picture;
    let options = reading.options;
    let aux = side.metadata(1, 1, reading)?;
    let missing = side.missing_cells((rows, cols), reading)?;
    let nodata = aux.nodata.filter(|_| picture.is_grey && missing.is_none());
    if aux.is_scaled || aux.nodata.is_some() && nodata.is_none() {
        reading.warn("the .aux.xml file has a scale, an offset or a nodata value that is not applied to this picture");
    }
    let is_black_or_white = |grey| grey == 0 || grey == white;
    let palette = Palette {
        legend: &options.legend,
        white,
        stored_white,
        nodata,
        threshold: options.threshold,
        is_maze: !options.legend.is_signed
            && (picture.pixels())
                .all(|pixel| !matches!(pixel, Pixel::Grey(grey) if !is_black_or_white(grey))),
    };
    match options.threshold {
        Some(level) => ensure!(
            level <= stored_white,
            ErrorKind::Misapplied(Setting::Threshold) =>
            "its levels run from 0 to {stored_white}, so every pixel is darker than {level}"
        ),
        None if !palette.is_maze && options.legend.is_empty() && !options.legend.is_signed => reading.note(
            NoteKind::Greys,
            format_args!("the picture has greys, so a pixel's level from 0 to {stored_white} is its weight: dark is cheap"),
        ),
        None => {}
    }
    if let Some(level) = options
        .threshold
        .filter(|&level| level <= 255 && stored_white > 4095)
    {
        reading.note(
            NoteKind::Reading,
            format_args!("the picture's levels run to {stored_white}, so {level} is nearly black"),
        );
    }

    let mut weights = Weights::for_shape(rows, cols, options.max_cells)?;
    let mut known: Vec<(Pixel, Weight)> = vec![(Pixel::Transparent, palette.transparent()); 256];
    for (at, pixel) in picture.pixels().enumerate() {
        if missing.as_ref().is_some_and(|missing| missing[at]) {
            weights.push(None)?;
            continue;
        }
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
    Ok(Raster {
        geo: side.place(Placement::default(), aux, reading)?,
        ..Raster::new(weights, cols)
    })
}

struct Palette<'a> {
    legend: &'a Legend,
    white: u16,
    stored_white: u16,
    nodata: Option<Number>,
    threshold: Option<u16>,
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

    /// The level that the file stores for `grey`.
    fn level(&self, grey: u16) -> Number {
        let [grey, white, stored_white] = [grey, self.white, self.stored_white].map(u64::from);
        Number::Whole((grey * stored_white + white / 2) / white)
    }

    /// The weight that the threshold gives to a pixel as bright as `grey`.
    fn by_threshold(&self, grey: u16) -> Option<Weight> {
        let is_open = self.level(grey).to_f64() >= f64::from(self.threshold?);
        Some(is_open.then_some(Number::Whole(1)))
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
                // The brightness of Rec. 601, as JPEG and most programs reckon it.
                let [red, green, blue] = colour.map(u32::from);
                let grey = (299 * red + 587 * green + 114 * blue + 500) / 1000;
                let named = (!self.legend.is_empty()).then(|| self.legend.named(&self.hex(colour)));
                let weight = named.flatten().or(self.by_threshold(grey as u16));
                weight.or(self.legend.other()).ok_or_else(|| {
                    Error::new(
                        ErrorKind::Colour,
                        format_args!("the colour {} has no cost", self.hex(colour)),
                    )
                })
            }
            Pixel::Grey(grey) => match (self.named_grey(grey))
                .or((self.nodata == Some(self.level(grey))).then_some(None))
                .or(self.by_threshold(grey))
                .or(self.legend.other())
            {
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
