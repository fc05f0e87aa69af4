"""The searches that the queries on rasters need, and their form for a raster in memory."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._cells import Cell, CellLike
from .._field import FieldQuery, search_field
from .._grid import Grid
from .._ground import Ground
from .._route import Route, wrap_route

Cells: TypeAlias = NDArray[np.int64]


class Path(NamedTuple):
    """What is needed of a route to put it on the map."""

    cost: int | float
    length: float
    cells: Cells
    times: NDArray[Any]
    points: NDArray[np.float64] | None = None


class Sets(NamedTuple):
    """The cells of the sites at either end of a matrix's routes, and the most that one may cost."""

    starts: list[Cells]
    goals: list[Cells]
    budget: float | None


class Searcher(Protocol):
    """Rasters come as NumPy or Dask arrays, with NaN where a cell is not reached."""

    wraps: tuple[bool, bool]
    """Whether the rows do, and the columns."""

    def have_open(self, places: list[Cells]) -> list[bool]:
        """Whether each has an open cell."""

    def nearest_open(self, points: NDArray[np.float64], cells: Cells, reach: float) -> Cells:
        """The open cell nearest to the points, or else to the cells, if one is in reach."""

    def move_between(self, start: Cell, end: Cell) -> Cell | None:
        """The move that leads there, perhaps over an edge. None where a route took a link."""

    def field(self, query: FieldQuery, labels: NDArray[np.float64]) -> tuple[Any, Any, Any]:
        """The costs, the labels of the nearest sources, and the codes of the next steps.

        With turns there are no next steps, and the codes are None.
        """

    def check_routes(self) -> None:
        """Refuses rules under which it cannot find routes."""

    def route(
        self, starts: Cells, stops: Cells, goals: Cells, heading: CellLike | None
    ) -> Path | None:
        """From any start to any goal, by way of each stop."""

    def costs(self, sets: Sets) -> NDArray[np.float64]:
        """From each start to each goal, with inf for no route."""

    def routes(self, sets: Sets, wanted: NDArray[np.bool_]) -> list[tuple[int, int, Path]]:
        """Those that there are between the pairs wanted, with the numbers of their ends."""

    def corridor(
        self, starts: Cells, goals: Cells, share: float, margin: float
    ) -> tuple[Any, bool]:
        """The costs up to `share` of the least and `margin` above it, and whether there are any."""


class InMemory:
    """A `Searcher`."""

    def __init__(self, grid: Grid, ground: Ground, threads: int | None) -> None:
        self._threads = threads
        self._grid, self._native, self._ground = grid, grid._native, ground
        self.wraps = _native.wraps(self._native)

    def have_open(self, places: list[Cells]) -> list[bool]:
        weight = self._native.get
        return [any(weight((row, col)) is not None for row, col in cells) for cells in places]

    def nearest_open(self, points: NDArray[np.float64], cells: Cells, reach: float) -> Cells:
        return _native.snap(self._native, self._ground, points, cells, reach)

    def move_between(self, start: Cell, end: Cell) -> Cell | None:
        return _native.move_between(self._native, start, end)

    def field(self, query: FieldQuery, labels: NDArray[np.float64]) -> tuple[Any, Any, Any]:
        found = search_field(
            self._native, self._grid.dtype, self._grid._rules, query, self._threads
        )
        has_turns = not self._grid.rules.keys().isdisjoint({"turn_cost", "max_turn"})
        nearest = np.empty(found.shape)
        codes = None if has_turns else np.empty(found.shape, np.float32)
        _native.write_traces(self._native, self._ground, found._native, labels, nearest, codes)
        return _with_nan(found.costs), nearest, codes

    def check_routes(self) -> None:
        """It finds routes under any rules."""

    def route(
        self, starts: Cells, stops: Cells, goals: Cells, heading: CellLike | None
    ) -> Path | None:
        if not len(stops):
            return _path(self._grid.route(starts, goals, heading=heading))
        facing = None if heading is None else tuple(map(operator.index, heading))
        return _path(wrap_route(_native.route_via(self._native, (starts, stops, goals), facing)))

    def costs(self, sets: Sets) -> NDArray[np.float64]:
        costs = np.empty((len(sets.starts), len(sets.goals)))
        _native.write_matrix(self._native, sets, costs)
        return costs

    def routes(self, sets: Sets, wanted: NDArray[np.bool_]) -> list[tuple[int, int, Path]]:
        found = _native.site_routes(self._native, sets, wanted)
        return [(a, b, path) for a, b, route in found if (path := _path(wrap_route(route)))]

    def corridor(
        self, starts: Cells, goals: Cells, share: float, margin: float
    ) -> tuple[Any, bool]:
        costs = np.empty(self._grid.shape)
        has_route = _native.write_corridor(
            self._native, starts, goals, share, margin, self._threads, costs
        )
        return _with_nan(costs), has_route


def _path(route: Route | None) -> Path | None:
    if route is None:
        return None
    return Path(route.cost, route.length, route.cells, route.times, route.points)


def _with_nan(costs: NDArray[np.float64]) -> NDArray[np.float64]:
    costs[costs == np.inf] = np.nan
    return costs
