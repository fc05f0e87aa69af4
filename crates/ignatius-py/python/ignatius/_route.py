"""The answer to a query between cells."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native


class Route:
    """A cheapest route. Among equal routes, it is one that keeps close to the straight line.

    `len(route)` counts its cells, both ends included. Routes are equal if their cells and times
    are.

    >>> import ignatius
    >>> route = ignatius.route([[2, 3, 7]], (0, 0), (0, 2))
    >>> route
    <Route from (0, 0) to (0, 2): cost 10, 3 cells>
    >>> route.cells.tolist(), route.times.tolist()
    ([[0, 0], [0, 1], [0, 2]], [0, 3, 10])
    """

    _native: _native.Route
    _cost: int | float
    _length: int
    _cells: NDArray[np.int64] | None = None
    _times: NDArray[Any] | None = None
    _waypoints: NDArray[np.int64] | None = None
    _points: NDArray[np.float64] | None = None
    _distance: float | None = None
    _reached_goal: bool | None = None
    _goal_index: int | None = 0

    def __init__(self) -> None:
        raise TypeError("a Route comes from a query, such as ignatius.route")

    @property
    def cost(self) -> int | float:
        """The total: an exact int if weights and step lengths are integers and the charge is not
        "mean"; otherwise a float."""
        return self._cost

    @property
    def cells(self) -> NDArray[np.int64]:
        """The cells in the order of travel, with shape (n, 2), or (n, 3) in a 3-D array.

        `array[tuple(route.cells.T)]` picks them out of an array.
        """
        if self._cells is None:
            cells = np.empty((self._length, self._native.axes()), np.int64)
            self._native.write_cells(cells)
            self._cells = cells
        return self._cells

    @property
    def times(self) -> NDArray[Any]:
        """The cost so far at each cell: float64, or int64 if exact (uint64 from 2**63)."""
        if self._times is None:
            self._times = self._read_times()
        return self._times

    @property
    def waypoints(self) -> NDArray[np.int64]:
        """The two ends and the cells at which the route turns, listed as `cells` are.

        The ends of a link, and of a step over an edge that joins another, are among them.
        """
        if self._waypoints is None:
            self._waypoints = self._native.waypoints()
        return self._waypoints

    @property
    def points(self) -> NDArray[np.float64] | None:
        """With `moves="any"`, the corners of the route's line, listed as `cells` are; else None.

        A cell's centre is at whole numbers. The `cells` are then those that the line crosses, and
        the cost and the length are the line's own.

        >>> import ignatius
        >>> ignatius.route(np.ones((4, 5)), (0, 0), (3, 4), moves="any").points.tolist()
        [[0.0, 0.0], [3.0, 4.0]]
        """
        # A route that was unpickled has its arrays, and nothing native.
        if self._points is None and hasattr(self, "_native"):
            self._points = self._native.points()
        return self._points

    @property
    def length(self) -> float:
        """The distance walked, in the unit of the cell size. Slopes and links add nothing."""
        return self._native.length() if self._distance is None else self._distance

    @property
    def reached_goal(self) -> bool:
        """False only for a partial route that stops short of its goal."""
        return self._native.reached_goal() if self._reached_goal is None else self._reached_goal

    @property
    def goal_index(self) -> int | None:
        """Which of the goals was reached, as the first position in their list; None if none was.

        It is 0 for a route from a field.

        >>> import ignatius
        >>> ignatius.route([[1] * 9], (0, 4), [(0, 0), (0, 6)]).goal_index
        1
        """
        if hasattr(self, "_native"):
            return self._native.goal_index()
        return self._goal_index if self.reached_goal else None

    def _read_times(self) -> NDArray[Any]:
        if isinstance(self._cost, float):
            floats = np.empty(self._length, np.float64)
            self._native.write_float_times(floats)
            return floats
        exact = np.empty(self._length, np.uint64)
        self._native.write_exact_times(exact)
        return exact.view(np.int64) if self._cost < 1 << 63 else exact

    def __len__(self) -> int:
        return self._length

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return np.array_equal(self.cells, other.cells) and np.array_equal(self.times, other.times)

    def __repr__(self) -> str:
        start, goal = map(tuple, self.cells[[0, -1]].tolist())
        cells = "1 cell" if self._length == 1 else f"{self._length} cells"
        kind = "Route" if self.reached_goal else "Partial route"
        return f"<{kind} from {start} to {goal}: cost {self._cost}, {cells}>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "_cost": self.cost,
            "_length": len(self),
            "_cells": self.cells,
            "_times": self.times,
            "_waypoints": self.waypoints,
            "_points": self.points,
            "_distance": self.length,
            "_reached_goal": self.reached_goal,
            "_goal_index": self.goal_index,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "_waypoints" not in state:
            # The first release kept no cell size, so its routes are measured in cells.
            steps = np.diff(self.cells, axis=0)
            turns = np.ones(self._length, np.bool_)
            turns[1:-1] = (steps[1:] != steps[:-1]).any(axis=1)
            self._waypoints, self._reached_goal = self.cells[turns], True
            self._distance = float(np.hypot(*steps.T).sum())


def wrap_route(found: _native.Route | None) -> Route | None:
    if found is None:
        return None
    route = Route.__new__(Route)
    route._native, route._cost, route._length = found, found.cost(), len(found)
    return route
