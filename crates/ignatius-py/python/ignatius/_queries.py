"""The queries that a `Grid` and the one-call functions share."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _cells, _checks, _labels, _native
from ._cells import Shape
from ._field import FieldQuery
from ._labels import Labels
from ._route import Route, wrap_route

WIDEST = {"b": np.int64, "i": np.int64, "u": np.uint64, "f": np.float64}

MANY = 8
"""If one cell in this many is a source, start values are quicker as an array than as a list."""


def route(
    grid: _native.Grid,
    shape: Shape,
    start: Any,
    goal: Any,
    options: Mapping[str, Any],
    labels: Labels,
) -> Route | None:
    if (
        not options
        and (first := _cells.quick(start, shape))
        and (last := _cells.quick(goal, shape))
    ):
        return wrap_route(grid.route(first, last))
    return wrap_route(grid.route_any(*ends(shape, start, goal, labels), options))


def ends(
    shape: Shape, start: Any, goal: Any, labels: Labels
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The starts and the goals of a route."""
    start, goal = _labels.paired(start, labels, "start"), _labels.paired(goal, labels, "goal")
    return _cells.many(start, shape, "start"), _cells.many(goal, shape, "goal")


def batch(pairs: Any, shape: Shape, threads: int | None) -> tuple[NDArray[np.int64], int | None]:
    """Each start and then its goal, and the most threads to use."""
    return _cells.pairs(pairs, shape), _checks.threads(threads)


def field_query(
    shape: Shape, sources: Any, start_values: Any, given: Mapping[str, Any], labels: Labels = None
) -> FieldQuery:
    options = _native.field_options(given) if given else {}
    if labels:
        sources = _labels.paired(sources, labels, "sources")
        start_values = _labels.paired(start_values, labels, "start_values")
    if start_values is None:
        return FieldQuery(_cells.many(sources, shape, "sources"), None, options)
    if sources is None:
        start_values, sources = _with_values(start_values, shape)
    if type(start_values) is np.ndarray and getattr(sources, "dtype", None) == np.bool_:
        sources = _cells.mask(sources, shape, "sources")
        if (spread := _spread(start_values, sources)) is not None:
            return FieldQuery(None, spread, options)
    cells = _cells.many(sources, shape, "sources")
    start_values = _start_values(start_values, cells, shape)
    if len(start_values) != len(cells):
        raise ValueError(
            f"start_values needs one value a source: {len(cells)}, not {len(start_values)}"
        )
    if type(start_values) is np.ndarray and len(cells) * MANY >= math.prod(shape):
        places = np.ravel_multi_index(tuple(cells.T), shape)
        if (places[1:] > places[:-1]).all():
            mask = np.zeros(shape, np.bool_)
            mask.ravel()[places] = True
            if (spread := _spread(start_values, mask)) is not None:
                return FieldQuery(None, spread, options)
    return FieldQuery(cells, start_values, options)


def _with_values(given: Any, shape: Shape) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """An array of start values, and the cells that have one."""
    values = _arrays.masked(given)
    if values.shape != shape or values.dtype.kind not in WIDEST:
        raise TypeError(
            f"with no sources, start_values must be numbers of the grid's shape {shape}"
        )
    plain = np.asarray(values)
    return plain, np.isfinite(plain) & ~np.ma.getmaskarray(values)


def _spread(values: NDArray[Any], sources: NDArray[np.bool_]) -> NDArray[np.float64] | None:
    """The sources' values in their cells, and inf in the others. None if a list will do better:
    where the sources are few, a float would round a value, or a value is to be refused."""
    count = np.count_nonzero(sources)
    if values.dtype.kind not in WIDEST or count * MANY < sources.size:
        return None
    spread = np.full(sources.shape, np.inf)
    if values.shape == sources.shape:
        np.copyto(spread, values, where=sources)
    elif values.shape == (count,):
        spread[sources] = values
    else:
        return None
    return spread if np.count_nonzero(np.abs(spread) < 2.0**53) == count else None


def _start_values(given: Any, cells: NDArray[np.int64], shape: Shape) -> NDArray[Any] | list[float]:
    """A copy: an array of a 64-bit type, or a list, in which each number keeps its own type."""
    name = "each of start_values"
    if not _checks.is_many(given):
        return [_checks.number(given, name)] * len(cells)
    if hasattr(given, "__array__"):
        given = _arrays.masked(given)
        if given.shape == shape:
            given = given[tuple(cells.T)]
        elif given.ndim != 1:
            raise TypeError(
                f"start_values must hold a number a source or have the grid's shape {shape}, "
                f"not the shape {given.shape}"
            )
        if given.dtype.kind in WIDEST:
            if np.ma.is_masked(given):
                raise TypeError(f"{name} must be a number, not masked or nodata")
            return np.array(given, WIDEST[given.dtype.kind])
    return [_checks.number(value, name) for value in given]
