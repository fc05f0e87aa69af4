"""Tells a volume or a stack of floors from the other things that come as 3-D arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _arrays

CHANNELS = 3, 4
"""Those of a colour picture, which lie along its last axis."""
SMALLEST_PICTURE = 16
"""An array of another type than uint8 is taken for a picture only if its sides are this long."""


def check_meant(weights: Any, has_moves: bool) -> None:
    """Refuses a raster with bands, and a colour picture unless the keyword `moves` was given."""
    shape = tuple(weights.shape)
    if _arrays.is_labelled(weights) and "band" in weights.dims:
        remedy = "its .squeeze()" if weights.sizes["band"] == 1 else "one, as with .isel(band=0)"
        raise ValueError(
            f"weights of shape {shape} are a raster with bands, which are not planes; pass {remedy}"
        )
    if has_moves or shape[2] not in CHANNELS:
        return
    if getattr(weights, "dtype", None) == np.uint8 or min(shape[:2]) >= SMALLEST_PICTURE:
        raise ValueError(
            f"weights of shape {shape} look like a colour picture; pass one channel, such as "
            "weights[..., 0], or moves=6 if they are a volume"
        )
