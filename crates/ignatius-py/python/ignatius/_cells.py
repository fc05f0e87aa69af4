"""Checks the arguments that name cells."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[int | np.integer[Any]] | NDArray[np.integer[Any]]
CellsLike: TypeAlias = CellLike | Iterable[CellLike] | NDArray[np.bool_]


def quick(value: Any, shape: Cell) -> Cell | None:
    """One cell inside the grid, in a usual form. None for anything that needs a closer look."""
    kind = type(value)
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


def one(value: Any, shape: Cell) -> Cell:
    """One cell of the grid."""
    if plain := quick(value, shape):
        return plain
    array = _integers(value, "a cell")
    if array.shape != (2,):
        raise ValueError(f"a cell must be (row, col), not {reprlib.repr(value)}")
    row, col = _inside(array, shape, "cell")[0].tolist()
    return row, col


def many(value: Any, shape: Cell, name: str) -> NDArray[np.int64]:
    """A cell, several cells or a boolean mask of the grid, as an array of shape (n, 2)."""
    if plain := quick(value, shape):
        return np.array([plain], np.int64)
    if getattr(value, "dtype", None) == np.bool_:
        return np.ascontiguousarray(np.argwhere(mask(value, shape, name)), np.int64)
    if type(value) is tuple and len(value) == 2 and all(_is_vector(part) for part in value):
        # With two cells, the rows and columns from np.nonzero would pass for the cells themselves.
        raise ValueError(
            f"{name} is a tuple of two arrays, which could be two cells or their rows and "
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
    if array.shape[1] != 2:
        return True
    return len(array) > 4 and bool(np.isin(array, (0, 1)).all())


def mask(value: Any, shape: Cell, name: str) -> NDArray[np.bool_]:
    """A boolean array of the grid's shape, false where it is masked."""
    if value.shape != shape:
        raise ValueError(f"{name} is a mask of shape {value.shape}, but the grid's is {shape}")
    return np.ma.filled(_arrays.masked(value), False)


def listed(value: Any, shape: Cell, name: str) -> NDArray[np.int64]:
    """A cell or several cells, as an array of shape (n, 2)."""
    array = _integers(value, name)
    if array.shape not in ((0,), (2,)) and array.shape[1:] != (2,):
        raise ValueError(f"{name} must be (row, col) or have shape (n, 2), not {array.shape}")
    return _inside(array, shape, name)


def pairs(value: Any, shape: Cell) -> NDArray[np.int64]:
    """Pairs of cells as an array of shape (2n, 2): each start and then its goal."""
    array = _integers(value, "pairs")
    if array.shape != (0,) and array.shape[1:] not in ((2, 2), (4,)):
        raise ValueError(f"pairs must have shape (n, 2, 2) or (n, 4), not {array.shape}")
    return _inside(array, shape, "pairs")


def _is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 1


def _integers(value: Any, name: str) -> NDArray[Any]:
    unordered = isinstance(value, Set)
    if unordered or isinstance(value, Iterator):
        value = list(value)
    if isinstance(value, Mapping):
        raise TypeError(f"{name} must be given as (row, col), not as a {type(value).__name__}")
    if hasattr(value, "__dask_graph__"):
        value = _arrays.masked(value)
    if type(value) is not np.ndarray and hasattr(value, "mask") and np.ma.is_masked(value):
        raise ValueError(f"{name} has a masked row or column")
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"every cell in {name} must be (row, col)") from None
    if unordered and array.ndim == 1 and array.size:
        raise TypeError(f"{name} must be given as (row, col), not as a set of numbers")
    if array.dtype.kind in "iu" or array.size == 0:
        return array
    if array.dtype.kind == "O" or not isinstance(value, np.ndarray):
        # NumPy makes floats or objects of integers that share no type, such as -1 and 2**63.
        array = np.array(value, object)
        if all(not isinstance(n, bool) and isinstance(n, numbers.Integral) for n in array.flat):
            return array
    raise TypeError(f"{name} must be given as (row, col) in integers, not {reprlib.repr(value)}")


def _inside(array: NDArray[Any], shape: Cell, name: str) -> NDArray[np.int64]:
    cells = array.reshape(-1, 2)
    rows, cols = shape
    if len(cells) > 16:
        highest = (int(cells[:, 0].max()), int(cells[:, 1].max()))
        suspects = [] if cells.min() >= 0 and quick(highest, shape) else cells.tolist()
    else:
        suspects = cells.tolist()
    for index, (row, col) in enumerate(suspects):
        if not (0 <= row < rows and 0 <= col < cols):
            place = name if array.ndim == 1 else f"{name}[{index * len(array) // len(cells)}]:"
            hint = "; cells do not count from the end" if row < 0 or col < 0 else ""
            grid = f"the grid of {rows} rows and {cols} columns"
            raise IndexError(f"{place} ({row}, {col}) is outside {grid}{hint}")
    return cells.astype(np.int64, order="C")
