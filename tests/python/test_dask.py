"""`ignatius.dask` with no cluster: the bits of the field in memory, and what is read for them."""

import pickle
import subprocess
import sys
import threading
from collections import Counter

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from chunks import assert_same_bits, random_chunks, snake, watched
from test_moves import scene

import ignatius
import ignatius.dask

ROUGH = np.random.default_rng(0).uniform(1, 9, (40, 50))


def check(weights, chunks, sources, **keywords):
    array = da.from_array(weights, chunks)
    found = ignatius.dask.field(array, sources, **keywords)
    assert found.chunks == array.chunks
    assert_same_bits(found, ignatius.field(weights, sources, **keywords).costs)


@pytest.mark.parametrize("seed", range(150))
def test_any_rules_in_any_chunks(seed):
    (weights, rules, sources), rng = scene(seed), np.random.default_rng(seed)
    rules["direction"], rules["charge_start"] = ["from", "towards"][seed % 2], seed % 5 == 0
    rules["start_values"] = [None, [3, -2, 0], [0.5, 0, 7]][seed % 3]
    rules["budget"] = [None, 20][seed % 4 == 0]
    expected = ignatius.field(weights, sources, **rules).costs

    def chunked(array):
        return da.from_array(array, random_chunks(rng, array.shape))

    if seed % 7 and "elevation" in rules:
        rules["elevation"] = chunked(rules["elevation"])
    if seed % 7 and "blocked" in rules:
        rules["blocked"] = {move: chunked(mask) for move, mask in rules["blocked"].items()}
    with dask.config.set(scheduler="threads" if seed % 8 < 4 else "synchronous", num_workers=3):
        assert_same_bits(ignatius.dask.field(chunked(weights), sources, **rules), expected)


@pytest.mark.parametrize("moves", [4, 16, "hex-odd-q", [(0, 3), (5, -1), (-2, 0)]])
def test_chunks_of_one_cell_and_of_none(moves):
    check(ROUGH[:6, :8], 1, (2, 3), moves=moves, wrap="both")
    check(ROUGH[:6, :8], ((0, 5, 0, 1), (1, 7, 0)), (2, 3), moves=moves)
    check(ROUGH[:1, :8], (1, 3), (0, 3), moves=moves, wrap="cols")


@pytest.mark.parametrize("weights", [snake(41, 30), snake(30, 41).T, np.zeros((30, 30), np.uint8)])
def test_corridors_and_free_ground_that_cross_many_borders(weights):
    check(weights, 7, (0, 0), moves=8, charge="mean", corners="forbid")


@pytest.mark.parametrize("dtype", ["?", "u1", ">i2", "i8", "f2", "f4", "g"])
def test_every_type_of_weight(dtype):
    check((ROUGH - 1.5).astype(int).astype(dtype), 13, [(0, 0), (30, 20)], wall=[0, 3])


def test_integers_are_added_exactly():
    check(2**53 + ROUGH.astype(np.int64), 13, (0, 0))
    with pytest.raises(OverflowError):
        ignatius.dask.field(da.full((2, 9), 2**62, chunks=2), (0, 0)).compute()


def test_masks_and_nodata_are_walls():
    values, heights = np.where(ROUGH > 8, 99, ROUGH), np.where(ROUGH < 2, -9999, ROUGH / 9)
    values[20, 3:40] = np.nan
    check(np.ma.masked_equal(values, 99), 9, (0, 1))
    weights, elevation = (
        xr.DataArray(a, attrs={"nodata": n}) for a, n in [(values, 99), (heights, -9999)]
    )
    expected = ignatius.field(weights, (0, 1), elevation=elevation).costs
    assert 1000 < np.isfinite(expected).sum() < 1700
    for ground in weights.chunk(9), weights:
        assert_same_bits(
            ignatius.dask.field(ground, (0, 1), elevation=elevation.chunk(16)), expected
        )


def test_sources_and_start_values_may_be_chunked_rasters():
    weights, mask, values = (
        da.from_array(ROUGH, 16),
        ROUGH > 8.9,
        np.where(ROUGH > 8, ROUGH, np.nan),
    )
    for sources, starts in (mask, None), (mask, values), (None, values), (mask, range(mask.sum())):
        expected = ignatius.field(ROUGH, sources, start_values=starts).costs
        sources, starts = (
            da.from_array(a, 11) if np.ndim(a) == 2 else a for a in (sources, starts)
        )
        assert_same_bits(ignatius.dask.field(weights, sources, start_values=starts), expected)


def test_arrays_that_are_not_chunked_and_fields_that_reach_nothing():
    assert ignatius.dask.field([[1, -1, 2]], (0, 0)).compute().tolist() == [[0, np.inf, np.inf]]
    check(ROUGH, 16, (0, 0), budget=0)
    check(ROUGH, 16, [])
    check(-ROUGH, 16, (0, 0))


def test_each_chunk_is_read_once_and_during_the_call():
    weights, reads = watched(ROUGH, 10)
    found = ignatius.dask.field(weights / weights.max(), (0, 0), moves=8)
    assert len(reads) == 20
    assert_same_bits(found, ignatius.field(ROUGH / ROUGH.max(), (0, 0), moves=8).costs)
    assert Counter(reads) == Counter(np.ndindex(4, 5))
    assert_same_bits(pickle.loads(pickle.dumps(found)), found)


def test_a_budget_reads_only_the_chunks_reached_and_their_neighbours():
    weights, reads = watched(ROUGH, 5)
    found = ignatius.dask.field(weights, (2, 2), budget=1)
    assert_same_bits(found, ignatius.field(ROUGH, (2, 2), budget=1).costs)
    assert sorted(reads) == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_grid_may_pass_the_limit_of_one_in_memory():
    weights = da.ones((60_000, 60_000), dtype=np.float32, chunks=1000)
    found = ignatius.dask.field(weights, (59_000, 58_999), budget=3)
    assert found[59_000, 58_999:59_005].compute().tolist() == [0, 1, 2, 3, np.inf, np.inf]


def test_the_lowest_chunk_goes_first():
    shares, weights = [], np.random.default_rng(1).uniform(1, 2, (160, 160))
    with dask.config.set(scheduler="synchronous"):
        ignatius.dask.field(da.from_array(weights, 20), (70, 70), moves=8, progress=shares.append)
    assert shares == sorted(shares) and shares[-2] < shares[-1] == 1
    assert 64 < len(shares) < 3 * 64


def test_progress_is_shown_when_it_is_asked_for(capsys):
    for progress in None, False, True:
        assert capsys.readouterr() == ("", "")
        ignatius.dask.field(da.from_array(ROUGH, 25), (0, 0), progress=progress)
    line = capsys.readouterr().err.split("\r")[-1]
    assert line.startswith("4 of 4 chunks reached") and line.endswith("done\n")


def test_the_result_goes_to_zarr(tmp_path):
    da.from_array(ROUGH, 16).to_zarr(tmp_path / "weights.zarr")
    ignatius.dask.field(da.from_zarr(tmp_path / "weights.zarr"), (0, 0)).to_zarr(
        tmp_path / "out.zarr"
    )
    assert_same_bits(da.from_zarr(tmp_path / "out.zarr"), ignatius.field(ROUGH, (0, 0)).costs)


@pytest.mark.parametrize("scheduler", ["threads", "synchronous"])
def test_ctrl_c_and_a_failed_read_stop_all_the_work(scheduler):
    def interrupt(_):
        raise KeyboardInterrupt

    def fail(chunk, block_id=None):
        if block_id == (2, 2):
            raise OSError("the disk has gone")
        return chunk

    weights, reads = watched(ROUGH, 5)
    with dask.config.set(scheduler=scheduler):
        with pytest.raises(KeyboardInterrupt):
            ignatius.dask.field(weights, (0, 0), progress=interrupt)
        assert len(reads) < 20
        with pytest.raises(OSError, match="the disk has gone"):
            ignatius.dask.field(weights.map_blocks(fail, dtype=float), (0, 0))
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("ignatius")]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"weights": da.ones((1, 4, 4))}, ValueError, "2-D array.*squeeze"),
        ({"weights": da.ones((0, 4))}, ValueError, "cannot have shape"),
        ({"weights": da.ones((4, 4), dtype=complex)}, TypeError, "real numbers"),
        ({"weights": da.ones((4, 4))[da.ones(4) > 0]}, ValueError, "compute_chunk_sizes"),
        ({"weights": da.ones((1, 2**24 + 1), chunks=2**23)}, ValueError, "16777216"),
        ({"sources": (40, 0)}, IndexError, "outside the grid"),
        ({"sources": da.ones((4, 4), dtype=bool)}, ValueError, "mask of shape"),
        ({"start_values": [np.nan]}, ValueError, "start value"),
        ({"budget": np.nan}, ValueError, "budget"),
        ({"elevation": da.ones((4, 4))}, ValueError, "elevation has shape"),
        ({"weights": ROUGH, "elevation": da.ones((4, 4))}, ValueError, "weights has shape"),
        ({"elevation": ROUGH * 99, "cell_size": 0.01}, ValueError, "cannot be in one unit"),
        ({"walk": "tobler"}, ValueError, "needs an elevation"),
        ({"blocked": {(0, 1): ROUGH}}, TypeError, "mask of booleans"),
        ({"blocked": {(1, 1): ROUGH > 5}}, ValueError, "move"),
        ({"links": [((0, 0), (0, 50), 1)]}, IndexError, r"links\[0\]"),
        ({"weights": ROUGH[1:], "moves": "hex-odd-r", "wrap": "rows"}, ValueError, "even number"),
        ({"progress": "yes"}, TypeError, "progress"),
    ],
)
def test_bad_input_is_refused_before_any_chunk_is_read(change, error, message):
    weights, reads = watched(ROUGH, 16)
    with pytest.raises(error, match=message):
        ignatius.dask.field(**({"weights": weights, "sources": (0, 0)} | change))
    assert not reads


def test_a_missing_dask_names_the_extra():
    code = "import sys; sys.modules['dask'] = None; import ignatius; print(1); import ignatius.dask"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert ran.stdout.strip() == b"1" and b"ignatius[dask]" in ran.stderr
