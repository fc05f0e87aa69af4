"""Takes other libraries' arrays apart into their values and the cells that have none.

`np.asarray` would drop a Dask array's mask, and knows nothing of nodata or a scale. Those
libraries are recognised by their attributes, so that none of them has to be installed.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native, _source
from ._notes import warn

NODATA_KEYS = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
"""Where the CF conventions, rioxarray and Open Data Cube name the value of a missing cell."""
UNSCALED = 1.0, 0.0


class Packing(NamedTuple):
    """How an array's stored numbers become its values."""

    nodata: frozenset[float] = frozenset()
    scaling: tuple[float, float] = UNSCALED
    may_be_scaled: bool = False
    """Whether the array has been computed with, which may leave a stale scale in its attributes."""

    @classmethod
    def of(cls, value: Any, are_heights: bool = False) -> Packing:
        """Heights are left unscaled, since their voids are known by the stored numbers."""
        scale = scaling(value)
        # Negative weights are walls anyway, so no time is spent on negative nodata.
        least = -math.inf if are_heights or scale != UNSCALED else 0
        nodata = frozenset(number for number in _nodata_values(value) if number >= least)
        may_be_scaled = scale != UNSCALED and "source" not in getattr(value, "encoding", ())
        return cls(nodata, UNSCALED if are_heights else scale, may_be_scaled)

    def unpack(self, array: NDArray[Any]) -> NDArray[Any]:
        """The values, in a masked array if there may be nodata."""
        if array.dtype.kind not in "iuf":
            return array
        for number in self.nodata:
            array = np.ma.array(array, mask=_matches(np.asarray(array), number))
        if self.may_be_scaled and np.any(np.nan_to_num(np.ma.filled(array, 0)) % 1):
            raise ValueError(
                "the array has a scale_factor or an add_offset, but its fractions suggest that "
                "they are applied already; open it with mask_and_scale=True, or remove them"
            )
        if self.scaling == UNSCALED:
            return array
        values = np.array(array, np.float64, order="C")
        _native.apply_scale(values.reshape(-1), *self.scaling)
        return np.ma.array(values, mask=np.ma.getmask(array))


def scaling(value: Any) -> tuple[float, float]:
    """The scale and the offset that an array names, and that are yet to be applied."""
    attrs = getattr(value, "attrs", None)
    if not isinstance(attrs, Mapping):
        return UNSCALED

    def number(name: str, listed: str, default: float) -> float:
        # rioxarray lists them where the bands of a file differ.
        if listed in attrs and "band" in getattr(value, "coords", ()) and value["band"].size == 1:
            return float(attrs[listed][value["band"].item() - 1])
        return float(np.ravel(attrs.get(name, default))[0])

    return number("scale_factor", "scales", 1), number("add_offset", "offsets", 0)


def masked(value: Any, packing: Packing | None = None) -> NDArray[Any]:
    """A NumPy array, which is a masked one if the value has a mask or names a nodata value."""
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, list | tuple):
        if any(type(row) is not np.ndarray and hasattr(row, "__array__") for row in value):
            return np.ma.array([masked(row) for row in value])
        return np.asarray(value)
    data = unlabelled(value)
    array = np.asanyarray(data.compute() if hasattr(data, "__dask_graph__") else data)
    return (packing or Packing.of(value)).unpack(array)


def is_labelled(value: Any) -> bool:
    """Whether it is xarray's DataArray."""
    return hasattr(type(value), "coords") and hasattr(type(value), "ndim")


def unlabelled(value: Any) -> Any:
    """The array that xarray's wrapper is round, or else the value itself."""
    is_wrapper = all(hasattr(type(value), name) for name in ("dims", "data", "__array__"))
    return _source.with_mask_band(value).data if is_wrapper else value


def is_chunked(value: Any) -> bool:
    """Whether it is a Dask array, or xarray's wrapper round one."""
    return hasattr(value, "__dask_graph__") and value.__dask_graph__() is not None


def _nodata_values(value: Any) -> Iterator[float]:
    """The finite ones. No others could be taken for data."""
    for name, named in _nodata_entries(value):
        for entry in np.asarray(named, object).ravel().tolist():
            if entry is None:
                continue
            try:
                number = int(entry) if isinstance(entry, int | np.integer) else float(entry)
            except (TypeError, ValueError):
                warn(f"the array's {name} is ignored, because {entry!r} is not a number")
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
    if array.dtype.itemsize not in (4, 8):
        with np.errstate(all="ignore"):
            return np.asarray(array == array.dtype.type(nodata))
    flat = np.require(array, array.dtype.newbyteorder("="), ["C", "A"]).reshape(-1)
    return _native.are_nodata(flat, nodata).reshape(array.shape)
