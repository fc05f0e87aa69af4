"""From the places that a user names to their cells and ids."""

from __future__ import annotations

import reprlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .. import _arrays, _checks
from .._notes import warn
from . import _listing
from ._listing import WGS84, Listing
from ._locator import Entry, Locator
from ._placement import Placement
from ._terrain import Terrain


@dataclass
class Sites:
    """The places listed, in order. Those that share an id are one site."""

    noun: str
    ids: list[Any]
    names: list[Any] | None
    """What else their table calls them."""
    cells: list[NDArray[np.int64]]
    """None are left of a place that was skipped."""
    listing: Listing | None
    """None for a raster of ids."""

    def named(self, numbers: list[int]) -> str:
        """The subject of a sentence about these places."""
        first = f"the {self.noun}" if self.ids == [0] else f"{self.noun} {self.ids[numbers[0]]!r}"
        first += f" ({self.names[numbers[0]]!r})" if self.names else ""
        return f"{first}, like {len(numbers) - 1} more," if numbers[1:] else first

    def all_cells(self) -> NDArray[np.int64]:
        return np.concatenate(self.cells)

    def for_each_cell(self, values: Any) -> NDArray[Any]:
        return np.repeat(values, [len(cells) for cells in self.cells])

    def by_id(self) -> dict[Any, NDArray[np.int64]]:
        parts: dict[Any, list[NDArray[np.int64]]] = {}
        for id_, cells in zip(self.ids, self.cells, strict=True):
            parts.setdefault(id_, []).append(cells)
        return {id_: np.concatenate(part) for id_, part in parts.items() if any(map(len, part))}


@dataclass
class Finder:
    terrain: Terrain
    snap: float | None
    skip_outside: bool

    def __post_init__(self) -> None:
        if self.snap is not None and not _checks.number(self.snap, "snap") >= 0:
            raise ValueError(f"snap must be a distance of zero or more, not {self.snap}")

    def sites(
        self, noun: str, places: Any, xy: Any, lonlat: Any, ids: Any, id_field: str | None
    ) -> Sites:
        given = [value for value in (places, xy, lonlat) if value is not None]
        if len(given) != 1:
            raise TypeError(f"give the {noun}s as one of: the second argument, xy= or lonlat=")
        found = self._find(noun, given[0], lonlat is not None, ids, id_field)
        self._check_walls(found, needs_one=True)
        return found

    def ends(self, start: Any, goal: Any, xy: Any, lonlat: Any) -> list[NDArray[np.int64]]:
        """The cells of a start, and those of a goal."""
        pairs = [pair for pair in (xy, lonlat) if pair is not None]
        if len(pairs) == 1 and start is goal is None:
            if not _checks.is_many(pairs[0]) or len(pairs[0]) != 2:
                raise ValueError(f"expected a start and a goal, not {reprlib.repr(pairs[0])}")
            start, goal = pairs[0]
        elif pairs or start is None or goal is None:
            raise TypeError("give a start and a goal, or the pair of them as xy= or lonlat=")
        cells = []
        for noun, place in ("start", start), ("goal", goal):
            found = self._find(noun, place, lonlat is not None, None, None)
            self._check_walls(found, needs_one=False)
            cells.append(found.all_cells())
        return cells

    def stops(self, places: Any, in_lonlat: bool) -> NDArray[np.int64]:
        """The cell of each. None is left out, as the route would then be another."""
        if places is None or (isinstance(places, list | tuple) and not places):
            return np.empty((0, 2), np.int64)
        found = replace(self, skip_outside=False)._find("stop", places, in_lonlat, None, None)
        if areas := [number for number, cells in enumerate(found.cells) if len(cells) > 1]:
            raise ValueError(
                f"{found.named(areas)} covers several cells; give a point for each stop"
            )
        self._check_walls(found, needs_one=False)
        return found.all_cells()

    def _find(self, noun: str, places: Any, in_lonlat: bool, ids: Any, field: str | None) -> Sites:
        placement, listing = self.terrain.placement, None
        if isinstance(places, xr.DataArray):
            if ids is not None or field is not None:
                raise TypeError("the values of a raster of ids are its ids; give no others")
            ids, entries = _patches(places, placement)
        else:
            listing = _listing.read(places, WGS84 if in_lonlat else None, placement)
            ids, locator = listing.ids(ids, field), Locator(placement, listing.crs)
            entries = locator.entries(listing)
            locator.warn_of_datum()
        if not entries:
            raise ValueError(f"there is no {noun}")
        cells = self._snapped(entries)
        sites = Sites(noun, ids, listing.names() if listing and not field else None, cells, listing)
        if outside := [number for number, cells in enumerate(sites.cells) if not len(cells)]:
            fault = f"{sites.named(outside)} is outside {placement.extent()}"
            fault += _hint(placement, listing, outside[0]) if listing else ""
            if empty := [number for number in outside if not entries[number].has_geometry]:
                fault = f"{sites.named(empty)} has no geometry"
                if more := len(outside) - len(empty):
                    fault += f" ({more} more: outside the raster)"
            if len(outside) == len(ids):
                raise ValueError(fault)
            if not self.skip_outside:
                raise ValueError(
                    fault if noun == "stop" else f"{fault}; skip_outside=True leaves it out"
                )
            warn(f"{fault}, so it is left out")
        return sites

    def _check_walls(self, sites: Sites, needs_one: bool) -> None:
        """Warns of sites that have no open cell. It is an error if one is needed and none has."""
        cells = sites.by_id()
        is_open = dict(zip(cells, self.terrain.searcher.have_open([*cells.values()]), strict=True))
        if walled := [number for number, id_ in enumerate(sites.ids) if not is_open.get(id_, True)]:
            advice = "snap=DISTANCE moves it to the nearest open cell"
            if self.snap is not None:
                advice = f"no open cell is within snap={self.snap}"
            fault = f"{sites.named(walled)} is on a wall or on nodata"
            if needs_one and not any(is_open.values()):
                raise ValueError(f"{fault}; {advice}")
            warn(f"{fault}, so it has no routes; {advice}")

    def _snapped(self, entries: list[Entry]) -> list[NDArray[np.int64]]:
        cells, searcher = [entry.cells for entry in entries], self.terrain.searcher
        if self.snap is not None:
            for number in np.flatnonzero(np.logical_not(searcher.have_open(cells))):
                points, own = entries[number].positions.copy(), cells[number].copy()
                nearest = searcher.nearest_open(points, own, self.snap)
                cells[number] = nearest if len(nearest) else cells[number]
        return cells


def _patches(raster: xr.DataArray, placement: Placement) -> tuple[list[int], list[Entry]]:
    """The ids above zero, from the lowest, and the cells of each."""
    layer = Placement.of(raster, "the raster of ids")
    placement.check_aligned(layer, "ids", "-r near")
    if _arrays.is_chunked(layer.array):
        from ..dask._raster import Raster

        cells, found = Raster.of(layer.array, "the raster of ids").where(_are_ids)
    else:
        values = np.ma.filled(_arrays.masked(layer.array), 0)
        cells = np.argwhere(_are_ids(values))
        found = values[tuple(cells.T)]
    for at in np.flatnonzero(found % 1 > 0):
        cell = tuple(cells[at].tolist())
        raise ValueError(f"cell {cell} holds {found[at]}, but an id must be a whole number")
    order = np.argsort(found, kind="stable")
    ids, firsts = np.unique(found[order], return_index=True)
    return [*map(int, ids)], [*map(Entry, np.split(cells[order], firsts)[1:])]


def _are_ids(values: NDArray[Any]) -> NDArray[np.bool_]:
    return (values > 0) & (values < np.inf)


def _hint(placement: Placement, listing: Listing, number: int) -> str:
    """The likely mistake, if another reading would put a point on the raster."""
    if isinstance(listing.places, list) or placement.crs is None or not placement.crs.geodetic_crs:
        return ""
    point = listing.places[number : number + 1]
    if listing.crs is None:
        hint = "; it is on the raster as a longitude and a latitude, which lonlat= takes"
    else:
        point, hint = point[:, ::-1], "; it is on the raster if swapped: the longitude comes first"
    return hint if Locator(placement, WGS84).has(point) else ""
