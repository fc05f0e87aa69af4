"""GDAL, NumPy and Pillow write what we read, and read what we write.

Run by .ci/formats.sh, with the binary's path in IGNATIUS.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import rasterio
import rasterio.shutil
from PIL import Image
from rasterio.crs import CRS
from rasterio.transform import Affine
from rasterio.warp import transform as reproject

BINARY = Path(os.environ["IGNATIUS"]).resolve()
DATA = os.environ.get("IGNATIUS_DATA") and Path(os.environ["IGNATIUS_DATA"]).resolve()
NORTH_UP = Affine(30, 0, 400_000, 0, -30, 4_100_000)
INTEGERS = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"]

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*args, code=0):
    done = subprocess.run([BINARY, *map(str, args)], capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr
    return done


def assert_reads(name, expected, *flags):
    """With every cell a charged source, the field is the grid itself, and walls are infinite."""
    np.savetxt("all.csv", np.argwhere(np.ones(expected.shape)), fmt="%d", delimiter=",")
    every_cell = ["--sources", "all.csv", "--charge-start", "--charge", "enter", "--cell-size", 1]
    run("field", name, *every_cell, *flags, "-o", "cells.npy")
    np.testing.assert_array_equal(np.load("cells.npy"), expected.astype(float))
    if str(name).endswith((".tif", ".npy")):
        run("field", name, *every_cell, *flags, "-o", "cells.npy", "--memory", "1G")
        np.testing.assert_array_equal(np.load("cells.npy"), expected.astype(float))


def sample(dtype, shape=(53, 71)):
    rng = np.random.default_rng(7)
    if np.issubdtype(dtype, np.floating):
        return rng.uniform(0, 90, shape).astype(dtype)
    return rng.integers(0, min(np.iinfo(dtype).max, 2**40), shape, endpoint=True).astype(dtype)


def save(name, bands, **profile):
    bands = bands.reshape(-1, *bands.shape[-2:])
    count, height, width = bands.shape
    profile = {"crs": "EPSG:32612", "transform": NORTH_UP, **profile}
    shape = {"count": count, "height": height, "width": width, "dtype": bands.dtype}
    with rasterio.open(name, "w", **shape, **profile) as out:
        out.write(bands)


def gdal_cells(name, band=1):
    with rasterio.open(name) as raster:
        cells = raster.read(band, masked=True).astype(float).filled(np.inf)
    return np.where(cells >= 0, cells, np.inf)


TILES = {"tiled": True, "blockxsize": 32, "blockysize": 16}
LAYOUTS = [{"blockysize": 5}, {"blockysize": 53, "endianness": "big"}, {**TILES, "bigtiff": "yes"}]


@pytest.mark.parametrize("compress", ["none", "lzw", "deflate", "zstd", "packbits", "lerc"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
def test_geotiff_layouts(dtype, layout, compress):
    if compress == "lerc" and "endianness" in layout:
        layout = {"blockysize": 53}
    cells = sample(dtype)
    cells[3:9, 4:30] = 99
    save("in.tif", cells, nodata=99, compress=compress, **layout)
    assert_reads("in.tif", gdal_cells("in.tif"))


@pytest.mark.parametrize("dtype", [*INTEGERS, "float32", "float64"])
def test_geotiff_types_with_a_predictor(dtype):
    predictor = 3 if dtype.startswith("float") else 2
    save("in.tif", sample(dtype), compress="lzw", predictor=predictor, **TILES)
    assert_reads("in.tif", sample(dtype))


@pytest.mark.parametrize(
    ("dtype", "bits"), [("uint8", 1), ("uint8", 4), ("uint16", 12), ("float32", 16)]
)
def test_geotiff_packed_bits(dtype, bits):
    save("in.tif", (sample("uint16") % 2 ** min(bits, 12)).astype(dtype), nbits=bits)
    assert_reads("in.tif", gdal_cells("in.tif"), "--wall", "none")


@pytest.mark.parametrize("nodata", [0.1, np.nan, -9999, float(np.finfo("float32").max)])
def test_geotiff_float_nodata(nodata):
    cells = sample("float32")
    cells[::3, ::4] = nodata
    save("in.tif", cells, nodata=nodata)
    assert np.isinf(gdal_cells("in.tif")[0, 0])
    assert_reads("in.tif", gdal_cells("in.tif"))


@pytest.mark.parametrize("nodata", [255, None])
@pytest.mark.parametrize("layout", [TILES, {"blockysize": 4}])
@pytest.mark.parametrize("interleave", ["band", "pixel"])
def test_geotiff_bands_and_sparse_blocks(interleave, layout, nodata):
    bands = sample("uint8", (3, 53, 71))
    bands[:, 16:32] = bands[1, 32:48, 32:] = nodata or 0
    save("in.tif", bands, nodata=nodata, sparse_ok=True, interleave=interleave, **layout)
    with rasterio.open("in.tif") as raster:
        block = f"BLOCK_OFFSET_0_{16 // layout['blockysize']}"
        assert raster.get_tag_item(block, "TIFF", 1) is None
    for band in (1, 2, 3):
        assert_reads("in.tif", gdal_cells("in.tif", band), "--band", band)
    assert "no band 4" in run("route", "in.tif", "--band", 4, code=2).stderr


def test_geotiff_larger_than_a_window():
    cells = sample("uint8", (1500, 1100)) // 2 + 1
    cells[1024:1280, 256:512] = 0
    save("in.tif", cells, nodata=0, sparse_ok=True, tiled=True, compress="deflate")
    np.save("in.npy", cells)
    rules = ["--from", "0,0", "--moves", 4, "--charge", "enter", "--cell-size", 1]
    run("field", "in.tif", *rules, "-o", "a.tif")
    run("field", "in.npy", *rules, "--wall", 0, "-o", "b.npy")
    np.testing.assert_array_equal(gdal_cells("a.tif"), np.load("b.npy"))


def test_geotiff_masks_and_overviews():
    cells = sample("uint8")
    valid = np.where(cells % 5 == 0, 0, 255).astype("uint8")
    expected = np.where(valid, cells, np.inf)
    save("alpha.tif", np.stack([cells, valid]), alpha="yes")
    assert_reads("alpha.tif", expected)
    save("mask.tif", cells)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.open("mask.tif", "r+") as raster:
        raster.write_mask(valid)
        raster.build_overviews([2])
    assert_reads("mask.tif", expected)
    rasterio.shutil.copy("mask.tif", "cog.tif", driver="COG")
    assert_reads("cog.tif", expected)


def test_geotiff_scale_is_applied():
    save("in.tif", sample("uint8"))
    with rasterio.open("in.tif", "r+") as raster:
        raster.scales = [0.01]
    assert_reads("in.tif", sample("uint8") / 100)


OFFSETS = "+x_0=700000 +y_0=-20000"
SYSTEMS = [
    "EPSG:32612",
    "EPSG:27700",
    "EPSG:3035",
    "EPSG:2263",
    "EPSG:4326",
    "ESRI:54009",
    "+proj=utm +zone=33 +south +ellps=intl +towgs84=-87,-98,-121",
    f"+proj=tmerc +lat_0=10 +lon_0=20 +k=0.999 {OFFSETS} +datum=WGS84 +units=us-ft",
    f"+proj=aea +lat_0=41 +lon_0=-120 +lat_1=43 +lat_2=48 {OFFSETS} +datum=NAD83",
    f"+proj=lcc +lat_0=41 +lon_0=12 +lat_1=43 +lat_2=48 {OFFSETS} +ellps=GRS80",
    f"+proj=lcc +lat_0=41 +lon_0=12 +lat_1=41 +k_0=0.999 {OFFSETS} +datum=WGS84",
    f"+proj=laea +lat_0=45 +lon_0=-100 {OFFSETS} +R=6370997",
    f"+proj=merc +lon_0=30 +lat_ts=20 {OFFSETS} +datum=WGS84",
    f"+proj=merc +lon_0=30 +k=0.99 {OFFSETS} +datum=WGS84",
    f"+proj=aeqd +lat_0=45 +lon_0=10 {OFFSETS} +datum=WGS84",
    f"+proj=eqdc +lat_0=41 +lon_0=12 +lat_1=43 +lat_2=48 {OFFSETS} +datum=WGS84",
    f"+proj=stere +lat_0=45 +lon_0=10 +k=0.99 {OFFSETS} +datum=WGS84",
    f"+proj=stere +lat_0=-90 +lat_ts=-65 +lon_0=10 {OFFSETS} +datum=WGS84",
    f"+proj=sterea +lat_0=45 +lon_0=10 +k=0.99 {OFFSETS} +datum=WGS84",
    "+proj=sinu +lon_0=15 +R=6371007.181",
]


def assert_same_place(crs, other, x, y):
    here, there = (np.array(reproject(c, "EPSG:4326", [x], [y])) for c in (crs, other))
    np.testing.assert_allclose(here, there, rtol=0, atol=1e-7)


def assert_outputs_lie_on(name, start, goal, *flags):
    """GeoTIFF, ESRI ASCII and GeoJSON outputs are where GDAL has the input."""
    with rasterio.open(name) as raster:
        crs, placement = raster.crs, raster.transform
        ends = np.array([raster.xy(*start), raster.xy(*goal)])
    start_xy, goal_xy = (",".join(map(str, end)) for end in ends)
    field = ["field", name, "--from-xy", start_xy, *flags]
    run(*field, "-o", "out.npy")
    costs = np.load("out.npy")
    assert costs[start] == 0
    for output in ["out.tif", "out.asc"][: 2 if placement.is_rectilinear else 1]:
        run(*field, "-o", output)
        with rasterio.open(output) as raster:
            np.testing.assert_allclose(raster.transform[:6], placement[:6], rtol=1e-12)
            assert_same_place(raster.crs, crs, *ends[0])
            assert raster.nodata is not None
            if output.endswith(".tif") and str(name).endswith(".tif"):
                assert raster.crs == crs
        np.testing.assert_allclose(gdal_cells(output), costs, rtol=1e-6)

    run("route", name, "--from-xy", start_xy, "--to-xy", goal_xy, *flags, "-o", "out.geojson")
    assert_same_place(CRS.from_user_input(pyogrio.read_info("out.geojson")["crs"]), crs, *ends[0])
    (feature,) = json.loads(Path("out.geojson").read_text())["features"]
    line = feature["geometry"]["coordinates"]
    np.testing.assert_allclose([line[0], line[-1]], ends, rtol=1e-12)
    assert feature["properties"]["cost"] == pytest.approx(costs[goal], rel=1e-12)


def walled():
    cells = sample("float32", (9, 12))
    cells[4, 2:] = -9999
    return cells


@pytest.mark.parametrize("crs", SYSTEMS)
def test_coordinate_systems(crs):
    degrees = crs == "EPSG:4326"
    placement = Affine(0.01, 0, -113, 0, -0.01, 37) if degrees else Affine(30, 0, 4e5, 0, -30, 3e5)
    save("in.tif", walled(), nodata=-9999, crs=crs, transform=placement)
    assert_outputs_lie_on("in.tif", (1, 2), (8, 10))
    assert ("degrees" in run("route", "in.tif").stderr) == degrees


@pytest.mark.parametrize("anchor", ["Area", "Point"])
@pytest.mark.parametrize("change", [Affine.scale(1, 0.5), Affine.rotation(30)])
def test_oblong_rotated_and_centred_cells(change, anchor):
    save("in.tif", walled(), nodata=-9999, transform=NORTH_UP @ change)
    with rasterio.open("in.tif", "r+") as raster:
        raster.update_tags(AREA_OR_POINT=anchor)
        height = np.hypot(raster.transform.b, raster.transform.e)
    assert_outputs_lie_on("in.tif", (1, 2), (8, 10))
    Path("ones.csv").write_text("other,1\n")
    down = run("route", "in.tif", "--to", "3,0", "--costs", "ones.csv", "--format", "json")
    assert json.loads(down.stdout)["cost"] == pytest.approx(3 * height)


@pytest.mark.parametrize("crs", ["EPSG:32612", "EPSG:4326", SYSTEMS[8]])
def test_esri_ascii(crs):
    placement = Affine(0.5, 0, 20, 0, -0.25, 40)
    save("in.asc", walled(), driver="AAIGrid", nodata=-9999, crs=crs, transform=placement)
    assert_reads("in.asc", gdal_cells("in.asc"))
    assert_outputs_lie_on("in.asc", (1, 2), (8, 10))
    assert ("degrees" in run("route", "in.asc").stderr) == (crs == "EPSG:4326")


@pytest.mark.parametrize("extension", ["tif", "asc"])
def test_nearest_and_direction(extension):
    save("in.tif", walled(), nodata=-9999)
    field = ["field", "in.tif", "--from", "0,0", "--from", "8,11"]
    run(*field, "-o", "c.npy", "--nearest", "n.npy", "--direction", "d.npy")
    run(*field, "--nearest", f"n.{extension}", "--direction", f"d.{extension}")
    for name in "nd":
        expected = np.load(f"{name}.npy")
        assert (expected == -1).sum() == 10
        with rasterio.open(f"{name}.{extension}") as raster:
            assert (raster.nodata, raster.transform) == (-1, NORTH_UP)
            np.testing.assert_array_equal(raster.read(1), expected)


@pytest.mark.skipif(not DATA, reason="needs IGNATIUS_DATA")
@pytest.mark.parametrize("name", ["nlcd2011.tif", "lm_resistances.tif", "srtm.tif"])
def test_public_rasters_keep_their_place(name):
    assert_outputs_lie_on(DATA / "rasters" / name, (365, 142), (300, 200), "--costs", "none")


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize("dtype", [*INTEGERS, "float16", "float32", "float64"])
def test_npy(dtype, endian, order):
    cells = sample(dtype, (7, 45)).astype(np.dtype(dtype).newbyteorder(endian), order=order)
    if not dtype.startswith("u"):
        cells[2, 3] = -1
    np.save("in.npy", cells)
    assert_reads("in.npy", np.where(cells < 0, np.inf, cells.astype(float)))


def test_npy_booleans_versions_and_refusals():
    open_cells = sample("uint8") > 60
    for version in [(1, 0), (2, 0), (3, 0)]:
        with open("in.npy", "wb") as out:
            np.lib.format.write_array(out, open_cells[None], version=version)
        assert_reads("in.npy", np.where(open_cells, 1, np.inf))
    assert_reads("in.npy", np.where(open_cells, np.inf, 1), "--wall", 1)
    refused = {
        "complex": np.ones((2, 2), complex),
        "two dimensions": np.ones((2, 2, 2, 3)),
        "named fields": np.zeros((2, 2), [("a", int)]),
        "no numbers": np.array([["a"]]),
    }
    for cause, array in refused.items():
        np.save("in.npy", array)
        assert cause in run("route", "in.npy", code=2).stderr


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA"])
def test_png_modes(mode):
    greys = sample("uint8")
    Image.fromarray(greys > 60).convert(mode).save("maze.png")
    assert_reads("maze.png", np.where(greys > 60, 1, np.inf))
    assert_reads("maze.png", np.where(greys > 60, np.inf, 1), "--wall", "#fff")
    if mode != "1":
        Image.fromarray(greys).convert(mode).save("grey.png")
        assert_reads("grey.png", greys)


def test_png_depth_and_colours():
    Image.fromarray(sample("uint16")).save("deep.png")
    assert_reads("deep.png", sample("uint16"))
    colours = [[(255, 255, 255, 255), (0, 128, 0, 255)], [(0, 0, 255, 255), (9, 9, 9, 0)]]
    Image.fromarray(np.array(colours, "uint8")).save("map.png")
    assert "cell 0,1: the colour #008000 has no cost" in run("route", "map.png", code=2).stderr
    Path("costs.csv").write_text("#008000,2.5\n#00F,wall\n")
    assert_reads("map.png", np.array([[1, 2.5], [np.inf, np.inf]]), "--costs", "costs.csv")
