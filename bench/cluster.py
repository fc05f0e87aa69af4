"""Fields on Dask: beside peers, beyond the workers' memory, and as predicted for 100 workers.

    pip install '.[dask,geo]' xarray-spatial; apt install grass-core
    python bench/cluster.py

The cluster is two worker processes of one thread on this machine. The large raster needs 6 GB of
scratch space. Every cell of every answer is checked.
"""

import argparse
import heapq
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import dask.array as da
import grass
import numpy as np
import rioxarray
from distributed import Client, Lock
from raster import CELL, check_field, make_terrain

import ignatius
import ignatius.dask
import ignatius.geo
from ignatius import _native, _rules
from ignatius._field import FieldQuery
from ignatius.dask._problem import Problem, Solved, resume, start

RULES: dict[str, Any] = {"moves": 8, "charge": "mean", "cell_size": CELL}
CHUNK = 1024
GLOBE = 16, 44
"""About the chunks of a global raster at 30 seconds of arc."""


@contextmanager
def two_workers(memory: str = "auto", threads: int = 1) -> Iterator[Client]:
    # GDAL would otherwise fill a twentieth of the machine's memory with tiles, in each worker.
    os.environ["GDAL_CACHEMAX"] = "16"
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with Client(n_workers=2, threads_per_worker=threads, memory_limit=memory, **place) as client:
        client.run(exec, "import ignatius.dask, ignatius.geo")
        yield client


def terrain(folder: Path, side: int) -> Path:
    path = folder / f"terrain-{side}.tif"
    if not path.exists():
        make_terrain(path.with_suffix(".new.tif"), side)
        path.with_suffix(".new.tif").rename(path)
    return path


def opened(path: Path) -> Any:
    raster: Any = rioxarray.open_rasterio(path, chunks={"x": CHUNK, "y": CHUNK}, lock=False)
    return raster.squeeze("band", drop=True)


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = call()
    return time.perf_counter() - start, answer


def spatial_field(raster: Any, source: tuple[int, int]) -> Any:
    from xrspatial import cost_distance  # type: ignore[import-untyped, import-not-found, unused-ignore]

    rows, cols = (da.arange(side, chunks=CHUNK) for side in raster.shape)
    sources = (rows[:, None] == source[0]) & (cols == source[1])
    return cost_distance(raster.copy(data=sources.astype("f4")), raster).values


def peers(args: argparse.Namespace, folder: Path) -> None:
    path, source = terrain(folder, args.side), (args.side // 2, args.side // 2)
    raster = opened(path)
    xy = float(raster.x[source[1]]), float(raster.y[source[0]])
    right = ignatius.field(raster, source, **RULES).costs
    print(f"| {args.side:,} x {args.side:,} | Seconds |\n|---|--:|")

    def row(title: str, seconds: float, costs: Any, tolerance: float = 0) -> None:
        np.testing.assert_allclose(np.where(costs >= 0, costs, np.inf), right, rtol=tolerance)
        print(f"| {title} | {seconds:.2f} |", flush=True)

    def best(call: Callable[[], Any]) -> tuple[float, Any]:
        return min((timed(call) for _ in range(2)), key=lambda run: run[0])

    def by_chunks() -> Any:
        return ignatius.dask.field(raster, source, progress=False, **RULES).compute()

    def on_map() -> Any:
        return ignatius.geo.field(raster, xy=xy, progress=False).compute().cost.values

    row("`ignatius.field`, in memory", *best(lambda: ignatius.field(raster, source, **RULES).costs))
    row("`ignatius.dask.field`, on threads", *best(by_chunks))
    with two_workers() as client:
        row("`ignatius.dask.field`, on two workers", *best(by_chunks))
        row("`ignatius.geo.field`, with nearest sources and directions", *best(on_map))
        if "xarray-spatial" in args.peers:
            # Each worker compiles it first.
            client.run(spatial_warm_up, raster[:9, :9].compute())
            row(
                "xarray-spatial, on two workers",
                *timed(partial(spatial_field, raster, source)),
                1e-6,
            )
    if "grass" in args.peers:
        command = "r.cost input=weights output=total start_coordinates={},{}".format(*xy)
        [seconds] = grass.run({"weights": path}, [command], {"total": folder / "grass.tif"})
        row(
            "GRASS `r.cost`, the module alone",
            seconds,
            opened(folder / "grass.tif").values * CELL,
            1e-9,
        )


def spatial_warm_up(raster: Any) -> None:
    import dask

    with dask.config.set(scheduler="synchronous"):
        spatial_field(raster.chunk(), (0, 0))


def large(args: argparse.Namespace, folder: Path) -> None:
    side, out = args.large_side, folder / "costs.tif"
    path, shares = terrain(folder, side), list[float]()
    with two_workers(args.memory) as client:
        raster, source = opened(path), (side // 2, side // 2)
        first = client.run(os.getpid)
        search, costs = timed(
            lambda: ignatius.dask.field(raster, source, progress=shares.append, **RULES)
        )
        costs = raster.copy(data=costs).rio.write_nodata(np.inf, encoded=False)
        writing, _ = timed(lambda: costs.rio.to_raster(out, tiled=True, lock=Lock("costs")))
        peak = max(
            client.run(lambda dask_worker: max(dask_worker.monitor.quantities["memory"])).values()
        )
        restarts = len({*client.run(os.getpid).values()} - {*first.values()})
    print(
        f"\n{side:,} x {side:,} ({raster.nbytes / 1e6:,.0f} MB) on two workers of {args.memory}: "
        f"{search:.1f} s to search and {writing:.1f} s to write; "
        f"{(len(shares) - 1) / raster.data.npartitions:.2f} solves a chunk; "
        f"a worker's peak was {peak / 1e6:.0f} MB, and {restarts} were restarted",
        flush=True,
    )
    check_field(path, out, side)


def overheads() -> tuple[float, float]:
    """The seconds of a solve with nothing to do: one after another, and with many waiting."""
    corridor, found = np.ones((61, 4)), []
    corridor[1::4, :-1] = corridor[3::4, 1:] = np.inf
    rough = da.random.default_rng(0).uniform(1, 9, (96, 96), chunks=8)
    for weights, threads in (da.from_array(corridor, (61, 1)), 1), (rough, 50):
        with two_workers(threads=threads):
            shares = list[float]()
            search = partial(ignatius.dask.field, weights, (0, 0), progress=shares.append)
            found.append(timed(search)[0] / (len(shares) - 1))
    return found[0], found[1]


def simulate(
    weights: Any, problem: Problem, workers: int, scale: float, latency: float, pace: float
) -> tuple[int, int, float, Any]:
    """Solves for real, on a clock that `workers` share. A solve takes `scale` times as long as it
    did, and `latency` more. The client takes `pace` for each.

    Returns the solves, the bytes to and from the client, the seconds and the costs.
    """
    plan, schedule = problem.plan, _native.Schedule(problem.plan, False)
    states: dict[int, Solved] = {}
    out: list[tuple[float, int]] = []
    idle, now, solves, carried = [0.0] * workers, 0.0, 0, 0

    def window(block: int) -> Any:
        rows, cols = plan.window(block)
        return weights[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1].copy()

    def has_room() -> bool:
        return not out or (now < out[0][0] and len(out) < 2 * workers)

    while True:
        while has_room() and (started := schedule.start()):
            (block, mail), part, began = started, window(started[0]), time.thread_time()
            if block in states:
                states[block] = resume(block, mail, problem, states[block], part)
            else:
                states[block] = start(block, mail, problem, part)
            now += pace
            end = max(now, heapq.heappop(idle)) + (time.thread_time() - began) * scale
            heapq.heappush(idle, end)
            heapq.heappush(out, (end + max(latency - pace, 0), block))
            solves, carried = solves + 1, carried + len(mail) + len(states[block].report)
        if not out:
            break
        end, block = heapq.heappop(out)
        now = max(now, end)
        schedule.finish(block, states[block].report)
    costs = np.full(weights.shape, np.inf)
    for block, state in states.items():
        part = np.empty(plan.shape_of(block))
        problem.block(block, state, window(block)).write_costs(part)
        top, left = np.multiply(divmod(block, len(problem.chunks[1])), part.shape)
        costs[top : top + len(part), left : left + len(part)] = part
    return solves, carried, now, costs


def predict(args: argparse.Namespace, folder: Path) -> None:
    """A model of the globe, whose chunks are smaller but as many."""
    latency, pace = overheads()
    print(f"\nA solve's round trip: {latency * 1e3:.0f} ms. Dask's share: {pace * 1e3:.0f} ms.\n")
    (rows, cols), scale = np.multiply(GLOBE, args.model_chunk).tolist(), CHUNK / args.model_chunk
    weights = opened(terrain(folder, cols))[(cols - rows) // 2 :][:rows].values
    rules = _rules.Rules(_native.Rulebook(RULES))
    print("| Sources | Chunk | Workers | Solves a chunk | Borders, MB | Seconds |")
    print("|--:|--:|--:|--:|--:|--:|")
    for count in 1, 200:
        sources = np.random.default_rng(0).integers(weights.shape, size=(count, 2))
        sources[0] = rows // 2, cols // 2
        right, query = (
            ignatius.field(weights, sources, **RULES).costs,
            FieldQuery(sources, None, {}),
        )
        for chunk, workers in (2 * CHUNK, 2), (CHUNK, 100), (2 * CHUNK, 100):
            side = int(chunk / scale)
            chunks = (side,) * (rows // side), (side,) * (cols // side)
            problem = Problem(chunks, weights.dtype, (), rules, None, query)
            solves, carried, seconds, costs = simulate(
                weights, problem, workers, scale**2, latency, pace
            )
            np.testing.assert_array_equal(costs, right)
            each, megabytes = solves * side**2 / weights.size, carried * scale / 1e6
            figures = f"{each:.1f} | {megabytes:.0f} | {seconds:.0f}"
            print(f"| {count} | {chunk:,} | {workers} | {figures} |", flush=True)


def main() -> None:
    parts = {"peers": peers, "large": large, "predict": predict}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=parts, default=[*parts])
    others = ["xarray-spatial", "grass"]
    parser.add_argument("--peers", nargs="*", choices=others, default=others)
    parser.add_argument("--side", type=int, default=4000, help="of the raster for the peers")
    parser.add_argument("--large-side", type=int, default=16000)
    parser.add_argument("--memory", default="450MB", help="of each worker, for the large raster")
    parser.add_argument(
        "--model-chunk", type=int, default=256, help="the side of a simulated chunk"
    )
    parser.add_argument("--folder", type=Path, help="keeps the rasters there for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.only:
            parts[name](args, args.folder or Path(scratch))


if __name__ == "__main__":
    main()
