"""Ignatius and its Python peers.

A solver takes the weights and makes, untimed, the array that its library likes best. It returns
the call to time, or None if it cannot take such weights. Weights are bytes with 0 for a wall, or
floats with infinity.
"""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import dijkstra3d
import numpy as np
import pyastar2d
import rasterio  # type: ignore[import-untyped]
import tcod.path
import whitebox_workflows
from numpy.typing import NDArray
from skimage.graph import MCP, MCP_Geometric
from w9_pathfinding import envs, pf

import ignatius

Array = NDArray[Any]
Cell = tuple[int, int]
CellSize = tuple[float, float]
# Returns the route's cells, both ends included.
RouteCall = Callable[[Cell, Cell], Any]
RouteSolver = Callable[[Array], RouteCall | None]

TCOD_UNREACHED = np.iinfo(np.int32).max
WHITEBOX = whitebox_workflows.WbEnvironment()
WHITEBOX.verbose, WHITEBOX.max_procs = False, 1


def floats(weights: Array) -> Array:
    """The weights as f64, with infinity for walls."""
    if weights.dtype == np.uint8:
        return np.where(weights == 0, np.inf, weights)
    return weights.astype(np.float64)


def ignatius_route(weights: Array, **rules: Any) -> RouteCall:
    wall = 0 if weights.dtype == np.uint8 else None

    def call(start: Cell, goal: Cell) -> Any:
        route = ignatius.route(weights, start, goal, wall=wall, **rules)
        return None if route is None else route.cells

    return call


def skimage_route(weights: Array, cell_size: CellSize | None = None) -> RouteCall:
    """Four moves; or, given a cell size, eight moves that pay the mean."""
    costs = np.asfortranarray(floats(weights))
    four: Any = partial(MCP, fully_connected=False)
    make = four if cell_size is None else partial(MCP_Geometric, sampling=cell_size)

    def call(start: Cell, goal: Cell) -> Any:
        graph = make(costs)
        graph.find_costs([start], [goal])
        return graph.traceback(goal)

    return call


def tcod_pathfinder(weights: Array) -> RouteCall | None:
    if weights.dtype != np.uint8:
        return None
    least = int(weights[weights > 0].min())

    def call(start: Cell, goal: Cell) -> Any:
        graph = tcod.path.SimpleGraph(cost=weights, cardinal=1, diagonal=0, greed=least)
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start)
        return finder.path_to(goal)

    return call


def tcod_distances(weights: Array, source: Cell, cardinal: int, diagonal: int) -> Array:
    costs = np.full(weights.shape, TCOD_UNREACHED, np.int32)
    costs[source] = 0
    return tcod.path.dijkstra2d(costs, weights, cardinal, diagonal, out=costs)


def tcod_dijkstra(weights: Array) -> RouteCall | None:
    def call(start: Cell, goal: Cell) -> Any:
        return tcod.path.hillclimb2d(tcod_distances(weights, start, 1, 0), goal, True, False)[::-1]

    return call if weights.dtype == np.uint8 else None


def tcod_astar(weights: Array) -> RouteCall | None:
    def call(start: Cell, goal: Cell) -> Any:
        return [start, *tcod.path.AStar(weights, diagonal=0).get_path(*start, *goal)]

    return call if weights.dtype == np.uint8 else None


def pyastar2d_route(weights: Array) -> RouteCall:
    # It refuses weights below 1. Scaling them all leaves the cheapest route as it is.
    costs = floats(weights)
    return partial(pyastar2d.astar_path, (costs / costs.min()).astype(np.float32))


def dijkstra3d_input(weights: Array) -> Array:
    """It has no walls but infinite weights, and works in column order."""
    narrow = weights.dtype == np.uint8 and weights.all()
    return np.asfortranarray(weights if narrow else floats(weights).astype(np.float32))


def dijkstra3d_route(weights: Array, **mode: bool) -> RouteCall:
    return partial(dijkstra3d.dijkstra, dijkstra3d_input(weights), connectivity=4, **mode)


def w9_route(weights: Array, method: str) -> RouteCall | None:
    """Its cells are (x, y), so it gets the transpose. Building its graph is not timed."""
    costs = floats(weights)
    if method.endswith("BFS") and np.ptp(costs[costs < np.inf]):
        return None
    finder = getattr(pf, method)(envs.Grid(np.where(costs < np.inf, costs, -1).T.tolist()))
    call: RouteCall = finder.find_path
    return call


# Each library's ways to find a four-move route.
ROUTE_SOLVERS: dict[str, dict[str, RouteSolver]] = {
    "ignatius": {"route": ignatius_route},
    "scikit-image": {"MCP": skimage_route},
    "tcod": {"Pathfinder": tcod_pathfinder, "dijkstra2d": tcod_dijkstra, "AStar": tcod_astar},
    "pyastar2d": {"astar_path": pyastar2d_route},
    "dijkstra3d": {
        "plain": dijkstra3d_route,
        "compass": partial(dijkstra3d_route, compass=True),
        "bidirectional": partial(dijkstra3d_route, bidirectional=True),
    },
    "w9-pathfinding": {
        method: partial(w9_route, method=method)
        for method in ("AStar", "BiAStar", "Dijkstra", "BiDijkstra", "BFS", "BiBFS")
    },
}


@dataclass
class FieldSolver:
    call: Callable[[], Any]
    # The keywords with which Ignatius solves the same problem, unless that is the mean field.
    other_rules: dict[str, Any] | None = None
    # The share by which its costs may be off.
    tolerance: float = 1e-11
    # Turns the answer, untimed, into every cell's cost, with infinity where there is none.
    read: Callable[[Any], Array] = np.asarray


def tcod_field(weights: Array, source: Cell) -> FieldSolver:
    return FieldSolver(
        partial(tcod_distances, weights, source, 2, 3),
        {"cell_size": 2, "diagonal": 3},
        read=lambda costs: np.where(costs == TCOD_UNREACHED, np.inf, costs),
    )


def whitebox_raster(values: Array, cell_size: CellSize) -> Any:
    """A raster in Whitebox's own memory, where -1 is nodata. Only files give a cell size."""
    (rows, cols), (height, width) = values.shape, cell_size
    place = rasterio.Affine(width, 0, 0, 0, -height, rows * height)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "raster.tif")
        with rasterio.open(path, "w", "GTiff", cols, rows, 1, None, place, "float64", -1) as file:
            file.write(values, 1)
        return WHITEBOX.read_raster(str(path), file_mode="m")


def whitebox_field(costs: Array, source: Cell, cell_size: CellSize) -> FieldSolver:
    WHITEBOX.clear_raster_memory()
    sources = np.zeros(costs.shape)
    sources[source] = 1
    inputs = {
        "source": whitebox_raster(sources, cell_size),
        "cost": whitebox_raster(np.where(costs < np.inf, costs, -1), cell_size),
    }

    def read(rasters: Any) -> Array:
        found = rasters[0].to_numpy()
        for raster in rasters:
            WHITEBOX.remove_raster_from_memory(raster)
        # Walls are negative, and cells that are cut off keep the cost that they started with.
        return np.where((found < 0) | (found == 2**31 - 2), np.inf, found)

    return FieldSolver(partial(WHITEBOX.cost_distance, **inputs), read=read)


def field_solvers(weights: Array, source: Cell, cell_size: CellSize) -> dict[str, FieldSolver]:
    """Eight-move fields. Only Ignatius, scikit-image and Whitebox can charge the mean."""
    costs = floats(weights)
    by_column, narrow = np.asfortranarray(costs), dijkstra3d_input(weights)
    geometric: Any = partial(MCP_Geometric, sampling=cell_size)
    ours = partial(ignatius.field, costs, [source], moves=8, charge="mean", cell_size=cell_size)
    solvers = {
        "ignatius": FieldSolver(lambda: ours(threads=1).costs),
        "two-threads": FieldSolver(lambda: ours(threads=2).costs),
        "scikit-image": FieldSolver(lambda: geometric(by_column).find_costs([source])[0]),
        "whitebox": whitebox_field(costs, source, cell_size),
        "dijkstra3d": FieldSolver(
            partial(dijkstra3d.distance_field, narrow, source, connectivity=8),
            {"diagonal": 1},
            tolerance=1e-3,
        ),
    }
    if weights.dtype == np.uint8:
        solvers["tcod"] = tcod_field(weights, source)
    return solvers
