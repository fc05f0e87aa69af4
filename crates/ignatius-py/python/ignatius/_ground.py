"""`ignatius-geo`'s model of the ground, in a form that can be sent to Dask's workers."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _native


class Projection(Protocol):
    """Between (x, y) and degrees on the system's own ellipsoid, in arrays of shape (n, 2)."""

    def unproject(self, points: NDArray[np.float64]) -> NDArray[np.float64]: ...
    def project(self, degrees: NDArray[np.float64]) -> NDArray[np.float64]: ...


class System(NamedTuple):
    """A coordinate system, as far as lengths and places need it."""

    ellipsoid: tuple[float, float] | None
    """Its radius and its flattening. None for a plan that has no place on a globe."""
    degrees_a_unit: float | None = None
    """None unless the coordinates are longitudes and latitudes."""
    metres_a_unit: float | None = None
    projection: Projection | None = None


class _Remade:
    """Pickles as the call that made it."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments


class Frame(_Remade, _native.Frame):
    """A raster's shape, the map coordinates of its cells, and their system."""


class Ground(_Remade, _native.Ground):
    """The lengths of a raster's steps."""


class Heights(_Remade, _native.Heights):
    """How a raster's stored numbers become heights in the unit of its steps."""


class Timing(_Remade, _native.Timing):
    """How a raster's numbers become weights in a unit of time."""
