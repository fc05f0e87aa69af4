//! Maps of the Moving AI benchmarks.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::grids::text_map::Symbols;
use crate::raster::reading::{Raster, Reading};
use crate::raster::value_costs::{Weight, no_cost};
use crate::raster::weights::Weights;
use crate::text::line_reader::{Lines, quoted};
use crate::text::number::Number;
use crate::{Error, ErrorKind};

fn built_in(symbol: char) -> Option<Weight> {
    match symbol {
        '.' | 'G' | 'S' => Some(Some(Number::Whole(1))),
        '@' | 'O' | 'T' => Some(None),
        _ => None,
    }
}

/// Whether `line` could open a map.
pub fn is_header(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().take(3).collect();
    matches!(words[..], [key, _] if key.eq_ignore_ascii_case("type"))
}

pub fn read(mut lines: Lines, reading: &Reading) -> Result<Raster> {
    let header_line = lines.start_of(is_header).unwrap_or(0);
    reading.skip_title(&mut lines, header_line);
    let (mut height, mut width) = (None, None);
    loop {
        let line = lines
            .next_filled()?
            .or_invalid("the file ends before the line \"map\"")?;
        let (at, text) = (line.number, line.text.to_lowercase());
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["map"] => break,
            ["type", "octile"] => {}
            ["type", kind] => {
                bail!(
                    line at, "maps of type {} are not supported, only octile",
                    quoted(kind)
                )
            }
            ["height", size] if size.parse::<usize>().is_ok() => height = size.parse().ok(),
            ["width", size] if size.parse::<usize>().is_ok() => width = size.parse().ok(),
            _ => bail!(
                line at, "expected \"type octile\", \"height N\", \"width N\" or \"map\"; found {}",
                quoted(&line.text)
            ),
        }
    }
    let rows: usize = height.or_invalid("the header gives no height")?;
    let cols: usize = width.or_invalid("the header gives no width")?;

    let symbols = Symbols::new(&reading.options.legend, built_in);
    let mut weights = Weights::for_shape(rows, cols, reading.options.max_cells)?;
    for row in 0..rows {
        let line = lines
            .next_filled()?
            .or_invalid(format_args!("the file ends after {row} of {rows} rows"))?;
        let (at, text) = (line.number, line.text.trim());
        let found = text.chars().count();
        ensure!(
            found == cols,
            line at, "the row has {found} cells, but the width is {cols}"
        );
        for (column, symbol) in text.chars().enumerate() {
            let weight = symbols
                .get(symbol)
                .ok_or_else(|| unknown(symbol).at(at, "column", column))?;
            weights.push(weight)?;
        }
    }
    if let Some(line) = lines.next_filled()? {
        bail!(
            line line.number, "there are more rows than the height of {rows}"
        );
    }
    Ok(Raster::new(weights, cols))
}

fn unknown(symbol: char) -> Error {
    match symbol {
        'W' => Error::new(
            ErrorKind::NoCost,
            "'W' is water, which can be crossed but not entered from land; Ignatius has no such \
             rule, so it has no cost",
        ),
        _ => no_cost(format_args!("the symbol {symbol:?}")),
    }
}
