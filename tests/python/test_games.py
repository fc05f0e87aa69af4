"""Route options, sight, large units, edits in bulk, steps and live fields."""

import copy
import itertools
import math
import pickle
import threading

import numpy as np
import oracle
import pytest

import ignatius

RULES = [{}, {"moves": 8, "corners": "forbid"}, {"charge": "leave", "charge_start": True}]


def same(a, b):
    return all(
        np.array_equal(getattr(a, name), getattr(b, name))
        for name in ("costs", "steps", "nearest_sources", "reached")
    )


@pytest.mark.parametrize("seed", range(30))
def test_a_partial_route_ends_at_the_nearest_cell_within_the_budget(seed):
    rng, rules = np.random.default_rng(seed), RULES[seed % 3]
    weights = oracle.random_weights(rng, walls=0.4, side=25)
    weights[0, 0], goal = 1, tuple(rng.integers(weights.shape).tolist())
    budget = [None, 25][seed % 2]
    costs = oracle.costs(weights, [(0, 0)], **rules)
    within = [cell for cell in costs if budget is None or costs[cell] <= budget]
    end = min(within, key=lambda cell: (math.dist(cell, goal), costs[cell], cell))
    route = ignatius.route(weights, (0, 0), goal, partial=True, budget=budget, **rules)
    assert (tuple(route.cells[-1]), route.reached_goal) == (end, end == goal)
    assert route.cost == pytest.approx(costs[end])
    grid = ignatius.Grid(weights, **rules)
    assert grid.routes([((0, 0), goal)], partial=True, budget=budget) == [route]
    assert (grid.route((0, 0), goal, budget=budget) is None) == (end != goal)


def test_open_ends_open_no_other_wall_and_follow_edits():
    grid = ignatius.Grid([[-1, 5, -1, 3, -1]])
    assert grid.route((0, 0), (0, 2), open_ends=True).cost == 8
    assert grid.route((0, 0), (0, 4), open_ends=True) is None
    grid[0, 3] = 2
    assert grid.route((0, 0), (0, 2), open_ends=True).cost == 7
    field = grid.field((0, 2), open_ends=True)
    assert field.costs.tolist() == [[np.inf, 5, 0, 2, np.inf]] and grid[0, 2] is None
    assert same(pickle.loads(pickle.dumps(field)), field)


def test_a_route_keeps_its_shape_in_a_pickle():
    weights = np.ones((9, 9))
    weights[8, 8] = -1
    options = {"partial": True, "ties": "fewest-turns", "cell_size": (3, 4)}
    route = ignatius.route(weights, (0, 0), (8, 8), **options)
    for twin in route, pickle.loads(pickle.dumps(route)):
        assert (len(twin.waypoints), twin.length, twin.reached_goal) == (3, 53, False)


def test_a_route_of_the_first_release_gains_its_shape():
    route = ignatius.Route.__new__(ignatius.Route)
    cells = np.array([[0, 0], [0, 1], [0, 2], [1, 3]])
    route.__setstate__({"_cost": 3, "_length": 4, "_cells": cells, "_times": np.arange(4)})
    assert route.waypoints.tolist() == [[0, 0], [0, 2], [1, 3]]
    assert (route.length, route.reached_goal) == (2 + math.sqrt(2), True)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda g: g.route((0, 0), (0, 1), ties="few"), ValueError, "or fewest-turns"),
        (lambda g: g.route((0, 0), (0, 1), partial=1), TypeError, "true or false"),
        (lambda g: g.route((0, 0), (0, 1), budget=np.nan), ValueError, "budget"),
        (lambda g: g.field(start_values=[1, 2]), TypeError, "grid's shape"),
        (lambda g: g.field(), TypeError, "sources"),
        (lambda g: g.for_size(0, 1), ValueError, "at least 1 x 1"),
        (lambda g: g.smooth([(0, 0), (1, 2)]), ValueError, "not one move"),
        (lambda g: g.line_of_sight((0, 0), (2, 0)), IndexError, "outside"),
        (lambda g: ignatius.route(g, (0, 0), (0, 1)), TypeError, "not a Grid"),
        (lambda g: ignatius.LiveField(), TypeError, "live_field"),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call(ignatius.Grid(np.ones((2, 3), int)))


def test_smoothing_keeps_to_a_road():
    weights = np.ones((6, 6))
    assert len(ignatius.Grid(weights).smooth(ignatius.route(weights, (0, 0), (5, 5)))) == 2
    weights[1:, :5] = 9
    grid = ignatius.Grid(weights)
    taut = grid.smooth(grid.route((0, 0), (5, 5))).tolist()
    assert all(weights[row, col] == 1 for row, col in taut) and len(taut) > 2
    assert all(itertools.starmap(grid.line_of_sight, itertools.pairwise(taut)))


def test_a_large_units_grid_pickles_with_its_blocked_moves():
    fence = np.zeros((3, 5), bool)
    fence[1, 2] = True
    large = ignatius.Grid(np.ones((3, 5)), blocked={(0, 1): fence}).for_size(2, 2)
    for twin in large, pickle.loads(pickle.dumps(large)):
        assert twin.field((0, 0)).reached.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "u8", "f2", "f4", "f8"])
@pytest.mark.parametrize(
    "key",
    [
        np.s_[:],
        np.s_[...],
        np.s_[1, :],
        np.s_[::-2, 1:3],
        np.s_[-1:, 2],
        np.s_[1, 2:2],
        np.eye(4, 5, dtype=bool),
        np.nonzero(np.eye(4, 5)[:3]),
    ],
)
def test_edits_in_bulk_are_those_of_numpy(dtype, key):
    array = np.ones((4, 5), dtype)
    grid = ignatius.Grid(array, wall=0)
    values = np.arange(array[key].size).reshape(array[key].shape)
    for value in 7, values, 0, values.tolist(), np.array(255 if dtype == "u1" else 1000):
        array[key] = grid[key] = value
        assert np.asarray(grid).dtype == dtype
        np.testing.assert_array_equal(grid, array)
        np.testing.assert_array_equal(grid[key], array[key])
        assert same(grid.field((3, 4)), ignatius.field(array, (3, 4), wall=0))


@pytest.mark.parametrize("make", [lambda grid: grid, lambda grid: grid.live_field((0, 0))])
@pytest.mark.parametrize(
    ("weights", "error"),
    [
        ([2, 2.5, 3], ValueError),
        ([2, 256, 3], OverflowError),
        ([2, 3], ValueError),
        (["a", "b", "c"], TypeError),
        ([True, False, True], TypeError),
    ],
)
def test_a_refused_edit_changes_nothing(make, weights, error):
    target = make(ignatius.Grid(np.ones((1, 3), np.uint8)))
    with pytest.raises(error):
        target[0, :] = weights
    assert target[:].tolist() == [[1, 1, 1]]


@pytest.mark.parametrize(
    ("dtype", "top", "read"),
    [
        ("?", True, [False, True, False]),
        ("u1", 255, [-1, 255, -1]),
        ("u8", 2**64 - 1, [-1, 2**64 - 1, -1]),
        ("f4", 0.5, [np.inf, 0.5, np.inf]),
    ],
)
def test_walls_survive_the_way_through_an_array(dtype, top, read):
    grid = ignatius.Grid(np.ones((1, 3), dtype))
    grid[[(0, 0), (0, 1)]] = [None, top]
    grid[:, 2:] = np.ma.masked_all((1, 1), dtype)
    assert np.asarray(grid).tolist() == [read]
    twin = ignatius.Grid(np.asarray(grid), **grid.rules)
    assert [twin[0, col] for col in range(3)] == [None, top, None]


@pytest.mark.parametrize("rules", [*RULES, {"wrap": "both", "links": [((0, 0), (9, 9), 1)]}])
def test_steps_in_bulk_are_the_single_ones(rules):
    weights = np.random.default_rng(1).integers(-1, 4, (20, 37))
    weights[0, 0] = weights[9, 9] = 1
    field = ignatius.field(weights, [(0, 0), (15, 30)], budget=30, **rules)
    cells = np.argwhere(np.ones(weights.shape))
    expected = [list(field.next_step(cell) or cell) for cell in cells]
    assert field.next_steps(cells).tolist() == expected
    assert ((cells + field.steps.reshape(-1, 2)) % weights.shape).tolist() == expected
    assert field.next_steps([]).shape == (0, 2)


@pytest.mark.parametrize("rules", RULES)
def test_a_flee_map_in_any_form(rules):
    weights = oracle.random_weights(np.random.default_rng(4), high=3, walls=0.1)
    weights[:2, :2] = 1
    grid = ignatius.Grid(weights, **rules)
    chase = grid.field((0, 0))
    values, mask = -1.2 * chase.costs, np.isfinite(chase.costs)
    listed = grid.field(chase.reached, start_values=values[mask].tolist())
    for field in (
        grid.field(start_values=values),
        grid.field(mask, start_values=values),
        grid.field(chase.reached, start_values=values[mask]),
        grid.live_field(start_values=values),
    ):
        assert same(field, listed) and same(pickle.loads(pickle.dumps(field)), listed)


@pytest.mark.parametrize("seed", range(9))
def test_a_live_field_is_a_new_one_after_each_edit(seed):
    rng, query = np.random.default_rng(seed), {"direction": "towards", "open_ends": seed > 5}
    weights = oracle.random_weights(rng, low=0) * [1, 0.1][seed % 2]
    grid, sources = ignatius.Grid(weights, wall=7, **RULES[seed % 3]), [(0, 0)]
    untouched = copy.copy(grid)
    live = untouched.live_field(sources, **query)
    for edit in range(60):
        row, col = rng.integers(weights.shape).tolist()
        key = np.s_[row : row + 2, col : col + 2] if edit % 5 == 0 else (row, col)
        grid[key] = live[key] = 70_000 if edit == 30 else [None, 0, 1, 7, 9][rng.integers(5)]
        if edit % 7 == 0:
            sources = [*sources[-2:], (row, col)]
            live.set_sources(sources)
        if edit == 45:
            live = pickle.loads(pickle.dumps(live))
        assert same(live, grid.field(sources, **query)) and live[row, col] == grid[row, col]
    np.testing.assert_array_equal(untouched, ignatius.Grid(weights, wall=7))


def test_a_live_field_is_never_read_half_repaired():
    live = ignatius.Grid(np.ones((100, 100), int)).live_field((0, 0))

    def edit():
        for turn in range(200):
            live[50, :] = [None, 1][turn % 2]

    editor, counts = threading.Thread(target=edit), {10_000}
    editor.start()
    while editor.is_alive():
        counts |= {len(live.reached), int(np.isfinite(live.costs).sum())}
    assert counts <= {5000, 10_000}
