"""The jobs of an access study: times, sums of people, two sets of sites, stops and corridors.

Run by .ci/gis.sh, with the binary's path in IGNATIUS.
"""

import csv
import json
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from formats_peers import NORTH_UP, _scratch, gdal_cells, run, save  # noqa: F401
from pyproj import Transformer
from rasterio.features import rasterize
from rasterio.transform import Affine

SHAPE, LIMITS = (90, 140), [10, 25]
TIMED = ["w.tif", "--speed", "km/h", "--time-unit", "minutes"]
WAYS = [[], ["--memory", "2M"]]
SLOPES = ["--elevation", "h.tif", "--walk", "tobler-factor"]


@pytest.fixture(autouse=True)
def _ground(_scratch):  # noqa: F811
    rng = np.random.default_rng(3)
    speeds = rng.integers(1, 7, SHAPE, "uint8")
    speeds[60:, 100], speeds[60, 100:], speeds[20:24, 30:70] = 0, 0, 0
    save("w.tif", speeds)
    save("h.tif", np.add.outer(np.arange(90) * 4, rng.uniform(0, 6, 140)))
    Path("s.csv").write_text("name,row,col\n007,5,5\n=b,80,20\nc,30,120\nd,70,130\n")
    Path("g.csv").write_text("name,row,col\nx,45,70\ny,2,100\n")


def table(text):
    return [[*row[:-1], float(row[-1])] for row in csv.reader(text.splitlines()[1:])]


@pytest.mark.parametrize(
    "flags",
    [
        "w.tif --speed mph",
        "--elevation h.tif",
        "--elevation h.tif --walk naismith",
        "w.tif --elevation h.tif --walk naismith",
        "w.tif --elevation h.tif --walk tobler",
    ],
)
@pytest.mark.parametrize("way", WAYS)
def test_a_unit_of_time_divides_the_seconds_and_their_budget(flags, way):
    job = ["field", *flags.split(), "--from", "5,5", *way, "-o", "a.npy", "--budget"]
    run(*job, 2700.5)
    seconds = np.load("a.npy")
    run(*job, 2700.5 / 3600, "--time-unit", "hours")
    np.testing.assert_allclose(np.load("a.npy"), seconds / 3600, rtol=1e-12)
    assert 100 < np.isfinite(seconds).sum() < seconds.size


def test_a_unit_of_time_is_refused_for_other_costs():
    assert "not known to be seconds" in run("route", "w.tif", "--time-unit", "hours", code=2).stderr


def counted(people, rows, cols):
    """The table for people in these rows and columns of the field, by NumPy."""
    costs, nearest = gdal_cells("t.tif"), gdal_cells("n.tif")
    inside = (rows >= 0) & (rows < SHAPE[0]) & (cols >= 0) & (cols < SHAPE[1])
    at = rows[inside].astype(int), cols[inside].astype(int)
    sums = [
        [name, str(limit), people[inside][(nearest[at] == number) & (costs[at] <= limit)].sum()]
        for number, name in enumerate(["007", "'=b", "c", "d"])
        for limit in [*LIMITS, np.inf]
    ]
    return [*sums, ["", "inf", people[~inside].sum() + people[inside][np.isinf(costs[at])].sum()]]


DEGREES = Affine(0.0002, 0, -112.13, 0, -0.00015, 37.045)
# A grid of people, its system, and the parts that each side of its cells is cut into.
GRIDS = [
    (NORTH_UP, 32612, SHAPE, 1),
    (NORTH_UP @ Affine.translation(-9.25, 4) @ Affine.scale(0.5), 32612, (150, 260), 1),
    (NORTH_UP @ Affine.translation(-7, -2) @ Affine.scale(5), 32612, (17, 31), 5),
    (DEGREES, 4326, (170, 250), 1),
]


@pytest.mark.parametrize(("transform", "crs", "shape", "parts"), GRIDS)
@pytest.mark.parametrize("flags", [*WAYS, ["--moves", "any", *WAYS[1]], ["--budget", 40]])
def test_sums_equal_a_plain_count(transform, crs, shape, parts, flags):
    people = np.random.default_rng(5).integers(-1, 30, shape).astype("float32")
    save("p.tif", people, crs=f"EPSG:{crs}", transform=transform, nodata=-1)
    outputs = ["-o", "t.tif", "--nearest", "n.tif", "--summary", "-", "--sum", "p.tif"]
    sources = ["--sources", "s.csv", "--id-field", "name", "--contours", "25,10"]
    done = run("field", *TIMED, *sources, *outputs, *flags)

    people = np.kron(people.clip(0).astype(float), np.ones((parts, parts))) / parts**2
    rows, cols = (np.mgrid[: people.shape[0], : people.shape[1]] + 0.5) / parts
    x, y = Transformer.from_crs(crs, 32612, always_xy=True).transform(*transform @ (cols, rows))
    expected, found = counted(people, *(~NORTH_UP @ (x, y))[::-1]), table(done.stdout)
    assert [row[:2] for row in found] == [row[:2] for row in expected]
    np.testing.assert_allclose([row[2] for row in found], [row[2] for row in expected], rtol=1e-12)
    assert sum(row[2] for row in found if row[1] == "inf") == pytest.approx(people.sum(), 1e-12)
    assert ("and 0 is outside" in done.stderr) == (shape == SHAPE)


def test_a_sum_applies_a_scale_and_leaves_out_voids_with_no_tag():
    people = np.full(SHAPE, 5, "int16")
    people[0] = -9999
    save("p.tif", people)
    with rasterio.open("p.tif", "r+") as raster:
        raster.scales = [0.1]
    done = run("field", "w.tif", "--from", "5,5", "--sum", "p.tif", "--summary", "-")
    assert table(done.stdout) == [["0", "inf", 89 * 70], ["", "inf", 0]]
    assert "taken to be missing" in done.stderr


@pytest.mark.parametrize("rules", [SLOPES, ["--corners", "pay"], ["--turn-cost", 0.3, *SLOPES]])
@pytest.mark.parametrize(("starts", "goals"), [("s.csv", "g.csv"), ("g.csv", "s.csv")])
def test_two_sets_give_a_part_of_the_whole_matrix(rules, starts, goals):
    Path("all.csv").write_text(Path("s.csv").read_text() + Path("g.csv").read_text()[13:])
    job = ["matrix", *TIMED, *rules, "--id-field", "name"]
    whole = {(a, b): cost for a, b, cost in table(run(*job, "--sites", "all.csv").stdout)}
    names = {"s.csv": ["007", "'=b", "c", "d"], "g.csv": ["x", "y"]}
    pairs = [(a, b) for a in names[starts] for b in names[goals]]
    budget = np.median([whole[pair] for pair in pairs]) + 1e-6
    expected = [whole[pair] if whole[pair] <= budget else np.inf for pair in pairs]
    for way in WAYS[: 1 if "--turn-cost" in rules else 2]:
        sets = ["--sources", starts, "--goals", goals, "--budget", budget]
        found = table(run(*job, *sets, *way, "--routes", "r.geojson").stdout)
        assert [tuple(row[:2]) for row in found] == pairs
        np.testing.assert_allclose([row[2] for row in found], expected, rtol=1e-12)
        lines = json.loads(Path("r.geojson").read_text())["features"]
        assert len(lines) == np.isfinite(expected).sum()
        places = {row[0]: row[1:] for row in csv.reader(Path("all.csv").read_text().splitlines())}
        for line in lines:
            row, col = map(int, places[line["properties"]["from"]])
            assert tuple(line["geometry"]["coordinates"][0]) == NORTH_UP @ (col + 0.5, row + 0.5)


def layer(name):
    meta, _, shapes, columns = pyogrio.raw.read("a.gpkg", layer=name)
    return shapes, {name: it.tolist() for name, it in zip(meta["fields"], columns, strict=True)}


@pytest.mark.parametrize("way", [*WAYS, ["--moves", "any"]])
def test_one_geopackage_takes_the_matrix_the_network_and_the_corridors(way):
    job = ["matrix", *TIMED, "--sites", "s.csv", "--id-field", "name", *way]
    run(*job, "--tree", "--corridors", "4%", "-o", "a.gpkg")
    costs = [row[2] for row in table(run(*job).stdout)]
    np.testing.assert_array_equal(np.nan_to_num(layer("costs")[1]["cost"], nan=np.inf), costs)
    (shapes, corridors), routes = layer("corridors"), layer("routes")[1]
    assert corridors["from"] == routes["from"]
    assert corridors["to"] == routes["to"]
    assert len(shapes) == 2
    places = {"007": "5,5", "=b": "80,20", "c": "30,120"}
    for shape, start, goal in zip(shapes, routes["from"], routes["to"], strict=True):
        ends = ["--from", places[start], "--to", places[goal], "--within", "4%"]
        inside = rasterize([shapely.from_wkb(shape)], SHAPE, transform=NORTH_UP)
        for other in WAYS:
            run("corridor", *TIMED, *ends, *way[: 2 * ("any" in way)], *other, "-o", "c.tif")
            np.testing.assert_array_equal(inside, np.isfinite(gdal_cells("c.tif")))


def test_a_network_with_no_route_has_the_columns_of_any_other():
    job = ["matrix", *TIMED, "--sites", "s.csv", "--corridors", "4%"]
    run(*job, "-o", "a.gpkg")
    run(*job, "--budget", 0, "-o", "b.gpkg")
    for name in ("costs", "routes", "corridors"):
        full, bare = (pyogrio.read_info(path, layer=name) for path in ("a.gpkg", "b.gpkg"))
        assert full["features"] > 0
        assert bare["features"] == (full["features"] if name == "costs" else 0)
        for key in ("fields", "dtypes"):
            assert bare[key].tolist() == full[key].tolist()


@pytest.mark.parametrize("flags", [[], ["--charge-start", "--float32"], SLOPES])
def test_blocks_give_the_same_corridor_contours_and_catchments(flags):
    found = []
    for way in WAYS:
        run("corridor", *TIMED, *flags, *way, "--from", "5,5", "--goals", "g.csv", "-o", "c.npy")
        shapes = ["--contours", "9,20", "-o", "a.geojson", "--nearest", "b.geojson"]
        run(
            "field",
            *TIMED,
            *[it for it in flags if it != "--float32"],
            *way,
            "--sources",
            "s.csv",
            *shapes,
        )
        found.append([Path(name).read_bytes() for name in ("c.npy", "a.geojson", "b.geojson")])
    assert found[0] == found[1]


def route(*flags):
    return json.loads(run("route", *TIMED, *flags, "--format", "json").stdout)


@pytest.mark.parametrize("flags", [*WAYS, ["--moves", "any"], SLOPES])
def test_stops_are_passed_in_the_order_given_by_any_flag(flags):
    x, y = NORTH_UP @ (20.5, 80.5)
    stops = ["--via", "3,90", "--via-xy", f"{x},{y}", "--via", "40,9"]
    found = route(*flags, "--from", "5,5", *stops, "--to", "30,120")
    ends = ["5,5", "3,90", "80,20", "40,9", "30,120"]
    legs = [route(*flags, "--from", a, "--to", b) for a, b in zip(ends, ends[1:], strict=False)]
    assert found["cost"] == pytest.approx(sum(leg["cost"] for leg in legs), 1e-12)
    assert found["cells"] == [[5, 5], *(cell for leg in legs for cell in leg["cells"][1:])]


def test_a_bend_at_a_stop_has_its_price():
    save("w.tif", np.full(SHAPE, 1.8))
    found = route("--from", "9,0", "--via", "9,9", "--to", "9,4", "--turn-cost", 0.25)
    assert found["cost"] == pytest.approx(14 + 0.5)
    save("w.tif", np.eye(9, dtype="uint8") ^ 1)
    assert (
        "a stop is on a wall"
        in run("route", *TIMED, "--from", "0,1", "--via", "3,3", "--to", "1,2", code=1).stdout
    )


def test_a_picture_has_a_title_units_classes_names_and_burnt_lines():
    line = {"type": "LineString", "coordinates": [[-112.2, 37.03], [-112.0, 37.031]]}
    Path("<roads>.geojson").write_text(json.dumps(line))
    burn = ["--burn", "<roads>.geojson=50"]
    run("field", *TIMED, *burn, "--sources", "s.csv", "--contours", "10,25", "-o", "a.svg")
    picture = Path("a.svg").read_text()
    texts = ["Travel time: w.tif", "Minutes of travel", "Up to 10", "10 to 25", "Over 25", "007"]
    for text in [*texts, "&lt;roads&gt;"]:
        assert f">{text}<" in picture
    assert picture.count('stroke="#b3261e"') == 2
