"""Memory and time of `ignatius field` on f32 GeoTIFFs of two sizes, file to file.

    pip install numpy rasterio
    python bench/raster.py --ignatius target/release/ignatius

The largest size needs about 1.3 GB of scratch space. Every cell of every answer is checked.
"""

import argparse
import math
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

CELL = 30.0
NODATA = -9999.0
BAND_ROWS = 256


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


def measure(command: list[str]) -> tuple[float, int]:
    """Run a command, and return its seconds and its peak resident bytes."""
    start = time.perf_counter()
    with subprocess.Popen(command) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ignatius", default="target/release/ignatius", help="the binary")
    parser.add_argument("--sides", type=int, nargs="+", default=[3000, 10000])
    parser.add_argument("--runs", type=int, default=3, help="the fastest run counts")
    args = parser.parse_args()

    print("| Grid | Seconds | ns a cell | Against the first | Peak MB | Bytes a cell |")
    print("|---|--:|--:|--:|--:|--:|")
    first = None
    # A child's peak memory starts from its parent's, so the arrays live in another process.
    worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with worker, tempfile.TemporaryDirectory() as folder:
        weights, field = Path(folder, "weights.tif"), Path(folder, "field.tif")
        for side in args.sides:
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
            print(
                f"| {side:,} x {side:,} | {seconds:.2f} | {pace:.1f} | {pace / first:.2f}x "
                f"| {peak / 1e6:.0f} | {peak / side**2:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
