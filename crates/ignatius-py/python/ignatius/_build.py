"""Copies weights into the library's grid, once it is clear what their numbers mean."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _weights
from ._notes import warn
from ._rules import Rules
from ._weights import MaskWalls, Walls

ANY_NUMBER = sys.maxsize
"""Of the walls of a raster, any may be cells with no data."""


def of_costs(
    array: NDArray[Any], mask: NDArray[np.bool_] | None, walls: Walls, rules: Rules, narrow: bool
) -> _native.Grid:
    """From numbers that are known to be weights, as those of an existing grid are."""
    named = () if isinstance(walls, MaskWalls) else walls
    return _native.Grid(_weights.native(array), mask, named, rules, narrow)


def of_given(
    weights: Any, wall: Any, rules: Rules, narrow_floats: bool = False
) -> tuple[_native.Grid, np.dtype[Any], Walls]:
    """From a user's array, which may be a mask of 0 and 1. Gives its type and its walls too."""
    array, mask = _weights.read(weights)
    dtype, named = array.dtype.newbyteorder("="), _weights.named(wall)
    walls = _weights.walls(named, dtype)
    grid = of_costs(array, mask, walls, rules, narrow_floats or dtype.kind != "f")
    if dtype.kind == "b":
        return grid, dtype, walls
    missing = 0 if mask is None else int(np.count_nonzero(mask))
    if hasattr(weights, "attrs") or rules.ground or rules.elevation is not None:
        missing = ANY_NUMBER
    if is_mask(grid, array, named, missing):
        return grid.with_open_cells_at_one(), dtype, MaskWalls(walls)
    return grid, dtype, walls


def is_mask(
    grid: _native.Grid, array: NDArray[Any], named: Sequence[float] | None, missing: int
) -> bool:
    """Whether the zeros are the open cells of a mask. It refuses numbers that could be misread."""
    census = grid.census(missing)
    if census is None:
        return False
    has_zero, has_one, _ = census
    # A grid of -1 is solid rock that edits will dig into.
    if not (has_zero or has_one) and array.max() < 0 and (array != _weights.WALL).any():
        warn("all weights are negative, so every cell is a wall; weights are costs, from 0 up")
    return _native.zeros_cost_one([census], named)
