"""Checks of the answers that Python solvers give."""

from typing import Any

import numpy as np

from .solvers import Array, Cell, CellSize, FieldSolver


class WrongAnswer(Exception):
    """A solver's answer is not the right one."""


def check_route(
    costs: Array,
    ends: tuple[Cell, Cell],
    least: float,
    tolerance: float,
    cell_size: CellSize | None,
    route: Any,
) -> None:
    """Price a route: with four moves, or, given a cell size, with eight that pay the mean."""
    if route is None or len(route) == 0:
        raise WrongAnswer(f"no route between {ends}")
    cells = np.asarray(route, np.int64)
    if (tuple(cells[0]), tuple(cells[-1])) != ends:
        raise WrongAnswer(f"the route does not join {ends}")
    steps = np.abs(np.diff(cells, axis=0))
    strides = steps.sum(axis=1) if cell_size is None else steps.max(axis=1)
    if (strides != 1).any() or cells.min() < 0 or (cells >= costs.shape).any():
        raise WrongAnswer(f"the route between {ends} has an illegal step")
    paid = costs[tuple(cells.T)]
    if cell_size is None:
        price = paid[1:].sum()
    else:
        price = (np.hypot(*(steps * cell_size).T) * (paid[:-1] + paid[1:]) / 2).sum()
    if not abs(price - least) <= tolerance * least:
        raise WrongAnswer(f"the route between {ends} costs {price}, but the least is {least}")


def check_field(right: Array, solver: FieldSolver, answer: Any) -> None:
    """Compare every cell."""
    found = solver.read(answer)
    wrong = np.argwhere(~np.isclose(found, right, rtol=solver.tolerance, atol=0))
    if len(wrong):
        cell = tuple(wrong[0].tolist())
        raise WrongAnswer(f"the cost at {cell} is {found[cell]}, not {right[cell]}")
