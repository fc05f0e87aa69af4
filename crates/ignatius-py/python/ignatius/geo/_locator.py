"""Finds points, lines and polygons, in any coordinate system, on a raster."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyproj
from numpy.typing import NDArray

from .._notes import warn
from ._listing import Listing
from ._placement import Placement
from ._systems import ellipsoid, transformed

NO_POINTS = np.empty((0, 2))

Part: TypeAlias = tuple[str, list[NDArray[np.float64]]]
"""GeoJSON's name for a point, a line or a polygon, and its arrays of (x, y)."""


class Entry(NamedTuple):
    """One of the places listed."""

    cells: NDArray[np.int64]
    """Those that are on the raster."""
    positions: NDArray[np.float64] = NO_POINTS
    """Exactly where it is, in rows and columns, if it is no line or area."""
    has_geometry: bool = True


class Locator:
    def __init__(self, placement: Placement, crs: pyproj.CRS | None) -> None:
        """`crs` is the system of the places, or None for the raster's own."""
        self.placement, self.crs, self.transformer = placement, crs, None
        if crs is None or crs == placement.crs:
            return
        if placement.crs is None:
            if not (crs.is_geographic and placement.frame.is_in_degrees()):
                raise ValueError(
                    "the raster names no coordinate system, so nothing can be converted to it; "
                    "give it one with rio.write_crs"
                )
            return
        try:
            self.transformer = pyproj.Transformer.from_crs(crs, placement.crs, always_xy=True)
        except pyproj.exceptions.ProjError:
            raise ValueError(
                f"coordinates cannot be converted from {crs.name} to {placement.crs.name}"
            ) from None

    def entries(self, listing: Listing) -> list[Entry]:
        if isinstance(listing.places, list):
            footprint = self.placement.frame.footprint
            return [Entry(*footprint(parts), bool(parts)) for parts in self.shapes(listing)]
        positions, cells, is_inside = self.placement.locate(self.converted(listing.places))
        return [
            Entry(cells[at : at + inside], positions[at : at + 1])
            for at, inside in enumerate(is_inside)
        ]

    def shapes(self, listing: Listing) -> list[list[Part]]:
        """The parts of each place, in the raster's system."""
        if not isinstance(listing.places, list):
            return [[("Point", [point[None]])] for point in self.converted(listing.places)]
        shapes = [[*_parts(geometry)] for geometry in listing.places]
        rings = [ring for parts in shapes for _, rings in parts for ring in rings]
        # One call for all of them is many times quicker than one for each.
        points = self.converted(np.concatenate([NO_POINTS, *rings]))
        moved = iter(np.split(points, np.cumsum([*map(len, rings)], dtype=np.int64)))
        return [[(kind, [next(moved) for _ in own]) for kind, own in parts] for parts in shapes]

    def has(self, point: NDArray[np.float64]) -> bool:
        return self.placement.locate(self.converted(point))[2][0]

    def warn_of_datum(self) -> None:
        """Says what a change of datum left uncertain in the last conversion, or refuses it."""
        if self.transformer is None or self.crs is None or self.placement.crs is None:
            return
        try:
            used = self.transformer.get_last_used_operation()
        except pyproj.exceptions.ProjError:
            used = self.transformer
        systems = (self.crs, self.placement.crs) if "ballpark" in used.description.lower() else ()
        unshifted = [*filter(None, map(ellipsoid, systems))]
        if note := self.placement.frame.datum_note(used.accuracy, unshifted):
            warn(note)

    def converted(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.transformer is None or not len(points):
            return np.ascontiguousarray(points)
        return transformed(self.transformer, points)


def _parts(geometry: Mapping[str, Any] | None) -> Iterator[Part]:
    if geometry is None:
        return
    if geometry["type"] == "GeometryCollection":
        for part in geometry["geometries"]:
            yield from _parts(part)
        return
    kind = geometry["type"].removeprefix("Multi")
    for part in geometry["coordinates"] if kind != geometry["type"] else [geometry["coordinates"]]:
        if len(part):
            rings = part if kind == "Polygon" else [[part] if kind == "Point" else part]
            yield kind, [np.array(ring, np.float64)[:, :2] for ring in rings if len(ring)]
