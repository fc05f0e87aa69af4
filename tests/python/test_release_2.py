"""Pickles that 0.2.0 wrote open with their meaning. If one does not, mend the package.

They are compared with recorded facts and never with new grids, whose defaults may change.
"""

import json
import pickle
import zipfile
from pathlib import Path

import pytest
from release.facts import facts_of

ARCHIVE = zipfile.ZipFile(Path(__file__).parent / "release" / "pickles-2.zip")
FACTS = json.loads(ARCHIVE.read("facts.json"))


def assert_same(found, recorded, place):
    """A dict may have gained keys, and a float may differ in its last digits."""
    assert type(found) is type(recorded), f"{place}: found {found}, recorded {recorded}"
    if isinstance(recorded, dict):
        for key, fact in recorded.items():
            assert_same(found[key], fact, f"{place}: {key}")
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), place
        for index, fact in enumerate(recorded):
            assert_same(found[index], fact, f"{place}[{index}]")
    elif isinstance(recorded, float):
        assert found == pytest.approx(recorded, rel=1e-12, nan_ok=True), place
    else:
        assert found == recorded, place


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FACTS)
def test_a_pickle(name):
    kind, loaded = name.split("/")[0], pickle.loads(ARCHIVE.read(f"{name}.pickle"))
    saved_again = pickle.loads(pickle.dumps(loaded))
    assert_same(facts_of(kind, loaded), FACTS[name], "loaded")
    assert_same(facts_of(kind, saved_again), FACTS[name], "saved again")
