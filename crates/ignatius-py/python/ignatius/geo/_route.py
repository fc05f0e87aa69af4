"""A route on the map."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyproj
from numpy.typing import NDArray

from ._searcher import Path
from ._terrain import Terrain

if TYPE_CHECKING:
    import geopandas


@dataclass(frozen=True, eq=False, repr=False)
class Route:
    """A cheapest route. `shapely.geometry.shape(route)` gives its line."""

    cost: int | float
    length: float
    """On the map, in the unit of the steps. Slopes and links add nothing."""
    xy: NDArray[np.float64]
    """The centres of its cells in the raster's system, with shape (n, 2)."""
    cells: NDArray[np.int64]
    """Their rows and columns."""
    times: NDArray[Any]
    """The cost so far at each."""
    crs: pyproj.CRS | None
    _lines: list[NDArray[np.float64]]
    points: NDArray[np.float64] | None = None
    """With `moves="any"`, the corners of its line in the raster's system; else None."""

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A line in the raster's system, or several if it is cut at an edge that wraps."""
        lines = [[*map(tuple, line.tolist())] for line in self._lines]
        if len(lines) == 1:
            return {"type": "LineString", "coordinates": lines[0]}
        return {"type": "MultiLineString", "coordinates": lines}

    def to_geodataframe(self) -> geopandas.GeoDataFrame:
        """One row, with the cost and the length. Its `.to_crs(4326)` is ready for a web map."""
        return table([self], self.crs, {})

    def __repr__(self) -> str:
        start, goal = map(tuple, self.xy[[0, -1]].tolist())
        return f"<Route from {start} to {goal}: cost {self.cost}, length {self.length}>"


def on_map(terrain: Terrain, route: Path) -> Route:
    placement = terrain.placement
    corners = np.add(route.cells if route.points is None else route.points, 0.5, dtype=np.float64)
    lines = _cut(terrain, route.cells, corners) if any(terrain.searcher.wraps) else [corners]
    # A line needs two points.
    lines = [placement.points(line if len(line) > 1 else line[[0, 0]]) for line in lines]
    xy = placement.points(route.cells + 0.5)
    points = None if route.points is None else placement.points(corners)
    return Route(
        route.cost, route.length, xy, route.cells, route.times, placement.crs, lines, points
    )


def _cut(
    terrain: Terrain, cells: NDArray[np.int64], corners: NDArray[np.float64]
) -> list[NDArray[np.float64]]:
    """The positions along each stretch, which runs on to the edge where the route crosses one."""
    lines, line, passed = [], [corners[0]], 1
    for start, end in zip(cells[:-1], cells[1:], strict=True):
        to = corners[passed]
        if (np.floor(to) != end).any():
            continue
        passed += 1
        move = terrain.searcher.move_between(tuple(start), tuple(end))
        if move is not None and (start + move != end).any():
            step, at = np.array(move), start + 0.5
            room = np.where(step > 0, terrain.placement.shape - at, at)
            share = (room[step != 0] / np.abs(step[step != 0])).min()
            lines.append(np.array([*line, at + step * share]))
            line = [to - step * (1 - share)]
        line.append(to)
    return [*lines, np.array(line)]


def table(
    routes: list[Route], crs: pyproj.CRS | None, columns: dict[str, list[Any]]
) -> geopandas.GeoDataFrame:
    import geopandas
    import shapely.geometry

    measures = {name: [getattr(route, name) for route in routes] for name in ("cost", "length")}
    lines = [shapely.geometry.shape(route) for route in routes]
    return geopandas.GeoDataFrame(columns | measures, geometry=lines, crs=crs)
