"""From rasters and keywords to a grid, with the defaults that `ignatius-geo` gives the command."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from .. import _arrays, _build, _heights, _labels, _layers, _native, _rules
from .._grid import Grid
from .._ground import Ground
from .._notes import log, warn
from .._rules import Rules
from . import _values
from ._placement import Placement
from ._searcher import InMemory, Searcher

DEFAULTS: dict[str, Any] = {"moves": 8, "charge": "mean", "charge_start": False} | dict.fromkeys(
    "cell_size diagonal corners wall blocked links wrap elevation walk max_slope height_unit costs "
    "speed geodesic progress".split()
)


@dataclass
class Terrain:
    placement: Placement
    searcher: Searcher


@contextmanager
def terrain(raster: xr.DataArray | None, keywords: Mapping[str, Any]) -> Iterator[Terrain]:
    for unknown in keywords.keys() - DEFAULTS.keys():
        raise TypeError(f"unexpected keyword {unknown!r}; the rules are {', '.join(DEFAULTS)}")
    given = DEFAULTS | dict(keywords)
    elevation, walk, speed = given["elevation"], _layers.checked_walk(given["walk"]), given["speed"]
    if raster is None and (elevation is None or speed or given["costs"]):
        raise TypeError("give a raster of weights, or an elevation with no costs and no speed")
    in_seconds, even_weight = False, 1
    if elevation is not None:
        in_seconds, even_weight = _native.check_walk(walk, raster is not None, speed is not None)
    if raster is not None:
        placement = Placement.of(raster, "the raster")
        weights, wall = _values.weights_of(placement.array, given["wall"], given["costs"], speed)
    else:
        placement = Placement.of(elevation, "elevation")
        weights, wall = xr.full_like(placement.array.variable, even_weight, np.uint8).data, []
    rules, ground = _measured(placement, given, in_metres=in_seconds or speed is not None)

    heights = None
    if elevation is not None:
        unit = (
            None if given["height_unit"] is None else _native.metres_in(given["height_unit"], True)
        )
        if isinstance(elevation, xr.DataArray):
            layer = Placement.of(elevation, "elevation")
            placement.check_aligned(layer, "elevation", "-r bilinear -ot Float32 -dstnodata nan")
            elevation = layer.array
            unit = unit or _heights.stated_unit(elevation) or layer.metres_a_height
        heights = _heights.model(elevation, ground, walk, given["wall"], unit)
    elif given["height_unit"] is not None:
        raise ValueError("height_unit needs an elevation: a raster of the cells' heights")
    blocked = _labels.paired_masks(given["blocked"], _labels.of(placement.array))
    links = None if given["links"] is None else _links(given["links"], placement)
    layers = blocked, links, given["wrap"], elevation, walk, given["max_slope"]
    notes_gaps = given["corners"] is None and rules[5] == "one-open"

    if _arrays.is_chunked(weights) or _arrays.is_chunked(elevation):
        from ..dask._grid import ChunkedGrid
        from ._chunked import Chunked

        with ChunkedGrid(
            weights, rules, wall, *layers, given["progress"], ground, heights
        ) as chunks:
            yield Terrain(placement, Chunked(chunks, ground))
        has_gaps = notes_gaps and chunks.has_corner_gaps
    else:
        checked = _layers.checked(placement.shape, *layers, ground)
        if checked and heights:
            checked = _layers.with_heights(checked, ground, heights)
        grid, rules = Grid.__new__(Grid), (*rules[:6], checked)
        grid._set_up(*_build.of_given(weights, wall, rules), rules)
        yield Terrain(placement, InMemory(grid, ground))
        has_gaps = notes_gaps and grid._native.has_corner_gaps()
    if has_gaps:
        warn(_native.corners_note())


def _measured(
    placement: Placement, given: Mapping[str, Any], in_metres: bool
) -> tuple[Rules, Ground]:
    """The plain rules, with the cell size that the ground has."""
    size, corners, geodesic = given["cell_size"], given["corners"], given["geodesic"]
    moves, charge, charge_start, asked_size, diagonal, corners, _ = _rules.checked(
        given["moves"],
        given["charge"],
        given["charge_start"],
        1 if size is None else size,
        given["diagonal"],
        "allow" if corners is None else corners,
    )
    if given["corners"] is None and isinstance(moves, int):
        corners = _native.raster_corners(moves)
    ground = Ground(
        placement.frame,
        [move[:2] for move in moves] if isinstance(moves, tuple) else [],
        None if size is None else asked_size,
        None if geodesic is None else _rules.flag(geodesic, "geodesic"),
        in_metres,
    )
    for note, is_warning in ground.notes():
        (warn if is_warning else log)(note)
    return (moves, charge, charge_start, ground.cell_size(), diagonal, corners, None), ground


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
