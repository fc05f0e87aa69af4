"""The keywords of rules and options, for type checkers. The library parses and checks them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

from . import _native
from ._cells import CellLike
from ._checks import Number, Numbers
from ._weights import WeightsLike

Table: TypeAlias = Sequence[Sequence[Number]] | NDArray[Any]
Hexagons: TypeAlias = Literal["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial"]
NamedWalk: TypeAlias = Literal["tobler", "tobler-factor", "naismith", "surface"]
Links: TypeAlias = Iterable[tuple[CellLike, CellLike, Number]] | NDArray[Any]
Pairs: TypeAlias = Iterable[Sequence[CellLike] | CellLike] | NDArray[Any]
Direction: TypeAlias = Literal["from", "towards"]


class RuleKeywords(TypedDict, total=False):
    moves: int | Literal["any"] | Hexagons | Table
    charge: Literal["enter", "leave", "mean"]
    charge_start: bool
    cell_size: Number | Numbers
    diagonal: Number | None
    corners: Literal["allow", "one-open", "forbid"]
    wall: Number | Numbers | None
    blocked: Mapping[tuple[int, int], ArrayLike] | None
    links: Links | None
    wrap: Literal["cols", "rows", "both"] | None
    elevation: WeightsLike | None
    walk: NamedWalk | Mapping[str, Number] | Table | None
    max_slope: Number | str | None
    keep_voids: bool
    turn_cost: Number | None
    max_turn: Number | None


class RouteKeywords(TypedDict, total=False):
    partial: bool
    budget: Number | None
    open_ends: bool
    ties: Literal["straight", "fewest-turns"]
    heading: CellLike | None
    within: Number | None
    snap: Number | None


class FieldKeywords(TypedDict, total=False):
    budget: Number | None
    direction: Direction
    open_ends: bool
    heading: CellLike | None


class RulesAndRoute(RuleKeywords, RouteKeywords, total=False):
    pass


class RulesAndField(RuleKeywords, FieldKeywords, total=False):
    pass


ROUTE_OPTIONS, FIELD_OPTIONS = map(frozenset, _native.option_names())


def split(
    keywords: Mapping[str, Any], names: frozenset[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that have one of the names, and the rest."""
    named, rest = {}, dict(keywords)
    for name in names.intersection(keywords):
        named[name] = rest.pop(name)
    return named, rest
