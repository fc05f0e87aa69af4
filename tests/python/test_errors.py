"""Bad input raises the usual exception, with the cause."""

import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest

import ignatius
from ignatius.compat import route_through_array

ONES = np.ones((2, 3), np.uint8)


@pytest.mark.parametrize(
    ("weights", "error", "cause"),
    [
        ([1, 2], ValueError, r"3-D array, not one of shape \(2,\)"),
        (np.ones((2, 2, 2, 3)), ValueError, r"shape \(2, 2, 2, 3\)"),
        (np.ones((1, 1, 2, 3)), ValueError, "squeeze"),
        (5, ValueError, r"shape \(\)"),
        ([[]], ValueError, r"cannot have shape \(1, 0\)"),
        (np.broadcast_to(1, (10**6, 10**6)), ValueError, "at most 2147483648 cells"),
        ([[1, 2], [3]], ValueError, "rows of one length"),
        (None, TypeError, "not NoneType"),
        ("map.png", TypeError, "not str"),
        ([["1", "2"]], TypeError, "real numbers"),
        ([[1j]], TypeError, "complex128"),
        (np.zeros((1, 1), "m8[s]"), TypeError, "timedelta"),
        (np.zeros((1, 1), "i4,i4"), TypeError, "real numbers"),
        ([[None, "2"]], TypeError, "every weight must be a number, not str"),
        ([[1, 2**64]], OverflowError, "64 bits"),
    ],
)
def test_weights(weights, error, cause):
    with pytest.raises(error, match=cause):
        ignatius.Grid(weights)
    with pytest.raises(error, match=cause):
        ignatius.route(weights, (0, 0), (0, 0))


@pytest.mark.parametrize(
    ("cell", "error", "cause"),
    [
        ((2, 0), IndexError, r"\(2, 0\) is outside the grid of 2 rows and 3 columns"),
        ([0, 3], IndexError, r"\(0, 3\) is outside"),
        ((-1, 0), IndexError, "do not count from the end"),
        ((0, 10**30), IndexError, "outside"),
        (np.array([0, 2**64 - 1], np.uint64), IndexError, "18446744073709551615"),
        ((0.0, 1.0), TypeError, "integers"),
        (np.array([0.5, 1]), TypeError, "integers"),
        ((True, False), TypeError, "integers"),
        ((slice(None), 0), TypeError, "integers"),
        ("01", TypeError, "integers"),
        (None, TypeError, "integers"),
        ({0, 1}, TypeError, "set"),
        ({(0, 0): 5}, TypeError, "dict"),
        (1, ValueError, r"\(row, col\)"),
        ((0, 0, 0), ValueError, r"\(row, col\)"),
        ([(0, 0), (1,)], ValueError, r"\(row, col\)"),
        (np.ma.masked_equal([0, 1], 1), ValueError, "masked"),
        (np.nonzero(np.eye(2)), ValueError, r"np.argwhere|\(row, col\)"),
    ],
)
def test_cells(cell, error, cause):
    grid = ignatius.Grid(ONES)
    field = grid.field((0, 0))
    subscripts = [lambda cell: grid.__setitem__(cell, 1), grid.__getitem__]
    for use in (
        lambda cell: grid.route(cell, (0, 0)),
        lambda cell: grid.route((0, 0), cell),
        *([] if "slice" in repr(cell) else subscripts),
        grid.field,
        field.cost,
        field.route,
        field.next_step,
        field.nearest_source,
    ):
        with pytest.raises(error, match=cause):
            use(cell)


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"moves": 6}, ValueError, "moves need a volume"),
        ({"moves": True}, TypeError, "moves must be 4, 8, 16"),
        ({"charge": "avg"}, ValueError, 'enter, leave or mean, not "avg"'),
        ({"corners": True}, ValueError, "corners must be"),
        ({"charge_start": "no"}, TypeError, "charge_start"),
        ({"cell_size": (30, -30)}, ValueError, "cell size must be a positive number"),
        ({"cell_size": (1, 2, 3)}, ValueError, "three cell sizes need a volume"),
        ({"cell_size": "30"}, TypeError, "cell_size must be a number"),
        ({"diagonal": np.nan, "moves": 8}, ValueError, "diagonal must be a positive number"),
        ({"diagonal": True}, TypeError, "which 8 moves allow"),
        ({"wall": "X"}, TypeError, "wall must be a number"),
        ({"wall": ONES > 0}, TypeError, "np.ma.array"),
        ({"budget": np.nan}, ValueError, "budget"),
        ({"budget": [1]}, TypeError, "budget"),
        ({"direction": "to"}, ValueError, "from or towards"),
        ({"start_values": [1, 2]}, ValueError, "one value a source"),
        ({"start_values": np.array([1, 2])}, ValueError, "one value a source"),
        ({"start_values": np.ones((3, 2))}, TypeError, r"grid's shape \(2, 3\)"),
        ({"start_values": np.ma.masked_all(1)}, TypeError, "masked"),
        ({"start_values": np.array(["1"])}, TypeError, "must be a number"),
        ({"start_values": np.array([np.nan])}, ValueError, "must be a finite number"),
        ({"start_values": {0: 2}}, TypeError, "start_values"),
        ({"start_values": [np.inf]}, ValueError, "start value must be a finite number"),
    ],
)
def test_keywords(keywords, error, cause):
    with pytest.raises(error, match=cause):
        ignatius.field(ONES, (0, 0), **keywords)


@pytest.mark.parametrize(
    ("dtype", "weight", "error", "cause"),
    [
        ("u1", 1.5, ValueError, "whole numbers, not 1.5"),
        ("u1", "1", TypeError, "number"),
        ("u1", False, TypeError, "None makes a wall"),
        ("f4", 1e300, OverflowError, "float32"),
        ("f8", 10**400, OverflowError, "float64"),
        ("?", 2, ValueError, "True or False"),
    ],
)
def test_a_failed_edit_changes_nothing(dtype, weight, error, cause):
    grid = ignatius.Grid(ONES.astype(dtype))
    with pytest.raises(error, match=cause):
        grid[0, 0] = weight
    assert grid[0, 0] == 1


HUGE = ignatius.Grid(np.full((1, 4), 2**63, np.uint64))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda g: g.routes([(0, 0), (1, 1)]), ValueError, r"\(n, 2, 2\)"),
        (lambda g: g.routes([(0, 0, 1, 1)] * 40 + [(0, 0, 1, 3)]), IndexError, r"pairs\[40\]"),
        (lambda g: g.routes([], threads=0), ValueError, "at least 1"),
        (lambda g: g.field(np.ones((3, 2), bool)), ValueError, r"mask of shape \(3, 2\)"),
        (lambda g: g.cost_of([]), ValueError, "no cells"),
        (lambda g: g.cost_of([(0, 0), (1, 1)]), ValueError, "step 1 .* not one move"),
        (lambda g: list(g), TypeError, "not iterable"),
        (lambda _: HUGE.route((0, 0), (0, 3)), OverflowError, "64 bits"),
        (lambda _: HUGE.routes([(0, 0, 0, 1), (0, 0, 0, 3)] * 9), OverflowError, "64 bits"),
        (lambda _: ignatius.Grid([[True]], wall=True), ValueError, "~weights"),
        (lambda _: ignatius.Route(), TypeError, "comes from a query"),
        (lambda _: ignatius.Field(), TypeError, "comes from a query"),
        (lambda _: route_through_array(ONES, (0, 0), (-3, 0)), ValueError, r"end \(-3, 0\)"),
        (lambda _: route_through_array([[ONES]], (0,) * 4, (0,) * 4), ValueError, "3-D"),
        (lambda _: route_through_array([[-1, 1]], (0, 0), (0, 1)), ValueError, "no minimum-cost"),
    ],
)
def test_calls(call, error, cause):
    with pytest.raises(error, match=cause):
        call(ignatius.Grid(ONES))


@pytest.mark.parametrize("rule", [{"diagonal": 1}, {"corners": "forbid"}])
def test_a_rule_for_diagonals_warns_with_four_moves(rule):
    for call in (
        lambda **rules: ignatius.route(ONES, (0, 0), (1, 1), **rules),
        lambda **rules: ignatius.field(ONES, (0, 0), **rules),
        lambda **rules: ignatius.Grid(ONES, **rules),
    ):
        with pytest.warns(UserWarning, match=f"{next(iter(rule))} has no effect.*8 moves") as seen:
            made = call(**rule)
        assert [warning.filename for warning in seen] == [__file__]
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            call(moves=8, **rule)
            pickle.loads(pickle.dumps(made))
            route_through_array(ONES, (0, 0), (1, 1), fully_connected=False, geometric=False)


SHORT_OF_MEMORY = """
import resource, numpy as np, ignatius
import numpy.ma  # NumPy loads it at first use, and Python cannot import with no memory to spare.
grid, everywhere = ignatius.Grid(np.ones((700, 700), np.uint8)), np.ones((700, 700), bool)
values = np.arange(everywhere.size) % 7
outcomes = set()
for given in values, values.tolist(), 3:
    for spare in [*range(0, 90, 6), 1000]:
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (spare << 20), resource.RLIM_INFINITY))
        try:
            outcomes.add(grid.field(everywhere, start_values=given).cost((0, 1)))
        except MemoryError:
            outcomes.add(-1)
        resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
assert outcomes == {-1, 1, 3}, outcomes
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_start_values_that_do_not_fit_in_memory():
    subprocess.run([sys.executable, "-c", SHORT_OF_MEMORY], check=True)


def test_heights_in_metres_beside_cells_in_degrees_are_refused():
    weights, heights = np.ones((5, 6), int), np.arange(30).reshape(5, 6) * 100.0
    with pytest.raises(ValueError, match="cannot be in one unit"):
        ignatius.route(weights, (0, 0), (4, 5), elevation=heights, cell_size=0.0003)
    with pytest.raises(ValueError, match="cannot be in one unit"):
        ignatius.Grid(weights, elevation=heights, cell_size=0.0003)
    assert ignatius.route(weights, (0, 0), (4, 5), elevation=heights / 1e6, cell_size=0.0003)
