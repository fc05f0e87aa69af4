//! Text maps: a line is a row, and a character is a cell.

use crate::error::{Result, ensure};
use crate::legend::{Legend, Weight, no_cost};
use crate::lines::{Line, Lines};
use crate::number::Number;
use crate::reading::{Raster, Reading};
use crate::weights::{Weights, check_shape};

/// The weight of each symbol: the user's, or else the format's own.
pub struct Symbols<'a> {
    legend: &'a Legend,
    ascii: [Option<Weight>; 128],
}

impl<'a> Symbols<'a> {
    pub fn new(legend: &'a Legend, built_in: fn(char) -> Option<Weight>) -> Self {
        let ascii = std::array::from_fn(|code| {
            let symbol = char::from(code as u8);
            legend
                .named(&symbol.to_string())
                .or(built_in(symbol))
                .or(legend.other())
        });
        Self { legend, ascii }
    }

    #[inline]
    pub fn get(&self, symbol: char) -> Option<Weight> {
        match self.ascii.get(symbol as usize) {
            Some(&weight) => weight,
            None => self
                .legend
                .named(symbol.encode_utf8(&mut [0; 4]))
                .or(self.legend.other()),
        }
    }
}

fn built_in(symbol: char) -> Option<Weight> {
    match symbol {
        '.' => Some(Some(Number::Whole(1))),
        '#' | 'X' => Some(None),
        _ => symbol
            .to_digit(10)
            .map(|digit| Some(Number::Whole(digit.into()))),
    }
}

/// Whether `line` is single symbols with spaces between them.
pub fn is_spaced(line: &Line) -> bool {
    line.text
        .split_whitespace()
        .all(|word| word.chars().count() == 1)
}

pub fn read(mut lines: Lines, reading: &Reading) -> Result<Raster> {
    let symbols = Symbols::new(&reading.options.legend, built_in);
    let space_is_cell = reading.options.legend.named(" ").is_some();

    let last_width = lines
        .preview()
        .last()
        .map(|line| line.text.trim().chars().count());
    let is_title = |line: &&Line| {
        let letters = |symbol: &char| symbol.is_alphabetic() && symbols.get(*symbol).is_none();
        line.text.chars().filter(letters).count() >= 3
            && Some(line.text.trim().chars().count()) != last_width
    };
    if let Some(last) = lines.preview().take_while(is_title).last() {
        lines.skip_title(last.number + 1, reading);
    }
    let spaced = !space_is_cell && lines.preview().all(is_spaced);

    let mut weights = Weights::new();
    let (mut rows, mut cols) = (0, 0);
    while let Some(line) = lines.next()? {
        let at = line.number;
        let text = if space_is_cell {
            &line.text
        } else {
            line.text.trim_end()
        };
        if text.is_empty() {
            continue;
        }
        let before = weights.len();
        let mut indented = !space_is_cell;
        for (column, symbol) in text.chars().enumerate() {
            indented &= symbol.is_whitespace();
            if indented || spaced && symbol.is_whitespace() {
                continue;
            }
            let weight = symbols.get(symbol).ok_or_else(|| {
                no_cost(format_args!("the symbol {symbol:?}")).at(at, "column", column)
            })?;
            weights.push(weight)?;
        }
        let width = weights.len() - before;
        if rows == 0 {
            cols = width;
        }
        ensure!(
            width == cols,
            line at, "the row has {width} cells, but the first has {cols}"
        );
        rows += 1;
        check_shape(rows, cols, reading.options.max_cells)?;
    }
    ensure!(rows > 0, "it holds no grid");
    Ok(Raster::new(weights, cols))
}
