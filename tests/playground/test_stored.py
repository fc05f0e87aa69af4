"""Addresses and drawings that 0.2.0 stored open with their meaning. If not, mend the playground."""

import json
from pathlib import Path

import pytest
from stored_facts import page_facts
from test_playground import PAGE, started

STORED = json.loads(Path(__file__).with_name("stored.json").read_text())


def filling(storage, name):
    """A script that puts back what the release left in one storage, unless the page has saved."""
    items = json.dumps(STORED["drawings"][name][storage])
    # It also runs on a new tab's blank page, which has no storage.
    is_empty = f"location.protocol === 'file:' && !{storage}.length"
    return f"if ({is_empty}) Object.assign({storage}, {items});"


@pytest.mark.parametrize("name", STORED["addresses"])
def test_an_address(visit, name):
    address = STORED["addresses"][name]
    page = started(visit(f"{PAGE.as_uri()}#{address['fragment']}"))
    assert page_facts(page) == address["facts"]


@pytest.mark.parametrize("storage", ["localStorage", "sessionStorage"])
@pytest.mark.parametrize("name", STORED["drawings"])
def test_saved_drawings_open_and_outlast_a_reload(visit, name, storage):
    page = started(visit(PAGE.as_uri(), script=filling(storage, name)))
    facts = STORED["drawings"][name]["facts"]
    assert page_facts(page) == facts
    page.reload()
    assert page_facts(started(page))["cases"] == facts["cases"]


def test_a_tabs_own_drawings_come_before_the_last_changed(visit):
    script = filling("localStorage", "one case") + filling("sessionStorage", "several cases")
    page = started(visit(PAGE.as_uri(), script=script))
    assert page_facts(page) == STORED["drawings"]["several cases"]["facts"]
