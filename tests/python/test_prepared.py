"""Prepared maps give the grid's answers, through edits, threads and pickles."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ignatius


def weights(rng, most, side=40):
    return np.where(rng.random((side, side)) < 0.25, -1, rng.integers(1, most + 1, (side, side)))


def assert_agrees(prepared, grid, pairs):
    expected = [route.cost if route else math.inf for route in grid.routes(pairs)]
    np.testing.assert_allclose(prepared.costs(pairs), expected, rtol=1e-12)
    for (start, goal), route, cost in zip(pairs, prepared.routes(pairs), expected, strict=True):
        assert prepared.connected(start, goal) == (route is not None) == (cost < math.inf)
        if route is None:
            assert prepared.cost(start, goal) is None
            assert prepared.route(start, goal) is None
        else:
            assert grid.cost_of(route.cells) == route.cost == pytest.approx(cost, rel=1e-12)
            assert type(prepared.cost(start, goal)) is type(cost)
            assert np.array_equal(prepared.route(start, goal).cells, route.cells)


@pytest.mark.parametrize("most", [1, 9])
@pytest.mark.parametrize("dtype", [np.int64, np.float32])
@pytest.mark.parametrize("rules", [{}, {"moves": 8, "corners": "forbid", "charge_start": True}])
def test_answers_are_the_grids_through_edits(most, dtype, rules):
    rng = np.random.default_rng(most)
    grid = ignatius.Grid(weights(rng, most).astype(dtype), **rules)
    prepared, pairs = grid.prepare(), rng.integers(0, 40, (30, 2, 2))
    for weight in [None, 1, 0, 100_000]:
        assert_agrees(prepared, grid, pairs)
        for cell in rng.integers(0, 40, (20, 2)):
            prepared[cell] = grid[cell] = weight
            assert prepared[cell] == weight
    assert_agrees(prepared, grid, pairs)
    prepared.refresh()
    for same in prepared, pickle.loads(pickle.dumps(prepared)), copy.deepcopy(prepared):
        assert_agrees(same, grid, pairs)
        assert same.grid.rules == grid.rules


def test_the_map_and_its_grids_are_edited_apart():
    grid = ignatius.Grid([[1, 1, 1]])
    prepared = grid.prepare()
    grid[0, 1] = prepared.grid[0, 1] = 5
    prepared[0, 2] = 3
    assert (prepared.cost((0, 0), (0, 2)), grid.route((0, 0), (0, 2)).cost) == (4, 6)
    assert prepared.costs([]).shape == (0,)
    with pytest.raises(IndexError):
        prepared.cost((0, 0), (1, 0))


def test_options_and_edits_in_bulk():
    prepared = ignatius.Grid(np.ones((3, 5), int)).prepare()
    prepared[:, 3] = None
    assert prepared.route((0, 0), (0, 4)) is None
    assert prepared.route((0, 0), (0, 4), partial=True).cost == 2
    assert prepared.routes([(0, 0, 2, 2)], budget=3) == [None]
    prepared[[(1, 3), (0, 4)]] = [7, 1000]
    assert prepared.cost((0, 0), (0, 4)) == 1011


def test_progress_rises_and_an_exception_cancels():
    grid, shares = ignatius.Grid(weights(np.random.default_rng(0), 9, 100)), []
    grid.prepare(progress=shares.append)
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        grid.prepare(progress=lambda share: share / 0)


def test_threads_query_while_another_edits():
    prepared = ignatius.Grid(np.ones((30, 30), int)).prepare()

    def work(turn):
        prepared[0, 1] = None if turn % 2 else 1
        prepared.refresh()
        return prepared.cost((0, 0), (0, 2))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(200))) <= {2, 4}
