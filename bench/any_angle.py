"""Times fields at any angle against scikit-fmm, and prints Markdown tables of times and errors.

    pip install . scikit-fmm && python bench/any_angle.py

Each solver starts from the same array and one cell in the middle, on one thread. scikit-fmm is
given its speeds ready made. The solvers discretise differently, so on noise, which has no smooth
solution, their answers are checked only loosely.

An error is the worst share by which a cost differs from the true one, on a ring round the source.
Where speed rises linearly, rays are arcs of circles, so the true cost is known there too.
scikit-fmm's second order does much better from a small circle than from a cell, so it has both.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
import skfmm
from numpy.typing import NDArray

import ignatius

Array: TypeAlias = NDArray[np.float64]
Solver: TypeAlias = Callable[[], Array]

NAMES = "Ignatius", "scikit-fmm, first order", "scikit-fmm, second order"
RINGS = 10, 100, 400
START_RADIUS = 1.5
RISE = 0.002
"""What the speed gains with each row. It is 1 at the source."""
MOST_MEAN_GAP = {"even": 0.05, "terrain": 0.05, "noise": 0.4}
"""The share by which scikit-fmm's costs may differ from ours, on average."""


def ground(family: str, side: int) -> Array:
    if family == "even":
        return np.ones((side, side))
    if family == "noise":
        return np.random.default_rng(1026).uniform(1, 9, (side, side))
    rows, cols = np.indices((side, side))
    hills = np.sin(rows / 17) * np.cos(cols / 23) + np.sin(rows / 41 + 1) + np.sin(cols / 13 + 2)
    return np.asarray(hills + 4, np.float64)


def solvers(weights: Array) -> list[Solver]:
    """One for each of the `NAMES`."""
    source = len(weights) // 2, len(weights) // 2
    front, speeds = np.ones_like(weights), 1 / weights
    front[source] = 0
    return [
        lambda: ignatius.field(weights, source, moves="any", threads=1).costs,
        *(partial(skfmm.travel_time, front, speeds, order=order) for order in (1, 2)),
    ]


def milliseconds(solver: Solver) -> float:
    began = time.perf_counter()
    solver()
    return (time.perf_counter() - began) * 1e3


def print_times(side: int, rounds: int) -> None:
    print(f"| {side:,} x {side:,} | Ignatius, ms | First order, ms | Speed-up ", end="")
    print("| Second order, ms | Speed-up |\n|---|--:|--:|--:|--:|--:|")
    for family, most_gap in MOST_MEAN_GAP.items():
        racers = solvers(ground(family, side))
        ours, *theirs = (solver() for solver in racers)
        for name, costs in zip(NAMES[1:], theirs, strict=True):
            if not (gap := np.abs(costs - ours).sum() / ours.sum()) <= most_gap:
                sys.exit(f"on {family} ground, {name} differs from us by {gap:.1%}")
        us, *them = np.min([[*map(milliseconds, racers)] for _ in range(rounds)], axis=0)
        others = " | ".join(f"{each:.1f} | {each / us:.1f}x" for each in them)
        print(f"| {family} | {us:.1f} | {others} |", flush=True)


def print_errors(rings: list[int]) -> None:
    down, right = np.indices((2 * rings[-1] + 5,) * 2) - (rings[-1] + 2)
    apart, speeds = np.hypot(down, right), 1 + RISE * down
    arcs = np.arccosh(1 + (RISE * apart) ** 2 / (2 * speeds)) / RISE
    print("| Worst error | Solver |", " | ".join(f"At {ring} cells" for ring in rings), "|")
    print("|---|---|" + "--:|" * len(rings))
    for family, weights, true in ("even", np.ones_like(apart), apart), ("rising", 1 / speeds, arcs):
        fields = {name: solver() for name, solver in zip(NAMES, solvers(weights), strict=True)}
        from_circle = skfmm.travel_time(apart - START_RADIUS, 1 / weights, order=2)
        fields[f"{NAMES[2]}, from a circle"] = from_circle + START_RADIUS
        for name, costs in fields.items():
            masks = (np.abs(apart - ring) < 0.5 for ring in rings)
            errors = [np.abs(costs[mask] / true[mask] - 1).max() for mask in masks]
            print(f"| {family} | {name} |", " | ".join(f"{error:.2%}" for error in errors), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times fields at any angle against scikit-fmm.")
    parser.add_argument("--side", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if options.side < 100 or options.rounds < 1:
        parser.error("--side must be at least 100, and --rounds at least 1")

    print_times(options.side, options.rounds)
    print()
    print_errors([ring for ring in RINGS if 2 * ring < options.side])


if __name__ == "__main__":
    main()
