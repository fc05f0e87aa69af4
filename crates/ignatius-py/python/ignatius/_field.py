"""The answer to a query from sources to everywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _cells, _checks, _native, _pickles, _weights
from ._cells import CellLike, Place, Shape
from ._keywords import FIELD_OPTIONS, split
from ._native import Grid as NativeGrid
from ._route import Route, wrap_route
from ._rules import Rules

BAND = 1 << 22
"""The cells written between two chances for Ctrl-C."""


class FieldQuery(NamedTuple):
    """What a field is asked for with, all checked."""

    sources: NDArray[np.int64] | None
    """None if `start_values` has the grid's shape, with inf where there is no source."""
    start_values: NDArray[Any] | list[float] | None
    options: dict[str, Any]
    """Those that are left out have their defaults."""

    def listed(self) -> tuple[NDArray[np.int64], NDArray[Any] | list[float] | None]:
        """The sources, and a start value for each if they have any."""
        if self.sources is not None:
            return self.sources, self.start_values
        values = np.asarray(self.start_values)
        are_sources = values != np.inf
        return np.ascontiguousarray(np.argwhere(are_sources), np.int64), values[are_sources]

    def aligned(self) -> FieldQuery:
        """Arrays that a pickle kept out of band, as Dask's do, may lie at any address."""
        parts: list[Any] = [_weights.native(p) if isinstance(p, np.ndarray) else p for p in self]
        return FieldQuery(*parts)

    def within(self, budget: float | None) -> FieldQuery:
        return self._replace(options=self.options | {"budget": budget})


class Field:
    """The least cost between a set of sources and every cell reached.

    A field is a snapshot: later queries and edits do not change it. Its arrays are built when
    first read. Its methods return None for a cell that is a wall, cut off or over the budget.
    Its pickle holds the grid as it was and the query, and searches again when it is loaded.

    >>> import ignatius
    >>> field = ignatius.field([[1, 1, 5, 1, 1]], [(0, 0), (0, 4)], budget=3)
    >>> field
    <Field of shape (1, 5) from 2 sources, budget 3>
    >>> field.costs
    array([[ 0.,  1., inf,  1.,  0.]])
    >>> field.nearest_sources
    array([[ 0,  0, -1,  1,  1]])
    >>> field.cost((0, 3)), field.next_step((0, 3)), field.route((0, 2))
    (1, (0, 4), None)
    """

    _native: _native.Field
    _shape: Shape
    _dtype: np.dtype[Any]
    _rules: Rules
    _query: FieldQuery
    _walls: tuple[float, ...] = ()
    _arrays: dict[str, NDArray[Any]]

    def __init__(self) -> None:
        raise TypeError("a Field comes from a query, such as ignatius.field")

    @property
    def shape(self) -> Shape:
        """The grid's."""
        return self._shape

    @property
    def costs(self) -> NDArray[np.float64]:
        """Every cell's cost, with inf where there is none. Exact costs beyond 2**53 are rounded."""
        return self._kept("costs", self._all_costs)

    @property
    def nearest_sources(self) -> NDArray[np.int64]:
        """Every cell's `nearest_source`, with -1 where there is none."""
        return self._kept(
            "nearest_sources", lambda: self._array(np.int64, self._native.write_nearest_sources)
        )

    @property
    def steps(self) -> NDArray[np.int32]:
        """The (dr, dc) from every cell to its `next_step`, with shape (rows, cols, 2).

        It is (0, 0) where there is none. A link is given as the way to its end. A move over an edge
        that joins another is given as that move, so take the sum modulo the shape.

        In a 3-D array a step has three numbers. With turns a field has no steps.
        """
        axes = len(self._shape)
        return self._kept("steps", lambda: self._array(np.int32, self._native.write_steps, axes))

    @property
    def reached(self) -> NDArray[np.int64]:
        """The cells that have a cost, row by row, with shape (n, 2) or (n, 3).

        Under a small budget this takes time for those cells only, where `costs` fills the grid.
        """
        return self._kept("reached", self._list_reached)

    def cost(self, cell: CellLike) -> int | float | None:
        """One cell's cost, with its source's start value. An exact cost is an int."""
        return self._native.cost(_cells.one(cell, self._shape))

    def route(self, cell: CellLike) -> Route | None:
        """A cheapest route from the nearest source to a cell, or from the cell to that source if
        the direction is "towards". Its cost leaves out the start value."""
        return wrap_route(self._native.route(_cells.one(cell, self._shape)))

    def next_step(self, cell: CellLike) -> Place | None:
        """The neighbour one step nearer the nearest source on a cheapest route.

        None at that source, and where no route within the budget passes.
        """
        return self._native.next_step(_cells.one(cell, self._shape))

    def next_steps(self, cells: Iterable[CellLike] | NDArray[np.integer[Any]]) -> NDArray[np.int64]:
        """The `next_step` of each cell, in an array. A cell that has none stays where it is.

        >>> import ignatius
        >>> ignatius.field([[1, 1, 1]], (0, 0)).next_steps([(0, 2), (0, 0)]).tolist()
        [[0, 1], [0, 0]]
        """
        return self._native.next_steps(_cells.listed(cells, self._shape, "cells"))

    def nearest_source(self, cell: CellLike) -> int | None:
        """The position, in the list of sources, of the one that gives a cell its cost."""
        return self._native.nearest_source(_cells.one(cell, self._shape))

    def __repr__(self) -> str:
        cells, options = self._query.listed()[0], self._query.options
        budget, direction = options.get("budget"), options.get("direction", "from")
        sources = "1 source" if len(cells) == 1 else f"{len(cells)} sources"
        limit = "" if budget is None else f", budget {budget}"
        return f"<{type(self).__name__} of shape {self._shape} {direction} {sources}{limit}>"

    def __getstate__(self) -> dict[str, Any]:
        grid = _pickles.pack(self._native.grid(), self._dtype, self._rules, self._walls)
        sources, start_values, options = self._query
        return {"grid": grid, "sources": sources, "start_values": start_values, **options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        grid, dtype, self._walls, rules = _pickles.unpack(state["grid"])
        query = FieldQuery(state["sources"], state["start_values"], split(state, FIELD_OPTIONS)[0])
        self._search(grid, dtype, rules, query.aligned())

    def _search(
        self,
        grid: NativeGrid,
        dtype: np.dtype[Any],
        rules: Rules,
        query: FieldQuery,
        threads: int | None = None,
    ) -> None:
        if query.sources is None:
            self._native = _native.Field.from_starts(
                grid, np.asarray(query.start_values), query.options, threads
            )
        else:
            self._native = _native.Field.from_sources(
                grid, query.sources, query.start_values, query.options, threads
            )
        self._shape, self._dtype, self._rules, self._query = grid.shape, dtype, rules, query
        self._arrays = {}

    def _kept(self, name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = make()
        return self._arrays[name]

    def _all_costs(self) -> NDArray[np.float64]:
        lent = self._native.lend_costs()
        if lent is None:
            return self._array(np.float64, self._native.write_costs)
        return lent.reshape(self._shape)

    def _list_reached(self) -> NDArray[np.int64]:
        cells = np.empty((self._native.count_reached(), len(self._shape)), np.int64)
        self._native.write_reached(cells)
        return cells

    def _array(
        self, dtype: Any, write: Callable[[int, NDArray[Any]], None], *depth: int
    ) -> NDArray[Any]:
        shape, cols = self._shape, self._shape[-1]
        rows = array = np.empty(shape + depth, dtype)
        if len(shape) == 3:
            rows = array.reshape(-1, cols, *depth)
        if len(rows) * cols <= BAND:
            write(0, rows)
            return array
        step = max(BAND // cols, 1)
        for top in range(0, len(rows), step):
            write(top, rows[top : top + step])
        return array


def search_field(
    grid: NativeGrid, dtype: np.dtype[Any], rules: Rules, query: FieldQuery, threads: int | None
) -> Field:
    """`dtype` and `rules` are those that the grid was made with."""
    field = Field.__new__(Field)
    field._search(grid, dtype, rules, query, _checks.threads(threads))
    return field
