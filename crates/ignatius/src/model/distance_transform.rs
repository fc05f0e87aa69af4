//! The exact Euclidean distance transform, in linear time.
//!
//! A squared distance is a sum over the axes, so the axes are taken one at a time. Along the first, two
//! scans find the nearest mark. Along each later one, every point stands for a parabola, and the answer is
//! their lower envelope (Felzenszwalb and Huttenlocher, "Distance transforms of sampled functions", 2012).

use super::error::Error;
use super::memory;
use super::monitor::{CELL_UNITS, count_work};

#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub len: usize,
    /// The square of the distance between two neighbours.
    pub squared_step: f64,
    /// Its ends join.
    pub wraps: bool,
}

/// Takes 0 at each mark and infinity elsewhere, and leaves the squared distance to the nearest mark. The
/// last axis is the one along which the values lie together.
pub(crate) fn squared_distances(values: &mut [f64], axes: &[Axis]) -> Result<(), Error> {
    let mut stride = values.len() / axes[0].len;
    scan(values, axes[0])?;
    let mut envelope = Envelope::default();
    for &axis in &axes[1..] {
        stride /= axis.len;
        // A line that wraps is seen with a copy before it and one after.
        let copies = if axis.wraps { 3 } else { 1 };
        envelope.0.try_reserve_exact(copies * axis.len)?;
        for block in values.chunks_exact_mut(axis.len * stride) {
            for first in 0..stride {
                envelope.0.clear();
                for copy in 0..copies {
                    let line = block[first..].iter().step_by(stride);
                    for (at, &value) in (copy * axis.len..).zip(line) {
                        envelope.add(at as f64, value, axis.squared_step);
                    }
                }
                let line = block[first..].iter_mut().step_by(stride);
                envelope.write((copies / 2 * axis.len..).zip(line), axis.squared_step);
                count_work(CELL_UNITS * axis.len as u64)?;
            }
        }
    }
    Ok(())
}

/// The first axis. All its lines advance together, so the loops are vector code.
fn scan(values: &mut [f64], axis: Axis) -> Result<(), Error> {
    let width = values.len() / axis.len;
    let mut steps = memory::filled(width, f64::INFINITY)?;
    for is_back in [false, true] {
        steps.fill(f64::INFINITY);
        for at in 0..axis.len * if axis.wraps { 2 } else { 1 } {
            let at = if is_back {
                axis.len - 1 - at % axis.len
            } else {
                at % axis.len
            };
            for (value, steps) in values[at * width..][..width].iter_mut().zip(&mut steps) {
                *steps = if *steps + 1.0 < *value {
                    *steps + 1.0
                } else {
                    *value
                };
                *value = *steps;
            }
            count_work(CELL_UNITS * width as u64)?;
        }
    }
    for value in values {
        *value = *value * *value * axis.squared_step;
    }
    Ok(())
}

struct Parabola {
    /// The place and the height of its lowest point.
    at: f64,
    height: f64,
    /// From this place on it is below all those before it.
    start: f64,
}

/// The parabolas that are lowest somewhere, from left to right.
#[derive(Default)]
struct Envelope(Vec<Parabola>);

impl Envelope {
    /// Adds a parabola to the right of all others.
    #[inline(always)]
    fn add(&mut self, at: f64, height: f64, squared_step: f64) {
        if height == f64::INFINITY {
            return;
        }
        let mut start = f64::NEG_INFINITY;
        while let Some(last) = self.0.last() {
            start =
                ((height - last.height) / (squared_step * (at - last.at)) + (at + last.at)) / 2.0;
            if start > last.start {
                break;
            }
            self.0.pop();
        }
        self.0.push(Parabola { at, height, start });
    }

    /// Gives places in rising order the envelope's height. With no parabola, they stay infinite.
    #[inline(always)]
    fn write<'a>(&self, places: impl Iterator<Item = (usize, &'a mut f64)>, squared_step: f64) {
        let Some((mut lowest, mut rest)) = self.0.split_first() else {
            return;
        };
        for (at, value) in places {
            let at = at as f64;
            while let Some((next, later)) = rest.split_first().filter(|(next, _)| next.start < at) {
                (lowest, rest) = (next, later);
            }
            *value = lowest.height + (at - lowest.at) * (at - lowest.at) * squared_step;
        }
    }
}
