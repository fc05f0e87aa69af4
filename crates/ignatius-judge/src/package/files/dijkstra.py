"""Dijkstra's algorithm from the start, with a link from each cell to its parent."""

from __future__ import annotations

import heapq
import sys

START = (0, 0)
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def hit_points(maze: list[str], cell: tuple[int, int]) -> int:
    symbol = maze[cell[0]][cell[1]]
    return 0 if symbol == "." else int(symbol)


def is_safe(maze: list[str], cell: tuple[int, int]) -> bool:
    row, col = cell
    return 0 <= row < len(maze) and 0 <= col < len(maze[0]) and maze[row][col] != "X"


def find_route(maze: list[str]) -> list[tuple[int, int]] | None:
    best = {START: 0}
    parent = {}
    queue = [(0, START)]
    while queue:
        time, cell = heapq.heappop(queue)
        for down, right in STEPS:
            after = (cell[0] + down, cell[1] + right)
            if not is_safe(maze, after):
                continue
            arrival = time + 1 + hit_points(maze, after)
            if after not in best or arrival < best[after]:
                best[after] = arrival
                parent[after] = cell
                heapq.heappush(queue, (arrival, after))
    route = [(len(maze) - 1, len(maze[0]) - 1)]
    while route[-1] in parent:
        route.append(parent[route[-1]])
    return route[::-1] if route[-1] == START else None


def name(cell: tuple[int, int]) -> str:
    return f"({cell[0]},{cell[1]})"


def describe(maze: list[str], route: list[tuple[int, int]]) -> str:
    events = []
    for step, after in enumerate(route[1:]):
        events.append(f"{name(route[step])}->{name(after)}")
        for _ in range(hit_points(maze, after)):
            events.append(f"FIGHT AT {name(after)}")
    total = f"It takes {len(events)} seconds to reach the target position"
    lines = [f"{total}, let me show you the way."]
    for second, event in enumerate(events, 1):
        lines.append(f"{second}s:{event}")
    return "\n".join(lines)


def main() -> None:
    words = iter(sys.stdin.read().split())
    for header in words:
        rows, cols = int(header), int(next(words))
        cells = ""
        while len(cells) < rows * cols:
            cells += next(words)
        maze = [cells[row * cols : (row + 1) * cols] for row in range(rows)]
        route = find_route(maze)
        print(describe(maze, route) if route else "God please help our poor hero.")
        print("FINISH")


main()
