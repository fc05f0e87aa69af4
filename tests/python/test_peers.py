"""The same costs as other libraries, under the settings that the docs give for each."""

import dijkstra3d
import numpy as np
import pyastar2d
import pytest
import skimage.graph
import tcod.path
from oracle import open_cells, random_weights

import ignatius
from ignatius.compat import route_through_array

pytestmark = [pytest.mark.parametrize("moves", [4, 8]), pytest.mark.parametrize("seed", range(20))]


def sample(seed, *, fractions=False, **shape):
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, side=90, **shape)
    if fractions:
        weights = weights * rng.uniform(0.5, 2, weights.shape)
    return weights, open_cells(rng, weights, 3)


def test_mcp_geometric(seed, moves):
    weights, sources = sample(seed, fractions=seed % 2, low=0)
    size = (1, 1) if seed % 3 else (2.5, 30)
    peer = skimage.graph.MCP_Geometric(weights, fully_connected=moves == 8, sampling=size)
    ours = ignatius.field(weights, sources, moves=moves, charge="mean", cell_size=size)
    np.testing.assert_allclose(ours.costs, peer.find_costs(sources)[0], rtol=1e-12)


def test_mcp(seed, moves):
    weights, sources = sample(seed, fractions=seed % 2, low=0)
    peer = skimage.graph.MCP(weights, fully_connected=moves == 8)
    ours = ignatius.field(
        weights, sources, moves=moves, charge_start=True, diagonal=diagonal(1, moves)
    )
    np.testing.assert_array_equal(ours.costs, peer.find_costs(sources)[0])


@pytest.mark.parametrize("geometric", [True, False])
def test_route_through_array(seed, moves, geometric):
    weights, (start, end, _) = sample(seed, fractions=seed % 2, walls=0.3)
    if seed % 5 == 3:
        weights = weights > 4
    if seed % 5 == 4:
        weights = np.ma.masked_greater(weights, 7)
    if seed % 3 == 0:
        end = np.subtract(end, weights.shape)
    arguments = weights, list(start), end, moves == 8, geometric
    try:
        their_path, their_cost = skimage.graph.route_through_array(*arguments)
    except ValueError:
        with pytest.raises(ValueError, match="no minimum-cost path"):
            route_through_array(*arguments)
        return
    path, cost = route_through_array(*arguments)
    assert cost == pytest.approx(their_cost, rel=1e-12)
    assert (type(path), type(path[0]), type(cost)) == (list, tuple, type(their_cost))
    assert (path[0], path[-1]) == (their_path[0], their_path[-1])


def diagonal(length, moves):
    return length if moves == 8 else None


def test_where_tcod_differs(seed, moves):
    weights = np.array([[0, 1 + seed, 0, 1]], np.int32)
    graph = tcod.path.SimpleGraph(cost=weights, cardinal=1, diagonal=int(moves == 8))
    peer = tcod.path.Pathfinder(graph)
    peer.add_root((0, 0))
    assert peer.path_to((0, 1)).tolist() == [[0, 0], [0, 1]]
    assert peer.path_to((0, 3)).tolist() == [[0, 3]]
    grid = ignatius.Grid(weights, moves=moves, wall=0)
    assert grid.route((0, 0), (0, 1)) is None
    assert grid.route((0, 1), (0, 3)) is None


def test_tcod(seed, moves):
    weights, (start, goal, _) = sample(seed)
    weights = weights.clip(0).astype(np.int32)
    graph = tcod.path.SimpleGraph(cost=weights, cardinal=2, diagonal=3 if moves == 8 else 0)
    peer = tcod.path.Pathfinder(graph)
    peer.add_root(start)
    peer.resolve()
    expected = np.where(peer.distance == np.iinfo(np.int32).max, np.inf, peer.distance)
    grid = ignatius.Grid(weights, moves=moves, cell_size=2, diagonal=diagonal(3, moves), wall=0)
    np.testing.assert_array_equal(grid.field(start).costs, expected)
    route = grid.route(start, goal)
    assert (route.cost if route else np.inf) == expected[goal]


def test_pyastar2d(seed, moves):
    weights, (start, goal, _) = sample(seed, walls=0.3)
    weights = np.where(weights < 0, np.inf, weights).astype(np.float32)
    path = pyastar2d.astar_path(weights, start, goal, allow_diagonal=moves == 8)
    route = ignatius.route(weights, start, goal, moves=moves, diagonal=diagonal(1, moves))
    assert (route and route.cost) == (None if path is None else weights[tuple(path[1:].T)].sum())


def test_dijkstra3d(seed, moves):
    weights, (start, goal, _) = sample(seed, walls=0)
    weights = weights.astype(np.uint8)
    grid = ignatius.Grid(weights, moves=moves, diagonal=diagonal(1, moves))
    path = dijkstra3d.dijkstra(weights, start, goal, connectivity=moves)
    assert grid.route(start, goal).cost == weights[tuple(path[1:].T)].sum() == grid.cost_of(path)
    expected = dijkstra3d.distance_field(weights, start, connectivity=moves)
    np.testing.assert_array_equal(grid.field(start).costs, expected)


def volume(seed, walls=0.2):
    """Weights, in either order and with fractions or not, and three open cells."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 24, 3)
    weights = rng.uniform(1, 9, shape) if seed % 2 else rng.integers(1, 10, shape)
    weights[rng.random(shape) < walls] = -1
    cells = [*map(tuple, rng.choice(np.argwhere(weights > 0), 3, replace=False).tolist())]
    return np.asarray(weights, order="CF"[seed // 2 % 2]), cells


def in_volume(moves):
    """The rules that join cells as fully as these flat moves do, with all steps of length 1."""
    return {"moves": 26, "diagonal": 1} if moves == 8 else {"moves": 6}


def test_mcp_in_a_volume(seed, moves):
    (weights, sources), rules = volume(seed), in_volume(moves)
    peer = skimage.graph.MCP(weights, fully_connected=moves == 8)
    ours = ignatius.field(weights, sources, charge_start=True, **rules)
    np.testing.assert_array_equal(ours.costs, peer.find_costs(sources)[0])
    size = (1, 1, 1) if seed % 3 else (7, 2.5, 3)
    peer = skimage.graph.MCP_Geometric(weights, fully_connected=moves == 8, sampling=size)
    ours = ignatius.field(weights, sources, moves=rules["moves"], charge="mean", cell_size=size)
    np.testing.assert_allclose(ours.costs, peer.find_costs(sources)[0], rtol=1e-12)


@pytest.mark.parametrize("geometric", [True, False])
def test_route_through_a_volume(seed, moves, geometric):
    weights, (start, end, _) = volume(seed, walls=0.1)
    if seed % 5 == 3:
        weights = weights > 4
    if seed % 5 == 4:
        weights, start, end = abs(weights[..., [0, 1, 0]]).astype(np.uint8), (0, 0, 0), (-1, -1, -1)
    arguments = weights, start, end, moves == 8, geometric
    their_path, their_cost = skimage.graph.route_through_array(*arguments)
    path, cost = route_through_array(*arguments)
    assert cost == pytest.approx(their_cost, rel=1e-12)
    assert (path[0], path[-1]) == (their_path[0], their_path[-1])


def test_dijkstra3d_in_a_volume(seed, moves):
    weights, (start, goal, _) = volume(seed, walls=0)
    weights = weights.astype(np.uint8)
    rules = in_volume(moves) | ({"moves": 18} if moves == 8 and seed % 3 == 0 else {})
    grid, connectivity = ignatius.Grid(weights, **rules), rules["moves"]
    path = dijkstra3d.dijkstra(weights, start, goal, connectivity=connectivity)
    assert grid.route(start, goal).cost == weights[tuple(path[1:].T)].sum() == grid.cost_of(path)
    field = grid.field(start)
    expected = dijkstra3d.distance_field(weights, start, connectivity=connectivity)
    np.testing.assert_array_equal(field.costs, expected)
    parents = dijkstra3d.parental_field(weights, start, connectivity=connectivity)
    assert field.route(goal).cost == grid.cost_of(dijkstra3d.path_from_parents(parents, goal))


def test_dijkstra3d_in_a_mask(seed, moves):
    weights, (start, *_) = volume(seed)
    size = (1, 1, 1) if moves == 4 else (7, 2.5, 3)
    expected = dijkstra3d.euclidean_distance_field(weights > 0, start, anisotropy=size)
    ours = ignatius.field(weights > 0, start, moves=26, cell_size=size)
    np.testing.assert_allclose(ours.costs, expected, rtol=1e-5)
