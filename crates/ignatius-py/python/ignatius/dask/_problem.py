"""What the workers do with a block. No task changes its arguments, so Dask may run any again."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _build, _heights, _layers, _native, _pickles, _weights
from .._field import FieldQuery
from .._ground import Heights
from .._rules import DEFAULT_RULES, Rules
from .._weights import Census, MaskWalls, Walls
from ._raster import Cells, Chunks

Window: TypeAlias = NDArray[Any]
"""A block with its rim. Tasks get those of the weights, each blocked move and the heights."""

LIKE = 2, 2
"""The shape of a grid that stands in for the raster. It suits all rules."""
UNSOLVED = np.empty(0, np.uint8)


class Seen(NamedTuple):
    """What the user may need to be told of a block's cells."""

    census: Census | None
    void_note: str | None
    has_corner_gaps: bool


class Solved(NamedTuple):
    state: NDArray[np.uint8]
    report: bytes
    seen: Seen | None = None
    """Only after the block's first solve."""


@dataclass(frozen=True)
class Problem:
    """All that the blocks of a search share. Each worker gets it once."""

    chunks: Chunks
    dtype: np.dtype[Any]
    walls: Walls
    rules: Rules
    """The masks and the heights among them are stand-ins, of the shape `LIKE`."""
    heights: Heights | None
    query: FieldQuery
    labels: NDArray[np.float64] | None = None
    """For each source, what a raster of nearest sources holds."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "plan"}

    @cached_property
    def plan(self) -> _native.Plan:
        rules, query = self.rules, self.query.aligned()
        # Checking them again copies them, since what a pickle kept out of band may not be aligned.
        stand_ins = _layers.checked(
            LIKE, rules.rulebook, dict(rules.blocked), None, rules.elevation
        )
        like = _grid_of(np.ones(LIKE, self.dtype), (), stand_ins)
        return _native.Plan(
            like, self.chunks, rules.links, rules.ground, query.listed(), query.options
        )

    def grid(self, weights: Window, *others: Window) -> _native.Grid:
        """The plan has the rules that concern the whole raster."""
        blocked = {move: mask for (move, _), mask in zip(self.rules.blocked, others, strict=False)}
        elevation = None if self.heights is None else others[-1]
        rulebook = self.rules.rulebook.changed({"wrap": "none"})
        rules = _layers.checked(weights.shape, rulebook, blocked, None, elevation)
        if rules.elevation is not None and self.heights:
            rules = rules._replace(elevation=_heights.converted(rules.elevation, self.heights)[0])
        grid = _grid_of(weights, self.walls, rules)
        return grid.with_open_cells_at_one() if isinstance(self.walls, MaskWalls) else grid

    def block(self, index: int, last: Solved, *windows: Window) -> _native.Block:
        return _native.Block(self.plan, index, self.grid(*windows), last.state)


def _grid_of(weights: Window, walls: Walls, rules: Rules) -> _native.Grid:
    array, mask = _weights.read(weights)
    return _build.of_costs(array, mask, tuple(walls), rules, array.dtype.kind != "f")


def census(walls: Walls, has_nodata: bool, weights: Window) -> Census | None:
    missing = _build.ANY_NUMBER if has_nodata else int(np.ma.getmaskarray(weights).sum())
    return _grid_of(weights, walls, DEFAULT_RULES).census(missing)


def start(index: int, mail: bytes, problem: Problem, *windows: Window) -> Solved:
    grid, void_note = problem.grid(*windows), None
    if problem.heights:
        void_note = problem.heights.void_note(_heights.stored(windows[-1], grid.shape))
    has_gaps = problem.rules.rulebook.keywords()["corners"] == "one-open" and grid.has_corner_gaps()
    seen = Seen(grid.census(_build.ANY_NUMBER), void_note, has_gaps)
    return Solved(*_native.Block(problem.plan, index, grid, UNSOLVED).solve(mail), seen)


def resume(index: int, mail: bytes, problem: Problem, last: Solved, *windows: Window) -> Solved:
    return Solved(*problem.block(index, last, *windows).solve(mail))


def report(solved: Solved) -> tuple[bytes, Seen | None]:
    return solved.report, solved.seen


def costs(
    index: int, unreached: float, problem: Problem, last: Solved, *windows: Window
) -> NDArray[np.float64]:
    found = np.empty(problem.plan.shape_of(index))
    problem.block(index, last, *windows).write_costs(found)
    if unreached != np.inf:
        found[found == np.inf] = unreached
    return found


def costs_at(
    index: int, cells: Cells, problem: Problem, last: Solved, *windows: Window
) -> list[int | float | None]:
    return problem.block(index, last, *windows).costs_at(_weights.native(cells))


def traces(
    index: int, mail: bytes, problem: Problem, last: Solved, *windows: Window
) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    """The label of each cell's nearest source, and the code of its next step."""
    assert problem.labels is not None
    shape = problem.plan.shape_of(index)
    nearest, codes = np.empty(shape), np.empty(shape, np.float32)
    labels = _weights.native(problem.labels)
    problem.block(index, last, *windows).write_traces(mail, labels, nearest, codes)
    return nearest, codes


def steps(
    index: int, mail: bytes, problem: Problem, last: Solved, *windows: Window
) -> NDArray[np.int32]:
    found = problem.block(index, last, *windows).steps(mail)
    return found.reshape(*problem.plan.shape_of(index), 2)


def follow(row: int, col: int, steps: NDArray[np.int32]) -> list[tuple[int, int]]:
    """The steps from a cell of a block, up to a source or to the one that leaves the block."""
    taken = []
    while 0 <= row < steps.shape[0] and 0 <= col < steps.shape[1]:
        down, right = steps[row, col].tolist()
        if not (down or right):
            break
        taken.append((down, right))
        row, col = row + down, col + right
    return taken


def are_open(cells: Cells, problem: Problem, *windows: Window) -> NDArray[np.bool_]:
    """The cells are counted from the window's corner."""
    grid = problem.grid(*windows)
    return np.array([grid.get((row, col)) is not None for row, col in cells.tolist()])


def packed_walls(own: tuple[slice, ...], problem: Problem, *windows: Window) -> NDArray[np.uint8]:
    return np.packbits(_pickles.export(problem.grid(*windows), problem.dtype)[1][own])
