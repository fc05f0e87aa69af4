//! A field that no edit changes, and whose array of costs can go to NumPy with no copy.
//!
//! Users may write to that array, and the field's routes must not change if they do. So the field lets
//! go of it, and keeps its hash. If it is asked anything later, it copies the array back, or searches
//! again if the hash shows that the array has changed.

use crate::convert::raise;
use crate::search::{Pool, lock};
use ignatius::{Error, Field};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};
use twox_hash::XxHash3_128;

/// The costs that are hashed or copied as one job: about a millisecond's.
const PART: usize = 1 << 20;

/// For the hashes, which use no solver, and for a second search.
static POOL: Pool = Pool::new();

pub struct Fixed {
    /// Locked only with the GIL, and never while the field works.
    state: Mutex<State>,
    threads: usize,
}

#[derive(Clone)]
enum State {
    Whole(Arc<Field>),
    Lent(Arc<Lent>),
}

struct Lent {
    /// It has all but its costs.
    hollow: Field,
    costs: Py<PyArray1<f64>>,
    /// The cells in each plane, or in a flat grid.
    area: usize,
    hashes: Vec<u128>,
}

impl Fixed {
    pub fn new(field: Field, threads: usize) -> Self {
        Self {
            state: Mutex::new(State::Whole(Arc::new(field))),
            threads,
        }
    }

    pub fn whole(&self, py: Python) -> PyResult<Arc<Field>> {
        let state = lock(py, &self.state).clone();
        let field = match state {
            State::Whole(field) => return Ok(field),
            State::Lent(lent) => Arc::new(self.restored(py, &lent)?),
        };
        *lock(py, &self.state) = State::Whole(Arc::clone(&field));
        Ok(field)
    }

    /// The costs, row by row, unless they would have to be copied.
    pub fn lend_costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray1<f64>>>> {
        let field = self.whole(py)?;
        let Some(planes) = field.as_costs().map(Vec::from_iter) else {
            return Ok(None);
        };
        let (area, hashes) = (planes[0].len(), self.hashes(py, planes.into_iter())?);
        drop(field);
        let mut state = lock(py, &self.state);
        // Another thread may be reading the field.
        let State::Whole(field) = &mut *state else {
            return Ok(None);
        };
        let Some((costs, hollow)) = Arc::get_mut(field).and_then(Field::lend_costs) else {
            return Ok(None);
        };
        let array = PyArray1::from_vec(py, costs);
        let costs = array.clone().unbind();
        *state = State::Lent(Arc::new(Lent {
            hollow,
            costs,
            area,
            hashes,
        }));
        Ok(Some(array))
    }

    fn restored(&self, py: Python, lent: &Lent) -> PyResult<Field> {
        let array = lent.costs.bind(py).try_readonly()?;
        let mut costs = Vec::new();
        costs
            .try_reserve_exact(array.len()?)
            .map_err(|_| raise(Error::OutOfMemory))?;
        for part in array.as_slice()?.chunks(PART) {
            py.check_signals()?;
            costs.extend_from_slice(part);
        }
        let intact = (self.hashes(py, costs.chunks(lent.area))? == lent.hashes).then_some(costs);
        POOL.run(py, |solver| solver.restore_costs(&lent.hollow, intact))
    }

    fn hashes<'a>(
        &self,
        py: Python,
        planes: impl Iterator<Item = &'a [f64]>,
    ) -> PyResult<Vec<u128>> {
        let parts = Vec::from_iter(planes.flat_map(|plane| plane.chunks(PART)));
        let hash =
            |_: &mut _, part: usize| Ok(XxHash3_128::oneshot(bytemuck::cast_slice(parts[part])));
        Ok(POOL.run_all(py, parts.len(), self.threads, hash)?.collect())
    }
}
