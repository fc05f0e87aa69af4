"""Our fields are GRASS's, our metres are pyproj's, and the remedies that we print work.

Run by .ci/gis.sh, with the binary's path in IGNATIUS and bench/ on the path.
"""

import json
import subprocess
from pathlib import Path

import grass
import numpy as np
import pytest
import rasterio
from formats_peers import NORTH_UP, _scratch, run, save  # noqa: F401
from pyproj import Geod, Transformer
from rasterio.transform import Affine

SHAPE = (61, 83)
AS_GRASS = ["--planar", "--corners", "allow"]


def read(name):
    with rasterio.open(name) as raster:
        return raster.read(1, masked=True).astype(float).filled(np.inf)


def terrain(transform=NORTH_UP):
    """Weights with walls, and heights with holes that dip below the sea."""
    rng = np.random.default_rng(3)
    weights = rng.uniform(0.2, 4, SHAPE)
    weights[rng.random(SHAPE) < 0.06] = -9999
    weights[30, 40] = 1
    row, col = np.indices(SHAPE)
    heights = 90 * np.sin(col / 9) * np.cos(row / 7) + rng.normal(0, 4, SHAPE)
    # r.walk lets a knight's move jump a missing height, though not a missing weight.
    heights[50:54, 10:30], weights[50:54, 10:30] = -32768, -9999
    save("weights.tif", weights, nodata=-9999, transform=transform)
    save("heights.tif", heights.astype("float32"), nodata=-32768, transform=transform)
    return weights


@pytest.mark.parametrize("height", [30, 20])
def test_fields_are_those_of_grass(height):
    transform = Affine(30, 0, 400_000, 0, -height, 4_100_000)
    terrain(transform)
    start = "{},{}".format(*(transform @ (40.5, 30.5)))
    walk = "r.walk friction=weights elevation=heights"
    naismith = ["--elevation", "heights.tif", "--walk", "naismith"]
    own = [*naismith[:3], "naismith:0.9,5,1.5,-2.5,-0.3"]
    widths = ["--cell-size", f"{height / 30},1"]
    jobs = {
        "a": ("r.cost -k input=weights", [*widths, "--moves", 16]),
        "b": (walk, naismith),
        "c": (f"{walk} -k", [*naismith, "--moves", 16]),
        "d": (f"{walk} walk_coeff=0.9,5,1.5,-2.5 slope_factor=-0.3", own),
    }
    grass.run(
        {name: Path(f"{name}.tif") for name in ("weights", "heights")},
        [f"{job[0]} output={name} start_coordinates={start}" for name, job in jobs.items()],
        {name: Path(f"{name}.tif") for name in jobs},
    )
    for name, (module, flags) in jobs.items():
        run("field", "weights.tif", "--from-xy", start, *flags, *AS_GRASS, "-o", "ours.tif")
        assert np.isfinite(read("ours.tif")).mean() > 0.85
        np.testing.assert_allclose(read("ours.tif"), read(f"{name}.tif"), 1e-9, err_msg=module)


def test_catchments_are_those_of_grass():
    weights = terrain()
    ids = np.zeros(SHAPE, "int32")
    cells = np.argwhere(weights > 0)[np.random.default_rng(1).choice(4000, 40, replace=False)]
    ids[tuple(cells.T)] = np.arange(1000, 1040)
    ids[5:9, 60:70] = np.where(weights[5:9, 60:70] > 0, 7, 0)
    save("ids.tif", ids, nodata=0)
    command = "r.cost input=weights start_raster=ids output=total nearest=nearest"
    rasters = {name: Path(f"{name}.tif") for name in ("weights", "ids")}
    grass.run(rasters, [command], {"nearest": Path("theirs.tif")})
    run("field", "weights.tif", "--sources", "ids.tif", *AS_GRASS, "--nearest", "ours.tif")
    # Random float weights leave no ties.
    np.testing.assert_array_equal(read("ours.tif"), read("theirs.tif"))


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", Affine(0.5, 0, 5, 0, -0.25, 71)),
        ("EPSG:4326", Affine(0.01, 0, 170, 0, 0.01, -45)),
        ("EPSG:4326", Affine(360 / SHAPE[1], 0, 0, 0, -1, 30)),
        ("EPSG:3857", Affine(5000, 0, -9e6, 0, -5000, 8e6)),
        ("EPSG:3395", Affine(5000, 0, 1e6, 0, -4000, -5e6)),
    ],
)
def test_lengths_are_those_of_pyproj(crs, transform):
    save("ones.tif", np.ones(SHAPE, "uint8"), crs=crs, transform=transform)
    ends = ["--from", "3,2", "--to", "57,80", "--moves", 16]
    route = json.loads(run("route", "ones.tif", *ends, "--format", "json").stdout)
    lonlat = Transformer.from_crs(crs, 4326, always_xy=True).transform(*np.transpose(route["xy"]))
    metres = Geod(ellps="WGS84").line_length(*lonlat)
    assert [route["cost"], route["length"]] == pytest.approx([metres] * 2, rel=1e-9)
    wraps = np.abs(np.diff(route["cells"], axis=0)).max() > 2
    assert wraps == (transform.a * SHAPE[1] == 360)


@pytest.mark.parametrize("dtype", ["int16", "int32", "float32", "float64"])
def test_heights_may_be_negative_or_missing(dtype):
    save("z.tif", np.array([[-50, -20, 10, -9999, 0]], dtype), nodata=-9999)
    run("field", "--elevation", "z.tif", "--walk", "surface", "--from", "0,0", "-o", "a.npy")
    step = np.hypot(30, 30)
    np.testing.assert_allclose(np.load("a.npy"), [[0, step, 2 * step, np.inf, np.inf]])


@pytest.mark.parametrize(
    "place",
    [
        {"transform": Affine(45, 0, 399_900, 0, -45, 4_100_100)},
        {"transform": NORTH_UP @ Affine.translation(0.5, 0)},
        {"crs": "EPSG:4326", "transform": Affine(0.001, 0, -112.15, 0, -0.001, 37.06)},
    ],
)
def test_the_gdalwarp_line_mends_another_grid(place):
    terrain()
    save("my $dem's.tif", np.full(SHAPE, 7, "int16"), **place)
    command = [
        "field",
        "weights.tif",
        "--from",
        "30,40",
        "-o",
        "a.tif",
        "--walk=tobler",
        "--elevation",
    ]
    line = run(*command, "my $dem's.tif", code=2).stderr.splitlines()[-1]
    subprocess.run(line, shell=True, check=True, capture_output=True)
    run(*command, "my $dem's-aligned.tif")
