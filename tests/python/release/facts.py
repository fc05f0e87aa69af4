"""What an object that pickles means, as the public API tells it, in a form that JSON holds.

No fact depends on the choice among equally cheap routes. Reading an object may edit it.
"""

import numpy as np
from release.write_pickles import read_route

import ignatius
import ignatius.geo

SOURCE = (0, 0)
EDITED = (1, 1)


def plain(value):
    if isinstance(value, dict):
        return {str(key): plain(part) for key, part in value.items()}
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return [plain(part) for part in value] if isinstance(value, list | tuple) else value


def cells(shaped):
    return list(np.ndindex(shaped.shape))


def costs(field):
    return [field.cost(cell) for cell in cells(field)]


def weights(grid):
    return [grid[cell] for cell in cells(grid)]


def edit(grid, dtype):
    """Gives what each new weight reads back as, which is None if it is named as a wall."""
    # The last is too large for the narrow type in which small whole weights are kept.
    largest = 1 if dtype.kind == "b" else 100 if dtype.itemsize == 1 else 30_000
    read_back = []
    for weight in 0, 1, min(7, largest), largest:
        grid[EDITED] = weight
        read_back.append(grid[EDITED])
    grid[0, 1] = None
    return read_back


def route_facts(route):
    return read_route(route) | {
        "waypoints": route.waypoints,
        "length": route.length,
        "reached_goal": route.reached_goal,
    }


def geo_route_facts(route):
    names = "cost", "length", "xy", "cells", "times", "__geo_interface__"
    return {name: getattr(route, name) for name in names} | {
        "epsg": route.crs and route.crs.to_epsg(),
        "bounds": route.to_geodataframe().total_bounds,
    }


def grid_facts(grid):
    return {
        "shape": grid.shape,
        "dtype": grid.dtype.name,
        "rules": grid.rules,
        "weights": weights(grid),
        "from": costs(grid.field(SOURCE)),
        "towards": costs(grid.field(SOURCE, direction="towards")),
        "live": costs(grid.live_field(SOURCE)),
        "prepared": grid.prepare().costs([(SOURCE, cell) for cell in cells(grid)]),
        "for_size": costs(grid.for_size(1, 1).field(SOURCE)),
        "edits": edit(grid, grid.dtype),
        "after_edits": costs(grid.field(SOURCE)),
    }


def field_facts(field):
    return {
        "shape": field.shape,
        "costs": costs(field),
        "array": field.costs,
        "reached": len(field.reached),
        "totals": [total_by_route(field, cell) for cell in map(tuple, field.reached.tolist())],
    }


def total_by_route(field, cell):
    """A route's cost plus the cost of its end at the source, which is that source's start value."""
    route = field.route(cell)
    if route is None:
        return None
    first, last = map(tuple, route.cells[[0, -1]].tolist())
    return float(route.cost + field.cost(last if first == cell else first))


def live_field_facts(live):
    facts = field_facts(live) | {"weights": weights(live)}
    facts |= {"edits": edit(live, live[:, :].dtype), "after_edits": costs(live)}
    live.set_sources([(3, 3)])
    return facts | {"after_new_sources": costs(live)}


def prepared_map_facts(prepared):
    def answers():
        return [prepared.cost(SOURCE, cell) for cell in cells(prepared)]

    facts = {
        "grid": grid_facts(prepared.grid),
        "costs": answers(),
        "connected": [prepared.connected(SOURCE, cell) for cell in cells(prepared)],
        "edits": edit(prepared, prepared.grid.dtype),
        "after_edits": answers(),
    }
    prepared.refresh()
    return facts | {"after_refresh": answers()}


READERS = {
    "grid": (ignatius.Grid, grid_facts),
    "route": (ignatius.Route, route_facts),
    "field": (ignatius.Field, field_facts),
    "live": (ignatius.LiveField, live_field_facts),
    "prepared": (ignatius.PreparedMap, prepared_map_facts),
    "geo": (ignatius.geo.Route, geo_route_facts),
}


def facts_of(kind, value):
    expected_type, read = READERS[kind]
    assert type(value) is expected_type
    return plain(read(value))
