"""`moves="any"` on arrays, on rasters and in chunks."""

import pickle

import dask.array as da
import numpy as np
import pyproj
import pytest
import shapely
from rasters import centre, lonlat, raster

import ignatius
import ignatius.dask
from ignatius import geo

ROUGH = np.random.default_rng(27).uniform(1, 5, (24, 36))
ENDS = (1, 2), (22, 33)


def test_a_route_is_a_line_with_its_own_price():
    route = ignatius.route(np.full((4, 5), 2), (0, 0), (3, 4), moves="any")
    assert route.points.dtype == np.float64 and route.points.tolist() == [[0, 0], [3, 4]]
    assert (route.cost, route.length, len(route)) == pytest.approx((10, 5, 8))
    assert ignatius.route(ROUGH, *ENDS, moves=8).points is None


@pytest.mark.parametrize("moves", [8, "any"])
def test_routes_grids_and_fields_pickle(moves):
    grid = ignatius.Grid(ROUGH, moves=moves)
    route, field = grid.route(*ENDS), grid.field(ENDS[0])
    route_copy, grid_copy, field_copy = pickle.loads(pickle.dumps((route, grid, field)))
    np.testing.assert_equal(route_copy.points, route.points)
    np.testing.assert_equal(grid_copy.route(*ENDS).points, route.points)
    np.testing.assert_equal(field_copy.route(ENDS[1]).points, field.route(ENDS[1]).points)


def test_points_on_floors_have_their_plane():
    slope = 1 + np.prod(np.indices(ROUGH.shape), axis=0) / 100
    flat = ignatius.route(slope, *ENDS, moves="any").points
    ends = [(2, *end) for end in ENDS]
    upstairs = ignatius.route(np.stack([slope] * 3), *ends, moves="any").points
    assert (flat % 1 != 0).any()
    np.testing.assert_equal(upstairs, np.insert(flat, 0, 2, axis=1))


@pytest.mark.parametrize("charge", ["enter", "leave"])
def test_only_the_mean_is_charged(charge):
    assert ignatius.Grid(ROUGH, moves="any").rules["charge"] == "mean"
    for call in (
        lambda: ignatius.Grid(ROUGH, charge=charge, moves="any"),
        lambda: ignatius.dask.field(da.from_array(ROUGH), (0, 0), moves="any", charge=charge),
        lambda: geo.field(raster(ROUGH), xy=[(500_010, 5_199_990)], moves="any", charge=charge),
    ):
        with pytest.raises(ValueError, match=f'charge must be "mean".*any angle.*{charge}'):
            call()


def test_a_chunked_field_is_the_whole_one():
    chunked = ignatius.dask.field(da.from_array(ROUGH, chunks=(9, 17)), ENDS, moves="any")
    whole = ignatius.field(ROUGH, ENDS, moves="any").costs
    np.testing.assert_allclose(chunked.compute(), whole, rtol=1e-12)


@pytest.mark.parametrize("placement", ["degrees", "mercator"])
def test_a_line_on_the_map_has_its_true_length(placement):
    land = raster(np.ones((24, 36)), placement)
    xy = [centre(land, *end) for end in ENDS]
    route = geo.route(land, xy=xy, moves="any")
    *_, metres = pyproj.Geod(ellps="WGS84").inv(*lonlat(land, *ENDS[0]), *lonlat(land, *ENDS[1]))
    assert route.length == pytest.approx(metres, rel=1e-4)
    np.testing.assert_allclose(route.points[[0, -1]], xy)
    np.testing.assert_equal(np.array(shapely.geometry.shape(route).coords), route.points)
    assert len(route.points) < len(route.xy) / 2


def test_a_network_has_the_lines():
    land = raster(np.ones((24, 36)))
    xy = [centre(land, *end) for end in ENDS]
    lines = geo.network(land, xy=xy, moves="any").geometry
    assert [list(line.coords) for line in lines] == [xy, xy[::-1]]


def test_a_line_is_cut_where_the_map_wraps():
    land = raster(np.ones((1, 9)))
    xy = [centre(land, 0, 2), centre(land, 0, 7)]
    lines = shapely.geometry.shape(geo.route(land, xy=xy, moves="any", wrap="cols")).geoms
    columns = [[(x - 500_000) / 30 for x, _ in line.coords] for line in lines]
    assert columns == [[2.5, 0.5, 0], [9, 8.5, 7.5]]


def test_no_line_slips_between_a_rasters_walls():
    land = raster(1 - 2 * np.eye(4))
    xy = [centre(land, 3, 0), centre(land, 0, 3)]
    with pytest.warns(UserWarning, match="corners"):
        assert geo.route(land, xy=xy, moves="any") is None
    assert geo.route(land, xy=xy, moves="any", corners="allow") is not None


def test_a_chunked_raster_gives_all_but_routes():
    land = raster(ROUGH)
    chunked, xy = land.chunk({"y": 9, "x": 17}), [centre(land, *end) for end in ENDS]
    for query in (
        lambda land: geo.field(land, xy=xy, moves="any").to_array(),
        lambda land: geo.matrix(land, xy=xy, moves="any"),
        lambda land: geo.corridor(land, xy=xy, moves="any", within="5%"),
    ):
        np.testing.assert_allclose(query(chunked), query(land), rtol=1e-12)
    for query in geo.route, geo.network:
        with pytest.raises(ValueError, match='moves="any".*no routes'):
            query(chunked, xy=xy, moves="any")
