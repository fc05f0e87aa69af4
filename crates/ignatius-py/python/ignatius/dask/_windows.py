"""The blocks of some rasters with their rims, read by the workers when they are first needed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from dask.core import literal

from ._problem import Problem
from ._raster import Raster
from ._workers import Future, Graph, Loader, Workers, new_name


class Windows:
    def __init__(self, workers: Workers, rasters: list[Raster], problem: Problem) -> None:
        self.workers, self.given_chunks, plan = workers, rasters[0].given_chunks, problem.plan
        down, self._across = rasters[0].array.numblocks
        lines = (
            [plan.window(i * self._across)[0] for i in range(down)],
            [plan.window(j)[1] for j in range(self._across)],
        )
        self._names = [new_name("window") for _ in rasters]
        graph: Graph = {}
        persisted: Graph = {}
        for name, raster in zip(self._names, rasters, strict=True):
            graph |= raster.windows(name, lines)
            persisted |= workers.persisted(raster.array)
        self._loader = Loader(workers, graph, persisted)
        self._problem = workers.submit(literal(problem), name="problem")

    def of(self, block: int) -> list[Future]:
        """A window of each raster."""
        return self._loader.load([(name, *divmod(block, self._across)) for name in self._names])

    def ask(self, tasks: Mapping[int, Callable[..., Any]]) -> list[Any]:
        """What a function makes of the problem and the windows, for each of some blocks."""
        submit = partial(self.workers.submit, name="look")
        return self.workers.gather([submit(tasks[at], self._problem, *self.of(at)) for at in tasks])

    def close(self, is_done: bool) -> None:
        self.workers.close(is_done)
        del self._loader, self._problem
