"""Times clearance against SciPy's distance transform, and prints a Markdown table.

    pip install . scipy && python bench/clearance.py

Both start from the same boolean array, so ours includes making the grid.
"""

import argparse
import sys

import numpy as np
from flee import best
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

import ignatius

SHARES_OF_WALLS = 0.0001, 0.01, 0.3


def clearance_times(is_open: NDArray[np.bool_], rounds: int) -> tuple[float, float]:
    def ours() -> NDArray[np.float64]:
        return ignatius.Grid(is_open).clearance()

    def theirs() -> NDArray[np.float64]:
        return np.asarray(distance_transform_edt(is_open))

    if not np.array_equal(ours(), theirs()):
        sys.exit("the distances differ")
    return best(ours, rounds), best(theirs, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times clearance against SciPy.")
    parser.add_argument("--side", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()

    print("| Walls | Clearance, ms | SciPy, ms | Speed-up |")
    print("|---|--:|--:|--:|")
    for share in SHARES_OF_WALLS:
        is_open = np.random.default_rng(1026).random((options.side, options.side)) >= share
        is_open[0, 0] = False
        us, them = clearance_times(is_open, options.rounds)
        print(f"| {share:.2%} | {us:.2f} | {them:.2f} | {them / us:.1f}x |")


if __name__ == "__main__":
    main()
