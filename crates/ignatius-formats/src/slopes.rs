//! A table of what each slope does to the cost of a step.

use crate::Source;
use crate::error::{Result, bail, ensure};
use crate::fields::{Delimiter, is_number, plain_number};
use crate::lines::{Lines, quoted};
use ignatius::Walk;

/// Reads lines of a slope, as rise over run, and its factor, in any order. A header may put the
/// column named `factor` first.
pub fn read_slopes(source: Source) -> Result<Walk> {
    let mut lines = Lines::new(source)?;
    let delimiter = Delimiter::detect(&mut lines, is_number);
    let (mut table, mut columns) = (Vec::<(f64, f64)>::new(), None);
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
            columns = find("slope")
                .zip(find("factor"))
                .filter(|found| found.0 != found.1);
            continue;
        }
        let number = |index: usize| plain_number(fields.get(index)?).map(|number| number.to_f64());
        let (slope, factor) = columns.unwrap_or((0, 1));
        let pair = number(slope)
            .zip(number(factor))
            .filter(|_| columns.is_some() || number(2).is_none());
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
    Ok(Walk::Table(table))
}
