"""Brings any array-like into a form that the library reads, and checks single weights."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._checks import is_many, number

WeightsLike: TypeAlias = ArrayLike | Sequence[Sequence[float | None]]
NewWeights: TypeAlias = WeightsLike | Sequence[float | None] | None

MAX_SIDE = 1 << 24
MAX_CELLS = 1 << 31
WALL = -1
"""The weight that makes a wall in a grid of any type."""

Walls: TypeAlias = tuple[float, ...]
"""The weights that mean a wall, in rising order."""
Census: TypeAlias = tuple[bool, bool, bool]
"""Of a grid of only 0 and 1: whether it has a zero, a one, and walls that were given as such."""


class MaskWalls(tuple[float, ...]):
    """Those of a mask in which 1 is a wall. Its user writes 0 for a cell that weighs 1."""


def read(weights: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """The weights as an array of real numbers, not copied if they are one, and their mask."""
    if type(weights) is np.ndarray:
        array, mask = weights, None
    else:
        # Unwrapping may compute the array or copy its mask. Dask's sides may be unknown, and NaN.
        if getattr(weights, "ndim", 0) == 3 and all(type(side) is int for side in weights.shape):
            _native.check_planes(*weights.shape)
        array, mask = _unwrap(weights)
    if array.ndim == 3:
        _native.check_planes(*array.shape)
    elif array.ndim != 2:
        if array.ndim == 0 and array.dtype.kind in "OSU":
            raise TypeError(f"weights must be a 2-D or 3-D array, not {type(weights).__name__}")
        hint = "; its .squeeze() is one" if array.squeeze().ndim in (2, 3) else ""
        raise ValueError(
            f"weights must be a 2-D or 3-D array, not one of shape {array.shape}{hint}"
        )
    if not 0 < array.size <= MAX_CELLS or max(array.shape) > MAX_SIDE:
        raise ValueError(
            f"weights cannot have shape {array.shape}: each side must be 1 to {MAX_SIDE}, "
            f"with at most {MAX_CELLS} cells"
        )
    if array.dtype.kind == "O":
        array, mask = _from_objects(array, mask)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"weights must be real numbers or booleans, not {array.dtype}")
    if array.dtype.itemsize > 8:
        with np.errstate(over="ignore", under="ignore"):
            rounded = array.astype(np.float64)
        if ((rounded == np.inf) & (array != np.inf)).any():
            raise OverflowError("a weight is beyond the range of float64")
        array = rounded
    return array, mask


def masked(array: NDArray[Any], mask: NDArray[np.bool_] | None) -> NDArray[Any]:
    """What `read` gave, as one array."""
    return array if mask is None else np.ma.array(array, mask=mask)


def read_values(given: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """`read` for weights of any shape."""
    array, mask = _unwrap(given if hasattr(given, "__len__") else list(given))
    if array.size == 0:
        return array.astype(np.float64), None
    flat, flat_mask = read(masked(array, mask).reshape(-1, array.shape[-1]))
    return flat.reshape(array.shape), None if flat_mask is None else flat_mask.reshape(array.shape)


def native(array: NDArray[Any]) -> NDArray[Any]:
    """The array in C order, aligned and of a type that the library has. Copies only if need be."""
    dtype, flags = array.dtype, array.flags
    if dtype.char == "e":
        return array.astype(np.float32, order="C")
    if dtype.isnative and flags.c_contiguous and flags.aligned:
        return array
    return array.astype(dtype.newbyteorder("="), order="C")


def named(wall: Any) -> list[float] | None:
    """The numbers in the keyword `wall`."""
    if wall is None:
        return None
    if getattr(wall, "ndim", 0) > 1:
        raise TypeError(
            "wall takes weights; for a mask of walls, pass np.ma.array(weights, mask=mask)"
        )
    return [number(value, "wall") for value in (wall if is_many(wall) else [wall])]


def walls(named: Sequence[float] | None, dtype: np.dtype[Any]) -> Walls:
    """Those of the named values that an open cell of this type could have."""
    if not named:
        return ()
    if dtype.kind == "b":
        if 1 in named:
            raise ValueError("in a boolean array True is open; pass ~weights to make it the wall")
        return ()
    held = {_held(value, dtype) for value in named if 0 <= value < math.inf}
    return tuple(sorted(value for value in held if value is not None))


def weight(value: Any, dtype: np.dtype[Any], walls: tuple[float, ...]) -> float:
    """The value as a cell of this type holds it, or `WALL`."""
    if value is None or (isinstance(value, np.ndarray) and np.ma.is_masked(value)):
        return WALL
    given = number(value, "a weight")
    if not 0 <= given < math.inf:
        return WALL
    if dtype.kind == "b":
        if given not in (0, 1):
            raise ValueError(f"a boolean grid holds True or False, not {given}")
        return 1 if given else WALL
    if isinstance(value, bool | np.bool_):
        raise TypeError(f"a grid of {dtype} holds numbers, not {value}; None makes a wall")
    held = _held(given, dtype)
    if held is None:
        if given % 1:
            raise ValueError(f"a grid of {dtype} holds whole numbers, not {given}")
        raise OverflowError(f"the weight {given} is out of bounds for {dtype}")
    if held == 0 and isinstance(walls, MaskWalls):
        return held + 1
    return WALL if held in walls else held


def as_given(weight: float | None, walls: Walls) -> float | None:
    """A cell's weight as its grid's user writes it."""
    return weight - 1 if weight == 1 and isinstance(walls, MaskWalls) else weight


def _held(value: float, dtype: np.dtype[Any]) -> float | None:
    """A finite value that is not negative, rounded to a float type; None if it does not fit."""
    if dtype.kind != "f":
        bits = 8 * dtype.itemsize - (dtype.kind == "i")
        return int(value) if value % 1 == 0 and value < 1 << bits else None
    try:
        with np.errstate(over="ignore", under="ignore"):
            rounded = float(dtype.type(value))
    except OverflowError:
        return None
    return rounded if rounded < math.inf else None


def _unwrap(weights: Any) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    if hasattr(weights, "live_field"):
        raise TypeError(
            "weights must be an array, not a Grid, whose rules would be lost; "
            "call its own methods, or pass np.asarray(grid)"
        )
    try:
        array = _arrays.masked(weights)
    except ValueError as error:
        if not isinstance(weights, list | tuple):
            raise
        raise ValueError(f"weights must be an array with rows of one length: {error}") from None
    mask = None
    if type(array) is not np.ndarray and array.dtype.names is None and np.ma.is_masked(array):
        # The comparison also turns any byte that NumPy counts as True into 1.
        mask = np.not_equal(np.ma.getmaskarray(array).view(np.uint8), 0, order="C")
    return np.asarray(array), mask


def _from_objects(
    array: NDArray[Any], mask: NDArray[np.bool_] | None
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Reads an array of Python objects, in which None is a wall."""
    missing = np.array([value is None for value in array.flat]).reshape(array.shape)
    if mask is not None:
        missing |= mask
    given = array[~missing].tolist()
    values = [number(value, "every weight") for value in given]
    dtype: type[np.generic] = np.float64
    if all(isinstance(value, bool | np.bool_) for value in given):
        dtype = np.bool_
    elif all(type(value) is int for value in values):
        if max(values) >= 1 << 64:
            raise OverflowError(f"the weight {max(values)} does not fit in 64 bits")
        dtype = np.uint64
        negative = np.array([value < 0 for value in values])
        values = [value for value in values if value >= 0]
        missing[~missing] = negative
    plain = np.zeros(array.shape, dtype)
    plain[~missing] = np.array(values, dtype)
    return plain, missing
