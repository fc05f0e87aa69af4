"""Pairs the cells of xarray's arrays by their labels, where NumPy would go by position."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays

Labels: TypeAlias = tuple[tuple[Any, NDArray[Any] | None], ...] | None
"""The name of each dimension, with its coordinates if it has any. None for a plain array."""

SAME_LABEL = 0.01
"""Coordinates this many cells apart are the same, but for their rounding."""


def of(array: Any) -> Labels:
    if type(array) is np.ndarray or not _arrays.is_labelled(array) or array.ndim not in (2, 3):
        return None
    return tuple((dim, array[dim].values if dim in array.coords else None) for dim in array.dims)


def paired(array: Any, labels: Labels, name: str) -> Any:
    """The array, turned or flipped to have these labels. Anything unlabelled stays as it is."""
    if labels is None or not _arrays.is_labelled(array) or array.ndim != len(labels):
        return array
    dims = tuple(dim for dim, _ in labels)
    if array.dims != dims and set(array.dims) == set(dims):
        array = array.transpose(*dims)
    for (_, wanted), (dim, own) in zip(labels, of(array) or (), strict=True):
        if wanted is None or own is None or len(own) != len(wanted) or _are_same(own, wanted):
            continue
        if not _are_same(own[::-1], wanted):
            raise ValueError(
                f"{name} has other coordinates along {dim!r} than the weights; put it on their "
                "grid, as with .interp_like, or pass its .data to pair the cells by position"
            )
        array = array.isel({dim: slice(None, None, -1)})
    return array


def paired_masks(blocked: Any, labels: Labels) -> Any:
    """The same for each mask of the keyword `blocked`."""
    if labels is None or not hasattr(blocked, "items"):
        return blocked
    return {move: paired(mask, labels, f"blocked[{move}]") for move, mask in blocked.items()}


def _are_same(a: NDArray[Any], b: NDArray[Any]) -> bool:
    if a.dtype.kind not in "iuf" or b.dtype.kind not in "iuf":
        return np.array_equal(a, b)
    spacing = np.abs(np.diff(b.astype(float))).min() if len(b) > 1 else 0
    rounding = max(np.spacing(np.abs(side).max()) for side in (a, b) if len(side))
    return bool(np.abs(a.astype(float) - b).max() <= SAME_LABEL * spacing + 2 * rounding)
