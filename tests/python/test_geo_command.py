"""`ignatius.geo` gives the answers that the command does for the same files."""

import json
import os
import subprocess

import geopandas
import numpy as np
import pandas as pd
import pytest
import rioxarray
import shapely
from rasters import centre, lonlat, raster

from ignatius import geo

COMMAND = os.environ.get("IGNATIUS")
pytestmark = [
    pytest.mark.skipif(not COMMAND, reason="needs the command's path in IGNATIUS"),
    pytest.mark.filterwarnings("ignore:.*(on a wall|left out|walls touch)"),
]
SHAPE = 40, 50
RULES = [
    ({}, ""),
    ({"moves": 16, "charge": "enter"}, "--moves 16 --charge enter"),
    ({"cell_size": (3, 4), "wrap": "cols"}, "--cell-size 3,4 --wrap cols"),
    (
        {"elevation": "dem.tif", "max_slope": "30%", "walk": "tobler-factor"},
        "--elevation dem.tif --max-slope 30% --walk tobler-factor",
    ),
    (
        {"elevation": "dem.tif", "walk": {"up": 8}},
        "--elevation dem.tif --walk naismith:.72,8,1.9998,-1.9998",
    ),
]
CASES = [("utm", 0), ("utm", 4), ("turned", 1), ("turned", 2), ("degrees", 0), ("degrees", 3)]
CASES += [("mercator", 1), ("mercator", 4)]
"""A placement, and the number of its rules."""


def opened(path, **options):
    with rioxarray.open_rasterio(path, **options) as array:
        return array.load()


def run(line):
    ran = subprocess.run([COMMAND, *line.split()], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def assert_same(ours, path):
    np.testing.assert_allclose(ours, opened(path, masked=True)[0], rtol=1e-9)


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0]} {RULES[case[1]][1]}")
def case(request):
    return request.param


@pytest.fixture
def land(case, tmp_path, monkeypatch):
    """Writes weights, heights, patches and places, and gives the weights as read back."""
    monkeypatch.chdir(tmp_path)
    rng, system = np.random.default_rng(1), case[0]
    weights, heights = rng.uniform(1, 4, SHAPE).astype("f4"), rng.integers(-4, 4, SHAPE, "i2")
    weights[10:15, 20:26], heights[30, 5:40] = 9999, -32768
    patches = np.zeros(SHAPE, "u2")
    patches[2:5, 3:9], patches[33:, 40:44], patches[20, 20], patches[5:9, 45] = 7, 300, 12, 12
    raster(heights, system, -32768).rio.to_raster("dem.tif")
    raster(patches, system).rio.to_raster("patches.tif")
    (land := raster(weights, system, 9999)).rio.to_raster("land.tif")

    def at(*cells):
        return [lonlat(land, *cell) for cell in cells]

    points = pd.DataFrame(at((1, 1), (12.2, 21.4), (-30, 4), (37, 8)), columns=["lon", "lat"])
    points.assign(code=[41, 5, 6, 2**33], start=[0, 9.5, 0, 30]).to_csv("points.csv", index=False)
    shapes = [
        shapely.Polygon(
            at((1.2, 1.3), (2.1, 14.4), (11.7, 3.6)), [at((3.4, 3.3), (3.6, 6.8), (6.7, 3.8))]
        ),
        shapely.LineString(at((18.3, -4.2), (24.1, 17.4), (37.7, 11.3))),
        shapely.Polygon(at((35.2, 45.2), (35.4, 45.2), (35.3, 45.4))),
        shapely.MultiPoint(at((3, 40), (22, 47))),
    ]
    frame = geopandas.GeoDataFrame({"code": ["007", "b, c", "d", "e"]}, geometry=shapes, crs=4326)
    frame.to_file("shapes.geojson")
    return opened("land.tif")


@pytest.fixture
def rules(case, land):
    keywords, flags = RULES[case[1]]
    if land.rio.crs.to_epsg() == 32632:
        flags = flags.replace("--geodesic", "")
    return keywords | ({"elevation": opened("dem.tif")} if "elevation" in keywords else {}), flags


def test_fields(land, rules):
    keywords, flags = rules
    run(
        f"field land.tif {flags} --sources points.csv --id-field code --snap 900 --skip-outside "
        "--start-field start -o cost.tif --nearest nearest.tif --direction direction.tif"
    )
    points = pd.read_csv("points.csv")
    keywords |= {"id_field": "code", "start_field": "start", "snap": 900, "skip_outside": True}
    found = geo.field(land, points, **keywords)
    for name in "cost", "nearest", "direction":
        assert_same(found[name], f"{name}.tif")


def test_shapes_and_an_elevation_alone(land):
    run("field --elevation dem.tif --sources shapes.geojson -o cost.tif")
    found = geo.field(sources=geopandas.read_file("shapes.geojson"), elevation=opened("dem.tif"))
    assert_same(found.cost, "cost.tif")


def test_routes(land, rules):
    (keywords, flags), ends = rules, [lonlat(land, 2, 3), lonlat(land, 36, 47)]
    start, goal = (f"{lon},{lat}" for lon, lat in ends)
    run(f"route land.tif {flags} --from-lonlat {start} --to-lonlat {goal} -o route.geojson")
    with open("route.geojson") as file:
        [feature] = json.load(file)["features"]
    route = geo.route(land, lonlat=ends, **keywords)
    assert route.cost == pytest.approx(feature["properties"]["cost"], rel=1e-9)
    assert route.length == pytest.approx(feature["properties"]["length"], rel=1e-9)
    assert shapely.geometry.shape(route).equals_exact(
        shapely.geometry.shape(feature["geometry"]), 1e-8
    )


def test_matrices_and_networks(land, rules):
    keywords, flags = rules
    for sites, name, field in [
        (opened("patches.tif"), "patches.tif", None),
        (geopandas.read_file("shapes.geojson"), "shapes.geojson --id-field code", "code"),
    ]:
        run(f"matrix land.tif {flags} --sites {name} -o costs.csv --routes tree.geojson --tree")
        costs = geo.matrix(land, sites, id_field=field, **keywords).to_series()
        theirs = pd.read_csv("costs.csv", dtype={"from": str, "to": str} if field else None)
        theirs = theirs.set_index(["from", "to"]).cost
        np.testing.assert_allclose(costs[theirs.index], theirs, rtol=1e-9)
        assert len(costs.drop(theirs.index)) ** 2 == len(costs)
        tree = geo.network(land, sites, id_field=field, tree=True, **keywords)
        expected = geopandas.read_file("tree.geojson")
        np.testing.assert_allclose(sorted(tree.cost), sorted(expected.cost), rtol=1e-9)
        assert tree.crs == expected.crs or tree.crs.is_geographic


def test_corridors(land, rules):
    (keywords, flags), (x, y) = rules, centre(land, 25, 48)
    run(f"corridor land.tif {flags} --sources patches.tif --to-xy {x},{y} --within 40% -o c.tif")
    assert_same(
        geo.corridor(land, opened("patches.tif"), (x, y), within="40%", **keywords), "c.tif"
    )


def test_shapes_on_the_edges_between_cells_and_ids_in_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(2)
    raster(np.ones(SHAPE, "f4"), "utm").rio.to_raster("land.tif")
    land = opened("land.tif")
    transform = land.rio.transform()
    for _ in range(12):
        # Corners, centres and the middles of edges, some of them outside.
        line, ring = ([transform * at for at in rng.integers(-6, 90, (3, 2)) / 2] for _ in "ab")
        box = shapely.box(*(transform * (2.5, 9.5)), *(transform * (7.5, 4.5)))
        diagonal = shapely.LineString([transform * (30.5, 30.5), transform * (40.5, 20.5)])
        shapes = [shapely.LineString(line), shapely.Polygon(ring), box, diagonal]
        codes = {"code": ["1001", "12", "007", "4.0"]}
        frame = geopandas.GeoDataFrame(codes, geometry=shapes, crs=land.rio.crs)
        frame.to_file("shapes.geojson")
        flags = "--sources shapes.geojson --id-field code --skip-outside"
        run(f"field land.tif {flags} -o cost.tif --nearest nearest.tif")
        ours = geo.field(land, frame, id_field="code", skip_outside=True)
        assert_same(ours.cost, "cost.tif")
        assert_same(ours.nearest, "nearest.tif")
