"""Takes other libraries' arrays apart into their values and the cells that have none.

`np.asarray` would drop a Dask array's mask, and knows nothing of nodata. Those libraries are
recognised by their attributes, so that none of them has to be installed.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

NODATA_KEYS = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
"""Where the CF conventions, rioxarray and Open Data Cube name the value of a missing cell."""
NODATA_TOLERANCE = 2.0**-22
"""GDAL takes a float for nodata if they differ by less than this share of their sum."""


def masked(value: Any, least_nodata: float = 0) -> NDArray[Any]:
    """A NumPy array, which is a masked one if the value has a mask or names a nodata value.

    Negative weights are walls anyway, so by default no time is spent on negative nodata.
    """
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, list | tuple):
        if any(type(row) is not np.ndarray and hasattr(row, "__array__") for row in value):
            return np.ma.array([masked(row, least_nodata) for row in value])
        return np.asarray(value)
    data = unlabelled(value)
    array = np.asanyarray(data.compute() if hasattr(data, "__dask_graph__") else data)
    return without(array, nodata(value, least_nodata)) if array.dtype.kind in "iuf" else array


def unlabelled(value: Any) -> Any:
    """The array that xarray's wrapper is round, or else the value itself."""
    is_wrapper = all(hasattr(type(value), name) for name in ("dims", "data", "__array__"))
    return value.data if is_wrapper else value


def is_chunked(value: Any) -> bool:
    """Whether it is a Dask array, or xarray's wrapper round one."""
    return hasattr(value, "__dask_graph__") and value.__dask_graph__() is not None


def nodata(value: Any, least: float) -> frozenset[float]:
    """The values, from `least` up, that an array names for its missing cells."""
    return frozenset(number for number in _nodata_values(value) if number >= least)


def without(array: NDArray[Any], missing: frozenset[float]) -> NDArray[Any]:
    """The array with the cells masked that hold such values."""
    for number in missing if array.dtype.kind in "iuf" else ():
        array = np.ma.array(array, mask=_matches(np.asarray(array), number))
    return array


def _nodata_values(value: Any) -> Iterator[float]:
    """The finite ones. No others could be taken for data."""
    for name, named in _nodata_entries(value):
        for entry in np.asarray(named, object).ravel().tolist():
            if entry is None:
                continue
            try:
                number = int(entry) if isinstance(entry, int | np.integer) else float(entry)
            except (TypeError, ValueError):
                message = f"the array's {name} is ignored, because {entry!r} is not a number"
                warnings.warn(message, stacklevel=2)
                continue
            if abs(number) < math.inf:
                yield number


def _nodata_entries(value: Any) -> Iterator[tuple[str, Any]]:
    attrs, encoding = getattr(value, "attrs", None), getattr(value, "encoding", None)
    if isinstance(attrs, Mapping):
        yield from ((key, attrs[key]) for key in NODATA_KEYS if key in attrs)
    # The fill value of packed data is in the file's units, and may be a real weight in the array's.
    if isinstance(encoding, Mapping):
        if np.all(encoding.get("scale_factor", 1) == 1) and not np.any(encoding.get("add_offset")):
            yield from ((key, encoding[key]) for key in NODATA_KEYS if key in encoding)
    if hasattr(type(value), "rio"):
        # rioxarray fails on a list, on a value that no cell can hold, and if its file has gone.
        with suppress(OSError, OverflowError, TypeError, ValueError):
            yield "rio.nodata", value.rio.nodata


def _matches(array: NDArray[Any], nodata: float) -> NDArray[np.bool_]:
    if array.dtype.kind != "f":
        if nodata % 1 or not np.iinfo(array.dtype).min <= nodata <= np.iinfo(array.dtype).max:
            return np.zeros(array.shape, np.bool_)
        return np.asarray(array == array.dtype.type(int(nodata)))
    # The sum overflows near the type's greatest value. GDAL's does too, which is what lets a tag
    # of 3.40282e38 match it.
    with np.errstate(all="ignore"):
        value = array.dtype.type(nodata)
        found = array == value
        if array.dtype.itemsize > 2:
            found |= np.abs(array - value) < np.abs(array + value) * NODATA_TOLERANCE
    return np.asarray(found)
