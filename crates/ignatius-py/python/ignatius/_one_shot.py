"""Queries on an array that is used once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _build, _labels, _layers, _native, _queries
from ._cells import CellsLike
from ._checks import Number, Numbers
from ._field import Field, search_field
from ._keywords import FIELD_OPTIONS, ROUTE_OPTIONS, RulesAndField, RulesAndRoute, split
from ._route import Route
from ._rules import Rules
from ._weights import WeightsLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

LONGEST_SAFE_STEP = 8192
"""With weights below 256, no total of steps this long reaches 2**53, where floats would round."""


def route(
    weights: WeightsLike, start: CellsLike, goal: CellsLike, **keywords: Unpack[RulesAndRoute]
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
    options, rules = split(keywords, ROUTE_OPTIONS)
    grid, _ = _grid(*_layers.read(weights, rules), only_steps="turn_cost" not in rules)
    return _queries.route(grid, grid.shape, start, goal, options, _labels.of(weights))


def field(
    weights: WeightsLike,
    sources: CellsLike | None = None,
    *,
    start_values: Number | Numbers | None = None,
    threads: int | None = None,
    **keywords: Unpack[RulesAndField],
) -> Field:
    """The cost from the nearest source to every cell.

    This is `Grid(weights, ...).field(sources, ...)`. See `Grid` for the weights and the rules, and
    `Grid.field` for the rest.

    >>> import ignatius
    >>> ignatius.field([[2, 3, 7]], [(0, 0)], budget=5).costs
    array([[ 0.,  3., inf]])
    """
    options, given = split(keywords, FIELD_OPTIONS)
    array, wall, rules = _layers.read(weights, given)
    only_steps = start_values is None and "turn_cost" not in given
    grid, dtype = _grid(array, wall, rules, only_steps)
    query = _queries.field_query(grid.shape, sources, start_values, options, _labels.of(weights))
    return search_field(grid, dtype, rules, query, threads)


def _grid(
    weights: Any, wall: Any, rules: Rules, only_steps: bool
) -> tuple[_native.Grid, np.dtype[Any]]:
    """The grid, and the type of the array that it was copied from. With `only_steps`, no start
    value and no turn adds to a total."""
    longest = rules.rulebook.longest_step()
    if weights.ndim == 3:
        longest += rules.rulebook.keywords()["cell_size"][0]
    # Floats may be kept as bytes only where integer sums are sure to give the same totals.
    narrow = only_steps and not rules.links and longest <= LONGEST_SAFE_STEP
    if type(weights) is np.ndarray and wall is None and narrow and rules.elevation is None:
        try:
            grid = _native.Grid(weights, None, (), rules, narrow)
        except (TypeError, ValueError):
            pass  # The longer way converts the array, or names what is wrong with it.
        else:
            _build.is_mask(grid, weights, None, 0)  # With no wall named, it can only refuse.
            return grid, weights.dtype
    return _build.of_given(weights, wall, rules, narrow and rules.elevation is None)[:2]
