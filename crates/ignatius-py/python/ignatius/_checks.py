"""Checks single values that no setting of the library's takes."""

from __future__ import annotations

import numbers
import operator
import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Number: TypeAlias = float | np.integer[Any] | np.floating[Any]
Numbers: TypeAlias = Sequence[Number] | NDArray[Any]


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


def flag(value: Any, name: str) -> bool:
    if type(value) is not bool and not isinstance(value, np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def integer(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def offset(down: Any, right: Any) -> tuple[int, int]:
    """A move's rows and columns, which may be whole floats."""
    move = number(down, "a move's rows"), number(right, "a move's columns")
    if move[0] % 1 or move[1] % 1:
        raise TypeError(f"the move {move} must go a whole number of rows and columns")
    if max(map(abs, move)) >= 1 << 31:
        raise ValueError(f"the move {move} is longer than any grid")
    return int(move[0]), int(move[1])


def threads(given: Any) -> int | None:
    """The most threads to use, or None for all cores."""
    if given is None:
        return None
    most = integer(given, "threads")
    if most < 1:
        raise ValueError(f"threads must be at least 1, or None for all, not {most}")
    return min(most, sys.maxsize)
