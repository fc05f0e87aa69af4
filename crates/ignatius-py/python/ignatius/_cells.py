"""Checks the arguments that name cells."""

from __future__ import annotations

import numbers
import operator
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays

Cell: TypeAlias = tuple[int, int]
Place: TypeAlias = tuple[Any, ...]
"""(row, col) or (plane, row, col), in ints. Type checkers let it pass for either."""
Shape: TypeAlias = tuple[Any, ...]
"""(rows, cols) or (planes, rows, cols), likewise."""
CellLike: TypeAlias = Sequence[int | np.integer[Any]] | NDArray[np.integer[Any]]
CellsLike: TypeAlias = CellLike | Iterable[CellLike] | NDArray[np.bool_]

FORMS = {2: "(row, col)", 3: "(plane, row, col)"}


def quick(value: Any, shape: Shape) -> Place | None:
    """One cell inside the grid, in a usual form. None for anything that needs a closer look."""
    kind = type(value)
    if len(shape) != 2:
        return _quick_in_planes(value, shape) if kind is tuple else None
    if kind is tuple or kind is list:
        if len(value) != 2:
            return None
    elif kind is np.ndarray and value.shape == (2,) and value.dtype.kind in "iu":
        value = value.tolist()
    else:
        return None
    row, col = value
    if type(row) is not int or type(col) is not int:
        if type(row) is not np.int64 or type(col) is not np.int64:
            return None
        row, col = int(row), int(col)
    return (row, col) if 0 <= row < shape[0] and 0 <= col < shape[1] else None


def _quick_in_planes(value: tuple[Any, ...], shape: Shape) -> Place | None:
    is_plain = len(value) == 3 and all(type(index) is int for index in value)
    return value if is_plain and _is_inside(value, shape) else None


def _is_inside(cell: Sequence[int], shape: Shape) -> bool:
    return min(cell) >= 0 and all(map(operator.lt, cell, shape))


def one(value: Any, shape: Shape) -> Place:
    """One cell of the grid."""
    if plain := quick(value, shape):
        return plain
    array = _integers(value, shape, "a cell")
    if array.shape != (len(shape),):
        form = FORMS[len(shape)]
        raise ValueError(f"a cell must be {form}, not {reprlib.repr(value)}{_why(shape)}")
    return tuple(_inside(array, shape, "cell")[0].tolist())


def many(value: Any, shape: Shape, name: str) -> NDArray[np.int64]:
    """A cell, several cells or a boolean mask of the grid, as an array with a cell in each row."""
    if plain := quick(value, shape):
        return np.array([plain], np.int64)
    if getattr(value, "dtype", None) == np.bool_:
        return np.ascontiguousarray(np.argwhere(mask(value, shape, name)), np.int64)
    if type(value) is tuple and len(value) == len(shape) and all(map(_is_vector, value)):
        # With two cells, the rows and columns from np.nonzero would pass for the cells themselves.
        count = "two" if len(shape) == 2 else "three"
        raise ValueError(
            f"{name} is a tuple of {count} arrays, which could be {count} cells or their rows and "
            "columns; pass a list of cells, or use np.argwhere in place of np.nonzero"
        )
    if getattr(value, "shape", None) == shape and _is_numeric_mask(value):
        raise TypeError(
            f"{name} has the grid's shape, but a mask must be of booleans, not {value.dtype}; pass "
            f"{name} > 0, or a list if these are rows and columns"
        )
    return listed(value, shape, name)


def _is_numeric_mask(array: Any) -> bool:
    """For an array of the grid's shape. With two columns it may as well be a list of cells."""
    if array.shape[1:] != (2,):
        return True
    return len(array) > 4 and bool(np.isin(array, (0, 1)).all())


def mask(value: Any, shape: Shape, name: str) -> NDArray[np.bool_]:
    """A boolean array of the grid's shape, false where it is masked."""
    if value.shape != shape:
        raise ValueError(f"{name} is a mask of shape {value.shape}, but the grid's is {shape}")
    return np.ma.filled(_arrays.masked(value), False)


def listed(value: Any, shape: Shape, name: str) -> NDArray[np.int64]:
    """A cell or several cells, as an array with a cell in each row."""
    array, axes = _integers(value, shape, name), len(shape)
    if array.shape not in ((0,), (axes,)) and array.shape[1:] != (axes,):
        raise ValueError(
            f"{name} must be {FORMS[axes]} or have shape (n, {axes}), not {array.shape}"
            + _why(shape)
        )
    return _inside(array, shape, name)


def pairs(value: Any, shape: Shape) -> NDArray[np.int64]:
    """Pairs of cells as an array with a cell in each row: each start and then its goal."""
    array, axes = _integers(value, shape, "pairs"), len(shape)
    if array.shape != (0,) and array.shape[1:] not in ((2, axes), (2 * axes,)):
        raise ValueError(
            f"pairs must have shape (n, 2, {axes}) or (n, {2 * axes}), not {array.shape}"
            + _why(shape)
        )
    return _inside(array, shape, "pairs")


def _why(shape: Shape) -> str:
    """Ends the refusal of a cell's form, for a user who may not know that the array is 3-D."""
    if len(shape) == 2:
        return ""
    hint = ", and their .squeeze() is flat" if shape.count(1) == 1 else ""
    return f"; the weights have shape {shape}{hint}"


def _is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 1


def _integers(value: Any, shape: Shape, name: str) -> NDArray[Any]:
    form, unordered = FORMS[len(shape)], isinstance(value, Set)
    if unordered or isinstance(value, Iterator):
        value = list(value)
    if isinstance(value, Mapping):
        raise TypeError(f"{name} must be given as {form}, not as a {type(value).__name__}")
    if hasattr(value, "__dask_graph__"):
        value = _arrays.masked(value)
    if type(value) is not np.ndarray and hasattr(value, "mask") and np.ma.is_masked(value):
        raise ValueError(f"{name} has a masked row or column")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"every cell in {name} must be {form}") from None
    if unordered and array.ndim == 1 and array.size:
        raise TypeError(f"{name} must be given as {form}, not as a set of numbers")
    if array.dtype.kind in "iu" or array.size == 0:
        return array
    if array.dtype.kind == "O" or not isinstance(value, np.ndarray):
        # NumPy makes floats or objects of integers that share no type, such as -1 and 2**63.
        array = np.array(value, object)
        if all(not isinstance(n, bool) and isinstance(n, numbers.Integral) for n in array.flat):
            return array
    raise TypeError(f"{name} must be given as {form} in integers, not {reprlib.repr(value)}")


def _are_inside(cells: NDArray[Any], shape: Shape) -> bool:
    if len(cells) > 16:
        return bool(cells.min() >= 0) and _is_inside([int(axis.max()) for axis in cells.T], shape)
    # A few cells are checked sooner without NumPy.
    if len(shape) != 2:
        return all(_is_inside(cell, shape) for cell in cells.tolist())
    rows, cols = shape
    for row, col in cells.tolist():
        if not (0 <= row < rows and 0 <= col < cols):
            return False
    return True


def _inside(array: NDArray[Any], shape: Shape, name: str) -> NDArray[np.int64]:
    cells = array.reshape(-1, len(shape))
    if _are_inside(cells, shape):
        return cells.astype(np.int64, order="C")
    listed = enumerate(map(tuple, cells.tolist()))
    index, cell = next((index, cell) for index, cell in listed if not _is_inside(cell, shape))
    place = name if array.ndim == 1 else f"{name}[{index * len(array) // len(cells)}]:"
    hint = "; cells do not count from the end" if min(cell) < 0 else ""
    planes = f"{shape[0]} planes, " if len(shape) == 3 else ""
    grid = f"the grid of {planes}{shape[-2]} rows and {shape[-1]} columns"
    raise IndexError(f"{place} {tuple(map(int, cell))} is outside {grid}{hint}")
