"""Lengths and places in many coordinate systems, against pyproj: the command, Python and Dask."""

import json
import os
import subprocess

import numpy as np
import pyproj
import pytest
import rioxarray
from affine import Affine
from rasters import centre, raster

from ignatius import geo

COMMAND = os.environ.get("IGNATIUS")
SIDE = 24
SYSTEMS = {
    # With the longitudes and the latitudes where a raster may lie.
    "degrees": ("EPSG:4326", (-170, 170), (-75, 75)),
    "another ellipsoid": ("EPSG:4230", (0, 20), (40, 60)),
    "grads": ("EPSG:4807", (0, 5), (44, 50)),
    "the Moon": ("+proj=longlat +R=1737400", (-170, 170), (-70, 70)),
    "Web Mercator": ("EPSG:3857", (-170, 170), (25, 75)),
    "Mercator": ("EPSG:3395", (-170, 170), (-70, -25)),
    "polar stereographic": ("EPSG:3413", (-180, 180), (45, 55)),
    "antarctic stereographic": ("EPSG:3031", (-180, 180), (-89, -85)),
    "Lambert conic": ("EPSG:3034", (0, 25), (48, 54)),
    "far from a UTM zone": ("EPSG:32633", (35, 45), (0, 20)),
    "sinusoidal": ("+proj=sinu +R=6371007.181", (60, 140), (20, 60)),
    "Mollweide": ("ESRI:54009", (-140, 140), (-60, 60)),
    "EASE-Grid": ("EPSG:6933", (-170, 170), (40, 70)),
    "Lambert azimuthal": ("EPSG:6931", (-180, 180), (20, 50)),
    "Albers in feet": (
        "+proj=aea +lat_1=29.5 +lat_2=45.5 +lon_0=-96 +datum=WGS84 +units=ft",
        (-120, -70),
        (58, 65),
    ),
    "Equal Earth": ("EPSG:8857", (-140, 140), (45, 65)),
    "plate carree": ("EPSG:4087", (-170, 170), (30, 70)),
    "Robinson": ("ESRI:54030", (-140, 140), (-60, 60)),
    "Miller": ("ESRI:54003", (-170, 170), (30, 70)),
    "azimuthal equidistant": ("+proj=aeqd +lat_0=40 +lon_0=0 +datum=WGS84", (70, 110), (0, 40)),
}


class Sample:
    """A raster of ones, somewhere in a system, and pyproj's view of it."""

    def __init__(self, name, seed):
        text, longitudes, latitudes = SYSTEMS[name]
        self.random = np.random.default_rng([seed, *name.encode()])
        self.crs = pyproj.CRS(text)
        geodetic = self.crs.geodetic_crs
        self.degrees = np.degrees(geodetic.axis_info[0].unit_conversion_factor)
        self.convert = pyproj.Transformer.from_crs(self.crs, geodetic, always_xy=True).transform
        place = np.array([self.random.uniform(*longitudes), self.random.uniform(*latitudes)])
        x, y = self.convert(*place / self.degrees, direction="INVERSE")
        size = 10 ** self.random.uniform(1.5, 4.3) * (1e-5 if self.crs.is_geographic else 1)
        transform = Affine(size, 0, x, 0, -size * self.random.choice([1, 0.7]), y)
        self.ones = raster(np.ones((SIDE, SIDE)), (self.crs.to_wkt(), transform))

    def metres(self, cells):
        lonlat = np.array([self.convert(*centre(self.ones, *cell)) for cell in cells])
        return self.crs.get_geod().line_length(*(lonlat * self.degrees).T)


def run(*words):
    ran = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran


@pytest.fixture(params=[(name, seed) for name in SYSTEMS for seed in (0, 1)], ids=str)
def sample(request):
    return Sample(*request.param)


def test_each_step_is_as_long_as_on_the_ellipsoid(sample):
    for _ in range(3):
        ends = [centre(sample.ones, *sample.random.integers(0, SIDE, 2)) for _ in range(2)]
        route = geo.route(sample.ones, *ends, moves=16)
        steps = [sample.metres(pair) for pair in zip(route.cells, route.cells[1:], strict=False)]
        np.testing.assert_allclose(np.diff(route.times), steps, rtol=0.002)
        assert route.length == pytest.approx(route.cost)


def test_chunks_give_the_same_bits(sample):
    source = centre(sample.ones, 5, 7)
    whole = geo.field(sample.ones, source).cost
    np.testing.assert_array_equal(geo.field(sample.ones.chunk(13), source).cost, whole)


@pytest.mark.skipif(not COMMAND, reason="needs the command's path in IGNATIUS")
def test_the_command_agrees(sample, tmp_path):
    weights = sample.ones.copy(data=sample.random.uniform(1, 3, (SIDE, SIDE)))
    path, out = tmp_path / "weights.tif", tmp_path / "costs.npy"
    weights.rio.to_raster(path)
    with rioxarray.open_rasterio(path) as opened:
        ours = geo.field(opened, centre(weights, 5, 7)).cost
    assert "--planar" in run("field", path, "--from", "5,7", "-o", out).stderr
    in_memory = np.load(out)
    # PROJ and proj4rs invert Robinson's table by different iterations.
    np.testing.assert_allclose(
        in_memory, ours, rtol=1e-3 if "Robinson" in sample.crs.name else 1e-6
    )
    run("field", path, "--from", "5,7", "-o", out, "--memory", "8M")
    np.testing.assert_array_equal(np.load(out), in_memory)


@pytest.mark.skipif(not COMMAND, reason="needs the command's path in IGNATIUS")
@pytest.mark.filterwarnings("ignore:.*another datum")
@pytest.mark.parametrize("name", [name for name in SYSTEMS if name != "the Moon"])
@pytest.mark.parametrize("suffix", ["tif", "asc"])
def test_places_fall_in_the_same_cells(name, suffix, tmp_path):
    sample, path = Sample(name, 2), tmp_path / f"ones.{suffix}"
    sample.ones.rio.to_raster(path, driver={"tif": "GTiff", "asc": "AAIGrid"}[suffix])
    convert = pyproj.Transformer.from_crs(sample.crs, 4326, always_xy=True).transform
    cells = sample.random.integers(0, SIDE, (2, 2)).tolist()
    ends = [convert(*centre(sample.ones, *cell)) for cell in cells]
    flags = [f"--{end}-lonlat={x},{y}" for end, (x, y) in zip(("from", "to"), ends, strict=True)]
    printed = json.loads(run("route", path, *flags, "--format", "json").stdout)
    with rioxarray.open_rasterio(path) as opened:
        ours = geo.route(opened, lonlat=ends)
    assert [printed["from"], printed["to"]] == ours.cells[[0, -1]].tolist() == cells
    assert printed["cost"] == pytest.approx(ours.cost, rel=1e-3)


@pytest.mark.parametrize("code, x, y", [(32633, 3e5, 5e6), (27700, 4e5, 3e5), (2263, 1e6, 2e5)])
def test_a_map_that_is_true_enough_keeps_its_lengths(code, x, y):
    ones = raster(np.ones((3, 11)), (code, Affine(30, 0, x, 0, -30, y)))
    assert geo.route(ones, centre(ones, 0, 0), centre(ones, 0, 10)).cost == 300


def test_cells_beyond_the_rim_of_a_world_map_are_walls():
    world = raster(np.ones((36, 72)), ("ESRI:54009", Affine(5e5, 0, -18e6, 0, -5e5, 9e6)))
    costs = geo.field(world, (0, 0)).cost
    assert np.isnan(costs[0, 0]) and costs[18, 36] < 1e6 and 1.9e7 < costs.max() < 2.3e7
