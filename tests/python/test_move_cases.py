"""Moves and step costs: tcod's answers, the forms that arguments take, and refusals."""

import math
import pickle

import moves_oracle as oracle
import numpy as np
import pytest
import tcod.path
import xarray as xr
from oracle import open_cells, random_weights

import ignatius

ONES = np.ones((3, 3), int)
FLAT = np.zeros((3, 3))


def tcod_costs(graph, source):
    finder = tcod.path.Pathfinder(graph)
    finder.add_root(source)
    finder.resolve()
    return np.where(finder.distance == np.iinfo(np.int32).max, np.inf, finder.distance)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", oracle.HEXAGONS)
def test_hexagons_equal_tcods(name, seed):
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, side=90)
    [source], graph = open_cells(rng, weights, 1), tcod.path.CustomGraph(weights.shape)
    rows, cols = np.indices(weights.shape) % 2
    for row, col in np.ndindex(2, 2):
        alike = ((rows == row) & (cols == col)).astype(np.int8)
        for move in oracle.hexagon_moves(name, row, col):
            graph.add_edge(move, 1, cost=weights.clip(0), condition=alike)
    ours = ignatius.field(weights, source, moves=name)
    np.testing.assert_array_equal(ours.costs, tcod_costs(graph, source))


@pytest.mark.parametrize("seed", range(10))
def test_ledges_equal_tcods(seed):
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, side=90, walls=0.1)
    [source], graph = open_cells(rng, weights, 1), tcod.path.CustomGraph(weights.shape)
    blocked = {move: rng.random(weights.shape) < 0.3 for move in oracle.EIGHT}
    for move, mask in blocked.items():
        length = 2 if 0 in move else 3
        graph.add_edge(move, length, cost=weights.clip(0), condition=(~mask).astype(np.int8))
    ours = ignatius.field(weights, source, moves=8, cell_size=2, diagonal=3, blocked=blocked)
    np.testing.assert_array_equal(ours.costs, tcod_costs(graph, source))


@pytest.mark.parametrize(
    "heights",
    [
        [[-5, -2, None]],
        [[-5, -2, math.inf]],
        np.ma.masked_equal(np.array([[-5, -2, 99]], ">i8"), 99),
        np.array([[-5, 0, -2, 0, np.nan]], np.float16)[:, ::2],
        xr.DataArray(np.array([[-5, -2, -32768]], np.int16), attrs={"_FillValue": -32768}),
        xr.DataArray(np.array([[0, 3, 255]], np.uint8), attrs={"nodata": [-9999, 255]}),
        xr.DataArray(np.float32([[-5, -2, -3.4028235e38]]), attrs={"nodata": -3.40282e38}),
        xr.DataArray([[-5, -2, -9999.0]], attrs={"_FillValue": -9999}).chunk(),
    ],
)
def test_a_missing_height_is_a_wall_for_good(heights):
    grid = ignatius.Grid([[1, 1, 1]], cell_size=4, elevation=heights, walk="surface")
    grid[0, 2] = 1
    assert grid[0, 2] is None
    assert grid.field((0, 0)).costs.tolist() == [[0, 5, math.inf]]


def test_a_grid_keeps_its_own_copy_of_every_rule():
    heights, mask, links = np.zeros((1, 3)), np.zeros((1, 3), bool), [((0, 0), (0, 1), 0.5)]
    rules = {"elevation": heights, "blocked": {(0, 1): mask}, "links": links, "walk": {"level": 1}}
    grid = ignatius.Grid([[1, 1, 1]], **rules)
    heights[0, 2], mask[0, 1], grid.rules["walk"]["level"] = 9, True, 50
    links.clear()
    with pytest.raises(ValueError, match="read-only"):
        grid.rules["elevation"][0, 2] = 9
    assert pickle.loads(pickle.dumps(grid)).route((0, 0), (0, 2)).cost == 2.5


def test_totals_are_exact_where_every_step_is_whole():
    huge = 2**60 + 1
    for rules in {"links": [((0, 0), (0, 2), huge)]}, {"moves": np.array([[0, 2, 2**60]])}:
        cost = ignatius.route([[1, -1, 1]], (0, 0), (0, 2), **rules).cost
        assert type(cost) is int and cost == huge - ("moves" in rules)
    links = [((0, 0), (0, 2), 2**53)]
    assert ignatius.route(np.array([[1.0, -1, 1, 1, 1]]), (0, 0), (0, 4), links=links).cost == 2**53


def test_repr_leaves_out_arrays():
    grid = ignatius.Grid(ONES, moves="hex-axial", wrap="cols", elevation=FLAT, walk="surface")
    assert repr(grid).endswith("moves='hex-axial', wrap='cols', walk='surface', elevation=...>")


@pytest.mark.parametrize(
    ("rules", "error", "message"),
    [
        ({"moves": "hex"}, ValueError, 'hex-odd-r, .* hex-axial.* not "hex"'),
        ({"moves": 8.5}, ValueError, "moves must be 4, 8, 16"),
        ({"moves": (0, 1)}, TypeError, "a list of moves, each"),
        ({"moves": []}, ValueError, "number of moves must be from 1 to 32"),
        ({"moves": [(0, n + 1) for n in range(33)]}, ValueError, "from 1 to 32, not 33"),
        ({"moves": [(0, 0)]}, ValueError, "goes nowhere"),
        ({"moves": [(0, 1), (0, 1, 2)]}, ValueError, "given twice"),
        ({"moves": [(0, 0.5)]}, TypeError, "whole rows"),
        ({"moves": [(0, 10**30)]}, ValueError, "longer than any grid"),
        ({"moves": [(0, 1, -1)]}, ValueError, "length of a move"),
        ({"moves": [(1, 1)], "diagonal": 2}, ValueError, "not from a diagonal"),
        ({"moves": [(1, 1)], "corners": "forbid"}, ValueError, "no corner rule"),
        ({"moves": "hex-axial", "diagonal": 2}, ValueError, "hexagons have no diagonal"),
        ({"moves": "hex-axial", "corners": "forbid"}, ValueError, "hexagons have no corners"),
        ({"moves": "hex-axial", "cell_size": (1, 2)}, ValueError, "one cell size"),
        ({"moves": "hex-odd-r", "wrap": "rows"}, ValueError, "even number of rows"),
        ({"wrap": True}, ValueError, "wrap must be cols, rows, both"),
        ({"blocked": ONES}, TypeError, "blocked must be a dict"),
        ({"blocked": {"up": ONES}}, TypeError, "each key of blocked"),
        ({"blocked": {(1, 1): ONES}}, ValueError, r"move \(1,1\) cannot be blocked"),
        ({"blocked": {(0, 1): FLAT}}, TypeError, "mask of booleans"),
        ({"blocked": {(0, 1): ONES[0]}}, ValueError, r"has shape \(3,\)"),
        ({"links": 3}, TypeError, "links must be a list"),
        ({"links": [((0, 0), (0, 1))]}, ValueError, r"links\[0\]: a link must be"),
        ({"links": [((0, 0), (0, 1), 1), ((0, 0), (3, 0), 1)]}, IndexError, r"links\[1\]: cell"),
        ({"links": [((0, 0), (0, 1), math.nan)]}, ValueError, r"links\[0\]: the cost"),
        ({"walk": "tobler"}, ValueError, "walk needs an elevation"),
        ({"max_slope": 1}, ValueError, "slope needs an elevation"),
        ({"elevation": "dem.tif"}, TypeError, "elevation must be an array .* not str"),
        ({"elevation": FLAT[None]}, ValueError, "squeeze"),
        ({"elevation": FLAT, "max_slope": -1}, ValueError, "steepest slope"),
        ({"elevation": FLAT, "walk": "run"}, ValueError, "walk must be tobler"),
        ({"elevation": FLAT, "walk": [0.72, 6]}, TypeError, "Naismith's coefficients"),
        ({"elevation": FLAT, "walk": {"uphill": 6}}, ValueError, "up, .* not .*uphill"),
        ({"elevation": FLAT, "walk": {"down": 9}}, ValueError, "could make a step negative"),
        ({"elevation": FLAT, "walk": [(0, 1), (1, -1)]}, ValueError, "no step is negative"),
        ({"elevation": FLAT, "walk": [(1, 1), (0, 1)]}, ValueError, "above the one before"),
    ],
)
def test_refusals(rules, error, message):
    for call in ignatius.Grid, lambda *_, **rules: ignatius.route(ONES, (0, 0), (0, 0), **rules):
        with pytest.raises(error, match=message):
            call(ONES, **rules)
