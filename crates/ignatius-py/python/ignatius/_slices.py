"""A search for a route that is spread over frames."""

from __future__ import annotations

from typing import NoReturn

from . import _checks, _native
from ._route import Route, wrap_route

MOST_WORK = (1 << 63) - 1


class RouteSearch:
    """A search that does only so much work at a time, and finds the route that `Grid.route` would.

    It sees the edits of its grid between slices, and mends itself or starts again. It serves one
    thread at a time, and does not pickle.

    >>> import ignatius
    >>> search = ignatius.Grid([[1, 2, 3]]).begin_route((0, 0), (0, 2))
    >>> while not search.advance(10_000):
    ...     pass
    >>> search.route.cost
    5
    """

    _native: _native.RouteSearch

    def __init__(self) -> None:
        raise TypeError("a RouteSearch comes from Grid.begin_route")

    def advance(self, work: int) -> bool:
        """Searches on, and tells whether `route` is ready, and true of the grid as it is now.

        `work` is counted, not timed, so a replay takes the same slices. A unit takes one to three
        nanoseconds. A slice ends with the visit of a tile that uses its work up.
        """
        units = _checks.integer(work, "work")
        if units < 0:
            raise ValueError(f"work must be zero or more, not {units}")
        return self._native.advance(min(units, MOST_WORK))

    @property
    def route(self) -> Route | None:
        """The route, or None if there is none. Raises RuntimeError until `advance` returns True."""
        if not self._native.is_finished():
            raise RuntimeError("the search is not finished: call advance until it returns True")
        return wrap_route(self._native.route())

    @property
    def work(self) -> int:
        """The work done so far."""
        return self._native.work()

    @property
    def restarts(self) -> int:
        """How often edits have made it start again."""
        return self._native.restarts()

    def __repr__(self) -> str:
        state = "finished" if self._native.is_finished() else "unfinished"
        return f"<RouteSearch, {state} after {self.work} units of work>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a RouteSearch cannot be pickled; pickle its route, or its grid and ends")


def wrap_search(begun: _native.RouteSearch) -> RouteSearch:
    search = RouteSearch.__new__(RouteSearch)
    search._native = begun
    return search
