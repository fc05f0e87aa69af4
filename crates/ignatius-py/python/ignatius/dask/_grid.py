"""Chunked rasters with their rules, and the workers that hold them while a query lasts."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _heights, _labels, _layers, _native, _weights
from .._cells import Cell
from .._field import FieldQuery
from .._ground import Ground, Heights
from .._notes import warn
from .._weights import MaskWalls
from . import _problem
from ._problem import LIKE, Problem, Seen
from ._progress import Progress, ProgressLike
from ._raster import Cells, Raster, by_block
from ._search import Search
from ._windows import Windows
from ._workers import present_workers

NO_SOURCES = FieldQuery(np.empty((0, 2), np.int64), None, {})
SAMPLE_SIDE = 256
"""Of the square in the middle by which the heights' unit is checked."""


class ChunkedGrid:
    """Use it in a `with` statement. What no result needs is freed at the end of that."""

    def __init__(
        self,
        weights: Any,
        rulebook: _native.Rulebook,
        progress: ProgressLike,
        wall: Any = None,
        blocked: Any = None,
        links: Any = None,
        elevation: Any = None,
        keep_voids: bool = False,
        ground: Ground | None = None,
        heights: Heights | None = None,
    ) -> None:
        """A georeferenced raster has a `ground`, and `heights` for its elevation."""
        settings = rulebook.keywords()
        for name in "turn_cost", "max_turn":
            refuse_turns(name, settings[name])
        labels = _labels.of(weights)
        blocked = _labels.paired_masks(blocked, labels)
        elevation = _labels.paired(elevation, labels, "elevation")
        has_lead = _arrays.is_chunked(elevation) and not _arrays.is_chunked(weights)
        lead = Raster.of(elevation, "elevation").chunks if has_lead else None
        first = Raster.of(weights, "weights", lead)
        self.shape: Cell = first.array.shape
        rasters = [first]

        def stand_in(value: Any, name: str, are_heights: bool = False) -> NDArray[Any]:
            rasters.append(Raster.of(value, name, first.chunks, are_heights))
            return np.zeros(LIKE, rasters[-1].dtype)

        if isinstance(blocked, Mapping):
            blocked = {move: stand_in(mask, f"blocked[{move}]") for move, mask in blocked.items()}
        slopes = None if elevation is None else stand_in(elevation, "elevation", True)
        rules = _layers.checked(LIKE, rulebook, blocked, None, slopes, ground)
        if links is not None:
            rules = rules._replace(links=_layers.checked_links(links, self.shape))
        if elevation is not None:
            measured = ground or _layers.plain_ground(rulebook)
            heights = heights or _heights.model(elevation, measured, keep_voids)
            measured.check_steepness(partial(_middle, rasters[-1], heights))
        dtype, named = _weights.read(np.ones(LIKE, first.dtype))[0].dtype, _weights.named(wall)
        walls = _weights.walls(named, dtype)
        census = partial(_problem.census, walls, hasattr(weights, "attrs"))
        self._is_mask = partial(_is_mask, first, census, named)
        if 1 in walls and self._is_mask():
            walls = MaskWalls(walls)
        self._is_in_doubt = named is None
        self.has_corner_gaps = self._has_voids = False
        self.problem = Problem(first.chunks, dtype, walls, rules, heights, NO_SOURCES)
        self._progress = Progress(progress, first.array.npartitions)
        self._windows = Windows(present_workers(), rasters, self.problem)

    def __enter__(self) -> ChunkedGrid:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        at: TracebackType | None,
    ) -> None:
        self._windows.close(is_done=kind is None)
        self._progress.close(is_done=kind is None)

    def _run(self, search: Search) -> Iterator[int]:
        for block, seen in search.run():
            self._progress.solved(block)
            if seen:
                self._heed(seen)
            yield block

    def _heed(self, seen: Seen) -> None:
        self.has_corner_gaps |= seen.has_corner_gaps
        if seen.void_note and not self._has_voids:
            self._has_voids = True
            warn(seen.void_note)
        # Reading the whole raster is put off until a block has zeros and looks like a mask.
        if self._is_in_doubt and (seen.census is None or seen.census[0]):
            self._is_in_doubt = False
            if seen.census:
                self._is_mask()

    def search(self, query: FieldQuery, is_traced: bool = False, **changes: Any) -> Search:
        """A finished search. `changes` are to the rest of the `Problem`."""
        problem = replace(self.problem, query=query, **changes)
        search = Search(self._windows, problem, is_traced)
        for _ in self._run(search):
            pass
        return search

    def search_to(
        self,
        sources: Cells,
        sites: list[Cells],
        is_traced: bool = False,
        options: Mapping[str, Any] | None = None,
    ) -> Search:
        """A search that is final on a cheapest cell of each site, and goes little further.

        The first costs found on the sites bound the least ones, so they make a second's budget.
        """
        query = NO_SOURCES._replace(sources=sources, options={**(options or {})})
        cells, owners = np.concatenate(sites), np.repeat(range(len(sites)), [*map(len, sites)])
        is_open = self.are_open(cells)
        cells, owners = cells[is_open], owners[is_open]
        groups = {block: positions for block, _, positions in by_block(cells, self.problem.chunks)}
        bounds = dict.fromkeys(owners.tolist(), math.inf)
        first = Search(self._windows, replace(self.problem, query=query), is_traced)
        for block in self._run(first):
            if block in groups:
                found = first.costs_at(cells[groups[block]])
                for owner, cost in zip(owners[groups[block]].tolist(), found, strict=True):
                    bounds[owner] = min(bounds[owner], math.inf if cost is None else cost)
            if (budget := max(bounds.values(), default=0)) < math.inf:
                break
        else:
            return first
        del first
        return self.search(query.within(budget), is_traced)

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


def refuse_turns(name: str, value: Any) -> None:
    """Refuses a keyword that concerns turns, unless it is None."""
    if value is not None:
        raise ValueError(f"{name} cannot be used on a chunked array; load it, as with .compute()")


def _middle(elevation: Raster, heights: Heights) -> NDArray[np.float64]:
    top, left = (max(side - SAMPLE_SIDE, 0) // 2 for side in elevation.array.shape)
    middle = elevation.array[top : top + SAMPLE_SIDE, left : left + SAMPLE_SIDE].compute()
    stored = _heights.stored(elevation.packing.unpack(middle), middle.shape)
    return _heights.sample(_heights.converted(stored, heights)[0])


def _is_mask(weights: Raster, census: Callable[..., Any], named: list[float] | None) -> bool:
    """As `_build.is_mask`. Most rasters show another weight in their first chunk."""
    for first in 1, None:
        if None in (parts := weights.of_each_chunk(census, first)):
            return False
    return _native.zeros_cost_one(parts, named)
