"""Draws the lines of equal cost round one source, with 8 moves, 16 moves and any angle.

The picture goes to the file that is named, or else to docs/images/isochrones.png.
"""

import io
import sys
from pathlib import Path
from typing import Literal

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

import ignatius

SIDE, SOURCE = 301, (150, 150)
LEVELS = np.arange(28, 141, 28)
MOVES: dict[str, int | Literal["any"]] = {"8 moves": 8, "16 moves": 16, "Any angle": "any"}

weights = np.ones((SIDE, SIDE))
true_costs = np.hypot(*(np.indices(weights.shape) - np.reshape(SOURCE, (2, 1, 1))))

figure, panels = plt.subplots(1, len(MOVES), figsize=(9, 3.5), dpi=100)
figure.subplots_adjust(left=0.01, right=0.99, bottom=0.09, top=0.91, wspace=0.03)
for panel, (title, moves) in zip(panels, MOVES.items(), strict=True):
    costs = ignatius.field(weights, SOURCE, moves=moves).costs
    panel.contour(true_costs, LEVELS, colors="#d4d4d4", linewidths=4)
    panel.contour(costs, LEVELS, colors="#175ce0", linewidths=1.3)
    panel.plot(*SOURCE[::-1], "o", color="#175ce0", markersize=4)
    panel.set(title=title, aspect="equal")
    panel.set_axis_off()
figure.supxlabel("Isochrones on even ground. The true ones are the grey circles.", size="medium")

default = Path(__file__).resolve().parents[1] / "docs/images/isochrones.png"
figure.savefig(drawn := io.BytesIO())
# A palette makes the file a third of the size.
Image.open(drawn).convert("RGB").quantize(64).save(sys.argv[1] if len(sys.argv) > 1 else default)
