"""Time two commits on every row of the Rust benchmark, and fail if the newer is slower on any.

Each commit's own benchmark is built, and checks its own answers. The two run by turns, a section
at a time, and each row keeps its best time. Its noise is how far the second best is behind.
"""

import argparse
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from suite.tables import Key, parse, table
from suite.tools import BENCH, ROOT, output

OURS = "ignatius,reused,prepared,cost,one-thread,two-threads"
SECTIONS = {
    "routes": ["--solver", OURS],
    "fields": ["--solver", OURS],
    "worst": ["--solver", OURS],
    "moves": [],
    "short": [],
    "scaling": [],
    "batches": [],
    "movingai": ["--solver", OURS],
    "prepared": ["--solver", OURS],
    "games": [],
}
NEED_DATA = {"movingai", "prepared", "games"}
LEAST_NOISE = 0.05
"""Two builds of the same code differ by this share, from where the linker puts it."""

Times = dict[tuple[Key, str], list[float]]
"""For each row and solver, its time in each pass."""


def built(revision: str) -> Path:
    """The benchmark of a commit, which is kept for the next time."""
    commit = output("git", "rev-parse", "--verify", f"{revision}^{{commit}}").strip()
    target = BENCH / "target"
    binary = target / "commits" / commit
    if not binary.exists():
        with tempfile.TemporaryDirectory() as folder:
            archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            subprocess.run(["tar", "-xm", "-C", folder], input=archive, check=True)
            place = ["--manifest-path", f"{folder}/bench/Cargo.toml", "--target-dir", str(target)]
            output("cargo", "build", "--quiet", "--release", *place)
        binary.parent.mkdir(exist_ok=True)
        shutil.copy(target / "release" / "ignatius-bench", binary)
    return binary


def noise(times: list[float]) -> float:
    best, second = sorted(times)[:2]
    return second / best - 1


def compared(binaries: list[Path], section: str, passes: int, filters: list[str]) -> list[Times]:
    found: list[Times] = [defaultdict(list), defaultdict(list)]
    for number in range(passes):
        for side in (0, 1) if number % 2 == 0 else (1, 0):
            command = [section, "--tsv", *SECTIONS[section], *filters]
            for key, solvers in parse(output(binaries[side], *command)).items():
                for solver, seconds in solvers.items():
                    found[side][key, solver].append(seconds)
    return found


def arguments() -> tuple[argparse.Namespace, list[str]]:
    more = "Other options, such as --size and --family, go to the benchmark itself."
    parser = argparse.ArgumentParser(description=__doc__, epilog=more, allow_abbrev=False)
    parser.add_argument("old", help="a commit, tag or branch")
    parser.add_argument("new", nargs="?", default="HEAD")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=[*SECTIONS])
    parser.add_argument("--passes", type=int, default=3)
    args, filters = parser.parse_known_args()
    if args.passes < 2:
        parser.error("--passes must be at least 2, to see the noise")
    return args, filters


def main() -> int:
    args, filters = arguments()
    binaries, slower = [built(args.old), built(args.new)], 0
    for section in args.sections:
        if section in NEED_DATA and "IGNATIUS_DATA" not in os.environ:
            print(f"## {section}\n\nSkipped: it needs IGNATIUS_DATA.\n")
            continue
        old, new = compared(binaries, section, args.passes, filters)
        rows, ratios = [], []
        for key, solver in (row for row in old if row in new and min(old[row]) > 0):
            before, after = old[key, solver], new[key, solver]
            ratios.append(min(after) / min(before))
            margin = LEAST_NOISE + max(noise(before), noise(after))
            is_slower = ratios[-1] > 1 + margin
            slower += is_slower
            figures = f"{ratios[-1]:.2f}", f"{margin:.0%}", "slower" if is_slower else ""
            rows.append([" ".join(map(str, key)), solver, *figures])
        print(f"## {section}\n\n{table(['Row', 'Of', 'New / old', 'Noise', ''], rows, 2)}")
        mean = math.prod(ratios) ** (1 / len(ratios)) if ratios else math.nan
        print(f"\nGeometric mean: {mean:.3f}\n", flush=True)
    print(f"{slower} rows are slower by more than the noise.")
    return 1 if slower else 0


if __name__ == "__main__":
    sys.exit(main())
