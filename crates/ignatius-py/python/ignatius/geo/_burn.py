"""From the keyword `burn` to the cells that its shapes cover, and their weights."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import _checks, _native
from .._notes import warn
from . import _listing
from ._listing import Listing
from ._locator import Locator
from ._placement import Placement

Runs: TypeAlias = tuple[NDArray[np.int64], NDArray[np.float64]]
"""As `_native.Burn.runs` gives them."""


def runs(given: Any, placement: Placement, timing: _native.Timing) -> Runs:
    burn = _native.Burn(placement.frame, timing)
    for index, pair in enumerate(given):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError("burn must be a list of (shapes, value), such as [(rivers, 'wall')]")
        listing = _listing.read(pair[0], None, placement)
        locator = Locator(placement, listing.crs)
        shapes = locator.shapes(listing)
        locator.warn_of_datum()
        name = f"burn[{index}]"
        values = _values(pair[1], listing, burn, [*map(bool, shapes)], name)
        if miss := burn.add([*zip(shapes, values, strict=True)]):
            warn(f"{name}: {miss}")
    return burn.runs()


def _values(
    given: Any, listing: Listing, burn: _native.Burn, are_needed: list[bool], name: str
) -> list[float]:
    """One for each shape, with NaN for a wall."""
    if given is None or _is_wall(given):
        return [math.nan] * len(are_needed)
    if not isinstance(given, str):
        return [_checks.number(given, f"the value of {name}")] * len(are_needed)
    column = listing.table.iloc[:, burn.find_column(listing.columns, given)]
    numbers = pd.to_numeric(column, errors="coerce").astype(np.float64)
    for at in np.flatnonzero(~np.isfinite(numbers.to_numpy()) & are_needed):
        if not _is_wall(value := column.iloc[at]):
            raise ValueError(
                f"{name}: shape {column.index[at]} has {value!r} for {given!r}; "
                "give it a number, or leave the shape out"
            )
    return [*numbers.tolist()]


def _is_wall(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() == "wall"
