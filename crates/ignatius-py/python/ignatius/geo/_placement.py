"""Where a raster lies on the map."""

from __future__ import annotations

import math
import shlex
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyproj
import xarray as xr
from affine import Affine
from numpy.typing import NDArray
from rioxarray.exceptions import RioXarrayError

SAME_PLACE = 0.01
"""Points this many cells apart are the same, but for the rounding of their coordinates."""


@dataclass(frozen=True)
class Placement:
    """A raster with the dimensions (y, x), the map coordinates of its cells, and their system."""

    array: xr.DataArray
    transform: Affine
    crs: pyproj.CRS | None

    @classmethod
    def of(cls, array: Any, name: str) -> Placement:
        if not isinstance(array, xr.DataArray):
            hint = "; choose one of its variables" if isinstance(array, xr.Dataset) else ""
            raise TypeError(f"{name} must be a DataArray, not {type(array).__name__}{hint}")
        array = _one_band(array, name)
        crs = pyproj.CRS(array.rio.crs.to_wkt(version="WKT2_2019")) if array.rio.crs else None
        return cls(array, _transform(array, name), crs and crs.to_2d())

    @property
    def shape(self) -> tuple[int, int]:
        return self.array.shape[0], self.array.shape[1]

    @property
    def cell_size(self) -> tuple[float, float]:
        """A cell's height and width in map units."""
        t = self.transform
        return math.hypot(t.b, t.e), math.hypot(t.a, t.d)

    @property
    def unit(self) -> float | None:
        """The metres in a map unit, if it is a known length."""
        if self.crs is None or self.crs.is_geographic or not self.crs.axis_info:
            return None
        return self.crs.axis_info[0].unit_conversion_factor

    @property
    def degrees_a_unit(self) -> float | None:
        """None unless the raster is in longitude and latitude, or names no system and seems so."""
        if self.crs is not None:
            return _degrees_a_unit(self.crs) if self.crs.is_geographic else None
        (rows, cols), (height, width), left = self.shape, self.cell_size, self.transform.c
        is_on_globe = np.abs(self.centres([(0, 0), (rows - 1, 0)])[:, 1]).max() <= 90.5
        spans_globe = abs(cols * width - 360) < 1e-6 and left == -180
        return 1.0 if is_on_globe and ((height < 0.1 and abs(left) <= 360) or spans_globe) else None

    @property
    def is_on_globe(self) -> bool:
        """Whether the system is longitude and latitude, or Mercator's projection."""
        if self.crs is None:
            return False
        projection = (self.crs.source_crs if self.crs.is_bound else self.crs) or self.crs
        method = getattr(projection.coordinate_operation, "method_name", "")
        return self.crs.is_geographic or method.startswith(("Mercator", "Popular Visualisation"))

    def points(self, positions: Any) -> NDArray[np.float64]:
        """The (x, y) of each (row, col), where the middle of the first cell is (0.5, 0.5)."""
        t, (rows, cols) = self.transform, np.asarray(positions, np.float64).T
        return np.column_stack([t.c + cols * t.a + rows * t.b, t.f + cols * t.d + rows * t.e])

    def centres(self, cells: Any) -> NDArray[np.float64]:
        return self.points(np.add(cells, 0.5))

    def positions(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """The inverse of `points`."""
        t = self.transform
        with np.errstate(invalid="ignore"):
            dx, dy = points[:, 0] - t.c, points[:, 1] - t.f
            return np.column_stack([dy * t.a - dx * t.d, dx * t.e - dy * t.b]) / (
                t.a * t.e - t.d * t.b
            )

    def cells(self, positions: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """The cell at each position, and whether there is one. The raster's edge belongs to it."""
        is_inside = np.asarray(((positions >= 0) & (positions <= self.shape)).all(axis=1))
        cells = np.where(is_inside[:, None], positions, 0).astype(np.int64)
        return np.minimum(cells, np.subtract(self.shape, 1)), is_inside

    def extent(self) -> str:
        left, bottom, right, top = self.bounds()
        return f"the raster, which spans x {left} to {right} and y {bottom} to {top}"

    def bounds(self) -> list[float]:
        """The least x and y, then the greatest."""
        rows, cols = self.shape
        corners = self.points([(0, 0), (0, cols), (rows, 0), (rows, cols)])
        return [*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()]

    def parallels(self) -> tuple[list[float], float]:
        """The latitude of each row, and a cell's degrees of longitude."""
        if self.crs is not None and not self.is_on_globe:
            raise ValueError(
                "geodesic=True needs longitude and latitude, or Web Mercator; "
                "this raster's own cell size serves"
            )
        if self.transform.b or self.transform.d:
            raise ValueError(
                "the raster is rotated, so its rows are not parallels; turn it north up with "
                "rio.reproject, or give a cell_size"
            )
        ys = self.centres([(row, 0) for row in range(self.shape[0])])[:, 1]
        if self.crs is None or self.crs.is_geographic:
            scale = self.degrees_a_unit or 1.0
            latitudes = ys * scale
        else:
            inverse, span = pyproj.Proj(self.crs), 1e6 / (self.unit or 1.0)
            latitudes = inverse(np.zeros_like(ys), ys, inverse=True)[1]
            west, east = inverse([0, span], [0, 0], inverse=True)[0]
            scale = (east - west) % 360 / span
        if (farthest := np.abs(latitudes).max()) > 90 + 1e-6:
            raise ValueError(
                f"the raster reaches past a pole, to latitude {farthest}, so it is not in degrees"
            )
        return latitudes.clip(-90, 90).tolist(), self.cell_size[1] * scale

    def check_aligned(self, other: Placement, name: str, resampling: str) -> None:
        """Refuses a raster on another grid, and says how to put it on this one."""
        (rows, cols), corners = self.shape, [(0, 0), (self.shape[0], 0), (0, self.shape[1])]
        if not self._shares_system(other):
            difference = "it is in another coordinate system"
        elif other.shape != self.shape:
            difference = f"its shape is {other.shape}, not {self.shape}"
        elif np.abs(self.positions(other.points(corners)) - corners).max() > SAME_PLACE:
            difference = "it covers another extent, or its rows are in another order"
        else:
            return
        system = self.crs and other.crs and self.crs.to_string()
        flags = f"-t_srs {shlex.quote(system)} " if system else ""
        source = str(other.array.encoding.get("source", "FILE"))
        raise ValueError(
            f"{name} is not on the grid of the weights: {difference}; put it on that grid with "
            f"{name}.rio.reproject_match(weights), or with\n  gdalwarp {flags}"
            f"-te {' '.join(map(str, self.bounds()))} -ts {cols} {rows} {resampling} "
            f"{shlex.quote(source)} aligned.tif"
        )

    def _shares_system(self, other: Placement) -> bool:
        """Two spellings are of one system if converting between them moves nothing."""
        if self.crs is None or other.crs is None or self.crs == other.crs:
            return True
        try:
            convert = pyproj.Transformer.from_crs(other.crs, self.crs, always_xy=True).transform
        except pyproj.exceptions.ProjError:
            return False
        corners = other.points([(0, 0), other.shape])
        moved = np.column_stack(convert(*corners.T))
        return bool(np.abs(self.positions(moved) - self.positions(corners)).max() < SAME_PLACE)

    def labelled(self, values: NDArray[Any], name: str, **attrs: Any) -> xr.DataArray:
        """Floats as a raster in the same place, with NaN for nodata."""
        rio, dims = self.array.rio, self.array.dims
        coords = {key: value for key, value in self.array.coords.items() if value.ndim}
        array = xr.DataArray(values, coords, dims, name, attrs)
        array.rio.set_spatial_dims(x_dim=dims[1], y_dim=dims[0], inplace=True)
        if rio.crs:
            array.rio.write_crs(rio.crs, inplace=True)
        array.rio.write_transform(self.transform, inplace=True)
        array.rio.write_nodata(np.nan, encoded=True, inplace=True)
        return array


def _degrees_a_unit(crs: pyproj.CRS) -> float:
    degrees = math.degrees(crs.axis_info[0].unit_conversion_factor)
    # The unit is given in radians, whose last digit is rounded.
    return 1.0 if abs(degrees - 1) < 1e-12 else degrees


def _one_band(array: xr.DataArray, name: str) -> xr.DataArray:
    try:
        y, x = array.rio.y_dim, array.rio.x_dim
    except RioXarrayError:
        if not {"lat", "lon"} <= set(array.dims):
            raise ValueError(
                f"{name} has the dimensions {array.dims}; rename those of the map to 'y' and 'x'"
            ) from None
        y, x = "lat", "lon"
    others = [dim for dim in array.dims if dim not in (y, x)]
    for dim in others:
        if array.sizes[dim] != 1:
            raise ValueError(
                f"{name} has {array.sizes[dim]} layers along {dim!r}; "
                f"choose one, as with .isel({dim}=0)"
            )
    array = array.squeeze(others).transpose(y, x)
    array.rio.set_spatial_dims(x_dim=x, y_dim=y, inplace=True)
    return array


def _transform(array: xr.DataArray, name: str) -> Affine:
    """The file's own, to the last digit, unless slicing has left it behind the coordinates."""
    rio = array.rio
    stored = getattr(array.coords.get(rio.grid_mapping), "attrs", {}).get("GeoTransform")
    if stored is not None and _fits(found := Affine.from_gdal(*map(float, stored.split())), array):
        return found
    if stored is None and not set(array.dims) <= set(array.coords):
        raise ValueError(f"{name} has no map coordinates; for rows and columns, use ignatius.Grid")
    for recalc in False, True:
        with suppress(RioXarrayError):
            found = Affine(*rio.transform(recalc=recalc)[:6])
            if _fits(found, array):
                return found
    raise ValueError(
        f"the coordinates of {name} are not those of evenly spaced cells; "
        "resample it with rio.reproject"
    )


def _fits(t: Affine, array: xr.DataArray) -> bool:
    rows, cols = np.arange(array.shape[0]) + 0.5, np.arange(array.shape[1]) + 0.5
    expected = {array.dims[1]: t.c + cols * t.a, array.dims[0]: t.f + rows * t.e}
    if t.b or t.d:
        # rioxarray gives a rotated raster these two-dimensional coordinates.
        rows = rows[:, None]
        expected = {"xc": t.c + cols * t.a + rows * t.b, "yc": t.f + cols * t.d + rows * t.e}
    slack = SAME_PLACE * math.sqrt(abs(t.determinant))
    for key in expected.keys() & array.coords.keys():
        given = array.coords[key].values
        rounding = 2 * np.spacing(np.abs(given).max())
        if not np.abs(given - expected[key]).max() <= slack + rounding:
            return False
    return slack > 0
