"""Checks the keywords that set the rules, and other single values."""

from __future__ import annotations

import numbers
import operator
import reprlib
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._ground import Ground

Number: TypeAlias = float | np.integer[Any] | np.floating[Any]
Numbers: TypeAlias = Sequence[Number] | NDArray[Any]
Charge: TypeAlias = Literal["enter", "leave", "mean"]
Corners: TypeAlias = Literal["allow", "one-open", "forbid"]
Direction: TypeAlias = Literal["from", "towards"]
Ties: TypeAlias = Literal["straight", "fewest-turns"]
Hexagons: TypeAlias = Literal["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial"]
Moves: TypeAlias = int | Hexagons | Sequence[Sequence[Number]] | NDArray[Any]
PlainMoves: TypeAlias = int | str | tuple[tuple[float, ...], ...]
PlainWalk: TypeAlias = str | dict[str, float] | tuple[tuple[float, float], ...]


class Layers(NamedTuple):
    """The rules that `_layers` checks. Grids and fields share them, so nothing may change them."""

    blocked: tuple[tuple[tuple[int, int], NDArray[np.bool_]], ...]
    links: tuple[tuple[tuple[int, int], tuple[int, int], float], ...]
    wrap: str | None
    elevation: NDArray[np.floating[Any]] | None
    walk: PlainWalk | None
    max_slope: float | None
    ground: Ground | None
    """A georeferenced raster's, which may give the steps their lengths."""


Rules: TypeAlias = tuple[
    PlainMoves, Charge, bool, tuple[float, float], float | None, Corners, Layers | None
]

RULE_NAMES = ("moves", "charge", "charge_start", "cell_size", "diagonal", "corners")
DEFAULT_RULES: Rules = (4, "enter", False, (1.0, 1.0), None, "allow", None)


def keywords(rules: Rules) -> dict[str, Any]:
    """Those of `RULE_NAMES`, and of any layers that are set."""
    found: dict[str, Any] = dict(zip(RULE_NAMES, rules[:6], strict=True))
    if layers := rules[6]:
        given = layers._asdict() | {"blocked": dict(layers.blocked) or None}
        given["links"] = layers.links or None
        given["walk"] = dict(layers.walk) if isinstance(layers.walk, dict) else layers.walk
        found |= {name: value for name, value in given.items() if value is not None}
    return found


def describe(rules: Rules) -> str:
    """The keywords that are not the defaults, each after a comma, with large values left out."""
    usual, text = keywords(DEFAULT_RULES), ""
    for name, value in keywords(rules).items():
        if name in ("blocked", "links", "elevation", "ground"):
            text += f", {name}=..."
        elif value != usual.get(name):
            text += f", {name}={reprlib.repr(value) if name in ('moves', 'walk') else repr(value)}"
    return text


def number(value: Any, name: str) -> int | float:
    """A Python or NumPy number as a plain int or float."""
    if type(value) is int or type(value) is float:
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if not isinstance(value, np.timedelta64):
        if isinstance(value, numbers.Integral | np.bool_):
            return int(value)
        if isinstance(value, numbers.Real):
            return float(value)
    raise TypeError(f"{name} must be a number, not {type(value).__name__}")


def is_many(value: Any) -> bool:
    """Whether a value is a collection, where one number would also do."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return hasattr(value, "__iter__") and not isinstance(value, str | bytes | Mapping)


def choice(value: Any, name: str, options: tuple[str, ...]) -> None:
    if not (isinstance(value, str) and value in options):
        listed = ", ".join(map(repr, options[:-1]))
        raise ValueError(f"{name} must be {listed} or {options[-1]!r}, not {value!r}")


def flag(value: Any, name: str) -> bool:
    if type(value) is not bool and not isinstance(value, np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def integer(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def rules(
    moves: Any, charge: Any, charge_start: Any, cell_size: Any, diagonal: Any, corners: Any
) -> Rules:
    """`checked`, with a warning to the caller's caller of any rule that has no effect."""
    try:
        found = _remembered(moves, charge, charge_start, cell_size, diagonal, corners)
    except TypeError:
        found = None  # Either a value is unhashable, or the fault is about to be raised again.
    found = found or checked(moves, charge, charge_start, cell_size, diagonal, corners)
    if (diagonal is not None or corners != "allow") and found[0] == 4:
        name = "corners" if diagonal is None else "diagonal"
        message = f"{name} has no effect with four moves; moves=8 allows diagonal steps"
        warnings.warn(message, stacklevel=3)
    return found


def checked(
    moves: Any,
    charge: Charge,
    charge_start: bool,
    cell_size: Any,
    diagonal: Number | None,
    corners: Corners,
) -> Rules:
    """The keywords of `RULE_NAMES` as plain values. The library checks the range of the lengths."""
    moves = _moves(moves)
    choice(charge, "charge", ("enter", "leave", "mean"))
    choice(corners, "corners", ("allow", "one-open", "forbid"))
    charge_start = flag(charge_start, "charge_start")
    if not is_many(cell_size):
        height = width = float(number(cell_size, "cell_size"))
    else:
        sides = [float(number(side, "cell_size")) for side in cell_size]
        if len(sides) != 2:
            raise ValueError(f"cell_size must be one number or (height, width), not {cell_size!r}")
        height, width = sides
    if type(diagonal) is bool:
        raise TypeError("diagonal is the length of a diagonal step; moves=8 allows such steps")
    length = None if diagonal is None else float(number(diagonal, "diagonal"))
    return moves, charge, charge_start, (height, width), length, corners, None


def offset(down: Any, right: Any) -> tuple[int, int]:
    """A move's rows and columns. They may be whole floats, as in an array that has lengths too."""
    move = number(down, "a move's rows"), number(right, "a move's columns")
    if move[0] % 1 or move[1] % 1:
        raise TypeError(f"the move {move} must go a whole number of rows and columns")
    if max(map(abs, move)) >= 1 << 31:
        raise ValueError(f"the move {move} is longer than any grid")
    return int(move[0]), int(move[1])


def _moves(moves: Any) -> PlainMoves:
    if isinstance(moves, str) and not moves.isdigit():
        choice(moves, "moves, if it names hexagons,", get_args(Hexagons))
        return str(moves)
    if is_many(moves):
        return tuple(_own_move(move) for move in moves)
    if not hasattr(moves, "__index__"):
        raise TypeError(
            "moves must be an integer, a name such as 'hex-odd-r' or a list of (dr, dc), "
            f"not {reprlib.repr(moves)}"
        )
    count = integer(moves, "moves")
    if count not in (4, 8, 16):
        cause = "; 6, 18 and 26 are the moves of a volume" if count in (6, 18, 26) else ""
        raise ValueError(
            "moves must be 4, 8 or 16, a name such as 'hex-odd-r' for hexagons, or a list of "
            f"(dr, dc), not {count}{cause}"
        )
    return count


def _own_move(move: Any) -> tuple[float, ...]:
    parts = list(move) if is_many(move) else []
    if len(parts) not in (2, 3):
        raise ValueError(
            f"each of moves must be (dr, dc) or (dr, dc, length), not {reprlib.repr(move)}"
        )
    lengths = [float(number(length, "a move's length")) for length in parts[2:]]
    return (*offset(*parts[:2]), *lengths)


# On a small grid, the checks would take a tenth of the call.
_remembered = lru_cache(maxsize=32, typed=True)(checked)
