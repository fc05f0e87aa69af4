"""Times volumes against scikit-image and dijkstra3d, on one thread, and prints a Markdown table.

    pip install . scikit-image dijkstra3d && python bench/volumes.py

All get the same float32 weights, each in the order that it is quickest with, and a time is the best
of several whole calls, from an array to an array. A field starts at the centre. Every answer is
checked: against the peer's, and in the large volume against the equations that define a field.
The peak is that of a new process, and counts the interpreter, the caller's weights and the costs.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ignatius

Weights = NDArray[np.float32]
GROUNDS = "noise", "smooth"
RULES: dict[str, dict[str, Any]] = {
    "mean-26": {"moves": 26, "charge": "mean"},
    "enter-6": {"moves": 6},
    "enter-26": {"moves": 26, "diagonal": 1},
}
ROWS = {
    "mean-26": "Field, 26 moves, mean; scikit-image",
    "enter-6": "Field, 6 moves, enter; dijkstra3d",
    "enter-26": "Field, 26 moves of length 1, enter; dijkstra3d",
    "route": "Route between the quarter points, 26 moves; dijkstra3d from both ends",
    "large": "Field, 26 moves, mean",
}


def make(ground: str, side: int) -> Weights:
    """Plane by plane, so that nothing larger than the weights is held."""
    weights, rng = np.empty((side,) * 3, np.float32), np.random.default_rng(1026)
    y, x = np.ogrid[:side, :side]
    for z, plane in enumerate(weights):
        if ground == "noise":
            plane[:] = rng.uniform(1, 9, plane.shape)
        else:
            waves = np.sin(0.11 * x + 0.05 * y) + np.sin(0.09 * y - 0.06 * z + 1)
            plane[:] = 5.5 + 1.5 * (waves + np.sin(0.1 * z + 0.04 * x + 2))
    return weights


def timed(call: Callable[[], Any], rounds: int) -> tuple[float, Any]:
    """The least seconds, and the answer."""
    times = []
    for _ in range(rounds):
        began = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - began)
    return min(times), answer


def our_field(weights: Weights, row: str) -> NDArray[np.float64]:
    return ignatius.field(weights, (len(weights) // 2,) * 3, threads=1, **RULES[row]).costs


def our_route(weights: Weights, start: tuple[int, ...], goal: tuple[int, ...]) -> NDArray[np.int64]:
    route = ignatius.route(weights, start, goal, **RULES["enter-26"])
    assert route is not None
    return route.cells


def against_peer(row: str, ground: str, side: int, rounds: int) -> str:
    # These are imported here to keep them out of the process whose memory is measured.
    import dijkstra3d
    import skimage.graph

    weights, centre = make(ground, side), (side // 2,) * 3
    fortran = np.asfortranarray(weights)
    if row == "route":
        ends = (side // 4,) * 3, (3 * side // 4,) * 3
        us, ours = timed(partial(our_route, weights, *ends), rounds)
        search = partial(dijkstra3d.dijkstra, fortran, *ends)
        them, _ = timed(partial(search, bidirectional=True), rounds)
        # Its search from both ends can miss the cheapest route, so its plain one is the check.
        ours, theirs = (weights[tuple(path[1:].T)].sum(dtype=float) for path in (ours, search()))
    else:
        us, ours = timed(partial(our_field, weights, row), rounds)
        if row == "mean-26":
            peer: Any = skimage.graph.MCP_Geometric
            them, theirs = timed(lambda: peer(fortran).find_costs([centre])[0], rounds)
        else:
            moves = RULES[row]["moves"]
            call = partial(dijkstra3d.distance_field, fortran, centre, connectivity=moves)
            them, theirs = timed(call, rounds)
    # dijkstra3d sums in float32.
    if not np.allclose(ours, theirs, rtol=1e-12 if row == "mean-26" else 1e-5, atol=0):
        sys.exit(f"the costs differ in {row} on {ground}")
    return f"{us * 1e3:.0f} ms against {them * 1e3:.0f}: {them / us:.1f}x"


def is_mean_field(weights: Weights, costs: NDArray[np.float64]) -> bool:
    """Whether the centre costs 0, and each of some random cells the least by way of a neighbour."""
    side = len(weights)
    cells = np.random.default_rng(0).integers(0, side, (3, 100_000))
    least = np.where((cells == side // 2).all(axis=0), 0, np.inf)
    for move in filter(any, product((-1, 0, 1), repeat=3)):
        before = cells + np.array(move)[:, None]
        is_inside = ((before >= 0) & (before < side)).all(axis=0)
        at = tuple(before.clip(0, side - 1))
        step = (weights[at].astype(float) + weights[tuple(cells)]) / 2 * np.linalg.norm(move)
        least = np.minimum(least, np.where(is_inside, costs[at] + step, np.inf))
    is_right = np.allclose(costs[tuple(cells)], least, rtol=1e-12, atol=0)
    return bool(is_right and costs[(side // 2,) * 3] == 0 and costs.max() < np.inf)


def measure_large(ground: str, side: int) -> tuple[float, int, bool]:
    """Seconds, the process's peak in bytes, and whether the answer is right."""
    weights = make(ground, side)
    seconds, costs = timed(partial(our_field, weights, "mean-26"), 1)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return seconds, peak, is_mean_field(weights, costs)


def large(ground: str, side: int, large_side: int, rounds: int) -> str:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        seconds, peak, is_right = pool.submit(measure_large, ground, large_side).result()
    weights = make(ground, side)
    small, costs = timed(partial(our_field, weights, "mean-26"), rounds)
    if not (is_right and is_mean_field(weights, costs)):
        sys.exit(f"a field is wrong on {ground}")
    each, small_each = seconds / large_side**3, small / side**3
    return (
        f"{peak / large_side**3:.1f} bytes a cell; "
        f"{each * 1e9:.0f} ns a cell, {each / small_each:.2f}x that of {side}³"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Times volumes against other libraries.")
    parser.add_argument("--side", type=int, default=128)
    parser.add_argument("--large-side", type=int, default=512)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=[*ROWS])
    parser.add_argument("--grounds", nargs="+", choices=GROUNDS, default=GROUNDS)
    options = parser.parse_args()

    print("| Side | Workload; peer |", " | ".join(map(str.capitalize, options.grounds)), "|")
    print("|---|---|" + "---|" * len(options.grounds))
    for row in options.only:
        results = [
            large(ground, options.side, options.large_side, options.rounds)
            if row == "large"
            else against_peer(row, ground, options.side, options.rounds)
            for ground in options.grounds
        ]
        side = options.large_side if row == "large" else options.side
        print(f"| {side} | {ROWS[row]} |", " | ".join(results), "|", flush=True)


if __name__ == "__main__":
    main()
