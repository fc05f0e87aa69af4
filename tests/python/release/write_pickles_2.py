"""Wrote pickles-2.zip, with the package of commit 159b912 installed. Never run it with another.

It ran in the folder above, as `python -m release.write_pickles_2`. Each KIND/NAME.pickle holds an
object, and facts.json has what that release read from the object itself.
"""

import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import xarray as xr
from release.facts import facts_of

import ignatius
import ignatius.geo

WEIGHTS = np.array([[2, 3, 9, 4], [6, 1, -1, 2], [0, -1, 7, 3], [5, 8, 2, 4]])
HEIGHTS = np.array([[0, 1, 4, 6], [-2, 3, 5, 9], [-1, 0, np.nan, 7], [2, 4, 8, 6]])
SUNKEN = np.nan_to_num(HEIGHTS, nan=-9999)
BITS = np.array([[1, 1, 0, 1], [0, 1, 0, 1], [1, 1, 1, 0], [0, 0, 1, 1]])
LEDGE = np.arange(16).reshape(4, 4) % 3 == 0
HILL = {"moves": 8, "cell_size": 10, "elevation": HEIGHTS}
HEXAGONS = ["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial"]

RULES = {
    "default": {},
    "mean": {"moves": 8, "charge": "mean", "corners": "one-open", "cell_size": (2.5, 30)},
    "leave": {"moves": 8, "charge": "leave", "corners": "forbid", "cell_size": 2, "diagonal": 3},
    "charge-start": {"charge_start": True},
    "walls": {"wall": [0, 7]},
    "sixteen": {"moves": 16},
    **{name: {"moves": name} for name in HEXAGONS},
    "own-moves": {"moves": [(0, 1), (1, 0, 2.5), (-1, -1), (0, 3, 1)]},
    "blocked": {"blocked": {(1, 0): LEDGE, (0, -1): ~LEDGE}},
    "links": {"links": [((0, 1), (3, 2), 1), ((3, 3), (0, 0), 2.5)]},
    **{f"wrap-{edges}": {"wrap": edges} for edges in ("cols", "rows", "both")},
    "elevation": HILL,
    **{walk: HILL | {"walk": walk} for walk in ("tobler", "naismith", "surface")},
    "own-naismith": HILL | {"walk": {"level": 0.8, "up": 5, "steep_slope": -0.25}},
    "walk-table": HILL | {"walk": [(-0.5, 2), (0, 1), (0.5, 4)]},
    "max-slope": HILL | {"max_slope": 0.25},
}
QUERIES = {
    "budget": {"sources": (0, 0), "budget": 12},
    "towards": {"sources": [(0, 0), (3, 3)], "direction": "towards", "budget": 9.5},
    "start-values": {"sources": [(0, 0), (3, 3)], "start_values": [-4, 3]},
    "float-start-values": {"sources": [(0, 0), (3, 3)], "start_values": np.array([0.5, -1.25])},
    "start-value-grid": {"start_values": np.where(LEDGE, WEIGHTS * -1.5, np.inf)},
    "source-mask": {"sources": LEDGE},
    "open-ends": {"sources": (1, 2), "open_ends": True},
}


def typed_grids():
    for dtype in "u1", "u2", "u4", "u8", "i1", "i2", "i4", ">i4", "f2", "f4", "f8":
        weights = np.abs(WEIGHTS) / (10 if "f" in dtype else 1)
        yield (
            dtype.replace(">", "big-"),
            ignatius.Grid(np.ma.array(weights, dtype, mask=WEIGHTS < 0)),
        )


def grids_for_every_kind():
    """These are also stored as fields, live fields and prepared maps."""
    for dtype in "u1", "i8", "f8":
        yield f"bits-{dtype}", ignatius.Grid(BITS.astype(dtype))
        yield f"bits-{dtype}-wall-0", ignatius.Grid(BITS.astype(dtype), wall=0)
        yield f"bits-{dtype}-wall-1", ignatius.Grid((1 - BITS).astype(dtype), wall=1)
    yield "bits-and-walls", ignatius.Grid(np.where(WEIGHTS < 0, -1, BITS))
    yield "zeros", ignatius.Grid(0 * BITS)
    yield "ones", ignatius.Grid(0 * BITS + 1)
    yield "booleans", ignatius.Grid(BITS == 1)
    for walk, dtype in ("surface", "f8"), ("naismith", "i2"), ("tobler", "f4"):
        heights = SUNKEN.astype(dtype)
        grid = ignatius.Grid(WEIGHTS, moves=8, cell_size=1000, elevation=heights, walk=walk)
        yield f"height-9999-{walk}", grid
    yield "beyond-2-53", ignatius.Grid(WEIGHTS * (2**54 + 1))
    layers = RULES["blocked"] | RULES["links"] | RULES["max-slope"]
    yield "every-layer", ignatius.Grid(WEIGHTS, **layers | {"moves": 16}, wrap="cols", wall=7)
    large = ignatius.Grid(np.abs(WEIGHTS), **RULES["blocked"] | RULES["links"] | HILL)
    yield "for-size", large.for_size(1, 2)


def geo_routes():
    def raster(x, y):
        return xr.DataArray(np.where(WEIGHTS < 0, np.nan, WEIGHTS), {"y": y, "x": x})

    metres = raster(500_000 + 30 * np.arange(4), 5_000_000 - 30 * np.arange(4))
    ends = (500_000, 5_000_000), (500_090, 4_999_910)
    yield "no-system", ignatius.geo.route(metres, *ends)
    yield "utm", ignatius.geo.route(metres.rio.write_crs(32632), *ends)
    world = raster([-135, -45, 45, 135], [30, 10, -10, -30]).rio.write_crs(4326)
    yield "antimeridian", ignatius.geo.route(world, (-135, 30), (135, 10))


def objects():
    for name, grid in typed_grids():
        yield "grid", name, grid
    for name, rules in RULES.items():
        grid = ignatius.Grid(WEIGHTS, **rules)
        yield "route", name, grid.route((0, 0), (3, 3), partial=True)
        yield "field", name, grid.field((0, 0))
        yield "grid", name, grid
    for name, grid in grids_for_every_kind():
        yield "field", name, grid.field((0, 0))
        yield "live", name, grid.live_field((0, 0))
        yield "prepared", name, grid.prepare()
        yield "grid", name, grid

    grid = ignatius.Grid(WEIGHTS, wall=0)
    yield "route", "partial", grid.route((0, 0), (1, 2), partial=True)
    yield "route", "one-cell", grid.route((0, 0), (0, 0))
    yield "route", "beyond-2-63", ignatius.route(np.array([[1, 2**63 + 5]], "u8"), (0, 0), (0, 1))
    for name, query in QUERIES.items():
        yield "field", name, grid.field(**query)
        yield "live", name, grid.live_field(**query)
    live, prepared = grid.live_field((0, 0)), grid.prepare()
    live.set_sources([(0, 3), (3, 0)], start_values=[1, 2])
    for kind, edited in ("live", live), ("prepared", prepared), ("grid", grid):
        edited[1, 2], edited[2, 3] = 100_000, None
        yield kind, "edited", edited
    for name, route in geo_routes():
        yield "geo", name, route


def main():
    facts = {}
    path = Path(__file__).with_name("pickles-2.zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (kind, name, value) in enumerate(objects()):
            # The protocols take turns, in an order that gives each kind several of them.
            archive.writestr(f"{kind}/{name}.pickle", pickle.dumps(value, number // 2 % 6))
            facts[f"{kind}/{name}"] = facts_of(kind, value)
        archive.writestr("facts.json", json.dumps(facts))


if __name__ == "__main__":
    main()
