"""Threads, processes and signals."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

import ignatius

SIDE = 2200
CORNERS = (0, 0), (SIDE - 1, SIDE - 1)
MAZES = (b"9 9\n" + b".........\n" * 9) * 400_000
needs_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs setitimer")


@pytest.fixture(scope="module")
def slow():
    """Weights of every size on eight moves, the slowest kind of grid."""
    weights = 10 ** np.random.default_rng(0).uniform(-3, 6, (SIDE, SIDE))
    return ignatius.Grid(weights, moves=8, charge="mean")


@pytest.fixture
def problem():
    rng = np.random.default_rng(1)
    grid = ignatius.Grid(rng.integers(1, 10, (90, 90)))
    pairs = rng.integers(0, 90, (60, 2, 2))
    return grid, pairs, [grid.route(*pair) for pair in pairs]


@contextmanager
def alarms(handler):
    """Calls the handler as often as Python looks for signals."""

    def handle(*_):
        handler()
        signal.setitimer(signal.ITIMER_REAL, 0.005)

    previous = signal.signal(signal.SIGALRM, handle)
    signal.setitimer(signal.ITIMER_REAL, 0.005)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_threads_share_a_grid(problem):
    grid, pairs, expected = problem
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(grid.route, pairs[:, 0], pairs[:, 1])) == expected
        assert list(pool.map(grid.routes, [pairs] * 4)) == [expected] * 4


def test_edits_among_queries_are_whole_and_none_is_lost():
    grid = ignatius.Grid(np.ones((60, 60), int))

    def edit_and_ask(col):
        grid[59, col] = 10 * col + 1
        grid[0, 30] = 1 if col % 2 else None
        return grid.route((0, 0), (0, 59)).cost

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(edit_and_ask, range(60))) <= {59, 61}
    assert [grid[59, col] for col in range(60)] == [10 * col + 1 for col in range(60)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_processes(problem, method):
    grid, pairs, expected = problem
    assert grid.routes(pairs) == expected
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(grid.routes, pairs).result() == expected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_amid_a_field_on_threads_can_search_on_threads(slow):
    expected = slow.field((0, 0), threads=1).cost(CORNERS[1])
    with ThreadPoolExecutor(1) as pool:
        fields = pool.map(lambda _: slow.field((0, 0)).costs[-1, -1], range(3))
        assert next(fields) == expected
        if (child := os.fork()) == 0:
            is_right = False
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(60)
                is_right = slow.field((0, 0)).costs[-1, -1] == expected
            finally:
                os._exit(0 if is_right else 1)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_amid_edits_can_edit():
    grids, done = [ignatius.Grid(np.ones((200, 200), int))], threading.Event()

    def edit():
        while not done.is_set():
            grids[0] = ignatius.Grid(np.ones((200, 200), int))
            grids[0][5, 5] = 70_000  # This takes long, because the weights must widen.

    editor = threading.Thread(target=edit)
    editor.start()
    try:
        for _ in range(20):
            if (child := os.fork()) == 0:
                cost = 0
                try:
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(60)
                    grids[0][0, 1] = 2
                    cost = grids[0].route((0, 0), (0, 1)).cost
                finally:
                    os._exit(cost)
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
    finally:
        done.set()
        editor.join()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("kind", ["prepared", "live"])
def test_a_child_forked_amid_work_on_a_locked_object_can_edit_it(problem, kind):
    grid, pairs, _ = problem
    shared, done = (
        grid.prepare() if kind == "prepared" else grid.live_field((0, 0)),
        threading.Event(),
    )

    def work():
        while not done.is_set():
            if kind == "prepared":
                shared.costs(pairs)
            else:
                shared.set_sources((89, 89) if shared.cost((0, 0)) == 0 else (0, 0))
            shared[40, 40] = 3

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        try:
            for _ in range(10):
                if (child := os.fork()) == 0:
                    weight = 0
                    try:
                        signal.signal(signal.SIGALRM, signal.SIG_DFL)
                        signal.alarm(60)
                        shared[0, 1] = 2
                        weight = shared[0, 1]
                    finally:
                        os._exit(weight)
                assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
        finally:
            done.set()
        working.result()


def test_the_gil_is_released(slow):
    # With no forced switches, this thread runs only when the other lets go of the GIL.
    done = []
    worker = threading.Thread(target=lambda: done.append(slow.route(*CORNERS)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        assert not done
    finally:
        sys.setswitchinterval(interval)
        worker.join()
    assert done[0].cost > 0


@needs_timer
@pytest.mark.parametrize(
    "call",
    [
        lambda grid: grid.route(*CORNERS),
        lambda grid: grid.field((0, 0), threads=1),
        lambda grid: grid.field((0, 0), threads=2),
        lambda grid: grid.routes([CORNERS] * 8),
        lambda grid: grid.routes([CORNERS] * 8, threads=1),
        lambda _: ignatius.solve_maze(MAZES),
        lambda grid: grid.live_field((0, 0)),
        lambda grid: grid.prepare(),
        lambda grid: grid.begin_route(*CORNERS).advance(10**15),
    ],
)
def test_ctrl_c_stops_a_call(slow, call):
    # Python alone would run the handler only once, after the call, so the second is from within.
    expected = slow.route((5, 5), (20, 20))
    calls = []

    def interrupt_the_second_time():
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), alarms(interrupt_the_second_time):
        call(slow)
    assert slow.route((5, 5), (20, 20)) == expected


@needs_timer
def test_a_signal_handlers_edits_outlast_a_long_edit():
    expected = np.random.default_rng(0).integers(1, 9, (2000, 2000))
    grid, is_dear, edited = ignatius.Grid(expected), expected > 1, []
    others = iter(np.argwhere(~is_dear).tolist())

    def edit_another_cell():
        edited.append(tuple(next(others)))
        grid[edited[-1]] = 30

    with alarms(edit_another_cell):
        grid[is_dear] = 20
    assert {grid[cell] for cell in edited} == {30}
    assert (np.asarray(grid)[is_dear] == 20).all()


@needs_timer
def test_a_long_edit_is_made_whole_or_stopped_by_ctrl_c():
    weights = np.random.default_rng(0).integers(1, 9, (2000, 2000))
    grid, is_dear, calls = ignatius.Grid(weights), weights > 1, []

    def interrupt_within_the_edit():
        # The frame of the statement that was interrupted lies under the two of the handler.
        frame = sys._getframe(2)
        calls.append((frame.f_code.co_name, frame.f_lasti))
        if calls[-1][0] == "__setitem__" and calls.count(calls[-1]) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), alarms(interrupt_within_the_edit):
        grid[is_dear] = 20
    assert np.array_equal(grid, weights)
    grid[is_dear] = 20
    assert np.array_equal(grid, np.where(is_dear, 20, weights))
    grid.add_links([((0, 0), (row, col), 1) for row in range(1800, 2000) for col in range(200)])
    assert grid.route((0, 0), (1999, 199)).cost == 1


@needs_timer
@pytest.mark.parametrize(
    ("ask", "answer"),
    [
        (lambda field: field.nearest_sources[0, 0], 0),
        (lambda field: field.next_step((900, 900)) is not None, True),
    ],
)
def test_ctrl_c_stops_a_fields_first_look_for_its_sources(ask, answer):
    # On free ground, one step needs the way from every cell.
    field = ignatius.field(np.zeros((1900, 1900), np.uint8), [(0, 0), (0, 9)], moves=8)
    calls = []

    def interrupt_the_second_time():
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), alarms(interrupt_the_second_time):
        ask(field)
    assert ask(field) == answer


@needs_timer
@pytest.mark.parametrize(
    "edit",
    [
        lambda live: live.set_sources(CORNERS[1]),
        lambda live: live.__setitem__((0, 0), 1e7),
    ],
)
def test_ctrl_c_takes_back_an_edit_of_a_live_field(slow, edit):
    live = slow.live_field((0, 0))
    expected, calls = live.cost(CORNERS[1]), []

    def interrupt_the_second_time():
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), alarms(interrupt_the_second_time):
        edit(live)
    assert live.cost(CORNERS[1]) == pickle.loads(pickle.dumps(live)).cost(CORNERS[1]) == expected


@needs_timer
def test_a_signal_handler_is_refused_a_live_field_that_is_being_repaired(slow):
    live = slow.live_field((0, 0))
    with pytest.raises(RuntimeError, match="signal handler"), alarms(lambda: live.cost((0, 0))):
        live.set_sources(CORNERS[1])
    assert live.cost((0, 0)) == 0


@needs_timer
def test_a_signal_handler_may_query_and_edit_the_busy_grid(slow):
    expected, near = slow.route(*CORNERS), slow.route((5, 5), (20, 20))
    answers = []

    def query_and_edit():
        answers.append(slow.route((5, 5), (20, 20)))
        slow[7, 7] = slow[7, 7]

    with alarms(query_and_edit):
        route = slow.route(*CORNERS)
    assert route == expected
    assert answers and all(answer == near for answer in answers)
