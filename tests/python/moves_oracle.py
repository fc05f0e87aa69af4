"""Every step of a grid as a list of edges, written from docs/moves.md, and Dijkstra over them."""

import heapq
import math

import numpy as np

EIGHT = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]
FOUR = [move for move in EIGHT if 0 in move]
KNIGHTS = [(dr, dc) for dr in range(-2, 3) for dc in range(-2, 3) if abs(dr * dc) == 2]
AXIAL = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)]
HEXAGONS = ["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial"]
NAISMITH = {"level": 0.72, "up": 6, "down": 1.9998, "steep_down": -1.9998, "steep_slope": -0.2125}


def hexagon_moves(name, row, col):
    """The moves to the cells whose centres are one away."""
    if name == "hex-axial":
        return AXIAL

    def centre(row, col):
        line, along = (row, col) if name.endswith("r") else (col, row)
        return line * math.sqrt(0.75), along + (line % 2 == ("odd" in name)) / 2

    here = centre(row, col)
    return [(dr, dc) for dr, dc in EIGHT if math.dist(here, centre(row + dr, col + dc)) < 1.1]


def slope_cost(walk, weight, length, rise):
    slope = rise / length
    if walk == "tobler":
        return weight * length * 0.6 * math.exp(3.5 * abs(slope + 0.05))
    if walk == "surface":
        return weight * math.hypot(length, rise)
    if walk == "naismith" or isinstance(walk, dict):
        k = NAISMITH | ({} if walk == "naismith" else walk)
        kind = "up" if slope >= 0 else "down" if slope >= k["steep_slope"] else "steep_down"
        return k["level"] * length + k[kind] * rise + weight * length
    factor = np.interp(slope, *zip(*walk, strict=True), left=math.inf, right=math.inf)
    return weight * length * factor if factor < math.inf else math.inf


def edges(weights, *, moves=4, charge="enter", cell_size=1, corners="allow", **rules):
    """For each open cell, the least cost of a step to each cell that one step reaches."""
    (rows, cols), (height, width) = weights.shape, np.broadcast_to(cell_size, 2).tolist()
    heights, wrap = rules.get("elevation"), rules.get("wrap")
    cells = {
        cell: weights[cell].item()
        for cell in np.ndindex(rows, cols)
        if weights[cell] >= 0 and (heights is None or np.isfinite(heights[cell]))
    }

    def moved(cell, dr, dc):
        row, col = cell[0] + dr, cell[1] + dc
        row = row % rows if wrap in ("rows", "both") else row
        return row, col % cols if wrap in ("cols", "both") else col

    def step(cell, dr, dc, length=None):
        end, paid = moved(cell, dr, dc), []
        mask = rules.get("blocked", {}).get((dr, dc))
        if end not in cells or end == cell or (mask is not None and mask[cell]):
            return math.inf
        if moves in (8, 16) and abs(dr * dc) == 1:
            beside = (moved(cell, dr, 0) in cells) + (moved(cell, 0, dc) in cells)
            if beside < ["allow", "one-open", "forbid"].index(corners):
                return math.inf
        if moves == 16 and abs(dr * dc) == 2:
            halves = (
                [(dr // 2, 0), (dr // 2, dc)] if abs(dr) == 2 else [(0, dc // 2), (dr, dc // 2)]
            )
            paid = [cells.get(moved(cell, *half)) for half in halves]
            if None in paid:
                return math.inf
        paid += [cells[cell], cells[end]]
        weight = {"enter": cells[end], "leave": cells[cell], "mean": sum(paid) / len(paid)}[charge]
        length = length or (width if moves in HEXAGONS else math.hypot(dr * height, dc * width))
        if heights is None:
            return weight * length
        rise = float(heights[end]) - float(heights[cell])
        if abs(rise / length) > rules.get("max_slope", math.inf):
            return math.inf
        return slope_cost(rules.get("walk", "tobler"), weight, length, rise)

    found = {cell: {} for cell in cells}

    def add(cell, end, cost):
        if cost < found[cell].get(end, math.inf):
            found[cell][end] = cost

    for cell in cells:
        if isinstance(moves, int):
            own = {4: FOUR, 8: EIGHT, 16: EIGHT + KNIGHTS}[moves]
        else:
            own = hexagon_moves(moves, *cell) if moves in HEXAGONS else moves
        for move in own:
            add(cell, moved(cell, *move[:2]), step(cell, *move))
    for start, end, cost in rules.get("links", ()):
        if start in cells and end in cells and start != end:
            add(start, end, cost)
    return found


def reversed_edges(graph):
    found = {cell: {} for cell in graph}
    for cell, steps in graph.items():
        for end, cost in steps.items():
            found[end][cell] = cost
    return found


def dijkstra(graph, shape, sources):
    costs = np.full(shape, np.inf)
    queue = sorted((0, cell) for cell in sources if cell in graph)
    while queue:
        cost, cell = heapq.heappop(queue)
        if costs[cell] == np.inf:
            costs[cell] = cost
            for end, step in graph[cell].items():
                heapq.heappush(queue, (cost + step, end))
    return costs
