//! A maze as symbols, for making and editing tests.

use std::io::{self, Write};
use std::ops::{Index, IndexMut, RangeInclusive};

/// The sides that the statement allows.
pub const LEGAL_SIDES: RangeInclusive<usize> = 2..=100;
pub const FREE: u8 = b'.';
pub const TRAP: u8 = b'X';

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub rows: usize,
    pub cols: usize,
    pub cells: Vec<u8>,
}

impl Case {
    /// Takes rows separated by spaces.
    pub fn from_rows(rows: &str) -> Self {
        let cells: Vec<u8> = rows.split(' ').flat_map(str::bytes).collect();
        let rows = rows.split(' ').count();
        let cols = cells.len() / rows;
        Self { rows, cols, cells }
    }

    /// The case with only these rows and columns.
    pub fn select(&self, rows: &[usize], cols: &[usize]) -> Self {
        let row = |&row| cols.iter().map(move |&col| self[(row, col)]);
        Self {
            rows: rows.len(),
            cols: cols.len(),
            cells: rows.iter().flat_map(row).collect(),
        }
    }

    pub fn transposed(&self) -> Self {
        let col = |col| (0..self.rows).map(move |row| self[(row, col)]);
        Self {
            rows: self.cols,
            cols: self.rows,
            cells: (0..self.cols).flat_map(col).collect(),
        }
    }

    /// Frees the start, and takes any trap off the target, as the statement promises.
    pub fn mend_ends(&mut self) {
        self.cells[0] = FREE;
        if let Some(target @ &mut TRAP) = self.cells.last_mut() {
            *target = FREE;
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{} {}", self.rows, self.cols)?;
        self.cells.chunks(self.cols).try_for_each(|row| {
            out.write_all(row)?;
            out.write_all(b"\n")
        })
    }
}

/// An input file with these cases.
pub fn to_text(cases: &[Case]) -> Vec<u8> {
    let mut text = Vec::new();
    for case in cases {
        case.write(&mut text).expect("a Vec takes any write");
    }
    text
}

impl Index<(usize, usize)> for Case {
    type Output = u8;

    fn index(&self, (row, col): (usize, usize)) -> &u8 {
        &self.cells[row * self.cols + col]
    }
}

impl IndexMut<(usize, usize)> for Case {
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut u8 {
        &mut self.cells[row * self.cols + col]
    }
}
