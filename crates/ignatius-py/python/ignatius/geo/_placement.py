"""Where a raster lies on the map."""

from __future__ import annotations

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

from .._ground import Frame
from . import _systems


@dataclass(frozen=True)
class Placement:
    """A raster with the dimensions (y, x), the map coordinates of its cells, and their system."""

    array: xr.DataArray
    transform: Affine
    crs: pyproj.CRS | None
    """The horizontal part."""
    metres_a_height: float | None
    """What the vertical part says, if there is one."""
    frame: Frame

    @classmethod
    def of(cls, array: Any, name: str) -> Placement:
        if not isinstance(array, xr.DataArray):
            hint = "; choose one of its variables" if isinstance(array, xr.Dataset) else ""
            raise TypeError(f"{name} must be a DataArray, not {type(array).__name__}{hint}")
        array = _one_band(array, name)
        transform, crs, metres_a_height = _transform(array, name), None, None
        if array.rio.crs:
            crs, metres_a_height = _systems.split(array.rio.crs.to_wkt(version="WKT2_2019"))
        system = _systems.of_crs(crs) if crs else _systems.of_axes(array)
        frame = Frame(array.shape, transform.to_gdal(), system)
        return cls(array, transform, crs, metres_a_height, frame)

    @property
    def shape(self) -> tuple[int, int]:
        return self.array.shape[0], self.array.shape[1]

    def points(self, positions: Any) -> NDArray[np.float64]:
        """The (x, y) of each (row, col), where the middle of the first cell is (0.5, 0.5)."""
        return self.frame.points(np.ascontiguousarray(positions, np.float64))

    def centres(self, cells: Any) -> NDArray[np.float64]:
        return self.points(np.add(cells, 0.5))

    def locate(self, points: Any) -> tuple[NDArray[np.float64], NDArray[np.int64], list[bool]]:
        """The position of each (x, y), its cell, and whether it is on the raster."""
        return self.frame.locate(np.ascontiguousarray(points, np.float64))

    def extent(self) -> str:
        return f"the raster, which spans {self.frame.extent()}"

    def check_aligned(self, other: Placement, name: str, resampling: str) -> None:
        """Refuses a raster on another grid, and says how to put it on this one."""
        difference = self.frame.difference(other.frame, _systems.converter(other.crs, self.crs))
        if difference is None:
            return
        (rows, cols), system = self.shape, self.crs and other.crs and self.crs.to_string()
        flags = f"-t_srs {shlex.quote(system)} " if system else ""
        source = str(other.array.encoding.get("source", "FILE"))
        raise ValueError(
            f"{name} is not on the grid of the weights: {difference}; put it on that grid with "
            f"{name}.rio.reproject_match(weights), or with\n  gdalwarp {flags}"
            f"-te {' '.join(map(str, self.frame.bounds()))} -ts {cols} {rows} {resampling} "
            f"{shlex.quote(source)} aligned.tif"
        )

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
    if not 0 < abs(t.determinant) < np.inf:
        return False
    frame = Frame(array.shape, t.to_gdal(), None)
    for key in expected.keys() & array.coords.keys():
        given = array.coords[key].values
        rounding = 2 * np.spacing(np.abs(given).max())
        if not frame.is_same_coordinate(np.abs(given - expected[key]).max(), rounding):
            return False
    return True
