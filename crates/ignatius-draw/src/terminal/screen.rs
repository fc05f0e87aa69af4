//! What the terminal can show, and lines of coloured characters for it.

use crate::palette::{self, Rgb};
use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Color, RgbColor, Style};
use std::env;
use std::io::{self, IsTerminal};

/// A pipe is given room for a maze of the statement's greatest size, at two columns a cell.
pub const PIPE_WIDTH: usize = 204;

#[derive(Clone, Copy, PartialEq)]
pub struct Glyph {
    pub symbol: char,
    /// The ink and the paper. `None` leaves the terminal's own.
    pub colours: Option<(Rgb, Rgb)>,
}

pub type Line = Vec<Glyph>;

pub fn plain(text: &str) -> Line {
    text.chars()
        .map(|symbol| Glyph {
            symbol,
            colours: None,
        })
        .collect()
}

pub fn coloured(text: &str, ink: Rgb, paper: Rgb) -> Line {
    text.chars()
        .map(|symbol| Glyph {
            symbol,
            colours: Some((ink, paper)),
        })
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    None,
    Indexed,
    Full,
}

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: usize,
    depth: Depth,
}

impl Screen {
    /// Standard output, as `NO_COLOR`, `CLICOLOR_FORCE`, `COLORTERM` and `COLUMNS` describe it.
    pub fn detect() -> Self {
        let stdout = io::stdout();
        let depth = match env::var("COLORTERM").as_deref() {
            _ if AutoStream::choice(&stdout) == ColorChoice::Never => Depth::None,
            Ok("truecolor" | "24bit") => Depth::Full,
            _ => Depth::Indexed,
        };
        let named = env::var("COLUMNS")
            .ok()
            .and_then(|columns| columns.parse().ok());
        let measured = stdout.is_terminal().then(|| window().0);
        let width = named
            .filter(|&width: &u16| width > 0)
            .map(usize::from)
            .or(measured);
        Self {
            width: width.unwrap_or(PIPE_WIDTH),
            depth,
        }
    }

    pub fn has_colour(&self) -> bool {
        self.depth != Depth::None
    }

    pub fn has_every_colour(&self) -> bool {
        self.depth == Depth::Full
    }

    /// `line` with its escape sequences.
    pub fn render(&self, line: &[Glyph]) -> String {
        let mut text = String::new();
        for run in line.chunk_by(|a, b| a.colours == b.colours) {
            let symbols: String = run.iter().map(|glyph| glyph.symbol).collect();
            let style = match run[0].colours {
                Some((ink, paper)) => Style::new()
                    .fg_color(self.colour(ink))
                    .bg_color(self.colour(paper)),
                None => Style::new(),
            };
            text += &format!("{style}{symbols}{style:#}");
        }
        text.truncate(text.trim_end_matches(' ').len());
        text
    }

    fn colour(&self, colour @ [red, green, blue]: Rgb) -> Option<Color> {
        match self.depth {
            Depth::None => None,
            Depth::Indexed => Some(Ansi256Color(nearest_indexed(colour)).into()),
            Depth::Full => Some(RgbColor(red, green, blue).into()),
        }
    }
}

/// The columns and rows of the terminal.
pub fn window() -> (usize, usize) {
    match crossterm::terminal::size() {
        Ok((columns @ 1.., rows @ 1..)) => (columns.into(), rows.into()),
        _ => (80, 24),
    }
}

/// The nearest of xterm's cube of 216 colours and its 24 greys.
fn nearest_indexed(colour: Rgb) -> u8 {
    const STEPS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let step = |value: u8| {
        (0..6)
            .min_by_key(|&step| STEPS[step].abs_diff(value))
            .unwrap_or(0)
    };
    let steps = colour.map(step);
    let mean = colour.map(usize::from).iter().sum::<usize>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    if palette::distance(colour, [8 + 10 * grey; 3])
        < palette::distance(colour, steps.map(|step| STEPS[step]))
    {
        232 + grey
    } else {
        (16 + 36 * steps[0] + 6 * steps[1] + steps[2]) as u8
    }
}
