"""The queries that a `Grid` and the one-call functions share."""

from __future__ import annotations

from typing import Any

from . import _cells, _native, _rules
from ._cells import Cell
from ._field import Field, wrap_field
from ._route import Route, wrap_route


def route(grid: _native.Grid, shape: Cell, start: Any, goal: Any) -> Route | None:
    if (first := _cells.quick(start, shape)) and (last := _cells.quick(goal, shape)):
        return wrap_route(grid.route(first, last))
    starts, goals = _cells.many(start, shape, "start"), _cells.many(goal, shape, "goal")
    return wrap_route(grid.route_any(starts, goals))


def field(
    grid: _native.Grid, shape: Cell, sources: Any, budget: Any, direction: str, start_values: Any
) -> Field:
    cells = _cells.many(sources, shape, "sources")
    _rules.choice(direction, "direction", ("from", "towards"))
    if budget is not None:
        budget = _rules.number(budget, "budget")
    if start_values is not None:
        if not _rules.is_many(start_values):
            start_values = [start_values] * len(cells)
        start_values = [_rules.number(value, "each of start_values") for value in start_values]
        if len(start_values) != len(cells):
            raise ValueError(
                f"start_values needs one value a source: {len(cells)}, not {len(start_values)}"
            )
    found = grid.field(cells, start_values, budget, direction == "towards")
    return wrap_field(found, shape, (direction, len(cells), budget))
