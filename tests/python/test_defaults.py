"""Ordinary inputs get the right answer with no keyword, or a refusal whose remedy works."""

import json
import logging
import math
import pickle

import dask.array as da
import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr
from affine import Affine
from rasters import PLACEMENTS, centre, raster

import ignatius
import ignatius.dask
from ignatius import geo

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
MASK = np.array([[0, 1, 0], [0, 0, 0]])
ROW = np.ones((1, 5))
"""On the placement "utm", it is 120 m from end to end."""


@pytest.fixture(params=[None, 2], ids=["whole", "chunked"])
def chunks(request):
    return request.param


@pytest.fixture
def saved(tmp_path, chunks):
    """Writes a GeoTIFF, lets `finish` add to it, and opens it as gis.md shows."""

    def save(values, finish=lambda file: None, crs=None, nodata=None, **options):
        path, (code, transform) = tmp_path / f"{len([*tmp_path.iterdir()])}.tif", PLACEMENTS["utm"]
        layout = *values.shape[::-1], 1, crs or f"EPSG:{code}", transform, values.dtype, nodata
        with rasterio.open(path, "w", "GTiff", *layout) as file:
            file.write(values, 1)
            finish(file)
        return rioxarray.open_rasterio(path, chunks=chunks, **options)

    return save


def across(weights=None, **keywords):
    """The cost along the first row, or None."""
    placed = keywords["elevation"] if weights is None else weights
    route = geo.route(
        weights, centre(placed, 0, 0), centre(placed, 0, placed.shape[-1] - 1), **keywords
    )
    return route and route.cost


def chunked(array, chunks):
    return array.chunk(chunks) if chunks else array


@pytest.mark.parametrize("dtype", ["u1", "i8", "f4", "f8"])
def test_zeros_and_ones_need_their_meaning(dtype):
    mask, ends = MASK.astype(dtype), ((0, 0), (0, 2))
    calls = [
        lambda **rules: ignatius.route(mask, *ends, **rules).cost,
        lambda **rules: ignatius.Grid(mask, **rules).route(*ends).cost,
        lambda **rules: ignatius.field(mask.tolist(), ends[0], **rules).cost(ends[1]),
        lambda **rules: ignatius.dask.field(da.from_array(mask, 1), ends[0], **rules)[
            ends[1]
        ].compute(),
    ]
    for call in calls:
        with pytest.raises(ValueError, match=r"wall=1 or wall=0 .* wall=\[\]"):
            call()
        assert (call(wall=1), call(wall=[])) == (4, 0)
    assert ignatius.route(1 - mask, *ends, wall=0).cost == 4


def test_a_chunk_of_zeros_and_ones_is_no_mask_if_the_rest_is_not():
    weights = da.from_array(np.array([[0, 1, 0, 0, 0, 7]]), (1, 3))
    assert ignatius.dask.field(weights, (0, 0)).compute()[0, -1] == 8
    assert ignatius.dask.field(weights, (0, 2), wall=1).compute()[0, -1] == 7


def test_a_mask_is_edited_in_its_own_numbers():
    grid = ignatius.Grid(MASK, wall=1)
    live, prepared = grid.live_field((0, 0)), grid.prepare()
    for edited in grid, pickle.loads(pickle.dumps(grid)), prepared:
        assert (edited[0, 0], edited[0, 1]) == (0, None)
        edited[0, 1] = 0
        assert edited.route((0, 0), (0, 2)).cost == 2
        edited[:, 1] = [1, 0]
        assert edited.route((0, 0), (0, 2)).cost == 4
        edited[1, 1] = 1000
        assert edited.route((0, 0), (0, 2)).cost == 1003
    live[0, 1] = 0
    assert pickle.loads(pickle.dumps(live)).cost((0, 2)) == live.cost((0, 2)) == 2
    assert np.asarray(grid).tolist() == [[0, 1, 0], [0, 1000, 0]]
    assert np.asarray(ignatius.Grid(MASK, wall=1)).tolist() == MASK.tolist()


def test_a_diagonal_river_is_a_barrier(chunks):
    river = chunked(raster(np.where(np.eye(5), np.nan, 1)), chunks)
    ends = centre(river, 0, 4), centre(river, 4, 0)
    with pytest.warns(UserWarning, match="corners='allow'") as seen:
        assert geo.route(river, *ends) is None
    assert seen[0].filename == __file__
    assert geo.route(river, *ends, corners="one-open") is None
    assert geo.route(river, *ends, corners="allow").cost > 0


def test_weights_beside_heights_need_the_walk_named(chunks):
    friction, flat = chunked(raster(2 * ROW), chunks), raster(70 * ROW)
    with pytest.raises(ValueError, match="walk='tobler-factor'"):
        across(friction, elevation=flat)
    assert across(friction, elevation=flat, walk="tobler-factor") == pytest.approx(240)
    assert across(friction, elevation=flat, walk="tobler") == pytest.approx(144 * math.exp(0.175))
    uphill = ignatius.route([[2, 2]], (0, 0), (0, 1), elevation=[[0, 0.1]], walk="tobler-factor")
    assert uphill.cost == pytest.approx(2 * math.exp(0.35))


def test_stated_units_are_converted(saved):
    feet = np.arange(0, 50, 10, dtype="f4")[None]
    expected = across(elevation=saved(feet * 0.3048))
    named = saved(feet, lambda file: setattr(file, "units", ["ft"]))
    assert across(elevation=named) == pytest.approx(expected)
    compound = saved(feet, crs="EPSG:32632+8228")
    assert across(elevation=compound.assign_attrs(units="")) == pytest.approx(expected)
    assert across(elevation=saved(feet), height_unit="ft") == pytest.approx(expected)

    plane = raster(feet, (2263, Affine(30 / 0.3048, 0, 1e6, 0, -100, 2e5)))
    with pytest.raises(ValueError, match="height_unit='ft'"):
        across(elevation=plane)
    assert across(elevation=plane, height_unit="ft") == pytest.approx(expected, rel=1e-5)


def test_nodata_in_feet_stays_a_wall(saved):
    feet = np.array([[0, 0, -500, 0, 0]], "i2")
    heights = saved(feet, lambda file: setattr(file, "units", ["ft"]), nodata=-500)
    assert across(elevation=heights) is None


@pytest.mark.parametrize("options", [{}, {"masked": True}, {"mask_and_scale": True}], ids=str)
def test_a_scale_and_an_offset_are_applied(saved, options):
    def pack(file):
        file.scales, file.offsets = [0.5], [10]

    packed = saved(np.full((1, 5), -4, "i2"), pack, **options)
    assert across(packed) == 8 * 120
    assert ignatius.route(packed[0], (0, 0), (0, 4)).cost == 8 * 4
    assert across(saved(np.array([[2, 2, -4, 2, 2]], "i2"), pack, nodata=-4, **options)) is None
    ramp = np.arange(0, 50, 10, dtype="i2")[None]
    assert across(elevation=saved(ramp, pack, **options)) == across(elevation=saved(ramp / 2))


def test_a_scale_is_not_applied_twice():
    scaled = raster(ROW * 0.35).assign_attrs(scale_factor=0.01)
    with pytest.raises(ValueError, match="applied already"):
        across(scaled)


@pytest.mark.parametrize("options", [{}, {"masked": True}], ids=str)
def test_a_mask_band_and_nodata_both_make_walls(saved, options):
    values = np.array([[5, 5, 2, 5, 5, 9, 5]] * 2, "u1")
    masked = saved(values, lambda file: file.write_mask(values != 2), nodata=9, **options)
    assert across(masked[:, :, :5]) is None and across(masked[:, :, 3:]) is None
    assert across(masked[:, ::-1, 3:5]) == 150
    assert ignatius.route(masked[0], (0, 0), (0, 4)) is None


@pytest.mark.parametrize("void", [-9999, -32768, -3.4028235e38])
def test_voids_are_walls(saved, void):
    heights = np.array([[0, 0, void, 0, 0]], "f4")
    with pytest.warns(UserWarning, match="keep_voids=True"):
        assert across(elevation=saved(heights), walk="naismith") is None
    with pytest.warns(UserWarning, match="keep_voids=True"):
        assert ignatius.route(ROW, (0, 0), (0, 4), elevation=heights, walk="naismith") is None
    assert across(elevation=saved(heights), walk="naismith", keep_voids=True) > 9999


def test_labelled_arrays_are_paired_by_label():
    random = np.random.default_rng(1)
    weights, heights, starts = (raster(random.uniform(1, 9, (4, 4))) for _ in range(3))
    door, sources = weights > 6, starts < 4

    def costs(turn, search=ignatius.field):
        rules = {"elevation": turn(heights), "blocked": {(0, 1): turn(door)}, "cell_size": 30}
        found = search(weights, turn(sources), start_values=turn(starts), **rules)
        return np.asarray(getattr(found, "costs", found))

    expected = costs(np.asarray)
    for turn in (lambda array: array[::-1]), (lambda array: array.T):
        np.testing.assert_array_equal(costs(turn), expected)
        np.testing.assert_array_equal(costs(turn, ignatius.dask.field), expected)
    with pytest.raises(ValueError, match=r"other coordinates along 'x'.*\.data"):
        costs(lambda array: array.assign_coords(x=array.x + 30))
    grid = pickle.loads(pickle.dumps(ignatius.Grid(weights)))
    grid[door[::-1]] = None
    np.testing.assert_array_equal(np.asarray(grid) == np.inf, door)


def test_classes_need_their_costs(saved):
    colours = {11: (0, 0, 255), 41: (0, 200, 0)}
    cover = saved(np.array([[41, 41, 11]], "u1"), lambda file: file.write_colormap(1, colours))
    with pytest.raises(ValueError, match=r"palette.*costs=\{\}"):
        across(cover)
    assert across(cover, costs={}) == 30 * (41 + 26)
    assert across(cover, costs={41: 2, 11: 4}) == 30 * (2 + 3)
    assert across(cover, costs={41: 36, 11: 36}, speed="km/h") == pytest.approx(6)
    with pytest.warns(UserWarning, match="on a wall"):
        assert across(cover, costs={41: 2, 11: None}) is None
    with pytest.raises(ValueError, match="class 11 has no cost"):
        across(cover, costs={41: 2})


def test_only_a_named_column_gives_start_values():
    land = raster(ROW)
    sources = pd.DataFrame([(*centre(land, 0, 0), 1998)], columns=["x", "y", "Start"])
    with pytest.warns(UserWarning, match="start_field='start'"):
        assert geo.field(land, sources).cost[0, 0] == 0
    assert geo.field(land, sources, start_field="start").cost[0, 0] == 1998


def test_a_slope_has_a_unit():
    hill = raster(np.array([[0.0, 15.0]]))
    with pytest.raises(ValueError, match="30deg or 30%"):
        across(elevation=hill, max_slope=30)
    assert across(elevation=hill, max_slope="30deg") > 0
    assert across(elevation=hill, max_slope="30%") is None


def test_axes_in_degrees_need_no_system(caplog):
    coords = {"lat": 50 + np.arange(3.0), "lon": 8 + np.arange(3.0)}
    with caplog.at_level(logging.INFO, "ignatius"):
        route = geo.route(xr.DataArray(np.ones((3, 3)), coords), (8, 50), (9, 50))
    assert route.cost == pytest.approx(pyproj.Geod(ellps="WGS84").inv(8, 50, 9, 50)[2])
    assert "geodesic=False" in caplog.text


def test_a_globe_with_its_first_meridian_twice_wraps(chunks):
    nodes = raster(np.ones((3, 13)), (4326, Affine(30, 0, -195, 0, -30, 45)))
    route = geo.route(chunked(nodes, chunks), (150, 0), (-150, 0))
    assert route.cost == pytest.approx(pyproj.Geod(ellps="WGS84").inv(150, 0, -150, 0)[2])


def test_direction_codes_follow_the_map(chunks):
    north_up = raster(np.ones((3, 3)))
    for stored in north_up, north_up[::-1], north_up[::-1, ::-1]:
        codes = geo.field(chunked(stored, chunks), centre(north_up, 1, 1)).direction
        assert codes.reindex_like(north_up).values.tolist() == [[2, 3, 4], [1, 0, 5], [8, 7, 6]]


def test_a_datum_with_no_known_shift_is_refused():
    local = "+proj=tmerc +lon_0=9 +x_0=500000 +ellps=bessel"
    land = raster(np.ones((99, 99)), (local, PLACEMENTS["utm"][1]))
    place = pyproj.Proj(local)(*centre(land, 50, 50), inverse=True)
    with pytest.raises(ValueError, match="hundreds of metres.*xy="):
        geo.field(land, lonlat=place)


@pytest.mark.parametrize("ids", [["Å"], ["north", 7]], ids=str)
def test_a_field_with_text_ids_saves(ids, tmp_path):
    land = raster(ROW)
    field = geo.field(land, [centre(land, 0, col) for col in range(len(ids))], ids=ids)
    field.to_netcdf(tmp_path / "field.nc", engine="scipy")
    with xr.open_dataset(tmp_path / "field.nc") as opened:
        assert json.loads(opened.nearest.attrs["ids"]) == field.nearest.attrs["ids"] == ids


def test_messages_name_the_cause():
    with pytest.raises(ValueError, match="26 moves need a volume"):
        ignatius.Grid(ROW, moves=26)
    for shape in (3, 3), (9, 2):
        with pytest.raises(TypeError, match="mask must be of booleans"):
            ignatius.field(np.ones(shape), np.eye(*shape, dtype="u1"))
    with pytest.warns(UserWarning, match="all weights are negative"):
        assert ignatius.route(-ROW * 0.5, (0, 0), (0, 4)) is None
    with pytest.warns(UserWarning, match="both a start and a goal"):
        geo.corridor(raster(ROW), *[centre(raster(ROW), 0, 0)] * 2)


def test_a_picture_may_be_an_elevation():
    picture = np.array([[0, 60000, 65535]], "u2")
    found = ignatius.field(
        np.ones((1, 3)), (0, 0), elevation=picture, cell_size=0.1, walk="surface"
    )
    assert found.costs[0, 2] == pytest.approx(65535)
