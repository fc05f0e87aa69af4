"""Writes the files of this folder: an island that does not exist. It needs NumPy and rasterio."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import rasterio  # type: ignore[import-untyped]
from numpy.typing import NDArray

HERE = Path(__file__).parent
ROWS, COLS = 150, 200
NODATA = -9999
rng = np.random.default_rng(26)
row, col = np.mgrid[:ROWS, :COLS]


def waves(longest: float) -> NDArray[np.float64]:
    """Rolling noise from about -1 to 1, whose features are at most `longest` cells across."""
    total = np.zeros((ROWS, COLS))
    for size in np.geomspace(1, 0.1, 40):
        angle, phase = rng.uniform(0, 2 * np.pi, 2)
        along = row * np.sin(angle) + col * np.cos(angle)
        total += size * np.sin(2 * np.pi * along / (size * longest) + phase)
    return total / 5


def save(name: str, cells: NDArray[Any], dtype: str, nodata: int, **place: object) -> None:
    shape = {"height": ROWS, "width": COLS, "count": 1, "dtype": dtype, "nodata": nodata}
    with rasterio.open(HERE / name, "w", compress="deflate", predictor=2, **shape, **place) as out:
        out.write(np.where(land, cells, nodata).astype(dtype), 1)


dome = 1 - ((row - ROWS / 2) / 66) ** 2 - ((col - COLS / 2) / 90) ** 2
heights = 520 * dome + 260 * waves(90)
land = heights > 0
utm = {"crs": "EPSG:32627", "transform": rasterio.Affine(100, 0, 490_000, 0, -100, 4_990_000)}
save("heights.tif", heights, "int16", NODATA, **utm)

# What a metre costs: 1 on grass, 3 in scrub, 8 in forest and 20 on rock.
cover = np.select([heights > 600, (growth := waves(60)) > 0.25, growth > -0.2], [20, 8, 3], 1)
save("cost.tif", cover, "uint8", 0, **utm)

patches = np.zeros((ROWS, COLS))
centres = [(62, 36), (36, 84), (44, 142), (92, 158), (112, 108), (104, 56)]
for patch, (y, x) in enumerate(centres, 101):
    patches[np.hypot(row - y, col - x) + 4 * waves(50) < 8] = patch
save("patches.tif", patches, "uint8", 0, **utm)

# A larger land of the same shape, in degrees, with the minutes that a metre takes.
degrees = rasterio.Affine(0.02, 0, -32, 0, -0.02, 56.5)
save("friction.tif", cover * 0.002, "float32", NODATA, crs="EPSG:4326", transform=degrees)
clinics = np.argwhere(land)[rng.choice(land.sum(), 200, replace=False)]
lines = [
    f"{5001 + index},{-32 + 0.02 * (x + 0.5):.2f},{56.5 - 0.02 * (y + 0.5):.2f}\n"
    for index, (y, x) in enumerate(clinics)
]
(HERE / "clinics.csv").write_text("".join(["clinic,longitude,latitude\n", *lines]))

for name, (west, south) in {"west": (-21.095, 44.985), "east": (-20.925, 44.975)}.items():
    corners = [(0, 0), (0.012, 0.002), (0.014, 0.012), (0.003, 0.014), (0, 0)]
    ring = [[round(west + x, 3), round(south + y, 3)] for x, y in corners]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    feature = {"type": "Feature", "properties": {"name": name}, "geometry": geometry}
    (HERE / f"{name}.geojson").write_text(json.dumps(feature) + "\n")
