"""What rioxarray leaves behind in the file that it opened: a mask band, and a palette."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def with_mask_band(array: Any) -> Any:
    """A DataArray with NaN where its file's mask band or alpha band says that there is no data."""
    # rioxarray notes the dtype when it has applied the mask itself.
    if "dtype" in getattr(array, "encoding", ()):
        return array
    with _opened(array) as (file, band):
        flags = {flag.name for flag in file.mask_flag_enums[band - 1]} if file else set()
        if "per_dataset" not in flags:
            return array
        has_data = _mask_of(array, file, band)
    masked = array.where(has_data)
    masked.encoding = array.encoding | {"dtype": array.dtype}
    return masked


def palette(array: Any) -> list[tuple[int, int, int]]:
    """The colours of a DataArray's file, unless the array has been given values of another type."""
    with _opened(array) as (file, band):
        if not file or file.colorinterp[band - 1].name != "palette":
            return []
        if "dtype" not in array.encoding and array.dtype != file.dtypes[band - 1]:
            return []
        return [(red, green, blue) for red, green, blue, _ in file.colormap(band).values()]


@contextmanager
def _opened(array: Any) -> Iterator[tuple[Any, int]]:
    """The file and the band of an array from rioxarray. None if it has none, or that has gone."""
    encoding = getattr(array, "encoding", {})
    if "rasterio_dtype" not in encoding or "source" not in encoding:
        yield None, 0
        return
    import rasterio  # type: ignore[import-untyped]

    band = np.ravel(array.coords.get("band", 1))
    try:
        file = rasterio.open(encoding["source"])
    except rasterio.errors.RasterioIOError:
        yield None, 0
        return
    with file:
        is_band = band.size == 1 and band[0] in file.indexes
        yield (file, int(band[0])) if is_band else (None, 0)


def _mask_of(array: Any, file: Any, band: int) -> Any:
    """Whether each cell of the array, which may be a part of the file, has data."""
    import rioxarray

    chunks = {dim: max(sizes) for dim, sizes in array.chunksizes.items()}
    whole: Any = rioxarray.open_rasterio(file.name, masked=True, chunks=chunks or None)
    has_data = whole.sel(band=band, drop=True)
    try:
        if "x" in has_data.coords:
            near = {"method": "nearest", "tolerance": min(file.res) / 100}
            has_data = has_data.sel(x=array["x"].values, y=array["y"].values, **near)
        elif has_data.shape != (array.sizes["y"], array.sizes["x"]):
            raise KeyError
    except KeyError:
        raise ValueError(
            f"{file.name} has a mask band, which the array lacks; open it with masked=True"
        ) from None
    return has_data.variable.notnull()
