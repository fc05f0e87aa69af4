"""The reusable grid."""

from __future__ import annotations

import os
import reprlib
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import (
    _build,
    _cells,
    _checks,
    _edits,
    _labels,
    _layers,
    _pickles,
    _queries,
    _rules,
    _weights,
)
from ._cells import CellLike, CellsLike, Shape
from ._checks import Number, Numbers
from ._edits import Selection
from ._field import Field, search_field
from ._keywords import FieldKeywords, Links, Pairs, RouteKeywords, RuleKeywords
from ._labels import Labels
from ._live import LiveField, live_field
from ._native import Grid as NativeGrid
from ._native import RouteSearch as NativeSearch
from ._native import field_options
from ._prepared import PreparedMap
from ._route import Route, wrap_route
from ._rules import Rules
from ._slices import RouteSearch, wrap_search
from ._weights import MaskWalls, NewWeights, Walls, WeightsLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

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
        and None cells are walls. In a boolean array True is open and costs 1. A DataArray's scale
        and offset are applied, and other DataArrays are paired with it by their labels.
        A 3-D array is a volume or a stack of floors, and its cells are (plane, row, col).
    moves
        4, by default; 8 to allow diagonal steps; or 16 for the knight's moves too. With "any", a
        route is a line at any angle, and the charge is the mean. For hexagons,
        "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q" or "hex-axial". Or up to 32 one-way
        moves of your own, each (dr, dc) or (dr, dc, length), of which only the ends matter.
        In a 3-D array these make floors, which only links join. It is a volume with 6 moves, its
        default, or with 18 or 26, which cross the cells' edges and their corners too.
    charge
        Whose weight a step pays, times its length: the cell that it does "enter", by default; the
        cell that it does "leave"; or the "mean" of the two.
    charge_start
        Whether a route also pays its first cell's weight.
    cell_size
        The length of a straight step: one number, or (height, width), or in a volume
        (depth, height, width).
    diagonal
        The length of a diagonal step. By default it follows from the cell size.
    corners
        When a diagonal may pass walls beside it: always ("allow"), if one of the two cells is
        open ("one-open"), or only if both are ("forbid").
    wall
        A weight, or several, that mean a wall, such as 0 or a raster's nodata value. An array of
        only 0 and 1 needs it: with `wall=1` or `wall=0` it is a mask whose open cells cost 1, and
        with `wall=[]` its zeros are free.
    blocked
        {(dr, dc): mask}: that move may not leave the cells that are true.
    links
        [(cell, cell, cost), ...]: one-way steps between any open cells, at exactly that cost.
        Or an array with one in each row, as (row, col, row, col, cost).
    wrap
        Joins opposite edges: the first and last "cols", or "rows", or "both".
    elevation
        The cells' heights, in the unit of the cell size. Slope then counts. A cell whose height
        is NaN, infinite, masked or nodata is a wall, and stays one whatever weight it is given.
        So is a void such as -9999, with a warning, unless `keep_voids=True`.
    walk
        What a slope costs: "tobler" (the default) or "naismith", in seconds from metres;
        "tobler-factor", which changes nothing on the flat; the distance over the "surface"; a table
        of (slope, factor); or Naismith's rule with some of its coefficients changed, as a dict of
        level, up, down, steep_down and steep_slope.
    max_slope
        Forbids steps that rise or fall by more than this times their length. It may also be
        text, such as "30deg" or "30%".
    turn_cost
        What a right angle between two steps adds to the cost. Other angles pay in proportion.
    max_turn
        Forbids turns by more than so many degrees.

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

    _native: NativeGrid
    _labels: Labels = None
    _classes: Grid | None = None
    """In a view, the grid whose cells it shares."""

    def __init__(self, weights: WeightsLike, **rules: Unpack[RuleKeywords]) -> None:
        self._labels = _labels.of(weights)
        array, wall, checked = _layers.read(weights, rules)
        self._set_up(*_build.of_given(array, wall, checked), checked)

    @property
    def shape(self) -> Shape:
        """The rows and columns, after the planes if there are any."""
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
        return dict(
            _rules.keywords(_rules.current(self._rules, self._native)), wall=tuple(self._walls)
        )

    @property
    def costs(self) -> dict[int, int | float | None] | None:
        """The table of a view, or None."""
        entries = self._native.costs()
        return None if entries is None else dict(entries)

    def with_costs(self, costs: Mapping[Any, Number | None]) -> Grid:
        """A view for one kind of unit: each cell holds a class, and `costs` prices it.

        The view shares the grid's cells and links, so an edit of either serves both, and its
        subscripts read and write classes. Those are whole numbers from 0 to 65534. A cost of None
        is a wall, as are the grid's own walls. A class that is not listed raises ValueError, here
        or in the next query.

        >>> grid = Grid([[2, 7, 2]])
        >>> walker, swimmer = grid.with_costs({2: 1, 7: None}), grid.with_costs({2: 1, 7: 4})
        >>> walker.route((0, 0), (0, 2)), swimmer.route((0, 0), (0, 2)).cost
        (None, 5)
        >>> grid[0, 1] = 2
        >>> walker.route((0, 0), (0, 2)).cost
        2
        """
        if not isinstance(costs, Mapping):
            raise TypeError(f"costs must be a dict from class to cost, not {type(costs).__name__}")
        if isinstance(self._walls, MaskWalls):
            raise ValueError("a mask has no classes; for the classes 0 and 1, pass wall=[]")
        table = []
        for key, cost in costs.items():
            if isinstance(cost, bool | np.bool_):
                raise TypeError(f"costs[{key!r}] must be a number, not {cost}; None makes a wall")
            price = None if cost is None else _checks.number(cost, f"costs[{key!r}]")
            table.append((_checks.number(key, "each class in costs"), price))
        view = self._view(table)
        view._native.check_classes()
        return view

    def add_links(self, links: Links) -> None:
        """Adds one-way `links`, in time for their number. If one is refused, none is added.

        >>> grid = Grid([[1, -1, 1]])
        >>> grid.add_links([((0, 0), (0, 2), 5)])
        >>> grid.route((0, 0), (0, 2)).cost, grid.remove_links([((0, 0), (0, 2))])
        (5, 1)
        """
        checked = _layers.checked_links(links, self._shape)
        with _editing:
            self._native.add_links(checked)

    def remove_links(self, pairs: Pairs) -> int:
        """Removes every link from the first cell of a pair to the second, and counts them."""
        ends = _cells.pairs(pairs, self._shape)
        with _editing:
            return self._native.remove_links(ends)

    def connected(self, start: CellLike, goal: CellLike) -> bool:
        """Whether there is a route from `start` to `goal`. There may be none back.

        The first call reads the whole grid. Later ones take microseconds, also after edits. Only
        under `max_turn` does a yes take a search.

        >>> Grid([[1, -1, 1]]).connected((0, 0), (0, 2))
        False
        """
        return self._native.connected(_cells.one(start, self._shape), _cells.one(goal, self._shape))

    def begin_route(
        self, start: CellsLike, goal: CellsLike, **options: Unpack[RouteKeywords]
    ) -> RouteSearch:
        """A search for the `route` that does its work in slices, and none yet."""
        starts, goals = _queries.ends(self._shape, start, goal, self._labels)
        return wrap_search(NativeSearch(self._native, starts, goals, options))

    def route(
        self,
        start: CellsLike,
        goal: CellsLike,
        **options: Unpack[RouteKeywords],
    ) -> Route | None:
        """The cheapest route from `start` to `goal`, or None if there is none or an end is a wall.

        Either end may be several cells, or a boolean mask of the grid. One search then finds the
        cheapest route from any start to any goal. Of equally cheap goals the first is taken.

        Parameters
        ----------
        partial
            With no route, go to the reachable cell that is nearest a goal in a straight line; of
            equally near ones, the cheapest. `Route.reached_goal` tells which it was.
        budget
            Gives up beyond this cost. A route may cost exactly this much.
        open_ends
            Ends on walls count as cells of the grid's least open weight. All other walls stay.
        ties
            Which of the cheapest routes to take: one that keeps close to the "straight" line, or
            one with the "fewest-turns".
        heading
            With `turn_cost` or `max_turn`, the move (dr, dc) that the traveller faces at the
            start. By default the first step is no turn.
        within
            Stops at the cheapest open cell within this distance of a goal, which may be a wall.
            It is a straight line between centres on one floor, in the unit of the cell size.
        snap
            Moves each end that is a wall to the nearest open cell within this distance.

        Examples
        --------
        >>> Grid([[1, 1, -1, 1]]).route((0, 0), (0, 3), partial=True)
        <Partial route from (0, 0) to (0, 1): cost 1, 2 cells>
        >>> Grid([[1] * 9]).route((0, 4), [(0, 0), (0, 6)])
        <Route from (0, 4) to (0, 6): cost 2, 3 cells>
        """
        return _queries.route(self._native, self._shape, start, goal, options, self._labels)

    def routes(
        self,
        pairs: Pairs,
        *,
        threads: int | None = None,
        **options: Unpack[RouteKeywords],
    ) -> list[Route | None]:
        """The `route` for each (start, goal) pair, found on all cores or on at most `threads`.

        `pairs` has shape (n, 2, 2) or (n, 4); in a 3-D array, (n, 2, 3) or (n, 6). The other
        keywords are those of `route`.

        >>> found = Grid([[1, 2, -1, 1]]).routes([((0, 0), (0, 1)), ((0, 0), (0, 3))])
        >>> [route and route.cost for route in found]
        [2, None]
        """
        ends, threads = _queries.batch(pairs, self._shape, threads)
        return [wrap_route(found) for found in self._native.routes(ends, threads, options)]

    def prepare(self, *, progress: Callable[[float], object] | None = None) -> PreparedMap:
        """A copy of the grid that is prepared for thousands of routes, under any rules.

        It takes about a second and at most 80 MB for a million cells. `progress` is called with
        the share that is done, from 0 to 1; an exception from it, or Ctrl-C, cancels the work.

        >>> Grid([[2, 3, 7]]).prepare().route((0, 0), (0, 2)).cost
        10
        """
        return PreparedMap(self, progress=progress)

    def field(
        self,
        sources: CellsLike | None = None,
        *,
        start_values: Number | Numbers | None = None,
        threads: int | None = None,
        **options: Unpack[FieldKeywords],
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
            An array of the grid's shape gives each source the number in its cell. With no
            `sources`, every cell whose number is finite and not masked is one.
        open_ends
            Sources on walls count as cells of the grid's least open weight.
        heading
            As in `route`, at every source. Each cell has its least cost over all headings.
        threads
            The most to use. A large field takes all cores by default. No answer depends on it.

        Examples
        --------
        >>> Grid([[2, 3, 7]]).field((0, 0), direction="towards").costs
        array([[0., 2., 5.]])
        """
        query = _queries.field_query(self._shape, sources, start_values, options, self._labels)
        return search_field(self._native, self._dtype, self._rules, query, threads)

    def live_field(
        self,
        sources: CellsLike | None = None,
        *,
        start_values: Number | Numbers | None = None,
        **options: Unpack[FieldKeywords],
    ) -> LiveField:
        """A `field` that has its own copy of this grid, and is repaired after each edit of that."""
        query = _queries.field_query(self._shape, sources, start_values, options, self._labels)
        return live_field(self._native, self._dtype, self._rules, self._walls, self._labels, query)

    def line_of_sight(self, a: CellLike, b: CellLike) -> bool:
        """Whether the straight line between two cells' centres passes through no wall.

        The ends count too, and may be swapped. Where the line goes exactly through a corner, the
        corner rule decides. Only walls hide a cell: heights and blocked moves do not.

        >>> Grid([[1, -1], [1, 1]], moves=8, corners="forbid").line_of_sight((0, 0), (1, 1))
        False
        """
        return self._native.line_of_sight(_cells.one(a, self._shape), _cells.one(b, self._shape))

    def smooth(
        self, route: Route | Iterable[CellLike] | NDArray[np.integer[Any]]
    ) -> NDArray[np.int64]:
        """Any-angle waypoints for a route or its cells, with shape (n, 2).

        Each line between them is in sight, crosses no blocked move, and costs no more than the
        part of the route that it replaces. Both are priced as each cell's weight times the length
        of line inside it. On slopes, on the globe and under moves of your own, the result is the
        route's `waypoints`. Raises ValueError if the route is no longer legal.

        >>> grid = Grid([[1] * 9] * 4)
        >>> grid.smooth(grid.route((0, 0), (3, 8))).tolist()
        [[0, 0], [3, 8]]
        """
        cells = route.cells if isinstance(route, Route) else route
        return self._native.smooth(_cells.listed(cells, self._shape, "route"))

    def for_size(self, height: int, width: int) -> Grid:
        """A new grid for a unit that covers `height` x `width` cells from its top left one.

        It pays the dearest of them, and cannot stand where one is a wall or outside the grid. A
        move is blocked for the unit if it is for any of its cells.

        >>> np.asarray(Grid([[1, 2, 1], [1, 1, 3]]).for_size(2, 2)).tolist()
        [[2, 3, -1], [-1, -1, -1]]
        """
        size = _checks.integer(height, "height"), _checks.integer(width, "width")
        if min(size) < 1:
            raise ValueError(f"a unit must cover at least 1 x 1 cells, not {height} x {width}")
        size = min(size[0], self._shape[-2] + 1), min(size[1], self._shape[-1] + 1)
        large = self._with(self._native.for_size(*size))
        large._rules = _layers.for_size(self._rules, *size)
        return large

    def clearance(self) -> NDArray[np.float64]:
        """Each cell's exact distance from its centre to the nearest wall's.

        It is in the unit of the cell size. The grid's edge is no wall, so with none it is inf.
        Each floor has only its own walls.

        >>> Grid([[-1, 1, 1]], cell_size=0.5).clearance()
        array([[0. , 0.5, 1. ]])
        """
        return self._native.clearance().reshape(self._shape)

    def for_radius(self, radius: Number) -> Grid:
        """A new grid for a round unit, on which cells with less `clearance` are walls.

        >>> np.asarray(Grid([[-1, 1, 1]]).for_radius(1.5)).tolist()
        [[-1, -1, 1]]
        """
        return self._with(self._native.for_radius(_checks.number(radius, "radius")))

    def cost_of(
        self,
        cells: Iterable[CellLike] | NDArray[np.integer[Any]],
        *,
        heading: CellLike | None = None,
    ) -> int | float:
        """What a route of your own costs. Raises ValueError at the first step that breaks a rule.

        `heading` is as in `route`.

        >>> Grid([[2, 3, 7]]).cost_of([(0, 2), (0, 1), (0, 0)])
        5
        """
        facing = None if heading is None else field_options({"heading": heading})["heading"]
        return self._native.cost_of(_cells.listed(cells, self._shape, "cells"), facing)

    @overload
    def __getitem__(self, key: tuple[int, int] | tuple[int, int, int]) -> int | float | None: ...
    @overload
    def __getitem__(self, key: Selection) -> Any: ...
    def __getitem__(self, key: Selection) -> Any:
        """A cell's weight, or None for a wall. Slices, a mask or several cells give an array, with
        walls as `np.asarray(grid)` has them."""
        key = _labels.paired(key, self._labels, "the mask")
        return _edits.read(self._native, key, self._shape, self._dtype, self._walls)

    def __setitem__(self, key: Selection, weights: NewWeights) -> None:
        """Changes a cell's weight. None makes a wall, as does any value that would in the array.

        Slices, a boolean mask or a list of cells change many at once, to one weight or to an array
        of them. If any weight is refused, none is changed.

        >>> grid = Grid([[1, 1, 1], [1, 1, 1]])
        >>> grid[:, 1], grid[[(0, 0), (1, 2)]] = None, [5, 7]
        >>> np.asarray(grid).tolist()
        [[5, -1, 1], [1, -1, 7]]
        """
        if cell := _cells.quick(key, self._shape):
            weight = _weights.weight(weights, self._dtype, self._walls)
            with _editing:
                ceiling = self._native.ceiling
                if ceiling is not None and weight >= ceiling:
                    self._widen()
                self._native.set(cell, weight)
            return
        given = key, weights, self._shape, self._dtype, self._walls, self._labels
        if boxed := _edits.patch(*given):
            corner, patch = boxed
            with _editing:
                ceiling = self._native.ceiling
                if ceiling is not None and (patch.ceiling is None or patch.ceiling > ceiling):
                    self._widen()
                self._native.paste(corner, patch)
            return
        cells, held = _edits.edit(*given)
        with _editing:
            if _edits.outgrows(held, self._native.ceiling):
                self._widen()
            self._native.set_many(cells, held)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """A copy of the weights. Walls have the first `wall` value; or else inf, False or -1, for
        which an unsigned type becomes a signed one."""
        if copy is False:
            raise ValueError("a Grid's weights can only be read as a copy")
        weights, mask = _pickles.export(self._native, self._dtype)
        return np.asarray(_edits.as_array(weights, mask, self._dtype, self._walls), dtype)

    def __repr__(self) -> str:
        rules = _rules.describe(_rules.current(self._rules, self._native), len(self._shape) == 3)
        walls = f", wall={list(self._walls)}" if self._walls else ""
        costs = "" if self.costs is None else f", costs={reprlib.repr(self.costs)}"
        return f"<Grid of shape {self._shape}, {self._dtype}{rules}{walls}{costs}>"

    def __getstate__(self) -> dict[str, Any]:
        if self._classes is not None:
            # Views that are pickled together with their grid share its cells again.
            return {"classes": self._classes, "costs": self._native.costs()}
        state = _pickles.pack(self._native, self._dtype, self._rules, self._walls)
        return dict(state, labels=self._labels)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "classes" in state:
            vars(self).update(vars(state["classes"]._view(state["costs"])))
            return
        self._set_up(*_pickles.unpack(state))
        self._labels = state.get("labels")

    def _widen(self) -> None:
        self._native.take_cells(_edits.widened(self._native, self._dtype, self._walls, self._rules))

    def _with(self, native: NativeGrid) -> Grid:
        """A grid like this one, with other cells."""
        other = Grid.__new__(Grid)
        vars(other).update(vars(self), _native=native, _classes=None)
        return other

    def _view(self, table: list[tuple[float, float | None]]) -> Grid:
        view = self._with(self._native.with_costs(table))
        view._classes = self if self._classes is None else self._classes
        return view

    def _set_up(self, grid: NativeGrid, dtype: np.dtype[Any], walls: Walls, rules: Rules) -> None:
        self._native, self._shape = grid, grid.shape
        self._dtype, self._walls, self._rules = dtype, walls, rules
