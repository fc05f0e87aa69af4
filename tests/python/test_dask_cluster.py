"""`ignatius.dask` on two worker processes of this machine."""

import gc
import os
import signal
import time
from collections import Counter

import dask.array as da
import numpy as np
import pytest
import rioxarray
import xarray as xr
from chunks import assert_same_bits, snake
from distributed import Client, LocalCluster, Lock
from distributed.comm.tcp import TCP
from distributed.comm.utils import to_frames
from distributed.utils import nbytes
from rasters import centre, raster

import ignatius
import ignatius.dask
from ignatius import geo

RULES = {"moves": 8, "charge": "mean"}


@pytest.fixture(scope="module")
def cluster():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    """It checks that a test leaves nothing on the workers."""
    with Client(cluster) as client:
        client.wait_for_workers(2, timeout=60)
        yield client
        wait_until(lambda: gc.collect() >= 0 and not cluster.scheduler.tasks)


def wait_until(is_so):
    deadline = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def made_by_workers(side, chunks):
    return da.random.default_rng(0).uniform(1, 9, (side, side), chunks=chunks)


def held(client):
    """The results on the workers, by their kind."""
    keys = {key for keys in client.has_what().values() for key in keys}
    return Counter((key if isinstance(key, str) else key[0]).rpartition("-")[0] for key in keys)


def test_uneven_chunks_from_anywhere(client, tmp_path):
    weights = np.ma.masked_greater(np.random.default_rng(0).uniform(0, 9, (60, 70)), 8)
    rules = RULES | {
        "wrap": "cols",
        "elevation": weights.data / 30,
        "links": [((0, 0), (50, 50), 2)],
    }
    expected = ignatius.field(weights, (0, 0), **rules).costs
    chunked = da.from_array(weights, ((1, 30, 29), (20, 2, 48)))
    for array in chunked, chunked.persist(), chunked.persist()[::-1][::-1], chunked.rechunk(25):
        found = ignatius.dask.field(array, (0, 0), **rules)
        assert found.chunks == array.chunks
        assert_same_bits(found, expected)
    found.to_zarr(tmp_path / "costs.zarr")
    assert_same_bits(da.from_zarr(tmp_path / "costs.zarr"), expected)


def test_a_map_from_file_to_file(client, tmp_path):
    land = raster(np.where(snake(21, 40) < np.inf, snake(21, 40), 99), "degrees", nodata=99)
    land.rio.to_raster(tmp_path / "land.tif")
    xy = [centre(land, 0, 0), centre(land, 19, 20)]
    with rioxarray.open_rasterio(tmp_path / "land.tif", chunks={"y": 8, "x": 16}) as opened:
        found, land = geo.field(opened, xy=xy, snap=500), opened.compute()
        assert geo.route(opened, *xy, snap=500).cost == geo.route(land, *xy, snap=500).cost
    expected = geo.field(land, xy=xy, snap=500)
    xr.testing.assert_identical(found.compute(), expected)
    found.cost.rio.to_raster(tmp_path / "costs.tif", tiled=True, lock=Lock("costs"))
    with rioxarray.open_rasterio(tmp_path / "costs.tif", masked=True) as saved:
        assert_same_bits(saved[0], expected.cost)


def test_a_field_of_a_grid_in_memory_travels_whole(client):
    field = ignatius.field(snake(9, 9), [(0, 0), (8, 8)], start_values=np.array([0.5, 3]))
    assert_same_bits(client.submit(getattr, field, "costs").result(), field.costs)


def test_only_borders_pass_through_the_client(client, monkeypatch):
    """The scheduler is in this process too, so its messages are counted with the client's."""
    counted, read, write = [], TCP.read, TCP.write

    async def counting_read(comm, *args, **keywords):
        message = await read(comm, *args, **keywords)
        counted.append(sum(map(nbytes, await to_frames(message, serializers=["dask", "pickle"]))))
        return message

    async def counting_write(comm, *args, **keywords):
        counted.append(await write(comm, *args, **keywords))
        return counted[-1]

    monkeypatch.setattr(TCP, "read", counting_read)
    monkeypatch.setattr(TCP, "write", counting_write)
    weights = made_by_workers(3000, 1000)
    found = ignatius.dask.field(weights, (1400, 1400), **RULES)
    total, during = found.sum().compute(), sum(counted)
    assert 100_000 < during < weights.nbytes / 6 and max(counted) < weights.blocks[0, 0].nbytes / 8
    expected = ignatius.field(weights, (1400, 1400), **RULES).costs
    assert sum(counted) > during + weights.nbytes
    assert total == pytest.approx(expected.sum(), rel=1e-12)


def test_only_the_last_state_of_each_block_is_kept(client):
    states = []

    def look(_):
        states.append(held(client)["ignatius-solve"])

    found = ignatius.dask.field(da.from_array(snake(30, 20), 10), (0, 0), progress=look)
    assert len(states) > 15 and max(states) <= 6 + 2
    kinds = {"ignatius-problem": 1, "ignatius-window": 6, "ignatius-solve": 6}
    wait_until(lambda: held(client) == kinds)
    assert_same_bits(found, ignatius.field(snake(30, 20), (0, 0)).costs)


def test_a_worker_may_be_killed_midway_or_afterwards(client):
    def kill_the_fullest():
        keys = client.has_what()
        address = max(keys, key=lambda at: sum("solve" in str(key) for key in keys[at]))
        killed.append(client.run(os.getpid, workers=[address])[address])
        os.kill(killed[-1], signal.SIGKILL)

    def midway(share):
        if share > 0.5 and not killed:
            kill_the_fullest()

    killed, weights = [], made_by_workers(300, 50)
    expected = ignatius.field(weights, (0, 0), **RULES).costs
    found = ignatius.dask.field(weights, (0, 0), progress=midway, **RULES)
    assert_same_bits(found, expected)
    client.wait_for_workers(2, timeout=60)
    kill_the_fullest()
    assert_same_bits(found, expected)
    assert len(set(killed)) == 2


def test_ctrl_c_leaves_nothing_but_what_the_user_holds(client):
    def interrupt(share):
        if share > 0.3:
            raise KeyboardInterrupt

    weights = made_by_workers(100, 20).persist()
    with pytest.raises(KeyboardInterrupt) as caught:
        ignatius.dask.field(weights, (0, 0), progress=interrupt)
    wait_until(lambda: [*held(client).values()] == [25])
    assert caught.traceback and weights.min().compute() >= 1
    del caught
