"""Reduces what an example printed and wrote to a few facts, and compares them."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import rasterio  # type: ignore[import-untyped]
import shapely.geometry

Fact = float | str
Result = dict[str, list[Fact]]
"""The facts of the exit code, of standard output, and of each file that was written."""

VALUE = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)|\b(inf|Infinity|nan|None|null|[Tt]rue|[Ff]alse)\b")
MOST_LISTED = 40
TOLERANCE = 1e-7
"""Sums of 32-bit floats, and printed costs, may differ by this share."""


def summary(facts: Sequence[Fact]) -> list[Fact]:
    """A long list gives its length and sums. Those weighted by position tell if a fact moved."""
    if len(facts) <= MOST_LISTED:
        return list(facts)
    numbers = [(at, fact) for at, fact in enumerate(facts) if not isinstance(fact, str)]
    sums = [sum(fact for _, fact in numbers), sum(at * fact for at, fact in numbers)]
    return ["summary", len(facts), len(numbers), *sums]


def printed_facts(text: str, keep: str = ".+") -> list[Fact]:
    """The numbers and the words for values in the parts that match `keep`. Wording is no fact."""
    kept = " ".join(part[0] for part in re.finditer(keep, text, re.MULTILINE))
    return summary([word or float(number) for number, word in VALUE.findall(kept)])


def raster_facts(path: Path, is_tied: bool) -> list[Fact]:
    """Of directions and nearest sources, only which cells have one is a fact."""
    with rasterio.open(path) as raster:
        cells = raster.read(1, masked=True).astype(float).filled(np.nan).ravel().tolist()
        facts = [(1 if is_tied else cell) if math.isfinite(cell) else "none" for cell in cells]
        return [*raster.shape, *raster.bounds, *summary(facts)]


def geojson_facts(path: Path, is_tied: bool) -> list[Fact]:
    """The area that is covered, the costs, and the ends of the lines."""
    features = json.loads(path.read_text())["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    costs = sorted(each["properties"]["cost"] for each in features if "cost" in each["properties"])
    lines = [] if is_tied else [shape for shape in shapes if shape.geom_type == "LineString"]
    ends = [number for line in lines for number in (*line.coords[0], *line.coords[-1])]
    return [sum(shape.area for shape in shapes), *summary(costs), *ends]


def file_facts(path: Path, is_tied: bool) -> list[Fact]:
    match path.suffix:
        case ".tif":
            return raster_facts(path, is_tied)
        case ".geojson":
            return geojson_facts(path, is_tied)
        case ".csv":
            return printed_facts(path.read_text())
        case ".ans":
            return printed_facts(path.read_text(), r"\d+ seconds")
        case _:
            return ["written" if path.stat().st_size else "empty"]


def is_same(found: Fact, recorded: Fact) -> bool:
    if isinstance(found, str) or isinstance(recorded, str):
        return found == recorded
    return math.isclose(found, recorded, rel_tol=TOLERANCE)


def differences(found: Result, recorded: Result) -> Iterator[str]:
    """A file that the release did not write is no difference."""
    for part, expected in recorded.items():
        facts = found.get(part, [])
        if len(facts) != len(expected) or not all(map(is_same, facts, expected)):
            yield f"{part}: the release gave {expected}, and today's code gives {facts}"
