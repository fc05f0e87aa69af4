"""One large field on several threads, and the array of costs that it hands over."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ignatius

SOURCES = [(3, 3), (500, 100), (200, 690)]
FAR = (590, 650)


@pytest.fixture(scope="module")
def grid():
    weights = np.random.default_rng(2).uniform(0.5, 9, (600, 700))
    weights[300, 5:] = np.inf
    return ignatius.Grid(weights, moves=8, charge="mean")


@pytest.fixture(scope="module")
def alone(grid):
    return grid.field(SOURCES, threads=1)


@pytest.mark.parametrize("threads", [None, 2, 10**30])
@pytest.mark.parametrize("budget", [None, 700])
def test_threads_change_no_answer(grid, threads, budget):
    one, many = (grid.field(SOURCES, budget=budget, threads=most) for most in (1, threads))
    for name in "costs", "steps", "nearest_sources", "reached":
        np.testing.assert_array_equal(getattr(many, name), getattr(one, name))
    assert many.route(FAR) == one.route(FAR)


@pytest.mark.parametrize("threads, error", [(0, ValueError), (1.5, TypeError), ("all", TypeError)])
def test_a_bad_number_of_threads_is_named(threads, error):
    with pytest.raises(error, match="threads"):
        ignatius.field([[1, 1]], (0, 0), threads=threads)


def test_the_costs_are_an_ordinary_array(grid):
    costs = grid.field(SOURCES).costs
    assert costs.flags.writeable and costs.flags.c_contiguous and costs.flags.aligned
    assert costs[3, 3] == 0


@pytest.mark.parametrize("has_forest", [False, True])
@pytest.mark.parametrize("cells", [np.s_[:], np.s_[589, 649], np.s_[:0]])
def test_writing_to_the_costs_changes_nothing_else(grid, alone, cells, has_forest):
    field = grid.field(SOURCES)
    if has_forest:
        field.nearest_source(FAR)
    costs = field.costs
    costs[cells] /= 60
    written = costs.copy()
    assert field.cost((589, 649)) == alone.cost((589, 649))
    assert field.route(FAR) == alone.route(FAR)
    np.testing.assert_array_equal(field.nearest_sources, alone.nearest_sources)
    assert field.costs is costs
    np.testing.assert_array_equal(costs, written)
    costs[:] = 0
    assert field.route(FAR) == alone.route(FAR)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(field)).costs, alone.costs)


def test_a_field_outlives_edits_after_its_costs_are_changed(alone):
    weights = np.random.default_rng(2).uniform(0.5, 9, (600, 700))
    weights[300, 5:] = np.inf
    grid = ignatius.Grid(weights, moves=8, charge="mean")
    field = grid.field(SOURCES)
    field.costs[:] = 0
    grid[:, :] = 1
    assert field.route(FAR) == alone.route(FAR)


def test_threads_may_ask_for_costs_and_routes_at_once(grid, alone):
    with ThreadPoolExecutor(4) as pool:
        for _ in range(5):
            field = grid.field(SOURCES)
            routes = [pool.submit(field.route, FAR) for _ in range(2)]
            arrays = [pool.submit(getattr, field, "costs") for _ in range(2)]
            assert [route.result() for route in routes] == [alone.route(FAR)] * 2
            for array in arrays:
                np.testing.assert_array_equal(array.result(), alone.costs)
