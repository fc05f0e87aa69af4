"""What the performance page shows of prepared maps."""

from .tables import Lead, Report, Results, figure, lead, select, table

# Random noise has too many corners for labels, so it has a row of its own.
NOISE = "random512-25-0"


def gains(results: Results) -> list[float]:
    return [lead(t, "prepared", ["reused"]) for key, t in results.items() if key.case != NOISE]


def row(name: str, times: dict[str, float]) -> list[str]:
    saved = times["reused"] - times["prepared"]
    return [
        name,
        figure(times["prepared"] * 1e6),
        f"{figure(lead(times, 'prepared', ['reused']))}x",
        figure(times["preparing"]),
        f"{times['bytes']:.0f} ({times['peak-bytes']:.0f})",
        f"{times['preparing'] / saved:,.0f}" if saved > 0 else "never",
    ]


def prepared_report(results: Results) -> Report:
    suffixes = {"forbid": "", "pairs4": ", 4 moves", "pairs8": ", 8 moves"}
    rows = [
        row(key.case + suffix, times)
        for task, suffix in suffixes.items()
        for key, times in select(results, task).items()
    ]
    head = ["Grid", "Route, µs", "Gain", "Preparing, s", "Bytes a cell", "Pays after"]
    job, unprepared = "A route on those maps, but for the noise, once prepared", "unprepared"
    peer = [lead(times, "prepared", ["fast_paths"]) for times in select(results, "peer").values()]
    return Report(
        [table(head, rows)],
        [
            Lead(job, unprepared, gains(select(results, "forbid"))),
            Lead("The same with four moves", unprepared, gains(select(results, "four"))),
            Lead("The same after 100 edits", unprepared, gains(select(results, "edited"))),
            Lead("A route on a small prepared map", "`fast_paths`", peer),
        ],
    )
