"""GDAL reads the same rasters from `--memory` as without it, however the input is laid out.

Run by .ci/formats.sh, with the binary's path in IGNATIUS.
"""

import numpy as np
import pytest
import rasterio
import tifffile
from formats_peers import TILES, run, sample, save
from rasterio.transform import Affine

SHAPE = (170, 300)
LAYERS = ["-o", "--nearest", "--direction"]

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_same(*flags, memory="3M"):
    """Blocks of 64 or 128 a side, of which only a few stay in memory."""
    flags = [*flags, "--from", "0,0", "--from", "150,290"]
    for name, limit in [("a", []), ("b", ["--memory", memory])]:
        outputs = [word for at, flag in enumerate(LAYERS) for word in (flag, f"{name}{at}.tif")]
        run("field", *flags, *outputs, *limit)
    for at in range(len(LAYERS)):
        with rasterio.open(f"a{at}.tif") as whole, rasterio.open(f"b{at}.tif") as parts:
            assert parts.block_shapes[0] in [(64, 64), (128, 128)]
            for name in ["crs", "transform", "nodata", "dtypes", "compression"]:
                assert getattr(parts, name) == getattr(whole, name)
            np.testing.assert_array_equal(parts.read(), whole.read())


@pytest.mark.parametrize("compress", ["none", "deflate"])
@pytest.mark.parametrize(
    "layout",
    [
        {"blockysize": 1},
        {"blockysize": 37, "endianness": "big"},
        {**TILES, "bigtiff": "yes"},
        {"tiled": True, "blockxsize": 80, "blockysize": 144, "sparse_ok": True},
    ],
)
def test_layouts(layout, compress):
    cells = sample("float32", SHAPE)
    cells[:144, 160:240] = -9999
    save("in.tif", cells, nodata=-9999, compress=compress, **layout)
    assert_same("in.tif", "--wrap", "both")


def test_one_strip_is_read_in_place_unless_it_is_compressed():
    cells = sample("float64", (700, 700))
    tifffile.imwrite("in.tif", cells, rowsperstrip=700)
    assert_same("in.tif", "--compress", "--float32")
    tifffile.imwrite("in.tif", cells, rowsperstrip=700, compression="zlib")
    assert "TILED=YES" in run("route", "in.tif", "--memory", "3M", code=2).stderr


@pytest.mark.parametrize("is_inside", [True, False])
def test_masks_and_bands(is_inside):
    bands = sample("uint8", (2, *SHAPE))
    save("in.tif", bands, compress="lzw", **TILES)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_inside), rasterio.open("in.tif", "r+") as raster:
        raster.write_mask(sample("uint16", SHAPE) % 7 != 3)
    assert_same("in.tif", "--band", 2, "--wrap", "cols")


def test_a_globe_with_heights_and_a_raster_of_sources():
    place = {"crs": "EPSG:4326", "transform": Affine(1.2, 0, -180, 0, -1, 85), **TILES}
    ids = np.zeros(SHAPE, "int64")
    ids[100:103, 20:90], ids[40, 299] = 2**40, 5
    save("in.tif", sample("uint8", SHAPE), compress="deflate", **place)
    save("dem.tif", sample("int16", SHAPE) - 3000, nodata=-2990, **place)
    save("ids.tif", ids, compress="deflate", **place)
    walk = ["--elevation", "dem.tif", "--walk", "tobler"]
    assert_same("in.tif", *walk, "--sources", "ids.tif", "--moves", 16)
    route = ["route", "in.tif", "--from-lonlat", "170,40", "--to-lonlat", "-150,-30"]
    for flags in [[], ["--format", "geojson", "--wgs84"]]:
        assert run(*route, *flags, "--memory", "3M").stdout == run(*route, *flags).stdout


@pytest.mark.parametrize("compress", ["none", "deflate"])
@pytest.mark.parametrize(
    ("layout", "is_masked"),
    [
        ({"blockysize": 1}, False),
        ({"blockysize": 37, "endianness": "big"}, True),
        ({"tiled": True}, True),
        ({"tiled": True, "blockxsize": 80, "blockysize": 144, "sparse_ok": True}, False),
    ],
)
def test_threads_put_every_cell_in_its_place(layout, is_masked, compress):
    """A thread takes a million cells. An array in column order is read by one thread alone."""
    cells = np.random.default_rng(1).uniform(1, 2, (2500, 1100)).astype("float32")
    cells[1440:1728, 160:240] = -9999
    save("in.tif", cells, nodata=-9999, compress=compress, **layout)
    if is_masked:
        with rasterio.open("in.tif", "r+") as raster:
            raster.write_mask(cells < 1.99)
        cells[cells >= 1.99] = -9999
    np.save("in.npy", np.asfortranarray(cells))
    rules = ["--from", "0,0", "--moves", 4, "--charge", "enter", "--cell-size", 1]
    run("field", "in.tif", *rules, "-o", "a.tif", "--compress")
    run("field", "in.npy", *rules, "-o", "b.npy", "--threads", 1)
    with rasterio.open("a.tif") as costs:
        np.testing.assert_array_equal(costs.read(1, masked=True).filled(np.inf), np.load("b.npy"))
