//! Numbers in rows, as spreadsheets and programs save them: CSV, TSV, or with spaces between.

mod cells;
mod layout;

pub use cells::is_value;

use crate::error::{OrInvalid, Result, bail};
use crate::raster::reading::{Raster, Reading};
use crate::raster::shape::check_shape;
use crate::raster::value_costs::{Legend, Weight};
use crate::raster::weights::Weights;
use crate::text::delimiter::Delimiter;
use crate::text::line_reader::{Lines, quoted};
use crate::text::notation::Notation;
use crate::{Error, ErrorKind, NoteKind};
use cells::is_wall_word;
use layout::Layout;

pub fn read(mut lines: Lines, reading: &Reading) -> Result<Raster> {
    let (args, legend) = (reading.options, &reading.options.legend);
    let detected = Delimiter::detect(&mut lines, |field| is_value(field, legend));
    let delimiter = args.delimiter.unwrap_or(detected);
    let Layout {
        first_line,
        width,
        index,
        mut named,
    } = Layout::of(&lines, delimiter, reading)?;
    lines.skip_to(first_line);

    let cols = width - usize::from(index);
    let mut numbers = Notation::new(args.decimal, delimiter);
    let first_cells = lines.preview().flat_map(|line| {
        delimiter
            .first_fields(&line.text)
            .into_iter()
            .skip(width - cols)
    });
    numbers.learn(first_cells, None);
    let mut weights = Weights::new();
    // Empty rows are walls only if a row with values follows them.
    let (mut rows, mut empty_rows) = (0, 0);
    let mut short_row = None;
    named.resize(width, false);
    let mut used = named.split_off(width - cols);
    while let Some(line) = lines.next()? {
        let at = line.number;
        let mut fields: Vec<_> = delimiter.split(&line.text).collect();
        let Some(last) = fields.iter().rposition(|field| !field.trim().is_empty()) else {
            empty_rows += usize::from(fields.len() >= width || width == 1);
            continue;
        };
        let ragged = |at, count| {
            let message = format!("the row has {count} fields, but line {first_line} has {width}");
            Err(Error::new(ErrorKind::Invalid, message).at_line(at))
        };
        if fields.len() + 1 < width || last >= width {
            return ragged(at, fields.len());
        }
        // Tiled ends every row with a comma but the last.
        if fields.len() < width {
            short_row.get_or_insert(at);
            fields.push("".into());
        }
        if let Some(at) = short_row.filter(|_| used[cols - 1] || last + 1 == width) {
            return ragged(at, width - 1);
        }
        rows += empty_rows + 1;
        check_shape(rows, cols, reading.options.max_cells)?;
        for _ in 0..std::mem::take(&mut empty_rows) * cols {
            weights.push(None)?;
        }
        for (col, field) in fields[width - cols..width].iter().enumerate() {
            let field = field.trim();
            used[col] |= !field.is_empty();
            weight_of(field, at, &mut numbers, legend)
                .and_then(|weight| weights.push(weight))
                .map_err(|error| error.at(at, "field", col + width - cols))?;
        }
        reading.progress(rows, None);
    }

    numbers.finish()?;

    // A margin of columns with no name and no value is where the table sat in its sheet.
    let end = used
        .iter()
        .rposition(|&used| used)
        .or_invalid("it holds no numbers")?
        + 1;
    let keep = used.iter().take_while(|&&used| !used && !index).count()..end;
    if keep.len() < cols || empty_rows > 0 {
        reading.note(
            NoteKind::Reading,
            "empty rows and columns at the table's edge are left out; write \"wall\" to keep one",
        );
        weights.crop(cols, keep.clone());
    }
    Ok(Raster::new(weights, keep.len()))
}

fn weight_of(field: &str, line: usize, numbers: &mut Notation, legend: &Legend) -> Result<Weight> {
    if field.is_empty() {
        return Ok(None);
    }
    if let Some(number) = numbers.parse(field, line)? {
        return legend.number(number);
    }
    word_weight(field, legend)
}

/// The weight of a cell that holds no number.
pub fn word_weight(field: &str, legend: &Legend) -> Result<Weight> {
    match legend
        .named(field)
        .or(is_wall_word(field).then_some(None))
        .or(legend.other())
    {
        Some(weight) => Ok(weight),
        None => bail!(
            ErrorKind::NoCost => "{} is not a number, and as a symbol it has no cost",
            quoted(field)
        ),
    }
}
