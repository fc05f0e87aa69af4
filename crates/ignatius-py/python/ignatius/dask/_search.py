"""One search by blocks: handing them out, and reading what it leaves on the workers."""

from __future__ import annotations

import queue
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from operator import itemgetter
from typing import Any

import dask.array as da
import numpy as np
from dask.core import literal
from numpy.typing import DTypeLike

from .. import _native
from . import _problem
from ._problem import Problem, Seen
from ._raster import Cells, by_block
from ._windows import Windows
from ._workers import Future, Graph, new_name

PATIENCE = 0.5
"""The seconds after which a wait ends, to look for new workers and, on Windows, for Ctrl-C."""


class Search:
    def __init__(self, windows: Windows, problem: Problem, is_traced: bool) -> None:
        self._windows, self._workers, self._problem = windows, windows.workers, problem
        self._schedule = _native.Schedule(problem.plan, is_traced)
        self._shared = self._workers.submit(literal(problem), name="problem")
        # Each block's last solve. Dropping the one before frees it, once the next has run.
        self._solved: dict[int, Future] = {}
        self._steps: dict[int, Future] = {}

    def run(self) -> Iterator[tuple[int, Seen | None]]:
        """Solves the lowest waiting blocks until none waits, and yields each when it is back."""
        out: dict[Future, int] = {}
        back: queue.SimpleQueue[Future] = queue.SimpleQueue()
        while True:
            # A report that is back may wake a lower block than any that waits, so it comes first.
            while (
                back.empty()
                and len(out) < self._workers.room()
                and (started := self._schedule.start())
            ):
                report = self._solve(*started)
                out[report] = started[0]
                report.add_done_callback(back.put)
            if not out:
                return
            reports = []
            with suppress(queue.Empty):
                reports.append(back.get(timeout=PATIENCE))
            reports += [back.get() for _ in range(back.qsize())]
            for report, (borders, seen) in zip(reports, self._workers.gather(reports), strict=True):
                self._schedule.finish(block := out.pop(report), borders)
                yield block, seen

    def costs(self, unreached: float) -> da.Array:
        name, graph = self._graph("costs", lambda block: partial(_problem.costs, block, unreached))
        return self._array(name, graph, np.float64, unreached)

    def traces(self) -> tuple[da.Array, da.Array]:
        """The labels of the nearest sources and the codes of the next steps, with NaN for none."""
        mail = self._schedule.take_mail
        both, shared = self._graph("traces", lambda at: partial(_problem.traces, at, mail(at)))
        places = [divmod(block, len(self._problem.chunks[1])) for block in self._solved]

        def part(at: int, name: str, dtype: DTypeLike) -> da.Array:
            picks = {(name, *place): (itemgetter(at), (both, *place)) for place in places}
            return self._array(name, shared | picks, dtype, np.nan)

        return part(0, new_name("nearest"), np.float64), part(1, new_name("direction"), np.float32)

    def costs_at(self, cells: Cells) -> list[int | float | None]:
        """Exact totals are ints, as in `Field.cost`."""
        groups = [
            (self._submit(partial(_problem.costs_at, block, cells[at]), block, "look"), at)
            for block, _, at in by_block(cells, self._problem.chunks)
            if block in self._solved
        ]
        found = np.full(len(cells), None)
        answers = self._workers.gather([future for future, _ in groups])
        for (_, at), costs in zip(groups, answers, strict=True):
            found[at] = costs
        return [*found]

    def route_to(self, goal: Cells) -> Cells:
        """The cells from the nearest source to a reached one, after a traced search."""
        stretches, shape = [goal[None]], [*map(sum, self._problem.chunks)]
        while True:
            end = stretches[-1][-1]
            [(block, corner, _)] = by_block(end[None], self._problem.chunks)
            if block not in self._steps:
                task = partial(_problem.steps, block, self._schedule.take_mail(block))
                self._steps[block] = self._submit(task, block, "steps")
            follow = partial(_problem.follow, *(end - corner).tolist())
            [steps] = self._workers.gather(
                [self._workers.submit(follow, self._steps[block], name="follow")]
            )
            if not steps:
                return np.concatenate(stretches)[::-1].copy()
            stretches.append((end + np.cumsum(steps, axis=0)) % shape)

    def _solve(self, block: int, mail: bytes) -> Future:
        """Starts a solve. Returns the future of its report, which alone comes to the client."""
        task = _problem.resume if block in self._solved else _problem.start
        self._solved[block] = self._submit(partial(task, block, mail), block, "solve")
        return self._workers.submit(_problem.report, self._solved[block], name="report")

    def _inputs(self, block: int) -> list[Future]:
        last = [self._solved[block]] if block in self._solved else []
        return [self._shared, *last, *self._windows.of(block)]

    def _submit(self, task: Callable[..., Any], block: int, name: str) -> Future:
        return self._workers.submit(task, *self._inputs(block), name=name)

    def _graph(self, prefix: str, task: Callable[[int], Any]) -> tuple[str, Graph]:
        """A name, and a graph that has a task of that name for each block that was solved."""
        name, graph = new_name(prefix), {}
        keys: dict[Future, Any] = {}
        for block in self._solved:
            inputs = self._inputs(block)
            for future in inputs:
                if future not in keys:
                    key, graph[key] = self._workers.node(future)
                    keys[future] = key
            place = divmod(block, len(self._problem.chunks[1]))
            graph[(name, *place)] = (task(block), *(keys[future] for future in inputs))
        return name, graph

    def _array(self, name: str, graph: Graph, dtype: DTypeLike, unreached: float) -> da.Array:
        heights, widths = self._problem.chunks
        for (i, height), (j, width) in product(enumerate(heights), enumerate(widths)):
            graph.setdefault((name, i, j), (partial(np.full, (height, width), unreached, dtype),))
        array = da.Array(graph, name, self._problem.chunks, meta=np.empty((0, 0), dtype))
        return array.rechunk(self._windows.given_chunks)  # type: ignore[no-any-return]
