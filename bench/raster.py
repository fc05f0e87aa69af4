"""Memory and time of `ignatius field` on f32 GeoTIFFs of two sizes, file to file.

    pip install numpy rasterio
    python bench/raster.py --ignatius target/release/ignatius

The largest size needs about 1.3 GB of scratch space. Every cell of every answer is checked.

With --against OLDER, it runs both binaries by turns on several jobs at 8,000 a side, which takes
3 GB of scratch space. Their rasters must be equal, and the first job's costs are checked as above.
"""

import argparse
import math
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

CELL = 30.0
NODATA = -9999.0
BAND_ROWS = 256

# For --against: each job's input, its flags, and its outputs beside the costs.
JOBS: dict[str, tuple[str, list[str], list[str]]] = {
    "plain": ("tiles.tif", [], []),
    "compressed": ("deflate.tif", ["--float32", "--compress"], []),
    "traced": ("tiles.tif", [], ["nearest", "direction"]),
    "strips": ("strips.tif", [], []),
    "deflate-strips": ("deflate-strips.tif", ["--float32", "--compress"], []),
    "npy": ("weights.npy", ["--moves", "8", "--charge", "mean"], []),
}


def make_terrain(path: Path, side: int) -> None:
    """Write rolling weights with noise and small lakes, tiled and compressed as a GIS would."""
    import numpy as np
    import rasterio  # type: ignore[import-untyped]

    rng = np.random.default_rng(side)
    x = np.arange(side)[None, :]
    with rasterio.open(
        path,
        "w",
        width=side,
        height=side,
        count=1,
        dtype="float32",
        nodata=NODATA,
        crs="EPSG:32612",
        transform=rasterio.Affine(CELL, 0, 300_000, 0, -CELL, 4_200_000),
        tiled=True,
        compress="deflate",
        zlevel=1,
    ) as out:
        for top in range(0, side, BAND_ROWS):
            y = np.arange(top, min(top + BAND_ROWS, side))[:, None]
            hills = np.sin(x / 41 + np.cos(y / 97)) * np.cos(y / 53 + np.sin(x / 131))
            weights = 6 + 5 * hills + rng.random(hills.shape)
            far = np.hypot(x - side // 2, y - side // 2) > 40
            weights[(hills > 0.97) & far] = NODATA
            out.write(weights.astype("float32"), 1, window=((top, top + len(y)), (0, side)))


def check_field(weights_path: Path, field_path: Path, side: int) -> None:
    """Check Bellman's equation at every cell, which with positive weights has one solution."""
    import numpy as np
    import rasterio

    with rasterio.open(weights_path) as weights_file, rasterio.open(field_path) as field_file:
        for top in range(0, side, BAND_ROWS):
            bottom = min(top + BAND_ROWS, side)
            window = ((max(top - 1, 0), min(bottom + 1, side)), (0, side))
            border = ((int(top == 0), int(bottom == side)), (1, 1))
            weights, costs = (
                np.pad(
                    file.read(1, window=window, masked=True).astype(float).filled(np.inf),
                    border,
                    constant_values=np.inf,
                )
                for file in (weights_file, field_file)
            )
            best = np.full((bottom - top, side), np.inf)
            for down, right in [(d, r) for d in range(3) for r in range(3) if (d, r) != (1, 1)]:
                beside = np.s_[down : down + bottom - top, right : right + side]
                length = CELL * math.hypot(down - 1, right - 1)
                step = length * (weights[beside] + weights[1:-1, 1:-1]) / 2
                best = np.minimum(best, costs[beside] + step)
            if top <= side // 2 < bottom:
                best[side // 2 - top, side // 2] = 0
            if not np.allclose(costs[1:-1, 1:-1], best, rtol=1e-12, atol=0):
                raise ValueError(f"wrong costs in rows {top} to {bottom - 1} of side {side}")


def copy_terrain(terrain: Path, copy: Path) -> None:
    """Write the same weights in the layout that the copy's name says."""
    import numpy as np
    import rasterio
    import rasterio.shutil  # type: ignore[import-untyped]

    if copy.suffix == ".npy":
        with rasterio.open(terrain) as file:
            np.save(copy, file.read(1))
    else:
        packing = {"compress": "deflate", "zlevel": 1} if "deflate" in copy.name else {}
        rasterio.shutil.copy(terrain, copy, tiled="tiles" in copy.name, **packing)


def open_cells(terrain: Path, count: int) -> list[str]:
    """Pick cells that are in no lake, as ROW,COL."""
    import numpy as np
    import rasterio

    with rasterio.open(terrain) as file:
        weights = file.read(1)
    cells = np.random.default_rng(0).integers(len(weights), size=(4 * count, 2))
    return [f"{row},{col}" for row, col in cells if weights[row, col] != NODATA][:count]


def check_same(older: Path, newer: Path) -> None:
    import numpy as np
    import rasterio

    def read(path: Path) -> np.ndarray:
        if path.suffix == ".npy":
            return np.asarray(np.load(path))
        with rasterio.open(path) as file:
            return np.asarray(file.read(1))

    if not np.array_equal(read(older), read(newer)):
        raise ValueError(f"{newer.name} differs from {older.name}")


def measure(command: list[str]) -> tuple[float, int]:
    """Run a command, and return its seconds and its peak resident bytes."""
    start = time.perf_counter()
    with subprocess.Popen(command) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def by_size(args: argparse.Namespace, worker: ProcessPoolExecutor, folder: Path) -> Iterator[str]:
    """The lines of a table of one binary on each size."""
    yield "| Grid | Seconds | ns a cell | Against the first | Peak MB | Bytes a cell |"
    yield "|---|--:|--:|--:|--:|--:|"
    first = None
    weights, field = folder / "weights.tif", folder / "field.tif"
    for side in args.sides or [3000, 10000]:
        worker.submit(make_terrain, weights, side).result()
        centre = f"{side // 2},{side // 2}"
        command = [args.ignatius, "field", str(weights), "--from", centre, "-o", str(field)]
        runs = []
        for _ in range(args.runs):
            field.unlink(missing_ok=True)
            runs.append(measure(command))
            worker.submit(check_field, weights, field, side).result()
        seconds, peak = min(run[0] for run in runs), max(run[1] for run in runs)
        pace = seconds * 1e9 / side**2
        first = first or pace
        yield (
            f"| {side:,} x {side:,} | {seconds:.2f} | {pace:.1f} | {pace / first:.2f}x "
            f"| {peak / 1e6:.0f} | {peak / side**2:.1f} |"
        )


def by_turns(commands: list[list[str]], outputs: list[dict[str, Path]], runs: int) -> str:
    """The older and the newer command's best seconds and highest peaks, as cells of a table."""
    results: list[list[tuple[float, int]]] = [[], []]
    for _ in range(runs):
        for command, files, taken in zip(commands, outputs, results, strict=True):
            for path in files.values():
                path.unlink(missing_ok=True)
            taken.append(measure([*command, *(f"--{flag}={path}" for flag, path in files.items())]))
    older, newer = (min(seconds for seconds, _ in taken) for taken in results)
    peaks = " | ".join(f"{max(peak for _, peak in taken) / 1e6:.0f}" for taken in results)
    return f"{older:.2f} | {newer:.2f} | {older / newer:.2f}x | {peaks}"


def against(args: argparse.Namespace, worker: ProcessPoolExecutor, folder: Path) -> Iterator[str]:
    """The lines of a table of two binaries on each job."""
    yield "| Side | Job | Older, s | Newer, s | Gain | Older, peak MB | Newer, peak MB |"
    yield "|--:|---|--:|--:|--:|--:|--:|"
    terrain = folder / "deflate.tif"
    for side in args.sides or [8000]:
        worker.submit(make_terrain, terrain, side).result()
        for job in args.jobs:
            name, flags, layers = JOBS[job]
            weights = folder / name
            if weights != terrain:
                worker.submit(copy_terrain, terrain, weights).result()
            centre = f"{side // 2},{side // 2}"
            sources = worker.submit(open_cells, terrain, 8).result() if layers else [centre]
            # Versions differ in their default rule for corners.
            line = ["field", str(weights), "--corners=allow", *flags]
            line += [f"--from={cell}" for cell in sources]
            older, newer = (
                {flag: folder / f"{age}-{flag}{weights.suffix}" for flag in ["output", *layers]}
                for age in ["older", "newer"]
            )
            commands = [[args.against, *line], [args.ignatius, *line]]
            figures = by_turns(commands, [older, newer], args.runs)
            if job == "plain":
                worker.submit(check_field, terrain, newer["output"], side).result()
            for flag in older:
                worker.submit(check_same, older[flag], newer[flag]).result()
            for path in {weights, *older.values(), *newer.values()} - {terrain}:
                path.unlink()
            yield f"| {side:,} | {job} | {figures} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ignatius", default="target/release/ignatius", help="the binary")
    parser.add_argument("--against", metavar="OLDER", help="a binary to compare it with")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS), help="of --against")
    parser.add_argument("--sides", type=int, nargs="+")
    parser.add_argument("--runs", type=int, default=3, help="the fastest run counts")
    args = parser.parse_args()

    # A child's peak memory starts from its parent's, so the arrays live in another process.
    worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with worker, tempfile.TemporaryDirectory() as folder:
        for line in (against if args.against else by_size)(args, worker, Path(folder)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
