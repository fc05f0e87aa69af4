"""The prepared map."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from . import _cells, _edits, _layers, _native, _queries, _weights
from ._cells import CellLike, Shape
from ._edits import Selection
from ._keywords import Links, Pairs, RouteKeywords
from ._route import Route, wrap_route
from ._weights import NewWeights

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._grid import Grid


class PreparedMap:
    """A copy of a grid, with tables that make its routes many times faster. See `Grid.prepare`.

    Costs are the grid's: exactly in integers, and but for rounding in floats. Among equal routes
    the choice may differ from the grid's, but never between runs or processors.

    Threads may query one map at once, and an edit waits for the queries that have begun. A pickle
    holds only the grid, which is prepared again when it is loaded.

    Examples
    --------
    >>> import ignatius
    >>> prepared = ignatius.Grid([[1, 1, 1], [1, 1, 1]]).prepare()
    >>> prepared.cost((0, 0), (0, 2))
    2
    >>> prepared[0, 1] = None
    >>> prepared.cost((0, 0), (0, 2))
    4
    """

    __iter__: ClassVar[None] = None

    def __init__(self, grid: Grid, *, progress: Callable[[float], object] | None = None) -> None:
        if progress is not None and not callable(progress):
            raise TypeError(f"progress must be a function or None, not {progress!r}")
        self._native = _native.PreparedMap(grid._native, progress)
        # All that makes the grid but its weights, which the map now keeps.
        self._grid_type = type(grid)
        self._grid_parts: dict[str, Any] = dict(vars(grid), _native=None, _classes=None)
        self._shape = grid.shape
        self._editing = threading.RLock()

    @property
    def shape(self) -> Shape:
        """The grid's."""
        return self._shape

    @property
    def grid(self) -> Grid:
        """A copy of the grid as it is now, for fields and for routes between many cells."""
        grid = object.__new__(self._grid_type)
        vars(grid).update(self._grid_parts, _native=self._native.grid())
        return grid

    def route(
        self,
        start: CellLike,
        goal: CellLike,
        **options: Unpack[RouteKeywords],
    ) -> Route | None:
        """The cheapest route between two cells, or None if there is none or an end is a wall.

        The options are those of `Grid.route`. Where they change the route, the grid searches.
        """
        start, goal = _cells.one(start, self._shape), _cells.one(goal, self._shape)
        return wrap_route(self._native.route(start, goal, options))

    def cost(self, start: CellLike, goal: CellLike) -> int | float | None:
        """The cost of the `route`, or None. A float's last bits may differ from the route's."""
        return self._native.cost(_cells.one(start, self._shape), _cells.one(goal, self._shape))

    def connected(self, start: CellLike, goal: CellLike) -> bool:
        """Whether there is a route from `start` to `goal`."""
        return self._native.connected(_cells.one(start, self._shape), _cells.one(goal, self._shape))

    def routes(
        self,
        pairs: Pairs,
        *,
        threads: int | None = None,
        **options: Unpack[RouteKeywords],
    ) -> list[Route | None]:
        """The `route` for each (start, goal) pair, as `Grid.routes` takes them."""
        ends, threads = _queries.batch(pairs, self._shape, threads)
        return [wrap_route(found) for found in self._native.routes(ends, threads, options)]

    def costs(self, pairs: Pairs, *, threads: int | None = None) -> NDArray[np.float64]:
        """The `cost` for each (start, goal) pair, with infinity where there is no route.

        >>> import ignatius
        >>> ignatius.Grid([[1, 2, -1, 1]]).prepare().costs([(0, 0, 0, 1), (0, 0, 0, 3)])
        array([ 2., inf])
        """
        ends, threads = _queries.batch(pairs, self._shape, threads)
        costs = np.empty(len(ends) // 2)
        self._native.write_costs(ends, threads, costs)
        return costs

    def refresh(self) -> None:
        """Prepares the map again if it has been edited, which restores its speed."""
        self._native.refresh()

    def __getitem__(self, cell: CellLike) -> int | float | None:
        """A cell's weight, or None for a wall."""
        weight = self._native.get(_cells.one(cell, self._shape))
        return _weights.as_given(weight, self._grid_parts["_walls"])

    def __setitem__(self, key: Selection, weights: NewWeights) -> None:
        """Changes weights as a `Grid` does. Answers stay exact, if slower until `refresh`."""
        with self._editing:
            ceiling, parts = self._native.ceiling, self._grid_parts
            dtype, walls = parts["_dtype"], parts["_walls"]
            if cell := _cells.quick(key, self._shape):
                weight = _weights.weight(weights, dtype, walls)
                if ceiling is None or weight < ceiling:
                    self._native.set(cell, weight)
                    return
            cells, held = _edits.edit(key, weights, self._shape, dtype, walls, parts.get("_labels"))
            if _edits.outgrows(held, ceiling):
                # The weights move to a wider type, which happens once.
                grid = _edits.widened(self._native.grid(), dtype, walls, parts["_rules"])
                grid.set_many(cells, held)
                self._native = _native.PreparedMap(grid, None)
            else:
                self._native.set_many(cells, held)

    def add_links(self, links: Links) -> None:
        """Adds links as a `Grid` does. Answers stay exact, if slower until `refresh`."""
        checked = _layers.checked_links(links, self._shape)
        with self._editing:
            self._native.add_links(checked)

    def remove_links(self, pairs: Pairs) -> int:
        """Removes links as a `Grid` does, and counts them."""
        ends = _cells.pairs(pairs, self._shape)
        with self._editing:
            return self._native.remove_links(ends)

    def __repr__(self) -> str:
        return f"<PreparedMap of {self.grid!r}>"

    def __reduce__(self) -> tuple[type[PreparedMap], tuple[Grid]]:
        return type(self), (self.grid,)
