"""From rasters and keywords to a grid, with the defaults that `ignatius-geo` gives the command."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from .. import _arrays, _build, _checks, _heights, _labels, _layers, _native
from .._grid import Grid
from .._ground import Ground, Timing
from .._keywords import split
from .._notes import log, warn
from . import _burn, _values
from ._placement import Placement
from ._searcher import InMemory, Searcher

OF_RASTERS = _layers.OF_DATA | {
    "height_unit",
    "costs",
    "speed",
    "time_unit",
    "burn",
    "geodesic",
    "progress",
}
"""The keywords that are no settings of a `Rulebook`."""


@dataclass
class Terrain:
    placement: Placement
    searcher: Searcher
    units: dict[str, str]
    """The attributes of a raster of costs."""


@contextmanager
def terrain(
    raster: xr.DataArray | None, keywords: Mapping[str, Any], threads: int | None = None
) -> Iterator[Terrain]:
    others, settings = split(
        {name: value for name, value in keywords.items() if value is not None}, OF_RASTERS
    )
    given, rulebook = dict.fromkeys(OF_RASTERS) | others, _native.Rulebook.of_raster(settings)
    if len(rulebook.keywords()["cell_size"]) == 3:
        raise ValueError("a raster is flat, so its cell_size is a number, or a height and a width")
    elevation, speed = given["elevation"], given["speed"]
    if raster is None and (elevation is None or speed or given["costs"]):
        raise TypeError("give a raster of weights, or an elevation with no costs and no speed")
    in_seconds, even_weight = False, 1
    if elevation is not None:
        in_seconds, even_weight = _native.check_walk(
            rulebook, raster is not None, speed is not None
        )
    timing = Timing(speed, None if elevation is None else rulebook, given["time_unit"])
    rulebook, units = timing.rules(rulebook), {"units": unit} if (unit := timing.unit()) else {}
    if raster is not None:
        placement = Placement.of(raster, "the raster")
        values, wall = placement.array, given["wall"]
    else:
        placement = Placement.of(elevation, "elevation")
        even = xr.full_like(placement.array.variable, even_weight, np.uint8).data
        values, wall = xr.DataArray(even, dims=placement.array.dims), []
    burnt = None if given["burn"] is None else _burn.runs(given["burn"], placement, timing)
    weights, wall = _values.weights_of(values, wall, given["costs"], timing, burnt)
    geodesic = None if given["geodesic"] is None else _checks.flag(given["geodesic"], "geodesic")
    in_metres = in_seconds or speed is not None
    ground = Ground(placement.frame, rulebook, "cell_size" in settings, geodesic, in_metres)
    rulebook = rulebook.changed({"cell_size": ground.cell_size()})
    for note, is_warning in ground.notes():
        (warn if is_warning else log)(note)

    heights = None
    if elevation is not None:
        named = given["height_unit"]
        metres = None if named is None else _native.metres_in(named, True)
        if isinstance(elevation, xr.DataArray):
            layer = Placement.of(elevation, "elevation")
            placement.check_aligned(layer, "elevation", "-r bilinear -ot Float32 -dstnodata nan")
            elevation = layer.array
            metres = metres or _heights.stated_unit(elevation) or layer.metres_a_height
        heights = _heights.model(elevation, ground, others.get("keep_voids", False), metres)
    elif given["height_unit"] is not None:
        raise ValueError("height_unit needs an elevation: a raster of the cells' heights")
    blocked = _labels.paired_masks(given["blocked"], _labels.of(placement.array))
    links = None if given["links"] is None else _links(given["links"], placement)
    layers = blocked, links, elevation
    notes_gaps = "corners" not in settings and rulebook.keywords()["corners"] == "one-open"

    if _arrays.is_chunked(weights) or _arrays.is_chunked(elevation):
        from ..dask._grid import ChunkedGrid
        from ._chunked import Chunked

        with ChunkedGrid(
            weights, rulebook, given["progress"], wall, *layers, ground=ground, heights=heights
        ) as chunks:
            yield Terrain(placement, Chunked(chunks, ground), units)
        has_gaps = notes_gaps and chunks.has_corner_gaps
    else:
        rules = _layers.checked(placement.shape, rulebook, *layers, ground)
        if heights:
            rules = _layers.with_heights(rules, ground, heights)
        grid = Grid.__new__(Grid)
        grid._set_up(*_build.of_given(weights, wall, rules), rules)
        yield Terrain(placement, InMemory(grid, ground, _checks.threads(threads)), units)
        has_gaps = notes_gaps and grid._native.has_corner_gaps()
    if has_gaps:
        warn(_native.corners_note())


def _links(links: Any, placement: Placement) -> list[tuple[Any, Any, Any]]:
    """With cells in place of map coordinates."""
    found = []
    for index, link in enumerate(links):
        try:
            start, end, cost = link
            points = np.array([start, end], np.float64).reshape(2, 2)
        except (TypeError, ValueError):
            raise ValueError(f"links[{index}] must be ((x, y), (x, y), cost)") from None
        _, cells, is_inside = placement.locate(points)
        if not all(is_inside):
            raise ValueError(f"links[{index}] has an end outside {placement.extent()}")
        found.append((cells[0], cells[1], cost))
    return found
