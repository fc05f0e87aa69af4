//! A table of what each slope does to the cost of a step.

use crate::error::{Result, bail, ensure};
use crate::text::decimal::is_number;
use crate::text::delimiter::Delimiter;
use crate::text::line_reader::{Lines, quoted};
use crate::text::notation::Notation;
use crate::{Decimal, Source};
use ignatius::Walk;
use ignatius_geo::columns::holds_speeds;

/// Reads lines of a slope, as rise over run, and its factor, in any order. A header may put the
/// column named `factor` first.
pub fn read_slopes(source: Source) -> Result<Walk> {
    read_slopes_with(source, None)
}

/// The same, with the `decimal` mark for numbers such as `1,200` that the table leaves in doubt.
pub fn read_slopes_with(source: Source, decimal: Option<Decimal>) -> Result<Walk> {
    let mut lines = Lines::new(source)?;
    let delimiter = Delimiter::detect(&mut lines, is_number);
    let (mut table, mut columns) = (Vec::<(f64, f64)>::new(), None);
    let mut notation = Notation::new(None, delimiter);
    notation.learn(
        lines.preview().flat_map(|line| delimiter.split(&line.text)),
        decimal,
    );
    while let Some(line) = lines.next_record(delimiter)? {
        let fields: Vec<_> = delimiter.split(&line.text).collect();
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        if filled == 0 {
            continue;
        }
        if table.is_empty() && !fields.iter().any(|field| is_number(field)) {
            let find = |word| {
                fields
                    .iter()
                    .position(|name| name.to_lowercase().contains(word))
            };
            ensure!(
                filled < 2 || !["deg", "angle", "°", "percent", "%"].into_iter().any(|word| find(word).is_some()),
                line line.number, "a slope must be rise over run, such as 0.1, not an angle or a percentage"
            );
            ensure!(
                filled < 2 || find("factor").is_some() || !fields.iter().any(|name| holds_speeds(name)),
                line line.number, "a slope's factor multiplies the cost, so give the level speed divided by each speed, and name that column factor"
            );
            columns = find("slope")
                .zip(find("factor"))
                .filter(|found| found.0 != found.1);
            continue;
        }
        let mut number = |index: usize| -> Result<Option<f64>> {
            let number = notation.parse(fields.get(index).map_or("", |field| field), line.number);
            Ok(number
                .map_err(|error| error.at_line(line.number))?
                .map(|number| number.to_f64()))
        };
        let (slope, factor) = columns.unwrap_or((0, 1));
        let has_third = columns.is_none() && fields.get(2).is_some_and(|field| is_number(field));
        let pair = number(slope)?.zip(number(factor)?).filter(|_| !has_third);
        let Some((slope, factor)) = pair.filter(|pair| pair.0.is_finite() && pair.1.is_finite())
        else {
            bail!(line line.number, "expected a slope and its factor; found {}", quoted(&line.text));
        };
        ensure!(factor >= 0.0, line line.number, "the factor {factor} would make a step negative");
        let place = table.partition_point(|known| known.0 < slope);
        ensure!(
            table.get(place).is_none_or(|known| known.0 != slope),
            line line.number, "the slope {slope} is listed twice"
        );
        table.insert(place, (slope, factor));
    }
    ensure!(
        table.len() >= 2,
        "it needs at least two lines of a slope and its factor, such as \"0.1,1.4\""
    );
    notation.finish().map(|()| Walk::Table(table))
}
