"""`ignatius.geo`: pyproj's distances, the forms that rasters and places take, and refusals."""

import subprocess
import sys

import geopandas
import numpy as np
import pandas as pd
import pyproj
import pytest
import rioxarray
import shapely
import xarray as xr
from rasters import PLACEMENTS, centre, lonlat, raster

import ignatius
from ignatius import geo

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
ELLIPSOID = pyproj.Geod(ellps="WGS84")
ONES = np.ones((9, 12))


@pytest.fixture
def land():
    """Random weights, with a block of nodata."""
    weights = np.random.default_rng(0).uniform(1, 5, (9, 12))
    weights[3:6, 4:7] = 99
    return raster(weights, nodata=99)


def test_the_package_alone_needs_only_numpy():
    code = "import sys; sys.modules.update(xarray=None, rioxarray=None); import ignatius; print(1)"
    ran = subprocess.run(
        [sys.executable, "-c", f"{code}; import ignatius.geo"], capture_output=True
    )
    assert ran.stdout.strip() == b"1" and b"ignatius[geo]" in ran.stderr


@pytest.mark.parametrize("system", ["degrees", "mercator"])
@pytest.mark.parametrize("moves", [8, 16])
def test_steps_on_the_globe_are_pyprojs_distances(system, moves):
    ones = raster(ONES, system)
    route = geo.route(ones, centre(ones, 0, 0), centre(ones, 8, 11), moves=moves)
    metres = ELLIPSOID.line_length(
        *zip(*(lonlat(ones, *cell) for cell in route.cells), strict=True)
    )
    assert [route.cost, route.length] == pytest.approx([metres, metres], rel=1e-9)
    costs = geo.field(ones, lonlat=lonlat(ones, 4, 4), moves=moves).cost
    for cell in (3, 3), (4, 5), (5, 4), (5, 5):
        metres = ELLIPSOID.inv(*lonlat(ones, 4, 4), *lonlat(ones, *cell))[2]
        assert costs[cell] == pytest.approx(metres, rel=1e-9)


def test_a_cell_size_or_a_refusal_overrides_the_globe():
    ones = raster(ONES, "degrees")
    ends = centre(ones, 0, 0), centre(ones, 0, 10)
    assert geo.route(ones, *ends, cell_size=7).cost == 70
    assert geo.route(ones, *ends, geodesic=False).cost == pytest.approx(
        10 * PLACEMENTS["degrees"][1].a
    )
    unnamed = raster(ONES, (None, PLACEMENTS["degrees"][1]))
    with pytest.warns(UserWarning, match="seems to be in degrees") as seen:
        geo.route(unnamed, *ends)
    assert seen[0].filename == __file__
    assert geo.route(unnamed, *ends, geodesic=True).cost == geo.route(ones, *ends).cost


def test_a_route_over_the_seam_of_the_globe_is_cut_there():
    globe = raster(np.ones((9, 36)), "globe")
    route = geo.route(globe, lonlat=[(15, 0), (-15, 0)])
    assert route.length == pytest.approx(ELLIPSOID.inv(15, 0, -15, 0)[2])
    lines = [[(15, 0), (5, 0), (0, 0)], [(360, 0), (355, 0), (345, 0)]]
    assert route.__geo_interface__ == {"type": "MultiLineString", "coordinates": lines}


def test_a_field_is_a_map(land, tmp_path):
    found = geo.field(land, xy=[centre(land, 0, 0), centre(land, 8, 11)], ids=[70, 2**40])
    weights = np.where(land == 99, -1, land)
    plain = ignatius.field(weights, [(0, 0), (8, 11)], moves=8, charge="mean", cell_size=(20, 30))
    np.testing.assert_array_equal(found.cost.fillna(np.inf), plain.costs)
    np.testing.assert_array_equal(
        found.nearest, np.array([70, 2**40, np.nan])[plain.nearest_sources]
    )
    assert np.array_equal(found.direction.isnull(), land == 99) and found.direction[0, 0] == 0
    found.rio.to_raster(tmp_path / "all.tif")
    found.cost.rio.to_raster(tmp_path / "cost.tif")
    with rioxarray.open_rasterio(tmp_path / "cost.tif", masked=True) as saved:
        assert (saved.rio.crs, saved.rio.transform()) == (land.rio.crs, land.rio.transform())
        np.testing.assert_array_equal(saved[0], found.cost)

    from matplotlib.figure import Figure

    axes = Figure().subplots()
    found.cost.plot(ax=axes)
    assert axes.get_xlim() == pytest.approx(land.rio.bounds()[::2])


@pytest.mark.parametrize(
    "change",
    [
        lambda land: land.expand_dims(band=[1]),
        lambda land: land.transpose("x", "y"),
        lambda land: land.sortby("y"),
        lambda land: land.chunk(4),
        lambda land: xr.DataArray(land.where(land != 99).data, land.coords),
        lambda land: land.rename(x="lon", y="lat"),
        lambda land: land.rio.pad_box(499_000, 5_199_000, 501_000, 5_201_000),
        lambda land: xr.DataArray(
            land.data, {"y": land.y.data, "x": land.x.data}, attrs=land.attrs
        ),
    ],
)
def test_a_raster_in_another_form_gives_the_same_answers(land, change):
    ends = centre(land, 4, 1), centre(land, 4, 10)
    route, expected = geo.route(change(land), *ends), geo.route(land, *ends)
    assert route.cost == pytest.approx(expected.cost) and np.allclose(route.xy, expected.xy)
    assert geo.field(change(land), xy=ends[0]).cost.count() == 99


def test_a_sliced_raster_is_measured_by_its_coordinates():
    coarse = raster(ONES)[1::2, 2::3]
    ends = [(coarse.x[i].item(), coarse.y[0].item()) for i in (0, 3)]
    assert geo.route(coarse, *ends).cost == 270
    assert geo.field(coarse, xy=ends).rio.resolution() == (90, -40)
    with pytest.raises(ValueError, match="evenly spaced"):
        geo.route(coarse[:, [0, 1, 3]], *ends)


def test_places_in_every_form(land):
    cells = [(0, 0), (8, 2), (1, 11)]
    xy, degrees = [centre(land, *c) for c in cells], [lonlat(land, *c) for c in cells]
    expected = geo.matrix(land, xy=xy)
    points = geopandas.GeoSeries(shapely.points(degrees), crs=4326)
    for given in [
        {"lonlat": np.array(degrees)},
        {"sites": points},
        {"sites": points.to_crs(3857).to_frame()},
        {"sites": points.to_crs(land.rio.crs).buffer(1)},
        {"sites": points.__geo_interface__},
        {"sites": shapely.points(xy)},
        {"sites": iter(xy)},
        {"sites": pd.DataFrame(degrees, columns=["Longitude", "Latitude"])},
        {"sites": pd.DataFrame(xy, columns=["x", "y"])},
    ]:
        xr.testing.assert_identical(geo.matrix(land, **given), expected)


def test_ids_stay_as_they_are_and_join_places(land):
    table = pd.DataFrame([centre(land, 0, col) for col in (0, 5, 11)], columns=["x", "y"])
    table["Code"] = ["007", "=b", "007"]
    found = geo.field(land, table, id_field="code")
    assert found.nearest.attrs["ids"] == ["007", "=b"]
    assert found.nearest[0, [0, 5, 11]].values.tolist() == [0, 1, 0]
    costs = geo.matrix(land, table, id_field="Code")
    assert (
        costs.sel({"from": "=b", "to": "007"}) == geo.field(land, table[1:2]).cost[0, [0, 11]].min()
    )
    assert geo.matrix(land, table[1:])["to"].values.tolist() == [1, 2]


def test_start_values_follow_their_places_past_those_skipped(land):
    xy = [(0, 0), centre(land, 0, 0), centre(land, 8, 11)]
    with pytest.warns(UserWarning, match="source 0 is outside .* left out"):
        found = geo.field(land, xy=xy, start_values=[1, 2, 3], skip_outside=True, budget=5)
    assert found.cost.sum() == 5 and found.nearest.sum() == 3 and found.direction.count() == 2


def test_a_place_on_a_wall_is_named_or_snapped(land):
    xy, ids = [centre(land, 0, 0), centre(land, 4, 5)], ["a", "b"]
    with pytest.warns(UserWarning, match="site 'b' is on a wall.*snap="):
        assert geo.matrix(land, xy=xy, ids=ids)[0, 1] == np.inf
    with pytest.warns(UserWarning, match="the goal is on a wall"):
        assert geo.route(land, *xy) is None
    with pytest.raises(ValueError, match="no open cell is within snap=39"):
        geo.field(land, xy=xy[1], snap=39)
    assert geo.field(land, xy=xy[1], snap=40).cost[2, 5] == 0
    assert geo.field(land, xy=centre(land, -3, 2), snap=np.inf).cost[0, 2] == 0


@pytest.mark.parametrize("wrap", [None, "both"])
@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q", "axial"])
def test_snapping_among_hexagons_measures_between_their_centres(layout, wrap):
    def place(row, col):
        line, along = (col, row) if layout.endswith("q") else (row, col)
        shift = {"o": line % 2, "e": -(line % 2), "a": line}[layout[0]]
        return 10 * (along + shift / 2 + 1j * line * 3**0.5 / 2)

    rng, rules = np.random.default_rng(1), {"moves": f"hex-{layout}", "wrap": wrap}
    turns = range(-3, 4) if wrap else [0]
    for _ in range(8):
        *open_cells, site = zip(*np.divmod(rng.permutation(120)[:4], 12), strict=True)
        weights = np.full((10, 12), -1)
        weights[tuple(np.transpose(open_cells))] = 1
        land = raster(weights, (32632, PLACEMENTS["utm"][1].scale(10, -10)))
        gaps = [
            min(abs(place(row + 10 * y, col + 12 * x) - place(*site)) for y in turns for x in turns)
            for row, col in open_cells
        ]
        with pytest.raises(ValueError, match="no open cell is within"):
            geo.field(land, xy=centre(land, *site), snap=min(gaps) - 0.01, **rules)
        for snap in min(gaps), np.inf:
            cost = geo.field(land, xy=centre(land, *site), snap=snap, **rules).cost.values
            assert gaps[open_cells.index(tuple(np.argwhere(cost == 0)[0]))] < min(gaps) + 1e-9


def test_a_change_of_datum_is_told():
    britain = raster(ONES, (27700, PLACEMENTS["utm"][1].translation(4e5, 3e5)))
    with pytest.warns(UserWarning, match=r"another datum, so places may be off by about \d m"):
        geo.field(britain, lonlat=lonlat(britain, 4, 4))


def test_an_elevation_alone_is_walked():
    slope = raster(np.tile(3.0 * np.arange(12) - 20, (9, 1)))
    ends = centre(slope, 0, 0), centre(slope, 0, 1)
    assert geo.route(None, *ends, elevation=slope).cost == pytest.approx(18 * np.exp(0.525))
    assert geo.route(xy=ends, elevation=slope, walk="naismith").cost == pytest.approx(39.6)
    assert geo.route(xy=ends, elevation=slope, max_slope=0.01) is None


def test_a_route_is_ready_for_a_web_map(land):
    ends = [lonlat(land, 0, 0), lonlat(land, 8, 11)]
    route = geo.route(land, lonlat=ends, moves=16)
    assert shapely.geometry.shape(route).length == pytest.approx(route.length)
    line = route.to_geodataframe().to_crs(4326).geometry[0]
    assert np.allclose([line.coords[0], line.coords[-1]], ends, rtol=1e-10)
    assert shapely.geometry.shape(geo.route(land, lonlat=ends[:1] * 2)).length == 0
    ferry = geo.route(land, xy=route.xy[[0, -1]], links=[(*route.xy[[0, -1]], 2)])
    assert (ferry.cost, len(ferry.xy)) == (2, 2)


def test_a_corridor_within_nothing_is_the_route(land):
    ends = centre(land, 0, 0), centre(land, 8, 11)
    route, whole = geo.route(land, *ends), geo.corridor(land, xy=ends)
    kept = np.argwhere(geo.corridor(land, *ends, within=0).notnull().data)
    assert sorted(kept.tolist()) == sorted(route.cells.tolist())
    for within, limit in ("5%", 1.05 * route.cost), (80, route.cost + 80):
        xr.testing.assert_equal(
            geo.corridor(land, *ends, within=within), whole.where(whole <= limit)
        )


def test_refusals(land):
    here, degrees = centre(land, 0, 0), lonlat(land, 0, 0)
    feet, turned = raster(ONES, (2263, land.rio.transform())), raster(ONES, "turned")
    for arguments, error, message in [
        ({"raster": ONES}, TypeError, "must be a DataArray"),
        ({"raster": None}, TypeError, "or an elevation"),
        ({"raster": xr.DataArray(ONES, dims=("y", "x"))}, ValueError, "no map coordinates"),
        ({"raster": xr.concat([land, land], "band")}, ValueError, "2 layers along 'band'"),
        ({"raster": turned.rio.write_crs(4326)}, ValueError, "no cell of the grid is on the map"),
        ({"raster": land.rio.write_crs(4326)}, ValueError, "past a pole"),
        ({"moves": "hex-odd-r", "geodesic": True}, ValueError, "geodesic=False"),
        ({"move": 4}, TypeError, "move is not known"),
        ({"lonlat": degrees}, TypeError, "one of"),
        ({"xy": []}, ValueError, "there is no source"),
        ({"xy": "clinics.csv"}, ValueError, "places must be"),
        ({"xy": degrees}, ValueError, "as a longitude and a latitude"),
        ({"xy": None, "lonlat": degrees[::-1]}, ValueError, "longitude comes first"),
        (
            {"xy": [here, (np.nan, 0)], "ids": ["a", "b"]},
            ValueError,
            "'b' is outside.*skip_outside",
        ),
        ({"ids": [1, 2]}, ValueError, "one id a place"),
        ({"ids": [None]}, ValueError, "None for an id"),
        ({"id_field": "code"}, ValueError, 'no field "code"'),
        ({"snap": -1}, ValueError, "snap must be"),
        ({"xy": land}, ValueError, "an id must be a whole number"),
        ({"xy": land[1:]}, ValueError, "gdalwarp .* -r near"),
        (
            {"xy": geopandas.GeoSeries([shapely.Point(0, 0)], crs="IAU_2015:49900")},
            ValueError,
            "cannot be converted",
        ),
        (
            {"elevation": land[1:]},
            ValueError,
            "gdalwarp -t_srs EPSG:32632 -te 500000.0 5199820.0 500360.0 5200000.0 -ts 12 9",
        ),
        ({"elevation": land.sortby("y")}, ValueError, "another order"),
        ({"elevation": land.rio.write_crs(32633)}, ValueError, "another coordinate system"),
        ({"elevation": land, "height_unit": "cubit"}, ValueError, "none of m, ft"),
        ({"raster": feet, "elevation": feet}, ValueError, "units of 0.3048 m.*height_unit="),
        (
            {"raster": None, "elevation": raster(land.data * 9, "degrees"), "geodesic": False},
            ValueError,
            "steps in metres",
        ),
    ]:
        with pytest.raises(error, match=message):
            walk = {"walk": "tobler"} if "elevation" in arguments else {}
            geo.field(**{"raster": land, "xy": here} | walk | arguments)
