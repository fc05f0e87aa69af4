"""Each section of the benchmark: what it runs, and what the performance page shows of it."""

import re
import sys
from collections.abc import Callable, Sequence

from . import chart
from .prepared import prepared_report
from .tables import Key, Lead, Report, Results, comparison, figure, lead, select, span, table
from .tools import Tools, output

PYTHON_PEERS = ["scikit-image", "tcod", "pyastar2d", "dijkstra3d", "w9-pathfinding"]
# These solve the same problem as Ignatius. The other two take simpler steps.
SURFACE_PEERS = ["scikit-image", "whitebox"]
FIELD_PEERS = [*SURFACE_PEERS, "tcod", "dijkstra3d"]
FIELD_SOLVERS = ["ignatius", "two-threads", *FIELD_PEERS]
FIELD_LEADS = {"Lead over the first two": SURFACE_PEERS, "Over all": FIELD_PEERS}
SURFACE_LIBRARIES = "the faster of scikit-image and Whitebox"
TWO_THREADS = "The same on two threads"
FIVE_LIBRARIES = "the fastest of five libraries"
GAME_TITLES = {
    "reused": "a new field",
    "median-edit": "The median edit of a live field",
    "worst-edit": "The worst edit",
    "failed": "the failed search",
    "partial": "A partial route",
    "steps": "Every cell's next step",
}
MILLISECONDS, MICROSECONDS = 1e-3, 1e-6


def sides(tools: Tools) -> tuple[int, int, int]:
    """The small size, the usual size, and the large size."""
    return (20, 40, 70) if tools.smoke else (100, 1000, 4000)


def sized(tools: Tools, *sizes: int) -> list[str]:
    tiny = ["--seeds", "2", "--queries", "4"] if tools.smoke else []
    return ["--size", ",".join(map(str, sizes)), *tiny]


def leads(results: Results, peers: Sequence[str], ours: str = "ignatius") -> list[float]:
    return [lead(times, ours, peers) for times in results.values() if set(peers) & set(times)]


def speed_ups(text: str) -> list[float]:
    """The ratios in the table that a script printed."""
    return [float(ratio) for ratio in re.findall(r"\| ([\d.]+)x \|", text)]


def python_routes(tools: Tools) -> Report:
    small, side, _ = sides(tools)
    results = tools.measure("routes", *sized(tools, small, side))
    usual, solvers = select(results, "route", side), ["ignatius", *PYTHON_PEERS]
    return Report(
        [comparison(usual, solvers, {"Lead": PYTHON_PEERS}, MILLISECONDS)],
        [
            Lead(
                f"A route across {size:,} x {size:,} cells, from Python",
                FIVE_LIBRARIES,
                leads(select(results, "route", size), PYTHON_PEERS),
            )
            for size in (side, small)
        ],
        chart.draw({key.case: times for key, times in usual.items()}, side),
    )


def python_movingai(tools: Tools) -> Report:
    sample = ["--queries", "2", "--family", "arena2"] if tools.smoke else ["--queries", "5"]
    results = tools.measure("movingai", "--data", tools.data, *sample)
    job = "A route on Moving AI's game and street maps, from Python"
    return Report([], [Lead(job, FIVE_LIBRARIES, leads(results, PYTHON_PEERS))])


def small_calls(tools: Tools) -> Report:
    options = ["--arrays", "5", "--rounds", "1"] if tools.smoke else []
    ratios = speed_ups(output(tools.python, "small_call.py", *options))
    return Report([], [Lead("A route on a new 32 x 32 array, from Python", "pyastar2d", ratios)])


def python_fields(tools: Tools) -> Report:
    side = sides(tools)[1]
    results = tools.measure("fields", "--size", str(side), "--seeds", "2")
    job = f"A field over {side:,} x {side:,} cells, from Python"
    return Report(
        [comparison(results, FIELD_SOLVERS, FIELD_LEADS, MILLISECONDS)],
        [
            Lead(job, SURFACE_LIBRARIES, leads(results, SURFACE_PEERS)),
            Lead(TWO_THREADS, SURFACE_LIBRARIES, leads(results, SURFACE_PEERS, "two-threads")),
            Lead(job, "tcod or dijkstra3d, with simpler steps", leads(results, FIELD_PEERS[2:])),
        ],
    )


def python_rasters(tools: Tools) -> Report:
    results = tools.measure("rasters", "--data", tools.data)
    fields, routes = select(results, "field"), select(results, "route")
    return Report(
        [comparison(fields, FIELD_SOLVERS, FIELD_LEADS, MILLISECONDS)],
        [
            Lead(
                "A field over four real rasters, from Python",
                SURFACE_LIBRARIES,
                leads(fields, SURFACE_PEERS),
            ),
            Lead(TWO_THREADS, SURFACE_LIBRARIES, leads(fields, SURFACE_PEERS, "two-threads")),
            Lead("A route over them", "scikit-image", leads(routes, ["scikit-image"])),
        ],
    )


def flee_maps(tools: Tools) -> Report:
    options = ["--side", "30", "--rounds", "1"] if tools.smoke else []
    ratios = speed_ups(output(tools.python, "flee.py", *options))
    return Report([], [Lead("A flee map of 200 x 200, from Python", "tcod", ratios)])


def plain_queues(tools: Tools) -> Report:
    """The families and the worst cases at three sizes, beside a heap and a bucket queue."""
    sizes = sides(tools)
    side, plain = sizes[1], ["--solver", "ignatius,buckets,heap"]
    results = tools.rust("routes", *sized(tools, *sizes), *plain)
    results |= tools.rust("fields", *sized(tools, *sizes), "--solver", "ignatius,heap")
    crate = tools.rust("routes", *sized(tools, side), "--solver", "ignatius,pathfinding")
    families = list(dict.fromkeys(key.case for key in results))
    results |= tools.rust("worst", *sized(tools, sizes[0]))
    results |= tools.rust("worst", "--size", str(side), "--seeds", "2")

    def cells(task: str, case: str, peers: Sequence[tuple[int, str]]) -> list[str]:
        found = [(results.get(Key(task, case, size), {}), peer) for size, peer in peers]
        ours = results[Key(task, case, side)]["ignatius"] * 1e9 / side**2
        ratios = [f"{figure(lead(t, 'ignatius', [p]))}x" if p in t else "" for t, p in found]
        return [figure(ours), *ratios]

    heaps = [(size, "heap") for size in sizes]
    rows = [
        [case, *cells("route", case, [*heaps, (side, "buckets")]), *cells("field", case, heaps)]
        for case in dict.fromkeys(key.case for key in results)
    ]
    by_size = [f"{size:,}" for size in sizes]
    usual = {key: t for key, t in results.items() if key.case in families and key.size == side}
    job = f"across {side:,} x {side:,} cells, in Rust"
    return Report(
        [table(["Grid", "Route, ns", *by_size, "Buckets", "Field, ns", *by_size], rows)],
        [
            Lead(f"A route {job}", "`pathfinding`", leads(crate, ["pathfinding"])),
            Lead(f"A route {job}", "a plain heap", leads(select(usual, "route"), ["heap"])),
            Lead(f"A field {job}", "a plain heap", leads(select(usual, "field"), ["heap"])),
        ],
    )


def movingai(tools: Tools) -> Report:
    sample = ["--queries", "2", "--family", "arena2"] if tools.smoke else ["--queries", "24"]
    results = tools.rust("movingai", "--data", tools.data, *sample)
    published, cutting = select(results, "forbid"), select(results, "allow")
    job = "A route on Moving AI's maps, in Rust"
    return Report(
        [],
        [
            Lead(job, "`pathfinding`", leads(published, ["pathfinding"], "reused")),
            Lead(job, "a plain A\\*", leads(published, ["astar"], "reused")),
            Lead(
                f"{job}, with corners cut",
                "`grid_pathfinding`",
                leads(cutting, ["grid_pathfinding"], "reused"),
            ),
        ],
    )


def prepared(tools: Tools) -> Report:
    tiny = ["--size", "40", "--queries", "4", "--family", "arena2,digits,terrain,maze"]
    options = tiny if tools.smoke else ["--queries", "100"]
    return prepared_report(tools.rust("prepared", "--data", tools.data, *options))


def moves(tools: Tools) -> Report:
    kinds = {
        "hexagons": "Hexagons",
        "blocked": "Blocked moves",
        "geodesic": "In degrees",
        "projected": "Sinusoidal",
        "sixteen": "16 moves",
        "slopes": "Slopes",
        "slopes-sixteen": "Slopes, 16 moves",
    }
    # The first large field also pays for the process's memory, so one try is not enough.
    repeats = "--repeats", "3"
    rows = [
        [f"{key.case}, {side:,}", *(f"{figure(times[kind] / times['flat'])}x" for kind in kinds)]
        for side in sides(tools)[1:]
        for key, times in tools.rust("moves", *sized(tools, side), *repeats).items()
    ]
    return Report([table(["Grid", *kinds.values()], rows)])


def planes(tools: Tools) -> Report:
    results = tools.rust("planes", *sized(tools, sides(tools)[1]), "--repeats", "5")
    jobs = [
        ("A field with eight moves and a turn cost", "a plain heap", "turns", "ignatius", "heap"),
        ("The fewest turns, by a tiny turn cost", "`ties`", "ties", "turn-cost", "fewest-turns"),
        ("A route on one floor of ten, with 4 moves", "a flat grid", "floor-4", "floors", "flat"),
        ("The same with stairs", "a flat grid", "floor-4", "stairs", "flat"),
        ("With 8 moves and stairs", "a flat grid", "floor-8", "stairs", "flat"),
    ]
    rows = [
        [
            job,
            against,
            span([times[ours] / times[base] for times in select(results, task).values()]),
        ]
        for job, against, task, ours, base in jobs
    ]
    return Report([table(["The time of", "Against", "Ratio"], rows, 2)])


def games(tools: Tools) -> Report:
    name, edits = ("arena2", "4") if tools.smoke else ("Berlin_0_1024", "100")
    results = tools.rust("games", "--data", tools.data, "--family", name, "--queries", edits)
    shares: dict[tuple[str, str], list[str]] = {}
    for times in results.values():
        (base, seconds), *others = times.items()
        for job, time in others:
            row = shares.setdefault((GAME_TITLES[job], GAME_TITLES[base]), [])
            row += [figure(time / MICROSECONDS), f"{figure(time / seconds)}x"]
    head = ["Job", "Against", "4 moves, µs", "Share", "8 moves, µs", "Share"]
    return Report([table(head, ([*names, *cells] for names, cells in shares.items()), 2)])


def frames(tools: Tools) -> Report:
    """Each job of a frame, as a share of the plain way's time."""
    side = 40 if tools.smoke else 600
    results = tools.rust("frames", *sized(tools, side), "--repeats", "1" if tools.smoke else "7")
    shares: dict[str, list[str]] = {}
    for key, times in results.items():
        plain, *others = times.values()
        cells = shares.setdefault(key.case, [])
        cells += [figure(plain / MICROSECONDS), *(f"{figure(time / plain)}x" for time in others)]
    head = ["Grid", "A route, µs", "On a view", "In slices", "A field, µs", "`connected`"]
    clearance = output(tools.python, "clearance.py", "--side", str(side))
    return Report([table(head, ([case, *cells] for case, cells in shares.items()), 1), clearance])


def many_runs(tools: Tools) -> str:
    """Ratios near 1 or 2 need enough runs to outlast a slow spell of the machine."""
    return "1" if tools.smoke else "20"


def scaling(tools: Tools) -> Report:
    """How the time follows the size of the grid, and the number of threads."""
    small, large = 128, 256 if tools.smoke else 4096
    short = tools.rust("short", *sized(tools, small, large), "--repeats", many_runs(tools))
    near = {key.task: times["reused"] for key, times in short.items() if key.size == small}
    spread = [short[Key(task, "spread", large)]["reused"] / time for task, time in near.items()]
    side, huge = (40, 100) if tools.smoke else (1000, 10_000)
    whole = tools.rust("scaling", *sized(tools, side, huge))
    slowdowns = [
        whole[key._replace(size=huge)]["ignatius"] / times["ignatius"] * (side / huge) ** 2
        for key, times in whole.items()
        if key.size == side
    ]
    batches = tools.rust("batches", *sized(tools, side), "--repeats", many_runs(tools))
    rows = [
        [f"A short query at {large:,} a side", f"one at {small}", span(spread)],
        [f"A cell of a search at {huge:,} a side", f"one at {side:,}", span(slowdowns)],
        ["A batch on one thread", "on two", span(leads(batches, ["one-thread"], "two-threads"))],
    ]
    return Report([table(["The time of", "Against", "Ratio"], rows, 2)])


def maze(tools: Tools) -> Report:
    options = ["--cases", "10", "--side", "200", "--repeats", "1"] if tools.smoke else []
    baseline = tools.contest_solution
    options += ["--", str(baseline)] if baseline else []
    text = output(sys.executable, "maze.py", "--ignatius", tools.ignatius, *options)
    if not baseline:
        return Report([text])
    job = "2,000 contest mazes of 100 x 100, on one thread"
    peer, ratios = "an accepted C++ solution", speed_ups(text)
    return Report([text], [Lead(job, peer, ratios[1:2]), Lead(TWO_THREADS, peer, ratios[2:3])])


def raster_files(tools: Tools) -> Report:
    options = ["--runs", "1", "--sides", "100", "200"] if tools.smoke else []
    return Report([output(tools.python, "raster.py", "--ignatius", tools.ignatius, *options)])


SECTIONS: dict[str, Callable[[Tools], Report]] = {
    "python-routes": python_routes,
    "python-movingai": python_movingai,
    "small-calls": small_calls,
    "python-fields": python_fields,
    "python-rasters": python_rasters,
    "flee-maps": flee_maps,
    "plain-queues": plain_queues,
    "movingai": movingai,
    "prepared": prepared,
    "maze": maze,
    "moves": moves,
    "planes": planes,
    "games": games,
    "frames": frames,
    "scaling": scaling,
    "raster-files": raster_files,
}
