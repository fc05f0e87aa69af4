"""A hike up a made-up mountain and back. Slopes make the two ways differ."""

import numpy as np

import ignatius

CELL = 20.0  # metres
HUT, SUMMIT = (190, 20), (60, 140)

rows, cols = np.indices((200, 200))
from_summit = np.hypot(rows - SUMMIT[0], cols - SUMMIT[1])
heights = 400 + 900 * np.exp(-((from_summit / 60) ** 2)) + 25 * np.sin(rows / 7) * np.cos(cols / 9)

pace = np.full(heights.shape, 5 / 3)  # Rough ground takes longer than a path.
pace[188:191, :141] = pace[120:191, 139:142] = 1

mountain = ignatius.Grid(
    pace, moves=16, charge="mean", cell_size=CELL, elevation=heights, walk="tobler", max_slope=0.6
)
for name, start, goal in ("Up", HUT, SUMMIT), ("Down", SUMMIT, HUT):
    route = mountain.route(start, goal)
    assert route is not None
    climb = np.diff(heights[tuple(route.cells.T)]).clip(min=0).sum()
    print(f"{name}: {route.cost / 60:.0f} minutes, with {climb:.0f} m of ascent")

there_and_back = mountain.field(HUT).costs + mountain.field(HUT, direction="towards").costs
area = np.count_nonzero(there_and_back <= 2 * 3600) * CELL**2 / 1e6
print(f"A round trip of two hours can reach {area:.1f} square kilometres.")
