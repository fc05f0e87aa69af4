"""Routes, fields, matrices and corridors on georeferenced rasters. It needs `ignatius[geo]`.

Each function takes a rioxarray DataArray of weights, and gives the command's answers for the same
file: steps go eight ways, pay the mean of their cells' weights, and do not slip between two walls
that touch. They are as long as the cells are, or have their true lengths in metres where the map's
are off by over 2%. Nodata is a wall, and a scale and an offset are applied.

Places are (x, y) pairs or shapely geometries in the raster's system, a GeoDataFrame or GeoJSON in
its own, a DataFrame with the columns x and y or lon and lat, or a DataArray of ids above zero.

A chunked raster is searched chunk by chunk, during the call, and rasters come back in its chunks.

The functions share these keywords.

xy, lonlat
    Points in the raster's system, or as longitudes and latitudes on WGS 84.
ids, id_field
    An id for each place, or the column that has them. Places that share an id are one.
snap
    Moves a place that has no open cell to the nearest one within this distance.
skip_outside
    Leaves out places that are off the raster, with a warning in place of an error.
elevation
    A DataArray of heights on the same grid. With no raster of weights, all ground is alike.
    With one, `walk` must be named.
height_unit
    That of the heights, such as "m" or "ft", if the raster does not say.
costs
    {class: cost}, with None for a wall, for a raster of classes such as land cover.
speed
    The weights or the costs are speeds in "km/h", "mph", "m/s" or "knots". Totals are seconds.
time_unit
    "minutes" or "hours", for the totals, budgets and start values that would be seconds.
burn
    [(shapes, value)] lays each over the weights in turn. A value is a number, "wall" or a column's
    name. A line takes every cell that it passes through.
geodesic
    True for true lengths on any map, and False for map units. A `cell_size` overrides it.
progress
    For a chunked raster, as in `ignatius.dask.field`.

They also take the rules of `ignatius.Grid`, with the ends of `links` as (x, y).
"""

try:
    import rioxarray as _rioxarray  # noqa: F401  It gives DataArrays their `rio`.
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"ignatius.geo needs {error.name}; install the package as 'ignatius[geo]'", name=error.name
    ) from error

from ._queries import corridor, field, matrix, network, route
from ._route import Route
from ._summary import summarise

__all__ = ["Route", "corridor", "field", "matrix", "network", "route", "summarise"]
