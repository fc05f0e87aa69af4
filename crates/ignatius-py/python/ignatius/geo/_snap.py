"""Finds the open cell that is nearest to a place on a wall, or just off the raster."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ._listing import WGS84
from ._locator import NO_CELLS, Entry
from ._terrain import Terrain


def nearest_open(terrain: Terrain, entry: Entry, reach: float) -> NDArray[np.int64]:
    """The cell whose centre is nearest, or no cell if none is within `reach`."""
    best = NO_CELLS
    for row, col in (entry.positions if len(entry.positions) else _rim(entry.cells)).tolist():
        if math.isfinite(row + col):
            cell, distance = _nearest_to(terrain, row, col, reach)
            if len(cell) and (distance < reach or not len(best)):
                best, reach = cell, distance
    return best


def _rim(cells: NDArray[np.int64]) -> NDArray[np.float64]:
    """The centres of the cells that have a neighbour outside the set."""
    keys = cells[:, 0] << 32 | cells[:, 1]
    is_inner = np.all([np.isin(keys + step, keys) for step in (1, -1, 1 << 32, -1 << 32)], axis=0)
    return np.asarray(cells[~is_inner] + 0.5)


def _nearest_to(
    terrain: Terrain, row: float, col: float, reach: float
) -> tuple[NDArray[np.int64], float]:
    """Looks in a box that doubles, so the time follows the distance found and not the reach."""
    (rows, cols), (height, width) = terrain.placement.shape, _cell_size(terrain, row)
    radius = min(height, width)
    while True:
        radius = min(radius, reach)
        down = _span(row, radius / height, rows, terrain.wraps[0])
        across = _span(col, radius / width, cols, terrain.wraps[1])
        distances = np.hypot((down[:, None] + 0.5 - row) * height, (across + 0.5 - col) * width)
        distances[terrain.walls[np.ix_(down % rows, across % cols)]] = math.inf
        least = distances.min(initial=math.inf)
        is_last = radius >= reach or (len(down) >= rows and len(across) >= cols)
        if least <= (reach if is_last else radius) and least < math.inf:
            y, x = np.unravel_index(distances.argmin(), distances.shape)
            return np.array([[down[y] % rows, across[x] % cols]], np.int64), least
        if is_last:
            return NO_CELLS, math.inf
        radius *= 2


def _span(at: float, cells: float, count: int, wraps: bool) -> NDArray[np.int64]:
    low, high = (at - count / 2, at + count / 2) if wraps else (0, count - 1)
    first, last = max(at - cells - 1, low), min(at + cells + 1, high)
    return np.arange(math.floor(min(first, last + 1)), math.floor(last) + 1)


def _cell_size(terrain: Terrain, row: float) -> tuple[float, float]:
    """The height and the width of a row's cells, in the unit that steps are measured in."""
    if terrain.globe is None:
        return terrain.cell_size
    (latitudes, width), ellipsoid = terrain.globe, WGS84.get_geod()
    assert ellipsoid is not None
    at = int(min(max(row, 0), len(latitudes) - 1))
    here, beside = latitudes[at], latitudes[at - 1 if at + 1 == len(latitudes) else at + 1]
    across = ellipsoid.inv(0, here, width, here)[2]
    down = ellipsoid.inv(0, here, 0, beside)[2]
    return down or across or 1, across or down or 1
