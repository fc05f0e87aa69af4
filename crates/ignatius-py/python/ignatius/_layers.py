"""Checks the rules that depend on the grid's shape: blocked moves, links, wrapping and slopes."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _cells, _heights, _labels, _native, _rules, _weights
from ._cells import Cell, CellLike
from ._ground import Ground, Heights
from ._notes import warn
from ._rules import Layers, Number, PlainWalk, Rules

Blocked: TypeAlias = Mapping[tuple[int, int], ArrayLike]
Links: TypeAlias = Iterable[tuple[CellLike, CellLike, Number]]
Wrap: TypeAlias = Literal["cols", "rows", "both"]
Walk: TypeAlias = (
    Literal["tobler", "tobler-factor", "naismith", "surface"]
    | Mapping[str, Number]
    | Sequence[Sequence[Number]]
    | NDArray[Any]
)

NAISMITH = {"level": 0.72, "up": 6.0, "down": 1.9998, "steep_down": -1.9998, "steep_slope": -0.2125}


def attach(
    weights: Any,
    rules: Rules,
    wall: Any,
    blocked: Any,
    links: Any,
    wrap: Any,
    elevation: Any,
    walk: Any,
    max_slope: Any,
) -> tuple[NDArray[Any], Rules]:
    """The weights as an array, and the rules with the layers that are given for it."""
    (array, mask), labels = _weights.read(weights), _labels.of(weights)
    blocked = _labels.paired_masks(blocked, labels)
    elevation = _labels.paired(elevation, labels, "elevation")
    shape = array.shape[0], array.shape[1]
    layers = checked(shape, blocked, links, wrap, elevation, walk, max_slope)
    if layers and elevation is not None:
        ground = plain_ground(rules)
        layers = with_heights(layers, ground, _heights.model(elevation, ground, layers.walk, wall))
    return (array if mask is None else np.ma.array(array, mask=mask)), (*rules[:6], layers)


def plain_ground(rules: Rules) -> Ground:
    """That of an array with no place on the map."""
    return Ground(None, [], rules[3], None, False)


def with_heights(layers: Layers, ground: Ground, model: Heights) -> Layers:
    """With heights in place of the elevation's stored numbers."""
    assert layers.elevation is not None
    heights, note = _heights.converted(layers.elevation, model)
    ground.check_steepness(layers.walk, lambda: _heights.sample(heights))
    if note:
        warn(note)
    return layers._replace(elevation=heights)


def checked(
    shape: Cell,
    blocked: Any = None,
    links: Any = None,
    wrap: Any = None,
    elevation: Any = None,
    walk: Any = None,
    max_slope: Any = None,
    ground: Ground | None = None,
) -> Layers | None:
    """Copies of the keywords, as plain values. The library checks them against the other rules."""
    if blocked is links is wrap is elevation is walk is max_slope is ground is None:
        return None
    if wrap is not None:
        _rules.choice(wrap, "wrap", ("cols", "rows", "both"))
    for name, value in ("walk", walk), ("max_slope", max_slope):
        if value is not None and elevation is None:
            raise ValueError(f"{name} needs an elevation: an array of the cells' heights")
    return Layers(
        () if blocked is None else _blocked(blocked, shape),
        () if links is None else checked_links(links, shape),
        wrap,
        None if elevation is None else _heights.stored(elevation, shape),
        checked_walk(walk),
        None if max_slope is None else _slope(max_slope, is_georeferenced=ground is not None),
        ground,
    )


def _slope(given: Any, is_georeferenced: bool) -> float:
    text = given if isinstance(given, str) else str(_rules.number(given, "max_slope"))
    return math.nan if text == "nan" else _native.parse_slope(text, is_georeferenced)


def _blocked(blocked: Any, shape: Cell) -> tuple[tuple[Cell, NDArray[np.bool_]], ...]:
    if not isinstance(blocked, Mapping):
        raise TypeError(
            "blocked must be a dict from a move (dr, dc) to a mask of the cells that it may not "
            f"leave, not {type(blocked).__name__}"
        )
    found = []
    for move, given in blocked.items():
        if not isinstance(move, tuple) or len(move) != 2:
            raise TypeError(f"each key of blocked must be a move (dr, dc), not {move!r}")
        offset, mask = _rules.offset(*move), _arrays.masked(given)
        if mask.dtype.kind not in "biu":
            raise TypeError(f"blocked[{offset}] must be a mask of booleans, not of {mask.dtype}")
        if mask.shape != shape:
            raise ValueError(f"blocked[{offset}] has shape {mask.shape}, but the grid's is {shape}")
        # The comparison copies, and turns any byte that NumPy counts as True into 1.
        mask = np.asarray(np.ma.filled(mask, 0))
        mask = np.not_equal(mask.view(np.uint8) if mask.dtype == bool else mask, 0, order="C")
        mask.flags.writeable = False
        found.append((offset, mask))
    return tuple(found)


def checked_links(links: Any, shape: Cell) -> tuple[tuple[Cell, Cell, float], ...]:
    if not _rules.is_many(links):
        raise TypeError(f"links must be a list of (cell, cell, cost), not {type(links).__name__}")
    found = []
    for index, link in enumerate(links):
        try:
            if not _rules.is_many(link) or len(link) != 3:
                raise ValueError(f"a link must be (cell, cell, cost), not {reprlib.repr(link)}")
            start, end, cost = link
            cost = _rules.number(cost, "the cost")
            if not 0 <= cost < math.inf:
                raise ValueError(f"the cost must be a finite number, zero or more, not {cost}")
            found.append((_cells.one(start, shape), _cells.one(end, shape), cost))
        except (IndexError, TypeError, ValueError) as error:
            raise type(error)(f"links[{index}]: {error}") from None
    return tuple(found)


def checked_walk(walk: Any) -> PlainWalk | None:
    if walk is None:
        return None
    if isinstance(walk, str):
        _rules.choice(walk, "walk", ("tobler", "tobler-factor", "naismith", "surface"))
        return str(walk)
    if isinstance(walk, Mapping):
        for key in walk:
            _rules.choice(key, "each coefficient of Naismith's rule in walk", tuple(NAISMITH))
        return NAISMITH | {key: float(_rules.number(walk[key], f"walk[{key!r}]")) for key in walk}
    rows = list(walk) if _rules.is_many(walk) else [walk]
    if not all(_rules.is_many(row) and len(row) == 2 for row in rows):
        raise TypeError(
            "walk must be a model's name, a dict of Naismith's coefficients or a list of "
            f"(slope, factor), not {reprlib.repr(walk)}"
        )
    return tuple(
        (float(_rules.number(slope, "a slope")), float(_rules.number(factor, "a slope's factor")))
        for slope, factor in rows
    )


def for_size(rules: Rules, height: int, width: int) -> Rules:
    """The rules of a large unit's grid, where a move is blocked if it is for any of its cells."""
    layers = rules[6]
    if layers is None or not layers.blocked:
        return rules
    blocked = []
    for move, mask in layers.blocked:
        for axis, size in enumerate((height, width)):
            mask = reduce(np.logical_or, (np.roll(mask, -by, axis) for by in range(size)))
        mask.flags.writeable = False
        blocked.append((move, mask))
    return (*rules[:6], layers._replace(blocked=tuple(blocked)))
