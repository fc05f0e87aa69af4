"""Reading and changing many weights at once, for a `Grid` and a `LiveField`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from types import EllipsisType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _build, _cells, _checks, _labels, _native, _pickles, _rules, _weights
from ._cells import CellsLike, Place, Shape

Index: TypeAlias = int | np.integer[Any] | slice | EllipsisType | list[int] | NDArray[Any]
Selection: TypeAlias = CellsLike | slice | EllipsisType | tuple[Index, ...]
Held: TypeAlias = NDArray[Any] | list[float]
"""Weights as the library takes them, with `WALL` for walls."""

ALL = slice(None)
LEAST_PATCH = 512
"""Fewer cells are quicker to edit as a list."""


def selected(key: Any, shape: Shape) -> tuple[NDArray[np.int64], tuple[int, ...]]:
    """The cells that a subscript names, and the shape that NumPy would give them."""
    parts = key if type(key) is tuple else ()
    axes = len(shape)
    if 2 <= len(parts) <= axes and all(_is_index(p) and np.shape(p) == (axes,) for p in parts):
        count = "two" if len(parts) == 2 else "three"
        raise ValueError(
            f"the subscript could be {count} cells or their rows and columns; pass a list of "
            f"{_cells.FORMS[axes]}, or use np.argwhere in place of np.nonzero"
        )
    if isinstance(key, slice | EllipsisType) or any(map(_is_index, parts)):
        lines = np.ix_(*(np.arange(side, dtype=np.int64) for side in shape))
        indices = [np.broadcast_to(line, shape)[key] for line in lines]
        return np.stack([index.ravel() for index in indices], axis=1), indices[0].shape
    if isinstance(key, Iterator):
        key = list(key)
    cells = _cells.many(key, shape, "cell")
    is_one = len(cells) == 1 and np.ndim(key) == 1
    return cells, () if is_one else (len(cells),)


def edit(
    key: Any,
    weights: Any,
    shape: Shape,
    dtype: np.dtype[Any],
    walls: tuple[float, ...],
    labels: _labels.Labels,
) -> tuple[NDArray[np.int64], Held]:
    """The cells that `grid[key] = weights` changes, and what they will hold."""
    cells, shape_selected = selected(_labels.paired(key, labels, "the mask"), shape)
    if shape_selected == shape:
        weights = _labels.paired(weights, labels, "the array of new weights")
    return cells, held(weights, shape_selected, dtype, walls)


def patch(
    key: Any,
    weights: Any,
    shape: Shape,
    dtype: np.dtype[Any],
    walls: tuple[float, ...],
    labels: _labels.Labels,
) -> tuple[Place, _native.Grid] | None:
    """If `grid[key] = weights` changes a large box: its first cell, and its new weights."""
    parts = () if key is Ellipsis else key if type(key) is tuple else (key,)
    if len(parts) > len(shape) or (parts and type(parts[-1]) is not slice):
        return None
    box = []
    for part, side in zip(parts + (ALL,) * (len(shape) - len(parts)), shape, strict=True):
        if type(part) is not slice and not (type(part) is int and -side <= part < side):
            return None
        box.append(
            range(side)[part] if type(part) is slice else range(part % side, part % side + 1)
        )
    sides = tuple(map(len, box))
    if math.prod(sides) < LEAST_PATCH or any(span.step != 1 for span in box):
        return None
    shape_selected = np.broadcast_to(0, shape)[key].shape
    if shape_selected == shape:
        weights = _labels.paired(weights, labels, "the array of new weights")
    is_ready = type(weights) is np.ndarray and (weights.dtype, weights.shape) == (
        dtype,
        shape_selected,
    )
    if not is_ready or isinstance(walls, _weights.MaskWalls):
        weights, walls = held(weights, shape_selected, dtype, walls), ()
        if isinstance(weights, list):
            return None
    made = _build.of_costs(
        weights.reshape(sides), None, walls, _rules.DEFAULT_RULES, dtype.kind != "f"
    )
    return tuple(span.start for span in box), made


def _is_index(part: Any) -> bool:
    """Whether part of a subscript picks rows or columns, as in NumPy."""
    return isinstance(part, slice | EllipsisType | list) or getattr(part, "ndim", 0) > 0


def held(
    value: Any, shape: tuple[int, ...], dtype: np.dtype[Any], walls: tuple[float, ...]
) -> Held:
    """What `_weights.weight` gives for each cell of a selection of this shape."""
    count = int(np.prod(shape))
    if shape == () or not (_checks.is_many(value) or getattr(value, "ndim", 0) > 0):
        weight = _weights.weight(value, dtype, walls)
        return [weight] * count if weight >= 1 << 63 else np.full(count, weight)
    array, mask = _weights.read_values(value)
    try:
        array = np.broadcast_to(array, shape).ravel()
    except ValueError:
        raise ValueError(
            f"weights of shape {array.shape} do not fit cells of shape {shape}"
        ) from None
    is_open = (array >= 0) & (array < np.inf)
    if mask is not None:
        is_open &= ~np.broadcast_to(mask, shape).ravel()
    weights = array[is_open]
    if weights.size:
        # If any weight is refused, one of these is.
        fractions = weights[weights % 1 != 0] if array.dtype.kind == "f" else weights[:0]
        for suspect in weights.max(), *fractions[:1]:
            _weights.weight(suspect, dtype, walls)
    with np.errstate(under="ignore"):
        weights = weights.astype(dtype)
    is_wall = ~weights if dtype.kind == "b" else np.isin(weights, np.array(walls, dtype))
    is_open[is_open] = ~is_wall
    widest: Any = np.float64 if dtype.kind == "f" else np.int64
    if dtype.kind == "u" and weights.size and int(weights.max()) >= 1 << 63:
        widest = object
    result = np.full(count, _weights.WALL, widest)
    result[is_open] = weights[~is_wall]
    if isinstance(walls, _weights.MaskWalls):
        result[result == 0] = 1
    return result.tolist() if widest is object else result


def outgrows(weights: Held, ceiling: int | None) -> bool:
    """Whether some weight is too large for the narrow type that a grid is kept in."""
    return ceiling is not None and len(weights) > 0 and bool(np.max(weights) >= ceiling)


def widened(
    grid: _native.Grid, dtype: np.dtype[Any], walls: tuple[float, ...], rules: _rules.Rules
) -> _native.Grid:
    """The same grid, kept in a type that holds any weight of `dtype`."""
    array, mask = _pickles.export(grid, dtype)
    wide = _build.of_costs(array.astype(dtype), mask, walls, _rules.current(rules, grid), False)
    costs = grid.costs()
    return wide if costs is None else wide.with_costs(costs)


def as_array(
    weights: NDArray[Any], mask: NDArray[np.bool_], dtype: np.dtype[Any], walls: tuple[float, ...]
) -> NDArray[Any]:
    """Exported weights in a grid's type, with a value that means a wall where `mask` is true."""
    wall = walls[0] if walls else {"f": np.inf, "b": False}.get(dtype.kind, _weights.WALL)
    if dtype.kind == "u" and not walls and mask.any():
        signed = np.dtype(f"i{min(2 * dtype.itemsize, 8)}")
        dtype = signed if int(weights.max()) < 1 << 63 else np.dtype(object)
    array = weights.astype(dtype)
    if isinstance(walls, _weights.MaskWalls):
        array[array == 1] = 0
    if mask.any():
        array[mask] = wall
    return array


def read(
    grid: _native.Grid | _native.Field,
    key: Any,
    shape: Shape,
    dtype: np.dtype[Any],
    walls: tuple[float, ...],
) -> Any:
    """One weight or None, or else an array."""
    if cell := _cells.quick(key, shape):
        return _weights.as_given(grid.get(cell), walls)
    cells, shape_read = selected(key, shape)
    weights = [grid.get(cell) for cell in zip(*cells.T.tolist(), strict=True)]
    if shape_read == ():
        return _weights.as_given(weights[0], walls)
    mask = np.array([weight is None for weight in weights], np.bool_)
    array = np.array([weight or 0 for weight in weights], "f8" if dtype.kind == "f" else "u8")
    return as_array(array, mask, dtype, walls).reshape(shape_read)
