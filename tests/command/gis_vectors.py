"""GDAL and shapely read what we write, where pyproj says that it belongs.

Run by .ci/gis.sh, with the binary's path in IGNATIUS.
"""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from formats_peers import NORTH_UP, _scratch, run, save  # noqa: F401
from gis_moves import SHAPE, read, terrain
from pyproj import CRS, Geod, Transformer
from rasterio.features import rasterize
from rasterio.transform import Affine
from scipy.sparse.csgraph import minimum_spanning_tree
from shapely.geometry import mapping

ROOT = Path(__file__).resolve().parents[2]


def features(name):
    """Geometries and columns, as GDAL reads them."""
    meta, _, shapes, columns = pyogrio.raw.read(name)
    return shapely.from_wkb(shapes), dict(zip(meta["fields"], columns, strict=True))


def converted(shapes, source, target):
    convert = Transformer.from_crs(source, target, always_xy=True).transform
    return shapely.transform(shapes, lambda points: np.transpose(convert(*points.T)))


def collection(name, shapes, ids, **members):
    listed = [
        {"type": "Feature", "properties": {"code": code}, "geometry": mapping(shape)}
        for shape, code in zip(shapes, ids, strict=True)
    ]
    Path(name).write_text(json.dumps({"type": "FeatureCollection", "features": listed, **members}))


# A system, a place in it, and the metres by which its datum may leave us from PROJ.
SYSTEMS = [
    (32612, -111.3, 37.2, 0),
    (32756, 151.2, -33.9, 0),
    (3857, 24.9, 60.2, 0),
    (3413, -40.0, 75.0, 0),
    (3031, 100.0, -75.0, 0),
    (6933, 30.0, -2.0, 0),
    (5070, -100.0, 40.0, 2),
    (2263, -73.9, 40.7, 2),
    (3035, 14.0, 50.0, 2),
    (2154, 2.3, 48.8, 2),
    (2193, 174.8, -41.3, 2),
    (27700, -3.2, 55.9, 5),
    (28992, 5.0, 52.2, 5),
    (31467, 9.2, 48.8, 5),
    (26712, -111.3, 37.2, 20),
]


@pytest.mark.parametrize("form", ["code", "WKT1_GDAL", "WKT1_ESRI", "WKT2_2019"])
@pytest.mark.parametrize(("code", "lon", "lat", "slack"), SYSTEMS)
def test_conversions_are_those_of_pyproj(code, lon, lat, slack, form):
    x, y = Transformer.from_crs(4326, code, always_xy=True).transform(lon, lat)
    header = f"ncols 101\nnrows 101\nxllcorner {x - 50.5}\nyllcorner {y - 50.5}\ncellsize 1\n"
    Path("a.asc").write_text(header + ("1 " * 101 + "\n") * 101)
    wkt = f"EPSG:{code}" if form == "code" else CRS(code).to_wkt(form)
    # Without its code, the system must be worked out from its parameters.
    Path("a.prj").write_text(re.sub(r",(AUTHORITY|ID)\[[^]]*\]", "", wkt))
    ends = ["--from-lonlat", f"{lon},{lat}", "--to", "50,50"]
    done = run("route", "a.asc", *ends, "--wgs84", "--format", "geojson")
    assert ("datum" in done.stderr) == (slack > 0)
    assert "hundreds" not in done.stderr
    [route] = json.loads(done.stdout)["features"]
    end = route["geometry"]["coordinates"][-1]
    assert Geod(ellps="WGS84").inv(lon, lat, *end)[2] <= slack + 0.001
    assert route["properties"]["steps"] <= slack


def test_a_system_that_cannot_be_converted_is_refused():
    save("czech.tif", np.ones((3, 3)), crs="EPSG:5516")
    save("bare.tif", np.ones((3, 3)), crs=None)
    for flags in (["--from-lonlat", "15,50"], ["--wgs84", "--format", "geojson"]):
        assert "EPSG:5516" in run("route", "czech.tif", "--planar", *flags, code=2).stderr
        assert "no coordinate system" in run("route", "bare.tif", *flags, code=2).stderr


PLACES = [
    ("EPSG:32612", NORTH_UP),
    ("EPSG:32612", NORTH_UP @ Affine.rotation(20)),
    ("EPSG:4326", Affine(0.01, 0, 10, 0, 0.02, 50)),
]


@pytest.mark.parametrize("wgs84", [[], ["--wgs84"]])
@pytest.mark.parametrize(("crs", "transform"), PLACES)
def test_polygons_are_valid_and_cover_their_cells(crs, transform, wgs84):
    rng = np.random.default_rng(5)
    weights = np.where(rng.random(SHAPE) < 0.3, -1, rng.uniform(1, 9, SHAPE))
    save("w.tif", weights, crs=crs, transform=transform)
    cells = np.argwhere(weights > 0)[::190]
    lines = [f"{row},{col},{index:03}\n" for index, (row, col) in enumerate(cells)]
    Path("s.csv").write_text("".join(["row,col,code\n", *lines]))
    field = ["field", "w.tif", "--cell-size", 1, "--sources", "s.csv", "--id-field", "code"]
    run(*field, "-o", "costs.tif", "--nearest", "nearest.tif")
    run(*field, *wgs84, "--contours", "40,15", "-o", "a.geojson", "--nearest", "b.geojson")

    def burnt(name):
        shapes, columns = features(name)
        assert shapely.is_valid(shapes).all(), shapely.is_valid_reason(shapes)
        assert shapely.is_ccw(shapely.get_exterior_ring(shapely.get_parts(shapes))).all()
        assert CRS(pyogrio.read_info(name)["crs"]) == CRS(4326 if wgs84 else crs)
        shapes = converted(shapes, 4326, crs) if wgs84 else shapes
        return [rasterize([shape], SHAPE, transform=transform) == 1 for shape in shapes], columns

    masks, columns = burnt("a.geojson")
    assert list(columns["cost"]) == [15, 40]
    np.testing.assert_array_equal(masks, [read("costs.tif") <= cost for cost in (15, 40)])
    masks, columns = burnt("b.geojson")
    assert list(columns["id"]) == [f"{index:03}" for index in range(len(cells))]
    np.testing.assert_array_equal(
        masks, read("nearest.tif") == np.arange(len(cells))[:, None, None]
    )


def test_a_globe_is_cut_at_the_antimeridian():
    save("globe.tif", np.ones((18, 36)), crs="EPSG:4326", transform=Affine(10, 0, 0, 0, -10, 90))
    for start, goal in [("155,5", "-155,15"), ("25,5", "-25,15")]:
        ends = ["--from-lonlat", start, "--to-lonlat", goal]
        run("route", "globe.tif", *ends, "--geodesic", "--wgs84", "-o", "a.geojson")
        [line], _ = features("a.geojson")
        assert line.length < 60
        assert shapely.box(-180, -90, 180, 90).covers(line)
    reach = ["--from-lonlat", "-175,5", "--geodesic", "--contours", 3e6]
    run("field", "globe.tif", *reach, "--wgs84", "-o", "a.geojson")
    [area], _ = features("a.geojson")
    assert area.is_valid
    assert area.bounds[::2] == (-180, 180)
    assert area.contains(shapely.MultiPoint([(175, 5), (-175, 5)]))


@pytest.mark.parametrize("is_named", [False, True])
def test_features_take_the_cells_that_gdal_burns(is_named):
    save("w.tif", np.ones(SHAPE))
    in_cells = [
        shapely.Point(12.3, 14.1).buffer(9.2).difference(shapely.Point(13, 14).buffer(3.3)),
        shapely.Point(80, 2).buffer(7.7).union(shapely.Point(50, 9).buffer(4.1)),
        shapely.LineString([(-4.2, 40.3), (30.7, 33.1), (41.2, 55.8), (41.4, 70)]),
        shapely.MultiPoint([(70.2, 40.9), (60.5, 50.5), (200, 3)]),
        shapely.box(55.1, 30.1, 55.3, 30.3),
    ]
    shapes = shapely.transform(in_cells, lambda points: np.transpose(NORTH_UP @ points.T))
    ids = [11, 22, 33, 44, 9_876_543_210]
    if is_named:
        crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32612"}}
        collection("s.geojson", shapes, ids, crs=crs)
    else:
        collection("s.geojson", converted(shapes, 32612, 4326), ids)
    sources = ["--sources", "s.geojson", "--id-field", "code"]
    run("field", "w.tif", *sources, "--budget", 0, "--nearest", "n.tif")
    for index, (shape, code) in enumerate(zip(shapes, ids, strict=True)):
        burnt = rasterize([shape], SHAPE, transform=NORTH_UP, all_touched=index in (2, 4))
        np.testing.assert_array_equal(read("n.tif") == code, burnt == 1)


@pytest.mark.parametrize("flags", [[], ["--elevation", "heights.tif", "--walk", "tobler"]])
def test_a_network_agrees_with_its_table(flags):
    terrain()
    patches = np.zeros(SHAPE, "uint8")
    for patch, (row, col) in enumerate([(3, 3), (8, 70), (30, 38), (56, 5), (50, 66), (20, 20)], 1):
        patches[row : row + 4, col : col + 5] = patch
    save("patches.tif", patches)
    matrix = ["matrix", "weights.tif", *flags, "--sites", "patches.tif", "-o", "costs.csv"]
    run(*matrix, "--routes", "all.geojson")
    run(*matrix, "--routes", "tree.geojson", "--tree")
    costs = np.zeros((6, 6))
    with Path("costs.csv").open() as table:
        for row in csv.DictReader(table):
            costs[int(row["from"]) - 1, int(row["to"]) - 1] = float(row["cost"])
    for name, count in [("all.geojson", 30), ("tree.geojson", 5)]:
        lines, columns = features(name)
        starts, goals = (columns[end].astype(int) for end in ("from", "to"))
        assert len(lines) == count
        np.testing.assert_array_equal(columns["cost"], costs[starts - 1, goals - 1])
        np.testing.assert_allclose(columns["length"], shapely.length(lines))
        for at, expected in [(0, starts), (-1, goals)]:
            col, row = ~NORTH_UP @ shapely.get_coordinates(shapely.get_point(lines, at)).T
            np.testing.assert_array_equal(patches[row.astype(int), col.astype(int)], expected)
    assert columns["cost"].sum() == pytest.approx(minimum_spanning_tree(costs).sum())


def test_a_compressed_field_is_small_and_the_same():
    weights = np.random.default_rng(2).uniform(1, 9, (1100, 900)).astype("float32")
    save("w.tif", weights)
    field = ["field", "w.tif", "--from", "515,770", "--from", "1099,899", "--budget", 3000]
    run(*field, "-o", "a.tif", "--direction", "b.tif")
    run(*field, "-o", "c.tif", "--direction", "d.tif", "--float32", "--compress")
    run(*field, "-o", "e.asc", "--float32")
    for name in ("c.tif", "e.asc"):
        np.testing.assert_array_equal(read(name), read("a.tif").astype("float32"))
    np.testing.assert_array_equal(read("d.tif"), read("b.tif"))
    with rasterio.open("c.tif") as raster:
        assert (raster.dtypes, raster.transform) == (("float32",), NORTH_UP)
    assert Path("c.tif").stat().st_size < 50_000


def test_the_commands_of_the_guide_run():
    shutil.copytree(ROOT / "examples/gis", ".", dirs_exist_ok=True)
    guide = (ROOT / "docs/gis.md").read_text().replace("\\\n", "")
    commands = re.findall(r"^ignatius (.*)", guide, re.MULTILINE)
    assert len(commands) >= 5
    for command in commands:
        assert "warning" not in run(*shlex.split(command)).stderr
    for name in Path().glob("*.geojson"):
        shapes, _ = features(name)
        assert shapely.is_valid(shapes).all()
        assert not shapely.is_empty(shapes).any()
