"""From a raster's values, which may be classes or speeds, to its weights."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .. import _arrays, _checks, _native, _source, _weights


def weights_of(raster: xr.DataArray, wall: Any, costs: Any, speed: Any) -> tuple[Any, Any]:
    """The weights, and those of them that are walls."""
    if costs is None and (refusal := _native.palette_refusal(_source.palette(raster))):
        # A mask may have a palette too.
        if _has_classes(raster):
            raise ValueError(refusal)
    table = None if costs is None else _checked(costs)
    if not table and speed is None:
        return raster, wall
    if speed is not None:
        _native.apply_speed(np.empty(0), speed)
    convert = partial(_converted, _arrays.Packing.of(raster), _weights.named(wall), table, speed)
    data = _arrays.unlabelled(raster)
    if _arrays.is_chunked(data):
        return data.map_blocks(convert, meta=np.empty((0, 0))), []
    return convert(data), []


def _has_classes(raster: xr.DataArray) -> bool:
    return bool(((raster > 1) & ~raster.isin([*_arrays.Packing.of(raster).nodata])).any())


def _checked(costs: Any) -> dict[float, float]:
    if not isinstance(costs, Mapping):
        raise TypeError(
            f"costs must be a dict from a class to its cost, not {type(costs).__name__}"
        )
    return {
        _checks.number(code, "each class in costs"): (
            math.nan if cost is None else _checks.number(cost, f"costs[{code}]")
        )
        for code, cost in costs.items()
    }


def _converted(
    packing: _arrays.Packing,
    walls: list[float] | None,
    table: dict[float, float] | None,
    speed: str | None,
    stored: NDArray[Any],
) -> NDArray[np.float64]:
    """With NaN for walls."""
    unpacked = packing.unpack(stored)
    values = np.array(unpacked, np.float64, order="C")
    is_wall = np.isin(np.asarray(unpacked), np.array(_weights.walls(walls, unpacked.dtype)))
    values[is_wall | np.ma.getmaskarray(unpacked)] = np.nan
    if table:
        codes, costs = np.array(sorted(table.items())).T
        at = np.searchsorted(codes, values).clip(max=len(codes) - 1)
        is_listed = codes[at] == values
        # Negative values are walls, as they are among weights.
        for code in values[~is_listed & (values >= 0) & (values < np.inf)][:1]:
            raise ValueError(
                f"the class {code:g} has no cost; add it to costs, with None for a wall"
            )
        values = np.where(is_listed, costs[at], np.nan)
    if speed is not None:
        _native.apply_speed(values.reshape(-1), speed)
    return values
