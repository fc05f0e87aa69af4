"""The cells of lines and polygons, by the command's very rules, also on the edges between cells.

Positions are rows and columns from the raster's corner. Cells may come more than once.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cells import Cell

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def line(points: Floats, shape: Cell) -> Indices:
    """Every cell that the line passes through."""
    upper, lower = _downwards(points[:-1], points[1:])
    segments, rows = _each(*_touched(upper[:, 0], lower[:, 0], shape[0]))
    upper, lower = upper[segments], lower[segments]
    is_level = upper[:, 0] == lower[:, 0]
    first = np.where(is_level, upper[:, 1], _crossing(upper, lower, np.maximum(upper[:, 0], rows)))
    last = np.where(
        is_level, lower[:, 1], _crossing(upper, lower, np.minimum(lower[:, 0], rows + 1))
    )
    runs, cols = _each(*_touched(np.minimum(first, last), np.maximum(first, last), shape[1]))
    return np.column_stack([rows[runs], cols])


def polygon(rings: list[Floats], shape: Cell) -> Indices:
    """The cells whose centres are inside; or if there are none, those of its outline."""
    ends = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    upper, lower = _downwards(np.concatenate(rings), ends)
    edges, rows = _each(*_centred(upper[:, 0], lower[:, 0], shape[0]))
    crossings = _crossing(upper[edges], lower[edges], rows + 0.5)
    order = np.lexsort((crossings, rows))
    runs, cols = _each(*_centred(crossings[order[::2]], crossings[order[1::2]], shape[1]))
    return np.column_stack([rows[order[::2]][runs], cols]) if len(cols) else line(rings[0], shape)


def _downwards(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    falls = starts[:, :1] <= ends[:, :1]
    return np.where(falls, starts, ends), np.where(falls, ends, starts)


def _crossing(upper: Floats, lower: Floats, rows: NDArray[np.floating[Any]]) -> Floats:
    """The columns at which segments cross `rows`. Those that are level give anything."""
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (rows - upper[:, 0]) / (lower[:, 0] - upper[:, 0])
        return np.asarray(upper[:, 1] + (lower[:, 1] - upper[:, 1]) * share)


def _touched(low: Floats, high: Floats, count: int) -> tuple[Indices, Indices]:
    """The rows or columns that spans enter. One of no length is in the cell that it is at."""
    return _index(low, count), _index(np.maximum(np.ceil(high), np.floor(low) + 1), count)


def _centred(low: Floats, high: Floats, count: int) -> tuple[Indices, Indices]:
    """Those whose centres are after `low`, up to and with `high`."""
    return _index(low + 0.5, count), _index(high + 0.5, count)


def _index(at: Floats, count: int) -> Indices:
    return np.asarray(at.clip(0, count), np.int64)


def _each(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """For every number of every range, the range's position and the number."""
    counts = ends - starts
    ranges = np.repeat(np.arange(len(counts)), counts)
    return ranges, np.arange(len(ranges)) + (ends - np.cumsum(counts))[ranges]
