"""Finds points, lines and polygons, in any coordinate system, on a raster."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyproj
from numpy.typing import NDArray

from .. import _native
from ._listing import Listing
from ._placement import Placement
from ._terrain import warn

NO_CELLS = np.empty((0, 2), np.int64)
NO_POINTS = np.empty((0, 2))


class Entry(NamedTuple):
    """One of the places listed."""

    cells: NDArray[np.int64]
    """Those that are on the raster."""
    positions: NDArray[np.float64] = NO_POINTS
    """Exactly where it is, in rows and columns, if it is no line or area."""


class Locator:
    def __init__(self, placement: Placement, crs: pyproj.CRS | None) -> None:
        """`crs` is the system of the places, or None for the raster's own."""
        self.placement, self.crs, self.transformer = placement, crs, None
        if crs is None or crs == placement.crs:
            return
        if placement.crs is None:
            if not (crs.is_geographic and placement.degrees_a_unit):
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
            return [self._entry(geometry) for geometry in listing.places]
        positions = self.positions(listing.places)
        cells, is_inside = self.placement.cells(positions)
        return [
            Entry(cells[at : at + inside], positions[at : at + 1])
            for at, inside in enumerate(is_inside.tolist())
        ]

    def positions(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        points = self._converted(points)
        return self.placement.positions(points + self._turns(points))

    def warn_of_datum(self) -> None:
        """Says what a change of datum left uncertain in the last conversion."""
        if self.transformer is None:
            return
        try:
            accuracy = self.transformer.get_last_used_operation().accuracy
        except pyproj.exceptions.ProjError:
            accuracy = self.transformer.accuracy
        if accuracy:
            doubt = f"about {accuracy:g} m" if accuracy > 0 else "hundreds of metres"
            how = "" if accuracy > 0 else ", whose shift is not known"
            warn(f"places are converted to another datum{how}, so they may be off by {doubt}")

    def _converted(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        if self.transformer is None:
            return points
        return np.column_stack(self.transformer.transform(*points.T.tolist()))

    def _turns(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """What brings longitudes nearest the raster, which may run from 0 to 360."""
        shifts = np.zeros_like(points)
        if self.crs is not None and (degrees := self.placement.degrees_a_unit):
            turn, (left, _, right, _) = round(360 / degrees), self.placement.bounds()
            away = np.nan_to_num((left + right) / 2 - points[:, 0], posinf=0, neginf=0)
            shifts[:, 0] = np.round(away / turn) * turn
        return shifts

    def _entry(self, geometry: Mapping[str, Any] | None) -> Entry:
        cells, positions = [NO_CELLS], [NO_POINTS]
        for kind, rings in _parts(geometry):
            if kind == "Point":
                positions.append(self.positions(rings[0]))
                found, is_inside = self.placement.cells(positions[-1])
                cells.append(found[is_inside])
                continue
            rings = [self._converted(ring) for ring in rings]
            # A shape that crosses the seam of a raster in degrees is drawn on both sides.
            for shift in np.unique(self._turns(rings[0]), axis=0):
                drawn = [self.placement.positions(ring + shift) for ring in rings]
                if not np.isfinite(np.concatenate(drawn)).all():
                    continue
                cells.append(_native.burn(self.placement.shape, drawn, kind == "Polygon"))
        return Entry(np.concatenate(cells), np.concatenate(positions))


def _parts(geometry: Mapping[str, Any] | None) -> Iterator[tuple[str, list[NDArray[np.float64]]]]:
    """Each point, line or polygon, as a list of arrays of (x, y)."""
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
            yield kind, [np.array(ring, np.float64)[:, :2] for ring in rings]
