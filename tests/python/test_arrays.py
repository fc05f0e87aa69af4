"""Arrays as NumPy makes them give the same answers as plain ones."""

import tracemalloc

import numpy as np
import oracle
import pytest

import ignatius

INTEGERS = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "q", "Q"]
FLOATS = ["f2", "f4", "f8", "g"]


class Frame:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def read_only(array):
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "plain": np.asarray,
    "swapped bytes": lambda array: array.astype(array.dtype.newbyteorder()),
    "read-only": read_only,
    "Fortran": np.asfortranarray,
    "negative strides": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "sliced": lambda array: array.repeat(2, axis=1)[:, ::2],
    "unaligned": unaligned,
    "matrix": lambda array: array.view(np.matrix),
    "nothing masked": np.ma.array,
    "objects": lambda array: array.astype(object),
    "lists": np.ndarray.tolist,
    "buffer": memoryview,
    "array-like": Frame,
}


def assert_like(given, plain, **rules):
    """Checks both the one-call function and a `Grid`."""
    expected = oracle.as_array(oracle.costs(plain, [(0, 0)], **rules), np.shape(plain))
    assert np.isfinite(expected).sum() > 1
    np.testing.assert_array_equal(ignatius.field(given, (0, 0), **rules).costs, expected)
    np.testing.assert_array_equal(ignatius.Grid(given, **rules).field((0, 0)).costs, expected)


@pytest.fixture
def digits():
    digits = np.random.default_rng(0).integers(0, 10, (7, 19))
    digits[:2, :2] = 1
    return digits


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", INTEGERS + FLOATS)
def test_types_and_layouts(digits, dtype, layout):
    assert_like(LAYOUTS[layout](digits.astype(dtype)), digits, wall=[0, 7])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_booleans(digits, layout):
    assert_like(LAYOUTS[layout](digits > 0), np.where(digits > 0, 1, -1))


def test_booleans_of_any_byte(digits):
    assert_like(digits.astype(np.uint8).view(bool), np.where(digits > 0, 1, -1))


def test_broadcast():
    assert_like(np.broadcast_to(np.arange(5), (4, 5)), [list(range(5))] * 4)


@pytest.mark.parametrize("dtype", ["u1", "i8", "f4", "O"])
@pytest.mark.parametrize("form", [np.ma.array, list, np.ma.MaskedArray.tolist])
@pytest.mark.parametrize("order", "CF")
def test_masks(digits, dtype, form, order):
    mask = np.array(digits > 7, order=order)
    masked = np.ma.array(digits.astype(dtype, order=order), mask=mask)
    assert_like(form(masked), np.where(mask, -1, digits))


def test_a_mask_over_bytes_of_every_value():
    weights = np.ma.masked_equal(np.arange(256, dtype=np.uint8).reshape(16, 16), 100)
    assert_like(weights, weights)


def test_objects_stay_exact():
    assert ignatius.route([[1, 2**63 + 1], [None, -1]], (0, 0), (0, 1)).cost == 2**63 + 1


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS)
@pytest.mark.parametrize("col", [1, 1023, 1024, 2099])
def test_one_value_at_the_edge_of_a_narrower_type(dtype, col):
    edges = [2**bits + step for bits in (7, 8, 16, 32, 63, 64) for step in (-2, -1, 0)]
    edges += [-edge for edge in edges] + [-1, 0]
    if dtype in FLOATS:
        edges = [edge for edge in edges if abs(edge) <= float(np.finfo(dtype).max)]
        edges += [0.5, 254.5, 1e-7, -0.0, -1e-7, np.nan, np.inf, -np.inf]
    else:
        edges = [edge for edge in edges if np.iinfo(dtype).min <= edge <= np.iinfo(dtype).max]
    weights = np.ones((1, 2100), dtype)
    for edge in edges:
        weights[0, col] = edge
        held = float(weights[0, col]) if dtype in FLOATS else edge
        expected = held if 0 <= held < np.inf else None
        ends = (0, col - 1), (0, col)
        route = ignatius.route(weights, *ends, wall=[] if edge == 0 else None)
        assert (route and route.cost) == ignatius.Grid(weights, wall=[])[0, col] == expected
        for wall in (edge, [edge, 3], [edge, 100]):
            assert ignatius.route(weights, *ends, wall=wall) is None
            assert ignatius.route(weights, (0, col - 1), (0, 0), wall=wall).cost == col - 1


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_wall_value_is_rounded_as_the_array_was(dtype):
    assert ignatius.route(np.array([[1, 0.1, 1]], dtype), (0, 0), (0, 2), wall=0.1) is None


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS)
def test_wall_values_that_no_cell_has(digits, dtype):
    walls = [-9999, 0.5, 257, 2**64 + 1, 10**400, 1e300, np.nan]
    field = ignatius.field(digits.astype(dtype), (0, 0), wall=walls)
    np.testing.assert_array_equal(field.costs, ignatius.field(digits, (0, 0)).costs)


@pytest.mark.parametrize("dtype", ["?", "u1", "u2", "i4", "i8", "f4", "f8"])
def test_numpy_makes_no_copy_of_a_native_array(dtype):
    weights = np.ones((500, 500), dtype)
    tracemalloc.start()
    try:
        assert ignatius.route(weights, (0, 0), (0, 9)).cost == 9
        assert tracemalloc.get_traced_memory()[1] < weights.size / 10
    finally:
        tracemalloc.stop()
