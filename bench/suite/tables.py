"""Measurements, and the Markdown made from them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

TITLES = {"ignatius": "Ignatius", "two-threads": "On two threads", "whitebox": "Whitebox"}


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


def span(ratios: Sequence[float]) -> str:
    """The least and the greatest of some ratios, to two significant digits or in whole numbers."""
    ends = (f"{r:.2g}x" if r < 10 else f"{r:,.0f}x" for r in (min(ratios), max(ratios)))
    return " to ".join(dict.fromkeys(ends))


def comparison(
    results: Results, solvers: Sequence[str], leads: Mapping[str, Sequence[str]], unit: float
) -> str:
    """A row for each case, in `unit` seconds a query.

    Each of `leads` is a column that sets the fastest of some peers against the first solver.
    """
    rows = []
    for key, times in results.items():
        cells = [figure(times[name] / unit) if name in times else "" for name in solvers]
        ratios = [f"{figure(lead(times, solvers[0], peers))}x" for peers in leads.values()]
        rows.append([key.case, *cells, *ratios])
    return table(["Grid", *(TITLES.get(name, name) for name in solvers), *leads], rows)


class Lead(NamedTuple):
    """How many times as long as Ignatius a peer takes for a job, on each of some grids."""

    job: str
    peer: str
    ratios: Sequence[float]


@dataclass
class Report:
    """A section's own tables, and its rows in the table of leads."""

    blocks: list[str]
    leads: list[Lead] = field(default_factory=list)
    chart: str | None = None
