"""What a refusal or a note tells the user to do with GDAL works as it is printed.

Run by .ci/gis.sh, with the binary's path in IGNATIUS.
"""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from formats_peers import NORTH_UP, _scratch, run, save  # noqa: F401
from gis_defaults import around, cost, refusal, route
from pyproj import Transformer
from rasterio.control import GroundControlPoint
from rasterio.transform import Affine

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

ONES = np.ones((6, 8), "uint8")
CELL = [2, 5]
GRIDS = [("EPSG:32612", NORTH_UP), ("ESRI:54009", around("ESRI:54009", -112, 37, 30))]


def shell(line):
    done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == 0, (line, done.stderr)


def follow(said):
    """Runs the command line that a message ends with."""
    shell(said.splitlines()[-1])


def complete(said, words, rest):
    """Runs the program and options that a message names, on the user's own files."""
    assert words in said
    shell(f"{words} {rest}")


def sources_of(name, *flags):
    run("field", "w.tif", "--sources", name, *flags, "-o", "a.npy")
    return np.argwhere(np.load("a.npy") == 0).tolist()


def sources_refusal(name):
    return run("field", "w.tif", "--sources", name, "-o", "a.npy", code=2).stderr


def point(name, xy, **members):
    feature = {
        "type": "Feature",
        "properties": {},
        "geometry": {"type": "Point", "coordinates": xy},
    }
    Path(name).write_text(
        json.dumps({"type": "FeatureCollection", "features": [feature], **members})
    )


def grid(crs, transform):
    """Saves weights, and gives one cell's map coordinates and its degrees."""
    save("w.tif", ONES, crs=crs, transform=transform)
    xy = transform @ (CELL[1] + 0.5, CELL[0] + 0.5)
    return xy, Transformer.from_crs(crs, 4326, always_xy=True).transform(*xy)


@pytest.mark.parametrize("kind", ["fgb", "gml", "kml", "gpx"])
@pytest.mark.parametrize(("crs", "transform"), GRIDS)
def test_ogr2ogr_converts_features(crs, transform, kind):
    point("seed.geojson", grid(crs, transform)[1])
    system = "" if kind in ("kml", "gpx") else "-t_srs ESRI:102008"
    system = "-t_srs EPSG:3857" if kind == "gml" else system
    shell(f"ogr2ogr {system} 'my wells.{kind}' seed.geojson")
    follow(sources_refusal(f"my wells.{kind}"))
    assert sources_of("my wells.geojson") == [CELL]


@pytest.mark.parametrize("name", ["wells.shp", "wells.zip", "wells.gpkg"])
def test_ogr2ogr_places_features_that_name_no_system(name):
    point("seed.geojson", grid(*GRIDS[0])[0])
    shell("ogr2ogr wells.shp seed.geojson && rm wells.prj")
    shell("ogr2ogr wells.gpkg wells.shp")
    shell("python -m zipfile -c wells.zip wells.shp wells.shx wells.dbf")
    follow(sources_refusal(name))
    assert sources_of("wells-placed.gpkg") == [CELL]
    save("w.tif", ONES, crs=None)
    assert sources_of(name) == [CELL]


@pytest.mark.parametrize("members", [{}, {"crs": {"type": "link", "properties": {}}}])
@pytest.mark.parametrize(("crs", "transform"), GRIDS)
def test_ogr2ogr_names_the_system_of_geojson(crs, transform, members):
    point("wells.geojson", grid(crs, transform)[0], **members)
    follow(sources_refusal("wells.geojson"))
    assert sources_of("wells-placed.gpkg") == [CELL]


def test_ogr2ogr_converts_other_json():
    (x, y), lonlat = grid(*GRIDS[0])
    wells = {"type": "GeometryCollection", "geometries": [{"type": "Point", "coordinates": lonlat}]}
    topology = {"type": "Topology", "objects": {"wells": wells}, "arcs": []}
    esri = {
        "geometryType": "esriGeometryPoint",
        "spatialReference": {"wkid": 32612},
        "fields": [],
        "features": [{"attributes": {}, "geometry": {"x": x, "y": y}}],
    }
    for name, document in [("topology", topology), ("esri", esri)]:
        Path(f"{name}.json").write_text(json.dumps(document))
        follow(sources_refusal(f"{name}.json"))
        assert sources_of(f"{name}.geojson") == [CELL]


@pytest.mark.parametrize(("crs", "transform"), GRIDS)
def test_gdalwarp_aligns_a_raster_of_sites(crs, transform):
    grid(crs, transform)
    ids = np.zeros((18, 24), "uint8")
    ids[6:9, 15:18] = 7
    save("ids.tif", ids, crs=crs, transform=transform @ Affine.scale(1 / 3))
    follow(sources_refusal("ids.tif"))
    assert sources_of("ids-aligned.tif") == [CELL]


def test_gdal_translate_resamples_heights_that_have_no_place():
    grid(*GRIDS[0])
    save("z.tif", np.full((12, 16), 9, "int16"), crs=None, transform=None)
    walk = ["w.tif", "--to", "0,7", "--walk", "surface", "--elevation"]
    follow(refusal(*walk, "z.tif"))
    assert cost(*walk, "z-aligned.tif") == 210


def test_gdalwarp_turns_a_flipped_raster_north_up():
    save("w.tif", ONES, transform=NORTH_UP @ Affine(1, 0, 0, 0, -1, 6))
    save("z.tif", ONES)
    walk = ["--to", "0,7", "--walk", "surface", "--elevation", "z.tif"]
    complete(refusal("w.tif", *walk), "gdalwarp", "w.tif up.tif")
    assert cost("up.tif", *walk) == pytest.approx(210)


def test_gdalwarp_places_a_raster_by_its_control_points():
    corners = [(0, 0), (0, 8), (6, 0), (6, 8)]
    points = [GroundControlPoint(row, col, *(NORTH_UP @ (col, row))) for row, col in corners]
    save("a.tif", ONES, transform=None, gcps=points)
    complete(refusal("a.tif"), "gdalwarp", "a.tif b.tif")
    assert cost("b.tif", "--to", "0,7") == pytest.approx(210)


def test_gdal_translate_gives_a_grid_its_system():
    _, (lon, lat) = grid(*GRIDS[0])
    save("bare.tif", ONES, crs=None)
    ends = ["--from-lonlat", f"{lon},{lat}", "--to", "2,7"]
    for flags in (ends, ["--wgs84", "--format", "geojson"]):
        said = refusal("bare.tif", *flags)
        complete(said, "gdal_translate -a_srs", "EPSG:32612 bare.tif named.tif")
    assert cost("named.tif", *ends) == 60


@pytest.mark.parametrize("name", ["a.img", "a.nc", "a.bil", "a.vrt", "a.gpkg", "a.sdat", "a.xyz"])
def test_gdal_translate_converts_other_rasters(name):
    save("w.tif", ONES * 3)
    shell(f"gdal_translate w.tif {name}")
    complete(refusal(name), "gdal_translate", f"{name} b.tif")
    assert cost("b.tif", "--to", "0,7") == pytest.approx(630)


def test_gdal_translate_makes_a_file_that_is_read_in_blocks():
    save("a.asc", ONES * 3, driver="AAIGrid")
    complete(refusal("a.asc", "--memory", "64M"), "gdal_translate -co TILED=YES", "a.asc b.tif")
    assert cost("b.tif", "--to", "0,7", "--memory", "64M") == 630


def test_gdal_translate_keeps_the_real_parts():
    save("a.tif", ONES * np.complex64(3 + 1j))
    complete(refusal("a.tif"), "gdal_translate -ot Float32", "a.tif b.tif")
    assert cost("b.tif", "--to", "0,7") == 630


def test_gdal_translate_changes_the_compression():
    save("a.tif", ONES * 3, compress="lzma")
    complete(refusal("a.tif"), "gdal_translate -co COMPRESS=DEFLATE", "a.tif b.tif")
    assert cost("b.tif", "--to", "0,7") == 630


def test_gdal_translate_cuts_large_strips():
    save("a.tif", np.full((2000, 2000), 3.0), blockysize=2000, compress="deflate")
    line = ["--to", "0,7", "--memory", "16M"]
    complete(refusal("a.tif", *line), "gdal_translate -co TILED=YES", "a.tif b.tif")
    assert cost("b.tif", *line) == 630


@pytest.mark.parametrize(
    ("tag", "text", "words", "rest"),
    [
        (42113, "sea", "gdal_translate -a_nodata", "9 a.tif b.tif"),
        (42112, "<GDALMetadata><Item", "gdal_translate", "a.tif b.tif"),
    ],
)
def test_gdal_translate_mends_a_damaged_tag(tag, text, words, rest):
    tifffile.imwrite("a.tif", ONES * 3, extratags=[(tag, "s", 0, text)])
    complete(refusal("a.tif"), words, rest)
    assert cost("b.tif", "--to", "0,7") == 21


def test_gdal_translate_turns_cmyk_to_rgb():
    black = np.dstack([ONES * 0] * 3 + [ONES * 250])
    tifffile.imwrite("a.tif", black, photometric="separated")
    complete(route("a.tif")[1], "gdal_translate", "a.tif b.tif")
    assert cost("b.tif", "--to", "0,7") == 7 * 5


def test_gdal_translate_reads_a_mapinfo_placement():
    save("a.tif", ONES * 3, crs=None, transform=None)
    corners = [(0, 0), (8, 0), (0, 6)]
    points = ",\n".join(
        '({},{}) ({},{}) Label "Pt"'.format(*(NORTH_UP @ corner), *corner) for corner in corners
    )
    head = '!table\n!version 300\nDefinition Table\nFile "a.tif"\nType "RASTER"'
    Path("a.tab").write_text(f'{head}\n{points}\nCoordSys NonEarth Units "m"\n')
    complete(refusal("a.tif"), "gdal_translate", "a.tif b.tif")
    assert cost("b.tif", "--to", "0,7") == pytest.approx(630)


@pytest.mark.parametrize("name", ["a.geojson", "a.shp"])
def test_gdal_rasterize_makes_a_grid_of_features(name):
    point("seed.geojson", [10.5, 50.5])
    shell(f"ogr2ogr {name} seed.geojson")
    complete(
        refusal(name), "gdal_rasterize", f"-init 1 -burn 3 -te 10 50 12 51 -tr 1 1 {name} b.tif"
    )
    assert cost("b.tif", "--planar") == 2


def test_the_note_on_pages_leads_to_the_second():
    save("a.tif", ONES * 2)
    save("second.tif", ONES * 3)
    shell("gdal_translate -co APPEND_SUBDATASET=YES second.tif a.tif")
    assert "--page" in route("a.tif")[1]
    assert cost("a.tif", "--page", 2, "--to", "0,7") == 630


def test_a_datum_with_no_known_shift_takes_places_in_its_own_system():
    crs = "+proj=utm +zone=12 +a=6378300 +rf=296"
    save("w.tif", ONES, crs=crs)
    assert "--from-xy" in refusal("w.tif", "--from-lonlat", "-112.12,37.04")
    assert "--wgs84" in refusal("w.tif", "--wgs84", "--format", "geojson")
    assert cost("w.tif", "--from-xy", "400015,4099985", "--to", "0,7") == 210


def test_a_projection_that_is_not_known_is_measured_only_as_a_plane():
    save("w.tif", ONES, crs="+proj=vandg +R=6371000")
    with rasterio.open("w.tif") as raster:
        assert raster.crs.is_projected
    assert "--planar" in refusal("w.tif")
    assert cost("w.tif", "--planar", "--to", "0,7") == 210
