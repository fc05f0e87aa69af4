"""`turn_cost`, `max_turn` and `heading`, on arrays and on rasters."""

import pickle

import dask.array as da
import numpy as np
import pytest
from rasters import centre, raster

import ignatius
import ignatius.dask
from ignatius import Grid, geo

ONES = np.ones((3, 3), int)
UP = -1, 0


def test_a_turn_pays_for_its_angle():
    assert ignatius.route(ONES, (0, 0), (2, 2), turn_cost=10).cost == 14
    assert ignatius.route(ONES, (0, 0), (2, 2), turn_cost=10, heading=UP).cost == 24
    assert ignatius.route(ONES, (0, 0), (1, 2), moves=8, diagonal=1, turn_cost=10).cost == 7
    field = ignatius.field(ONES, (0, 0), turn_cost=10, heading=np.array([0, 1]))
    assert field.costs.tolist() == [[0, 1, 2], [11, 12, 13], [12, 13, 14]]
    assert field.route((1, 1)).cells.tolist() == [[0, 0], [0, 1], [1, 1]]


def test_a_route_of_your_own_pays_for_its_turns():
    grid, cells = Grid(ONES, turn_cost=10, max_turn=90), [(1, 0), (1, 1), (2, 1)]
    assert (grid.cost_of(cells), grid.cost_of(cells, heading=UP)) == (12, 22)
    with pytest.raises(ValueError, match="sharper"):
        grid.cost_of(cells, heading=(0, -1))


def test_sharp_turns_are_forbidden():
    grid = Grid(ONES, max_turn=45)
    found = grid.routes([(0, 0, 0, 2), (0, 0, 2, 0), (0, 0, 1, 1)], heading=(0, 1))
    assert [route and route.cost for route in found] == [2, None, None]


def test_a_link_between_floors_keeps_no_heading():
    floors = Grid([ONES, ONES], moves=4, turn_cost=10, links=[((0, 0, 2), (1, 0, 2), 5)])
    assert floors.route((0, 0, 0), (1, 2, 2), heading=UP).cost == 10 + 2 + 5 + 2


def test_pickles_keep_turns_and_headings():
    grid = Grid(ONES, turn_cost=10, max_turn=90)
    field = grid.field((1, 1), heading=UP)
    grid_copy, field_copy = pickle.loads(pickle.dumps((grid, field)))
    assert (grid_copy.rules["turn_cost"], grid_copy.rules["max_turn"]) == (10, 90)
    np.testing.assert_array_equal(field_copy.costs, field.costs)
    assert field_copy.cost((1, 0)) == 11


@pytest.mark.parametrize("turns", [{"turn_cost": 100}, {"max_turn": 60}])
def test_rasters(turns):
    weights = np.random.default_rng(0).uniform(1, 5, (9, 12))
    land = raster(weights)
    ends = centre(land, 4, 1), centre(land, 8, 11)
    grid = Grid(weights, moves=8, charge="mean", cell_size=(20, 30), **turns)
    field = geo.field(land, ends[0], heading=UP, ids=[7], **turns)
    expected = grid.field((4, 1), heading=UP).costs
    assert set(field.data_vars) == {"cost", "nearest"}
    np.testing.assert_array_equal(field.cost.fillna(np.inf), expected)
    np.testing.assert_array_equal(field.nearest == 7, expected < np.inf)
    assert geo.route(land, *ends, heading=UP, **turns).cost == pytest.approx(expected[8, 11])
    unheaded = pytest.approx(grid.route((4, 1), (8, 11)).cost)
    assert geo.matrix(land, ends, **turns).values[0, 1] == unheaded
    assert geo.network(land, ends, **turns).cost[0] == unheaded


@pytest.mark.parametrize("given", [{"turn_cost": 1}, {"max_turn": 90}, {"heading": UP}])
def test_chunked_arrays_refuse_turns_by_name(given):
    land = raster(ONES).chunk(2)
    at = centre(land, 0, 0)
    for ask in [
        lambda: ignatius.dask.field(da.ones((4, 4), chunks=2), (0, 0), **given),
        lambda: geo.field(land, at, **given),
        lambda: geo.route(land, at, at, **given),
    ]:
        with pytest.raises(ValueError, match=f"{[*given][0]} cannot be used on a chunked"):
            ask()


@pytest.mark.parametrize(
    ("ask", "kind", "words"),
    [
        (lambda g: g.field((0, 0)).steps, ValueError, "no next steps"),
        (lambda g: g.field((0, 0)).next_steps([(1, 1)]), ValueError, "no next steps"),
        (lambda g: g.live_field((0, 0)), ValueError, "live"),
        (lambda g: g.prepare(), ValueError, "prepared"),
        (lambda g: g.route((0, 0), (1, 1), heading=(1, 1)), ValueError, "heading"),
        (lambda g: g.cost_of([(0, 0)], heading="north"), TypeError, "heading must be"),
        (lambda _: Grid(ONES).route((0, 0), (1, 1), heading=UP), ValueError, "no effect"),
        (lambda _: Grid(ONES).live_field((0, 0), heading=UP), ValueError, "no effect"),
        (lambda _: Grid(ONES, turn_cost=-1), ValueError, "cost of a turn"),
    ],
)
def test_refusals(ask, kind, words):
    with pytest.raises(kind, match=words):
        ask(Grid(ONES, turn_cost=1))
