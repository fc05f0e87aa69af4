"""Views, links that come and go, `connected`, slices, distances and edits of boxes."""

import copy
import pickle

import numpy as np
import pytest

import ignatius
from ignatius import Grid

WALKER = {0: None, 1: 1, 2: 5, 3: None}
SWIMMER = {0: None, 1: 3.5, 2: 2, 3: 1}


def level(seed, shape=(40, 50), dtype=np.int64):
    classes = np.random.default_rng(seed).choice(4, shape, p=[0.15, 0.5, 0.2, 0.15])
    classes[..., 0, 0] = 1
    return classes.astype(dtype)


def priced(classes, table, **rules):
    costs = [-1 if table[key] is None else table[key] for key in range(4)]
    return Grid(np.array(costs)[np.asarray(classes, int)], **rules)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
@pytest.mark.parametrize("rules", [{}, {"moves": 8, "corners": "forbid"}, {"moves": "any"}])
def test_a_view_answers_as_the_grid_of_its_costs_and_sees_every_edit(dtype, rules):
    grid, rng = Grid(level(1, dtype=dtype), **rules), np.random.default_rng(2)
    views = [(grid.with_costs(table), table) for table in (WALKER, SWIMMER)]
    for editor in grid, views[0][0], views[1][0]:
        editor[rng.integers(1, 40, (30, 2))] = rng.integers(0, 4, 30)
        editor[5:30, 10:40] = level(3, (25, 30))
        for view, table in views:
            plain, goals = priced(grid, table, **rules), rng.integers(0, 40, (5, 2))
            assert view.costs == table
            assert np.array_equal(view, grid)
            assert np.array_equal(view.field((0, 0)).costs, plain.field((0, 0)).costs)
            assert np.array_equal(view.clearance(), plain.clearance())
            assert view.route((0, 0), goals) == plain.route((0, 0), goals)
            assert view.for_radius(1.2).route(*goals[:2]) == plain.for_radius(1.2).route(*goals[:2])
            for goal in goals:
                assert view.connected((0, 0), goal) == (plain.route((0, 0), goal) is not None)


def test_views_keep_sharing_when_the_classes_outgrow_a_byte():
    grid = Grid([[1, 2, 1]])
    view = grid.with_costs({1: 1, 2: 2, 1000: 7})
    live, prepared = view.live_field((0, 0)), view.prepare()
    for edited in grid, live, prepared:
        edited.add_links([((0, 2), (0, 0), 3)])
        edited[0, 1] = 1000
    costs = view.route((0, 0), (0, 2)).cost, live.cost((0, 2)), prepared.cost((0, 0), (0, 2))
    assert costs == (8, 8, 8)
    assert view.route((0, 2), (0, 0)).cost == prepared.cost((0, 2), (0, 0)) == 3
    assert view[0, 1] == live[0, 1] == prepared[0, 1] == 1000


def test_bad_tables_are_refused():
    grid = Grid([[1, 2]])
    for table, error, words in [
        ({1: 1}, ValueError, "class of a cell .* not 2"),
        ({1: 1, 2: 1, 1.5: 1}, ValueError, "whole number from 0 to 65534, not 1.5"),
        ({1: 1, "mud": 1}, TypeError, "each class"),
        ({1: 1, 2: "1"}, TypeError, r"costs\[2\]"),
        ({1: 1, 2: False}, TypeError, "None makes a wall"),
        ([1, 2], TypeError, "dict"),
    ]:
        with pytest.raises(error, match=words):
            grid.with_costs(table)
    with pytest.raises(ValueError, match="mask has no classes"):
        Grid([[0, 1]], wall=1).with_costs({0: 1})
    view = grid.with_costs({1: 1, 2: 1})
    live = view.live_field((0, 0))
    with pytest.raises(ValueError, match="not 3"):
        live[0, 1] = 3
    grid[0, 1] = 3
    with pytest.raises(ValueError, match="not 3"):
        view.route((0, 0), (0, 1))
    assert live.cost((0, 1)) == 1


def test_pickles_keep_tables_links_and_sharing():
    grid = Grid(level(4), links=[((0, 0), (9, 9), 1)])
    view = grid.with_costs(SWIMMER)
    grid[9, 9] = grid[30, 30] = 1
    grid.add_links([((0, 0), (30, 30), 2)])
    field, live, prepared = view.field((0, 0)), view.live_field((0, 0)), view.prepare()
    assert grid.remove_links([((0, 0), (9, 9))]) == 1
    grid[:, 1:] = np.flip(level(5)[:, 1:])
    assert grid.rules["links"] == (((0, 0), (30, 30), 2),)
    for kept in field, live, prepared.grid.field((0, 0)):
        assert np.array_equal(pickle.loads(pickle.dumps(kept)).costs, field.costs)
    assert pickle.loads(pickle.dumps(prepared)).cost((0, 0), (9, 9)) == 1
    assert copy.deepcopy(view.for_size(1, 2)).costs == SWIMMER

    loaded, loaded_view = pickle.loads(pickle.dumps((grid, view)))
    assert np.array_equal(loaded_view.field((0, 0)).costs, view.field((0, 0)).costs)
    loaded[0, 0] = 3
    assert (loaded_view[0, 0], view[0, 0]) == (3, 1)


def test_links_come_and_go_on_floors():
    weights = np.maximum(level(6, (3, 12, 14)), 1)
    grid, rng, links = Grid(weights, moves=4), np.random.default_rng(7), []
    start = (0, 0, 0)
    live, prepared = grid.live_field(start), grid.prepare()
    for _ in range(8):
        added = np.c_[rng.integers(0, (3, 12, 14) * 2, (3, 6)), rng.integers(0, 9, 3)]
        removed, links = [link[:2] for link in links[:2]], links[2:]
        links += [(tuple(row[:3]), tuple(row[3:6]), row[6]) for row in added.tolist()]
        for edited in grid, live, prepared:
            assert edited.remove_links(removed) == len(removed)
            edited.add_links(added)
        costs = Grid(weights, moves=4, links=links).field(start).costs
        assert np.array_equal(grid.field(start).costs, costs)
        assert np.array_equal(live.costs, costs)
        for goal in (0, 9, 9), (1, 9, 9), (2, 9, 9):
            assert prepared.costs([(start, goal)])[0] == costs[goal]
            assert grid.connected(start, goal) == np.isfinite(costs[goal])


@pytest.mark.parametrize(
    "bad", [[0, 0, 0, 2, 1], [0, -1, 0, 1, 1], [0, 0.5, 0, 1, 1], [0, 0, 0, 1, np.nan]]
)
def test_a_bad_row_of_links_is_named_and_none_is_added(bad):
    grid = Grid([[1, 2]])
    with pytest.raises(ValueError, match=r"links\[1\]"):
        grid.add_links(np.array([[0, 0, 0, 1, 1], bad]))
    with pytest.raises(ValueError, match=r"shape \(n, 5\)"):
        grid.add_links(np.zeros((2, 4)))
    assert "links" not in grid.rules


def test_slices_replay_and_follow_edits():
    def play():
        grid = Grid(np.maximum(level(8, (120, 120)), 1), moves=8)
        view = grid.with_costs(SWIMMER)
        search, work = view.begin_route((0, 0), [(119, 119), (119, 0)], within=1), []
        with pytest.raises(RuntimeError, match="not finished"):
            _ = search.route
        while not search.advance(3000):
            work.append(search.work)
            if len(work) < 9:
                grid[len(work) * 3, 2] = 0
        assert search.route == view.route((0, 0), [(119, 119), (119, 0)], within=1)
        with pytest.raises(TypeError, match="cannot be pickled"):
            pickle.dumps(search)
        return work

    first = play()
    assert len(first) > 9
    assert play() == first


def test_within_snap_and_goal_index():
    grid = Grid([[-1, 1, 1, 1, 1, 1, -1]], cell_size=0.05)
    assert grid.route((0, 1), (0, 6), within=0.15).cells[-1].tolist() == [0, 3]
    assert grid.route((0, 0), (0, 6), snap=0.04) is None
    for searcher in grid, grid.prepare():
        assert searcher.route((0, 0), (0, 6), snap=0.05).waypoints.tolist() == [[0, 1], [0, 5]]
    route = grid.route((0, 4), [(0, 0), (0, 6)], snap=1)
    assert route.goal_index == pickle.loads(pickle.dumps(route)).goal_index == 1
    assert ignatius.route([[1, -1, 1]], (0, 0), (0, 2), partial=True).goal_index is None
    for option in "within", "snap":
        with pytest.raises(ValueError, match="zero or more"):
            grid.route((0, 1), (0, 2), **{option: -1})


@pytest.mark.parametrize(
    ("shape", "size"), [((70, 90), 1), ((70, 90), (0.3, 0.7)), ((9, 20, 30), (2, 1, 3))]
)
@pytest.mark.parametrize("walls", [0.002, 0.3])
def test_clearance_is_scipys_distance_transform(shape, size, walls):
    ndimage = pytest.importorskip("scipy.ndimage")
    is_open = np.random.default_rng(9).random(shape) > walls
    grid, right = Grid(is_open, cell_size=size), ndimage.distance_transform_edt(is_open, size)
    np.testing.assert_allclose(grid.clearance(), right, 1e-14)
    assert np.array_equal(grid.for_radius(2.05), right >= 2.05)


@pytest.mark.parametrize("dtype", [np.bool_, np.uint8, np.int16, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("shape", [(40, 50), (3, 40, 50)])
def test_an_edit_of_a_box_is_an_edit_of_its_cells(dtype, shape):
    rules = {} if dtype is np.bool_ else {"wall": [0, 2]}
    boxed, listed = (Grid(level(10, shape, dtype), **rules) for _ in range(2))
    before = boxed.field((0,) * len(shape))
    keys = [np.s_[:], np.s_[...], np.s_[1:, :], np.s_[:, 3:], np.s_[-1, :], np.s_[::2]]
    for seed, key in enumerate(keys):
        mask = np.zeros(shape, bool)
        mask[key] = True
        values = level(seed, shape, dtype)[key]
        if dtype is not np.bool_:
            values = values * dtype(80 if dtype is np.uint8 else 3000 ** (seed // 3))
        for new in values, values.astype(np.float64), None, np.ma.masked_equal(values, 0):
            boxed[key], listed[mask] = new, None if new is None else new.ravel()
            assert np.array_equal(boxed, listed)
    with pytest.raises((ValueError, OverflowError)):
        boxed[:] = np.full(shape, 1e300) if dtype is not np.float64 else np.ones((7, 7))
    assert np.array_equal(boxed, listed)
    assert np.array_equal(pickle.loads(pickle.dumps(before)).costs, before.costs)
