"""A chunked array with its nodata: cutting it into windows, and reading a few of its cells."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import dask.array as da
import numpy as np
from dask.base import compute
from dask.delayed import delayed
from numpy.typing import NDArray

from .. import _arrays
from .._arrays import Packing
from ._workers import Graph, new_name

Chunks: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]
Cells: TypeAlias = NDArray[np.int64]


class Run(NamedTuple):
    """Rows, or columns, that follow each other in one chunk."""

    chunk: int
    start: int
    stop: int


Pieces: TypeAlias = dict[tuple[Run, Run], NDArray[Any]]


@dataclass(frozen=True)
class Raster:
    array: da.Array
    packing: Packing
    given_chunks: Chunks
    """They may have sides of zero, which those of the array have not."""

    @classmethod
    def of(
        cls, value: Any, name: str, chunks: Chunks | None = None, are_heights: bool = False
    ) -> Raster:
        """Any array-like, in its own chunks or in those of the weights."""
        data, packing = _arrays.unlabelled(value), Packing.of(value, are_heights)
        if not (hasattr(data, "shape") and hasattr(data, "dtype")):
            data = _arrays.masked(value, packing)
        shape = tuple(data.shape)
        if any(math.isnan(side) for side in shape):
            raise ValueError(f"{name} has chunks of unknown size; call its .compute_chunk_sizes()")
        squeezed = tuple(side for side in shape if side != 1)
        if chunks is None and len(shape) != 2:
            hint = {
                2: "; its .squeeze() is one",
                3: "; volumes and floors cannot be solved in chunks",
            }.get(len(squeezed), "")
            raise ValueError(f"{name} must be a 2-D array, not one of shape {shape}{hint}")
        if chunks is not None and shape != (wanted := tuple(map(sum, chunks))):
            hint = "; its .squeeze() fits" if squeezed == wanted else ""
            raise ValueError(f"{name} has shape {shape}, but the grid's is {wanted}{hint}")
        if data.dtype.kind not in "biuf":
            raise TypeError(f"{name} must be real numbers or booleans, not {data.dtype}")
        if 0 in shape:
            raise ValueError(f"{name} cannot have shape {shape}")
        if not isinstance(data, da.Array):
            data = da.from_array(data, chunks or "auto", name=new_name("array"))
        chunks = chunks or tuple(tuple(filter(None, sizes)) for sizes in data.chunks)  # type: ignore[assignment]
        return cls(data.rechunk(chunks), packing, data.chunks)

    @property
    def chunks(self) -> Chunks:
        return self.array.chunks[0], self.array.chunks[1]

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of the values, once they are unpacked."""
        return self.packing.unpack(np.zeros(0, self.array.dtype)).dtype

    def of_each_chunk(
        self, function: Callable[[NDArray[Any]], Any], first: int | None
    ) -> list[Any]:
        """What a function makes of the values of all the chunks, or of the `first` so many."""
        task = delayed(partial(_of_chunk, function, self.packing))
        return [*compute(*map(task, self.array.to_delayed().ravel()[:first]))]

    def windows(self, name: str, lines: Sequence[Sequence[list[int]]]) -> Graph:
        """A graph in which `(name, i, j)` has the rows `lines[0][i]` and the columns `lines[1][j]`.

        A chunk gives others their pieces in a small node of its own, so it need not travel.
        """
        blocks = self.array.to_delayed()
        graph, frame = dict(blocks[0, 0].dask), new_name("frame")
        down, across = (
            [_runs(each, sizes) for each in axis]
            for axis, sizes in zip(lines, self.chunks, strict=True)
        )
        lent: dict[tuple[int, int], set[tuple[Run, Run]]] = {}
        for (i, rows), (j, cols) in product(enumerate(down), enumerate(across)):
            lenders = set()
            for row, col in product(rows, cols):
                if (lender := (row.chunk, col.chunk)) != (i, j):
                    lent.setdefault(lender, set()).add((row, col))
                    lenders.add((frame, *lender))
            assemble = partial(_assemble, rows, cols, self.packing)
            graph[name, i, j] = (assemble, blocks[i, j].key, *sorted(lenders))
        for place, pieces in lent.items():
            graph[(frame, *place)] = (partial(_cut, pieces), blocks[place].key)
        return graph

    def where(
        self, test: Callable[[NDArray[Any]], NDArray[np.bool_]]
    ) -> tuple[Cells, NDArray[Any]]:
        """The cells that have a value which passes a test, row by row, and those values."""
        corners = product(*(np.cumsum((0, *sizes[:-1])) for sizes in self.chunks))
        found = compute(
            *(
                delayed(partial(_where, test, self.packing, corner))(block)
                for block, corner in zip(self.array.to_delayed().flat, corners, strict=True)
            )
        )
        cells, values = (np.concatenate(parts) for parts in zip(*found, strict=True))
        order = np.lexsort(cells.T[::-1])
        return cells[order], values[order]

    def at(self, cells: Cells) -> NDArray[Any]:
        """The values of some cells, masked where there is none."""
        blocks, groups = self.array.to_delayed().ravel(), [*by_block(cells, self.chunks)]
        picks = [
            delayed(partial(_at, self.packing, cells[positions] - corner))(blocks[block])
            for block, corner, positions in groups
        ]
        values: NDArray[Any] = np.ma.zeros(len(cells), self.dtype)
        for (_, _, positions), found in zip(groups, compute(*picks), strict=True):
            values[positions] = found
        return values


def by_block(cells: Cells, chunks: Chunks) -> Iterator[tuple[int, Cells, NDArray[np.intp]]]:
    """Each block that has some of the cells, its first cell, and the positions of those cells."""
    tops, lefts = (np.cumsum((0, *sizes)) for sizes in chunks)
    down = np.searchsorted(tops, cells[:, 0], "right") - 1
    blocks = down * len(chunks[1]) + np.searchsorted(lefts, cells[:, 1], "right") - 1
    order = np.argsort(blocks, kind="stable")
    distinct, firsts = np.unique(blocks[order], return_index=True)
    for block, positions in zip(distinct.tolist(), np.split(order, firsts)[1:], strict=True):
        i, j = divmod(block, len(chunks[1]))
        yield block, np.array([tops[i], lefts[j]]), positions


def _runs(window: list[int], sizes: tuple[int, ...]) -> list[Run]:
    starts, lines = np.cumsum((0, *sizes)), np.array(window)
    chunks = np.searchsorted(starts, lines, "right") - 1
    within = lines - starts[chunks]
    breaks = np.flatnonzero((np.diff(chunks) != 0) | (np.diff(within) != 1)) + 1
    ends = zip([0, *breaks], [*breaks, len(lines)], strict=True)
    return [Run(int(chunks[a]), int(within[a]), int(within[b - 1]) + 1) for a, b in ends]


def _piece(chunk: NDArray[Any], row: Run, col: Run) -> NDArray[Any]:
    return np.asanyarray(chunk)[row.start : row.stop, col.start : col.stop]


def _cut(wanted: set[tuple[Run, Run]], chunk: NDArray[Any]) -> Pieces:
    return {runs: _piece(chunk, *runs).copy() for runs in wanted}


def _assemble(
    rows: list[Run], cols: list[Run], packing: Packing, own: NDArray[Any], *frames: Pieces
) -> NDArray[Any]:
    lent = {runs: piece for frame in frames for runs, piece in frame.items()}
    pieces = [
        [lent[row, col] if (row, col) in lent else _piece(own, row, col) for col in cols]
        for row in rows
    ]
    window = np.block([[np.asarray(piece) for piece in line] for line in pieces])
    if any(np.ma.is_masked(piece) for line in pieces for piece in line):
        mask = np.block([[np.ma.getmaskarray(piece) for piece in line] for line in pieces])
        window = np.ma.array(window, mask=mask)
    return packing.unpack(window)


def _of_chunk(function: Callable[[NDArray[Any]], Any], packing: Packing, chunk: Any) -> Any:
    return function(packing.unpack(np.asanyarray(chunk)))


def _where(
    test: Callable[[NDArray[Any]], NDArray[np.bool_]],
    packing: Packing,
    corner: tuple[int, ...],
    chunk: NDArray[Any],
) -> tuple[Cells, NDArray[Any]]:
    unpacked = packing.unpack(chunk)
    values = np.asarray(unpacked)
    passes = test(values) & ~np.ma.getmaskarray(unpacked)
    return np.argwhere(passes) + corner, values[passes]


def _at(packing: Packing, cells: Cells, chunk: NDArray[Any]) -> NDArray[Any]:
    return packing.unpack(chunk[cells[:, 0], cells[:, 1]])
