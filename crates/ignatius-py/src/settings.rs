//! Keywords as the library's [settings](ignatius::settings), which it names, parses and checks.

use crate::convert::{Number, Totals};
use ignatius::settings::{Settings, Value};
use ignatius::{FieldOptions, RouteOptions};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyMapping, PyString, PyTuple};

/// No setting has lists within lists within lists.
const DEEPEST: usize = 2;
/// An iterator may have no end.
const MOST_ITEMS: usize = 1 << 20;

pub fn value_of(given: &Bound<PyAny>) -> PyResult<Value> {
    nested_value(given, 0)
}

fn nested_value(given: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    let other = || Ok(Value::Other(given.get_type().name()?.to_string()));
    let inner = |item: Bound<PyAny>| nested_value(&item, depth + 1);
    if given.is_none() {
        Ok(Value::None)
    } else if let Ok(flag) = given.cast::<PyBool>() {
        Ok(Value::Flag(flag.is_true()))
    } else if let Ok(text) = given.cast::<PyString>() {
        Ok(Value::Text(text.to_string_lossy().into_owned()))
    } else if given.is_instance_of::<PyInt>() || given.is_instance_of::<PyFloat>() {
        Ok(Value::Number(given.extract::<Number>()?.0))
    } else if !given.is_instance_of::<PyTuple>() && given.hasattr("tolist")? && depth <= DEEPEST {
        // NumPy's arrays and scalars. A long double's `tolist` gives itself.
        match given.call_method0("tolist")? {
            same if same.get_type().is(given.get_type()) => {
                Ok(Value::Number(same.extract::<f64>()?.into()))
            }
            plain => nested_value(&plain, depth),
        }
    } else if depth >= DEEPEST || given.is_instance_of::<PyBytes>() {
        other()
    } else if let Ok(entries) = given.cast::<PyMapping>() {
        let entry =
            |key: Bound<PyAny>| Ok((key.str()?.to_string(), inner(entries.get_item(key)?)?));
        entries
            .keys()?
            .iter()
            .map(entry)
            .collect::<PyResult<_>>()
            .map(Value::Record)
    } else if let Ok(items) = given.try_iter() {
        items
            .take(MOST_ITEMS)
            .map(|item| inner(item?))
            .collect::<PyResult<_>>()
            .map(Value::List)
    } else {
        given
            .extract::<f64>()
            .map_or_else(|_| other(), |number| Ok(Value::Number(number.into())))
    }
}

fn object_of(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Value::None => Ok(py.None().into_bound(py)),
        Value::Flag(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => Totals::AsComputed.of(number).into_bound_py_any(py),
        Value::Text(text) | Value::Other(text) => text.into_bound_py_any(py),
        Value::List(items) => {
            let items = items.into_iter().map(|item| object_of(py, item));
            Ok(PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        Value::Record(entries) => Ok(dict_of(py, entries)?.into_any()),
    }
}

pub fn dict_of(
    py: Python<'_>,
    entries: impl IntoIterator<Item = (impl AsRef<str>, Value)>,
) -> PyResult<Bound<'_, PyDict>> {
    let dict = PyDict::new(py);
    for (name, value) in entries {
        dict.set_item(name.as_ref(), object_of(py, value)?)?;
    }
    Ok(dict)
}

/// The settings as a dict of keywords changes them.
pub fn changed<S: Settings>(mut settings: S, keywords: &Bound<PyDict>) -> PyResult<S> {
    let given = keywords
        .iter()
        .map(|(name, value)| Ok((name.extract::<PyBackedStr>()?, value_of(&value)?)));
    let outcome = settings.set_all(&given.collect::<PyResult<Vec<_>>>()?);
    outcome.map_err(|refusal| match refusal.is_wrong_kind {
        true => PyTypeError::new_err(refusal.to_string()),
        false => PyValueError::new_err(refusal.to_string()),
    })?;
    Ok(settings)
}

/// An argument that is a dict of keywords.
pub struct Keywords<S>(pub S);

impl<'py, S: Settings + Default> FromPyObject<'_, 'py> for Keywords<S> {
    type Error = PyErr;

    fn extract(keywords: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        changed(S::default(), &*keywords.cast()?).map(Self)
    }
}

fn names<S: Settings>() -> Vec<&'static str> {
    S::TABLE.iter().map(|setting| setting.name).collect()
}

/// Those of a route, and those of a field.
#[pyfunction]
pub fn option_names() -> (Vec<&'static str>, Vec<&'static str>) {
    (names::<RouteOptions>(), names::<FieldOptions>())
}

/// Checks a field's options, and gives all of them as plain values.
#[pyfunction]
pub fn field_options<'py>(keywords: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyDict>> {
    dict_of(
        keywords.py(),
        changed(FieldOptions::new(), keywords)?.values(),
    )
}
