//! Pictures: black and white mazes, scans, grey levels and coloured maps.

mod decode;
mod ros;

pub use decode::{is_image, is_png};
pub use ros::RosMap;

use crate::error::{Result, ensure};
use crate::grids::sidecar::{Placement, SideFiles};
use crate::raster::reading::{Raster, Reading};
use crate::raster::value_costs::{Legend, Weight, no_cost};
use crate::raster::weights::Weights;
use crate::text::number::Number;
use crate::{Error, ErrorKind, Format, NoteKind, Setting, Source};
use decode::{Picture, Pixel};
use ignatius_geo::values::Scaling;
use ros::UNKNOWN_GREY;

pub fn read(
    source: Source,
    format: Format,
    ros: Option<&RosMap>,
    reading: &Reading,
) -> Result<Raster> {
    let side = SideFiles::of(source.path());
    let options = reading.options;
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
    let aux = side.metadata(1, 1, reading)?;
    let missing = side.missing_cells((rows, cols), reading)?;
    let (nodata, scaling) = (aux.nodata, aux.scaling()?);
    // What the user says of the pixels outranks a robot's thresholds.
    let is_told =
        options.threshold.is_some() || options.legend.has_table() || options.legend.is_signed;
    let robot = ros.filter(|_| !is_told);
    if let Some(robot) = robot {
        note_robot(robot, &picture, reading);
    }
    let is_black_or_white = |grey| grey == 0 || grey == white;
    let palette = Palette {
        legend: &options.legend,
        white,
        stored_white,
        nodata,
        robot,
        scaling: if options.legend.is_signed {
            Scaling::NONE
        } else {
            scaling
        },
        threshold: options.threshold,
        is_maze: !options.legend.is_signed
            && scaling == Scaling::NONE
            && (picture.pixels(1))
                .all(|pixel| !matches!(pixel, Pixel::Grey(grey) if !is_black_or_white(grey))),
    };
    match options.threshold {
        Some(level) => ensure!(
            level <= stored_white,
            ErrorKind::Misapplied(Setting::Threshold) =>
            "its levels run from 0 to {stored_white}, so every pixel is darker than {level}"
        ),
        None if !palette.is_maze && robot.is_none() && scaling == Scaling::NONE && options.legend.is_empty() && !options.legend.is_signed => reading.note(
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
    let least_alpha = robot.map_or(1, |robot| robot.least_alpha(white));
    for (at, pixel) in picture.pixels(least_alpha).enumerate() {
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
    let own = ros.map_or(Placement::default(), |ros| ros.placement(rows));
    let raster = aux.describe(weights, cols, side.place(own, &aux, reading)?)?;
    // A picture's colours are refused one by one, unless they have costs.
    Ok(Raster {
        classes: None,
        ..raster
    })
}

fn note_robot(robot: &RosMap, picture: &Picture, reading: &Reading) {
    let open = match robot.is_trinary() {
        true => "free cells cost 1 a metre",
        false => "a cell that is p% occupied costs 1 + p / 100 a metre",
    };
    let path = robot.path.display();
    let message = format_args!("following {path}: {open}, and occupied and unknown ones are walls");
    reading.note(NoteKind::RobotMap, message);
    let unknown = Pixel::Grey(u16::from(UNKNOWN_GREY) * (picture.white / 255));
    if robot.is_trinary()
        && robot.occupancy(UNKNOWN_GREY).is_some()
        && reading.options.legend.is_empty()
        && picture.pixels(1).any(|pixel| pixel == unknown)
    {
        reading.warn(format_args!(
            "ROS saves unknown cells as the grey {UNKNOWN_GREY}, but by the thresholds of {path} \
             they are free, as they are to Nav2; with free_thresh: 0.196 they are walls"
        ));
    }
}

struct Palette<'a> {
    legend: &'a Legend,
    white: u16,
    stored_white: u16,
    nodata: Option<Number>,
    robot: Option<&'a RosMap>,
    scaling: Scaling,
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

    /// The weight that a robot's map gives to a pixel as bright as `grey`.
    fn by_robot(&self, grey: u16) -> Option<Weight> {
        let level = (f64::from(grey) * 255.0 / f64::from(self.white)).round();
        let occupancy = self.robot?.occupancy(level as u8);
        Some(occupancy.map(|percent| Number::from(f64::from(100 + percent) / 100.0)))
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
                let weight = named
                    .flatten()
                    .or(self.by_threshold(grey as u16))
                    .or(self.by_robot(grey as u16));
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
                .or(self.by_robot(grey))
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
                None => Ok(Number::from(self.scaling.apply(self.level(grey).to_f64())).weight()),
            },
        }
    }
}
