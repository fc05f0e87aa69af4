"""Times the Python package against another version of it, and prints Markdown tables.

    python bench/versions.py OLD/bin/python [--data FOLDER]

Each job runs in a process of its own, by turns, and the best of the passes counts. The versions
must give the same answers. Large fields are timed from the array of weights to the array of costs.
With `--data`, each Moving AI scenario is a first call: a new grid and one route.
"""

import argparse
import hashlib
import inspect
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import ignatius

SCENARIOS = 60
REPEATS = 3
"""A virtual machine can take longer to touch new memory than to search. Later runs reuse it."""


class Outcome(NamedTuple):
    seconds: float
    peak_memory: float
    answer: str


def field(family: str, side: int, threads: int) -> tuple[float, str]:
    if family == "noise":
        weights = np.random.default_rng(1026).uniform(1, 9, (side, side))
    else:
        rows, cols = np.ogrid[:side, :side]
        weights = np.sin(rows / 17) * np.cos(cols / 23)
        weights += np.sin(rows / 41 + 1)
        weights += np.sin(cols / 13 + 2) + 4
    has_threads = "threads" in inspect.signature(ignatius.field).parameters
    options: dict[str, Any] = {"threads": threads} if has_threads else {}
    source, times = (side // 2, side // 2), []
    for _ in range(REPEATS):
        began = time.perf_counter()
        costs = ignatius.field(weights, source, moves=8, charge="mean", **options).costs
        times.append(time.perf_counter() - began)
        answer = hashlib.sha256(costs.data).hexdigest()
        del costs
    return min(times), answer


def first_calls(path: str) -> tuple[float, str]:
    lines = Path(path).read_text().splitlines()[4:]
    is_open = np.array([[mark in ".GS" for mark in line] for line in lines])
    scenarios = [line.split() for line in Path(f"{path}.scen").read_text().splitlines()[1:] if line]
    total = 0.0
    for *_, x0, y0, x1, y1, length in scenarios[:: max(len(scenarios) // SCENARIOS, 1)]:
        began = time.perf_counter()
        grid = ignatius.Grid(is_open, moves=8, corners="forbid")
        route = grid.route((int(y0), int(x0)), (int(y1), int(x1)))
        total += time.perf_counter() - began
        if route is None or abs(route.cost - float(length)) > 1e-5 * float(length) + 0.01:
            sys.exit(f"{path}: {route} for a published length of {length}")
    return total, "as published"


def run_job(name: str, *arguments: Any) -> None:
    seconds, answer = field(*arguments) if name == "field" else first_calls(*arguments)
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, answer]))


def best_of(runs: list[tuple[str, list[Any]]], passes: int) -> list[Outcome]:
    """For each Python and its job, the quickest outcome."""
    found: list[list[Outcome]] = [[] for _ in runs]
    for _ in range(passes):
        for outcomes, (python, job) in zip(found, runs, strict=True):
            printed = subprocess.check_output([python, __file__, "--job", json.dumps(job)])
            outcomes.append(Outcome(*json.loads(printed)))
    if len({outcome.answer for outcomes in found for outcome in outcomes}) != 1:
        sys.exit(f"the answers differ: {runs}")
    return [min(outcomes) for outcomes in found]


def print_fields(old: str, sides: list[int], passes: int) -> None:
    cores = os.cpu_count() or 1
    print(f"| Field | Old, ns a cell | Gain on one thread | On {cores} | Peak memory |")
    print("|---|--:|--:|--:|--:|")
    for side in sides:
        for family in "terrain", "noise":
            sides_of_race = (old, 1), (sys.executable, 1), (sys.executable, cores)
            runs = [(python, ["field", family, side, most]) for python, most in sides_of_race]
            before, one, every = best_of(runs, passes)
            gains = " | ".join(f"{before.seconds / new.seconds:.2f}x" for new in (one, every))
            memory = every.peak_memory / before.peak_memory
            each = before.seconds * 1e9 / side**2
            print(f"| {family}, {side:,} | {each:.1f} | {gains} | {memory:.2f}x |", flush=True)


def print_first_calls(old: str, data: Path, passes: int) -> None:
    print("\n| A new grid and one route | Gain |\n|---|--:|")
    for path in sorted(data.glob("movingai/*.map")):
        job = ["first_calls", str(path)]
        before, after = best_of([(old, job), (sys.executable, job)], passes)
        print(f"| {path.stem} | {before.seconds / after.seconds:.2f}x |", flush=True)


def main() -> None:
    if sys.argv[1:2] == ["--job"]:
        return run_job(*json.loads(sys.argv[2]))
    parser = argparse.ArgumentParser(description="Times this package against another version.")
    parser.add_argument("old", help="a Python that has the other version")
    parser.add_argument("--data", type=Path, help="the folder that holds movingai/")
    parser.add_argument("--sides", type=int, nargs="*", default=[300, 1000, 4000, 8000])
    parser.add_argument("--passes", type=int, default=5)
    options = parser.parse_args()
    if options.sides:
        print_fields(options.old, options.sides, options.passes)
    if options.data:
        print_first_calls(options.old, options.data, options.passes)
    return None


if __name__ == "__main__":
    main()
