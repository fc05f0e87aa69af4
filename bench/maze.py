"""Measure `ignatius solve` against any other solver of HDU 1026.

    python3 bench/maze.py --ignatius target/release/ignatius -- ./other-solver

Each run is a whole process that reads a file on standard input and writes to a file. The
programs take turns, and the best time of each counts. `ignatius check` judges every output of
the dungeons, and with a baseline the two programs' totals are compared as well.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20


@dataclass
class Run:
    seconds: float
    peak_bytes: int


def run(command: list[str], mazes: Path, answers: Path) -> Run:
    answers.unlink(missing_ok=True)
    with mazes.open("rb") as stdin, answers.open("wb") as stdout:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{command[0]} exited with {process.returncode}")
    # A child's peak is at least its parent's size at the fork, so this is an upper bound.
    return Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def generate(ignatius: str, path: Path, side: int, cases: int) -> None:
    size = ["--rows", str(side), "--cols", str(side), "--cases", str(cases)]
    run([ignatius, "generate", "dungeon", *size, "--seed", "1"], Path(os.devnull), path)


def checked_totals(ignatius: str, mazes: Path, answers: Path) -> list[bytes]:
    """Replay the answers, and give each case's seconds, or nothing where it has no route."""
    check = subprocess.run(
        [ignatius, "check", mazes, answers], capture_output=True, text=True, check=False
    )
    if check.returncode != 0:
        sys.exit(check.stderr)
    with answers.open("rb") as lines:
        return [
            line.split()[2] if line.startswith(b"It") else b""
            for line in lines
            if line.startswith((b"It", b"God"))
        ]


def many_mazes(args: argparse.Namespace, mazes: Path, answers: Path) -> None:
    generate(args.ignatius, mazes, 100, args.cases)
    solvers = {"baseline": args.baseline} if args.baseline else {}
    solvers["ignatius, 1 thread"] = [args.ignatius, "solve", "--threads", "1"]
    solvers["ignatius, 2 threads"] = [args.ignatius, "solve", "--threads", "2"]
    runs: dict[str, list[Run]] = {name: [] for name in solvers}
    expected = None
    for _ in range(args.repeats):
        for name, command in solvers.items():
            runs[name].append(run(command, mazes, answers))
            totals = checked_totals(args.ignatius, mazes, answers)
            expected = expected or totals
            if totals != expected:
                sys.exit(f"{name} disagrees with the first solver")

    print(f"{args.cases:,} dungeons of 100 x 100, best of {args.repeats}:\n")
    print("| Solver | Time, ms | A case, µs | Speed-up | Peak memory, MiB at most |")
    print("|---|--:|--:|--:|--:|")
    best = {name: min(each.seconds for each in runs[name]) for name in runs}
    for name, seconds in best.items():
        ratio = f"{best['baseline'] / seconds:.1f}x" if args.baseline else ""
        peak = max(each.peak_bytes for each in runs[name]) / MIB
        times = f"{seconds * 1e3:.0f} | {seconds * 1e6 / args.cases:.1f}"
        print(f"| {name} | {times} | {ratio} | {peak:.1f} |")


def one_large_maze(args: argparse.Namespace, mazes: Path, answers: Path) -> None:
    generate(args.ignatius, mazes, args.side, 1)
    print(f"\nOne dungeon of {args.side:,} x {args.side:,}:\n")
    print("| Method | Route, seconds | Time, s | Peak memory, MiB | Bytes a cell |")
    print("|---|--:|--:|--:|--:|")
    expected = None
    # Contest solutions stop at 100 x 100, so the textbook search gives the second opinion.
    for method in ("auto", "bfs"):
        result = run([args.ignatius, "solve", "--method", method], mazes, answers)
        answer = answers.read_bytes()
        expected = expected or answer
        if answer != expected or not answer.startswith(b"It takes"):
            sys.exit("the methods disagree, or the dungeon has no route")
        total = int(answer.split(maxsplit=3)[2])
        memory = f"{result.peak_bytes / MIB:.0f} | {result.peak_bytes / args.side**2:.2f}"
        print(f"| {method} | {total:,} | {result.seconds:.2f} | {memory} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    default = os.environ.get("IGNATIUS", "target/release/ignatius")
    parser.add_argument("--ignatius", default=default, help="the binary to measure")
    parser.add_argument("--cases", type=int, default=2000, help="how many dungeons")
    parser.add_argument("--side", type=int, default=10_000, help="the large maze; 0 skips it")
    parser.add_argument("--repeats", type=int, default=15, help="runs of each solver")
    parser.add_argument("baseline", nargs="*", help="another solver's command")
    args = parser.parse_args()
    if min(args.cases, args.repeats) < 1:
        parser.error("--cases and --repeats must be at least 1")
    for program in [args.ignatius, *args.baseline[:1]]:
        if shutil.which(program) is None:
            parser.error(f"cannot find the program {program}")
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "mazes.txt"), Path(scratch, "answers.txt")
        many_mazes(args, *files)
        if args.side:
            one_large_maze(args, *files)


if __name__ == "__main__":
    main()
