"""The reusable grid."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from . import _cells, _layers, _native, _pickles, _queries, _rules, _weights
from ._cells import CellLike, CellsLike
from ._field import Field, search_field
from ._layers import Blocked, Links, Walk, Wrap
from ._route import Route, wrap_route
from ._rules import Charge, Corners, Direction, Moves, Number, Numbers, Rules
from ._weights import WeightsLike

_editing = threading.RLock()
"""Keeps an edit from being lost while another moves the weights to a wider type."""


def _unlock_in_child() -> None:
    # The thread that held the lock is not in the child. Whatever it had got to, the grid is whole.
    global _editing
    _editing = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)


class Grid:
    """A copy of an array of weights and the rules for crossing it, for many queries.

    A query takes time for the area that it searches, not for the whole grid. Threads may query
    and edit one grid at once: a query sees the grid as it was when it began. A grid pickles.

    Parameters
    ----------
    weights
        Any 2-D array-like of real numbers. Zero is free. Negative, NaN, infinite, masked, nodata
        and None cells are walls. In a boolean array True is open and costs 1.
    moves
        4; 8 to allow diagonal steps; or 16 for the knight's moves too. For hexagons, "hex-odd-r",
        "hex-even-r", "hex-odd-q", "hex-even-q" or "hex-axial". Or up to 32 one-way moves of your
        own, each (dr, dc) or (dr, dc, length), of which only the two ends matter.
    charge
        Whose weight a step pays, times its length: the cell that it does "enter", the cell that
        it does "leave", or the "mean" of the two.
    charge_start
        Whether a route also pays its first cell's weight.
    cell_size
        The length of a straight step: one number, or (height, width).
    diagonal
        The length of a diagonal step. By default it follows from the cell size.
    corners
        When a diagonal may pass walls beside it: always ("allow"), if one of the two cells is
        open ("one-open"), or only if both are ("forbid").
    wall
        A weight, or several, that mean a wall, such as 0 or a raster's nodata value.
    blocked
        {(dr, dc): mask}: that move may not leave the cells that are true.
    links
        [(cell, cell, cost), ...]: one-way steps between any open cells, at exactly that cost.
    wrap
        Joins opposite edges: the first and last "cols", or "rows", or "both".
    elevation
        The cells' heights, in the unit of the cell size. Slope then counts. A cell whose height
        is NaN, infinite, masked or nodata is a wall, and stays one whatever weight it is given.
    walk
        What a slope costs: "tobler" (the default) or "naismith", in seconds from metres; the
        distance over the "surface"; a table of (slope, factor); or Naismith's rule with some of
        its coefficients changed, as a dict of level, up, down, steep_down and steep_slope.
    max_slope
        Forbids steps that rise or fall by more than this times their length.

    Examples
    --------
    >>> import ignatius
    >>> grid = ignatius.Grid([[1, 1, 1], [1, 1, 1]], wall=0)
    >>> grid.route((0, 0), (0, 2)).cost
    2
    >>> grid[0, 1] = 0
    >>> grid.route((0, 0), (0, 2)).cost
    4
    """

    # Without this, Python would try to iterate by calling grid[0].
    __iter__: ClassVar[None] = None

    def __init__(
        self,
        weights: WeightsLike,
        *,
        moves: Moves = 4,
        charge: Charge = "enter",
        charge_start: bool = False,
        cell_size: Number | Numbers = 1,
        diagonal: Number | None = None,
        corners: Corners = "allow",
        wall: Number | Numbers | None = None,
        blocked: Blocked | None = None,
        links: Links | None = None,
        wrap: Wrap | None = None,
        elevation: WeightsLike | None = None,
        walk: Walk | None = None,
        max_slope: Number | None = None,
    ) -> None:
        rules = _rules.rules(moves, charge, charge_start, cell_size, diagonal, corners)
        if not (blocked is links is wrap is elevation is walk is max_slope is None):  # type: ignore[comparison-overlap]
            layers = blocked, links, wrap, elevation, walk, max_slope
            weights, rules = _layers.attach(weights, rules, *layers)
        self._set_up(*_weights.read(weights), rules, wall)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns."""
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the weights. A new weight must fit it."""
        return self._dtype

    @property
    def rules(self) -> dict[str, Any]:
        """The keywords that give another grid the same rules.

        >>> Grid([[1]], moves=8).rules["moves"]
        8
        """
        return dict(_rules.keywords(self._rules), wall=self._walls)

    def route(self, start: CellsLike, goal: CellsLike) -> Route | None:
        """The cheapest route from `start` to `goal`, or None if there is none or an end is a wall.

        Either end may be several cells, or a boolean mask of the grid. One search then finds the
        cheapest route from any start to any goal. Of equally cheap goals the first is taken.

        >>> Grid([[1] * 9]).route((0, 4), [(0, 0), (0, 6)])
        <Route from (0, 4) to (0, 6): cost 2, 3 cells>
        """
        return _queries.route(self._native, self._shape, start, goal)

    def routes(
        self,
        pairs: Iterable[Sequence[CellLike] | CellLike] | NDArray[np.integer[Any]],
        *,
        threads: int | None = None,
    ) -> list[Route | None]:
        """The `route` for each (start, goal) pair, found on all cores or on at most `threads`.

        `pairs` has shape (n, 2, 2) or (n, 4).

        >>> found = Grid([[1, 2, -1, 1]]).routes([((0, 0), (0, 1)), ((0, 0), (0, 3))])
        >>> [route and route.cost for route in found]
        [2, None]
        """
        ends = _cells.pairs(pairs, self._shape)
        if threads is not None:
            threads = _rules.integer(threads, "threads")
            if threads < 1:
                raise ValueError(f"threads must be at least 1, or None for all, not {threads}")
            threads = min(threads, len(ends))
        return [wrap_route(found) for found in self._native.routes(ends, threads)]

    def field(
        self,
        sources: CellsLike,
        *,
        budget: Number | None = None,
        direction: Direction = "from",
        start_values: Number | Numbers | None = None,
    ) -> Field:
        """The cost between the nearest source and every cell.

        Parameters
        ----------
        sources
            A cell, several cells, or a boolean mask of the grid. Those on walls are passed over.
        budget
            Ends the search at this cost. Cells that cost exactly this much are reached.
        direction
            Whether the travel is "from" the sources to each cell, or "towards" them.
        start_values
            For each source, a number that is added to the cost of every route that uses it.
            An array of the grid's shape gives each source the number in its cell.

        Examples
        --------
        >>> Grid([[2, 3, 7]]).field((0, 0), direction="towards").costs
        array([[0., 2., 5.]])
        """
        query = _queries.field_query(self._shape, sources, budget, direction, start_values)
        return search_field(self._native, self._dtype, self._rules, query)

    def cost_of(self, cells: Iterable[CellLike] | NDArray[np.integer[Any]]) -> int | float:
        """What a route of your own costs. Raises ValueError at the first step that breaks a rule.

        >>> Grid([[2, 3, 7]]).cost_of([(0, 2), (0, 1), (0, 0)])
        5
        """
        return self._native.cost_of(_cells.listed(cells, self._shape, "cells"))

    def __getitem__(self, cell: CellLike) -> int | float | None:
        """A cell's weight, or None for a wall."""
        return self._native.get(_cells.one(cell, self._shape))

    def __setitem__(self, cell: CellLike, weight: Number | np.bool_ | None) -> None:
        """Changes a cell's weight. None makes a wall, as does any value that would in the array."""
        cell = _cells.one(cell, self._shape)
        held = _weights.weight(weight, self._dtype, self._walls)
        with _editing:
            ceiling = self._native.ceiling
            if ceiling is not None and held >= ceiling:
                array, mask = _pickles.export(self._native, self._dtype)
                self._load(array.astype(self._dtype), mask, narrow=False)
            self._native.set(cell, held)

    def __repr__(self) -> str:
        rules = _rules.describe(self._rules)
        walls = f", wall={list(self._walls)}" if self._walls else ""
        return f"<Grid of shape {self._shape}, {self._dtype}{rules}{walls}>"

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.pack(self._native, self._dtype, self._rules, self._walls)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set_up(*_pickles.unpack(state))

    def _set_up(
        self, array: NDArray[Any], mask: NDArray[np.bool_] | None, rules: Rules, wall: Any
    ) -> None:
        self._rules = rules
        self._shape = (array.shape[0], array.shape[1])
        self._dtype: np.dtype[Any] = array.dtype.newbyteorder("=")
        self._walls = _weights.walls(wall, self._dtype)
        self._load(array, mask, narrow=self._dtype.kind != "f")

    def _load(self, array: NDArray[Any], mask: NDArray[np.bool_] | None, narrow: bool) -> None:
        self._native = _native.Grid(_weights.native(array), mask, self._walls, self._rules, narrow)
