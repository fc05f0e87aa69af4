"""Times whole calls on small arrays against pyastar2d, and prints a Markdown table.

    pip install . pyastar2d && python bench/small_call.py

Both get the same float32 arrays, the only type that pyastar2d takes, and both return the cells as
an array. Each round calls each library once on every array, so no branch predictor learns one.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyastar2d
from numpy.typing import NDArray

import ignatius

Weights = NDArray[np.float32]
Cell = tuple[int, int]
Finder = Callable[[Weights, Cell, Cell, int], Any]


def make(family: str, side: int, rng: np.random.Generator) -> Weights:
    weights = np.ones((side, side), np.float32)
    if family == "digits":
        weights[:] = rng.integers(1, 10, weights.shape)
    elif family == "fractions":
        weights[:] = rng.uniform(1, 10, weights.shape)
    elif family == "dungeon":
        draw = rng.random(weights.shape)
        weights[:] = np.where(draw < 0.45, rng.integers(2, 11, weights.shape), 1)
        weights[draw < 0.2] = np.inf
        weights[:2, :2] = weights[-2:, -2:] = 1
    return weights


def ours(weights: Weights, start: Cell, goal: Cell, moves: int) -> Any:
    route = ignatius.route(weights, start, goal, moves=moves, diagonal=1 if moves == 8 else None)
    return None if route is None else route.cells


def theirs(weights: Weights, start: Cell, goal: Cell, moves: int) -> Any:
    return pyastar2d.astar_path(weights, start, goal, allow_diagonal=moves == 8)


def measure(find: Finder, arrays: list[Weights], moves: int) -> tuple[float, list[float]]:
    """Microseconds a call, and the cost of each path, priced here."""
    goal = (len(arrays[0]) - 1,) * 2
    began = time.perf_counter()
    paths = [find(weights, (0, 0), goal, moves) for weights in arrays]
    elapsed = time.perf_counter() - began
    costs = [
        np.inf if path is None else float(weights[tuple(path[1:].T)].sum(dtype=np.float64))
        for weights, path in zip(arrays, paths, strict=True)
    ]
    return elapsed / len(arrays) * 1e6, costs


def main() -> None:
    parser = argparse.ArgumentParser(description="Times small calls against pyastar2d.")
    parser.add_argument("--side", type=int, default=32)
    parser.add_argument("--arrays", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()

    print(f"| {options.side} x {options.side} | Moves | Ignatius, µs | pyastar2d, µs | Speed-up |")
    print("|---|---|---|---|---|")
    rng = np.random.default_rng(1026)
    for family in ("digits", "fractions", "dungeon", "open"):
        arrays = [make(family, options.side, rng) for _ in range(options.arrays)]
        for moves in (4, 8):
            times = []
            for _ in range(options.rounds):
                our_time, our_costs = measure(ours, arrays, moves)
                their_time, their_costs = measure(theirs, arrays, moves)
                # pyastar2d sums in float32, so it can miss the best route by a rounding.
                if not np.allclose(our_costs, their_costs, rtol=1e-6):
                    sys.exit(f"the costs differ on {family} with {moves} moves")
                times.append((our_time, their_time))
            us, them = map(statistics.median, zip(*times, strict=True))
            print(f"| {family} | {moves} | {us:.1f} | {them:.1f} | {them / us:.1f}x |")


if __name__ == "__main__":
    main()
