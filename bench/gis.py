"""The command's whole process on an analyst's jobs: against GRASS, and against its own field.

    pip install geopandas rasterio; apt install grass-core
    python bench/gis.py --ignatius target/release/ignatius [--cover nlcd2011.tif]

Every answer is checked: fields by GRASS's, the matrix by fields, and sums by NumPy's.
"""

import argparse
import csv
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path

import geopandas
import grass
import numpy as np
import rasterio  # type: ignore[import-untyped]
import shapely
from numpy.typing import NDArray
from raster import CELL, make_terrain, measure

SITES = 50
# Runs the command with some arguments, and gives its least seconds.
Timer = Callable[..., float]


def read(path: Path) -> NDArray[np.float64]:
    with rasterio.open(path) as raster:
        cells: NDArray[np.float64] = raster.read(1, masked=True).astype(float).filled(np.inf)
        return cells


def open_cells(path: Path, count: int) -> NDArray[np.int64]:
    cells = np.argwhere(np.isfinite(read(path)))
    return cells[np.random.default_rng(count).choice(len(cells), count, replace=False)]


def against_grass(time: Timer, folder: Path, weights: Path, runs: int) -> None:
    heights, ours = folder / "heights.tif", folder / "ours.tif"
    with rasterio.open(weights) as raster:
        side, profile = raster.height, raster.profile
        x, y = raster.xy(side // 2, side // 2)
    row, col = np.mgrid[:side, :side]
    hills = 400 * np.sin(col / 61 + np.cos(row / 83)) * np.cos(row / 47) + 9 * np.sin(col * row)
    with rasterio.open(heights, "w", **profile) as out:
        out.write(hills.astype("float32"), 1)
    walk = ["--elevation", heights, "--walk", "naismith"]
    # A module, its inputs, and our flags for the same. r.cost counts in cell widths.
    jobs: list[tuple[str, str, list[object]]] = [
        ("r.cost", "input=weights", ["--cell-size", 1]),
        ("r.cost -k", "input=weights", ["--cell-size", 1, "--moves", 16]),
        ("r.walk", "friction=weights elevation=heights", [*walk]),
        ("r.walk -k", "friction=weights elevation=heights", [*walk, "--moves", 16]),
    ]
    print(f"| {side:,} x {side:,} | GRASS's module, s | Our process, s | Speed-up |")
    print("|---|--:|--:|--:|")
    for module, inputs, flags in jobs:
        command, theirs = (
            f"{module} {inputs} output=total start_coordinates={x},{y}",
            folder / "g.tif",
        )
        [slow] = grass.run(
            {"weights": weights, "heights": heights}, [command], {"total": theirs}, runs
        )
        flags = [*flags, "--planar", "--corners", "allow"]
        fast = time("field", weights, "--from-xy", f"{x},{y}", *flags, "-o", ours)
        np.testing.assert_allclose(read(ours), read(theirs), rtol=1e-9)
        print(f"| `{module}` | {slow:.3f} | {fast:.3f} | {slow / fast:.1f}x |", flush=True)


def layers(time: Timer, folder: Path, weights: Path) -> None:
    sources, costs, nearest = folder / "sources.csv", folder / "costs.tif", folder / "nearest.tif"
    cells = open_cells(weights, 200)
    np.savetxt(sources, cells, fmt="%d", delimiter=",")
    field = ["field", weights, "--sources", sources, "-o", costs]
    alone = time(*field)
    whole = time(*field, "--nearest", nearest, "--direction", folder / "direction.tif")
    np.testing.assert_array_equal(read(nearest)[tuple(cells.T)], np.arange(len(cells)))
    print(f"\n200 sources: {alone:.3f} s; with --nearest and --direction {whole / alone:.2f}x")

    budget = ["field", weights, "--from", "{},{}".format(*cells[0]), "--budget", 200 * CELL]
    small = folder / "small.tif"
    time(*budget, "-o", costs)
    time(*budget, "--float32", "--compress", "-o", small)
    np.testing.assert_array_equal(read(small), read(costs).astype("float32"))
    plain, packed = (path.stat().st_size / 1e3 for path in (costs, small))
    print(
        f"Field under a small budget: {plain:,.0f} kB; with --float32 --compress {packed:,.0f} kB"
    )


def matrix(time: Timer, folder: Path, weights: Path) -> None:
    sites, table, field = folder / "sites.csv", folder / "costs.csv", folder / "field.npy"
    cells = open_cells(weights, SITES)
    np.savetxt(sites, cells, fmt="%d", delimiter=",")
    # Land cover has a palette, and its codes serve as costs here.
    grid = [weights, "--costs", "none"]
    command = ["matrix", *grid, "--sites", sites, "-o", table]
    alone, together = time(*command, "--threads", 1), time(*command)
    with table.open() as file:
        costs = np.reshape([float(row["cost"]) for row in csv.DictReader(file)], (SITES, -1))
    # With a budget of nothing, a field's process only reads and writes.
    overhead = time("field", *grid, "--sources", sites, "--budget", 0, "-o", field)
    fields = 0.0
    for index, (row, col) in enumerate(cells):
        fields += time("field", *grid, "--from", f"{row},{col}", "-o", field, runs=1) - overhead
        np.testing.assert_array_equal(
            costs[index], np.delete(np.load(field)[tuple(cells.T)], index)
        )
    print(
        f"\nMatrix of {SITES} sites on {weights.name}: {together:.2f} s, and {alone:.2f} s on one "
        f"thread; {SITES} fields, less their reading and writing: {fields:.2f} s"
    )


def write_study(folder: Path, side: int) -> None:
    """Land cover and people; at 8,000 a side, 100,000 road segments, 200 rivers, 1,000 clinics."""
    rng, share = np.random.default_rng(side), (side / 8000) ** 2
    with rasterio.open(folder / "weights.tif") as raster:
        ground, profile, (left, bottom, right, top) = raster.read(1), raster.profile, raster.bounds
    classes = np.digitize(ground, np.quantile(ground[::7, ::7], [0.25, 0.5, 0.75])).astype("uint8")
    people = rng.integers(0, 9, ground.shape, "uint8").astype("float32")
    for name, cells in ("cover", classes), ("people", people):
        with rasterio.open(
            folder / f"{name}.tif", "w", **profile | {"dtype": cells.dtype, "nodata": None}
        ) as out:
            out.write(cells, 1)
    (folder / "speeds.csv").write_text("class,speed\n0,5\n1,4\n2,2.5\n3,1.5\n")

    def walks(count: float, steps: int) -> NDArray[np.float64]:
        """Each goes on in steps of 15 cells, and bends a little at each."""
        size = max(round(count * share), 2)
        angles = rng.uniform(0, 7, (size, 1)) + rng.normal(0, 0.3, (size, steps + 1)).cumsum(1)
        ways = 15 * CELL * np.stack([np.cos(angles), np.sin(angles)], -1)
        starts = rng.uniform((left, bottom), (right, top), (size, 1, 2))
        return np.asarray(starts + ways.cumsum(1) - ways[:, :1], np.float64)

    roads = walks(1000, 100)
    layers = {
        "roads.shp": shapely.linestrings(
            np.stack([roads[:, :-1], roads[:, 1:]], 2).reshape(-1, 2, 2)
        ),
        "rivers.shp": shapely.linestrings(walks(200, 100)),
        "clinics.gpkg": shapely.points(roads[:, 0]),
    }
    for name, shapes in layers.items():
        columns = {"speed": rng.choice([20, 50, 80], len(shapes))}
        geopandas.GeoDataFrame(columns, geometry=shapes, crs=profile["crs"]).to_file(folder / name)


def access(ignatius: str, folder: Path, side: int, runs: int) -> None:
    with ProcessPoolExecutor(1) as worker:
        # A child's peak memory starts at its parent's, so the large arrays are made elsewhere.
        worker.submit(write_study, folder, side).result()
    bare = "field cover.tif --costs speeds.csv --speed km/h --sources clinics.gpkg"
    bare += " -o t.tif --nearest n.tif"
    study = (
        f"{bare} --time-unit minutes --burn rivers.shp=wall --burn roads.shp=speed "
        "--contours 30,60,120 --sum people.tif --summary sums.csv"
    )
    with chdir(folder):
        rounds = [
            [measure([ignatius, *line.split()]) for line in (bare, study)] for _ in range(runs)
        ]
    (alone, _), (whole, peak) = map(min, zip(*rounds, strict=True))
    minutes, nearest, people = (read(folder / f"{name}.tif") for name in ("t", "n", "people"))
    sums = np.genfromtxt(folder / "sums.csv", delimiter=",", skip_header=1)
    is_near = minutes <= 60
    expected = np.bincount(nearest[is_near].astype(int), people[is_near], len(sums) // 4)
    np.testing.assert_array_equal(sums[sums[:, 1] == 60, 2], expected)
    print(
        f"\nAccess study at {side:,} a side: {whole:.2f} s and {peak / 1e6:,.0f} MB, "
        f"{whole / alone:.2f}x the bare field with --nearest"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ignatius", default="target/release/ignatius", help="the binary")
    parser.add_argument("--side", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3, help="the fastest run counts")
    parser.add_argument("--cover", type=Path, help="a raster for the matrix, in place of ours")
    parts = ["access", "grass", "layers", "matrix"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()

    def time(*words: object, runs: int = args.runs) -> float:
        return min(measure([args.ignatius, *map(str, words)])[0] for _ in range(runs))

    with tempfile.TemporaryDirectory() as name:
        folder, weights = Path(name), Path(name, "weights.tif")
        with ProcessPoolExecutor(1) as worker:
            worker.submit(make_terrain, weights, args.side).result()
        if "access" in args.only:
            access(str(Path(args.ignatius).resolve()), folder, args.side, args.runs)
        if "grass" in args.only:
            against_grass(time, folder, weights, args.runs)
        if "layers" in args.only:
            layers(time, folder, weights)
        if "matrix" in args.only:
            matrix(time, folder, args.cover or weights)


if __name__ == "__main__":
    main()
