//! The layer under the marks: walls, and open cells shaded by weight or by arrival.
//!
//! A pixel stands for a block of cells. It takes the mean of the open ones, darkened by the share
//! of walls, so a thin wall fades when the grid is scaled down but is never skipped.

use super::palette::{self, Ramp, Rgb};
use super::scene::{Scene, Shade, Subject};
use super::words::number;
use ignatius::{Cell, Cost};

/// Steps along a ramp. One more level stands for cells that were not reached.
pub const LEVELS: usize = 48;
/// How dark each step in the share of walls is, short of all. A maze that is half walls stays
/// light enough for its route to stand out.
pub const WALL_TINTS: [f64; 5] = [0.0, 0.16, 0.26, 0.38, 0.7];
const WALL_SHARES: usize = WALL_TINTS.len();
const ALL_WALL: usize = (LEVELS + 1) * WALL_SHARES;

/// A picture of at most 256 colours.
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// Places in the palette, row by row.
    pub pixels: Vec<u8>,
    pub palette: Vec<Rgb>,
}

impl Bitmap {
    pub fn at(&self, x: usize, y: usize) -> Rgb {
        self.palette[usize::from(self.pixels[y * self.width + x])]
    }
}

/// The rows and columns of cells that one pixel stands for.
#[derive(Clone, Copy, PartialEq)]
pub struct Block {
    pub rows: usize,
    pub cols: usize,
}

impl Block {
    pub const CELL: Self = Self { rows: 1, cols: 1 };
}

pub struct Ground {
    pub bitmap: Bitmap,
    pub shade: Shade,
    pub ramp: Ramp,
    /// `None` if no cell has a value.
    pub scale: Option<Scale>,
    /// The colour of walls, if there are any.
    pub wall: Option<Rgb>,
    /// The colour of open cells without a value, if there are any.
    pub unreached: Option<Rgb>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f64,
    valued: u32,
    unreached: u32,
    walls: u32,
}

fn mean(tally: &Tally) -> Option<f64> {
    (tally.valued > 0).then(|| tally.sum / f64::from(tally.valued))
}

impl Ground {
    pub fn new(scene: &Scene, shade: Shade, block: Block) -> Self {
        let (tallies, least, most) = tally(scene, shade, block);
        let scale =
            (least <= most).then(|| Scale::new(least, most, tallies.iter().filter_map(mean)));
        Self::shaded(scene, shade, block, &tallies, scale)
    }

    /// The grounds of several scenes, on one scale.
    pub fn alike(scenes: &[Scene], shade: Shade, block: Block) -> Vec<Self> {
        let all = Vec::from_iter(scenes.iter().map(|scene| tally(scene, shade, block)));
        let least = all.iter().map(|each| each.1).fold(f64::INFINITY, f64::min);
        let most = all
            .iter()
            .map(|each| each.2)
            .fold(f64::NEG_INFINITY, f64::max);
        let means = all.iter().flat_map(|each| &each.0).filter_map(mean);
        let scale = (least <= most).then(|| Scale::new(least, most, means));
        let shaded = |(scene, (tallies, ..)): (_, &(Vec<_>, _, _))| {
            Self::shaded(scene, shade, block, tallies, scale)
        };
        scenes.iter().zip(&all).map(shaded).collect()
    }

    fn shaded(
        scene: &Scene,
        shade: Shade,
        block: Block,
        tallies: &[Tally],
        scale: Option<Scale>,
    ) -> Self {
        let pixel = |tally: &Tally| {
            let open = tally.valued + tally.unreached;
            if open == 0 {
                return ALL_WALL as u8;
            }
            let level = match (mean(tally), scale, scene.classes()) {
                (Some(mean), _, Some(limits)) => {
                    level_of_class(limits.partition_point(|&limit| limit < mean), limits)
                }
                (Some(mean), Some(scale), None) => {
                    (scale.share(mean) * (LEVELS - 1) as f64).round() as usize
                }
                _ => LEVELS,
            };
            let walls = f64::from(tally.walls) / f64::from(tally.walls + open);
            let walls = ((walls * WALL_SHARES as f64).round() as usize)
                .clamp(usize::from(tally.walls > 0), WALL_SHARES - 1);
            (level * WALL_SHARES + walls) as u8
        };
        let (ramp, wall, unreached) = match (scene.subject, shade) {
            (Subject::Surface | Subject::Corridor, _) => {
                (Ramp::Surface, palette::PALE_WALL, palette::PAPER)
            }
            (_, Shade::Arrival) => (Ramp::Time, palette::WALL, palette::UNREACHED),
            (_, Shade::Weight) => (Ramp::Weight, palette::WALL, palette::UNREACHED),
        };
        Self {
            bitmap: Bitmap {
                width: scene.grid.cols().div_ceil(block.cols),
                height: scene.grid.rows().div_ceil(block.rows),
                pixels: tallies.iter().map(pixel).collect(),
                palette: colours(ramp, wall, unreached),
            },
            shade,
            ramp,
            scale,
            wall: tallies.iter().any(|tally| tally.walls > 0).then_some(wall),
            unreached: tallies
                .iter()
                .any(|tally| tally.unreached > 0)
                .then_some(unreached),
        }
    }

    /// The colour of the class below the limit at this place, or above the last.
    pub fn colour_of_class(&self, class: usize, limits: &[f64]) -> Rgb {
        self.bitmap.palette[level_of_class(class, limits) * WALL_SHARES]
    }

    /// Changes to a ramp that 256 colours can show.
    pub fn coarsen(&mut self) {
        let palette = &mut self.bitmap.palette;
        self.ramp = self.ramp.coarse();
        *palette = colours(self.ramp, palette[ALL_WALL], palette[LEVELS * WALL_SHARES]);
    }

    /// Whether at least half of a pixel's cells are walls.
    pub fn is_mostly_wall(&self, x: usize, y: usize) -> bool {
        let index = usize::from(self.bitmap.pixels[y * self.bitmap.width + x]);
        index == ALL_WALL || index % WALL_SHARES * 2 >= WALL_SHARES
    }

    /// How far along the ramp a pixel is, from 0 to 1.
    pub fn share(&self, x: usize, y: usize) -> Option<f64> {
        let level = usize::from(self.bitmap.pixels[y * self.bitmap.width + x]) / WALL_SHARES;
        (level < LEVELS).then(|| level as f64 / (LEVELS - 1) as f64)
    }
}

/// Classes stop short of the ramp's dark end, on which lines and marks would be lost.
fn level_of_class(class: usize, limits: &[f64]) -> usize {
    class * (LEVELS * 3 / 4) / limits.len()
}

/// For each level, a colour for each share of walls; and last the walls' own.
fn colours(ramp: Ramp, wall: Rgb, unreached: Rgb) -> Vec<Rgb> {
    let open = (0..LEVELS).map(|level| ramp.at(level as f64 / (LEVELS - 1) as f64));
    let walled = |open| WALL_TINTS.map(|tint| palette::mix(open, wall, tint));
    open.chain([unreached])
        .flat_map(walled)
        .chain([wall])
        .collect()
}

/// A tally for each block, and the least and greatest value of any cell.
fn tally(scene: &Scene, shade: Shade, block: Block) -> (Vec<Tally>, f64, f64) {
    let (rows, cols) = (scene.grid.rows(), scene.grid.cols());
    let width = cols.div_ceil(block.cols);
    let mut tallies = vec![Tally::default(); width * rows.div_ceil(block.rows)];
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    let mut values = vec![0.0; cols];
    for row in 0..rows {
        let weight = |col| scene.grid.get(Cell::new(row, col));
        match shade {
            Shade::Arrival => (scene.field.row(row, &mut values)).expect("the field is the grid's"),
            Shade::Weight => {
                for (col, value) in values.iter_mut().enumerate() {
                    *value = weight(col).map_or(f64::INFINITY, Cost::to_f64);
                }
            }
        }
        let line = &mut tallies[row / block.rows * width..];
        for (x, (tally, values)) in line.iter_mut().zip(values.chunks(block.cols)).enumerate() {
            for (col, &value) in (x * block.cols..).zip(values) {
                if value.is_finite() {
                    tally.sum += value;
                    tally.valued += 1;
                    (least, most) = (least.min(value), most.max(value));
                } else if weight(col).is_some() {
                    tally.unreached += 1;
                } else {
                    tally.walls += 1;
                }
            }
        }
    }
    (tallies, least, most)
}

/// Where values fall on a ramp.
#[derive(Clone, Copy)]
pub struct Scale {
    pub least: f64,
    pub most: f64,
    /// The value, above zero, up to which it is linear. From there on it is logarithmic.
    knee: Option<f64>,
}

impl Scale {
    /// Linear, unless a few high values would leave most of the picture in one colour. It then
    /// turns logarithmic at a round value that brings the median near the middle of the ramp.
    fn new(least: f64, most: f64, values: impl Iterator<Item = f64>) -> Self {
        let span = most - least;
        let mut rises: Vec<f64> = values
            .map(|value| value - least)
            .filter(|&rise| rise > 0.0)
            .collect();
        let middle = rises.len() / 2;
        let round = |value: f64| format!("{value:.0e}").parse().unwrap_or(value);
        let knee = (!rises.is_empty())
            .then(|| *rises.select_nth_unstable_by(middle, f64::total_cmp).1)
            .filter(|&median| median < span / 4.0)
            .map(|median| round(least + 2.0 * median * (median / (span - 2.0 * median))))
            .map(|knee| if knee <= 2.0 * least { least } else { knee })
            .filter(|&knee| knee > 0.0 && most > 4.0 * knee && (span / knee).is_normal());
        Self { least, most, knee }
    }

    /// What a legend says of a scale that is not linear.
    pub fn caption(&self) -> Option<String> {
        Some(match self.knee? {
            knee if knee == self.least => "logarithmic scale".to_owned(),
            knee => format!("logarithmic above {}", number(knee, 3)),
        })
    }

    fn bend(&self, value: f64) -> f64 {
        match self.knee {
            Some(knee) if value > knee => knee * (1.0 + (value / knee).ln()),
            _ => value,
        }
    }

    pub fn share(&self, value: f64) -> f64 {
        let [value, least, most] = [value, self.least, self.most].map(|value| self.bend(value));
        if most > least {
            ((value - least) / (most - least)).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    /// The caption for a legend that has no room to mark the middle of the ramp.
    pub fn caption_with_middle(&self) -> Option<String> {
        let (caption, middle) = (self.caption()?, number(self.middle()?, 3));
        Some(format!("{caption}, {middle} midway"))
    }

    /// A round value near the middle of the ramp. A logarithmic scale always has one, as its ends
    /// alone would mislead.
    pub fn middle(&self) -> Option<f64> {
        let middle = match (
            self.bend(self.least).midpoint(self.bend(self.most)),
            self.knee,
        ) {
            (bent, Some(knee)) if bent > knee => knee * (bent / knee - 1.0).exp(),
            (bent, _) => bent,
        };
        let unit = 10f64.powf((middle - self.least).log10().floor());
        [unit, unit / 2.0]
            .map(|unit| (middle / unit).round() * unit)
            .into_iter()
            .find(|&value| (0.35..0.65).contains(&self.share(value)))
            .or(self.knee.map(|_| middle))
    }
}
