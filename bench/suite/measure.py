"""Times the Python solvers, and prints the same five columns as the Rust benchmark's --tsv."""

import argparse
import gc
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import rasterio  # type: ignore[import-untyped]

import ignatius

from . import solvers
from .checks import WrongAnswer, check_field, check_route
from .solvers import Array, Cell, CellSize

REPEATS = 3
# A solver is not run again on the same input once it has used this many seconds.
PATIENCE = 0.25
# For a larger grid, a library's methods are ranked on one of this side.
TRIAL_SIDE = 1000
# These add in f32, so on float weights they can miss the cheapest route by a little.
SINGLE_PRECISION = ("pyastar2d", "dijkstra3d")

Times = dict[str, list[float]]


@dataclass
class Query:
    weights: Array
    ends: tuple[Cell, Cell]
    source: Cell
    least: float


def exported(
    bench: str, section: str, filters: list[str]
) -> Iterator[tuple[str, int, list[Query]]]:
    """The Rust benchmark's grids and queries, with their least four-move costs."""
    with tempfile.TemporaryDirectory() as folder:
        command = [bench, section, "--out", folder, *filters]
        listing = subprocess.check_output(command, text=True)
        lines = [line.split("\t") for line in listing.splitlines()]
        for (case, size), group in groupby(lines, lambda line: line[:2]):
            queries = []
            for _, _, file, *numbers, least in group:
                a, b, c, d, e, f = map(int, numbers)
                weights = np.load(Path(folder, file))
                queries.append(Query(weights, ((a, b), (c, d)), (e, f), float(least)))
            yield case, int(size), queries


def best_time(call: Callable[[], Any], check: Callable[[Any], None]) -> float:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < PATIENCE:
        gc.disable()
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
        gc.enable()
        check(answer)
        del answer
    return min(times)


def report(task: str, case: str, size: int, times: Times) -> None:
    for solver, seconds in times.items():
        print(task, case, size, solver, statistics.fmean(seconds), sep="\t", flush=True)


def time_route(library: str, method: str, query: Query) -> float | None:
    call = solvers.ROUTE_SOLVERS[library][method](query.weights)
    if call is None:
        return None
    rounds = library in SINGLE_PRECISION and query.weights.dtype.kind == "f"
    costs = solvers.floats(query.weights)
    check = partial(check_route, costs, query.ends, query.least, 1e-4 if rounds else 1e-11, None)
    return best_time(partial(call, *query.ends), check)


def rank(library: str, query: Query) -> list[str]:
    """The library's methods that can take this query and answer it rightly, the fastest first."""
    trials, faults = {}, []
    for method in solvers.ROUTE_SOLVERS[library]:
        try:
            if (seconds := time_route(library, method, query)) is not None:
                trials[method] = seconds
        except WrongAnswer as fault:
            faults.append(f"{method}: {fault}")
    if faults and not trials:
        raise WrongAnswer(f"{library} {'; '.join(faults)}")
    return sorted(trials, key=trials.__getitem__)


def time_routes(library: str, methods: list[str], queries: list[Query]) -> list[float]:
    """The times of the first method that answers every query rightly."""
    for method in methods:
        try:
            times = [time_route(library, method, query) for query in queries]
            return [seconds for seconds in times if seconds is not None]
        except WrongAnswer as fault:
            if method == methods[-1]:
                raise WrongAnswer(f"{library} {method}: {fault}") from None
            print(f"passed over {library} {method}: {fault}", file=sys.stderr)
    return []


def routes(args: argparse.Namespace, section: str) -> None:
    for case, size, queries in exported(args.bench, section, args.filters):
        trial = queries[len(queries) // 2]
        if section == "export" and size > TRIAL_SIDE:
            smaller = ["--family", case, "--size", str(TRIAL_SIDE), "--seeds", "1"]
            [(_, _, [trial])] = exported(args.bench, section, smaller)
        times = {}
        for library, methods in solvers.ROUTE_SOLVERS.items():
            ranking = rank(library, trial) if len(methods) > 1 else [*methods]
            if found := time_routes(library, ranking, queries):
                times[library] = found
        report("route", case, size, times)


def time_fields(weights: Array, source: Cell, cell_size: CellSize, times: Times) -> Array:
    """Time every solver against the field that Ignatius gives under that solver's rules."""
    field_solvers = solvers.field_solvers(weights, source, cell_size)
    mean: Array = field_solvers["ignatius"].call()
    for name, solver in field_solvers.items():
        right = mean
        if solver.other_rules:
            costs = solvers.floats(weights)
            right = ignatius.field(costs, [source], moves=8, **solver.other_rules).costs
        check = partial(check_field, right, solver)
        try:
            times[name].append(best_time(solver.call, check))
        except WrongAnswer as fault:
            raise WrongAnswer(f"{name} and ignatius disagree: {fault}") from None
    return mean


def fields(args: argparse.Namespace) -> None:
    for case, size, queries in exported(args.bench, "export", args.filters):
        times: Times = defaultdict(list)
        for query in queries:
            time_fields(query.weights, query.source, (1, 1), times)
        report("field", case, size, times)


def read_raster(path: Path, classes: dict[str, Any] | None) -> tuple[Array, CellSize]:
    # Without this setting, GDAL rounds the numbers of a text raster to f32.
    with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(path) as file:
        values, (width, height) = file.read(1, masked=True), file.res
    if classes is None:
        return values.astype(np.float64).filled(np.inf), (height, width)
    table = np.zeros(256, np.uint8)
    for value, cost in classes.items():
        table[int(value)] = 0 if cost == "wall" else cost
    return table[values.filled(0)], (height, width)


def rasters(args: argparse.Namespace) -> None:
    folder = args.data / "rasters"
    known = json.loads((folder / "expected.json").read_text("utf-8"))["rasters"]
    for name, facts in known.items():
        weights, cell_size = read_raster(folder / name, facts.get("costs"))
        source, size = tuple(facts["source"]), max(weights.shape)
        times: Times = defaultdict(list)
        field = time_fields(weights, source, cell_size, times)
        if not math.isclose(field[np.isfinite(field)].sum(), facts["sum"], rel_tol=1e-9):
            raise WrongAnswer(f"the field of {name} does not have the expected sum")
        report("field", name, size, times)

        rules = {"moves": 8, "charge": "mean", "cell_size": cell_size}
        calls = {
            "ignatius": solvers.ignatius_route(weights, **rules),
            "scikit-image": solvers.skimage_route(weights, cell_size),
        }
        times, costs = defaultdict(list), solvers.floats(weights)
        for probe in facts["probes"][::2]:
            ends = source, tuple(probe["cell"])
            check = partial(check_route, costs, ends, probe["cost"], 1e-9, cell_size)
            for solver, call in calls.items():
                times[solver].append(best_time(partial(call, *ends), check))
        report("route", name, size, times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Other options, such as --family and --size, go to the Rust benchmark's export.",
        allow_abbrev=False,
    )
    sections: dict[str, Callable[[argparse.Namespace], None]] = {
        "routes": partial(routes, section="export"),
        "fields": fields,
        "rasters": rasters,
        "movingai": partial(routes, section="export-movingai"),
    }
    parser.add_argument("section", choices=sections)
    parser.add_argument("--bench", default="target/release/ignatius-bench", help="its binary")
    parser.add_argument("--data", type=Path, help="the folder of public data")
    args, filters = parser.parse_known_args()
    args.filters = [*filters, *(["--data", args.data] if args.data else [])]
    if args.section == "rasters" and not args.data:
        parser.error("rasters needs --data")
    sections[args.section](args)


if __name__ == "__main__":
    main()
