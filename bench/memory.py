"""`ignatius field --memory` against the same field in memory, file to file.

    pip install numpy rasterio
    python bench/memory.py --ignatius target/release/ignatius [--huge 46400]

The default needs 6 GB of memory and 12 GB of disk. The two outputs must have the same bits. --huge
runs a grid of bytes that is too large to hold, and checks Bellman's equation at every cell.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from raster import make_terrain

BAND_ROWS = 256


def make_cover(path: Path, side: int) -> None:
    """Write patches of weights from 1 to 9, with lakes of nodata away from the centre."""
    import numpy as np
    import rasterio  # type: ignore[import-untyped]

    patches = np.random.default_rng(side).integers(0, 10, (side // 16 + 1,) * 2, dtype="uint8")
    patches[side // 32] = 1
    shape = {"width": side, "height": side, "count": 1, "dtype": "uint8", "nodata": 0}
    place = {"crs": "EPSG:32612", "transform": rasterio.Affine(1, 0, 300_000, 0, -1, 4_200_000)}
    with rasterio.open(path, "w", **shape, **place, tiled=True, compress="deflate") as out:
        for top in range(0, side, BAND_ROWS):
            rows = np.arange(top, min(top + BAND_ROWS, side))
            cells = patches[rows // 16].repeat(16, axis=1)[:, :side]
            out.write(cells, 1, window=((top, top + len(rows)), (0, side)))


def check_cover(weights_path: Path, field_path: Path, side: int) -> None:
    """Four moves that pay the cell entered. The totals are small enough for 32-bit floats."""
    import numpy as np
    import rasterio

    with rasterio.open(weights_path) as weights_file, rasterio.open(field_path) as field_file:
        for top in range(0, side, BAND_ROWS):
            bottom = min(top + BAND_ROWS, side)
            weights = weights_file.read(1, window=((top, bottom), (0, side)))
            costs = field_file.read(1, window=((max(top - 1, 0), min(bottom + 1, side)), (0, side)))
            costs[costs < 0] = np.inf
            border = ((int(top == 0), int(bottom == side)), (1, 1))
            costs = np.pad(costs, border, constant_values=np.inf)
            best = np.minimum(costs[:-2, 1:-1], costs[2:, 1:-1])
            best = np.minimum(best, np.minimum(costs[1:-1, :-2], costs[1:-1, 2:])) + weights
            best[weights == 0] = np.inf
            if top <= side // 2 < bottom:
                best[side // 2 - top, side // 2] = 0
            if not np.array_equal(costs[1:-1, 1:-1], best):
                raise ValueError(f"wrong costs in rows {top} to {bottom - 1}")


def check_equal(one: Path, other: Path, side: int) -> None:
    import numpy as np
    import rasterio

    with rasterio.open(one) as first, rasterio.open(other) as second:
        for top in range(0, side, BAND_ROWS):
            window = ((top, min(top + BAND_ROWS, side)), (0, side))
            if not np.array_equal(first.read(1, window=window), second.read(1, window=window)):
                raise ValueError(f"the fields differ below row {top}")


def report(name: str, side: int, command: list[object]) -> None:
    """Run a command, and print its row of the table."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command]) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {name}")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 2**20
    figures = f"{wall:.1f} | {cpu:.1f} | {cpu * 1e9 / side**2:.1f} | {peak:,.0f}"
    print(f"| {side:,} x {side:,} | {name} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ignatius", default="target/release/ignatius", help="the binary")
    parser.add_argument("--side", type=int, default=20_000, help="of the f32 grid; 0 for none")
    parser.add_argument("--huge", type=int, default=0, help="the side of the grid of bytes")
    parser.add_argument("--memory", default="512M")
    args = parser.parse_args()

    print("| Grid | Run | Seconds | CPU seconds | CPU ns a cell | Peak MiB |")
    print("|---|---|--:|--:|--:|--:|")
    limit, name = ["--memory", args.memory], f"`--memory {args.memory}`"
    # A child's peak memory starts from its parent's, so the arrays live in another process.
    worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with worker, tempfile.TemporaryDirectory() as folder:
        weights, whole, parts = (Path(folder, f"{it}.tif") for it in ("weights", "whole", "parts"))

        def field(side: int) -> list[object]:
            return [args.ignatius, "field", weights, "--from", f"{side // 2},{side // 2}"]

        if side := args.side:
            worker.submit(make_terrain, weights, side).result()
            report("in memory", side, [*field(side), "-o", whole])
            report(name, side, [*field(side), *limit, "-o", parts])
            worker.submit(check_equal, whole, parts, side).result()
            whole.unlink()
        if side := args.huge:
            worker.submit(make_cover, weights, side).result()
            flags = ["--moves", 4, "--charge", "enter", "--float32", "--compress"]
            report(name, side, [*field(side), *limit, *flags, "-o", parts])
            worker.submit(check_cover, weights, parts, side).result()


if __name__ == "__main__":
    main()
