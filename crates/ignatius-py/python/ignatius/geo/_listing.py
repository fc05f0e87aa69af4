"""Takes a list of places apart: points, a table, a GeoDataFrame, shapes or GeoJSON."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyproj
from numpy.typing import NDArray

from .. import _checks, _native
from ._placement import Placement

WGS84 = pyproj.CRS("OGC:CRS84")


@dataclass
class Listing:
    places: NDArray[np.float64] | list[Mapping[str, Any] | None]
    """Points, with shape (n, 2), or geometries as GeoJSON has them."""
    crs: pyproj.CRS | None
    """None for the raster's own."""
    table: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def columns(self) -> list[str]:
        return [*map(str, self.table.columns)]

    def column(self, name: str) -> list[Any]:
        return [*self.table.iloc[:, _native.find_column(self.columns, name)].tolist()]

    def names(self) -> list[Any] | None:
        """What a message can call the places by."""
        at = _native.name_column(self.columns)
        return None if at is None else self.table.iloc[:, at].tolist()

    def ids(self, given: Any, id_field: str | None) -> list[Any]:
        """Those given, or a column's, or else the labels of the table's rows or their positions."""
        index, count = self.table.index, len(self.places)
        if id_field is not None:
            if given is not None:
                raise TypeError("give ids or id_field, not both")
            given = self.column(id_field)
        elif given is None:
            is_labelled = len(index) == count and index.is_unique and index.nlevels == 1
            return list(index.tolist() if is_labelled else range(count))
        if not _checks.is_many(given):
            raise TypeError("ids must be a list; to name a column, use id_field")
        ids = [id_.item() if isinstance(id_, np.generic) else id_ for id_ in given]
        if len(ids) != count:
            raise ValueError(f"ids needs one id a place: {count}, not {len(ids)}")
        for number, id_ in enumerate(ids):
            if not pd.api.types.is_scalar(id_) or pd.isna(id_) or id_ == "":
                raise ValueError(f"place {number} has {id_!r} for an id")
        return ids


def read(given: Any, crs: pyproj.CRS | None, placement: Placement) -> Listing:
    """`crs` is the system of whatever does not name its own."""
    if hasattr(given, "geom_type") and hasattr(given, "crs"):
        shapes = given.geometry
        table = pd.DataFrame(given) if given.ndim == 2 else pd.DataFrame(index=given.index)
        if (shapes.geom_type == "Point").all() and not shapes.is_empty.any():
            return Listing(np.column_stack([shapes.x, shapes.y]), given.crs or crs, table)
        return Listing([_geometry(shape) for shape in shapes], given.crs or crs, table)
    if isinstance(given, pd.DataFrame):
        return _from_table(given, crs, placement)
    if isinstance(given, Mapping):
        return _from_geojson(given)
    if hasattr(given, "__geo_interface__"):
        return Listing([_geometry(given)], getattr(given, "crs", crs))
    if _checks.is_many(given) and not hasattr(given, "shape"):
        given = list(given)
    if np.iterable(given) and hasattr(next(iter(given), None), "__geo_interface__"):
        return Listing([_geometry(shape) for shape in given], crs)
    return Listing(_points(given), crs)


def _geometry(shape: Any) -> Mapping[str, Any] | None:
    found: Mapping[str, Any] | None = getattr(shape, "__geo_interface__", shape)
    if found is not None and not isinstance(found, Mapping):
        raise TypeError(f"expected a geometry, not {reprlib.repr(shape)}")
    return found.get("geometry") if found and found.get("type") == "Feature" else found


def _points(given: Any) -> NDArray[np.float64]:
    try:
        points = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        points = np.empty(())
    if points.shape not in ((0,), (2,)) and points.shape[1:] != (2,):
        raise ValueError(
            "places must be (x, y) pairs, shapes, a table, a GeoDataFrame or a raster of ids, "
            f"not {reprlib.repr(given)}"
        )
    return points.reshape(-1, 2)


def _from_table(table: pd.DataFrame, crs: pyproj.CRS | None, placement: Placement) -> Listing:
    found = _native.place_columns([*map(str, table.columns)])
    if found is None:
        raise ValueError(f"expected the columns x and y, or lon and lat; found {[*table.columns]}")
    kind, points = found[0], _points(table.iloc[:, found[1]])
    if kind == "cell":
        return Listing(placement.centres(points), None, table)
    return Listing(points, WGS84 if kind == "lonlat" else crs, table)


def _from_geojson(document: Mapping[str, Any]) -> Listing:
    if "type" not in document:
        raise TypeError("a dict of places must be GeoJSON; to name points, use ids")
    features = document["features"] if document["type"] == "FeatureCollection" else [document]
    table = pd.DataFrame(
        ({"id": feature["id"]} if "id" in feature else {}) | (feature.get("properties") or {})
        for feature in features
    )
    named = (document.get("crs") or {}).get("properties", {}).get("name")
    return Listing([*map(_geometry, features)], pyproj.CRS(named) if named else WGS84, table)
