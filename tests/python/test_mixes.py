"""The manual's table of which features go together is true."""

from pathlib import Path

import dask.array as da
import numpy as np
import pytest

import ignatius
import ignatius.dask
from ignatius import Grid

FLAT, STACK = (4, 6), (2, 4, 6)
COLUMNS = {
    "Volume": (STACK, {"moves": 26}),
    "Floors": (STACK, {"moves": 8}),
    "Turns": (FLAT, {"moves": 8, "turn_cost": 1}),
    "Any angle": (FLAT, {"moves": "any"}),
}


def ends(shape):
    return (0,) * len(shape), (0,) * (len(shape) - 2) + (3, 5)


def route(shape, rules, **more):
    return ignatius.route(np.ones(shape), *ends(shape), **rules | more)


def grid(shape, rules):
    return Grid(np.ones(shape), **rules)


ROWS = {
    "Turns": [lambda shape, rules: route(shape, rules, turn_cost=2)],
    "Blocked moves, slopes": [
        lambda shape, rules: route(shape, rules, blocked={(0, 1): np.zeros(shape, bool)}),
        lambda shape, rules: route(shape, rules, elevation=np.zeros(shape)),
    ],
    "A rule for corners, edges that join": [
        lambda shape, rules: route(shape, rules, corners="forbid"),
        lambda shape, rules: route(shape, rules, wrap="both"),
    ],
    "Next steps and directions": [lambda *kind: grid(*kind).field(ends(kind[0])[0]).steps],
    '`ties="fewest-turns"`': [lambda shape, rules: route(shape, rules, ties="fewest-turns")],
    "Live fields": [lambda *kind: grid(*kind).live_field(ends(kind[0])[0])],
    "Prepared maps": [lambda *kind: grid(*kind).prepare()],
    "Lines of sight, smoothing, `for_size`": [
        lambda *kind: grid(*kind).line_of_sight(*ends(kind[0])),
        lambda *kind: grid(*kind).smooth(route(*kind)),
        lambda *kind: grid(*kind).for_size(2, 2),
    ],
    "Blocks and Dask": [
        lambda shape, rules: ignatius.dask.field(da.ones(shape), ends(shape)[0], **rules)
    ],
}


def verdict(row, column):
    page = (Path(__file__).parents[2] / "docs/moves.md").read_text(encoding="utf-8")
    lines = page.partition("## What goes together")[2].splitlines()
    line = next(line for line in lines if line.startswith(f"| {row} |"))
    return line.split("|")[2 + [*COLUMNS].index(column)].strip()


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("row", ROWS)
def test_a_mix_works_unless_the_table_says_no(row, column):
    for ask in ROWS[row]:
        if verdict(row, column) == "no":
            with pytest.raises(ValueError, match=r"volume|floors|turn|any angle"):
                ask(*COLUMNS[column])
        else:
            assert ask(*COLUMNS[column]) is not None
