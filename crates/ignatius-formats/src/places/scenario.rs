//! Scenarios of the Moving AI benchmarks: queries with their optimal lengths.

use crate::error::{Result, ensure};
use crate::places::query::Query;
use crate::text::line_reader::{Lines, quoted};
use crate::text::number::Number;
use crate::{Error, ErrorKind, Map, Place};

pub fn read(mut lines: Lines, map: &Map) -> Result<Vec<Query>> {
    let mut queries = Vec::new();
    while let Some(line) = lines.next_filled()? {
        let at = line.number;
        let words: Vec<_> = line.text.split_whitespace().collect();
        if let ["version", version] = words[..] {
            ensure!(
                matches!(version.parse(), Ok(0.0 | 1.0)),
                line at, "version {} of the scenario format is not supported, only 1",
                quoted(version)
            );
            continue;
        }
        let query = || {
            // The map's name may hold spaces, so count from the end.
            let mut numbers: Vec<_> = words
                .iter()
                .skip(2)
                .rev()
                .map_while(|word| Number::parse(word))
                .take(7)
                .take_while(|number| number.to_f64().is_finite())
                .collect();
            numbers.reverse();
            let complete = |(size, _): &(&[Number], _)| matches!(size.len(), 0 | 2);
            let (size, &[from_x, from_y, to_x, to_y, length]) =
                numbers.split_last_chunk().filter(complete).ok_or_else(|| {
                    Error::new(
                        ErrorKind::Invalid,
                        format!(
                            "expected bucket, map, width, height, start x, start y, goal x, goal y \
                         and length; found {}",
                            quoted(&line.text)
                        ),
                    )
                })?;
            if let [width, height] = size {
                let (rows, cols) = (map.rows(), map.cols());
                ensure!(
                    (width.to_f64(), height.to_f64()) == (cols as f64, rows as f64),
                    "it is for a map {width} wide and {height} high, but this one is {cols} by {rows}"
                );
            }
            Ok(Query {
                line: at,
                from: map.locate(Place::new([from_y, from_x], false)?, &mut Vec::new())?,
                to: map.locate(Place::new([to_y, to_x], false)?, &mut Vec::new())?,
                expected: Some(length.to_f64()),
            })
        };
        queries.push(query().map_err(|error: Error| error.at_line(at))?);
    }
    Ok(queries)
}
