"""Checks the keywords that set the rules, and other single values."""

from __future__ import annotations

import numbers
import operator
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Number: TypeAlias = float | np.integer[Any] | np.floating[Any]
Numbers: TypeAlias = Sequence[Number] | NDArray[Any]
Charge: TypeAlias = Literal["enter", "leave", "mean"]
Corners: TypeAlias = Literal["allow", "one-open", "forbid"]
Direction: TypeAlias = Literal["from", "towards"]
Rules: TypeAlias = tuple[int, Charge, bool, tuple[float, float], float | None, Corners]

RULE_NAMES = ("moves", "charge", "charge_start", "cell_size", "diagonal", "corners")
DEFAULT_RULES: Rules = (4, "enter", False, (1.0, 1.0), None, "allow")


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


def integer(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def rules(*given: Any) -> Rules:
    """`checked`, with a warning to the caller's caller of any rule that has no effect."""
    try:
        found = _remembered(*given)
    except TypeError:
        found = None  # Either a value is unhashable, or the fault is about to be raised again.
    moves, _, _, _, diagonal, corners = found = found or checked(*given)
    if moves == 4 and (diagonal is not None or corners != "allow"):
        name = "corners" if diagonal is None else "diagonal"
        message = f"{name} has no effect with four moves; moves=8 allows diagonal steps"
        warnings.warn(message, stacklevel=3)
    return found


def checked(
    moves: int,
    charge: Charge,
    charge_start: bool,
    cell_size: Any,
    diagonal: Number | None,
    corners: Corners,
) -> Rules:
    """The keywords of `RULE_NAMES` as plain values. The library checks the range of the lengths."""
    moves = integer(moves, "moves")
    if moves not in (4, 8):
        raise ValueError(f"moves must be 4 or 8, not {moves}")
    choice(charge, "charge", ("enter", "leave", "mean"))
    choice(corners, "corners", ("allow", "one-open", "forbid"))
    if type(charge_start) is not bool and not isinstance(charge_start, np.bool_):
        raise TypeError(f"charge_start must be True or False, not {charge_start!r}")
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
    return moves, charge, bool(charge_start), (height, width), length, corners


# On a small grid, the checks would take a tenth of the call.
_remembered = lru_cache(maxsize=32, typed=True)(checked)
