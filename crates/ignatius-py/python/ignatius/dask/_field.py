"""The field of a Dask array."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import dask.array as da
import numpy as np

from .. import _arrays, _cells, _labels, _layers, _queries
from .._cells import Cell, CellsLike
from .._checks import Number, Numbers
from .._keywords import FIELD_OPTIONS, RulesAndField, split
from .._weights import WeightsLike
from ._grid import ChunkedGrid, refuse_turns
from ._progress import ProgressLike
from ._raster import Raster

if TYPE_CHECKING:
    from typing_extensions import Unpack


def field(
    weights: WeightsLike,
    sources: CellsLike | None = None,
    *,
    start_values: Number | Numbers | None = None,
    progress: ProgressLike = None,
    **keywords: Unpack[RulesAndField],
) -> da.Array:
    """The bits of `ignatius.field(...).costs`, as a Dask array with the chunks of the weights.

    The search runs during this call: on the present `distributed.Client`, or else on threads.
    Computing the result only reads out what it left there, which is freed with the array.

    The arguments are those of `ignatius.field`, and any array among them may be chunked.
    The weights must be 2-D, and turns are refused.
    `progress` is True or False for a line on stderr, which by default a terminal or a notebook
    gets; or a function that is given the share of the chunks reached, and 1 at the end.

    >>> import dask.array
    >>> import ignatius.dask
    >>> weights = dask.array.ones((2, 4), chunks=2)
    >>> ignatius.dask.field(weights, [(0, 0)]).compute()
    array([[0., 1., 2., 3.],
           [1., 2., 3., 4.]])
    """
    options, rules = split(keywords, FIELD_OPTIONS)
    refuse_turns("heading", options.get("heading"))
    rulebook, others = _layers.parsed(rules)
    labels = _labels.of(weights)
    sources = _labels.paired(sources, labels, "sources")
    start_values = _labels.paired(start_values, labels, "start_values")
    with ChunkedGrid(weights, rulebook, progress, **others) as grid:
        sources, start_values = _listed(sources, start_values, grid.shape)
        query = _queries.field_query(grid.shape, sources, start_values, options)
        return grid.search(query).costs(np.inf)


def _listed(sources: Any, start_values: Any, shape: Cell) -> tuple[Any, Any]:
    """Turns chunked arrays of the grid's shape into lists, without gathering them."""
    is_mask = getattr(sources, "dtype", None) == np.bool_ and sources.shape == shape
    if is_mask and _arrays.is_chunked(sources):
        sources = Raster.of(sources, "sources").where(np.asarray)[0]
    if _arrays.is_chunked(start_values) and np.shape(start_values) == shape:
        values = Raster.of(start_values, "start_values")
        if sources is None:
            return values.where(np.isfinite)
        sources = _cells.many(sources, shape, "sources")
        return sources, values.at(sources)
    return sources, start_values
