//! The colours.
//!
//! Marks differ along blue to orange and in lightness, which the common kinds of colour blindness
//! keep, and each has a shape of its own. Every ramp runs from light to dark.

pub type Rgb = [u8; 3];

pub const PAPER: Rgb = [0xff, 0xff, 0xff];
pub const INK: Rgb = [0x1b, 0x22, 0x33];
pub const MUTED: Rgb = [0x58, 0x63, 0x75];
pub const WALL: Rgb = [0x2c, 0x36, 0x4c];
/// Walls beside a ramp that itself ends in a dark colour.
pub const PALE_WALL: Rgb = [0xc3, 0xc7, 0xcf];
pub const UNREACHED: Rgb = [0xe9, 0xe9, 0xee];
pub const MONSTER: Rgb = [0xf6, 0xb9, 0x4a];
pub const ROUTE: Rgb = [0x17, 0x5c, 0xe0];
pub const ATTEMPT: Rgb = [0xc9, 0x3c, 0x12];
pub const LINK: Rgb = [0x8a, 0x2b, 0xb8];
pub const CONTOUR: Rgb = [0xe0, 0x4a, 0x1e];
pub const GOAL: Rgb = [0xff, 0xdd, 0x33];
/// For shapes that were burnt as walls, such as rivers; and for others, such as roads.
pub const BARRIERS: [Rgb; 2] = [[0x0b, 0x4f, 0xa8], [0x8a, 0x2b, 0xb8]];
pub const WAYS: [Rgb; 3] = [[0xb3, 0x26, 0x1e], [0x5a, 0x34, 0x12], [0xe0, 0x7b, 0x00]];
/// Pale colours for regions, whose borders tell apart any two that are alike.
pub const REGIONS: [Rgb; 7] = [
    [0xa9, 0xcd, 0xee],
    [0xfb, 0xd0, 0x94],
    [0xb5, 0xe0, 0xbd],
    [0xf1, 0xb8, 0xc9],
    [0xf7, 0xf0, 0xa8],
    [0xcb, 0xbd, 0xe8],
    [0x9f, 0xdc, 0xdc],
];

#[derive(Clone, Copy)]
pub enum Ramp {
    /// Arrival times, quiet enough to lie under a route.
    Time,
    /// Weights, as quiet.
    Weight,
    /// A cost surface that is itself the subject.
    Surface,
    /// A few colours, with nothing between them.
    Steps(&'static [Rgb]),
}

impl Ramp {
    /// The like of this ramp among xterm's 256 colours. The nearest of them to each of its own
    /// would stray into grey and pink.
    pub fn coarse(self) -> Self {
        match self {
            Self::Time => Self::Steps(&[
                [255, 255, 215],
                [215, 255, 215],
                [175, 255, 215],
                [175, 215, 215],
                [135, 215, 215],
            ]),
            Self::Weight => Self::Steps(&[
                [255, 255, 215],
                [255, 215, 175],
                [215, 175, 135],
                [215, 175, 95],
                [175, 135, 95],
            ]),
            _ => self,
        }
    }

    /// The colour at `share`, from 0 to 1.
    pub fn at(self, share: f64) -> Rgb {
        let [low, middle, high] = match self {
            Self::Time => [[0xff, 0xfb, 0xe8], [0xc6, 0xe9, 0xd2], [0x6c, 0xbe, 0xc6]],
            Self::Weight => [[0xfd, 0xf9, 0xec], [0xe9, 0xc5, 0x8b], [0xa5, 0x68, 0x3a]],
            Self::Surface => return colorous::VIRIDIS.eval_continuous(1.0 - share).into_array(),
            Self::Steps(steps) => {
                return steps[(share * (steps.len() - 1) as f64).round() as usize];
            }
        };
        if share < 0.5 {
            mix(low, middle, share * 2.0)
        } else {
            mix(middle, high, share * 2.0 - 1.0)
        }
    }
}

/// `from`, moved `share` of the way to `to`.
pub fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}

/// The colour for text on `ground`.
pub fn ink_on(ground: Rgb) -> Rgb {
    let [red, green, blue] = ground.map(u32::from);
    if 3 * red + 6 * green + blue > 1150 {
        INK
    } else {
        PAPER
    }
}

/// The square of the distance between two colours.
pub fn distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|i| u32::from(a[i].abs_diff(b[i])).pow(2)).sum()
}

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
