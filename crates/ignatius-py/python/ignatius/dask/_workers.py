"""Runs tasks where Dask is set to: on a client's workers, or on this process's threads.

Which block comes next depends on the last one's result, so no one graph can hold a search. Tasks
are started as they become known. A result is kept for as long as its future is.
"""

from __future__ import annotations

import math
import time
import uuid
import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import Future as LocalFuture
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import dask
import dask.array as da
from dask.base import get_scheduler
from dask.core import get_dependencies, literal
from dask.highlevelgraph import HighLevelGraph
from dask.local import get_sync
from dask.system import CPU_COUNT

Future: TypeAlias = Any
"""One of `distributed`, or of the standard library."""
Key: TypeAlias = Any
Graph: TypeAlias = dict[Key, Any]


def new_name(prefix: str) -> str:
    return f"ignatius-{prefix}-{uuid.uuid4().hex}"


class Threads:
    """As many as Dask's threaded scheduler has, or none beside the caller's for the synchronous."""

    def __init__(self, is_synchronous: bool) -> None:
        self._count: int = 1 if is_synchronous else dask.config.get("num_workers", 0) or CPU_COUNT
        self._pool = None if is_synchronous else ThreadPoolExecutor(self._count, "ignatius")

    def room(self) -> int:
        """The blocks to have out at once."""
        return self._count

    def submit(self, function: Callable[..., Any], *inputs: Future, name: str) -> Future:
        def call() -> Any:
            # Inputs were submitted first, so they are running or done.
            return function(*(future.result() for future in inputs))

        if self._pool:
            return self._pool.submit(call)
        done: LocalFuture[Any] = LocalFuture()
        done.set_result(call())
        return done

    def evaluate(self, tasks: Graph, inputs: Graph, wanted: list[Key]) -> list[Future]:
        """Each of `tasks` comes after those that it needs, unless they are futures in `inputs`."""
        futures = dict(inputs)
        for key, task in tasks.items():
            graph = {need: (futures[need].result,) for need in get_dependencies(futures, task=task)}
            futures[key] = self.submit(_evaluator(graph | {key: task}, key), name="")
        return [futures[key] for key in wanted]

    def gather(self, futures: list[Future]) -> list[Any]:
        return [future.result() for future in futures]

    def node(self, future: Future) -> tuple[Key, Any]:
        """A key and a task that put a result into a graph."""
        return new_name("block"), (literal(future.result()),)

    def persisted(self, array: da.Array) -> Graph:
        return {}

    def close(self, is_done: bool) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _evaluator(graph: Graph, key: Key) -> Callable[[], Any]:
    return lambda: dask.core.get(graph, [key])[0]


class Cluster:
    """The same, on a `distributed.Client`."""

    RECOUNT_AFTER = 2.0
    """Workers come and go."""

    def __init__(self, client: Any) -> None:
        self._client, self._threads, self._counted_at = client, 0, -math.inf
        self._own: weakref.WeakSet[Future] = weakref.WeakSet()

    def room(self) -> int:
        if time.monotonic() > self._counted_at + self.RECOUNT_AFTER:
            self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        # A report's way to the client and back takes about as long as a solve.
        return 2 * max(self._threads, 1)

    def submit(self, function: Callable[..., Any], *inputs: Future, name: str) -> Future:
        future = self._client.submit(function, *inputs, key=new_name(name))
        self._own.add(future)
        return future

    def evaluate(self, tasks: Graph, inputs: Graph, wanted: list[Key]) -> list[Future]:
        # Dask would hash a plain dict, with any arrays in it, and fail on what it cannot hash.
        graph = HighLevelGraph.from_collections(new_name("read"), tasks | inputs)
        futures: list[Future] = self._client.get(graph, wanted, sync=False)
        self._own.update(futures)
        return futures

    def gather(self, futures: list[Future]) -> list[Any]:
        return list(self._client.gather(futures))

    def node(self, future: Future) -> tuple[Key, Any]:
        return future.key, future

    def persisted(self, array: da.Array) -> Graph:
        from distributed import futures_of

        return {future.key: future for future in futures_of(array)}

    def close(self, is_done: bool) -> None:
        # A traceback would keep them, and a notebook keeps its last traceback.
        for future in [] if is_done else list(self._own):
            future.release()


Workers: TypeAlias = Threads | Cluster


def present_workers() -> Workers:
    scheduler = get_scheduler()
    client = getattr(scheduler, "__self__", None)
    return Cluster(client) if hasattr(client, "nthreads") else Threads(scheduler is get_sync)


class Loader:
    """Computes parts of a graph when they are first asked for, and none twice.

    A node that several others need is kept until the last of them has started. So a chunk is read
    once for all the windows that it lies in, and a maximum of the whole raster is found once.
    """

    def __init__(self, workers: Workers, graph: Graph, persisted: Graph) -> None:
        self._workers, self._graph, self._held = workers, graph | persisted, dict(persisted)
        self._needs = {
            key: get_dependencies(self._graph, key) for key in graph if key not in persisted
        }
        self._users = dict.fromkeys(self._graph, 0)
        for needs in self._needs.values():
            for need in needs:
                self._users[need] += 1

    def load(self, keys: list[Key]) -> list[Future]:
        """The futures of nodes that no others need. These are kept."""
        if tasks := self._missing(keys):
            inputs = {}
            for need in (need for key in tasks for need in self._needs[key]):
                self._users[need] -= 1
                if need in self._held:
                    inputs[need] = self._held[need] if self._users[need] else self._held.pop(need)
            kept = [key for key in tasks if self._users[key] or key in keys]
            self._held.update(zip(kept, self._workers.evaluate(tasks, inputs, kept), strict=True))
        return [self._held[key] for key in keys]

    def _missing(self, keys: Iterable[Key]) -> Graph:
        """The tasks still to start, each after those that it needs."""
        tasks: Graph = {}
        stack = [(key, False) for key in keys]
        while stack:
            key, has_needs = stack.pop()
            if has_needs:
                tasks[key] = self._graph[key]
            elif key not in tasks and key not in self._held:
                stack += [(key, True), *((need, False) for need in self._needs[key])]
        return tasks
