"""Volumes and floors: the forms that their arrays and cells take, and what is refused."""

import pickle

import dask.array as da
import numpy as np
import pytest
import xarray as xr
from rasters import centre, raster

import ignatius
import ignatius.dask
from ignatius import Grid, geo
from ignatius.compat import route_through_array

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SHAPE = 3, 5, 7
ONES = np.ones(SHAPE, int)
FIRST, LAST = (0, 0, 0), (2, 4, 6)
STAIRS = [((0, 4, 0), (1, 0, 6), 10), ((1, 4, 6), (2, 4, 5), 20)]


@pytest.fixture
def weights():
    return np.random.default_rng(0).integers(1, 10, SHAPE)


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_a_3d_array_is_a_volume_with_six_moves():
    grid = Grid(ONES)
    route = grid.route(FIRST, LAST)
    assert (grid.shape, grid.rules["moves"], route.cost, route.length) == (SHAPE, 6, 12, 12)
    assert repr(route) == "<Route from (0, 0, 0) to (2, 4, 6): cost 12, 13 cells>"
    assert grid.cost_of(route.cells) == 12
    assert grid.route(FIRST, (2, 0, 0)).waypoints.tolist() == [[0, 0, 0], [2, 0, 0]]
    np.testing.assert_array_equal(grid.field(FIRST).costs, np.indices(SHAPE).sum(axis=0))
    assert ignatius.route(ONES.tolist(), [0, 0, 0], np.array(LAST), moves=None) == route
    assert "moves" not in repr(grid) and "moves=4" in repr(Grid(ONES, moves=4))


def test_three_cell_sizes():
    grid = Grid(ONES, moves=26, cell_size=(2, 3, 6))
    assert grid.route(FIRST, (2, 2, 2)).cost == 14
    assert Grid(ONES, **grid.rules).route(FIRST, (1, 0, 0)).cost == 2


def test_floats_keep_their_sums_under_a_vast_depth_or_turn_cost():
    rules = {"cell_size": (2.0**63, 1, 1)}
    assert ignatius.route(ONES * 5.0, FIRST, (2, 0, 0), **rules).cost == 10 * 2.0**63
    assert ignatius.route(ONES[0] * 5.0, (0, 0), (1, 1), turn_cost=2.0**70).cost == 2.0**70


@pytest.mark.parametrize("dtype", ["u1", "i2", ">i4", "u8", "f2", "f4", "f8", object])
@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
        lambda array: array[::-1].copy()[::-1],
        np.ma.array,
        lambda array: da.from_array(array, chunks=2),
        xr.DataArray,
    ],
)
def test_any_type_order_and_strides(weights, form, dtype):
    given = form(weights.astype(dtype))
    expected = ignatius.field(weights, LAST, moves=18).costs
    np.testing.assert_array_equal(ignatius.field(given, LAST, moves=18).costs, expected)
    np.testing.assert_array_equal(np.asarray(Grid(given)), weights)


def test_walls_in_every_form(weights):
    walls = weights > 7
    walls[FIRST] = False
    expected = ignatius.field(np.where(walls, -1, 1), FIRST).costs
    assert np.isinf(expected[walls]).all() and np.isfinite(expected).sum() > 50
    for given, wall in [
        (np.asfortranarray(~walls), None),
        (np.ma.array(ONES, mask=np.asfortranarray(walls)), None),
        (walls.astype(np.uint8), 1),
        (np.where(walls, 255, 1).astype(np.uint8), 255),
        (np.where(walls, np.nan, 1), None),
        (np.where(walls, None, 1).tolist(), None),
    ]:
        np.testing.assert_array_equal(ignatius.field(given, FIRST, wall=wall).costs, expected)


def test_zeros_and_ones_need_a_wall(weights):
    for ask in Grid, lambda mask: ignatius.route(mask, FIRST, LAST):
        with pytest.raises(ValueError, match="wall=1"):
            ask(weights % 2)


@pytest.mark.parametrize("least", [2, 9])
def test_masks_of_sources_and_arrays_of_start_values(weights, least):
    grid, mask = Grid(weights), np.asfortranarray(weights >= least)
    values, cells = np.asfortranarray(weights[::-1] * 3.0), np.argwhere(mask)
    each = np.array([grid.field(cell).costs + values[tuple(cell)] for cell in cells])
    for sources, starts in [
        (mask, values),
        (cells, values),
        (cells, values[mask]),
        (cells.tolist(), values[mask].tolist()),
        (None, np.where(mask, values, np.inf)),
    ]:
        field = grid.field(sources, start_values=starts)
        np.testing.assert_array_equal(field.costs, each.min(axis=0))
        chosen = np.take_along_axis(each, field.nearest_sources[None], 0)[0]
        np.testing.assert_array_equal(chosen, field.costs)
        assert field.nearest_source(LAST) == field.nearest_sources[LAST]
    assert grid.route(mask, LAST).cost == grid.field(mask).cost(LAST)


@pytest.mark.parametrize(
    "rules",
    [{"moves": 26}, {"moves": 8, "links": STAIRS}, {"moves": 16, "links": STAIRS, "wrap": "both"}],
)
def test_steps_lead_to_the_next_cells(weights, rules):
    field = ignatius.field(weights, FIRST, **rules)
    cells = np.argwhere(ONES)
    np.testing.assert_array_equal(field.reached, cells)
    assert field.steps.shape == (*SHAPE, 3)
    ends = cells + field.steps.reshape(-1, 3)
    np.testing.assert_array_equal(
        ends % SHAPE if "wrap" in rules else ends, field.next_steps(cells)
    )
    assert field.next_step(LAST) == tuple(field.route(LAST).cells[-2])
    assert field.next_step(FIRST) is None


def test_a_large_field_is_read_in_bands_and_after_its_costs():
    shape = 70, 250, 250
    field = ignatius.field(np.full(shape, 0.5, np.float32), FIRST)
    np.testing.assert_array_equal(field.costs, sum(np.indices(shape, sparse=True)) / 2)
    assert (field.steps.sum(axis=-1).ravel()[1:] == -1).all()
    assert field.route((69, 249, 249)).cost == 283.5


def test_batches(weights):
    grid, pairs = Grid(weights, moves=26), [(FIRST, LAST), ((1, 2, 3), (2, 0, 0))]
    expected = [grid.route(*pair) for pair in pairs]
    assert grid.routes(pairs) == grid.routes(np.reshape(pairs, (2, 6))) == expected


def test_edits_are_as_in_numpy(weights):
    grid = Grid(weights)
    live = grid.live_field(FIRST)
    for key, value in [
        ((1, 2, 3), 1000),
        (np.s_[1, :, 2], [1, 2, 3, 4, 5]),
        (np.s_[..., 4], -1),
        (np.s_[2:], 7),
        (weights == 3, 70_000),
        (np.s_[:, 1, 4], 2),
    ]:
        grid[key] = live[key] = weights[key] = value
        np.testing.assert_array_equal(grid[key], weights[key])
        np.testing.assert_array_equal(live[...], weights)
        np.testing.assert_array_equal(np.asarray(grid), weights)
        np.testing.assert_array_equal(live.costs, ignatius.field(weights, FIRST).costs)
    grid[[FIRST, LAST]] = [None, 4]
    assert (grid[FIRST], grid[LAST]) == (None, 4)
    live.set_sources(LAST)
    np.testing.assert_array_equal(live.costs, ignatius.field(weights, LAST).costs)


def test_only_links_join_floors():
    assert ignatius.route(ONES, FIRST, LAST, moves=4) is None
    grid = Grid(ONES, moves=4, links=STAIRS)
    assert grid.route(FIRST, LAST).cost == 4 + 10 + 4 + 20 + 1
    assert grid.rules["links"] == tuple(STAIRS)
    grid[2, 4, 5] = None
    stopped = grid.route(FIRST, LAST, partial=True)
    assert not stopped.reached_goal and stopped.cells[-1].tolist() == [1, 4, 6]


def test_each_floor_is_a_flat_grid(weights):
    rng = np.random.default_rng(1)
    heights, mask = np.asfortranarray(rng.random(SHAPE)), rng.random(SHAPE) < 0.3
    heights[1, 2, 2] = np.nan
    rules = {"moves": 8, "cell_size": (2, 3)}
    floors = Grid(weights, elevation=heights, blocked={(0, 1): mask}, **rules)
    for plane in range(3):
        flat = Grid(
            weights[plane], elevation=heights[plane], blocked={(0, 1): mask[plane]}, **rules
        )
        for whole, one in (floors, flat), (copied(floors.for_size(2, 2)), flat.for_size(2, 2)):
            costs = whole.field((plane, 0, 0)).costs[plane]
            np.testing.assert_array_equal(costs, one.field((0, 0)).costs)


def test_sight_and_smoothing_on_a_floor():
    grid = Grid(ONES, moves=8)
    assert grid.smooth(grid.route((2, 0, 0), LAST)).tolist() == [[2, 0, 0], [2, 4, 6]]
    grid[1, 0, 3] = None
    assert [grid.line_of_sight((z, 0, 0), (z, 0, 6)) for z in range(3)] == [True, False, True]


def test_prepared_floors(weights):
    grid = Grid(weights, moves=4, links=STAIRS)
    prepared = grid.prepare()
    for key, value in ((1, 2, 6), 9), (np.s_[1, 3, 3:], 8), ((0, 1, 0), 500):
        prepared[key] = grid[key] = value
        cost = grid.route(FIRST, LAST).cost
        assert prepared.cost(FIRST, LAST) == copied(prepared).cost(FIRST, LAST) == cost
        assert grid.cost_of(prepared.route(FIRST, LAST).cells) == cost
    assert prepared.costs([(FIRST, LAST), (LAST, FIRST)]).tolist() == [cost, np.inf]
    assert prepared.routes([(FIRST, LAST)])[0].cells[-1].tolist() == [*LAST]
    assert prepared.connected(FIRST, LAST) and not prepared.connected(LAST, FIRST)
    assert (prepared.shape, prepared[0, 1, 0]) == (SHAPE, 500)


@pytest.mark.parametrize("rules", [{}, {"cell_size": (3, 1, 2)}, {"moves": 4, "links": STAIRS}])
def test_pickles(weights, rules):
    grid = Grid(weights, wall=9, **rules)
    route, field, live = (
        grid.route(FIRST, LAST, partial=True),
        grid.field(FIRST),
        grid.live_field(FIRST),
    )
    assert copied(grid).rules == grid.rules
    assert copied(grid).route(FIRST, LAST, partial=True) == copied(route) == route
    grid[1, :, 3] = None
    np.testing.assert_array_equal(copied(field).costs, field.costs)
    live = copied(live)
    live[1, :, 3] = None
    np.testing.assert_array_equal(live.costs, grid.field(FIRST).costs)


def test_labelled_volumes_are_paired_by_their_labels(weights):
    volume = xr.DataArray(weights, {"z": [0, 1, 2]}, ("z", "y", "x"))
    sources = (volume > 8).transpose("x", "z", "y").isel(z=slice(None, None, -1))
    expected = ignatius.field(weights, weights > 8).costs
    np.testing.assert_array_equal(ignatius.field(volume, sources).costs, expected)


@pytest.mark.parametrize("shape", [(2048, 1024, 1024), (100_000,) * 3, (1 << 21, 1, 1), (2, 0, 2)])
@pytest.mark.parametrize(
    "ask",
    [
        Grid,
        lambda array: Grid(np.ma.array(array), moves=4, links=[]),
        lambda array: Grid(da.ones(array.shape, chunks=-1)),
        lambda array: ignatius.route(array, FIRST, FIRST),
        lambda array: route_through_array(array, FIRST, FIRST),
    ],
)
def test_sizes_past_the_limit_are_refused_before_any_copy(shape, ask):
    with pytest.raises(ValueError, match="a stack cannot be"):
        ask(np.broadcast_to(True, shape))


@pytest.mark.parametrize(
    "picture", [np.ones((5, 6, 3), np.uint8), np.ones((16, 20, 4), np.float32)]
)
def test_a_colour_picture_is_a_volume_only_if_moves_are_given(picture):
    with pytest.raises(ValueError, match="colour picture.*moves=6"):
        Grid(picture)
    assert ignatius.route(picture, FIRST, (1, 1, 1), moves=6).cost == 3


def test_bands_are_not_planes():
    one = raster(ONES[0])
    bands, at = one.expand_dims(band=[1, 2]), centre(one, 0, 0)
    for ask, words in [
        (lambda: Grid(bands, moves=8), "bands.*isel"),
        (lambda: Grid(bands[:1]), "bands.*squeeze"),
        (lambda: geo.field(bands, at), "2 layers along 'band'"),
        (lambda: geo.field(bands.chunk(), at, moves=6), "2 layers along 'band'"),
        (lambda: geo.field(one, at, moves=6), "volume"),
        (lambda: geo.field(one, at, cell_size=(1, 2, 3)), "flat"),
        (lambda: ignatius.dask.field(da.ones(SHAPE), FIRST), "2-D"),
        (lambda: ignatius.dask.field(da.ones((4, 4)), (0, 0), moves=6), "volume"),
    ]:
        with pytest.raises(ValueError, match=words):
            ask()


@pytest.mark.parametrize(
    ("ask", "kind", "words"),
    [
        (lambda g: g.route((0, 0), (1, 1)), ValueError, r"\(plane, row, col\).*\(3, 5, 7\)"),
        (lambda _: ignatius.field(ONES[:1], (0, 0)), ValueError, "squeeze"),
        (lambda g: g[1, 2], ValueError, r"\(plane, row, col\)"),
        (lambda g: g.field((0, 5, 0)), IndexError, r"\(0, 5, 0\) .* 3 planes, 5 rows and 7 col"),
        (lambda g: g.field([FIRST] * 20 + [(3, 0, 0)]), IndexError, r"sources\[20\]"),
        (lambda g: g.field(FIRST).cost((-1, 0, 0)), IndexError, "from the end"),
        (lambda g: g.field(np.nonzero(ONES)), ValueError, "argwhere"),
        (lambda g: g.field(ONES), TypeError, "booleans"),
        (lambda g: g.field(ONES[0] > 0), ValueError, "mask of shape"),
        (lambda g: g[[0, 1, 2], [0, 1, 2], [1, 1, 1]], ValueError, "three cells"),
        (lambda g: g.routes([(0, 0, 1, 1)] * 3), ValueError, r"\(n, 6\)"),
        (lambda g: g.cost_of([FIRST, (2, 0, 0)]), ValueError, r"\(2,0,0\)"),
        (lambda g: g.prepare(), ValueError, "prepared"),
        (lambda g: g.line_of_sight(FIRST, LAST), ValueError, "volume"),
        (lambda _: Grid(ONES, links=[((0, 0), (1, 1), 1)]), ValueError, r"links\[0\]"),
        (lambda _: Grid(ONES, moves=4, elevation=ONES[0]), ValueError, "shape"),
        (lambda _: Grid(ONES, cell_size=(1, 2)), ValueError, "one cell size or three"),
        (lambda _: Grid(ONES, turn_cost=1), ValueError, "turn cost"),
        (lambda _: Grid(ONES[0], moves=26), ValueError, "volume"),
        (lambda _: Grid(ONES[0]).route(FIRST, LAST), ValueError, r"\(row, col\)"),
    ],
)
def test_refusals(ask, kind, words):
    with pytest.raises(kind, match=words):
        ask(Grid(ONES))
