"""The jobs of docs/gis.md give the command's answer in `ignatius.geo`, whole and in chunks."""

import io
import os
import re
import shutil
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from test_geo_command import COMMAND, opened, run

from ignatius import geo

ROOT = Path(__file__).resolve().parents[2]
pytestmark = [
    pytest.mark.skipif(not COMMAND, reason="needs the command's path in IGNATIUS"),
    pytest.mark.filterwarnings("ignore:.*(walls touch|of the total)"),
]
TRAVEL = (
    "cover.tif --costs speeds.csv --speed km/h --time-unit minutes "
    "--burn island.gpkg:rivers=wall --burn roads.zip=speed"
)


@pytest.fixture(autouse=True)
def _island(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/gis", tmp_path / "gis"))


def layer(name):
    return geopandas.read_file("island.gpkg", layer=name)


def raster(name, is_chunked):
    return opened(name).chunk(70) if is_chunked else opened(name)


def travel():
    burn = [(layer("rivers"), "wall"), (geopandas.read_file("roads.zip"), "speed")]
    speeds = pd.read_csv("speeds.csv", index_col=0).speed_kmh.to_dict()
    return {"costs": speeds, "speed": "km/h", "time_unit": "minutes", "burn": burn}


def table(line):
    return pd.read_csv(io.StringIO(run(line)), dtype={"from": str})


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize("moves", [8, "any"])
def test_people_within_reach(is_chunked, moves):
    expected = table(
        f"field {TRAVEL} --moves {moves} --sources island.gpkg:clinics --id-field name -o t.npy "
        "--contours 30,60,120 --sum people.tif --summary -"
    )
    cover = raster("cover.tif", is_chunked)
    field = geo.field(cover, layer("clinics"), id_field="name", moves=moves, **travel())
    np.testing.assert_allclose(field.cost.fillna(np.inf), np.load("t.npy"), rtol=1e-11)
    assert field.cost.units == "minutes"
    with pytest.warns(match="not reached"):
        found = geo.summarise(field, raster("people.tif", is_chunked), within=[30, 60, 120])
    assert found.id.fillna("").tolist() == expected.id.fillna("").tolist()
    np.testing.assert_allclose(found[["within", "sum"]], expected[["within", "sum"]], rtol=1e-11)
    assert sum(found.attrs.values()) == pytest.approx(found["sum"].iloc[-1])
    assert found["sum"][found.within == np.inf].sum() == pytest.approx(opened("people.tif").sum())


def test_a_summary_keeps_the_text_of_ids_and_has_rows_for_an_empty_catchment():
    cover, spots = opened("cover.tif"), [(500_000, 4_982_000)] * 2 + [(495_000, 4_982_000)]
    for ids in ["007", "8", "9"], ["007", "7", "9"]:
        found = geo.summarise(geo.field(cover, spots, ids=ids), (cover > 0).astype(int))
        assert found.id.tolist() == [*ids, None]
        assert found["sum"][1] == 0
        assert found["sum"].sum() == (cover > 0).sum()


@pytest.mark.parametrize("is_chunked", [False, True])
def test_villages_to_markets(is_chunked):
    slopes = {"elevation": opened("heights.tif"), "walk": "tobler-factor"}
    expected = table(
        f"matrix {TRAVEL} --sources island.gpkg:villages --goals island.gpkg:markets --budget 90 "
        "--id-field name --elevation heights.tif --walk tobler-factor --routes a.gpkg"
    )
    sets = raster("cover.tif", is_chunked), layer("villages"), layer("markets")
    found = geo.matrix(*sets, id_field="name", budget=90, **travel(), **slopes).to_series()
    assert [*found.index] == [*zip(expected["from"], expected.to, strict=True)]
    np.testing.assert_allclose(found, expected.cost, rtol=1e-14)
    assert 10 < np.isfinite(found).sum() < 70
    lines = geo.network(*sets, id_field="name", budget=90, **travel(), **slopes)
    written = geopandas.read_file("a.gpkg").sort_values(["from", "to"], ignore_index=True)
    # In chunks, the choice among equal routes may differ.
    assert is_chunked or lines.geom_equals(written).all()
    assert lines.interpolate(0).geom_equals(written.interpolate(0)).all()
    measures = ["cost", "length"]
    np.testing.assert_allclose(lines[measures], written[measures], rtol=1e-12)


@pytest.mark.parametrize(
    ("keywords", "flags", "is_chunked"),
    [
        ({"turn_cost": 2000, "moves": 16}, "--turn-cost 2000 --moves 16", False),
        ({"moves": "any", "corners": "pay"}, "--moves any --corners pay", False),
        ({"charge_start": True}, "--charge-start --memory 4M", True),
    ],
)
def test_a_power_line(keywords, flags, is_chunked):
    ends, stops = [(-21.09, 44.99), (-20.92, 44.98)], [(-21.02, 45.02), (-20.98, 44.97)]
    run(
        "route cost.tif --burn island.gpkg:reserves=wall --from-lonlat -21.09,44.99 --via-lonlat "
        f"-21.02,45.02 --via-lonlat -20.98,44.97 --to-lonlat -20.92,44.98 {flags} -o a.gpkg"
    )
    burn, cost = [(layer("reserves"), None)], raster("cost.tif", is_chunked)
    found = geo.route(cost, lonlat=ends, via=stops, burn=burn, **keywords)
    assert found.cost == pytest.approx(geopandas.read_file("a.gpkg").cost[0], 1e-12)
    assert not layer("reserves").buffer(-100).intersects(shapely.geometry.shape(found)).any()


@pytest.mark.parametrize("walk", ["tobler", "naismith"])
def test_a_walk_in_hours_on_a_burnt_mask(walk):
    mask = (opened("cost.tif") == 8).astype("uint8").rio.write_nodata(None)
    mask.rio.to_raster("mask.tif")
    flags = f"--elevation heights.tif --walk {walk} --time-unit hours --burn roads.zip=0.5"
    keywords = {"elevation": opened("heights.tif"), "walk": walk, "time_unit": "hours"}
    keywords["burn"] = [(geopandas.read_file("roads.zip"), 0.5)]
    for name, weights, wall in ("", None, None), ("mask.tif --wall 1", mask, 1):
        run(f"field {name} {flags} --sources island.gpkg:markets -o t.npy")
        found = geo.field(weights, layer("markets"), wall=wall, **keywords)
        np.testing.assert_array_equal(found.cost.fillna(np.inf), np.load("t.npy"))
    with pytest.raises(ValueError, match="wall=1"):
        geo.field(mask, layer("markets"), **keywords)


def test_mistakes_are_named():
    cost, roads, clinics = opened("cost.tif"), geopandas.read_file("roads.zip"), layer("clinics")
    for keywords, words in [
        ({"burn": [(roads, "speed")]}, "speed='km/h'"),
        ({"burn": [(roads.assign(toll=[1, None, 2, 3]), "toll")]}, "shape 1 has"),
        ({"burn": (roads, 3)}, "list of"),
        ({"time_unit": "minutes"}, "not known to be seconds"),
    ]:
        with pytest.raises((ValueError, TypeError), match=re.escape(words)):
            geo.field(cost, clinics, **keywords)
    for nothing in None, shapely.Point():
        lacking = clinics.set_geometry([clinics.geometry[0], nothing, clinics.geometry[2]])
        with pytest.raises(ValueError, match="'Norhaven' has no geometry; skip_outside"):
            geo.field(cost, lacking, id_field="name")
    with pytest.raises(ValueError, match="give a point for each stop"):
        geo.route(cost, clinics[:1], clinics[1:], via=layer("reserves"))


def test_the_notebook_cells_of_the_guide():
    os.environ["MPLBACKEND"] = "agg"
    names = {}
    for cell in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/gis.md").read_text()):
        exec(cell, names)
    assert names["gain"] > 100
    assert len(names["corridors"]) == len(names["links"]) == 5
