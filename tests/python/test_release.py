"""Pickles that the release wrote open whole. If one does not, mend the package, not the pickle."""

import json
import pickle
import zipfile
from pathlib import Path

import pytest
from release.write_pickles import read_grid, read_route

import ignatius

ARCHIVE = zipfile.ZipFile(Path(__file__).parent / "release" / "pickles.zip")
pytestmark = pytest.mark.filterwarnings("error")


def pickles(kind):
    return [name for name in ARCHIVE.namelist() if name.startswith(kind) and name[-1].isdigit()]


def recorded(name):
    return json.loads(ARCHIVE.read(name.split(".")[0] + ".json"))


def assert_same(found, expected):
    # As text, 1 differs from 1.0.
    assert json.dumps(found) == json.dumps(expected)


@pytest.mark.parametrize("name", pickles("grid"))
def test_a_grid(name):
    grid, expected = pickle.loads(ARCHIVE.read(name)), recorded(name)
    assert type(grid) is ignatius.Grid
    for twin in grid, pickle.loads(pickle.dumps(grid)):
        found = read_grid(twin)
        found["rules"] = {key: found["rules"][key] for key in expected["rules"]}
        assert_same(found, expected)
    grid[0, 0] = 1
    assert grid[0, 0] == 1
    for wall in expected["rules"]["wall"]:
        grid[0, 0] = wall
        assert grid[0, 0] is None


@pytest.mark.parametrize("name", pickles("route"))
def test_a_route(name):
    route, expected = pickle.loads(ARCHIVE.read(name)), recorded(name)
    assert type(route) is ignatius.Route
    assert_same(read_route(route), expected)
    assert len(route) == len(expected["cells"])
    assert f"cost {expected['cost']}" in repr(route)
    assert pickle.loads(pickle.dumps(route)) == route
    # Whatever a route has gained since must work on an old one too.
    for attribute in dir(ignatius.Route):
        if not attribute.startswith("_"):
            getattr(route, attribute)
