"""A plain Dijkstra and random grids, for the tests to compare against."""

import heapq
import math

import numpy as np


def costs(weights, sources, *, start_values=None, direction="from", wall=None, **rules):
    """A dictionary of the least cost of every cell reached, in Python's own numbers."""
    walls = np.atleast_1d([] if wall is None else wall).tolist()
    cells = {
        (row, col): weight
        for row, line in enumerate(np.asanyarray(weights).tolist())
        for col, weight in enumerate(line)
        if weight is not None and 0 <= weight < math.inf and weight not in walls
    }
    if 1 in walls and not any(cells.values()):
        cells = dict.fromkeys(cells, 1)
    height, width = np.broadcast_to(rules.get("cell_size", 1), 2).tolist()
    steps = {(1, 0): height, (-1, 0): height, (0, 1): width, (0, -1): width}
    if rules.get("moves") == 8:
        diagonal = rules.get("diagonal") or math.sqrt(height * height + width * width)
        steps |= {(down, right): diagonal for down in (1, -1) for right in (1, -1)}
    needed = {"allow": 0, "one-open": 1, "forbid": 2}[rules.get("corners", "allow")]
    towards, charge_start = direction == "towards", rules.get("charge_start", False)

    queue = [
        (value + (charge_start and not towards) * cells[cell], cell)
        for cell, value in zip(sources, start_values or [0] * len(sources), strict=True)
        if cell in cells
    ]
    heapq.heapify(queue)
    found = {}
    while queue:
        cost, (row, col) = heapq.heappop(queue)
        if (row, col) in found:
            continue
        found[row, col] = cost
        for (down, right), length in steps.items():
            other = row + down, col + right
            beside = ((row + down, col) in cells) + ((row, col + right) in cells)
            if other in cells and beside >= needed:
                left, entered = (cells[row, col], cells[other])[:: -1 if towards else 1]
                paid = {"enter": entered, "leave": left, "mean": (left + entered) / 2}
                heapq.heappush(queue, (cost + paid[rules.get("charge", "enter")] * length, other))
    return {cell: cost + (charge_start and towards) * cells[cell] for cell, cost in found.items()}


def as_array(found, shape):
    array = np.full(shape, np.inf)
    for cell, cost in found.items():
        array[cell] = cost
    return array


def random_weights(rng, *, low=1, high=10, walls=0.2, side=50):
    """Whole weights, with -1 for walls."""
    weights = rng.integers(low, high, rng.integers(2, side, 2))
    weights[rng.random(weights.shape) < walls] = -1
    return weights


def open_cells(rng, weights, count):
    cells = np.argwhere((weights >= 0) & np.isfinite(weights))
    return [tuple(cell) for cell in rng.choice(cells, count).tolist()]
