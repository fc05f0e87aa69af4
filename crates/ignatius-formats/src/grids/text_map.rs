//! Text maps: a line is a row, and a character is a cell.

use crate::NoteKind;
use crate::error::{Result, ensure};
use crate::raster::marks::{ENDS, ends};
use crate::raster::reading::{Raster, Reading};
use crate::raster::shape::check_shape;
use crate::raster::value_costs::{Legend, Weight, no_cost};
use crate::raster::weights::Weights;
use crate::text::line_reader::{Line, Lines};
use crate::text::number::Number;
use ignatius::Cell;
use std::collections::BTreeMap;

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

/// The line that gives the map's size above it, as contests do, and its one or two numbers.
fn size_line(lines: &Lines) -> Option<(usize, Vec<usize>)> {
    let mut rest = lines.preview().skip_while(|line| {
        line.text.contains(char::is_alphabetic) && !line.text.contains(['.', '#'])
    });
    let (line, row) = (rest.next()?, rest.next()?);
    let sizes: Vec<usize> = line
        .text
        .split_whitespace()
        .map(|word| word.parse().ok())
        .collect::<Option<_>>()?;
    let cells = |line: &Line| {
        line.text
            .chars()
            .filter(|symbol| !symbol.is_whitespace())
            .count()
    };
    // Digits are cells too, so the line must not pass for a row of a map or of a table.
    let is_pair = |line: &Line| line.text.split_whitespace().count() == 2;
    let is_row = match sizes.len() {
        1 => cells(line) == cells(row),
        _ => is_pair(row) && rest.all(is_pair),
    };
    let is_size = sizes.len() == 2 || sizes.len() == 1 && sizes[0] == cells(row);
    (is_size && !is_row).then_some((line.number, sizes))
}

/// Whether a line of sizes stands over symbols that a text map has, and an HDU maze has not.
pub fn has_own_symbols(lines: &Lines, legend: &Legend) -> bool {
    let Some((above, _)) = size_line(lines) else {
        return false;
    };
    let is_own = |symbol: char| {
        !"0123456789.Xx".contains(symbol)
            && (symbol == '#'
                || legend.named(&symbol.to_string()).is_some()
                || legend.other().is_some() && symbol != ' ')
    };
    let mut rows = lines.preview().filter(|line| line.number > above);
    let has = |is_wanted: fn(char) -> bool| rows.clone().any(|row| row.text.contains(is_wanted));
    let has_ends =
        has(|it| it == 'S') && has(|it| it == 'E' || it == 'G') && !has(char::is_lowercase);
    rows.clone()
        .all(|row| !row.text.contains([',', ';', '\t']) || legend.named(",").is_some())
        && (has_ends || rows.any(|row| row.text.contains(is_own)))
}

pub fn read(mut lines: Lines, reading: &Reading) -> Result<Raster> {
    let symbols = Symbols::new(&reading.options.legend, built_in);
    let space_is_cell = reading.options.legend.named(" ").is_some();

    let sizes = size_line(&lines)
        .filter(|_| !space_is_cell || has_own_symbols(&lines, &reading.options.legend));
    if let Some((number, _)) = sizes {
        reading.skip_title(&mut lines, number);
        reading.note(
            NoteKind::Reading,
            format_args!(
                "reading a text map under the size on line {number}; a digit is its own weight"
            ),
        );
        lines.skip_to(number + 1);
    }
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
        let first_row = last.number + 1;
        reading.skip_title(&mut lines, first_row);
    }
    let spaced = !space_is_cell && lines.preview().all(is_spaced);

    let mut weights = Weights::new();
    let (mut rows, mut cols) = (0, 0);
    let (named, mut marks) = (&reading.options.marks, BTreeMap::<char, Vec<Cell>>::new());
    // A symbol of `ENDS` that has no cost is an error, unless it turns out to be the start or goal.
    let mut unpriced = BTreeMap::new();
    let (mut has_symbols, mut has_larger_digits) = (false, false);
    let plain = symbols.get('.').flatten().or(Some(Number::Whole(1)));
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
            let fault = || no_cost(format_args!("the symbol {symbol:?}")).at(at, "column", column);
            let mut weight = symbols.get(symbol);
            let is_mark = ENDS.contains(&symbol) || named.contains(&symbol);
            if is_mark {
                let cells = marks.entry(symbol).or_default();
                // A second cell is enough to show that a symbol is no end.
                if cells.len() < 2 || named.contains(&symbol) {
                    cells.push(Cell::new(rows, weights.len() - before));
                }
                if weight.is_none() {
                    unpriced.entry(symbol).or_insert_with(fault);
                    weight = Some(plain);
                }
            }
            has_symbols |= !symbol.is_ascii_digit() && !is_mark;
            has_larger_digits |= matches!(symbol, '2'..='9');
            let weight = weight.ok_or_else(fault)?;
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
    if let Some((at, sizes)) = sizes {
        let (first, second) = (sizes[0], sizes[sizes.len() - 1]);
        // Some give the width first.
        ensure!(
            [(first, second), (second, first)].contains(&(rows, cols)),
            line at,
            "the size is {first} by {second}, but the map has {rows} rows by {cols} columns"
        );
    }
    let ends = ends(&marks);
    let is_place =
        |symbol: &char| named.contains(symbol) || ends.iter().flatten().any(|end| end == symbol);
    if let Some((_, fault)) = unpriced.into_iter().find(|(symbol, _)| !is_place(symbol)) {
        return Err(fault);
    }
    marks.retain(|symbol, _| is_place(symbol));
    let legend = &reading.options.legend;
    has_symbols |= marks
        .keys()
        .any(|&symbol| built_in(symbol).is_some() && !symbol.is_ascii_digit());
    // In a mask whose walls are 1, plain ground is 0.
    let is_mask = !has_symbols && !has_larger_digits && !legend.has_table();
    let plain = match legend.named("1") {
        Some(None) if is_mask => Some(Number::Whole(0)),
        _ => plain,
    };
    // A place is on plain ground, even where the table makes walls of all that it does not list.
    for (symbol, cells) in &marks {
        if built_in(*symbol).is_none() && legend.named(&symbol.to_string()).is_none() {
            for cell in cells {
                weights.set(cell.row * cols + cell.col, plain)?;
            }
        }
    }
    Ok(Raster {
        has_symbols,
        marks,
        ..Raster::new(weights, cols)
    })
}
