//! A field solved block by block, for `ignatius.dask`.

use crate::advice::refuse;
use crate::convert::{Number, Pair, Total, Totals, joined_edges, raise};
use crate::geo::code_of;
use crate::grid::Grid;
use crate::ground::Ground;
use crate::layout::Layout;
use crate::paired;
use crate::settings::Keywords;
use crate::signals::detach;
use ignatius::blocks;
use ignatius::{Error, FieldOptions, Rules};
use ignatius_geo::{Affine, DirectionCodes, Remark};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use std::borrow::Cow;
use std::sync::Arc;

/// A `bytes` object.
type Bytes = Cow<'static, [u8]>;

#[pyclass(frozen, module = "ignatius._native")]
pub struct Plan {
    plan: Arc<blocks::Plan>,
    offsets: Vec<(isize, isize)>,
    affine: Option<Affine>,
    pub shape: Pair,
}

impl Plan {
    pub fn rules(&self) -> Rules {
        self.plan.rules()
    }
}

#[pymethods]
impl Plan {
    #[new]
    fn new(
        py: Python,
        like: &Grid,
        chunks: (Vec<usize>, Vec<usize>),
        links: Vec<(Pair, Pair, Number)>,
        ground: Option<&Ground>,
        sources: (PyReadonlyArray2<i64>, Option<Bound<PyAny>>),
        options: Keywords<FieldOptions>,
    ) -> PyResult<Self> {
        let (like, (heights, widths)) = (like.snapshot(py), chunks);
        let sources = paired::sources(Layout::FLAT, &sources.0, sources.1.as_ref())?;
        let make = || {
            let mut plan = blocks::Plan::new(&like, &heights, &widths).map_err(raise)?;
            if !links.is_empty() {
                let links = links.iter().map(|&(a, b, cost)| (a, b, cost.0));
                plan = plan.with_links(links).map_err(raise)?;
            }
            if let Some(lengths) = ground.and_then(|ground| ground.ground.lengths.clone()) {
                plan = plan
                    .with_step_lengths(lengths)
                    .map_err(Remark::unmeasurable)
                    .map_err(refuse)?;
            }
            Ok(Self {
                plan: Arc::new(plan.with_sources(sources, options.0).map_err(raise)?),
                offsets: like.offsets().map_err(raise)?,
                affine: ground.and_then(Ground::affine),
                shape: (heights.iter().sum(), widths.iter().sum()),
            })
        };
        detach(py, make)?
    }

    fn shape_of(&self, block: usize) -> Pair {
        self.plan.cells(block).map(|lines| lines.len()).into()
    }

    fn window(&self, block: usize) -> [Vec<usize>; 2] {
        self.plan.window(block)
    }

    /// Where a block's first cell is in its window.
    fn rim(&self, block: usize) -> Pair {
        let (own, window) = (self.plan.cells(block), self.plan.window(block));
        let wraps: [bool; 2] = self.wraps().into();
        let before = |axis: usize| match wraps[axis] {
            true => (window[axis].len() - own[axis].len()) / 2,
            false => own[axis].start - window[axis][0],
        };
        (before(0), before(1))
    }

    fn wraps(&self) -> (bool, bool) {
        joined_edges(self.rules())
    }

    /// The move and its length.
    fn move_between(&self, start: Pair, end: Pair) -> Option<((isize, isize), f64)> {
        self.plan.move_between(start, end)
    }
}

#[pyclass(module = "ignatius._native")]
pub struct Schedule(blocks::Schedule);

#[pymethods]
impl Schedule {
    #[new]
    fn new(plan: &Plan, is_traced: bool) -> Self {
        Self(match is_traced {
            true => blocks::Schedule::traced(&plan.plan),
            false => blocks::Schedule::new(&plan.plan),
        })
    }

    fn start(&mut self) -> Option<(usize, Bytes)> {
        self.0.start().map(|(block, mail)| (block, mail.into()))
    }

    fn finish(&mut self, block: usize, report: &[u8]) -> PyResult<()> {
        self.0.finish(block, report).map_err(raise)
    }

    fn take_mail(&mut self, block: usize) -> Bytes {
        self.0.take_mail(block).into()
    }
}

/// It is opened for one task, and leaves the state that it was opened from as it was.
#[pyclass(module = "ignatius._native")]
pub struct Block {
    block: blocks::Block,
    rows: std::ops::Range<usize>,
    codes: DirectionCodes,
}

#[pymethods]
impl Block {
    #[new]
    fn new(
        plan: &Plan,
        index: usize,
        window: &Grid,
        state: PyReadonlyArray1<u8>,
    ) -> PyResult<Self> {
        let (py, state) = (state.py(), state.as_slice()?);
        let (window, [rows, _]) = (window.snapshot(py), plan.plan.cells(index));
        let block = detach(py, || blocks::Block::new(&plan.plan, index, &window, state))?;
        Ok(Self {
            block: block.map_err(raise)?,
            rows,
            codes: DirectionCodes::new(plan.offsets.iter().copied(), plan.affine.as_ref()),
        })
    }

    /// The new state, and the report.
    fn solve<'py>(
        &mut self,
        py: Python<'py>,
        mail: &[u8],
    ) -> PyResult<(Bound<'py, PyArray1<u8>>, Bytes)> {
        let solve = || Ok::<_, Error>((self.block.solve(mail)?, self.block.save()?));
        let (report, state) = detach(py, solve)?.map_err(raise)?;
        Ok((PyArray1::from_vec(py, state), report.into()))
    }

    fn costs_at(&self, cells: PyReadonlyArray2<i64>) -> PyResult<Vec<Option<Total>>> {
        let total = |cell| {
            Ok(self
                .block
                .cost(cell)?
                .map(|cost| Totals::AsComputed.of(cost)))
        };
        let totals = Layout::FLAT.cells(&cells)?.into_iter().map(total);
        totals.collect::<Result<_, _>>().map_err(raise)
    }

    /// The rows down and the columns right of each cell's next step, in one flat array.
    fn steps<'py>(&mut self, py: Python<'py>, mail: &[u8]) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let (_, steps) = detach(py, || self.block.trace(mail))?.map_err(raise)?;
        Ok(PyArray1::from_vec(py, steps.into_flattened()))
    }

    fn write_costs(&self, py: Python, mut out: PyReadwriteArray2<f64>) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        let mut rows = self
            .rows
            .clone()
            .zip(out.chunks_mut(out.len() / self.rows.len()));
        detach(py, || {
            rows.try_for_each(|(row, out)| self.block.copy_row(row, out))
        })?
        .map_err(raise)
    }

    /// As [`write_traces`](crate::geo::write_traces).
    fn write_traces(
        &mut self,
        mail: &[u8],
        labels: PyReadonlyArray1<f64>,
        mut nearest: PyReadwriteArray2<f64>,
        mut directions: PyReadwriteArray2<f32>,
    ) -> PyResult<()> {
        let (py, labels) = (labels.py(), labels.as_slice()?);
        let outs = nearest
            .as_slice_mut()?
            .iter_mut()
            .zip(directions.as_slice_mut()?);
        let write = || {
            let (sources, steps) = self.block.trace(mail)?;
            for ((label, code), (source, step)) in outs.zip(sources.into_iter().zip(steps)) {
                *label = labels.get(source as usize).map_or(f64::NAN, |&label| label);
                *code = code_of(&self.codes, step, *label);
            }
            Ok(())
        };
        detach(py, write)?.map_err(raise)
    }
}
