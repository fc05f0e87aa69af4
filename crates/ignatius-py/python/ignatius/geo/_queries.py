"""The queries on rasters."""

from __future__ import annotations

import json
import math
import re
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from .. import _checks, _native, _queries
from .._cells import CellLike
from .._checks import Number, Numbers
from .._keywords import Direction
from .._notes import warn
from . import _route
from ._route import Route
from ._searcher import Cells, Sets
from ._sites import Finder, Sites
from ._terrain import terrain

if TYPE_CHECKING:
    import geopandas


class NamedField(xr.Dataset):  # type: ignore[no-untyped-call]
    """A field whose sources have ids that are not numbers. Pickles hold this name."""

    __slots__ = ()

    def to_netcdf(self, *args: Any, **keywords: Any) -> Any:
        """Saves the ids as JSON, since the third version of NetCDF has no lists of texts."""
        plain = xr.Dataset(self.data_vars, self.coords, self.attrs).copy()
        for layer in plain.variables.values():
            if isinstance(layer.attrs.get("ids"), list):
                layer.attrs["ids"] = json.dumps(layer.attrs["ids"], default=str)
        return plain.to_netcdf(*args, **keywords)


def field(
    raster: xr.DataArray | None = None,
    sources: Any = None,
    *,
    xy: Any = None,
    lonlat: Any = None,
    ids: Any = None,
    id_field: str | None = None,
    snap: float | None = None,
    skip_outside: bool = False,
    budget: Number | None = None,
    direction: Direction = "from",
    heading: CellLike | None = None,
    start_values: Number | Numbers | None = None,
    start_field: str | None = None,
    threads: int | None = None,
    **rules: Any,
) -> xr.Dataset:
    """The `cost` from the nearest source to every cell, which one is `nearest`, and the
    `direction` of the step towards it. All are NaN where a cell is not reached. With
    `turn_cost` or `max_turn` there is no `direction`, since the step depends on the heading.

    `nearest` holds the sources' ids if they are whole numbers. Otherwise it holds positions in the
    list `nearest.attrs["ids"]`. `budget`, `direction`, `heading`, `threads` and `start_values`,
    which takes a number for each place listed, are as in `ignatius.Grid.field`. `start_field` names
    a column of start values. See `ignatius.geo` for the rest.
    """
    with terrain(raster, rules, threads) as ground:
        finder = Finder(ground, snap, skip_outside)
        sites = finder.sites("source", sources, xy, lonlat, ids, id_field)
        starts, (labels, attrs) = (
            _start_values(sites, start_values, start_field),
            _labels(sites.ids),
        )
        shape, per_cell = ground.placement.shape, sites.for_each_cell(labels).astype(np.float64)
        options = {"budget": budget, "direction": direction, "heading": heading}
        query = _queries.field_query(shape, sites.all_cells(), starts, options)
        costs, nearest, codes = ground.searcher.field(query, per_cell)
    layers = [
        ground.placement.labelled(costs, "cost", **ground.units),
        ground.placement.labelled(nearest, "nearest", **attrs),
    ]
    if codes is not None:
        layers.append(ground.placement.labelled(codes, "direction"))
    label_of = dict(zip(sites.ids, labels, strict=True))
    listed = {"sources": json.dumps([(label_of[id_], id_) for id_ in sites.by_id()], default=str)}
    return (NamedField if attrs else xr.Dataset)({it.name: it for it in layers}, attrs=listed)


def route(
    raster: xr.DataArray | None = None,
    start: Any = None,
    goal: Any = None,
    *,
    via: Any = None,
    xy: Any = None,
    lonlat: Any = None,
    snap: float | None = None,
    skip_outside: bool = False,
    heading: CellLike | None = None,
    **rules: Any,
) -> Route | None:
    """The cheapest route from any part of `start` to any part of `goal`, or None if there is none.

    In their place, `xy` or `lonlat` may give the pair. `via` lists points to pass in order, which
    with `lonlat` are longitudes and latitudes too. `heading` is a move (dr, dc) in the
    raster's rows and columns, as in `ignatius.Grid.route`. See `ignatius.geo` for the rest.
    """
    with terrain(raster, rules) as ground:
        ground.searcher.check_routes()
        finder = Finder(ground, snap, skip_outside)
        starts, goals = finder.ends(start, goal, xy, lonlat)
        found = ground.searcher.route(starts, finder.stops(via, lonlat is not None), goals, heading)
    return None if found is None else _route.on_map(ground, found)


def matrix(
    raster: xr.DataArray | None = None,
    sites: Any = None,
    goals: Any = None,
    *,
    budget: Number | None = None,
    xy: Any = None,
    lonlat: Any = None,
    ids: Any = None,
    id_field: str | None = None,
    snap: float | None = None,
    skip_outside: bool = False,
    **rules: Any,
) -> xr.DataArray:
    """The least cost from each site to each other, or else to each of `goals`, found on all cores.

    Its dimensions are "from" and "to", and their coordinates are the ids. It is inf where there is
    no route, or none within the `budget`. See `ignatius.geo` for the arguments.
    """
    with terrain(raster, rules) as ground:
        given = (sites, xy, lonlat, ids, id_field), goals, budget
        sets, labels = _sets(Finder(ground, snap, skip_outside), *given)
        costs = ground.searcher.costs(sets)
    axes = [np.array(ids, object if len({*map(type, ids)}) > 1 else None) for ids in labels]
    return xr.DataArray(
        costs, [("from", axes[0]), ("to", axes[1])], name="cost", attrs=ground.units
    )


def network(
    raster: xr.DataArray | None = None,
    sites: Any = None,
    goals: Any = None,
    *,
    budget: Number | None = None,
    tree: bool = False,
    xy: Any = None,
    lonlat: Any = None,
    ids: Any = None,
    id_field: str | None = None,
    snap: float | None = None,
    skip_outside: bool = False,
    **rules: Any,
) -> geopandas.GeoDataFrame:
    """The routes that `matrix` prices, with the columns from, to, cost and length.

    With `tree`, only those of a minimum spanning tree, each in its cheaper direction.
    """
    if tree and goals is not None:
        raise TypeError("a tree joins the sites of one set, so give it no goals")
    with terrain(raster, rules) as ground:
        ground.searcher.check_routes()
        given = (sites, xy, lonlat, ids, id_field), goals, budget
        sets, (starts, others) = _sets(Finder(ground, snap, skip_outside), *given)
        wanted = np.full((len(starts), len(others)), not tree)
        if goals is None:
            np.fill_diagonal(wanted, False)
        for pair in _native.spanning_pairs(ground.searcher.costs(sets)) if tree else ():
            wanted[pair] = True
        routes = sorted(ground.searcher.routes(sets, wanted), key=lambda found: found[:2])
    ends = {"from": [starts[a] for a, _, _ in routes], "to": [others[b] for _, b, _ in routes]}
    lines = [_route.on_map(ground, route) for *_, route in routes]
    return _route.table(lines, ground.placement.crs, ends)


def corridor(
    raster: xr.DataArray | None = None,
    start: Any = None,
    goal: Any = None,
    *,
    within: Number | str | None = None,
    xy: Any = None,
    lonlat: Any = None,
    snap: float | None = None,
    skip_outside: bool = False,
    threads: int | None = None,
    **rules: Any,
) -> xr.DataArray:
    """For each cell, the cost of the cheapest route from `start` to `goal` that passes it.

    `within` keeps only the cells that cost at most this much more than the cheapest route: a cost,
    or a share such as "5%". The rest are NaN. The ends are as in `route`, and `threads` as in
    `field`.
    """
    share, margin = _within(within)
    with terrain(raster, rules, threads) as ground:
        starts, goals = Finder(ground, snap, skip_outside).ends(start, goal, xy, lonlat)
        if note := _native.shared_end_note(starts, goals):
            warn(note)
        costs, has_route = ground.searcher.corridor(starts, goals, share, margin)
    if not has_route:
        warn("there is no route from the start to the goal, so the corridor is empty")
    return ground.placement.labelled(costs, "cost", **ground.units)


def _sets(
    finder: Finder, sites: tuple[Any, ...], goals: Any, budget: Number | None
) -> tuple[Sets, tuple[list[Any], list[Any]]]:
    """With the ids of each. `sites` name the first, as the arguments of `Finder.sites` do."""
    starts: dict[Any, Cells] = finder.sites("site" if goals is None else "source", *sites).by_id()
    others = (
        starts
        if goals is None
        else finder.sites("goal", goals, None, None, None, sites[-1]).by_id()
    )
    most = None if budget is None else float(_checks.number(budget, "budget"))
    return Sets([*starts.values()], [*others.values()], most), ([*starts], [*others])


def _within(given: Any) -> tuple[float, float]:
    """A share of the least cost, and a cost."""
    if given is None:
        return 0, math.inf
    is_share = isinstance(given, str) and given.strip().endswith("%")
    try:
        amount = float(given.strip()[:-1] if is_share else _checks.number(given, "within"))
    except (TypeError, ValueError):
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise ValueError(f"within must be a cost, or a share such as '5%', not {given!r}")
    return (amount / 100, 0) if is_share else (0, amount)


def _start_values(sites: Sites, given: Any, column: str | None) -> Any:
    """One for each cell, from the argument or else from a table's column."""
    if column is not None:
        if given is not None or sites.listing is None:
            raise TypeError("start_field names a column of the sources, in place of start_values")
        given = [0 if pd.isna(value) else value for value in sites.listing.column(column)]
        return sites.for_each_cell(
            [_checks.number(value, f"each of {column!r}") for value in given]
        )
    if given is None and sites.listing:
        if note := _native.unused_start_note(sites.listing.columns):
            warn(note)
    if not _checks.is_many(given):
        return given
    values = [_checks.number(value, "each of start_values") for value in given]
    if len(values) != len(sites.ids):
        raise ValueError(
            f"start_values needs one value a source: {len(sites.ids)}, not {len(values)}"
        )
    return sites.for_each_cell(values)


def _labels(ids: list[Any]) -> tuple[list[int], dict[str, Any]]:
    """A number for each id that a float holds exactly, and what is needed to read them."""
    spelled = [re.fullmatch(r"([+-]?[0-9]{1,18})(\.0)?", str(id_)) for id_ in ids]
    whole = [int(found[1]) for found in spelled if found]
    if (
        len(whole) == len(ids)
        and len({*whole}) == len({*ids})
        and all(abs(id_) <= 2**53 for id_ in whole)
    ):
        return whole, {}
    numbers = {id_: number for number, id_ in enumerate(dict.fromkeys(ids))}
    return [numbers[id_] for id_ in ids], {"ids": [*numbers]}
