"""A solution to HDU 1026 that answers examples/sample.txt rightly, and yet has a bug.

To find it: ignatius stress -- python3 examples/buggy_solution.py
"""

import heapq
import sys


def solve(maze: list[str]) -> list[str] | None:
    """What the hero does in each second of a fastest route, or None if there is no route."""
    rows, cols = len(maze), len(maze[0])
    start, target = (0, 0), (rows - 1, cols - 1)
    parent = {start: start}
    queue = [(0, start)]
    while queue:
        time, (row, col) = heapq.heappop(queue)
        for r, c in (row + 1, col), (row, col + 1), (row, col - 1):
            # A cell costs the same from every side, so the first way into it is the best.
            if 0 <= r < rows and 0 <= c < cols and maze[r][c] != "X" and (r, c) not in parent:
                parent[r, c] = row, col
                heapq.heappush(queue, (time + 1 + hit_points(maze[r][c]), (r, c)))
    if target not in parent:
        return None
    events = []
    r, c = target
    while (r, c) != start:
        row, col = parent[r, c]
        events += [f"FIGHT AT ({r},{c})"] * hit_points(maze[r][c])
        events.append(f"({row},{col})->({r},{c})")
        r, c = row, col
    return events[::-1]


def hit_points(cell: str) -> int:
    return 0 if cell == "." else int(cell)


words = iter(sys.stdin.read().split())
for height in words:
    next(words)
    events = solve([next(words) for _ in range(int(height))])
    if events is None:
        print("God please help our poor hero.")
    else:
        print(f"It takes {len(events)} seconds to reach the target position,", end=" ")
        print("let me show you the way.")
        for second, event in enumerate(events, 1):
            print(f"{second}s:{event}")
    print("FINISH")
