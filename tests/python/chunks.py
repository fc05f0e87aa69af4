"""Chunked arrays for the tests."""

import dask.array as da
import numpy as np


def random_chunks(rng, shape, most=6):
    """Up to `most` uneven chunks along each side."""
    cuts = [np.sort(rng.permutation(np.arange(1, side))[: rng.integers(most)]) for side in shape]
    return tuple(
        tuple(np.diff([0, *at, side]).tolist()) for at, side in zip(cuts, shape, strict=True)
    )


def watched(values, chunks):
    """The array in chunks, and a list to which each chunk adds its place when it is read."""
    reads = []

    def read(chunk, block_id=None):
        reads.append(block_id)
        return chunk

    array = da.from_array(values, chunks, name=False)
    return array.map_blocks(read, meta=np.empty((0, 0), values.dtype)), reads


def snake(rows, cols):
    """One corridor that runs to and fro over the whole grid."""
    weights = np.ones((rows, cols))
    weights[1::2] = np.inf
    weights[1::4, -1] = weights[3::4, 0] = 0.1
    return weights


def assert_same_bits(found, expected):
    found, expected = np.asarray(found), np.asarray(expected)
    np.testing.assert_array_equal(found, expected)
    assert found.dtype == expected.dtype
