"""Measurements, and the Markdown made from them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

TITLES = {
    "ignatius": "Ignatius",
    "reused": "Ignatius, reused",
    "prepared": "Prepared",
    "whitebox": "Whitebox",
    "fast_paths": "`fast_paths`",
    "one-thread": "One thread",
    "two-threads": "Two threads",
    "buckets": "Bucket queue",
    "heap": "Heap",
    "astar": "Plain A\\*",
    "pathfinding": "`pathfinding`",
    "grid_pathfinding": "`grid_pathfinding`",
}


class Key(NamedTuple):
    task: str
    case: str
    size: int


# Each solver's seconds a query.
Results = dict[Key, dict[str, float]]


def parse(text: str) -> Results:
    """Read a runner's lines: task, case, size, solver and seconds."""
    results: Results = {}
    for line in text.splitlines():
        task, case, size, solver, seconds = line.split("\t")
        results.setdefault(Key(task, case, int(size)), {})[solver] = float(seconds)
    return results


def select(results: Results, task: str, size: int | None = None) -> Results:
    return {k: times for k, times in results.items() if k.task == task and size in (None, k.size)}


def lead(times: dict[str, float], ours: str, peers: Iterable[str]) -> float:
    """How many times as long as `ours` the fastest of these peers takes."""
    return min(times[peer] for peer in peers if peer in times) / times[ours]


def figure(value: float) -> str:
    """Three significant digits, or all the digits of a larger whole number."""
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def table(head: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """The first `words` columns are aligned left, and the rest right."""
    rule = ["---"] * words + ["--:"] * (len(head) - words)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *rows])


def comparison(
    results: Results,
    solvers: Sequence[str],
    leads: Mapping[str, Sequence[str]],
    unit: float | None = None,
) -> str:
    """A row for each case, in `unit` seconds a query, or else in nanoseconds a cell.

    Each of `leads` is a column that sets the fastest of some peers against the first solver.
    """
    rows = []
    for key, times in results.items():
        scale = 1 / unit if unit else 1e9 / key.size**2
        cells = [figure(times[name] * scale) if name in times else "" for name in solvers]
        ratios = [f"{figure(lead(times, solvers[0], peers))}x" for peers in leads.values()]
        rows.append([key.case, *([] if unit else [f"{key.size:,}"]), *cells, *ratios])
    titles = [TITLES.get(name, name) for name in solvers]
    return table(["Grid", *([] if unit else ["Side"]), *titles, *leads], rows)


@dataclass
class Target:
    """A ratio, and the least or the most that it should be."""

    what: str
    ratio: float
    bound: float
    at_most: bool = False

    def cells(self) -> list[str]:
        met = self.ratio <= self.bound if self.at_most else self.ratio >= self.bound
        goal = f"at {'most' if self.at_most else 'least'} {self.bound:g}x"
        return [self.what, goal, f"{figure(self.ratio)}x", "met" if met else "**missed**"]


def worst_of(what: str, ratios: dict[str, float], bound: float, at_most: bool = False) -> Target:
    """A target that every case must meet, judged by the worst of them."""
    case = (max if at_most else min)(ratios, key=ratios.__getitem__)
    return Target(f"{what} (worst: {case})", ratios[case], bound, at_most)
