"""Start values, and copies of a field."""

import copy
import itertools
import pickle

import numpy as np
import oracle
import pytest

import ignatius


def everything(field, cells=None):
    cells = cells or list(itertools.product(*map(range, field.shape)))
    asks = field.cost, field.route, field.next_step, field.nearest_source
    answers = [[ask(cell) for ask in asks] for cell in cells]
    return repr(field), field.costs.tolist(), answers, [type(answer[0]) for answer in answers]


@pytest.mark.parametrize("dtype", ["?", "u1", "u8", "i1", ">i4", "i8", "f2", "f4", "f8", "O"])
def test_start_values_in_an_array_of_any_type(dtype):
    rng = np.random.default_rng(3)
    weights = oracle.random_weights(rng, side=20)
    sources = oracle.open_cells(rng, weights, 6)
    everywhere = (rng.integers(0, 40, weights.shape) / 4).astype(dtype)
    values = everywhere[tuple(np.transpose(sources))]
    listed = ignatius.field(weights, sources, start_values=values.tolist())
    expected = oracle.costs(weights, sources, start_values=values.tolist())
    np.testing.assert_array_equal(listed.costs, oracle.as_array(expected, weights.shape))
    for form in values, values.repeat(2)[::2], np.ma.array(values), everywhere:
        assert everything(ignatius.field(weights, sources, start_values=form)) == everything(listed)


@pytest.mark.parametrize("start", [np.uint64(2**63 + 1), np.int64(-(2**60) - 1)])
def test_large_start_values_stay_exact(start):
    field = ignatius.field([[1, 2]], (0, 0), start_values=np.array([start]))
    assert field.cost((0, 1)) == int(start) + 2


@pytest.mark.parametrize("seed", range(40))
def test_a_copy_gives_the_same_answers(seed):
    rng = np.random.default_rng(seed)
    whole = oracle.random_weights(rng, low=seed % 2, side=20)
    weights = [whole, whole / 3, whole.astype("f4"), whole > 0, whole.astype(">i2")][seed % 5]
    sources = oracle.open_cells(rng, whole, 1 + seed % 3)
    keywords = {
        "moves": 8 if seed % 3 else 4,
        "charge": str(rng.choice(["enter", "leave", "mean"])),
        "direction": str(rng.choice(["from", "towards"])),
        "budget": [None, 12][rng.integers(2)],
        "start_values": [None, -2, rng.random(len(sources))][rng.integers(3)],
        "wall": 5,
    }
    field = ignatius.field(weights, sources, **keywords)
    for twin in pickle.loads(pickle.dumps(field, seed % 6)), copy.copy(field), copy.deepcopy(field):
        assert everything(twin) == everything(field)
    assert everything(pickle.loads(pickle.dumps(twin))) == everything(field)


@pytest.mark.parametrize("dtype", ["i8", "f4"])
def test_a_pickle_is_of_the_grid_and_the_arguments_as_they_were(dtype):
    rng = np.random.default_rng(0)
    grid = ignatius.Grid(rng.integers(1, 9, (150, 150)).astype(dtype))
    near = list(itertools.product(range(5), repeat=2))
    sources, values, fields = np.array([[2, 2]]), np.array([0]), []
    # More edits than the log of them holds, with one that widens the weights.
    for edit in range(1500):
        if edit % 97 == 0 and edit // 300 != 2:
            fields.append(grid.field(sources, budget=30, start_values=values))
            sources[0], values[0] = rng.integers(0, 5, 2), rng.integers(5)
        weight = 70_000 if edit == 1200 else [None, 1, 2, 3, 4][rng.integers(5)]
        grid[near[rng.integers(25)]] = weight
    del grid
    for field in fields:
        assert everything(pickle.loads(pickle.dumps(field)), near) == everything(field, near)
