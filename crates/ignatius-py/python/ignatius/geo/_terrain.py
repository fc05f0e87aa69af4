"""From rasters and keywords to a grid, with the defaults that the command has for GIS files."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from .. import _arrays, _layers, _rules, _weights
from .._grid import Grid
from ._placement import Placement
from ._searcher import Globe, InMemory, Searcher

DEFAULTS: dict[str, Any] = {
    "moves": 8,
    "charge": "mean",
    "charge_start": False,
    "cell_size": None,
    "diagonal": None,
    "corners": "allow",
    "wall": None,
    "blocked": None,
    "links": None,
    "wrap": None,
    "elevation": None,
    "walk": None,
    "max_slope": None,
    "geodesic": None,
    "progress": None,
}
HEIGHT_UNITS = {
    **dict.fromkeys(["m", "metre", "metres", "meter", "meters"], 1.0),
    **dict.fromkeys(["ft", "foot", "feet", "international foot"], 0.3048),
    **dict.fromkeys(["us-ft", "ftus", "foot_us", "us survey foot", "us survey feet"], 1200 / 3937),
    **dict.fromkeys(["dm", "decimetre", "decimeter"], 0.1),
    **dict.fromkeys(["cm", "centimetre", "centimeter"], 0.01),
    **dict.fromkeys(["mm", "millimetre", "millimeter"], 0.001),
    **dict.fromkeys(["km", "kilometre", "kilometer"], 1000.0),
}
"""The metres in a unit of height, by the names that GDAL's drivers give it."""
REMEDY = "geodesic=True for a raster in degrees, or a cell_size"
"""For cells that are plainly in another unit than the heights."""


@dataclass
class Terrain:
    placement: Placement
    searcher: Searcher
    globe: Globe


@contextmanager
def terrain(weights: xr.DataArray | None, keywords: Mapping[str, Any]) -> Iterator[Terrain]:
    for unknown in keywords.keys() - DEFAULTS.keys():
        raise TypeError(f"unexpected keyword {unknown!r}; the rules are {', '.join(DEFAULTS)}")
    given = DEFAULTS | dict(keywords)
    heights, walk = given["elevation"], given["walk"]
    is_naismith = isinstance(walk, Mapping) or (isinstance(walk, str) and walk == "naismith")
    values: Any
    if weights is not None:
        placement = Placement.of(weights, "the raster")
        values = placement.array
    elif heights is not None:
        placement = Placement.of(heights, "elevation")
        # Naismith's rule adds the weight, where the others multiply by it.
        values = xr.full_like(placement.array.variable, not is_naismith, np.uint8).data
    else:
        raise TypeError("give a raster of weights, or an elevation, or both")
    if isinstance(heights, xr.DataArray):
        layer = Placement.of(heights, "elevation")
        placement.check_aligned(layer, "elevation", "-r bilinear -ot Float32 -dstnodata nan")
        heights = layer.array

    size, globe = _measure(placement, given["cell_size"], given["geodesic"])
    plain = _rules.checked(*((given | {"cell_size": size})[name] for name in _rules.RULE_NAMES))
    links = None if given["links"] is None else _links(given["links"], placement)
    layers = given["blocked"], links, given["wrap"], heights, walk, given["max_slope"], globe
    if heights is not None and given["cell_size"] is None:
        needs_metres = is_naismith or walk is None or (isinstance(walk, str) and walk == "tobler")
        _check_units(heights, 1.0 if globe else placement.unit, placement, needs_metres)
    parallels = globe and (np.array(globe[0]), globe[1])
    if _arrays.is_chunked(values) or _arrays.is_chunked(heights):
        from ..dask._ground import Ground
        from ._chunked import Chunked

        with Ground(values, plain, given["wall"], *layers, given["progress"]) as ground:
            if not globe:
                ground.check_steepness(REMEDY)
            yield Terrain(placement, Chunked(ground), parallels)
        return
    checked = _layers.checked(placement.shape, *layers)
    if not globe:
        _layers.check_steepness(checked, plain[3][1], REMEDY)
    grid = Grid.__new__(Grid)
    grid._set_up(*_weights.read(values), (*plain[:6], checked), given["wall"])
    yield Terrain(placement, InMemory(grid), parallels)


def _measure(
    placement: Placement, cell_size: Any, geodesic: bool | None
) -> tuple[Any, tuple[list[float], float] | None]:
    """The cell size, and the globe if steps are measured on it."""
    if cell_size is not None:
        if geodesic:
            warn("cell_size overrides geodesic=True")
        return cell_size, None
    if placement.is_on_globe if geodesic is None else geodesic:
        return 1, placement.parallels()
    t = placement.transform
    if geodesic is None and placement.degrees_a_unit:
        warn(
            "the raster names no coordinate system but seems to be in degrees, so distances will "
            "be off; pass geodesic=True, or name its system with rio.write_crs"
        )
    if abs(t.a * t.b + t.d * t.e) > 1e-6 * abs(t.determinant):
        warn("the cells are sheared, so diagonal steps are priced as if they were rectangles")
    return placement.cell_size, None


def _links(links: Any, placement: Placement) -> list[tuple[Any, Any, Any]]:
    """With cells in place of map coordinates."""
    found = []
    for index, link in enumerate(links):
        try:
            start, end, cost = link
            points = np.array([start, end], np.float64).reshape(2, 2)
        except (TypeError, ValueError):
            raise ValueError(f"links[{index}] must be ((x, y), (x, y), cost)") from None
        cells, is_inside = placement.cells(placement.positions(points))
        if not is_inside.all():
            raise ValueError(f"links[{index}] has an end outside {placement.extent()}")
        found.append((cells[0], cells[1], cost))
    return found


def _check_units(heights: Any, unit: float | None, placement: Placement, in_metres: bool) -> None:
    """`unit` is the metres in the steps' unit, and `in_metres` whether the model needs metres."""
    attrs = getattr(heights, "attrs", {})
    if attrs.get("scale_factor", 1) != 1:
        warn("the elevation's scale_factor is not applied; open it with mask_and_scale=True")
    declared = HEIGHT_UNITS.get(str(attrs.get("units")).lower())
    if declared is not None and declared != 1:
        if in_metres or (unit is not None and abs(unit / declared - 1) > 1e-4):
            clash = "walking times need metres" if in_metres else "the cell size is not"
            raise ValueError(
                f"the heights are in {attrs['units']}, but {clash}; convert them with "
                f"(elevation * {declared}).assign_attrs(units='m')"
            )
    elif unit is not None and abs(unit - 1) > 1e-4:
        height, width = placement.cell_size
        raise ValueError(
            f"the cell size is in units of {unit:.4f} m, but the heights are "
            f"{'' if declared else 'taken to be '}in metres; "
            f"if that is so, pass cell_size={(height * unit, width * unit)}"
        )


def warn(message: str) -> None:
    """Warns at the line that called this package."""
    level, frame = 2, inspect.currentframe()
    inner = __package__, "contextlib"
    while frame and (frame := frame.f_back) and frame.f_globals["__name__"].startswith(inner):
        level += 1
    warnings.warn(message, stacklevel=level)
