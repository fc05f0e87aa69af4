"""Queries on an array that is used once."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _build, _labels, _layers, _native, _queries, _rules
from ._cells import CellsLike
from ._field import Field, search_field
from ._layers import Blocked, Links, Walk, Wrap
from ._route import Route
from ._rules import Charge, Corners, Direction, Moves, Number, Numbers, Rules, Ties
from ._weights import WeightsLike

LONGEST_SAFE_STEP = 8192
"""With weights below 256, no total of steps this long reaches 2**53, where floats would round."""


def route(
    weights: WeightsLike,
    start: CellsLike,
    goal: CellsLike,
    *,
    partial: bool = False,
    budget: Number | None = None,
    open_ends: bool = False,
    ties: Ties = "straight",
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
    max_slope: Number | str | None = None,
) -> Route | None:
    """The cheapest route from `start` to `goal`, or None if there is none.

    This is `Grid(weights, ...).route(start, goal, ...)`. See `Grid` for the weights and the rules,
    and `Grid.route` for the rest.

    >>> import ignatius
    >>> weights = [[1, 0, 1],
    ...            [1, 1, 1]]
    >>> ignatius.route(weights, (0, 0), (0, 2), wall=0).cells.tolist()
    [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
    >>> ignatius.route(weights, (0, 0), (0, 2), wall=0, moves=8).cost
    2.8284271247461903
    """
    rules = _rules.rules(moves, charge, charge_start, cell_size, diagonal, corners)
    labels = None if type(weights) is np.ndarray else _labels.of(weights)
    if not (blocked is links is wrap is elevation is walk is max_slope is None):  # type: ignore[comparison-overlap]
        layers = blocked, links, wrap, elevation, walk, max_slope
        weights, rules = _layers.attach(weights, rules, wall, *layers)
    grid, _ = _grid(weights, wall, rules, from_zero=True)
    options = _queries.route_options(partial, budget, open_ends, ties)
    return _queries.route(grid, grid.shape, start, goal, options, labels)


def field(
    weights: WeightsLike,
    sources: CellsLike | None = None,
    *,
    budget: Number | None = None,
    direction: Direction = "from",
    start_values: Number | Numbers | None = None,
    open_ends: bool = False,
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
    max_slope: Number | str | None = None,
) -> Field:
    """The cost from the nearest source to every cell.

    This is `Grid(weights, ...).field(sources, ...)`. See `Grid` for the weights and the rules, and
    `Grid.field` for the rest.

    >>> import ignatius
    >>> ignatius.field([[2, 3, 7]], [(0, 0)], budget=5).costs
    array([[ 0.,  3., inf]])
    """
    rules = _rules.rules(moves, charge, charge_start, cell_size, diagonal, corners)
    labels = None if type(weights) is np.ndarray else _labels.of(weights)
    if not (blocked is links is wrap is elevation is walk is max_slope is None):  # type: ignore[comparison-overlap]
        layers = blocked, links, wrap, elevation, walk, max_slope
        weights, rules = _layers.attach(weights, rules, wall, *layers)
    grid, dtype = _grid(weights, wall, rules, from_zero=start_values is None)
    query = _queries.field_query(
        grid.shape, sources, budget, direction, start_values, open_ends, labels
    )
    return search_field(grid, dtype, rules, query)


def _grid(
    weights: Any, wall: Any, rules: Rules, from_zero: bool
) -> tuple[_native.Grid, np.dtype[Any]]:
    """The grid, and the type of the array that it was copied from."""
    # Floats may be kept as bytes only where integer sums are sure to give the same totals.
    moves, _, _, (height, width), diagonal, _, layers = rules
    narrow = from_zero and height + width + (diagonal or 0) <= LONGEST_SAFE_STEP
    if type(moves) is not int or layers:
        narrow = False  # Moves of one's own and links may be of any length.
    if type(weights) is np.ndarray and wall is None and narrow:
        try:
            grid = _native.Grid(weights, None, (), rules, narrow)
        except (TypeError, ValueError):
            pass  # The longer way converts the array, or names what is wrong with it.
        else:
            _build.is_mask(grid, weights, None, 0)  # With no wall named, it can only refuse.
            return grid, weights.dtype
    return _build.of_given(weights, wall, rules, narrow)[:2]
