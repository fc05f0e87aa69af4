"""Times a flee map against tcod, and prints a Markdown table.

    pip install . tcod && python bench/flee.py

A flee map starts every cell at -1.2 times its distance from the player. tcod has only integers, so
both libraries get those values rounded, with steps of 2 and diagonals of 3. Each keeps its map.
"""

import argparse
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import tcod.path
from numpy.typing import NDArray

import ignatius

UNREACHED = np.iinfo(np.int32).max


def best(call: Callable[[], Any], rounds: int) -> float:
    """The least milliseconds of some calls."""
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return min(times) * 1e3


def level(family: str, side: int) -> NDArray[np.uint8]:
    rng = np.random.default_rng(1026)
    weights = rng.integers(1, 10 if family == "digits" else 2, (side, side), np.uint8)
    if family == "walls":
        weights[rng.random(weights.shape) < 0.2] = 0
    weights[side // 2, side // 2] = 1
    return weights


def flee_times(weights: NDArray[np.uint8], moves: int, rounds: int) -> tuple[float, float]:
    diagonal = 3 if moves == 8 else None
    grid = ignatius.Grid(weights, wall=0, moves=moves, cell_size=2, diagonal=diagonal)
    values = np.round(-1.2 * grid.field((len(weights) // 2,) * 2).costs)
    integers = np.where(np.isfinite(values), values, UNREACHED).astype(np.int32)

    def ours() -> Any:
        return grid.field(start_values=values).costs

    def theirs() -> Any:
        return tcod.path.dijkstra2d(integers, weights, 2, diagonal, out=np.empty_like(integers))

    if not np.array_equal(np.minimum(ours(), UNREACHED), theirs()):
        sys.exit(f"the flee maps differ with {moves} moves")
    return best(ours, rounds), best(theirs, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times a flee map against tcod.")
    parser.add_argument("--side", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()

    print(f"| {options.side} x {options.side} | Moves | Ignatius, ms | tcod, ms | Speed-up |")
    print("|---|--:|--:|--:|--:|")
    for family in "open", "walls", "digits":
        for moves in 4, 8:
            us, them = flee_times(level(family, options.side), moves, options.rounds)
            print(f"| {family} | {moves} | {us:.2f} | {them:.2f} | {them / us:.1f}x |")


if __name__ == "__main__":
    main()
