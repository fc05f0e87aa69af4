"""Wrote pickles.zip, with the package of commit 867dd40 installed. Never run it with another.

Each pickle NAME.PROTOCOL holds a grid or a route. NAME.json is what that release read from it.
"""

import itertools
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np

import ignatius

DTYPES = ["?", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", ">i4", "f2", "f4", "f8", ">f8"]
RULES = [
    {},
    {"moves": 8},
    {"moves": 8, "charge": "mean", "corners": "one-open", "cell_size": (2.5, 30)},
    {"moves": 8, "charge": "leave", "corners": "forbid", "cell_size": 2, "diagonal": 3},
    {"charge_start": True, "diagonal": 1},
]


def read_route(route):
    cells, times = route.cells.tolist(), route.times.tolist()
    return {"cost": route.cost, "cells": cells, "times": times, "dtype": route.times.dtype.str}


def read_grid(grid):
    rows, cols = grid.shape
    cells = list(itertools.product(range(rows), range(cols)))
    field = grid.field((0, 0))
    return {
        "shape": grid.shape,
        "dtype": grid.dtype.str,
        "rules": grid.rules,
        "weights": [grid[cell] for cell in cells],
        "costs": [field.cost(cell) for cell in cells],
    }


def grids():
    rng = np.random.default_rng(1026)
    for dtype, rules in itertools.product(map(np.dtype, DTYPES), RULES):
        weights = rng.uniform(0, 9, rng.integers(3, 7, 2))
        weights[1, 1] = 7
        mask = rng.random(weights.shape) < 0.15
        wall = None if dtype.kind == "b" else [None, 7, [0, 7]][rng.integers(3)]
        grid = ignatius.Grid(np.ma.array(weights.astype(dtype), mask=mask), wall=wall, **rules)
        grid[0, 0], grid[0, 1], grid[2, 0] = 1, 1, None
        if dtype.kind in "iu" and rng.random() < 0.5:
            grid[2, 2] = min(np.iinfo(dtype).max, 2**55 + 1)
        yield grid
    yield ignatius.Grid([[5]])
    yield ignatius.Grid([[None, None]])
    yield ignatius.Grid([[1, None, 2], [3, -1, 4], [5, 6, 7]])
    yield ignatius.Grid([[0.1, np.nan, 5e-324], [1e300, 2, np.inf], [-1, 0, 3]], moves=8)
    yield ignatius.Grid(np.array([[2**53 + 1, 2**63 + 5]], np.uint64))
    yield ignatius.Grid(np.asfortranarray(np.arange(12).reshape(3, 4)), wall=5)


def main():
    with zipfile.ZipFile(Path(__file__).with_name("pickles.zip"), "w", zipfile.ZIP_DEFLATED) as out:

        def write(name, value, facts, protocols):
            out.writestr(f"{name}.json", json.dumps(facts))
            for protocol in protocols:
                out.writestr(f"{name}.{protocol}", pickle.dumps(value, protocol))

        for number, grid in enumerate(grids()):
            # Six protocols against five sets of rules, so that they meet in every pairing.
            protocols = [number % 6] if number < len(DTYPES) * len(RULES) else range(6)
            write(f"grid-{number}", grid, read_grid(grid), protocols)
            field = grid.field((0, 0))
            if len(field.reached) and (number % 4 == 0 or len(protocols) > 1):
                route = field.route(field.reached[-1])
                write(f"route-{number}", route, read_route(route), protocols)


if __name__ == "__main__":
    main()
