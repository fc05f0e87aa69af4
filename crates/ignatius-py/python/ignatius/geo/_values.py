"""From a raster's values, which may be classes or speeds, to its weights."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .. import _arrays, _checks, _native, _source, _weights
from ._burn import Runs

Reader: TypeAlias = Callable[[NDArray[Any]], NDArray[np.float64]]


def weights_of(
    raster: xr.DataArray, wall: Any, costs: Any, timing: _native.Timing, burnt: Runs | None
) -> tuple[Any, Any]:
    """The weights, and those of them that are walls."""
    if costs is None and (refusal := _native.palette_refusal(_source.palette(raster))):
        # A mask may have a palette too.
        if _has_classes(raster):
            raise ValueError(refusal)
    table = None if costs is None else _checked(costs)
    are_own_numbers = not table and not timing.has_speeds()
    if are_own_numbers and burnt is None and timing.divisor() is None:
        return raster, wall
    data, named = _arrays.unlabelled(raster), _weights.named(wall)
    read = partial(_values, _arrays.Packing.of(raster), named, table)
    convert = partial(
        _weighed, read, are_own_numbers and _is_mask(data, read, named), timing, burnt
    )
    if _arrays.is_chunked(data):
        return data.map_blocks(partial(_of_chunk, convert), meta=np.empty((0, 0))), []
    return convert(data, (0, 0)), []


def _of_chunk(convert: Callable[..., Any], stored: NDArray[Any], block_info: Any = None) -> Any:
    (top, _), (left, _) = block_info[0]["array-location"]
    return convert(stored, (top, left))


def _weighed(
    read: Reader,
    is_mask: bool,
    timing: _native.Timing,
    burnt: Runs | None,
    stored: NDArray[Any],
    corner: tuple[int, int],
) -> NDArray[np.float64]:
    """The weights of a part of the raster, with NaN for walls."""
    values = read(stored)
    if is_mask:
        values[values == 0] = 1
    timing.apply_speed(values.reshape(-1))
    if burnt is not None:
        _native.burn_runs(values, corner, (_weights.native(burnt[0]), _weights.native(burnt[1])))
    if divisor := timing.divisor():
        values /= divisor
    return values


def _is_mask(data: Any, read: Reader, named: list[float] | None) -> bool:
    """As `_build.is_mask`, which would see the weights only after they have been changed."""
    parts = []
    for chunk in data.blocks.ravel() if _arrays.is_chunked(data) else [data]:
        values = read(chunk.compute() if _arrays.is_chunked(chunk) else chunk)
        if ((values > 0) & (values != 1) & (values < np.inf)).any():
            return False
        parts.append((bool((values == 0).any()), bool((values == 1).any()), False))
    return _native.zeros_cost_one(parts, named)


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


def _values(
    packing: _arrays.Packing,
    walls: list[float] | None,
    table: dict[float, float] | None,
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
    return values
