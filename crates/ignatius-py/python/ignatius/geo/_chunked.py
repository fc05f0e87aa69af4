"""The searches of a `Terrain`, by blocks, for rasters that Dask has in chunks."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import pairwise
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._cells import Cell, CellLike
from .._field import FieldQuery
from .._ground import Ground
from ..dask._grid import ChunkedGrid, refuse_turns
from ..dask._raster import by_block
from ..dask._search import Search
from ._searcher import Cells, Path, Sets

ROUNDING = 1e-10
"""Sums along one route differ by less than this share, whichever cell they are split at."""
WALLS_KEPT = 16
"""The chunks whose walls stay on the client while places are snapped."""


class Chunked:
    """A `Searcher`. The blocks that one search reads stay on the workers for the next."""

    def __init__(self, grid: ChunkedGrid, ground: Ground) -> None:
        self._grid, self._plan, self._ground = grid, grid.problem.plan, ground
        self._walls_of = lru_cache(WALLS_KEPT)(grid.walls_of)
        self.wraps = self._plan.wraps()

    def have_open(self, places: list[Cells]) -> list[bool]:
        are_open = self._grid.are_open(np.concatenate(places))
        return [
            bool(part.any()) for part in np.split(are_open, np.cumsum([*map(len, places)]))[:-1]
        ]

    def nearest_open(self, points: NDArray[np.float64], cells: Cells, reach: float) -> Cells:
        def walls_round(*cell: int) -> tuple[Cell, NDArray[np.bool_]]:
            [(block, corner, _)] = by_block(np.array([cell]), self._grid.problem.chunks)
            return (int(corner[0]), int(corner[1])), self._walls_of(block)

        return _native.snap((self._plan, walls_round), self._ground, points, cells, reach)

    def move_between(self, start: Cell, end: Cell) -> Cell | None:
        found = self._plan.move_between(start, end)
        return found and found[0]

    def field(self, query: FieldQuery, labels: NDArray[np.float64]) -> tuple[Any, Any, Any]:
        refuse_turns("heading", query.options.get("heading"))
        search = self._grid.search(query, is_traced=True, labels=labels)
        return search.costs(np.nan), *search.traces()

    def check_routes(self) -> None:
        if self._grid.problem.rules.rulebook.keywords()["moves"] == "any":
            raise ValueError(
                'with moves="any", a chunked array gives fields but no routes; '
                "load it, as with .compute()"
            )

    def route(
        self, starts: Cells, stops: Cells, goals: Cells, heading: CellLike | None
    ) -> Path | None:
        refuse_turns("heading", heading)
        whole = None
        for first, last in pairwise([starts, *stops[:, None], goals]):
            leg = self._path(self._grid.search_to(first, [last], is_traced=True), last)
            if leg is None:
                return None
            whole = leg if whole is None else _joined(whole, leg)
        return whole

    def costs(self, sets: Sets) -> NDArray[np.float64]:
        is_towards, own, others, options = _from_smaller(sets)
        cells, firsts = np.concatenate(others), np.cumsum([0, *map(len, others[:-1])])
        lines = [
            _costs_at(self._grid.search_to(site, others, False, options), cells) for site in own
        ]
        costs = np.minimum.reduceat(np.array(lines, np.float64), firsts, axis=1)
        return np.ascontiguousarray(costs.T if is_towards else costs)

    def routes(self, sets: Sets, wanted: NDArray[np.bool_]) -> list[tuple[int, int, Path]]:
        is_towards, own, others, options = _from_smaller(sets)
        found = []
        for a, site in enumerate(own):
            if ends := np.flatnonzero(wanted[:, a] if is_towards else wanted[a]).tolist():
                search = self._grid.search_to(site, [others[b] for b in ends], True, options)
                for b in ends:
                    if path := self._path(search, others[b], is_towards):
                        found.append((b, a, path) if is_towards else (a, b, path))
        return found

    def corridor(
        self, starts: Cells, goals: Cells, share: float, margin: float
    ) -> tuple[Any, bool]:
        grid, limit = self._grid, None
        if margin < math.inf:
            least = min(_costs_at(grid.search_to(starts, [goals]), goals))
            limit = least * (1 + share) + margin if least < math.inf else 0
            limit *= 1 + ROUNDING * isinstance(least, float)
        outwards = grid.search(FieldQuery(starts, None, {"budget": limit}))
        # A charged start is paid once, at the source.
        rules = grid.problem.rules
        rules = rules._replace(rulebook=rules.rulebook.changed({"charge_start": False}))
        onwards = grid.search(
            FieldQuery(goals, None, {"budget": limit, "direction": "towards"}), rules=rules
        )
        costs = outwards.costs(np.nan) + onwards.costs(np.nan)
        has_route = min(_costs_at(outwards, goals)) < math.inf
        return costs if limit is None else da.where(costs <= limit, costs, np.nan), has_route

    def _path(self, search: Search, goals: Cells, is_towards: bool = False) -> Path | None:
        """In a search towards its sources, `goals` are starts, and the path has no times."""
        costs = _costs_at(search, goals)
        if (cost := min(costs)) == math.inf:
            return None
        cells = search.route_to(goals[costs.index(cost)])[:: -1 if is_towards else 1]
        kind = np.float64 if isinstance(cost, float) else np.int64 if cost < 1 << 63 else np.uint64
        ends = [*map(tuple, cells.tolist())]
        moves = filter(None, map(self._plan.move_between, ends, ends[1:]))
        length = math.fsum(length for _, length in moves)
        times = [] if is_towards else search.costs_at(cells)
        return Path(cost, length, cells, np.array(times, kind))


def _from_smaller(sets: Sets) -> tuple[bool, list[Cells], list[Cells], dict[str, Any]]:
    """Whether the goals are the smaller set; that set, the other, and the searches' options."""
    is_towards = len(sets.goals) < len(sets.starts)
    own, others = (sets.goals, sets.starts) if is_towards else (sets.starts, sets.goals)
    options = {"budget": sets.budget, "direction": "towards" if is_towards else "from"}
    return is_towards, own, others, options


def _joined(first: Path, second: Path) -> Path:
    """A charged start is paid once."""
    times = np.concatenate([first.times, first.times[-1] + (second.times[1:] - second.times[0])])
    cells = np.concatenate([first.cells, second.cells[1:]])
    return Path(times[-1].item(), first.length + second.length, cells, times)


def _costs_at(search: Search, cells: Cells) -> list[float]:
    return [math.inf if cost is None else cost for cost in search.costs_at(cells)]
