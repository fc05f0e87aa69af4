"""A field that is repaired after each edit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _cells, _edits, _labels, _layers, _native, _queries
from ._cells import CellsLike
from ._checks import Number, Numbers
from ._edits import Selection
from ._field import Field, FieldQuery
from ._keywords import Links, Pairs
from ._labels import Labels
from ._locks import EditLock
from ._rules import Rules
from ._weights import NewWeights


class LiveField(Field):
    """A `Field` with a copy of its grid, which stays true as that copy and its sources change.

    `live[cell] = weight` edits the copy, with any subscript that a `Grid` takes, and repairs the
    field. It then has the very costs, steps and routes of a new one. Arrays that were read before
    stay as they were. An edit that is refused, or stopped by Ctrl-C, changes nothing. It pickles.

    >>> import ignatius
    >>> live = ignatius.Grid([[1, 1, 1], [1, 1, 1]]).live_field((0, 0))
    >>> live[0, 1] = None
    >>> live.cost((0, 2))
    4
    >>> live.set_sources((1, 2))
    >>> live.cost((0, 2))
    1
    """

    # Without this, Python would try to iterate by calling live[0].
    __iter__: ClassVar[None] = None

    _labels: Labels = None
    _ceiling: int | None
    _field_queries: dict[int, FieldQuery]
    _lock: EditLock
    """Keeps edits out while an array is written.

    Ctrl-C or a fork can come just after an edit is made. So the arrays are forgotten before it.
    """

    def __init__(self) -> None:
        raise TypeError("a LiveField comes from Grid.live_field")

    @property
    def _query(self) -> FieldQuery:  # type: ignore[override]
        return self._field_queries[self._native.source_changes()]

    def set_sources(
        self, sources: CellsLike | None, *, start_values: Number | Numbers | None = None
    ) -> None:
        """Replaces the sources and their start values, and repairs the field."""
        with self._lock.held:
            options = self._query.options
            query = _queries.field_query(self._shape, sources, start_values, options, self._labels)
            # The native field counts its changes of sources, and so says which of these holds.
            count = self._native.source_changes()
            self._field_queries, self._arrays = {count: self._query, count + 1: query}, {}
            self._native.set_sources(*query.listed())

    def add_links(self, links: Links) -> None:
        """Adds links as a `Grid` does, and repairs the field once."""
        checked = _layers.checked_links(links, self._shape)
        with self._lock.held:
            self._arrays = {}
            self._native.add_links(checked)

    def remove_links(self, pairs: Pairs) -> int:
        """Removes links as a `Grid` does, repairs the field once, and counts them."""
        ends = _cells.pairs(pairs, self._shape)
        with self._lock.held:
            self._arrays = {}
            return self._native.remove_links(ends)

    @overload
    def __getitem__(self, key: tuple[int, int] | tuple[int, int, int]) -> int | float | None: ...
    @overload
    def __getitem__(self, key: Selection) -> Any: ...
    def __getitem__(self, key: Selection) -> Any:
        """The weights as they are now, as a `Grid` gives them."""
        key = _labels.paired(key, self._labels, "the mask")
        with self._lock.held:
            return _edits.read(self._native, key, self._shape, self._dtype, self._walls)

    def __setitem__(self, key: Selection, weights: NewWeights) -> None:
        """Changes weights as in a `Grid`, and repairs the field once."""
        cells, held = _edits.edit(key, weights, self._shape, self._dtype, self._walls, self._labels)
        with self._lock.held:
            self._arrays = {}
            if _edits.outgrows(held, self._ceiling):
                grid = _edits.widened(self._native.grid(), self._dtype, self._walls, self._rules)
                query = self._query
                field = _live(grid, query)
                field.set_many(cells, held)
                self._native, self._field_queries, self._ceiling = field, {0: query}, None
            else:
                self._native.set_many(cells, held)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock.held:
            return dict(super().__getstate__(), labels=self._labels)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._labels = state.get("labels")

    def _search(
        self,
        grid: _native.Grid,
        dtype: np.dtype[Any],
        rules: Rules,
        query: FieldQuery,
        threads: int | None = None,
    ) -> None:
        self._native, self._ceiling, self._lock = (
            _live(grid, query),
            grid.ceiling,
            EditLock(),
        )
        self._shape, self._dtype, self._rules = grid.shape, dtype, rules
        self._field_queries, self._arrays = {0: query}, {}

    def _kept(self, name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        with self._lock.held:
            return super()._kept(name, make)


def _live(grid: _native.Grid, query: FieldQuery) -> _native.Field:
    return _native.Field.live_from_sources(grid, *query.listed(), query.options)


def live_field(
    grid: _native.Grid,
    dtype: np.dtype[Any],
    rules: Rules,
    walls: tuple[float, ...],
    labels: Labels,
    query: FieldQuery,
) -> LiveField:
    """`dtype`, `rules`, `walls` and `labels` are those that the grid was made with."""
    live = LiveField.__new__(LiveField)
    live._walls, live._labels = walls, labels
    live._search(grid, dtype, rules, query)
    return live
