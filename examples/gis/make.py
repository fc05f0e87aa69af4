"""Writes the files of this folder: an island that does not exist.

It needs GeoPandas and rasterio.
"""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import geopandas
import numpy as np
import rasterio  # type: ignore[import-untyped]
import shapely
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

# Land cover, and the speed of walking on each class.
classes = np.select([cover == 1, cover == 3, cover == 8], [30, 20, 10], 60)
save("cover.tif", classes, "uint8", 0, **utm)
speeds = "class,speed_kmh,name\n10,2,forest\n20,3,scrub\n30,4.5,grass\n60,1,rock\n"
(HERE / "speeds.csv").write_text(speeds)


def xy(y: float, x: float) -> tuple[int, int]:
    """The map coordinates of a row and a column."""
    return round(490_050 + 100 * x), round(4_989_950 - 100 * y)


def winding(*corners: tuple[float, float]) -> Any:
    """A line by way of some rows and columns, which wanders a little between them."""
    line = shapely.segmentize(shapely.LineString([xy(*corner) for corner in corners]), 450)
    points = shapely.get_coordinates(line)
    points[1:-1] += rng.normal(0, 55, points[1:-1].shape).round()
    return shapely.LineString(points.round())


def layer(shapes: list[Any], **columns: list[Any]) -> Any:
    return geopandas.GeoDataFrame(columns, geometry=shapes, crs=utm["crs"])


def points(places: dict[str, tuple[int, int]]) -> Any:
    return layer([shapely.Point(xy(*at)) for at in places.values()], name=[*places])


towns = {"Westby": (78, 34), "Norhaven": (32, 104), "Eastwick": (74, 166), "Sundal": (118, 96)}
ring_road, bends = [*towns.values(), towns["Westby"]], [(46, 58), (42, 144), (104, 140), (104, 58)]
ways = zip(ring_road, bends, ring_road[1:], strict=False)
roads = layer([winding(*way) for way in ways], speed=[40, 40, 25, 8])
with tempfile.TemporaryDirectory() as folder:
    roads.to_crs(4326).to_file(Path(folder, "roads.shp"))
    shutil.make_archive(str(HERE / "roads"), "zip", folder)

rivers = [((72, 92), (52, 66), (14, 40)), ((76, 112), (98, 132), (142, 160))]
inland = np.argwhere(land & (heights > 40) & (heights < 420))
villages = inland[rng.choice(len(inland), 40, replace=False)]
layers = {
    "rivers": layer([winding(*course) for course in rivers]),
    "clinics": points({name: towns[name] for name in ("Westby", "Norhaven", "Eastwick")}),
    "markets": points({name: towns[name] for name in ("Norhaven", "Sundal")}),
    "villages": points({f"{number:03}": (y, x) for number, (y, x) in enumerate(villages, 1)}),
    "reserves": layer([shapely.Point(xy(*at)).buffer(1300, 4) for at in [(62, 62), (66, 138)]]),
}
(HERE / "island.gpkg").unlink(missing_ok=True)
for name, shapes in layers.items():
    shapes.to_file(HERE / "island.gpkg", layer=name, spatial_index="NO")

cores = [shapely.Point(xy(*centre)).buffer(650, 3) for centre in centres]
layer(cores, core=[*"ABCDEF"]).to_file(HERE / "cores.shp")

# People live round the towns and the villages. They are counted on a coarser grid, in degrees.
lat, lon = np.mgrid[45.07:44.92:50j, -21.135:-20.865:68j]
grid = geopandas.GeoSeries.from_xy(lon.ravel(), lat.ravel(), crs=4326).to_crs(utm["crs"])
homes = [(at, 400) for at in towns.values()] + [(at, 40) for at in villages]
near = [size * np.exp(-((grid.distance(shapely.Point(xy(*at))) / 450) ** 2)) for at, size in homes]
step = [0.27 / 67, -0.15 / 49]
place = rasterio.Affine(step[0], 0, -21.135 - step[0] / 2, 0, step[1], 45.07 - step[1] / 2)
shape = {"height": 50, "width": 68, "count": 1, "dtype": "uint16", "compress": "deflate"}
with rasterio.open(HERE / "people.tif", "w", crs="EPSG:4326", transform=place, **shape) as out:
    out.write(np.sum(near, axis=0).round().reshape(50, 68).astype("uint16"), 1)
