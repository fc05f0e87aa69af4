"""From the keyword `elevation` to heights in the unit of the steps."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _checks, _native
from ._cells import Shape
from ._ground import Ground, Heights


def model(elevation: Any, ground: Ground, keep_voids: Any, unit: float | None = None) -> Heights:
    """`unit` is the metres in a height, if something else than the array says so."""
    unit, scaling = unit or stated_unit(elevation), _arrays.scaling(elevation)
    return Heights(ground, scaling, unit, _checks.flag(keep_voids, "keep_voids"))


def stated_unit(elevation: Any) -> float | None:
    """The metres in the unit that an array names, if it is a length."""
    return _native.metres_in(str(getattr(elevation, "attrs", {}).get("units")), False)


def stored(elevation: Any, shape: Shape) -> NDArray[np.floating[Any]]:
    """A copy, in the smaller type of float that holds the numbers, with NaN where there is none."""
    try:
        given = _arrays.masked(elevation, _arrays.Packing.of(elevation, are_heights=True))
    except ValueError as error:
        if not isinstance(elevation, list | tuple):
            raise
        raise ValueError(f"elevation must be an array with rows of one length: {error}") from None
    if given.dtype.kind == "O" and given.ndim:
        name = "every height"
        values = [
            math.nan if h is None else _checks.number(h, name) for h in given.ravel().tolist()
        ]
        given = np.array(values, np.float64).reshape(given.shape)
    if given.dtype.kind not in "iuf":
        kind = given.dtype if given.ndim else type(elevation).__name__
        raise TypeError(f"elevation must be an array of real numbers, not {kind}")
    if given.shape != shape:
        hint = "; its .squeeze() fits" if given.squeeze().shape == shape else ""
        raise ValueError(f"elevation has shape {given.shape}, but the grid's is {shape}{hint}")
    dtype = np.float32 if np.can_cast(given.dtype, np.float32) else np.float64
    numbers: NDArray[np.floating[Any]] = np.array(given, dtype, order="C")
    if np.ma.is_masked(given):
        numbers[np.ma.getmaskarray(given)] = np.nan
    numbers.flags.writeable = False
    return numbers


def converted(
    numbers: NDArray[np.floating[Any]], heights: Heights
) -> tuple[NDArray[np.floating[Any]], str | None]:
    """The heights of `stored` numbers, and a note if some of them are voids."""
    note = heights.void_note(numbers)
    if note is None and heights.are_as_stored():
        return numbers, None
    found = numbers.astype(np.float64)
    heights.convert(found)
    found.flags.writeable = False
    return found, note


def sample(heights: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """Some rows, by which the steepness is checked."""
    rows = heights.reshape(-1, heights.shape[-1])
    return rows[:: len(rows) // 64 | 1].astype(np.float64).ravel()
