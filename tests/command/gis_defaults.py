"""Ordinary rasters give the right number with no optional flag, or a refusal whose remedy works.

Run by .ci/gis.sh, with the binary's path in IGNATIUS.
"""

import csv
import json
import math
from pathlib import Path

import numpy as np
import pytest
import rasterio
from formats_peers import NORTH_UP, _scratch, run, save  # noqa: F401
from pyproj import CRS, Geod, Transformer
from rasterio.control import GroundControlPoint
from rasterio.transform import Affine

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

EARTH = Geod(ellps="WGS84")
US_FOOT = 1200 / 3937


@pytest.fixture(params=[[], ["--memory", "64M"]], ids=["whole", "in blocks"])
def memory(request):
    return request.param


def route(*args, code=0):
    """The cost, which is None if there is no route, and the notes."""
    done = run("route", *args, "--format", "json", code=code)
    return json.loads(done.stdout)["cost"], done.stderr


def cost(*args):
    return route(*args)[0]


def refusal(*args):
    done = run("route", *args, code=2)
    assert done.stdout == ""
    return done.stderr


def amend(name, **properties):
    with rasterio.open(name, "r+") as raster:
        for key, value in properties.items():
            setattr(raster, key, [value])


def tobler(run_metres, rise_metres):
    return run_metres * 0.6 * math.exp(3.5 * abs(rise_metres / run_metres + 0.05))


def around(crs, lon, lat, size):
    x, y = Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    return Affine(size, 0, x, 0, -size, y)


def true_metres(crs, transform, *cells):
    points = [transform @ (col + 0.5, row + 0.5) for row, col in cells]
    convert = Transformer.from_crs(crs, CRS(crs).geodetic_crs, always_xy=True).transform
    return CRS(crs).get_geod().line_length(*convert(*np.transpose(points)))


DISTORTED = [
    ("EPSG:4326", -70, -52, 0.02),
    ("EPSG:3857", 18, 69, 500),
    ("EPSG:4087", 30, 55, 500),
    ("EPSG:6933", -150, 65, 500),
    ("EPSG:3995", 40, 50, 500),
    ("ESRI:54009", 140, -35, 500),
    ("ESRI:54030", -120, 47, 500),
    ("ESRI:54008", 135, 48, 500),
]


@pytest.mark.parametrize(("crs", "lon", "lat", "size"), DISTORTED)
def test_steps_have_their_true_length_in_each_direction(crs, lon, lat, size, memory):
    transform = around(crs, lon, lat, size)
    save("a.tif", np.ones((9, 9), "uint8"), crs=crs, transform=transform)
    for goal in [(4, 5), (5, 4), (5, 5), (5, 3)]:
        Path("step.csv").write_text("row,col\n4,4\n{},{}\n".format(*goal))
        step = true_metres(crs, transform, (4, 4), goal)
        assert cost("a.tif", "--price", "step.csv") == pytest.approx(step, rel=0.005)
    done = run("route", "a.tif", "--from", "0,8", "--to", "8,0", "--format", "json", *memory)
    found = json.loads(done.stdout)
    metres = true_metres(crs, transform, *found["cells"])
    assert [found["cost"], found["length"]] == pytest.approx([metres] * 2, rel=0.005)
    assert done.stderr.count("--planar") == 1
    assert route("a.tif", "--to", "0,8", "--planar", *memory) == (pytest.approx(8 * size), "")


@pytest.mark.parametrize(("crs", "lon", "lat", "size"), DISTORTED[:2] + DISTORTED[-1:])
def test_every_command_measures_alike(crs, lon, lat, size, memory):
    save("a.tif", np.full((7, 9), 0.012), crs=crs, transform=around(crs, lon, lat, size))
    minutes = pytest.approx(cost("a.tif"), rel=1e-9)
    run("field", "a.tif", "--from", "0,0", "-o", "field.npy", *memory)
    assert np.load("field.npy")[-1, -1] == minutes
    run("corridor", "a.tif", "--from", "0,0", "--to", "6,8", "-o", "corridor.npy")
    assert np.load("corridor.npy").min() == minutes
    Path("sites.csv").write_text("row,col\n0,0\n6,8\n")
    table = run("matrix", "a.tif", "--sites", "sites.csv").stdout
    assert max(float(row["cost"]) for row in csv.DictReader(table.splitlines())) == minutes


def test_a_map_that_is_true_enough_keeps_its_lengths(memory):
    save("a.tif", np.ones((1, 8), "uint8"))
    assert route("a.tif", *memory) == (210, "")
    metres = true_metres("EPSG:32612", NORTH_UP, (0, 0), (0, 7))
    assert cost("a.tif", "--geodesic", *memory) == pytest.approx(metres, rel=1e-6)


def test_degrees_with_no_system_are_degrees(memory):
    save("a.tif", np.ones((1, 5)), crs=None, transform=Affine(0.01, 0, 24, 0, -0.01, 61.005))
    found, said = route("a.tif", *memory)
    assert found == pytest.approx(EARTH.inv(24, 61, 24.04, 61)[2], rel=1e-6)
    assert "--planar" in said
    assert cost("a.tif", "--planar", *memory) == pytest.approx(0.04)


@pytest.mark.parametrize(("cols", "left"), [(180, -180), (181, -181), (180, 0)])
def test_a_globe_wraps(cols, left, memory):
    save("a.tif", np.ones((1, cols)), crs="EPSG:4326", transform=Affine(2, 0, left, 0, -2, 41))
    steps = 3 - (cols - 180)
    found = cost("a.tif", "--from", "0,1", "--to", f"0,{cols - 2}", *memory)
    assert found == pytest.approx(steps * EARTH.inv(0, 40, 2, 40)[2], rel=1e-9)


def test_mars_has_its_own_size(memory):
    mars = "+proj=longlat +R=3396190"
    save("a.tif", np.ones((1, 4)), crs=mars, transform=Affine(1, 0, 20, 0, -1, 0.5))
    assert cost("a.tif", *memory) == pytest.approx(3396190 * math.radians(3))


@pytest.mark.parametrize("moves", [[], ["--moves", 8], ["--moves", 16]])
def test_a_river_is_not_crossed_on_its_diagonal(moves, memory):
    save("a.tif", np.where(np.eye(6), 255, 2).astype("uint8"), nodata=255)
    across = ["a.tif", "--from", "2,3", "--to", "3,2", *moves, *memory]
    found, said = route(*across, code=1)
    assert found is None
    assert "--corners allow" in said
    assert route(*across, "--corners", "allow") == (pytest.approx(60 * math.sqrt(2)), "")


def test_a_cliff_of_missing_heights_is_not_crossed_on_its_diagonal(memory):
    save("z.tif", np.where(np.eye(6), np.nan, 5))
    assert route("--elevation", "z.tif", "--from", "2,3", "--to", "3,2", *memory, code=1)[0] is None


def test_flat_heights_change_no_friction(memory):
    save("minutes.tif", np.full((1, 5), 0.25))
    save("z.tif", np.full((1, 5), 800, "int16"))
    both = ["minutes.tif", "--elevation", "z.tif", *memory]
    assert "--walk tobler-factor" in refusal(*both)
    assert cost(*both, "--walk", "tobler-factor") == pytest.approx(30, rel=1e-12)
    assert cost(*both, "--walk", "tobler") == pytest.approx(0.25 * tobler(120, 0))
    save("z.tif", np.arange(0, 30, 6, "int16")[None])
    assert cost(*both, "--walk", "tobler-factor") == pytest.approx(30 * math.exp(3.5 * 0.2))


def test_a_friction_of_zero_is_ordinary_under_naismith(memory):
    save("none.tif", np.zeros((1, 5), "uint8"))
    save("z.tif", np.full((1, 5), 800, "int16"))
    found, said = route("none.tif", "--elevation", "z.tif", "--walk", "naismith", *memory)
    assert (found, said) == (pytest.approx(120 * 0.72), "")


def test_stated_units_are_converted(memory):
    heights = np.array([[0, 20, 40]], "int16")
    walk = ["--elevation", "z.tif", *memory]
    save("z.tif", heights, crs="EPSG:26912+6360")
    assert cost(*walk) == pytest.approx(tobler(60, 40 * US_FOOT))
    save("z.tif", heights)
    assert cost(*walk, "--height-unit", "ft") == pytest.approx(tobler(60, 40 * 0.3048))
    amend("z.tif", units="ft")
    assert cost(*walk) == pytest.approx(tobler(60, 40 * 0.3048))
    assert cost(*walk, "--walk", "surface") == pytest.approx(math.hypot(60, 40 * 0.3048))


@pytest.mark.parametrize(("crs", "lon", "lat"), [(2232, -105, 39.5), (23303, -88.3, 41.8)])
def test_a_map_in_feet_needs_the_unit_of_its_heights(crs, lon, lat, memory):
    heights = np.array([[0, 20, 40]], "int16")
    save("z.tif", heights, crs=f"EPSG:{crs}", transform=around(crs, lon, lat, 100))
    walk, along = ["--elevation", "z.tif", *memory], 200 * US_FOOT
    assert "--height-unit ft or --height-unit m" in refusal(*walk)
    assert cost(*walk, "--height-unit", "m") == pytest.approx(tobler(along, 40), rel=1e-5)
    assert cost(*walk, "--height-unit", "ft") == pytest.approx(tobler(along, 12.192), rel=1e-5)


def test_speeds_give_seconds_on_a_map_in_feet(memory):
    speeds = np.array([[36, 36, 36, 0]], "uint8")
    save("v.tif", speeds, crs="EPSG:2232", transform=around(2232, -105, 39.5, 100))
    drive = ["v.tif", "--speed", "km/h", *memory]
    assert cost(*drive, "--to", "0,2") == pytest.approx(200 * US_FOOT / 10)
    assert route(*drive, code=1)[0] is None


def test_a_scale_and_an_offset_are_applied(memory):
    save("w.tif", np.array([[50, 50, 50, 255]], "uint8"), nodata=255)
    amend("w.tif", scales=0.1, offsets=-3)
    assert cost("w.tif", "--to", "0,2", *memory) == pytest.approx(120)
    assert route("w.tif", *memory, code=1)[0] is None
    save("z.tif", np.array([[0, 60, 120]], "int16"))
    amend("z.tif", scales=0.1, offsets=1000)
    assert cost("--elevation", "z.tif", *memory) == pytest.approx(tobler(60, 12))


@pytest.mark.parametrize("is_inside", [True, False])
@pytest.mark.parametrize("role", [[], ["--elevation"]])
def test_a_mask_and_a_nodata_value_are_both_walls(is_inside, role, memory):
    save("a.tif", np.array([[4, 4, 4, 4, 4, 99, 4]], "uint8"), nodata=99)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_inside), rasterio.open("a.tif", "r+") as raster:
        raster.write_mask(np.arange(7)[None] != 1)
    run("field", *role, "a.tif", "--from", "0,3", "-o", "a.npy", *memory)
    assert np.flatnonzero(np.isfinite(np.load("a.npy"))).tolist() == [2, 3, 4]


@pytest.mark.parametrize(
    ("void", "dtype"), [(-9999, "float32"), (-32768, "int16"), (-3.4028235e38, "float32")]
)
def test_voids_with_no_tag_are_walls(void, dtype, memory):
    save("z.tif", np.array([[3, void, 3]], dtype))
    walk = ["--elevation", "z.tif", "--walk", "surface", *memory]
    found, said = route(*walk, code=1)
    assert found is None
    assert "--keep-voids" in said
    if void > -1e6:
        assert cost(*walk, "--keep-voids") == pytest.approx(2 * math.hypot(30, 3 - void))


def test_land_cover_needs_its_costs(memory):
    save("cover.tif", np.array([[10, 30, 30]], "uint8"))
    with rasterio.open("cover.tif", "r+") as raster:
        raster.write_colormap(1, {10: (0, 100, 0), 30: (255, 255, 76)})
    said = refusal("cover.tif", *memory)
    assert "--costs FILE" in said
    assert "--costs none" in said
    assert cost("cover.tif", "--costs", "none", *memory) == 30 * (20 + 30)
    Path("costs.csv").write_text("10,4\n30,2\n")
    assert cost("cover.tif", "--costs", "costs.csv", *memory) == 30 * (3 + 2)


def test_a_raster_of_zeros_and_ones_with_nodata_is_still_in_doubt(memory):
    save("a.tif", np.array([[0, 1, 0, 9], [0, 0, 0, 9]], "uint8"), nodata=9)
    line = ["a.tif", "--to", "0,2", "--moves", 4, *memory]
    assert "--wall 1" in refusal(*line)
    assert cost(*line, "--wall", 1) == 120


def test_a_slope_limit_has_a_unit(memory):
    save("z.tif", np.array([[0, 15]], "int16"))
    limit = ["--elevation", "z.tif", *memory, "--max-slope"]
    assert "27deg or 27%, or 2700%" in refusal(*limit, 27)
    for slope, code in [("27deg", 0), ("26deg", 1), ("27%", 1), ("50%", 0), ("2700%", 0), (0.4, 1)]:
        route(*limit, slope, code=code)


def test_a_prj_beside_a_tiff_is_its_system(memory):
    transform = around(3857, 18, 69, 500)
    save("a.tif", np.ones((1, 5)), crs=None, transform=transform)
    Path("a.prj").write_text(CRS(3857).to_wkt("WKT1_ESRI"))
    metres = true_metres("EPSG:3857", transform, (0, 0), (0, 4))
    assert cost("a.tif", *memory) == pytest.approx(metres, rel=1e-6)


def test_control_points_give_no_cell_size(memory):
    corners = [(0, 0), (0, 4), (2, 0), (2, 4)]
    points = [GroundControlPoint(row, col, *(NORTH_UP @ (col, row))) for row, col in corners]
    save("a.tif", np.full((2, 4), 2, "uint8"), transform=None, gcps=points)
    assert "--cell-size" in refusal("a.tif", *memory)
    assert cost("a.tif", "--cell-size", 30, "--to", "0,3", *memory) == 180


@pytest.mark.parametrize("height", [30, -30])
@pytest.mark.parametrize("width", [30, -30])
def test_direction_codes_are_those_of_the_map(height, width, memory):
    transform = Affine(width, 0, 400_000, 0, height, 4_100_000)
    save("a.tif", np.full((3, 3), 2, "uint8"), transform=transform)
    run("field", "a.tif", "--from", "1,1", "--direction", "way.tif", *memory)
    x, y = transform @ (1.5, 1.5)
    south, west = (x, y - 30), (x - 30, y)
    with rasterio.open("way.tif") as raster:
        assert [code for (code,) in raster.sample([south, west])] == [7, 1]


@pytest.mark.parametrize("wgs84", [[], ["--wgs84"]])
def test_our_own_geojson_is_priced(wgs84):
    save("a.tif", np.random.default_rng(4).uniform(1, 9, (12, 15)))
    run("route", "a.tif", *wgs84, "-o", "way.geojson")
    assert cost("a.tif", "--price", "way.geojson") == pytest.approx(cost("a.tif"), rel=1e-12)


@pytest.mark.parametrize(
    ("crs", "half_width", "half_height"),
    [
        ("ESRI:54009", 18.1e6, 9.1e6),
        ("ESRI:54008", 20.1e6, 10.1e6),
        ("ESRI:54030", 17.1e6, 8.7e6),
        ("EPSG:3413", 5e6, 5e6),
    ],
)
def test_a_map_may_hold_a_pole_or_the_rim_of_the_globe(crs, half_width, half_height, memory):
    transform = Affine(half_width / 180, 0, -half_width, 0, -half_height / 90, half_height)
    save("a.tif", np.ones((180, 360), "uint8"), crs=crs, transform=transform)
    done = run("route", "a.tif", "--from", "40,110", "--to", "130,270", "--format", "json", *memory)
    found = json.loads(done.stdout)
    assert found["cost"] == pytest.approx(true_metres(crs, transform, *found["cells"]), rel=0.005)
