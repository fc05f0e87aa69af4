"""The totals of a raster over the catchments of a field."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from .. import _arrays, _checks, _native
from .._checks import Number, Numbers
from .._notes import warn
from ._locator import Locator
from ._placement import Placement

AMOUNTS_AT_ONCE = 1 << 21
"""Counting each part of a cell that is cut."""


def summarise(
    field: xr.Dataset, raster: xr.DataArray, *, within: Number | Numbers | None = None
) -> pd.DataFrame:
    """The total of a raster, such as one of people, in the catchment of each source of a `field`.

    The columns are id, within and sum. Each source has a row for each of the costs `within`, and
    last one for inf. A row with no id holds the rest, which its `attrs` split into "unreached" and
    "outside". The raster may have another grid or system, and its total is kept.
    """
    if not isinstance(field, xr.Dataset) or not {"cost", "nearest"} <= {*field.data_vars}:
        raise TypeError("field must be what ignatius.geo.field gives, with its cost and nearest")
    own, other = Placement.of(field["cost"], "the field"), Placement.of(raster, "the raster")
    nearest = Placement.of(field["nearest"], "the field").array
    labels, ids = _sources(field)
    given = [] if within is None else within if _checks.is_many(within) else [within]
    contours = [float(_checks.number(cost, "each of within")) for cost in given]  # type: ignore[union-attr]
    is_one_unnamed = (own.crs is None) != (other.crs is None)
    there, back = _converter(other, own), _converter(own, other)
    summary = _native.Summary(
        (other.frame, own.frame), (there, back), is_one_unnamed, len(ids), contours
    )
    order = np.argsort(labels)
    for corner, amounts in _pieces(other.array, max(AMOUNTS_AT_ONCE // summary.parts(), 1)):
        cells, placed = summary.place(corner, amounts)
        if len(cells):
            costs, sources = _at(own.array, cells), _at(nearest, cells)
            costs[np.isnan(sources)] = np.nan
            at = order[np.searchsorted(labels, sources, sorter=order).clip(max=len(ids) - 1)]
            if ((labels[at] != sources) & ~np.isnan(costs)).any():
                raise ValueError("the field's nearest holds an id that none of its sources has")
            summary.add(at.astype(np.int64), costs, placed)
    for note in summary.notes():
        warn(note)
    catchments, limits, sums = zip(*summary.rows(), strict=True)
    names = pd.Series([None if at is None else ids[at] for at in catchments], dtype=object)
    table = pd.DataFrame({"id": names, "within": limits, "sum": sums})
    table.attrs["unreached"], table.attrs["outside"] = summary.rest()
    return table


def _sources(field: xr.Dataset) -> tuple[NDArray[np.float64], list[Any]]:
    """What `nearest` holds for each, and its id."""
    if "sources" not in field.attrs:
        raise ValueError("the field has lost its attrs, which list its sources")
    labels, ids = zip(*json.loads(field.attrs["sources"]), strict=True)
    return np.array(labels, np.float64), [*ids]


def _converter(source: Placement, target: Placement) -> Callable[[NDArray[Any]], NDArray[Any]]:
    return Locator(target, target.crs and source.crs).converted


def _pieces(raster: xr.DataArray, most: int) -> Iterator[tuple[tuple[int, int], NDArray[Any]]]:
    """Rectangles of at most so many cells, each with its corner and with NaN for nodata."""
    packing, data = _arrays.Packing.of(raster), _arrays.unlabelled(raster)
    sizes = data.chunks if _arrays.is_chunked(data) else [(side,) for side in data.shape]
    spans = [zip(np.cumsum([0, *axis]).tolist(), axis, strict=False) for axis in sizes]
    for (top, height), (left, width) in product(*spans):
        chunk = data[top : top + height, left : left + width]
        chunk = chunk.compute() if _arrays.is_chunked(chunk) else chunk
        cols = min(width, most) or 1
        rows = most // cols
        for row, col in product(range(0, height, rows), range(0, width, cols)):
            values = packing.unpack(chunk[row : row + rows, col : col + cols]).astype(np.float64)
            yield (top + row, left + col), np.ascontiguousarray(np.ma.filled(values, np.nan))


def _at(layer: xr.DataArray, cells: NDArray[np.int64]) -> NDArray[np.float64]:
    """Of a chunked layer, it computes only the window round the cells."""
    (top, left), (bottom, right) = cells.min(axis=0), cells.max(axis=0)
    window = layer.variable[top : bottom + 1, left : right + 1].values
    return np.asarray(window[cells[:, 0] - top, cells[:, 1] - left], np.float64)
