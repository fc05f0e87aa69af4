"""Each section of the performance page: what it runs, its tables and its targets."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

from . import chart
from .prepared import prepared_tables
from .tables import Key, Results, Target, comparison, figure, lead, select, table, worst_of
from .tools import Tools, output

PYTHON_PEERS = ["scikit-image", "tcod", "pyastar2d", "dijkstra3d", "w9-pathfinding"]
FIELD_PEERS = ["scikit-image", "whitebox", "tcod", "dijkstra3d"]
FIELD_LEADS = {"Lead over scikit-image": FIELD_PEERS[:1], "Over the fastest": FIELD_PEERS}
ROUTE_TARGETS = {"digits": 30, "dungeon": 20, "terrain": 55, "open": 5, "maze": 5}
GAME_TITLES = {
    "reused": "a new field",
    "median-edit": "The median edit of a live field",
    "worst-edit": "The worst edit",
    "failed": "the failed search",
    "partial": "A partial route",
    "steps": "Every cell's next step",
}
MILLISECONDS, MICROSECONDS = 1e-3, 1e-6


@dataclass
class Report:
    blocks: list[str]
    targets: list[Target] = field(default_factory=list)
    chart: str | None = None


def sides(tools: Tools) -> tuple[int, int, int]:
    """The small size, the size of the targets, and the large size."""
    return (20, 40, 70) if tools.smoke else (100, 1000, 4000)


def sized(tools: Tools, *sizes: int) -> list[str]:
    tiny = ["--seeds", "2", "--queries", "4"] if tools.smoke else []
    return ["--size", ",".join(map(str, sizes)), *tiny]


def few(tools: Tools, families: str) -> list[str]:
    """The slow peers take seconds a query at the large size, so only a full run gives them all."""
    return [] if tools.full else ["--family", families]


def slowdowns(results: Results, peer: str) -> dict[str, float]:
    return {key.case: t["ignatius"] / t[peer] for key, t in results.items() if peer in t}


def python_routes(tools: Tools) -> Report:
    small, side, large = sides(tools)
    results = tools.measure("routes", *sized(tools, small, side))
    results |= tools.measure("routes", *sized(tools, large), *few(tools, "digits,terrain,maze"))
    headline = {key.case: times for key, times in select(results, "route", side).items()}
    return Report(
        [comparison(results, ["ignatius", *PYTHON_PEERS], {"Lead": PYTHON_PEERS})],
        [
            Target(
                f"Fastest peer / ours, {name}", lead(headline[name], "ignatius", PYTHON_PEERS), x
            )
            for name, x in ROUTE_TARGETS.items()
        ],
        chart.draw(headline, side),
    )


def python_fields(tools: Tools) -> Report:
    small, side, large = sides(tools)
    results = tools.measure("fields", *sized(tools, small))
    results |= tools.measure("fields", "--size", str(side), "--seeds", "2")
    results |= tools.measure("fields", *sized(tools, large), *few(tools, "digits"))
    targets = []
    for name, bound in {"digits": 22, "terrain": 40}.items():
        ratio = lead(results[Key("field", name, side)], "ignatius", ["scikit-image"])
        targets.append(Target(f"scikit-image / ours, {name}", ratio, bound))
    return Report([comparison(results, ["ignatius", *FIELD_PEERS], FIELD_LEADS)], targets)


def python_rasters(tools: Tools) -> Report:
    results = tools.measure("rasters", "--data", tools.data)
    fields, routes = select(results, "field"), select(results, "route")
    peer = ["scikit-image"]
    return Report(
        [
            "The whole field:",
            comparison(fields, ["ignatius", *FIELD_PEERS], FIELD_LEADS, MILLISECONDS),
            "A route, as the mean of three:",
            comparison(routes, ["ignatius", *peer], {"Lead": peer}, MILLISECONDS),
        ]
    )


def python_movingai(tools: Tools) -> Report:
    sample = ["--queries", "2", "--family", "arena2"] if tools.smoke else ["--queries", "5"]
    results = tools.measure("movingai", "--data", tools.data, *sample)
    solvers = ["ignatius", *PYTHON_PEERS]
    return Report([comparison(results, solvers, {"Lead": PYTHON_PEERS}, MILLISECONDS)])


def rust_routes(tools: Tools) -> Report:
    small, side, large = sides(tools)
    plain, crates = ["buckets", "heap"], ["pathfinding", "grid_pathfinding"]
    results = tools.rust("routes", *sized(tools, small, side))
    everyone = ["ignatius", "reused", *plain, *crates]
    if not tools.full:
        results |= tools.rust("routes", *sized(tools, large), "--solver", ",".join(everyone[:4]))
    results |= tools.rust("routes", *sized(tools, large), *few(tools, "digits,terrain,maze"))
    headline = select(results, "route", side)
    return Report(
        [comparison(results, everyone, {"Lead": plain + crates})],
        [
            worst_of("Ours / bucket queue", slowdowns(headline, "buckets"), 1.1, at_most=True),
            worst_of("Ours / heap", slowdowns(headline, "heap"), 1.2, at_most=True),
        ],
    )


def rust_fields(tools: Tools) -> Report:
    results = tools.rust("fields", *sized(tools, *sides(tools)))
    ratios = slowdowns(select(results, "field", sides(tools)[1]), "heap")
    bounds = {"digits": 6, "dungeon": 6, "terrain": 12}
    return Report(
        [comparison(results, ["ignatius", "reused", "heap"], {"Lead": ["heap"]})],
        [
            *(Target(f"Heap / ours, {name}", 1 / ratios[name], x) for name, x in bounds.items()),
            worst_of("Ours / heap", ratios, 1.2, at_most=True),
        ],
    )


def moves(tools: Tools) -> Report:
    kinds = {
        "hexagons": "Hexagons",
        "blocked": "Blocked moves",
        "geodesic": "Geodesic",
        "slopes": "Slopes",
        "sixteen": "16 moves",
        "slopes-sixteen": "Slopes, 16 moves",
    }
    rows = [
        [key.case, figure(times["flat"] * 1e9 / key.size**2)]
        + [f"{figure(times[kind] / times['flat'])}x" for kind in kinds]
        for key, times in tools.rust("moves", *sized(tools, sides(tools)[1])).items()
    ]
    return Report([table(["Grid", "Flat", *kinds.values()], rows)])


def many_runs(tools: Tools) -> str:
    """Ratios near 1 or 2 need enough runs to outlast a slow spell of the machine."""
    return "1" if tools.smoke else "20"


def short(tools: Tools) -> Report:
    small, large = 128, 256 if tools.smoke else 4096
    results = tools.rust("short", *sized(tools, small, large), "--repeats", many_runs(tools))
    rows = []
    ratios: dict[str, dict[str, float]] = {"near": {}, "spread": {}}
    for task in dict.fromkeys(key.task for key in results):
        base = results[Key(task, "near", small)]["reused"]
        row = [task, figure(base / MICROSECONDS)]
        for place in ratios:
            seconds = results[Key(task, place, large)]["reused"]
            ratios[place][task] = seconds / base
            row += [figure(seconds / MICROSECONDS), f"{figure(seconds / base)}x"]
        rows.append(row)
    head = ["Query", f"{small}", f"{large}, near", "Ratio", f"{large}, spread", "Ratio"]
    return Report(
        [table(head, rows)],
        [
            worst_of(f"{large} a side, {place} / {small} a side", found, 1.5, at_most=True)
            for place, found in ratios.items()
        ],
    )


def movingai(tools: Tools) -> Report:
    results = tools.rust(
        "movingai", "--data", tools.data, "--queries", "2" if tools.smoke else "24"
    )
    published, cutting = select(results, "forbid"), select(results, "allow")
    ratios = {key.case: lead(times, "reused", ["astar"]) for key, times in published.items()}
    solvers, jumps = ["reused", "astar", "pathfinding"], ["grid_pathfinding"]
    return Report(
        [
            "As published, with no cutting of corners:",
            comparison(published, solvers, {"Lead over A\\*": ["astar"]}, MICROSECONDS),
            "The same ends, with corners cut:",
            comparison(cutting, ["reused", *jumps], {"Lead": jumps}, MICROSECONDS),
        ],
        [worst_of("Plain A\\* / ours", ratios, 3)],
    )


def prepared(tools: Tools) -> Report:
    tiny = ["--size", "40", "--queries", "4", "--family", "arena2,digits,terrain,maze"]
    options = tiny if tools.smoke else ["--queries", "100"]
    return Report(*prepared_tables(tools.rust("prepared", "--data", tools.data, *options)))


def games(tools: Tools) -> Report:
    name, edits = ("arena2", "4") if tools.smoke else ("Berlin_0_1024", "100")
    results = tools.rust("games", "--data", tools.data, "--family", name, "--queries", edits)
    rows = []
    for key, times in results.items():
        (base, seconds), *others = times.items()
        for solver, time in others:
            cells = [figure(time / MICROSECONDS), GAME_TITLES[base], figure(seconds / MICROSECONDS)]
            rows.append([key.case, GAME_TITLES[solver], *cells, f"{figure(time / seconds)}x"])
    return Report([table(["Map", "Job", "µs", "Against", "µs", "Share"], rows, 2)])


def flee_maps(tools: Tools) -> Report:
    options = ["--side", "30", "--rounds", "1"] if tools.smoke else []
    return Report([output(tools.python, "flee.py", *options)])


def scaling(tools: Tools) -> Report:
    small, large = (40, 100) if tools.smoke else (1000, 10_000)
    results = tools.rust("scaling", *sized(tools, small, large))
    rows, ratios = [], {}
    for task, case in dict.fromkeys(key[:2] for key in results):
        before, after = (
            results[Key(task, case, n)]["ignatius"] * 1e9 / n**2 for n in (small, large)
        )
        ratio = ratios[f"{case} {task}"] = after / before
        rows.append([f"{case} {task}", figure(before), figure(after), f"{figure(ratio)}x"])
    return Report(
        [table(["Query", f"{small:,}", f"{large:,}", "Ratio"], rows)],
        [worst_of(f"Time a cell, {large:,} / {small:,} a side", ratios, 2, at_most=True)],
    )


def batches(tools: Tools) -> Report:
    results = tools.rust("batches", *sized(tools, sides(tools)[1]), "--repeats", many_runs(tools))
    one = ["one-thread"]
    ratios = {key.case: lead(times, "two-threads", one) for key, times in results.items()}
    return Report(
        [comparison(results, ["two-threads", *one], {"Speed-up": one}, MICROSECONDS)],
        [worst_of("One thread / two", ratios, 1.8)],
    )


def worst(tools: Tools) -> Report:
    results = tools.rust("worst", "--size", str(sides(tools)[1]), "--seeds", "2")
    routes, fields = select(results, "route"), select(results, "field")
    leads = {"Lead over the heap": ["heap"]}
    return Report(
        [
            "Four-move routes on bytes:",
            comparison(routes, ["ignatius", "buckets", "heap"], leads),
            "Eight-move mean fields on f64, from a corner:",
            comparison(fields, ["ignatius", "heap"], leads),
        ],
        [
            worst_of("Ours / heap, routes", slowdowns(routes, "heap"), 1.5, at_most=True),
            worst_of("Ours / heap, fields", slowdowns(fields, "heap"), 1.5, at_most=True),
        ],
    )


def maze(tools: Tools) -> Report:
    options = ["--cases", "10", "--side", "200", "--repeats", "1"] if tools.smoke else []
    baseline = tools.contest_solution
    options += ["--", str(baseline)] if baseline else []
    text = output(sys.executable, "maze.py", "--ignatius", tools.ignatius, *options)
    targets = []
    for threads, bound in {"1 thread": 13, "2 threads": 22}.items() if baseline else ():
        found = re.search(rf"\| ignatius, {threads} \|.*\| ([\d.]+)x \|", text)
        if not found:
            raise SystemExit(f"maze.py printed no speed-up for {threads}")
        targets.append(Target(f"Contest solution / ours, {threads}", float(found[1]), bound))
    return Report([text.strip()], targets)


def raster_files(tools: Tools) -> Report:
    options = ["--runs", "1", "--sides", "100", "200"] if tools.smoke else []
    return Report([output(tools.python, "raster.py", "--ignatius", tools.ignatius, *options)])


def small_calls(tools: Tools) -> Report:
    options = ["--arrays", "5", "--rounds", "1"] if tools.smoke else []
    return Report([output(tools.python, "small_call.py", *options)])


SECTIONS: dict[str, Callable[[Tools], Report]] = {
    "python-routes": python_routes,
    "python-fields": python_fields,
    "python-rasters": python_rasters,
    "python-movingai": python_movingai,
    "small-calls": small_calls,
    "routes": rust_routes,
    "fields": rust_fields,
    "moves": moves,
    "movingai": movingai,
    "prepared": prepared,
    "games": games,
    "flee-maps": flee_maps,
    "short": short,
    "scaling": scaling,
    "batches": batches,
    "worst": worst,
    "maze": maze,
    "raster-files": raster_files,
}
