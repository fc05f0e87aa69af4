"""The queries that a `Grid` and the one-call functions share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _cells, _native, _rules
from ._cells import Cell
from ._field import FieldQuery
from ._route import Route, wrap_route

WIDEST = {"b": np.int64, "i": np.int64, "u": np.uint64, "f": np.float64}


def route(grid: _native.Grid, shape: Cell, start: Any, goal: Any) -> Route | None:
    if (first := _cells.quick(start, shape)) and (last := _cells.quick(goal, shape)):
        return wrap_route(grid.route(first, last))
    starts, goals = _cells.many(start, shape, "start"), _cells.many(goal, shape, "goal")
    return wrap_route(grid.route_any(starts, goals))


def field_query(
    shape: Cell, sources: Any, budget: Any, direction: str, start_values: Any
) -> FieldQuery:
    cells = _cells.many(sources, shape, "sources")
    _rules.choice(direction, "direction", ("from", "towards"))
    if budget is not None:
        budget = _rules.number(budget, "budget")
    if start_values is not None:
        start_values = _start_values(start_values, cells, shape)
        if len(start_values) != len(cells):
            raise ValueError(
                f"start_values needs one value a source: {len(cells)}, not {len(start_values)}"
            )
    return cells, start_values, budget, direction


def _start_values(given: Any, cells: NDArray[np.int64], shape: Cell) -> NDArray[Any] | list[float]:
    """A copy: an array of a 64-bit type, or a list, in which each number keeps its own type."""
    name = "each of start_values"
    if not _rules.is_many(given):
        return [_rules.number(given, name)] * len(cells)
    if hasattr(given, "__array__"):
        given = _arrays.masked(given)
        if given.shape == shape:
            given = given[cells[:, 0], cells[:, 1]]
        elif given.ndim != 1:
            raise TypeError(
                f"start_values must hold a number a source or have the grid's shape {shape}, "
                f"not the shape {given.shape}"
            )
        if given.dtype.kind in WIDEST:
            if np.ma.is_masked(given):
                raise TypeError(f"{name} must be a number, not masked or nodata")
            return np.array(given, WIDEST[given.dtype.kind])
    return [_rules.number(value, name) for value in given]
