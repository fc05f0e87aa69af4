"""The tables and targets of prepared maps."""

from statistics import geometric_mean

from .tables import Results, Target, figure, lead, select, table, worst_of

NOISE = "random512-25-0"


def gains(results: Results) -> dict[str, float]:
    return {key.case: lead(times, "prepared", ["reused"]) for key, times in results.items()}


def in_full(results: Results) -> str:
    head = ["Route", "Cost alone", "Unprepared", "Gain", "Preparing, s", "Bytes a cell"]
    rows = []
    for key, times in results.items():
        saved = times["reused"] - times["prepared"]
        rows.append(
            [
                key.case,
                *(figure(times[name] * 1e6) for name in ("prepared", "cost", "reused")),
                f"{figure(lead(times, 'prepared', ['reused']))}x",
                figure(times["preparing"]),
                f"{times['bytes']:.0f} ({times['peak-bytes']:.0f})",
                f"{times['preparing'] / saved:,.0f}" if saved > 0 else "never",
            ]
        )
    return table(["Grid", *head, "Pays after"], rows)


def beside_peer(results: Results) -> str:
    rows = [
        [
            key.case,
            *(figure(times[name] * 1e6) for name in ("prepared", "fast_paths")),
            *(figure(times[name]) for name in ("preparing", "fast_paths-preparing")),
        ]
        for key, times in results.items()
    ]
    return table(["Grid", "Our route", "Its route", "Our preparing, s", "Its preparing, s"], rows)


def prepared_tables(results: Results) -> tuple[list[str], list[Target]]:
    published, four, eight = (select(results, task) for task in ("forbid", "pairs4", "pairs8"))
    variants = [gains(select(results, task)) for task in ("four", "allow", "edited")]
    blocks = [
        "Moving AI scenarios, as published:",
        in_full(published),
        "The gains on the same maps under other rules, and after 100 cells have turned from open to"
        " wall or back, with no refresh:",
        table(
            ["Grid", "Four moves", "Corners cut", "Edited"],
            ([case, *(f"{figure(gain[case])}x" for gain in variants)] for case in variants[0]),
        ),
        "Random pairs with four moves, at 1,000 a side:",
        in_full(four),
        "With eight moves, which pay the mean and cut corners:",
        in_full(eight),
        "Beside `fast_paths`, with four moves at 256 a side, and on arena2 as published:",
        beside_peer(select(results, "peer")),
    ]
    labelled = {case: gain for case, gain in gains(published).items() if case != NOISE}
    others = {
        f"{case}, {rule}": gain
        for rule, cases in zip(("four moves", "corners cut"), variants, strict=False)
        for case, gain in cases.items()
        if case != NOISE
    }
    weighted = {
        f"{case}, {moves} moves": gain
        for moves, cases in (("four", four), ("eight", eight))
        for case, gain in gains(cases).items()
    }
    others |= {case: weighted.pop(case) for case in [*weighted] if case.startswith("maze")}
    noise = [gain for case, gain in gains(published).items() if case == NOISE]
    return blocks, [
        worst_of("Unprepared / prepared, walls only", labelled, 50),
        *(Target(f"The same on {NOISE}", gain, 3) for gain in noise),
        worst_of("The same under other rules", others, 20),
        worst_of("The same on weights", weighted, 5),
        Target("The same after edits, geometric mean", geometric_mean(variants[2].values()), 3),
    ]
