"""Writes vessel.npz: a made-up scan of a winding vessel with a branch, for docs/imaging.md.

It holds the `scan`, and the points of the vessel's true `axis` in millimetres.
"""

import numpy as np
from numpy.typing import NDArray

SHAPE = 40, 96, 160
SPACING = 1.0, 0.5, 0.5
"""The millimetres between planes, rows and columns."""


def tube(axis: NDArray[np.float64], radii: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 inside and 0 outside, with a blurred wall."""
    z, y, x = np.ix_(*(np.arange(side) * step for side, step in zip(SHAPE, SPACING, strict=True)))
    depth = np.full(SHAPE, -np.inf)
    for (at_z, at_y, at_x), radius in zip(axis, radii, strict=True):
        distance = np.sqrt((z - at_z) ** 2 + (y - at_y) ** 2 + (x - at_x) ** 2)
        np.maximum(depth, radius - distance, out=depth)
    return np.asarray(0.5 + 0.5 * np.tanh(2 * depth))


along = np.linspace(0, 1, 200)
angle = 4 * np.pi * along
axis = np.stack([20 + 10 * np.sin(angle / 2), 20 + 12 * np.sin(angle), 6 + 68 * along], axis=1)
narrowing = 2 * np.exp(-(((along - 0.5) / 0.04) ** 2))
branch = np.linspace(axis[125], (30, 44, 72), 60)
bright = np.maximum(tube(axis, 4 - narrowing), tube(branch, np.linspace(2.5, 1.5, 60)))
scan = 60 + 120 * bright + np.random.default_rng(0).normal(0, 12, SHAPE)
np.savez("vessel.npz", scan=scan.clip(0, 255).astype(np.uint8), axis=axis)
