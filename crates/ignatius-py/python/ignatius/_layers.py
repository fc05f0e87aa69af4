"""Checks the rules that depend on the grid's shape: blocked moves, links, wrapping and slopes."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _cells, _rules, _weights
from ._cells import Cell, CellLike
from ._rules import Layers, Number, Rules

Blocked: TypeAlias = Mapping[tuple[int, int], ArrayLike]
Links: TypeAlias = Iterable[tuple[CellLike, CellLike, Number]]
Wrap: TypeAlias = Literal["cols", "rows", "both"]
Walk: TypeAlias = (
    Literal["tobler", "naismith", "surface"]
    | Mapping[str, Number]
    | Sequence[Sequence[Number]]
    | NDArray[Any]
)

NAISMITH = {"level": 0.72, "up": 6.0, "down": 1.9998, "steep_down": -1.9998, "steep_slope": -0.2125}


STEEP = 50
"""No ground has this slope for the most part."""
PLAINLY_WIDE = 0.5
"""Cells this wide are taken to be in the heights' unit."""


def attach(weights: Any, rules: Rules, *given: Any) -> tuple[NDArray[Any], Rules]:
    """The weights as an array, and the rules with the layers that are given for it."""
    array, mask = _weights.read(weights)
    rules = (*rules[:6], checked((array.shape[0], array.shape[1]), *given))
    check_steepness(rules[6], rules[3][1], "a cell_size in the heights' unit")
    return (array if mask is None else np.ma.array(array, mask=mask)), rules


def checked(
    shape: Cell,
    blocked: Any = None,
    links: Any = None,
    wrap: Any = None,
    elevation: Any = None,
    walk: Any = None,
    max_slope: Any = None,
    globe: tuple[list[float], float] | None = None,
) -> Layers | None:
    """Copies of the keywords, as plain values. The library checks them against the other rules."""
    if blocked is links is wrap is elevation is walk is max_slope is globe is None:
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
        None if elevation is None else _heights(elevation, shape),
        None if walk is None else _walk(walk),
        None if max_slope is None else float(_rules.number(max_slope, "max_slope")),
        globe,
    )


def check_steepness(layers: Layers | None, width: float, remedy: str) -> None:
    """Refuses cells that must be in degrees or kilometres beside their heights, by a sample."""
    if layers is None or layers.elevation is None or width >= PLAINLY_WIDE:
        return
    flat = layers.elevation.ravel()
    sample = np.arange(1, flat.size, flat.size // 1000 | 1)
    with np.errstate(invalid="ignore"):
        rises = np.abs(flat[sample] - flat[sample - 1])
    if 2 * np.count_nonzero(rises > STEEP * width) > np.count_nonzero(rises > 0):
        raise ValueError(
            f"cells are {width} wide, and most differ in height from the next by over {STEEP} "
            f"times that, so the two cannot be in one unit; pass {remedy}"
        )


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


def _heights(elevation: Any, shape: Cell) -> NDArray[np.floating[Any]]:
    """In the smaller type of float that holds them all, with NaN where there is none."""
    try:
        given = _arrays.masked(elevation, least_nodata=-math.inf)
    except ValueError as error:
        raise ValueError(
            f"elevation must be a 2-D array with rows of one length: {error}"
        ) from None
    if given.dtype.kind == "O" and given.ndim:
        name = "every height"
        values = [math.nan if h is None else _rules.number(h, name) for h in given.ravel().tolist()]
        given = np.array(values, np.float64).reshape(given.shape)
    if given.dtype.kind not in "iuf":
        kind = given.dtype if given.ndim else type(elevation).__name__
        raise TypeError(f"elevation must be an array of real numbers, not {kind}")
    if given.shape != shape:
        hint = "; its .squeeze() fits" if given.squeeze().shape == shape else ""
        raise ValueError(f"elevation has shape {given.shape}, but the grid's is {shape}{hint}")
    dtype = np.float32 if np.can_cast(given.dtype, np.float32) else np.float64
    heights: NDArray[np.floating[Any]] = np.array(given, dtype, order="C")
    if np.ma.is_masked(given):
        heights[np.ma.getmaskarray(given)] = np.nan
    heights.flags.writeable = False
    return heights


def _walk(walk: Any) -> str | dict[str, float] | tuple[tuple[float, float], ...]:
    if isinstance(walk, str):
        _rules.choice(walk, "walk", ("tobler", "naismith", "surface"))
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
