//! Sweeps over the rising diagonals of a small maze, from one corner to the opposite one.
//!
//! Such a route goes mostly down and right, and both of those steps lead to the next diagonal. So
//! with each diagonal held in a few vectors, one sweep follows all such stretches at once, however
//! often they turn; tiles pay a transpose for each turn. A sweep the other way follows the steps
//! up and left, and the two alternate until nothing falls.
//!
//! A cell holds its *excess*: the weights from it to the target, less the number of cells on the
//! most direct way. That is small enough for 8-bit lanes in most mazes, and it never falls along
//! a route, so any excess above the start's can be ignored.

use crate::model::{COMPASS, Error, memory};
use crate::simd::{Level, on_level, outlined};
use fearless_simd::{SimdIntElement, prelude::*, u8x32, u16x32};
use std::hint::select_unpredictable;

/// A diagonal's rows are dealt out to its vectors in turn, so that the row above or below is in the
/// same lane of another vector, and only one vector has to be shifted.
const STRIPES: usize = 4;
const LANES: usize = 32;
/// The most rows, and the most columns.
const MAX_SIDE: usize = STRIPES * LANES;

/// The work allowed, in sweeps of the whole maze, before the start is reached and in all. Corridors
/// exceed the first, and are better left to a queue.
const SWEEPS_TO_REACH: usize = 3;
const SWEEPS_TO_FINISH: usize = 40;

trait Excess: SimdIntElement + Into<u32> {
    /// The excess of a cell not reached, and the surcharge of a wall.
    const UNREACHED: Self;
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    /// Widens a byte that is either small or `u8::MAX`.
    fn from_byte(byte: u8) -> Self;
}

impl Excess for u8 {
    const UNREACHED: Self = Self::MAX;
    type Vector<S: Simd> = u8x32<S>;
    #[inline(always)]
    fn from_byte(byte: u8) -> Self {
        byte
    }
}

impl Excess for u16 {
    const UNREACHED: Self = Self::MAX;
    type Vector<S: Simd> = u16x32<S>;
    #[inline(always)]
    fn from_byte(byte: u8) -> Self {
        byte as i8 as Self
    }
}

/// The cells whose row and column have the same sum.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Diagonal<L>([L; MAX_SIDE]);

#[inline(always)]
fn place(row: usize) -> usize {
    row % STRIPES * LANES + row / STRIPES % LANES
}

impl<L: Excess> Diagonal<L> {
    #[inline(always)]
    fn stripe<S: Simd>(&self, simd: S, stripe: usize) -> L::Vector<S> {
        SimdBase::from_slice(simd, &self.0[stripe * LANES..][..LANES])
    }
}

#[derive(Default)]
pub(crate) struct Diagonals {
    /// Each cell's weight less one.
    surcharges: Vec<Diagonal<u8>>,
    bytes: Vec<Diagonal<u8>>,
    words: Vec<Diagonal<u16>>,
}

impl Diagonals {
    /// The cheapest route from the top left to the bottom right that takes, from each cell, the
    /// first of left, down, right and up that stays optimal; as moves 0 to 3.
    ///
    /// Weights are at most 128, and 0 is a wall. `None` leaves the maze to the general engines: it
    /// is too large, or too winding, or has no route.
    pub fn steps_in_order(
        &mut self,
        level: Level,
        weights: &[u8],
        cols: usize,
    ) -> Result<Option<Vec<u8>>, Error> {
        let rows = weights.len() / cols;
        if rows.max(cols) > MAX_SIDE {
            return Ok(None);
        }
        let surcharges = &mut self.surcharges;
        clear(surcharges, rows + cols - 1)?;
        for (row, weights) in weights.chunks_exact(cols).enumerate() {
            for (diagonal, weight) in surcharges[row..].iter_mut().zip(weights) {
                diagonal.0[place(row)] = weight.wrapping_sub(1);
            }
        }
        match solve(level, surcharges, rows, &mut self.bytes)? {
            None => solve(level, surcharges, rows, &mut self.words),
            steps => Ok(steps),
        }
    }
}

fn clear<L: Excess>(list: &mut Vec<Diagonal<L>>, len: usize) -> Result<(), Error> {
    list.clear();
    memory::grow(list, len, Diagonal([L::UNREACHED; MAX_SIDE]))
}

fn solve<L: Excess>(
    level: Level,
    surcharges: &[Diagonal<u8>],
    rows: usize,
    excesses: &mut Vec<Diagonal<L>>,
) -> Result<Option<Vec<u8>>, Error> {
    let last = surcharges.len() - 1;
    clear(excesses, surcharges.len())?;
    excesses[last].0[place(rows - 1)] = L::from_byte(surcharges[last].0[place(rows - 1)]);
    let is_settled = on_level!(level, simd => settle(simd, surcharges, excesses));
    is_settled.then(|| trace(excesses)).transpose()
}

/// Sweeps until the start's excess, and every excess as low, is final. Says whether that worked.
#[inline(always)]
fn settle<S: Simd, L: Excess>(
    simd: S,
    surcharges: &[Diagonal<u8>],
    excesses: &mut [Diagonal<L>],
) -> bool {
    let count = excesses.len();
    let (mut stale, mut work, mut is_rising) = (Some([count - 1; 2]), 0, false);
    while let Some(span) = stale {
        let allowed = match excesses[0].0[0] == L::UNREACHED {
            true => SWEEPS_TO_REACH,
            false => SWEEPS_TO_FINISH,
        };
        if work > allowed * count {
            return false;
        }
        stale = match is_rising {
            true => outlined!(
                simd,
                sweep::<S, L, true>(simd, surcharges, excesses, span, &mut work)
            ),
            false => outlined!(
                simd,
                sweep::<S, L, false>(simd, surcharges, excesses, span, &mut work)
            ),
        };
        is_rising = !is_rising;
    }
    excesses[0].0[0] != L::UNREACHED
}

/// Relaxes each diagonal from the one before it: towards the start, or if `RISING` towards the
/// target. It carries on from the diagonals `first` to `last`, and further while excesses fall.
/// Returns the span in which any fell, in the order that a sweep back meets it.
#[inline(always)]
fn sweep<S: Simd, L: Excess, const RISING: bool>(
    simd: S,
    surcharges: &[Diagonal<u8>],
    excesses: &mut [Diagonal<L>],
    [first, last]: [usize; 2],
    work: &mut usize,
) -> Option<[usize; 2]> {
    let zero = L::Vector::<S>::splat(simd, L::from_byte(0));
    // Cells are lowered to this if they are higher, which keeps them from counting as gains.
    let useless = (zero + excesses[0].0[0]).saturating_add(L::from_byte(1));
    let mut carried = [zero; STRIPES];
    for (stripe, carried) in carried.iter_mut().enumerate() {
        *carried = excesses[first].stripe(simd, stripe);
    }
    let (mut at, mut lowest, mut highest) = (first, usize::MAX, 0);
    loop {
        at = if RISING { at + 1 } else { at.wrapping_sub(1) };
        let (Some(diagonal), Some(surcharges)) = (excesses.get_mut(at), surcharges.get(at)) else {
            break;
        };
        *work += 1;
        let [a, b, c, d] = carried;
        let beside = match RISING {
            true => [d.shift_elements_right::<1>(L::UNREACHED), a, b, c],
            false => [b, c, d, a.shift_elements_left::<1>(L::UNREACHED)],
        };
        let mut gains = zero;
        for stripe in 0..STRIPES {
            let lanes = stripe * LANES;
            let mut cost = L::Vector::<S>::from_fn(
                simd,
                #[inline(always)]
                |lane| L::from_byte(surcharges.0[lanes + lane]),
            );
            if RISING {
                // A step away from the target has to be made up for by another.
                cost = cost.saturating_add(L::from_byte(2));
            }
            let known = diagonal.stripe(simd, stripe).min(useless);
            let offer = carried[stripe].min(beside[stripe]).saturating_add(cost);
            carried[stripe] = known.min(offer);
            gains |= carried[stripe] ^ known;
            carried[stripe].store_slice(&mut diagonal.0[lanes..][..LANES]);
        }
        let fell = gains.simd_ne(zero).any_true();
        lowest = lowest.min(select_unpredictable(fell, at, usize::MAX));
        highest = highest.max(select_unpredictable(fell, at, 0));
        let is_past = if RISING { at > last } else { at < last };
        if is_past && !fell {
            break;
        }
    }
    (lowest <= highest).then_some(if RISING {
        [highest, lowest]
    } else {
        [lowest, highest]
    })
}

/// Walks from the start to the target, always to the first neighbour that is nearest the target.
fn trace<L: Excess>(excesses: &[Diagonal<L>]) -> Result<Vec<u8>, Error> {
    let excess = |sum: usize, row: usize| match excesses.get(sum) {
        Some(diagonal) if row < MAX_SIDE => diagonal.0[place(row)].into(),
        _ => L::UNREACHED.into(),
    };
    let mut steps = Vec::new();
    steps.try_reserve(2 * excesses.len())?;
    let (mut sum, mut row) = (0usize, 0usize);
    while sum + 1 < excesses.len() {
        let left = (excess(sum.wrapping_sub(1), row) + 2) << 2;
        let down = excess(sum + 1, row + 1) << 2 | 1;
        let right = excess(sum + 1, row) << 2 | 2;
        let up = (excess(sum.wrapping_sub(1), row.wrapping_sub(1)) + 2) << 2 | 3;
        let step = left.min(down).min(right.min(up)) as usize % 4;
        memory::push(&mut steps, step as u8)?;
        let (rows, cols) = COMPASS[step];
        sum = sum.wrapping_add_signed(rows + cols);
        row = row.wrapping_add_signed(rows);
    }
    Ok(steps)
}
