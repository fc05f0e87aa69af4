//! Collects a maze's weights as its symbols arrive.

use std::collections::TryReserveError;

/// How far ahead of the symbols received the buffer is cleared for use.
const AHEAD: usize = 1 << 16;
/// The symbols converted at once: a vector that every 64-bit CPU has.
const LANES: usize = 16;

/// A symbol's weight, and whether it is a cell at all. Free of branches, so that it vectorises.
#[inline(always)]
pub(super) fn weigh(symbol: u8) -> (u8, bool) {
    let digit = symbol.wrapping_sub(b'0');
    let (is_digit, is_free, is_trap) = (digit < 10, symbol == b'.', symbol | 0x20 == b'x');
    let weight = if is_digit { digit + 1 } else { is_free.into() };
    (weight, is_digit | is_free | is_trap)
}

#[derive(Debug, Default)]
pub(super) struct Cells {
    weights: Vec<u8>,
    filled: usize,
    total: usize,
}

impl Cells {
    pub(super) fn expecting(total: usize) -> Self {
        Self {
            total,
            ..Self::default()
        }
    }

    /// Appends the symbols if all of them are cells, and says whether it did.
    #[inline]
    pub(super) fn extend(&mut self, symbols: &[u8]) -> Result<bool, TryReserveError> {
        let end = self.filled + symbols.len();
        if end > self.weights.len() {
            self.grow(end)?;
        }
        let clean = weigh_all(symbols, &mut self.weights[self.filled..end]);
        if clean {
            self.filled = end;
        }
        Ok(clean)
    }

    pub(super) fn into_weights(self) -> Vec<u8> {
        self.weights
    }

    /// Doubles the allocation, but never beyond the size that the header gave.
    #[cold]
    fn grow(&mut self, needed: usize) -> Result<(), TryReserveError> {
        let len = (needed + AHEAD).min(self.total);
        if len > self.weights.capacity() {
            let capacity = len.saturating_mul(2).min(self.total);
            self.weights
                .try_reserve_exact(capacity - self.weights.len())?;
        }
        self.weights.resize(len, 0);
        Ok(())
    }
}

#[inline]
fn weigh_all(symbols: &[u8], weights: &mut [u8]) -> bool {
    let mut faults = [0_u8; LANES];
    let mut weigh_block = |symbols: [u8; LANES]| {
        let mut block = [0; LANES];
        for lane in 0..LANES {
            let (weight, is_cell) = weigh(symbols[lane]);
            block[lane] = weight;
            faults[lane] |= u8::from(!is_cell);
        }
        block
    };
    let (Some(last), Some(last_weights)) = (symbols.last_chunk(), weights.last_chunk_mut()) else {
        return symbols.iter().zip(weights).all(|(&symbol, slot)| {
            let (weight, is_cell) = weigh(symbol);
            *slot = weight;
            is_cell
        });
    };
    // The last block overlaps the one before it, which saves a scalar tail.
    *last_weights = weigh_block(*last);
    for (symbols, weights) in symbols.as_chunks().0.iter().zip(weights.as_chunks_mut().0) {
        *weights = weigh_block(*symbols);
    }
    faults == [0; LANES]
}
