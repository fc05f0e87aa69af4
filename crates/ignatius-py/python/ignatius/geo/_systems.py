"""Describes pyproj's coordinate systems to `ignatius-geo`."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pyproj
import xarray as xr
from numpy.typing import NDArray
from pyproj.exceptions import ProjError

from .. import _native
from .._ground import System


@lru_cache(maxsize=16)
def split(wkt: str) -> tuple[pyproj.CRS, float | None]:
    """The horizontal system, and the metres in a unit of height if there is a vertical one."""
    crs = pyproj.CRS(wkt)
    units = [axis.unit_conversion_factor for axis in crs.axis_info if axis.direction == "up"]
    return crs.sub_crs_list[0] if crs.is_compound else crs, units[0] if units else None


def ellipsoid(crs: pyproj.CRS) -> tuple[float, float] | None:
    """Its radius and its flattening."""
    if (found := crs.ellipsoid) is None:
        return None
    return found.semi_major_metre, 1 / (found.inverse_flattening or math.inf)


def of_crs(crs: pyproj.CRS) -> System:
    unit = crs.axis_info[0].unit_conversion_factor if crs.axis_info else None
    if crs.is_geographic:
        return System(ellipsoid(crs), degrees_a_unit=math.degrees(unit) if unit else 1.0)
    return System(ellipsoid(crs), metres_a_unit=unit, projection=Projection.of(crs))


def of_axes(array: xr.DataArray) -> System | None:
    """For a raster that names no system: WGS 84 if its axes say that they are in degrees."""
    for dim in array.dims:
        unit = array[dim].attrs.get("units")
        if not _native.is_in_degrees(str(dim), None if unit is None else str(unit)):
            return None
    return of_crs(pyproj.CRS(4326))


def converter(source: pyproj.CRS | None, target: pyproj.CRS | None) -> Callable[..., Any]:
    """A function of x and y, which gives None if the systems have nothing to do with each other."""
    if source is None or target is None or source == target:
        return lambda x, y: (x, y)
    try:
        return pyproj.Transformer.from_crs(source, target, always_xy=True).transform
    except ProjError:
        return lambda x, y: None


class Projection:
    """Between a system's coordinates and the degrees of its own datum."""

    def __init__(self, crs: pyproj.CRS, angles: pyproj.CRS) -> None:
        self._transformer = pyproj.Transformer.from_crs(crs, angles, always_xy=True)
        self._degrees_a_unit = math.degrees(angles.axis_info[0].unit_conversion_factor)

    @classmethod
    def of(cls, crs: pyproj.CRS) -> Projection | None:
        crs = (crs.source_crs if crs.is_bound else None) or crs
        try:
            return cls(crs, crs.geodetic_crs) if crs.is_projected and crs.geodetic_crs else None
        except ProjError:
            return None

    def unproject(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        return transformed(self._transformer, points) * self._degrees_a_unit

    def project(self, degrees: NDArray[np.float64]) -> NDArray[np.float64]:
        return transformed(self._transformer, degrees / self._degrees_a_unit, "INVERSE")


def transformed(
    transformer: pyproj.Transformer, points: NDArray[np.float64], direction: str = "FORWARD"
) -> NDArray[np.float64]:
    # pyproj takes an array of one point for a number, which NumPy warns of.
    xs, ys = points.T.tolist() if len(points) == 1 else points.T
    return np.column_stack(transformer.transform(xs, ys, direction=direction))
