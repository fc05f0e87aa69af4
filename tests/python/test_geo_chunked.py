"""`ignatius.geo` gives the same answers for a raster in chunks, and never gathers it."""

import numpy as np
import pytest
import rioxarray
import shapely
import xarray as xr
from chunks import assert_same_bits, random_chunks, snake, watched
from rasters import centre, raster

from ignatius import geo

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:some walls touch")
CASES = [
    ("utm", {}),
    ("utm", {"moves": 4, "charge": "leave", "charge_start": True, "cell_size": 1}),
    ("utm", {"moves": "hex-odd-r", "cell_size": 2, "wrap": "both"}),
    ("utm", {"elevation": True, "max_slope": 0.3, "walk": "tobler"}),
    ("turned", {"moves": 16, "links": True}),
    ("degrees", {"elevation": True, "walk": "naismith"}),
    ("mercator", {"corners": "forbid"}),
    ("globe", {}),
]
CELLS = (0, 1), (11, 33), (6, 20), (10, 2)


def scene(number, is_whole=False):
    """A raster, the same in chunks, the rules of each, and some open places."""
    (placement, rules), rng = CASES[number], np.random.default_rng(number)
    weights = rng.integers(0, 3, (12, 36)) if is_whole else rng.uniform(1, 5, (12, 36))
    weights[rng.random(weights.shape) < 0.1] = weights[3:6, 4:9] = 99
    weights[tuple(np.transpose(CELLS))] = 1
    land, rules = raster(weights, placement, nodata=99), dict(rules)

    def chunked(array):
        return array.chunk(dict(zip("yx", random_chunks(rng, array.shape), strict=True)))

    if "links" in rules:
        rules["links"] = [(centre(land, 0, 1), centre(land, 10, 2), 3)]
    in_chunks = dict(rules)
    if "elevation" in rules:
        rules["elevation"] = raster(rng.normal(0, 2, weights.shape), placement)
        in_chunks["elevation"] = chunked(rules["elevation"])
    return land, rules, chunked(land), in_chunks, [centre(land, *cell) for cell in CELLS]


@pytest.mark.parametrize("is_whole", [False, True])
@pytest.mark.parametrize("number", range(len(CASES)))
def test_fields(number, is_whole):
    land, rules, chunked, chunked_rules, xy = scene(number, is_whole)
    query = {"xy": [*xy, centre(land, 4, 6)], "ids": [7, 8, 9, 7, 3], "snap": np.inf}
    query["direction"] = ["from", "towards"][number % 2]
    if number % 3 == 0:
        query["budget"] = float(geo.field(land, **query, **rules).cost.median())
    found, expected = (
        geo.field(chunked, **query, **chunked_rules),
        geo.field(land, **query, **rules),
    )
    assert all(layer.chunks == chunked.chunks for layer in found.values())
    xr.testing.assert_identical(found.compute(), expected)
    assert [layer.dtype for layer in found.values()] == [layer.dtype for layer in expected.values()]


@pytest.mark.parametrize("number", range(len(CASES)))
def test_routes_matrices_and_corridors(number):
    land, rules, chunked, chunked_rules, xy = scene(number)

    def both(query, **keywords):
        return query(chunked, **keywords, **chunked_rules), query(land, **keywords, **rules)

    found, expected = both(geo.route, xy=xy[:2])
    assert (found.cost, found.length) == pytest.approx((expected.cost, expected.length), rel=1e-12)
    np.testing.assert_allclose(found.times, expected.times, rtol=1e-12)
    assert found.__geo_interface__ == expected.__geo_interface__
    xr.testing.assert_identical(*both(geo.matrix, xy=xy, ids=[5, 6, 5, 7]))
    found, expected = both(geo.network, xy=xy, tree=True)
    np.testing.assert_allclose(found.drop(columns="geometry"), expected.drop(columns="geometry"))
    for within in None, "10%", 0:
        found, expected = both(geo.corridor, xy=xy[:2], within=within)
        assert found.chunks == chunked.chunks
        xr.testing.assert_identical(found.compute(), expected)


def test_a_route_over_free_ground_and_one_that_winds_have_exact_times():
    for weights in np.zeros((21, 20), int), np.where(snake(21, 20) < np.inf, 2**50, -1):
        land, rules = raster(weights), {"moves": 4, "charge": "enter", "cell_size": 1}
        ends = centre(land, 0, 0), centre(land, 20, 19)
        found, expected = (geo.route(ground, *ends, **rules) for ground in (land.chunk(6), land))
        assert type(found.cost) is int and (found.cost, found.length) == (
            expected.cost,
            expected.length,
        )
        assert_same_bits(found.times, expected.times)
        assert (np.abs(np.diff(found.cells, axis=0)).sum(axis=1) == 1).all()


def test_places_that_are_cut_off_or_on_walls():
    weights = np.ones((8, 8))
    weights[:, 4] = np.nan
    land = raster(weights).chunk(3)
    west, east, wall = centre(land, 0, 0), centre(land, 7, 7), centre(land, 4, 4)
    assert geo.route(land, west, east) is None
    with pytest.warns(UserWarning, match="on a wall"):
        assert np.isfinite(geo.matrix(land, xy=[west, east, wall])).values.sum() == 2
    with pytest.warns(UserWarning, match="corridor is empty"):
        assert geo.corridor(land, west, east, within="5%").isnull().all()
    with pytest.raises(ValueError, match="no open cell is within snap=10"):
        geo.field(land, xy=wall, snap=10)


def test_sources_as_shapes_or_chunked_ids_and_heights_alone():
    land, _, chunked, _, xy = scene(0)
    ids = raster(np.where(land > 4.9, land.round() % 7, 0))
    line = shapely.LineString(xy[:2])
    xr.testing.assert_identical(geo.field(chunked, line).compute(), geo.field(land, line))
    xr.testing.assert_identical(
        geo.field(chunked, ids.chunk(5), snap=99).compute(), geo.field(land, ids, snap=99)
    )
    for weights in None, land:
        found = geo.field(weights, xy=xy, elevation=chunked, walk="tobler")
        assert found.cost.chunks == chunked.chunks
        whole = geo.field(weights, xy=xy, elevation=land, walk="tobler")
        xr.testing.assert_identical(found.compute(), whole)


def test_queries_that_stay_near_read_few_chunks_and_each_once():
    values, reads = watched(np.random.default_rng(0).uniform(1, 2, (200, 200)), 10)
    land = raster(values)
    xy = [centre(land, 5, 5), centre(land, 12, 14)]
    for query, keywords in [
        (geo.field, {"budget": 500}),
        (geo.route, {}),
        (geo.matrix, {}),
        (geo.corridor, {"within": "5%"}),
    ]:
        reads.clear()
        found = query(land, xy=xy, snap=100, **keywords)
        assert np.nanmax(getattr(found, "cost", found)) > 0
        assert 4 <= len(reads) == len(set(reads)) < 100


def test_from_a_file_to_files(tmp_path):
    land, _, _, _, xy = scene(0)
    land.rio.to_raster(tmp_path / "land.tif")
    expected = geo.field(land, xy=xy)
    with rioxarray.open_rasterio(tmp_path / "land.tif", chunks={"y": 5, "x": 16}) as opened:
        found = geo.field(opened, xy=xy)
    found.to_zarr(tmp_path / "all.zarr", consolidated=False)
    for name, layer in found.items():
        layer.rio.to_raster(tmp_path / f"{name}.tif", tiled=True, lock=True)
        with rioxarray.open_rasterio(tmp_path / f"{name}.tif", masked=True) as saved:
            np.testing.assert_array_equal(saved[0], expected[name])
            assert (saved.rio.crs, saved.rio.transform()) == (land.rio.crs, land.rio.transform())
        assert_same_bits(
            xr.open_zarr(tmp_path / "all.zarr", consolidated=False)[name], expected[name]
        )
