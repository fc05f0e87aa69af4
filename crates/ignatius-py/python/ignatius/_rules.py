"""All the rules of a grid, as one value."""

from __future__ import annotations

import reprlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._cells import Cell, Place
from ._ground import Ground
from ._native import Grid, Rulebook


class Rules(NamedTuple):
    """Grids and fields share them, so nothing may change their arrays."""

    rulebook: Rulebook
    """Those that need no array and no cell."""
    blocked: tuple[tuple[Cell, NDArray[np.bool_]], ...] = ()
    links: tuple[tuple[Place, Place, float], ...] = ()
    elevation: NDArray[np.floating[Any]] | None = None
    ground: Ground | None = None
    """A georeferenced raster's, which may give the steps their lengths."""


DEFAULT_RULES = Rules(Rulebook({}))
USUAL = DEFAULT_RULES.rulebook.keywords()
ALWAYS_LISTED = "moves", "charge", "charge_start", "cell_size", "diagonal", "corners"


def current(rules: Rules, grid: Grid) -> Rules:
    """With the links that a grid has now, which edits may have changed."""
    return rules._replace(links=tuple(grid.links()))


def keywords(rules: Rules) -> dict[str, Any]:
    """Those that would give the same rules."""
    settings = rules.rulebook.keywords().items()
    found = {
        name: value for name, value in settings if name in ALWAYS_LISTED or value != USUAL[name]
    }
    layers = {
        "blocked": dict(rules.blocked) or None,
        "links": rules.links or None,
        "elevation": rules.elevation,
    }
    return found | {name: layer for name, layer in layers.items() if layer is not None}


def describe(rules: Rules, has_planes: bool) -> str:
    """The keywords that are not the defaults, each after a comma, with large values left out."""
    usual = Rulebook.for_planes({}).keywords() if has_planes else USUAL
    changed = (
        (name, value)
        for name, value in keywords(rules).items()
        if name not in usual or value != usual[name]
    )
    return "".join(
        f", {name}={reprlib.repr(value) if name in usual else '...'}" for name, value in changed
    )
