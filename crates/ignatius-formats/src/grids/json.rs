//! A JSON array of rows.

use crate::error::{Result, bail, ensure};
use crate::grids::table::word_weight;
use crate::raster::reading::{Raster, Reading};
use crate::raster::shape::check_shape;
use crate::raster::value_costs::{Legend, Weight};
use crate::raster::weights::Weights;
use crate::text::line_reader::Lines;
use crate::text::number::Number;
use serde::Deserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde_json::Value;
use std::fmt;

pub fn read(lines: Lines, reading: &Reading) -> Result<Raster> {
    let mut text = lines.into_text()?;
    // Python writes these words, though JSON has no such numbers.
    for word in ["NaN", "-Infinity", "Infinity"] {
        if text.contains(word) {
            text = text.replace(word, "null");
        }
    }
    let mut rows = Rows {
        reading,
        booleans: reading.options.legend.clone().for_booleans(),
        weights: Weights::new(),
        shape: (0, 0),
        outcome: Ok(()),
    };
    let mut json = serde_json::Deserializer::from_str(&text);
    let parsed = json.deserialize_seq(&mut rows).and_then(|()| json.end());
    rows.outcome?;
    if let Err(error) = parsed {
        bail!("the JSON is not an array of rows, such as [[1,9],[1,1]]: {error}");
    }
    check_shape(rows.shape.0, rows.shape.1, reading.options.max_cells)?;
    Ok(Raster::new(rows.weights, rows.shape.1))
}

/// Takes the rows one by one, so that the whole grid is never held as JSON values.
struct Rows<'a, 'b> {
    reading: &'a Reading<'b>,
    booleans: Legend,
    weights: Weights,
    shape: (usize, usize),
    /// Our own error, which serde has no way to carry.
    outcome: Result<()>,
}

impl Rows<'_, '_> {
    fn push(&mut self, values: &[Value]) -> Result<()> {
        let (row, cols) = self.shape;
        ensure!(
            row == 0 || values.len() == cols,
            "row {row} has {} cells, but row 0 has {cols}",
            values.len()
        );
        self.shape = (row + 1, values.len());
        check_shape(row + 1, values.len(), self.reading.options.max_cells)?;
        for (col, value) in values.iter().enumerate() {
            let pushed = self
                .weight(value)
                .and_then(|weight| self.weights.push(weight));
            pushed.map_err(|error| error.at_cell(row, col))?;
        }
        self.reading.progress(row, None);
        Ok(())
    }

    fn weight(&self, value: &Value) -> Result<Weight> {
        let legend = &self.reading.options.legend;
        match value {
            Value::Null => Ok(None),
            Value::Bool(open) => self.booleans.number(Number::Whole((*open).into())),
            Value::Number(number) => {
                let real = || number.as_f64().unwrap_or(f64::NAN).into();
                legend.number(number.as_u64().map_or_else(real, Number::Whole))
            }
            Value::String(word) => match Number::parse(word) {
                Some(number) => legend.number(number),
                None => word_weight(word, legend),
            },
            Value::Array(_) => bail!("it holds an array, but a grid has two dimensions"),
            Value::Object(_) => bail!("it holds an object, not a number"),
        }
    }
}

impl<'de> Visitor<'de> for &mut Rows<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> std::result::Result<(), A::Error> {
        while let Some(row) = rows.next_element::<Vec<Value>>()? {
            self.outcome = self.push(&row);
            if self.outcome.is_err() {
                return Err(de::Error::custom("see the outcome"));
            }
        }
        Ok(())
    }
}
