"""Every rule and query, against a plain Dijkstra and on cases that other pathfinders get wrong."""

import copy
import pickle

import numpy as np
import oracle
import pytest

import ignatius
from ignatius.compat import route_through_array

# The rules are drawn at random, so some have no effect.
pytestmark = pytest.mark.filterwarnings("ignore:.*with four moves")

NAN = float("nan")
RING = [[0, 0, 0, 0], [0, -1, -1, 0], [0, -1, -1, 0], [0, 0, 0, 0]]
MOAT = [[1, 0, 1], [1, 0, 1], [1, 1, 1]]
DIVIDED = [[1] * 20 + [-1] + [1] * 19] * 39 + [[1] * 40]


def random_problem(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    weights = oracle.random_weights(rng, low=0, high=pick(3, 10, 1000, 10**6), side=36)
    weights = weights * pick(1, 1, 1.0, 0.37)
    rules = {
        "moves": pick(4, 8),
        "charge": pick("enter", "leave", "mean"),
        "charge_start": pick(False, True),
        "cell_size": pick(1, 1, (2, 3), 0.5),
        "diagonal": pick(None, 1, 3),
        "corners": pick("allow", "one-open", "forbid"),
        "wall": pick(None, 0, [1, 2]),
    }
    return rng, weights, rules


@pytest.mark.parametrize("seed", range(80))
def test_fields(seed):
    rng, weights, rules = random_problem(seed)
    sources = oracle.open_cells(rng, weights, 3)
    query = {"direction": ("from", "towards")[seed % 2]}
    values = [0, 0, 0]
    if seed % 3 == 0:
        query["start_values"] = values = rng.integers(-9, 9, 3).tolist()
    expected = oracle.costs(weights, sources, **query, **rules)
    if seed % 4 < 2 and expected:
        query["budget"] = np.median(list(expected.values())) + 0.001
        expected = {cell: cost for cell, cost in expected.items() if cost <= query["budget"]}

    grid = ignatius.Grid(weights, **rules)
    field = grid.field(sources, **query)
    np.testing.assert_allclose(field.costs, oracle.as_array(expected, weights.shape), atol=1e-9)
    once = ignatius.field(weights, sources, **query, **rules)
    np.testing.assert_array_equal(once.costs, field.costs)
    np.testing.assert_array_equal(field.reached, np.argwhere(np.isfinite(field.costs)))
    np.testing.assert_array_equal(field.nearest_sources < 0, np.isinf(field.costs))
    for cell in oracle.open_cells(rng, weights, 5):
        assert repr(once.cost(cell)) == repr(field.cost(cell))
        route, source = field.route(cell), field.nearest_source(cell)
        if cell not in expected:
            assert (route, source, field.cost(cell)) == (None, None, None)
            # A cell that is too dear to start from may still lie on another's route.
            assert field.next_step(cell) is None or ("budget" in query and rules["charge_start"])
            continue
        assert source == field.nearest_sources[cell]
        assert values[source] + grid.cost_of(route.cells) == pytest.approx(expected[cell])
        ends = [tuple(end) for end in route.cells[[0, -1]].tolist()]
        assert ends == [sources[source], cell][:: -1 if seed % 2 else 1]
        while (step := field.next_step(cell)) is not None:
            cell = step
        assert cell == sources[source]


@pytest.mark.parametrize("seed", range(80))
def test_routes(seed):
    rng, weights, rules = random_problem(seed)
    starts, goals = oracle.open_cells(rng, weights, 2), oracle.open_cells(rng, weights, 3)
    grid = ignatius.Grid(weights, **rules)
    for count in (1, 3):
        expected = oracle.costs(weights, starts[:count], **rules)
        best = min((expected[goal] for goal in goals[:count] if goal in expected), default=None)
        route = grid.route(starts[:count], goals[:count])
        assert route == ignatius.route(weights, starts[:count], goals[:count], **rules)
        assert (route and route.cost) == pytest.approx(best)
        if route:
            assert route.cells.shape == (len(route), 2)
            prefixes = [grid.cost_of(route.cells[: n + 1]) for n in range(len(route))]
            assert route.times.tolist() == prefixes
    pairs = [(start, goal) for start in starts for goal in goals]
    one_by_one = [grid.route(*pair) for pair in pairs]
    assert grid.routes(pairs) == one_by_one
    assert grid.routes(np.reshape(pairs, (-1, 4)), threads=1) == one_by_one


@pytest.mark.parametrize(
    ("weights", "start", "goal", "rules", "cost"),
    [
        ([[1, 1], [NAN, NAN]], (0, 0), (0, 1), {}, 1.0),
        (RING, (1, 1), (3, 3), {}, None),
        (RING, (3, 3), (1, 1), {}, None),
        ([[1, 2, 1, 1], [1, 1, 1, 1]], (0, 0), (0, 3), {}, 4),
        ([[1, 5], [1, 3]], (0, 0), (1, 1), {"moves": 8, "cell_size": 2, "diagonal": 3}, 8),
        ([[8, 7], [1, 6]], (0, 0), (1, 1), {"moves": 8}, 7.0),
        ([[1, 1]], (0, 0), (0, 1), {}, 1),
        ([[1]], (0, 0), (0, 0), {}, 0),
        (DIVIDED, (0, 0), (0, 39), {}, 117),
        ([[10**9] * 5], (0, 0), (0, 4), {}, 4 * 10**9),
        ([[0, 2**63 - 1, 2**63 - 2]], (0, 0), (0, 2), {}, 2**64 - 3),
        (MOAT, (0, 0), (0, 2), {"wall": []}, 1),
        (MOAT, (0, 0), (0, 2), {"wall": 0}, 6),
        (MOAT, (0, 0), (0, 2), {"charge": "mean", "wall": []}, 1.0),
    ],
)
def test_known_costs_and_their_types(weights, start, goal, rules, cost):
    route = ignatius.route(weights, start, goal, **rules)
    assert repr(route and route.cost) == repr(cost)
    assert repr(route and route.times[-1].item()) == repr(cost)
    assert repr(ignatius.field(weights, start, **rules).cost(goal)) == repr(cost)


def test_float32_weights_are_summed_in_float64():
    costs = ignatius.field(np.float32([[1, 2**24, 1, 1, 1]]), (0, 0)).costs
    assert costs.tolist() == [[0, 2**24, 2**24 + 1, 2**24 + 2, 2**24 + 3]]


def test_whole_floats_keep_float_arithmetic():
    weights = np.array([[1.0, 1.0, 1.0]])
    assert ignatius.route(weights, (0, 0), (0, 2), cell_size=2.0**70).cost == 2.0**71
    assert ignatius.field(weights, (0, 0), start_values=2.0**53).cost((0, 2)) == 2.0**53


def test_budget_counts_the_start():
    weights = [[2, 2, 4, 4], [4, 2, 2, 6], [6, 4, 2, 4], [4, 4, 4, 2]]
    field = ignatius.field(weights, [(0, 0), (3, 3)], charge_start=True, budget=3)
    assert field.reached.tolist() == [[0, 0], [3, 3]]
    assert field.costs[tuple(field.reached.T)].tolist() == [2, 2]


def test_ties_keep_to_the_line():
    route = ignatius.route(np.ones((9, 21), int), (4, 0), (4, 20), moves=8, diagonal=1)
    assert route.cells.tolist() == [[4, col] for col in range(21)]


def test_results_outlive_later_calls_and_edits():
    weights = np.ones((40, 40), int)
    grid = ignatius.Grid(weights)
    route, field = grid.route((0, 0), (0, 39)), grid.field((0, 0))
    weights[:] = 7
    grid[0, 20] = None
    assert grid.route((0, 0), (0, 39)).cost == grid.field((0, 39)).cost((0, 0)) == 41
    assert (
        route.cells.tolist() == field.route((0, 39)).cells.tolist() == [[0, n] for n in range(40)]
    )
    np.testing.assert_array_equal(field.costs, np.add.outer(range(40), range(40)))


def test_a_grid_too_large_to_share_solvers():
    grid = ignatius.Grid(np.ones((2100, 2001), np.int32))
    assert grid.routes([((0, 0), (9, 9))] * 2)[1].cost == 18
    costs = grid.field((0, 0)).costs
    np.testing.assert_array_equal(costs, np.add.outer(range(2100), range(2001)))


@pytest.mark.parametrize(
    "cells",
    [
        [(0, 1), (1, 2)],
        ((0, 1), (1, 2)),
        {(0, 1), (1, 2)},
        [np.array([0, 1]), (np.uint64(1), np.int8(2))],
        np.array([[0, 1], [1, 2]], ">u2", order="F"),
        np.array([[False, True, False], [False, False, True]]),
    ],
)
def test_ways_to_name_cells(cells):
    grid = ignatius.Grid(np.ones((2, 3), int))
    assert grid.field(cells).costs.tolist() == [[1, 0, 1], [2, 1, 0]]
    assert grid.route(np.array([1, 0]), cells).cost == 2


def test_no_cells():
    grid = ignatius.Grid([[1, 1]])
    assert grid.field([]).costs.tolist() == [[np.inf, np.inf]]
    assert grid.field([]).reached.shape == (0, 2)
    assert grid.route((0, 0), []) is None
    assert grid.routes([]) == grid.routes(zip([], [], strict=True), threads=2) == []


def test_routes_pickle_and_copy():
    route = ignatius.route([[2, 3, 7]], (0, 0), (0, 2))
    for twin in (pickle.loads(pickle.dumps(route)), copy.deepcopy(route)):
        assert twin == route
        assert repr(twin) == "<Route from (0, 0) to (0, 2): cost 10, 3 cells>"
    assert route != ignatius.route([[2, 4, 6]], (0, 0), (0, 2))


def test_route_through_array_sums_beyond_64_bits():
    weights = np.full((1, 4), 2**63, np.uint64)
    assert route_through_array(weights, (0, 0), (0, 3), geometric=False)[1] == 2.0**65
