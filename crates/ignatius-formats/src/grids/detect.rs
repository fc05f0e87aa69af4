//! Tells a grid file's format from its content, and from its extension where that leaves doubt.

use crate::Format;
use crate::error::{Result, bail, ensure};
use crate::grids::{esri, foreign, geotiff, movingai, npy, picture, table, text_map};
use crate::raster::reading::Reading;
use crate::raster::value_costs::Legend;
use crate::source::Source;
use crate::text::decimal::is_number;
use crate::text::delimiter::Delimiter;
use crate::text::line_reader::{Line, Lines};
use crate::text::number::Number;
use crate::{ErrorKind, NoteKind};
use ignatius::maze::{ReadError, Reader};

impl Format {
    pub(crate) fn detect(source: &Source, reading: &Reading) -> Result<Self> {
        let (head, legend) = (source.head(), &reading.options.legend);
        match head {
            [] => bail!("it is empty"),
            _ if head.starts_with(npy::MAGIC) => return Ok(Self::Npy),
            _ if picture::is_png(head) => return Ok(Self::Png),
            _ if picture::is_image(head) => return Ok(Self::Image),
            _ if geotiff::has_magic(head) => return Ok(Self::Geotiff),
            _ => foreign::check_signature(head)?,
        }
        let extension = source.extension();
        let mut lines = Lines::new(Source::new(std::io::Cursor::new(head.to_vec()))?)?;
        let is_binary = |symbol: char| symbol < '\t' || ('\x0e'..'\x1a').contains(&symbol);
        if lines.preview().any(|line| line.text.contains(is_binary)) {
            foreign::check_extension(&extension)?;
            bail!(
                ErrorKind::Unsupported =>
                "it is not text, nor a picture, a TIFF or a .npy file; \
                 if it is a raster, convert it to a GeoTIFF with gdal_translate, \
                 and if it is UTF-16 with no byte order mark, save it as UTF-8"
            );
        }
        ensure!(lines.preview().next().is_some(), "it holds no grid");
        // Headers come first: a table's reader would skip one as a title, and lose what it says.
        if lines.start_of(esri::is_header).is_some() {
            return Ok(Self::Asc);
        }
        if lines.start_of(movingai::is_header).is_some() {
            return Ok(Self::Movingai);
        }
        // If the legend prices the first symbol, such as `[` or `<`, the file is no JSON or XML.
        let symbols = || {
            lines
                .preview()
                .flat_map(|line| line.text.chars())
                .filter(|symbol| !symbol.is_whitespace())
        };
        let first = symbols().next().unwrap_or_default();
        if legend.named(&first.to_string()).is_none() || first.is_ascii_alphanumeric() {
            foreign::check_text(&lines)?;
            let is_array = matches!(symbols().nth(1), Some('[' | ']' | '"'));
            if first == '[' && (is_array || extension == "json" || symbols().last() == Some(']')) {
                return Ok(Self::Json);
            }
        }
        foreign::check_extension(&extension)?;
        if foreign::is_scenario(&lines) {
            bail!(
                ErrorKind::Scenario => "it is a Moving AI scenario"
            );
        }
        Ok(match &*extension {
            "csv" | "tsv" => Self::Csv,
            _ if reading.options.decimal.is_some() && !legend.has_table() => Self::Csv,
            _ if text_map::has_own_symbols(&lines, legend) => Self::Text,
            _ if is_maze(&lines) => {
                if !head.contains(&b'.') {
                    reading.note(NoteKind::Reading, "reading an HDU maze, where a digit costs one more than it says; without the line of sizes, digits are weights",
                    );
                }
                Self::Maze
            }
            _ if is_table(&mut lines, legend) => Self::Csv,
            _ if legend.is_empty() && reads_as_mazes(&lines) => Self::Maze,
            _ => {
                if lines.preview().all(is_decimal) {
                    reading.note(
                        NoteKind::Column,
                        "reading a text map, where each character is a cell",
                    );
                }
                Self::Text
            }
        })
    }
}

/// Whether `line` is a number such as `12.5`.
fn is_decimal(line: &Line) -> bool {
    let is_digits = |part: &str| part.parse::<u64>().is_ok();
    (line.text.trim().split_once('.'))
        .is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
}

/// Whether a line `N M` comes first, or below a title or a count, with a row of a maze under it.
fn is_maze(lines: &Lines) -> bool {
    let is_preamble = |line: &&Line| {
        line.text.trim().parse::<u32>().is_ok()
            || line
                .text
                .contains(|symbol: char| symbol.is_alphabetic() && !"Xx".contains(symbol))
    };
    let skipped = lines.preview().take(3).take_while(is_preamble).count();
    let mut rest = lines
        .preview()
        .skip(skipped)
        .map(|line| line.text.split_whitespace());
    let Some(mut header) = rest.next() else {
        return false;
    };
    let mut size = || header.next()?.parse::<usize>().ok();
    let (Some(rows), Some(cols)) = (size(), size()) else {
        return false;
    };
    let is_cells = |word: &str| word.chars().all(|symbol| "0123456789.Xx".contains(symbol));
    let is_plain = |word: &&str| Number::parse(word).is_some();

    let same_line: Vec<_> = header.collect();
    if !same_line.is_empty() {
        let has_rows = same_line.len() >= rows
            && same_line[..rows]
                .iter()
                .all(|row| row.len() == cols && is_cells(row))
            && cols > 1;
        // With blanks between its cells, a case looks like a text map until it is read through.
        return !same_line.iter().all(is_plain) && (has_rows || reads_as_mazes(lines));
    }
    // Two numbers on every line are a table with two columns.
    let below: Vec<Vec<_>> = rest.take(rows).map(Iterator::collect).collect();
    below
        .first()
        .is_some_and(|row| row.len() == 1 || row.iter().all(|word| word.len() == 1))
        && (cols > 2 || below.iter().flatten().all(|word| is_cells(word)) || below[0].len() == 1)
        && !below
            .iter()
            .all(|row| row.len() == 2 && row.iter().all(is_plain))
        && (below[0].len() != 2 || cols == 2 && below.len() == rows)
}

/// Whether the maze reader finds a case in the first lines, and no fault but that they end.
fn reads_as_mazes(lines: &Lines) -> bool {
    let text: String = lines
        .preview()
        .flat_map(|line| [&line.text, "\n"])
        .collect();
    let count = lines.preview().count() as u64;
    let mut cases = Reader::new(text.as_bytes()).map(|case| match case {
        Err(ReadError::Input(error)) => {
            lines.has_more() && error.line() > count && error.message().contains("row")
        }
        case => case.is_ok(),
    });
    cases.next() == Some(true) && cases.all(|is_sound| is_sound)
}

fn is_table(lines: &mut Lines, legend: &Legend) -> bool {
    if legend.named(" ").is_some() {
        return false;
    }
    let is_value = |field: &str| table::is_value(field, legend);
    let delimiter = Delimiter::detect(lines, is_value);
    if legend.named(&delimiter.symbol().to_string()).is_some() {
        return false;
    }
    // Spaced symbols are a text map, unless all are digits, which may have a header among them.
    let has_symbols = |line: &Line| line.text.contains(['.', 'X']);
    if lines.preview().all(text_map::is_spaced) && lines.preview().any(has_symbols) {
        return false;
    }
    // A drawing with spaces for floor also splits into fields, but they are not numbers.
    let is_cell = |field: &str| {
        is_number(field) || is_value(field) && (delimiter != Delimiter::Space || field.len() > 1)
    };
    let (mut rows, mut unsplit, mut last_is_row) = (0, 0, false);
    for line in lines.preview() {
        let fields: Vec<_> = delimiter.first_fields(&line.text);
        let is_empty = fields.iter().all(|field| field.is_empty());
        last_is_row = fields.len() > 1 && (is_empty || fields.iter().any(|field| is_cell(field)));
        rows += usize::from(last_is_row);
        unsplit += usize::from(fields.len() == 1);
    }
    rows > unsplit || last_is_row
}
