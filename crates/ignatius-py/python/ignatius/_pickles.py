"""A grid as a pickle holds it. Old pickles must open for ever, so keys may only be added."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _build, _layers, _native, _rules
from ._keywords import split
from ._rules import Rules
from ._weights import MaskWalls, Walls


def export(grid: _native.Grid, dtype: np.dtype[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The weights in 64 bits, with zero for walls, and where the walls are."""
    walls = np.empty(grid.shape, np.uint8)
    array: NDArray[Any]
    if dtype.kind == "f":
        array = np.empty(grid.shape, np.float64)
        grid.write_floats(array, walls)
    else:
        array = np.empty(grid.shape, np.uint64)
        grid.write_integers(array, walls)
    return array, walls.view(np.bool_)


def pack(
    grid: _native.Grid, dtype: np.dtype[Any], rules: Rules, wall: tuple[float, ...]
) -> dict[str, Any]:
    array, mask = export(grid, dtype)
    return {
        "weights": array.astype(dtype if dtype.kind == "f" else np.min_scalar_type(array.max())),
        "walls": np.packbits(mask),
        "dtype": dtype,
        "rules": dict(_rules.keywords(_rules.current(rules, grid)), wall=tuple(wall)),
        "costs": grid.costs(),
        "is_mask": isinstance(wall, MaskWalls),
    }


def unpack(state: dict[str, Any]) -> tuple[_native.Grid, np.dtype[Any], Walls, Rules]:
    """The grid, the type of its weights, those that mean a wall, and the rules."""
    array = state["weights"].astype(state["dtype"], copy=False)
    mask = np.unpackbits(state["walls"], count=array.size).reshape(array.shape)
    keywords = dict(state["rules"])
    wall = (MaskWalls if state.get("is_mask") else tuple)(keywords.pop("wall"))
    layers, settings = split(keywords, _layers.LAYERS)
    rules = _layers.checked(array.shape, _native.Rulebook(settings), **layers)
    grid = _build.of_costs(array, mask.view(np.bool_), wall, rules, array.dtype.kind != "f")
    costs = state.get("costs")
    return grid if costs is None else grid.with_costs(costs), array.dtype, wall, rules
