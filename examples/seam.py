"""Narrows a made-up picture by cutting out the seams that are least noticed."""

import numpy as np
from numpy.typing import NDArray

import ignatius

DOWNWARDS = [(1, -1, 1), (1, 0, 1), (1, 1, 1)]


def without_a_seam(picture: NDArray[np.float64]) -> NDArray[np.float64]:
    """Takes one pixel from each row, along the line that meets the least detail."""
    height, width = picture.shape
    detail = np.hypot(*np.gradient(picture)) + picture
    top, bottom = ([(row, col) for col in range(width)] for row in (0, height - 1))
    seam = ignatius.route(detail, top, bottom, moves=DOWNWARDS, charge_start=True)
    assert seam is not None
    keep = np.ones(picture.shape, bool)
    keep[tuple(seam.cells.T)] = False
    return picture[keep].reshape(height, width - 1)


def show(picture: NDArray[np.float64]) -> None:
    for row in picture:
        print("".join(".:o#"[round(3 * shade)] for shade in row))
    print()


rows, cols = np.indices((12, 64))
balloons = [np.hypot(2 * (rows - row), cols - col) for row, col in [(4, 10), (7, 32), (5, 53)]]
picture = ((7 - np.min(balloons, axis=0)) / 4).clip(0, 1)
show(picture)
for _ in range(18):
    picture = without_a_seam(picture)
show(picture)
