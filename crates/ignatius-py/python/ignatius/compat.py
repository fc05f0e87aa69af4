"""Functions of other libraries, answered by Ignatius."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import partial
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _weights
from ._cells import Place
from ._one_shot import route

__all__ = ["route_through_array"]


def route_through_array(
    array: ArrayLike,
    start: Iterable[SupportsIndex],
    end: Iterable[SupportsIndex],
    fully_connected: bool = True,
    geometric: bool = True,
) -> tuple[list[Place], np.float64]:
    """A replacement for `skimage.graph.route_through_array` in 2-D and 3-D: the path and its cost.

    It keeps that function's ways where they differ from the rest of Ignatius: negative indices
    count from the end, booleans cost 0 and 1, a mask is ignored, and no route or an end outside the
    array is a ValueError. Unlike that function, it never starts on a negative, infinite or NaN
    cell. Among equally cheap paths it may choose another.

    >>> from ignatius.compat import route_through_array
    >>> path, cost = route_through_array([[1, 9, 1], [1, 1, 1]], (0, 0), (-1, -1), geometric=False)
    >>> path, float(cost)
    ([(0, 0), (1, 1), (1, 2)], 3.0)
    """
    weights, mask = _weights.read(np.asarray(array))
    if mask is not None:
        weights = np.where(mask, np.nan, weights)
    elif weights.dtype.kind == "b":
        weights = weights.astype(np.uint8)
    ends = _cell(start, weights.shape, "start"), _cell(end, weights.shape, "end")
    moves = 3**weights.ndim - 1 if fully_connected else 2 * weights.ndim
    if geometric:
        found = route(weights, *ends, moves=moves, charge="mean", wall=[])
    else:
        diagonal = 1 if fully_connected else None
        by_cells = partial(route, moves=moves, charge_start=True, diagonal=diagonal, wall=[])
        try:
            found = by_cells(weights, *ends)
        except OverflowError:
            # scikit-image sums in floats, which go on past 64-bit integers.
            found = by_cells(weights.astype(float), *ends)
    if found is None:
        raise ValueError(f"no minimum-cost path was found from {ends[0]} to {ends[1]}")
    return list(zip(*found.cells.T.tolist(), strict=True)), np.float64(found.cost)


def _cell(given: Iterable[SupportsIndex], shape: tuple[int, ...], name: str) -> Place:
    cell = tuple(map(operator.index, given))
    if len(cell) != len(shape) or not all(-n <= i < n for i, n in zip(cell, shape, strict=True)):
        raise ValueError(f"{name} {cell} is not a cell of an array of shape {shape}")
    return tuple(map(operator.mod, cell, shape))
