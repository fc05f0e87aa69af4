"""Shapefiles and GeoPackages, read, burnt and written as GDAL does.

Run by .ci/gis.sh, with the binary's path in IGNATIUS.
"""

import json
import resource
import sqlite3
import struct
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import shapely
from formats_peers import BINARY, NORTH_UP, _scratch, gdal_cells, run, save  # noqa: F401
from gis_remedies import follow, shell
from gis_vectors import converted, features
from pyproj import CRS
from rasterio.features import rasterize
from scipy import ndimage

SHAPE, UTM = (40, 50), "EPSG:32612"
EVERY_CELL = ["--sources", "all.csv", "--charge-start", "--charge", "enter", "--moves", 4]


@pytest.fixture(autouse=True)
def _ground(_scratch):  # noqa: F811
    save("w.tif", np.ones(SHAPE, "uint8"))


def on_map(shapes):
    """From columns and rows."""
    return shapely.transform(shapes, lambda points: np.transpose(NORTH_UP @ tuple(points.T)))


def write(name, shapes, columns=None, crs=UTM, kind=None, **options):
    shapes, columns = np.array(shapes, object), columns or {"id": [*range(len(shapes))]}
    if crs not in (UTM, None):
        shapes = converted(shapes, UTM, crs)
    values = [np.array(it, object if isinstance(it[0], str) else None) for it in columns.values()]
    kind = kind or ("Unknown" if name.endswith("gpkg") else shapes[0].geom_type)
    wkb = shapely.to_wkb(shapes)
    pyogrio.raw.write(name, wkb, values, [*columns], geometry_type=kind, crs=crs, **options)


def weights(*flags):
    """With every cell a charged source, and steps too long to take, the field is the grid."""
    np.savetxt("all.csv", np.argwhere(np.ones(SHAPE)), fmt="%d", delimiter=",")
    found = []
    for way in [], ["--memory", "3M"]:
        run("field", "w.tif", *EVERY_CELL, "--cell-size", 1e6, *flags, *way, "-o", "a.npy")
        found.append(np.load("a.npy"))
    np.testing.assert_array_equal(*found)
    return found[0]


def random_shapes(kind, count=8):
    rng = np.random.default_rng(len(kind))
    spots = lambda n: rng.uniform(-4, 54, (n, 2))  # noqa: E731

    def ring(centre):
        return shapely.Point(centre).buffer(rng.uniform(4, 7), 3) - shapely.Point(centre).buffer(
            2.2
        )

    make = {
        "MultiPoint": lambda: shapely.MultiPoint(spots(4)),
        "MultiLineString": lambda: shapely.MultiLineString([spots(3), spots(2)]),
        "MultiPolygon": lambda: shapely.MultiPolygon([ring(at := spots(1)[0]), ring(at + 15)]),
    }[kind]
    return on_map([make() for _ in range(count)])


def sources(name, *flags, code=0):
    """The id of the catchment of each source, or the refusal."""
    done = run("field", "w.tif", "--sources", name, *flags, "--nearest", "z.geojson", code=code)
    if code:
        return done.stderr
    return [it["properties"]["id"] for it in json.loads(Path("z.geojson").read_text())["features"]]


def points(count):
    return on_map(shapely.points([(3.5 + 5 * at, 7.5) for at in range(count)]))


@pytest.mark.parametrize("kind", ["MultiPoint", "MultiLineString", "MultiPolygon"])
@pytest.mark.parametrize(
    ("name", "crs", "dimensions"),
    [
        ("s.shp", UTM, "XY"),
        ("s.shp", "EPSG:4326", "XYZM"),
        ("s.shp", "ESRI:54009", "XYM"),
        ("s.gpkg", "EPSG:3857", "XYZM"),
        ("s.gpkg", "+proj=laea +lat_0=37 +lon_0=-112 +datum=WGS84", "XYZ"),
    ],
)
def test_burnt_cells_are_those_of_gdal_rasterize(kind, name, crs, dimensions):
    shapes = [*random_shapes(kind), None, shapely.from_wkt(f"{kind} EMPTY")]
    write("flat.gpkg", shapes, {"toll": np.arange(len(shapes)) + 2.25}, crs, kind)
    shell(f"ogr2ogr -dim {dimensions} {name} flat.gpkg")
    save("gdal.tif", np.ones(SHAPE))
    write("utm.gpkg", shapes, {"toll": np.arange(len(shapes)) + 2.25}, UTM, kind)
    shell(f"gdal_rasterize -q {'-at' * ('Line' in kind)} -a toll utm.gpkg gdal.tif")
    expected = gdal_cells("gdal.tif")
    assert len(np.unique(expected)) > 3
    np.testing.assert_array_equal(weights("--burn", f"{name}=toll"), expected)


def test_a_burn_that_the_rasters_type_cannot_hold_is_exact():
    save("w.tif", np.full(SHAPE, 0.5, "float32"))
    write("s.shp", points(1))
    assert weights("--burn", "s.shp=0.1")[7, 3] == 0.1
    save("w.tif", np.full(SHAPE, 2, "uint8"))
    assert [weights("--burn", f"s.shp={value}")[7, 3] for value in (255, 70000)] == [255, 70000]


@pytest.mark.parametrize("moves", [8, 16, "any"])
def test_a_river_through_corners_has_no_gap_and_a_later_road_is_a_bridge(moves):
    write("river.shp", on_map([shapely.LineString([(-1, -1), (20, 20), (45, 45)])]))
    write("road.shp", on_map([shapely.LineString([(30, 10), (10, 30)])]))
    assert ndimage.label(np.isinf(weights("--burn", "river.shp=wall")))[1] == 1
    trip = ["route", "w.tif", "--from", "5,30", "--to", "35,3", "--moves", moves]
    river, road = ["--burn", "river.shp=wall"], ["--burn", "road.shp=1"]
    run(*trip, *river, "--corners", "allow", code=1)
    run(*trip, *road, *river, code=1)
    run(*trip, *river, *road)


@pytest.mark.parametrize(
    ("encoding", "name", "has_cpg"),
    [
        ("UTF-8", "Hôpital Đà Nẵng", True),
        ("UTF-8", "Hôpital Đà Nẵng", False),
        ("ISO-8859-1", "Clínica São José", True),
        ("ISO-8859-2", "Przychodnia Łódź", True),
        ("CP1251", "Городская больница", True),
        ("CP1251", "Городская больница", False),
        ("CP850", "Clínica São José", True),
        ("GBK", "第一人民医院", True),
        ("LDID/87", "Clínica São José", False),
    ],
)
def test_ids_keep_their_text(encoding, name, has_cpg):
    ids = [name, "007", "7"]
    write("seed.gpkg", points(3), {"code": ids, "big": [2**53 + 1, 2, 3]}, kind="Point")
    shell(f"ogr2ogr -lco ENCODING={encoding} s.shp seed.gpkg")
    if not has_cpg:
        Path("s.cpg").unlink(missing_ok=True)
    for file in "s.shp", "seed.gpkg":
        assert sources(file, "--id-field", "code") == ids
        assert sources(file, "--id-field", "BIG")[0] == str(2**53 + 1)


def test_a_shapefile_is_read_as_people_have_it():
    write("s.shp", points(3), {"code": [*"abc"]})
    parts = sorted(Path().glob("s.*"))
    with zipfile.ZipFile("download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for part in parts:
            archive.write(part, f"data/Wells{part.suffix.upper()}")
            archive.writestr(f"__MACOSX/data/._Wells{part.suffix}", "junk")
    for part in parts:
        Path(f"BIG{part.suffix.upper()}").write_bytes(part.read_bytes())
    Path("s.shx").unlink()
    for name in "download.zip", "download.zip:wells", "BIG.SHP", "s.shp":
        assert sources(name, "--id-field", "code") == [*"abc"]


def test_an_edited_shapefile_has_neither_its_deleted_shapes_nor_their_old_forms():
    lines = on_map([shapely.LineString([(2, row), (5, row)]) for row in (3.5, 9.5, 15.5)])
    write("s.shp", lines, {"code": [*"abc"]})
    longer = on_map(shapely.LineString([(2, 30.5), (5, 30.5), (9, 30.5)]))
    edit = "ogrinfo -q s.shp -oo AUTO_REPACK=NO -dialect sqlite -sql"
    shell(f"{edit} \"UPDATE s SET geometry = GeomFromText('{longer.wkt}') WHERE code = 'a'\"")
    shell(f"{edit} \"DELETE FROM s WHERE code = 'b'\"")
    assert sources("s.shp", "--id-field", "code") == ["a", "c"]
    np.testing.assert_array_equal(
        np.unique(np.nonzero(weights("--burn", "s.shp=5") == 5)[0]), [15, 30]
    )


def test_what_is_missing_is_named():
    write("s.shp", points(2), {"code": [*"ab"], "speed": [30.0, np.nan]})
    burn = ["route", "w.tif", "--burn"]
    assert "--speed km/h" in run(*burn, "s.shp=speed", code=2).stderr
    said = run(*burn, "s.shp=speed", "--speed", "km/h", code=2).stderr
    assert 'feature 2: its field "speed": it is empty' in said
    assert 'no field "pace", only ["code", "speed"]' in run(*burn, "s.shp=pace", code=2).stderr
    Path("s.dbf").unlink()
    assert "no .dbf file" in sources("s.shp", "--id-field", "code", code=2)
    assert "no .dbf file" in run(*burn, "s.shp=wall").stderr
    Path("s.prj").unlink()
    assert "no .prj file" in (said := sources("s.shp", code=2))
    follow(said)
    assert sources("s-placed.gpkg") == ["0", "1"]

    write("far.shp", [shapely.Point(0, 0)])
    assert "warning" in run(*burn, "far.shp=wall").stderr


def test_layers_are_chosen_by_name_and_names_stay_text():
    odd = 'x"; DROP TABLE wells; --'
    write("s.gpkg", points(1), {"code": ["a"]}, layer="wells")
    write("s.gpkg", points(2), {'it\'s "id"': ["b", "c"]}, layer=odd)
    said = sources("s.gpkg", code=2)
    assert "2 layers, and none was chosen" in said
    assert "--layer" in said
    assert 'no layer "roads"' in sources("s.gpkg:roads", code=2)
    assert sources("s.gpkg", "--layer", odd, "--id-field", 'it\'s "id"') == ["b", "c"]
    run("field", "w.tif", "--sources", "s.gpkg:WELLS", "--nearest", f"s.gpkg:{odd}'")
    assert {*pyogrio.list_layers("s.gpkg")[:, 0]} == {"wells", odd, f"{odd}'"}


def test_curved_types_are_read_unless_they_have_arcs():
    write("flat.gpkg", random_shapes("MultiPolygon"))
    shell("ogr2ogr -nlt MULTISURFACE s.gpkg flat.gpkg")
    np.testing.assert_array_equal(weights("--burn", "s.gpkg=3"), weights("--burn", "flat.gpkg=3"))
    arc = "CIRCULARSTRING (400100 4099900, 400200 4099800, 400300 4099900)"
    Path("arc.csv").write_text(f'WKT,id\n"{arc}",1\n')
    shell(f"ogr2ogr -a_srs {UTM} arc.gpkg arc.csv")
    assert "-nlt CONVERT_TO_LINEAR" in sources("arc.gpkg", code=2)
    shell("ogr2ogr -nlt CONVERT_TO_LINEAR lines.gpkg arc.gpkg")
    assert sources("lines.gpkg") == ["0"]


VALIDATE = "/usr/bin/python3 -m osgeo_utils.samples.validate_gpkg"
JOBS = {
    "routes": "route w.tif --from 1,1 --to 30,40 -o {}",
    "contours": "field w.tif --from 1,1 --contours=-1,300,900 -o {}",
    "catchments": "field w.tif --sources s.csv --id-field name --nearest {}",
    "corridor": "corridor w.tif --from 1,1 --to 30,40 --within 9% -o {}",
    "network": "matrix w.tif --sites s.csv --id-field name --routes {}",
}


@pytest.mark.parametrize(
    ("crs", "flags"), [(UTM, ""), (UTM, "--wgs84"), ("ESRI:102008", "--planar"), (None, "")]
)
@pytest.mark.parametrize("job", JOBS)
def test_a_geopackage_holds_what_geojson_does(job, crs, flags):
    save("w.tif", np.random.default_rng(0).integers(1, 9, SHAPE, "uint8"), crs=crs)
    Path("s.csv").write_text("name,row,col\n007,1,1\né,30,40\nsame,30,40\n")
    for name in "a.geojson", "a.gpkg":
        run(*JOBS[job].format(name).split(), *flags.split())
    (shapes, columns), (expected, wanted) = features("a.gpkg"), features("a.geojson")
    assert shapely.equals_exact(shapes, expected, 0).all()
    assert {name: it.tolist() for name, it in columns.items()} == {
        name: it.tolist() for name, it in wanted.items()
    }
    info = pyogrio.read_info("a.gpkg")
    np.testing.assert_allclose(info["total_bounds"], shapely.total_bounds(expected))
    if crs:
        assert CRS(info["crs"]).equals(4326 if "wgs84" in flags else crs, ignore_axis_order=True)
    # GDAL 3.6's validator reads the wrong bit for the flag of an empty geometry.
    if not shapely.is_empty(shapes).any():
        shell(f"{VALIDATE} a.gpkg")


def dump(name):
    with closing(sqlite3.connect(name)) as database:
        return database.execute("SELECT * FROM wells").fetchall()


def test_writing_keeps_the_other_layers_and_replaces_only_our_own():
    shell("gdal_translate -q -of GPKG -co RASTER_TABLE=ground w.tif s.gpkg")
    write("seed.gpkg", points(2), crs="EPSG:4979", layer="wells")
    shell("ogr2ogr -update s.gpkg seed.gpkg && ogr2ogr -update -nln contours s.gpkg seed.gpkg")
    before, job = dump("s.gpkg"), ["field", "w.tif", "--sources", "s.gpkg:wells", "--contours"]
    stored = Path("s.gpkg").read_bytes()
    assert "never replaced" in run(*job, 90, "-o", "s.gpkg", code=2).stderr
    assert "never replaced" in run(*job, 90, "-o", "s.gpkg:Ground", code=2).stderr
    run(*job, 90, "-o", "s.gpkg:near", "--nearest", "missing/z.tif", code=2)
    assert Path("s.gpkg").read_bytes() == stored

    # Another program has it open, with a change that is not yet in the main file.
    with closing(sqlite3.connect("s.gpkg")) as other:
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes AS SELECT 1")
        run(*job, 90, "-o", "s.gpkg:near", "--nearest", "s.gpkg")
        assert other.execute("SELECT count(*) FROM near, notes").fetchall() == [(1,)]
    shell("ogrinfo -q s.gpkg -sql \"SELECT CreateSpatialIndex('near', 'geom')\"")
    run(*job, "90,200", "-o", "s.gpkg:near")
    assert pyogrio.read_info("s.gpkg", "near")["features"] == 2
    assert {*pyogrio.list_layers("s.gpkg")[:, 0]} >= {"wells", "contours", "near", "catchments"}
    assert dump("s.gpkg") == before
    shell(f"gdalinfo GPKG:s.gpkg:ground && {VALIDATE} s.gpkg")

    Path("text.gpkg").write_text("my notes, which are no database at all")
    assert "not a GeoPackage" in run(*job, 90, "-o", "text.gpkg", code=2).stderr
    assert Path("text.gpkg").read_text().startswith("my notes")


def capped(*words, seconds=10):
    """Within 400 MB of address space and so many seconds of CPU."""

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    line = [BINARY, "route", "w.tif", "--threads", "1", *words]
    return subprocess.run(line, capture_output=True, text=True, preexec_fn=limit, check=False)


@pytest.mark.parametrize("part", ["s.shp", "s.shx", "s.dbf", "s.zip", "s.gpkg"])
def test_damage_is_refused_or_harmless(part):
    shapes = random_shapes("MultiPolygon", 3)
    write("s.shp", shapes)
    with zipfile.ZipFile("s.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for extension in "shp", "shx", "dbf", "prj":
            archive.write(f"s.{extension}")
    write("s.gpkg", shapes, layer_options={"SPATIAL_INDEX": "NO"})
    whole, rng = Path(part).read_bytes(), np.random.default_rng(1)
    flag = f"{part if part[2:] in ('zip', 'gpkg') else 's.shp'}=id"
    used = np.flatnonzero(np.frombuffer(whole, "u1"))
    for at in [*rng.choice(used, 25), *range(0, min(len(whole), 164), 8)]:
        Path(part).write_bytes(whole[:at] + b"\xff\xff\xff\x7f" + whole[at + 4 :])
        done = capped("--burn", flag)
        assert done.returncode in (0, 2), (at, done.stderr)
        assert "memory" not in done.stderr, (at, done.stderr)
    for length in 0, 50, len(whole) // 2, len(whole) - 9:
        Path(part).write_bytes(whole[:length])
        assert capped("--burn", flag).returncode == 2, length


def test_huge_claims_are_refused_under_a_cap():
    write("s.gpkg", points(1), layer="wells", layer_options={"SPATIAL_INDEX": "NO"})
    header = b"GP\0\1" + struct.pack("<i", 32612)
    for wkb in struct.pack("<BII", 1, 2, 2**32 - 1), struct.pack("<BII", 1, 7, 1) * 100_000:
        with closing(sqlite3.connect("s.gpkg")) as database, database:
            database.execute("UPDATE wells SET geom = ?", [header + wkb])
        assert "feature 1: its geometry is damaged" in capped("--sources", "s.gpkg").stderr
    for last in "", "WHERE n < 0":
        endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)"
        with closing(sqlite3.connect("s.gpkg")) as database:
            database.executescript(
                "DROP VIEW IF EXISTS v; UPDATE gpkg_geometry_columns SET table_name = 'v';"
                f"CREATE VIEW v AS {endless} SELECT n, NULL AS geom FROM c {last}"
            )
        assert "is a view" in capped("--burn", "s.gpkg=1").stderr
    with zipfile.ZipFile("s.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("s.shp", bytes(50 << 20))
    assert "does not start as a shapefile" in capped("--sources", "s.zip").stderr


def test_many_shapes_that_overlap_take_little_memory():
    save("w.tif", np.ones((3000, 40), "uint8"))
    cover = on_map(shapely.box(-1, -1, 41, 3001))
    write("s.shp", [cover] * 10_000)
    # This is real work, which a debug build does nearly ten times as slowly.
    assert capped("--burn", "s.shp=2", "--cost-only", seconds=60).returncode == 0


def test_polygon_sites_have_gdals_cells_in_every_format():
    shapes = random_shapes("MultiPolygon")
    for name in "s.shp", "s.gpkg":
        write(name, shapes, crs="EPSG:4326")
        run("field", "w.tif", "--sources", name, "--skip-outside", "-o", "a.npy")
        expected = rasterize(shapes, SHAPE, transform=NORTH_UP)
        np.testing.assert_array_equal(np.load("a.npy") == 0, expected)
