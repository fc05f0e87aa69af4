"""Edits and copies of a grid."""

import copy
import pickle

import numpy as np
import pytest

import ignatius


def weights_of(grid):
    rows, cols = grid.shape
    return [[grid[row, col] for col in range(cols)] for row in range(rows)]


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", ">i4"])
def test_any_weight_of_the_type_can_be_set(dtype):
    top = np.iinfo(dtype).max
    for weight in {min(top, 2**bits + step) for bits in (8, 16, 32, 64) for step in (-2, -1, 0)}:
        grid = ignatius.Grid(np.ma.masked_equal(np.array([[1, 1, 5, 9, 2]], dtype), 9), wall=5)
        grid[0, 1] = weight
        assert weights_of(grid) == [[1, weight, None, None, 2]]
        assert grid.route((0, 0), (0, 1)).cost == weight
        grid[0, 4], grid[0, 2], grid[0, 3] = 5, 0, 9
        assert weights_of(grid) == [[1, weight, 0, 9, None]]
    with pytest.raises(OverflowError, match="out of bounds"):
        grid[0, 0] = top + 1


@pytest.mark.parametrize("wall", [None, -1, np.nan, np.inf, np.ma.masked, 0, 1000, np.int8(-5)])
@pytest.mark.parametrize("dtype", ["u2", "i8", "f2", "f8"])
def test_ways_to_close_a_door(dtype, wall):
    grid = ignatius.Grid(np.ones((2, 3), dtype), wall=[0, 1000])
    assert grid.route((0, 0), (0, 2)).cost == 2
    grid[0, 1] = wall
    assert (grid[0, 1], grid.route((0, 0), (0, 2)).cost) == (None, 4)
    grid[0, 1] = 2
    assert grid.route((0, 0), (0, 2)).cost == 3


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_a_float_grid_of_whole_numbers_takes_fractions(dtype):
    grid = ignatius.Grid(np.ones((1, 2), dtype))
    grid[0, 1] = 0.1
    assert grid.route((0, 0), (0, 1)).cost == float(np.dtype(dtype).type(0.1))


def test_a_boolean_grid_takes_booleans():
    grid = ignatius.Grid([[True, False, True]])
    grid[0, 1], grid[0, 2] = np.True_, False
    assert weights_of(grid) == [[1, 1, None]]


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
@pytest.mark.parametrize("dtype", ["?", "u1", "u8", "i2", "i8", "f2", "f4", "f8"])
def test_a_copy_has_the_edits_and_rules_and_its_own_life(dtype, duplicate):
    weights = np.array([[1, 3.5, 0], [7, 100, 2]]).astype(dtype)
    grid = ignatius.Grid(weights, moves=8, cell_size=(2, 3), corners="forbid", wall=0)
    grid[1, 0] = None
    twin = duplicate(grid)
    assert (repr(twin), twin.dtype, twin.rules) == (repr(grid), weights.dtype, grid.rules)
    assert weights_of(twin) == weights_of(grid)
    assert twin.route((0, 0), (1, 2)) == grid.route((0, 0), (1, 2))
    twin[0, 0] = 0
    assert (twin[0, 0], grid[0, 0]) == (None, 1)


def test_a_pickle_keeps_large_integers():
    grid = ignatius.Grid(np.array([[2**64 - 1, 2**53 + 1]], np.uint64))
    assert weights_of(pickle.loads(pickle.dumps(grid))) == [[2**64 - 1, 2**53 + 1]]


def test_repr_shows_what_is_not_the_default():
    grid = ignatius.Grid(np.ones((2, 3), np.uint8), moves=8, charge="mean", wall=0)
    assert repr(grid) == "<Grid of shape (2, 3), uint8, moves=8, charge='mean', wall=[0]>"
