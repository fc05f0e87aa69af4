"""Georeferenced arrays for the tests."""

import numpy as np
import pyproj
import rioxarray  # noqa: F401
import xarray as xr
from affine import Affine

PLACEMENTS = {
    "utm": (32632, Affine(30, 0, 500_000, 0, -20, 5_200_000)),
    "turned": (32632, Affine(24, 12, 500_000, 18, -16, 5_200_000)),
    "degrees": (4326, Affine(1 / 1200, 0, 10.3, 0, -1 / 1200, 61.1)),
    "mercator": (3857, Affine(150, 0, 1_100_000, 0, -150, 8_400_000)),
    "globe": (4326, Affine(10, 0, 0, 0, -10, 45)),
}


def raster(values, placement="utm", nodata=None):
    crs, t = PLACEMENTS.get(placement, placement)
    rows, cols = (np.arange(count) + 0.5 for count in values.shape)
    coords = {} if t.b else {"y": t.f + rows * t.e, "x": t.c + cols * t.a}
    array = xr.DataArray(values, coords, ("y", "x")).rio.write_transform(t)
    array = array if crs is None else array.rio.write_crs(crs)
    return array if nodata is None else array.rio.write_nodata(nodata)


def centre(array, row, col):
    t = array.rio.transform()
    return t.c + (col + 0.5) * t.a + (row + 0.5) * t.b, t.f + (col + 0.5) * t.d + (row + 0.5) * t.e


def lonlat(array, row, col):
    convert = pyproj.Transformer.from_crs(array.rio.crs, 4326, always_xy=True)
    return convert.transform(*centre(array, row, col))
