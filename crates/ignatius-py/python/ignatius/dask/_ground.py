"""Chunked rasters with their rules, and the workers that hold them while a query lasts."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _layers, _weights
from .._cells import Cell
from .._field import FieldQuery
from .._rules import Rules
from . import _problem
from ._problem import LIKE, Problem
from ._progress import Progress, ProgressLike
from ._raster import Cells, Raster, by_block
from ._search import Search
from ._windows import Windows
from ._workers import present_workers

NO_SOURCES = FieldQuery(np.empty((0, 2), np.int64), None, None, "from")
SAMPLE_SIDE = 256
"""Of the square in the middle by which the heights' unit is checked."""


class Ground:
    """Use it in a `with` statement. What no result needs is freed at the end of that."""

    def __init__(
        self,
        weights: Any,
        rules: Rules,
        wall: Any,
        blocked: Any,
        links: Any,
        wrap: Any,
        elevation: Any,
        walk: Any,
        max_slope: Any,
        globe: tuple[list[float], float] | None,
        progress: ProgressLike,
    ) -> None:
        """The arguments are those of a `Grid`, with the plain rules already checked."""
        has_lead = _arrays.is_chunked(elevation) and not _arrays.is_chunked(weights)
        lead = Raster.of(elevation, "elevation").chunks if has_lead else None
        first = Raster.of(weights, "weights", lead)
        self.shape: Cell = first.array.shape
        rasters = [first]

        def stand_in(value: Any, name: str, least_nodata: float = 0) -> NDArray[Any]:
            rasters.append(Raster.of(value, name, first.chunks, least_nodata))
            return np.zeros(LIKE, rasters[-1].array.dtype)

        if isinstance(blocked, Mapping):
            blocked = {move: stand_in(mask, f"blocked[{move}]") for move, mask in blocked.items()}
        if elevation is not None:
            elevation = stand_in(elevation, "elevation", -math.inf)
        self._heights = None if elevation is None else rasters[-1]
        no_links = None if links is None else ()
        layers = _layers.checked(LIKE, blocked, no_links, wrap, elevation, walk, max_slope, globe)
        if layers and links is not None:
            layers = layers._replace(links=_layers.checked_links(links, self.shape))
        dtype = _weights.read(np.ones(LIKE, first.array.dtype))[0].dtype
        walls = _weights.walls(wall, dtype)
        self.problem = Problem(first.chunks, dtype, walls, (*rules[:6], layers), NO_SOURCES)
        self._progress = Progress(progress, first.array.npartitions)
        self._windows = Windows(present_workers(), rasters, self.problem)

    def __enter__(self) -> Ground:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        at: TracebackType | None,
    ) -> None:
        self._windows.close(is_done=kind is None)
        self._progress.close(is_done=kind is None)

    def check_steepness(self, remedy: str) -> None:
        layers, width = self.problem.rules[6], self.problem.rules[3][1]
        if layers and self._heights and width < _layers.PLAINLY_WIDE:
            top, left = (max(side - SAMPLE_SIDE, 0) // 2 for side in self.shape)
            middle = self._heights.array[top : top + SAMPLE_SIDE, left : left + SAMPLE_SIDE]
            sample = _arrays.without(middle.compute(), self._heights.nodata)
            _layers.check_steepness(_layers.checked(sample.shape, elevation=sample), width, remedy)

    def search(self, query: FieldQuery, is_traced: bool = False, **changes: Any) -> Search:
        """A finished search. `changes` are to the rest of the `Problem`."""
        problem = replace(self.problem, query=query, **changes)
        search = Search(self._windows, problem, is_traced)
        for block in search.run():
            self._progress.solved(block)
        return search

    def search_to(self, sources: Cells, sites: list[Cells], is_traced: bool = False) -> Search:
        """A search that is final on a cheapest cell of each site, and goes little further.

        The first costs found on the sites bound the least ones, so they make a second's budget.
        """
        query = NO_SOURCES._replace(sources=sources)
        cells, owners = np.concatenate(sites), np.repeat(range(len(sites)), [*map(len, sites)])
        is_open = self.are_open(cells)
        cells, owners = cells[is_open], owners[is_open]
        groups = {block: positions for block, _, positions in by_block(cells, self.problem.chunks)}
        bounds = dict.fromkeys(owners.tolist(), math.inf)
        first = Search(self._windows, replace(self.problem, query=query), is_traced)
        for block in first.run():
            self._progress.solved(block)
            if block in groups:
                found = first.costs_at(cells[groups[block]])
                for owner, cost in zip(owners[groups[block]].tolist(), found, strict=True):
                    bounds[owner] = min(bounds[owner], math.inf if cost is None else cost)
            if (budget := max(bounds.values(), default=0)) < math.inf:
                break
        else:
            return first
        del first
        return self.search(query._replace(budget=budget), is_traced)

    def are_open(self, cells: Cells) -> NDArray[np.bool_]:
        groups, found = [*by_block(cells, self.problem.chunks)], np.zeros(len(cells), np.bool_)
        tasks = {
            block: partial(_problem.are_open, cells[at] - corner + self.problem.plan.rim(block))
            for block, corner, at in groups
        }
        for (_, _, at), answer in zip(groups, self._windows.ask(tasks), strict=True):
            found[at] = answer
        return found

    def walls_of(self, block: int) -> NDArray[np.bool_]:
        """They come to the client at one bit a cell."""
        shape, rim = self.problem.plan.shape_of(block), self.problem.plan.rim(block)
        own = tuple(slice(start, start + side) for start, side in zip(rim, shape, strict=True))
        [bits] = self._windows.ask({block: partial(_problem.packed_walls, own)})
        return np.unpackbits(bits, count=shape[0] * shape[1]).reshape(shape).view(np.bool_)
