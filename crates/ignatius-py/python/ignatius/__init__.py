"""Exact least-time routes on weighted grids.

Give `route` or `field` any 2-D array of weights. For many queries on one array, or for edits
between them, make a `Grid`. Cells are (row, col). A 3-D array is a volume, whose cells are
(plane, row, col).

>>> import ignatius
>>> weights = [[1, 9, 1],
...            [1, 1, 1]]
>>> ignatius.route(weights, (0, 0), (0, 2)).cost
4
>>> ignatius.field(weights, (0, 0)).costs
array([[0., 9., 4.],
       [1., 2., 3.]])
"""

from . import compat
from ._field import Field
from ._grid import Grid
from ._live import LiveField
from ._maze import solve_maze
from ._native import VERSION as _VERSION
from ._one_shot import field, route
from ._prepared import PreparedMap
from ._route import Route
from ._slices import RouteSearch

__all__ = [
    "Field",
    "Grid",
    "LiveField",
    "PreparedMap",
    "Route",
    "RouteSearch",
    "compat",
    "field",
    "route",
    "solve_maze",
]
__version__: str = _VERSION
