"""The answer to a query from sources to everywhere."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _cells, _native, _pickles, _weights
from ._cells import Cell, CellLike
from ._native import Grid as NativeGrid
from ._route import Route, wrap_route
from ._rules import Rules

FieldQuery: TypeAlias = tuple[
    NDArray[np.int64], NDArray[Any] | list[float] | None, float | None, str
]
"""The sources, their start values, the budget and the direction, all checked."""
QUERY_KEYS = ("sources", "start_values", "budget", "direction")

BAND = 1 << 22
"""The cells written between two chances for Ctrl-C."""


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
    _shape: Cell
    _dtype: np.dtype[Any]
    _rules: Rules
    _query: FieldQuery
    _costs: NDArray[np.float64] | None = None
    _nearest_sources: NDArray[np.int64] | None = None
    _reached: NDArray[np.int64] | None = None

    def __init__(self) -> None:
        raise TypeError("a Field comes from a query, such as ignatius.field")

    @property
    def shape(self) -> tuple[int, int]:
        """The grid's rows and columns."""
        return self._shape

    @property
    def costs(self) -> NDArray[np.float64]:
        """Every cell's cost, with inf where there is none. Exact costs beyond 2**53 are rounded."""
        if self._costs is None:
            self._costs = self._array(np.float64, self._native.write_costs)
        return self._costs

    @property
    def nearest_sources(self) -> NDArray[np.int64]:
        """Every cell's `nearest_source`, with -1 where there is none."""
        if self._nearest_sources is None:
            self._nearest_sources = self._array(np.int64, self._native.write_nearest_sources)
        return self._nearest_sources

    @property
    def reached(self) -> NDArray[np.int64]:
        """The cells that have a cost, row by row, with shape (n, 2).

        Under a small budget this takes time for those cells only, where `costs` fills the grid.
        """
        if self._reached is None:
            cells = np.empty((self._native.count_reached(), 2), np.int64)
            self._native.write_reached(cells)
            self._reached = cells
        return self._reached

    def cost(self, cell: CellLike) -> int | float | None:
        """One cell's cost, with its source's start value. An exact cost is an int."""
        return self._native.cost(_cells.one(cell, self._shape))

    def route(self, cell: CellLike) -> Route | None:
        """A cheapest route from the nearest source to a cell, or from the cell to that source if
        the direction is "towards". Its cost leaves out the start value."""
        return wrap_route(self._native.route(_cells.one(cell, self._shape)))

    def next_step(self, cell: CellLike) -> tuple[int, int] | None:
        """The neighbour one step nearer the nearest source on a cheapest route.

        None at that source, and where no route within the budget passes.
        """
        return self._native.next_step(_cells.one(cell, self._shape))

    def nearest_source(self, cell: CellLike) -> int | None:
        """The position, in the list of sources, of the one that gives a cell its cost."""
        return self._native.nearest_source(_cells.one(cell, self._shape))

    def __repr__(self) -> str:
        cells, _, budget, direction = self._query
        sources = "1 source" if len(cells) == 1 else f"{len(cells)} sources"
        limit = "" if budget is None else f", budget {budget}"
        return f"<Field of shape {self._shape} {direction} {sources}{limit}>"

    def __getstate__(self) -> dict[str, Any]:
        grid = _pickles.pack(self._native.grid(), self._dtype, self._rules, ())
        return dict(zip(QUERY_KEYS, self._query, strict=True), grid=grid)

    def __setstate__(self, state: dict[str, Any]) -> None:
        array, mask, rules, _ = _pickles.unpack(state["grid"])
        grid = NativeGrid(_weights.native(array), mask, (), rules, array.dtype.kind != "f")
        sources, start_values, budget, direction = (state[key] for key in QUERY_KEYS)
        self._search(grid, array.dtype, rules, (sources, start_values, budget, direction))

    def _search(
        self, grid: NativeGrid, dtype: np.dtype[Any], rules: Rules, query: FieldQuery
    ) -> None:
        sources, start_values, budget, direction = query
        self._native = grid.field(sources, start_values, budget, direction == "towards")
        self._shape, self._dtype, self._rules, self._query = grid.shape, dtype, rules, query

    def _array(self, dtype: Any, write: Callable[[int, NDArray[Any]], None]) -> NDArray[Any]:
        rows, cols = self._shape
        array = np.empty(self._shape, dtype)
        if rows * cols <= BAND:
            write(0, array)
            return array
        step = max(BAND // cols, 1)
        for top in range(0, rows, step):
            write(top, array[top : top + step])
        return array


def search_field(grid: NativeGrid, dtype: np.dtype[Any], rules: Rules, query: FieldQuery) -> Field:
    """`dtype` and `rules` are those that the grid was made with."""
    field = Field.__new__(Field)
    field._search(grid, dtype, rules, query)
    return field
