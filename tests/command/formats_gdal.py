"""We see GDAL's cells, mask, placement and system, or we refuse.

Where a file marks missing cells in several ways, GDAL heeds only one, and we heed all.

Run by .ci/formats.sh, with the binary's path in IGNATIUS.
"""

import json
from pathlib import Path

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import tifffile
from formats_peers import (
    INTEGERS,
    NORTH_UP,
    TILES,
    assert_outputs_lie_on,
    assert_reads,
    gdal_cells,
    run,
    sample,
    save,
)
from PIL import Image
from pyproj import Geod
from rasterio.crs import CRS
from rasterio.transform import Affine

TYPES = [*INTEGERS, "float32", "float64"]
SCALE = (33550, "d", 3, (30, 20, 0))
TIE = (33922, "d", 6, (0, 0, 0, 6e5, 2.1e5, 0))
MATRIX = (34264, "d", 16, (5, 0, 0, 7, 0, -5, 0, 9, 0, 0, 0, 0, 0, 0, 0, 1))
WORLD = "10\n0\n0\n-10\n5\n95\n"
SMALL = [[1, 2, 3], [4, 2, 6]]
VALID = np.array([[255, 255, 0], [255, 255, 255]], "uint8")

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tagged(cells, dtype, *tags, **options):
    tifffile.imwrite("in.tif", np.array(cells, dtype, ndmin=2), extratags=tags, **options)


def nodata_tag(text):
    return (42113, "s", 0, text)


def keys(pairs):
    entries = [part for key, value in sorted(pairs.items()) for part in (key, 0, 1, value)]
    return (34735, "H", 4 + len(entries), (1, 1, 0, len(pairs), *entries))


def aux(body, band=None, name="in.tif.aux.xml"):
    body = f'<PAMRasterBand band="{band}">{body}</PAMRasterBand>' if band else body
    Path(name).write_text(f"<PAMDataset>{body}</PAMDataset>")


def said(name, *flags):
    return run("field", name, "--from", "0,0", *flags, "-o", "said.npy").stderr


def assert_as_gdal(name="in.tif", band=1, nodata=None, flags=()):
    """GDAL's cells and walls, walls at `nodata` too, and an output that lies on the input."""
    cells = gdal_cells(name, band)
    cells[cells == nodata] = np.inf
    assert_reads(name, cells, "--band", band)
    start = ",".join(map(str, np.argwhere(np.isfinite(cells))[0]))
    run("field", name, "--band", band, "--from", start, *flags, "-o", "out.tif")
    with rasterio.open(name) as given, rasterio.open("out.tif") as written:
        np.testing.assert_allclose(written.transform[:6], given.transform[:6], rtol=1e-12)
        if given.crs and not given.transform.is_identity:
            assert written.crs.to_dict() == given.crs.to_dict()
    return cells


CODECS = ["none", "lzw", "deflate", "zstd", "packbits", "lerc", "lerc_deflate", "lerc_zstd"]


@pytest.mark.parametrize("endianness", ["little", "big"])
@pytest.mark.parametrize("compress", CODECS)
@pytest.mark.parametrize("dtype", TYPES)
def test_types_and_codecs(dtype, compress, endianness):
    if "lerc" in compress and "int64" in dtype:
        pytest.skip("LERC has no 64-bit integers")
    cells = np.floor(sample(dtype, (2, 19, 37))).astype(dtype)
    cells[:, 3:9, 4:30] = 99
    save("in.tif", cells, nodata=99, compress=compress, endianness=endianness, **TILES)
    assert_reads("in.tif", gdal_cells("in.tif", 2), "--band", 2)


@pytest.mark.parametrize(
    ("options", "name"),
    [({"compress": "lzma"}, "LZMA"), ({"compress": "ccittfax4", "nbits": 1}, "CCITT")],
)
def test_other_codecs_are_named(options, name):
    save("in.tif", np.ones((2, 3), "uint8"), **options)
    message = run("route", "in.tif", code=2).stderr
    assert name in message
    assert "gdal_translate" in message


@pytest.mark.parametrize(("bands", "options"), [(1, {}), (3, {}), (3, {"photometric": "ycbcr"})])
def test_jpeg_compression_is_near_and_noted(bands, options):
    cells = np.ones((bands, 32, 32), "uint8") * np.array([200, 90, 40], "uint8")[:bands, None, None]
    save("in.tif", cells, compress="jpeg", **options)
    for band in range(1, bands + 1):
        flags = ["--band", band, "--to", "0,1", "--cell-size", 1, "--format", "json"]
        done = run("route", "in.tif", *flags)
        assert "JPEG" in done.stderr
        assert abs(json.loads(done.stdout)["cost"] - gdal_cells("in.tif", band)[0, 0]) <= 2


def test_pages_of_a_placed_raster_are_noted():
    pages = sample("uint8", (5, 6, 7))
    tifffile.imwrite("in.tif", pages, photometric="minisblack", extratags=[SCALE, TIE])
    assert_as_gdal()
    assert "first of 5 pages" in said("in.tif")


SPELLINGS = [
    *["", "2", " 2 ", "+2", "2.0", "2.5", "2,5", "2.0000004", "1.9999999", "0", "-0.0"],
    *["258", "-9999", "nan", "NaN", "inf", "-1.#IND", "1.#QNAN", "-1.#IND00", "1.#INF", "1e39"],
]


@pytest.mark.parametrize("text", SPELLINGS)
@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float32", "float64"])
def test_nodata_spellings(dtype, text):
    tagged([1, 0, 2, 2.5, 2.000002, 7], dtype, nodata_tag(text))
    assert_reads("in.tif", gdal_cells("in.tif"))


@pytest.mark.parametrize("text", ["1.#IND", "-nan(ind)", "nan(snan)", "NaNQ", "None"])
def test_spellings_of_nan_that_gdal_takes_for_a_number(text):
    tagged([2, 0, np.nan], "float32", nodata_tag(text))
    assert_reads("in.tif", np.array([[2, 0, np.inf]]))


@pytest.mark.parametrize("digits", [5, 6, 7, 8, 17])
@pytest.mark.parametrize("value", [9999.9, 0.1, 1e20, 9.96921e36, 3.4028234663852886e38])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_rounded_nodata(dtype, value, digits):
    # The fraction comes first, so that the rest is read on the path for plain floats.
    near = np.minimum(value * (1 + np.arange(-6, 7) * 1.1e-7), np.finfo("float32").max)
    tagged([[0.5] * 13, *[near] * 90], dtype, nodata_tag(f"{value:.{digits - 1}e}"))
    assert_reads("in.tif", gdal_cells("in.tif"))


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_64_bit_nodata_is_exact(dtype):
    top = int(np.iinfo(dtype).max)
    tagged([1, top, 5], dtype, nodata_tag(str(top)))
    assert_reads("in.tif", np.array([[1, np.inf, 5]]))


@pytest.mark.parametrize("text", ["7", "nan", "-9999", "300"])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_sparse_blocks_hold_the_nodata_value(dtype, text):
    cells = sample(dtype) // 2 + 8
    cells[16:32, 32:64] = 0
    save("in.tif", cells, sparse_ok=True, **TILES)
    aux(f"<NoDataValue>{text}</NoDataValue>", band=1)
    assert_as_gdal()


AUX = [
    ("<NoDataValue>2</NoDataValue>", 1),
    ("<NoDataValue>2.00000000000000E+00</NoDataValue>", 2),
    ('<NoDataValue le_hex_equiv="0000000000000840">2</NoDataValue>', 1),
    ("<nodatavalue>2</nodatavalue>", 1),
    ("<NoDataValue></NoDataValue>", 1),
    ("<NoDataValue>nan</NoDataValue>", 1),
    ('<Metadata><MDI key="STATISTICS_MEAN">2</MDI></Metadata>', 1),
    ('<Metadata><MDI key="NODATA_VALUES">2 3</MDI></Metadata>', None),
    ("<GeoTransform> 1.0e+01, 2, 0.5, 30, 0.5, -2</GeoTransform>", None),
    ("<SRS>EPSG:3035</SRS>", None),
    (f"<SRS>{CRS.from_epsg(27700).to_wkt()}</SRS>", None),
    (f"<SRS>{CRS.from_epsg(2263).to_wkt(version='WKT2_2019')}</SRS>", None),
    (f"<SRS>{CRS.from_string('ESRI:54009').to_wkt()}</SRS>", None),
]


@pytest.mark.parametrize(("body", "band"), AUX, ids=range(len(AUX)))
@pytest.mark.parametrize("nodata", [None, 6])
def test_aux_xml(body, band, nodata):
    save("in.tif", np.array([SMALL, [[1, 3, 2], [6, 2, 4]]], "uint8"), nodata=nodata)
    aux(body, band)
    outranked = nodata if "NODATA_VALUES" in body else None
    assert_as_gdal(band=1, nodata=outranked)
    assert_as_gdal(band=2, nodata=outranked)


def test_side_files_that_cannot_be_used_are_refused():
    tagged(SMALL, "uint8")
    assert said("in.tif") == ""
    for name, content, word in [
        ("in.tif.aux.xml", "<PAMDataset><PAMRaster", "in.tif.aux.xml"),
        ("in.tif.aux.xml", "<PAMDataset><GCPList/></PAMDataset>", "control points"),
        ("in.tfw", "10\n0\n", "in.tfw"),
        ("in.tab", "!table", "in.tab"),
        ("in.aux", "EHFA_HEADER_TAG", "in.aux"),
    ]:
        Path(name).write_text(content)
        error = run("route", "in.tif", code=2).stderr.splitlines()[-1]
        assert word in error
        if "<PAMRaster" not in content:
            assert "--cell-size" in error
            assert_reads("in.tif", np.array(SMALL))
        Path(name).unlink()


def test_a_scale_and_an_offset_in_aux_xml():
    tagged(SMALL, "uint8")
    aux("<Scale>2</Scale><Offset>0.5</Offset>", band=1)
    assert_reads("in.tif", np.array(SMALL) * 2 + 0.5)


@pytest.mark.parametrize("name", ["in.tfw", "in.TFW", "in.Tfw", "in.tifw", "in.wld", "IN.WLD"])
@pytest.mark.parametrize("text", [WORLD, "10,5\r\n\r\n 1\r\n2\r\n-1.05E+01\r\n5\r\n95"])
def test_world_files(name, text):
    tagged(SMALL, "uint8", keys({1024: 1, 1025: 2, 3072: 32632}))
    Path(name).write_bytes(text.encode())
    assert_as_gdal()
    assert name in said("in.tif")


@pytest.mark.parametrize("world", [False, True])
@pytest.mark.parametrize(
    "tags",
    [
        [SCALE],
        [SCALE, TIE],
        [SCALE, MATRIX],
        [TIE],
        [MATRIX, keys({1025: 2})],
        [SCALE, keys({1025: 2})],
        [(33550, "d", 3, (0, 0, 0)), TIE, MATRIX],
        [(33550, "d", 3, (30, -20, 0)), TIE],
    ],
)
def test_placement_tags(tags, world):
    tagged(SMALL, "uint8", *tags)
    if world:
        Path("in.tfw").write_text(WORLD)
        Path("in.wld").write_text(WORLD.replace("10", "12"))
    # A tie point with no scale is a control point.
    is_unplaced = tags == [TIE] and not world
    assert_as_gdal(flags=["--cell-size", 1] * is_unplaced)


@pytest.mark.parametrize(
    ("suffix", "world"),
    [("png", "pgw"), ("png", "pngw"), ("png", "wld"), ("bmp", "bpw"), ("jpg", "jgw")],
)
def test_pictures_have_side_files_too(suffix, world):
    name = f"in.{suffix}"
    Image.fromarray(np.array([[9] * 3] * 2 if suffix == "jpg" else SMALL, "uint8")).save(name)
    Path(f"in.{world}").write_text(WORLD)
    aux("<SRS>EPSG:32632</SRS>", name=f"{name}.aux.xml")
    assert_as_gdal(name)
    if suffix == "png":
        aux("<NoDataValue>2</NoDataValue>", 1, f"{name}.aux.xml")
        assert np.isinf(assert_as_gdal(name)).sum() == 2


def write_mask(internal, valid=VALID):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal), rasterio.open("in.tif", "r+") as raster:
        raster.write_mask(valid)


@pytest.mark.parametrize("nodata", [None, 2])
@pytest.mark.parametrize("where", ["inside", "in.tif.msk", "in.tif.MSK"])
def test_masks(where, nodata):
    save("in.tif", np.array([SMALL] * 2, "float32"), nodata=nodata)
    write_mask(where == "inside")
    if where != "inside":
        Path("in.tif.msk").rename(where)
    assert np.isinf(assert_as_gdal(band=2, nodata=nodata)).sum() == (3 if nodata else 1)


@pytest.mark.parametrize(("name", "driver"), [("in.asc", "AAIGrid"), ("in.png", "PNG")])
def test_mask_files_of_other_formats(name, driver):
    save("in.tif", np.array(SMALL, "uint8"))
    rasterio.shutil.copy("in.tif", name, driver=driver)
    write_mask(False)
    Path("in.tif.msk").rename(f"{name}.msk")
    assert np.isinf(assert_as_gdal(name)).sum() == 1


def test_a_mask_for_each_band():
    save("in.tif", np.array([SMALL] * 2, "uint8"))
    save("in.tif.msk", np.array([VALID, VALID[::-1]]), driver="GTiff")
    # GDAL passes over a mask that lacks its flags.
    assert_reads("in.tif", np.where(VALID, SMALL, np.inf))
    assert "in.tif.msk" in said("in.tif")
    with rasterio.open("in.tif.msk", "r+") as mask:
        mask.update_tags(INTERNAL_MASK_FLAGS_1=0, INTERNAL_MASK_FLAGS_2=0)
    assert np.isinf(assert_as_gdal(band=1)[0, 2])
    assert np.isinf(assert_as_gdal(band=2)[1, 2])


@pytest.mark.filterwarnings("ignore::rasterio.errors.NodataShadowWarning")
@pytest.mark.parametrize("nodata", [None, "9", "-1"])
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
@pytest.mark.parametrize("bands", [2, 3, 4, 5])
def test_alpha(bands, dtype, nodata):
    cells = np.dstack([SMALL] * (bands - 1) + [VALID // 255])
    layout = {"photometric": "minisblack", "planarconfig": "contig"}
    tags = [nodata_tag(nodata)] if nodata else []
    tagged(cells, dtype, *tags, extrasamples=[0] * (bands - 2) + [2], **layout)
    assert_reads("in.tif", np.where(VALID, SMALL, np.inf))
    assert_reads("in.tif", gdal_cells("in.tif", bands), "--band", bands, "--wall", "none")


@pytest.mark.parametrize(
    "changes",
    [
        {3072: 26943, 3076: 9003},
        {3072: 26943, 3076: 9002},
        {3072: 2263, 3076: 9001},
        {3072: 2263, 3076: 9003},
        {3072: 2154, 3076: 9096},
        {3072: 32632, 2048: 4322},
        {3072: 32632, 2048: 4326, 3076: 9001, 3074: 16032},
        {3072: 32632, 3075: 1},
    ],
)
def test_keys_that_change_a_registered_system(changes):
    tagged(SMALL, "float32", SCALE, TIE, keys({1024: 1, **changes}))
    assert_outputs_lie_on("in.tif", (0, 0), (1, 2))


def test_a_system_that_cannot_be_restated_is_a_warning():
    modified_alaska = keys({1024: 1, 2048: 4267, 3072: 32767, 3075: 2})
    tagged(SMALL, "float32", SCALE, TIE, modified_alaska)
    done = run("field", "in.tif", "--planar", "--from", "0,0", "-o", "out.asc")
    assert "coordinate system" in done.stderr
    assert not Path("out.prj").exists()
    assert_as_gdal(flags=["--planar"])


PLACED = "xllcorner 100 / yllcorner 200 / cellsize 10"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (f"{PLACED} / NODATA_value 9999.9", "1 9999.900390625 3"),
        (f"{PLACED} / NODATA_value 9999.900390625", "1 9999.9 3"),
        (f"{PLACED} / NODATA_value 99999999", "1 99999998 99999999"),
        (f"{PLACED} / NODATA_value 99999999", "1.0 99999998 99999999"),
        (f"{PLACED} / NODATA_value 4294967295", "1 4294967295 4294967296"),
        (f"{PLACED} / NODATA_value 1.7976931348623e308", "1 1.7976931348623157e308 3"),
        (f"{PLACED} / NODATA_value 2.5", "1 2 3"),
        (f"{PLACED} / NODATA_value 2.0", "1 2 3"),
        (f"{PLACED} / NODATA_value -1.#IND", "1 -1.#IND 3"),
        (f"{PLACED} / NODATA_value null", "1 null 3"),
        (f"{PLACED} / byteorder LSBFIRST / NODATA_value 2", "1 2 3"),
        (f"{PLACED} / NODATA_value 2 / BYTEORDER MSBFIRST", "1 2 3"),
        (f"{PLACED} / dx 3 / dy 4", "1 2 3"),
        (PLACED.replace(" / ", " "), "1 2 3"),
        (PLACED.replace("corner", "center"), "1 2 3"),
    ],
)
def test_esri_headers(header, cells):
    Path("in.asc").write_text(f"ncols 3 / nrows 1 / {header} / {cells}\n".replace(" / ", "\n"))
    assert_as_gdal("in.asc")
    assert "warning" not in said("in.asc")


def test_esri_side_files():
    Path("in.asc").write_text(f"ncols 3 / nrows 1 / {PLACED} / 1 2 3\n".replace(" / ", "\n"))
    aux("<NoDataValue>2</NoDataValue>", 1, "in.asc.aux.xml")
    assert_reads("in.asc", np.array([[1, np.inf, 3]]))
    Path("in.PRJ").write_text("Projection GEOGRAPHIC\nDatum WGS84\nUnits DS\nParameters\n")
    run("field", "in.asc", "--from", "0,0", "-o", "out.asc")
    with rasterio.open("in.asc") as given, rasterio.open("out.asc") as written:
        np.testing.assert_allclose(written.transform[:6], given.transform[:6])
        assert written.crs == given.crs


def first_steps(name):
    """The lengths of the steps down and right from the first cell, and the notes."""
    notes = said(name)
    costs = np.load("said.npy")
    return [costs[1, 0], costs[0, 1]], notes


GEOGRAPHIC = [
    CRS.from_epsg(4326).to_wkt(),
    CRS.from_epsg(4326).to_wkt().lower(),
    CRS.from_epsg(4326).to_wkt(version="WKT1_ESRI"),
    CRS.from_epsg(4326).to_wkt(version="WKT2_2015"),
    CRS.from_epsg(4326).to_wkt(version="WKT2_2019"),
    CRS.from_string("EPSG:4326+5773").to_wkt(),
    CRS.from_string("EPSG:4326+5773").to_wkt(version="WKT2_2019"),
    CRS.from_string("+proj=longlat +ellps=intl +towgs84=1,2,3").to_wkt(version="WKT2_2019"),
    "Projection GEOGRAPHIC\nDatum WGS84\nUnits DD",
    "+proj=longlat +datum=WGS84",
    "EPSG:4326",
]


@pytest.mark.parametrize("system", GEOGRAPHIC, ids=range(len(GEOGRAPHIC)))
def test_degrees_are_known_however_they_are_spelt(system):
    placement = Affine(1, 0, 5, 0, -1, 37.5)
    save("in.asc", np.ones((2, 3), "uint8"), driver="AAIGrid", transform=placement)
    Path("in.prj").write_text(system)
    steps, notes = first_steps("in.asc")
    earth = Geod(ellps="intl" if "International" in system else "WGS84")
    assert steps == pytest.approx([earth.inv(0, 37, *to)[2] for to in [(0, 36), (1, 37)]], 1e-9)
    assert "is in degrees" in notes
    assert said("in.asc", "--cell-size", 1) == ""


def test_cells_of_a_millimetre_in_degrees():
    placement = Affine(1e-8, 0, 0, 0, -1e-8, 60)
    save("in.tif", np.ones((2, 2), "uint8"), crs="EPSG:4326", transform=placement)
    assert first_steps("in.tif")[0] == pytest.approx([0.001114, 0.000558], rel=1e-3)


@pytest.mark.parametrize("crs", ["EPSG:3857", "EPSG:3395", "ESRI:102100", "+proj=merc +R=6378137"])
@pytest.mark.parametrize(("name", "driver"), [("in.tif", "GTiff"), ("in.asc", "AAIGrid")])
def test_mercator_far_from_the_equator_is_measured(crs, name, driver):
    for north, is_far in [(8_399_738, True), (-8_399_738, True), (100_000, False)]:
        placement = Affine(30, 0, 0, 0, -30, north)
        save(name, np.ones((2, 3), "uint8"), driver=driver, crs=crs, transform=placement)
        steps, notes = first_steps(name)
        assert ("--planar" in notes) == is_far
        assert steps == (pytest.approx([15, 15], rel=0.01) if is_far else [30, 30])
    save(name, np.ones((2, 3), "uint8"), driver=driver, transform=NORTH_UP)
    assert said(name) == ""


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "ppm", "tif"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_scanned_maze_with_a_threshold(mode, suffix):
    paper = np.kron(sample("uint8", (4, 5)) > 90, np.ones((8, 8), bool))
    scan = np.where(paper, 215, 20) + sample("uint8", (3, *paper.shape)) // 16
    scan[2] -= 20
    Image.fromarray(np.dstack(scan).astype("uint8")).convert(mode).save(f"in.{suffix}")
    assert_reads(f"in.{suffix}", np.where(paper, 1, np.inf), "--threshold", 128)
    if suffix != "tif":
        assert "--threshold" in run("route", f"in.{suffix}", code=2 * (mode == "RGB")).stderr


@pytest.mark.parametrize("top", [9, 100, 255, 1000, 65535])
def test_netpbm_levels_are_as_stored(top):
    cells = sample("uint32") % (top + 1)
    header = f"P5\n# a comment\n71 53\n{top}\n".encode()
    Path("in.pgm").write_bytes(header + cells.astype("u1" if top < 256 else ">u2").tobytes())
    assert_reads("in.pgm", cells)


def test_a_cut_off_jpeg_is_refused():
    Image.fromarray(sample("uint8")).save("in.jpg")
    whole = Path("in.jpg").read_bytes()
    Path("in.jpg").write_bytes(whole[: len(whole) // 2])
    assert "cut off" in run("route", "in.jpg", code=2).stderr
