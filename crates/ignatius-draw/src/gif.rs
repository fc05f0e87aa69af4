//! GIF output: the walk, in a bounded number of frames that each hold only what changed.

use super::figure::{Detail, Figure};
use super::palette::{self, Rgb};
use super::raster::Raster;
use super::scene::Scene;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Result, Write};

const DETAIL: Detail = Detail {
    density: 1.0,
    points: 100_000,
    captions: true,
};
const MOST_FRAMES: usize = 200;
/// Frames to a beat on a short walk, so that the hero glides.
const FRAMES_A_BEAT: usize = 5;
/// How long the first frame, each frame of the walk and the last frame stay, in hundredths of a
/// second.
const DELAYS: [u16; 3] = [80, 6, 300];
/// The place in the palette of a pixel that is as it was.
const UNCHANGED: u8 = 255;

pub fn write(scene: &Scene, out: impl Write) -> Result<()> {
    let figure = Figure::new(scene, DETAIL);
    let beats = scene.last_beat();
    let frames = beats * (MOST_FRAMES / beats.max(1)).clamp(1, FRAMES_A_BEAT);
    let frames = frames.min(MOST_FRAMES);

    let mut trail = Raster::new(figure.size, DETAIL.density);
    trail.paint(&figure.backdrop);
    let mut end = trail.clone();
    for shapes in [
        figure.trails(0, beats),
        figure.marks(None),
        figure.captions(beats),
    ] {
        end.paint(&shapes);
    }
    let mut film = Film::new(out, &end)?;

    let mut painted = 0;
    for frame in (0..=frames).filter(|_| frames > 0) {
        let moment = (frame * beats) as f64 / frames as f64;
        // Where a frame spans beats, it shows the end of one, as its caption says.
        let moment = if frames < beats {
            moment.floor()
        } else {
            moment
        };
        if moment as usize > painted {
            trail.paint(&figure.trails(painted, moment as usize));
            painted = moment as usize;
        }
        let mut picture = trail.clone();
        picture.paint(&figure.marks(Some(moment)));
        picture.paint(&figure.captions(moment.ceil() as usize));
        film.add(picture, DELAYS[usize::from(frame > 0)])?;
    }
    film.add(end, DELAYS[2])?;
    film.encoder.into_inner().map_err(as_io)?;
    Ok(())
}

fn as_io(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}

struct Film<W: Write> {
    encoder: Encoder<W>,
    palette: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
    shown: Option<Raster>,
}

impl<W: Write> Film<W> {
    /// A film in the size and the colours of `sample`. One palette keeps frames from flickering.
    fn new(out: W, sample: &Raster) -> Result<Self> {
        let palette = choose_colours(sample);
        let mut table = palette.clone();
        table.resize(usize::from(UNCHANGED) + 1, palette::PAPER);
        let side = |length| u16::try_from(length).map_err(io::Error::other);
        let (width, height) = (side(sample.width())?, side(sample.height())?);
        let mut encoder = Encoder::new(out, width, height, table.as_flattened()).map_err(as_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(as_io)?;
        Ok(Self {
            encoder,
            palette,
            nearest: HashMap::new(),
            shown: None,
        })
    }

    fn add(&mut self, picture: Raster, delay: u16) -> Result<()> {
        let width = picture.width();
        let before = self.shown.take();
        let row = |raster, y: usize| &Raster::pixels(raster)[y * width..][..width];
        let changed = |&y: &usize| {
            before
                .as_ref()
                .is_none_or(|before| row(before, y) != row(&picture, y))
        };
        let rows: Vec<usize> = (0..picture.height()).filter(changed).collect();
        let (top, bottom) = (*rows.first().unwrap_or(&0), *rows.last().unwrap_or(&0));

        let mut pixels = vec![UNCHANGED; width * (bottom + 1 - top)];
        for y in rows {
            for (x, &now @ [red, green, blue, _]) in row(&picture, y).iter().enumerate() {
                if before
                    .as_ref()
                    .is_none_or(|before| row(before, y)[x] != now)
                {
                    pixels[(y - top) * width + x] = self.index([red, green, blue]);
                }
            }
        }
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            top: top as u16,
            width: width as u16,
            height: (bottom + 1 - top) as u16,
            buffer: pixels.into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(as_io)?;
        self.shown = Some(picture);
        Ok(())
    }

    fn index(&mut self, colour: Rgb) -> u8 {
        *self.nearest.entry(colour).or_insert_with(|| {
            let places = 0..self.palette.len();
            places
                .min_by_key(|&place| palette::distance(self.palette[place], colour))
                .unwrap_or(0) as u8
        })
    }
}

/// The commonest colours: first those far apart, so that a rare mark keeps its own, and then the
/// rest. Flat areas keep their exact colours, which a general quantiser would shift.
fn choose_colours(sample: &Raster) -> Vec<Rgb> {
    let mut counts = HashMap::<Rgb, usize>::new();
    for run in sample.pixels().chunk_by(|a, b| a == b) {
        *counts.entry([run[0][0], run[0][1], run[0][2]]).or_default() += run.len();
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_unstable_by_key(|&(colour, count)| (Reverse(count), colour));

    let mut chosen = vec![
        palette::PAPER,
        palette::INK,
        palette::MONSTER,
        palette::ROUTE,
    ];
    for apart in [20 * 20, 1] {
        for &(colour, _) in &ranked {
            if chosen.len() < usize::from(UNCHANGED)
                && chosen
                    .iter()
                    .all(|&other| palette::distance(colour, other) >= apart)
            {
                chosen.push(colour);
            }
        }
    }
    chosen
}
