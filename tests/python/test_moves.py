"""Random mixes of moves and step costs, on every query, against a plain oracle."""

import copy
import itertools
import pickle

import moves_oracle as oracle
import numpy as np
import pytest
from oracle import open_cells

import ignatius

WALKS = [
    "tobler",
    "naismith",
    "surface",
    {"level": 1, "up": 9.5, "steep_slope": -0.31},
    [(-0.61, 3), (-0.05, 0.5), (0, 1), (0.47, 6)],
]
pytestmark = pytest.mark.parametrize("seed", range(120))


def scene(seed):
    """Weights, rules and three cells. The sides are even, so that hexagons can wrap."""
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    shape = tuple((2 * rng.integers(2, 12, 2)).tolist())
    weights = rng.integers(pick(0, 1, 1), 9, shape)
    weights[rng.random(shape) < pick(0, 0.15)] = -1
    weights = pick(weights, weights.astype(np.float32), weights * rng.uniform(0.5, 2, shape))
    reach = pick(1, 2, 4)
    near = [move for move in itertools.product(range(-reach, reach + 1), repeat=2) if any(move)]
    own = [(*near[i], *pick((), (2,), (1.5,))) for i in rng.permutation(len(near))[:7]]
    moves = pick(4, 8, 16, 16, own, own, *oracle.HEXAGONS)
    rules = {"moves": moves, "charge": pick("enter", "leave", "mean")}
    rules["cell_size"] = pick(1, 3) if moves in oracle.HEXAGONS else pick(1, 3, (2, 2.5))
    if moves in (8, 16):
        rules["corners"] = pick("allow", "one-open", "forbid")
    if pick(False, True):
        known = [move[:2] for move in own] if moves is own else oracle.FOUR
        rules["blocked"] = {move: rng.random(shape) < 0.3 for move in known[: pick(1, 3)]}
    if pick(False, True):
        ends = zip(open_cells(rng, abs(weights), 6), open_cells(rng, weights, 6), strict=True)
        rules["links"] = [(a, b, pick(0, 1, 7, pick(30, 2.25))) for a, b in ends]
    if wrap := pick(None, None, "rows", "cols", "both"):
        rules["wrap"] = wrap
    if pick(False, True):
        heights = rng.normal(0, 0.4, shape).astype(pick(np.float32, np.float64))
        heights[rng.random(shape) < pick(0, 0.05)] = np.nan
        rules |= {"elevation": heights, "walk": pick(*WALKS)} | pick({}, {"max_slope": 0.53})
    return weights, rules, open_cells(rng, weights, 3)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-11)


def price(graph, route):
    return sum(graph[a][b] for a, b in itertools.pairwise(map(tuple, route.cells.tolist())))


@pytest.mark.parametrize("direction", ["from", "towards"])
def test_fields(seed, direction):
    weights, rules, sources = scene(seed)
    forward = oracle.edges(weights, **rules)
    graph = forward if direction == "from" else oracle.reversed_edges(forward)
    each = np.array([oracle.dijkstra(graph, weights.shape, [source]) for source in sources])
    field = ignatius.field(weights, sources, direction=direction, **rules)
    assert_close(field.costs, each.min(axis=0))
    assert np.array_equal(field.nearest_sources < 0, field.costs == np.inf)

    for cell in map(tuple, field.reached[::7].tolist()):
        nearest, cost = field.nearest_sources[cell], field.costs[cell]
        assert_close(each[nearest][cell], cost)
        route = field.route(cell)
        assert_close([route.cost, price(forward, route)], cost)
        assert tuple(route.cells[0 if direction == "from" else -1]) == sources[nearest]
        if (step := field.next_step(cell)) is None:
            assert cell == sources[nearest]
        else:
            assert tuple((field.steps[cell] + cell) % field.shape) == step
            assert_close(field.costs[step] + graph[step][cell], cost)

    budget = np.median(field.costs[field.costs < np.inf]) if len(field.reached) else 1
    near = ignatius.Grid(weights, **rules).field(sources, direction=direction, budget=budget)
    assert np.array_equal(near.costs, np.where(field.costs <= budget, field.costs, np.inf))
    assert np.array_equal(pickle.loads(pickle.dumps(near)).costs, near.costs)


def test_routes(seed):
    weights, rules, cells = scene(seed)
    graph, grid = oracle.edges(weights, **rules), ignatius.Grid(weights, **rules)
    costs = {cell: oracle.dijkstra(graph, weights.shape, [cell]) for cell in cells}
    pairs = list(itertools.permutations(cells, 2))
    for (start, goal), route in zip(pairs, grid.routes(pairs), strict=True):
        assert route == grid.route(start, goal) == ignatius.route(weights, start, goal, **rules)
        assert_close(route.cost if route else np.inf, costs[start][goal])
        if route:
            assert_close([price(graph, route), grid.cost_of(route.cells)], route.cost)
    route = grid.route(cells[0], cells[1:])
    assert_close(route.cost if route else np.inf, min(costs[cells[0]][cell] for cell in cells[1:]))


def test_edits_copies_and_pickles(seed):
    weights, rules, (source, first, second) = scene(seed)
    grid = ignatius.Grid(weights, **rules)
    before, copied = grid.field(source), copy.copy(grid)
    twins = [copied, copy.deepcopy(grid), ignatius.Grid(weights, **grid.rules)]
    grid[first], grid[second] = None, 70_000  # Integer weights move to a wider type.
    weights[first], weights[second] = -1, 70_000
    expected = oracle.dijkstra(oracle.edges(weights, **rules), weights.shape, [source])
    for edited in grid, pickle.loads(pickle.dumps(grid)):
        assert_close(edited.field(source).costs, expected)
        assert repr(edited) == repr(copied)
    for twin in twins:
        assert np.array_equal(twin.field(source).costs, before.costs)
    assert np.array_equal(pickle.loads(pickle.dumps(before)).costs, before.costs)
