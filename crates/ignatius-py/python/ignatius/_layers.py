"""Reads the keywords of the rules, and checks those that depend on the grid's shape."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _cells, _checks, _heights, _labels, _planes, _weights
from ._cells import Cell, Place, Shape
from ._ground import Ground, Heights
from ._keywords import split
from ._native import Rulebook
from ._notes import warn
from ._rules import DEFAULT_RULES, Rules

LAYERS = frozenset({"blocked", "links", "elevation"})
OF_DATA = LAYERS | {"wall", "keep_voids"}
"""The keywords that are no settings of a `Rulebook`."""


def parsed(
    keywords: Mapping[str, Any], has_planes: bool = False
) -> tuple[Rulebook, dict[str, Any]]:
    """The settings, and the other keywords as they were given."""
    others, settings = split(keywords, OF_DATA)
    rulebook = Rulebook.for_planes(settings) if has_planes else Rulebook(settings)
    if warning := rulebook.warning():
        warn(warning)
    return rulebook, others


def read(weights: Any, keywords: Mapping[str, Any]) -> tuple[Any, Any, Rules]:
    """The weights, as an array if their shape was needed; the keyword `wall`; and the rules."""
    if not hasattr(weights, "ndim"):
        weights = _weights.masked(*_weights.read(weights))
    has_planes = weights.ndim == 3
    if has_planes:
        _planes.check_meant(weights, keywords.get("moves") is not None)
    elif not keywords:
        return weights, None, DEFAULT_RULES
    rulebook, others = parsed(keywords, has_planes)
    if LAYERS.isdisjoint(others):
        return weights, others.get("wall"), Rules(rulebook)
    (array, mask), labels = _weights.read(weights), _labels.of(weights)
    blocked = _labels.paired_masks(others.get("blocked"), labels)
    elevation = _labels.paired(others.get("elevation"), labels, "elevation")
    rules = checked(array.shape, rulebook, blocked, others.get("links"), elevation)
    if elevation is not None:
        ground = plain_ground(rulebook)
        heights = _heights.model(elevation, ground, others.get("keep_voids", False))
        rules = with_heights(rules, ground, heights)
    return _weights.masked(array, mask), others.get("wall"), rules


def plain_ground(rulebook: Rulebook) -> Ground:
    """That of an array with no place on the map."""
    return Ground(None, rulebook, True, None, False)


def with_heights(rules: Rules, ground: Ground, model: Heights) -> Rules:
    """With heights in place of the elevation's stored numbers."""
    assert rules.elevation is not None
    heights, note = _heights.converted(rules.elevation, model)
    ground.check_steepness(lambda: _heights.sample(heights))
    if note:
        warn(note)
    return rules._replace(elevation=heights)


def checked(
    shape: Shape,
    rulebook: Rulebook,
    blocked: Any = None,
    links: Any = None,
    elevation: Any = None,
    ground: Ground | None = None,
) -> Rules:
    """With plain copies of the layers. The library checks them against the other rules."""
    return Rules(
        rulebook,
        () if blocked is None else _blocked(blocked, shape),
        () if links is None else checked_links(links, shape),
        None if elevation is None else _heights.stored(elevation, shape),
        ground,
    )


def _blocked(blocked: Any, shape: Shape) -> tuple[tuple[Cell, NDArray[np.bool_]], ...]:
    if not isinstance(blocked, Mapping):
        raise TypeError(
            "blocked must be a dict from a move (dr, dc) to a mask of the cells that it may not "
            f"leave, not {type(blocked).__name__}"
        )
    found = []
    for move, given in blocked.items():
        if not isinstance(move, tuple) or len(move) != 2:
            raise TypeError(f"each key of blocked must be a move (dr, dc), not {move!r}")
        offset, mask = _checks.offset(*move), _arrays.masked(given)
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


def checked_links(links: Any, shape: Shape) -> tuple[tuple[Place, Place, float], ...]:
    if isinstance(links, np.ndarray) and links.dtype.kind != "O" and links.size:
        return _links_in_rows(links, shape)
    if not _checks.is_many(links):
        raise TypeError(f"links must be a list of (cell, cell, cost), not {type(links).__name__}")
    found = []
    for index, link in enumerate(links):
        try:
            if not _checks.is_many(link) or len(link) != 3:
                raise ValueError(f"a link must be (cell, cell, cost), not {reprlib.repr(link)}")
            start, end, cost = link
            cost = _checks.number(cost, "the cost")
            if not 0 <= cost < math.inf:
                raise ValueError(f"the cost must be a finite number, zero or more, not {cost}")
            found.append((_cells.one(start, shape), _cells.one(end, shape), cost))
        except (IndexError, TypeError, ValueError) as error:
            raise type(error)(f"links[{index}]: {error}") from None
    return tuple(found)


def _links_in_rows(links: NDArray[Any], shape: Shape) -> tuple[tuple[Place, Place, float], ...]:
    """From an array with a link in each row: two cells, and then its cost."""
    axes = len(shape)
    if links.shape[1:] != (2 * axes + 1,) or links.dtype.kind not in "iuf":
        raise ValueError(
            f"an array of links must hold numbers and have shape (n, {2 * axes + 1}), two cells "
            f"and a cost in each row, not {links.dtype} of shape {links.shape}"
        )
    ends, costs = links[:, :-1], links[:, -1]
    with np.errstate(invalid="ignore"):
        is_good = ((ends >= 0) & (ends < shape * 2) & (ends % 1 == 0)).all(axis=1)
    is_good = np.ma.filled(is_good & (costs >= 0) & (costs < np.inf), False)
    if not is_good.all() or np.ma.is_masked(links):
        index = int(np.argmin(is_good & ~np.ma.getmaskarray(links).any(axis=1)))
        raise ValueError(
            f"links[{index}] must be two cells of the grid and a finite cost, zero or more, "
            f"not {links[index].tolist()}"
        )
    columns = ends.astype(np.int64).T.tolist()
    starts, goals = zip(*columns[:axes], strict=True), zip(*columns[axes:], strict=True)
    # Unlike `tuple(zip(...))`, a loop in Python heeds Ctrl-C.
    return tuple(link for link in zip(starts, goals, costs.tolist(), strict=True))


def for_size(rules: Rules, height: int, width: int) -> Rules:
    """The rules of a large unit's grid, where a move is blocked if it is for any of its cells."""
    blocked = []
    for move, mask in rules.blocked:
        for axis, size in (-2, height), (-1, width):
            mask = reduce(np.logical_or, (np.roll(mask, -by, axis) for by in range(size)))
        mask.flags.writeable = False
        blocked.append((move, mask))
    return rules._replace(blocked=tuple(blocked))
