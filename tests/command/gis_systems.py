"""One coordinate system gives the same places in every kind of file, and they are pyproj's.

Run by .ci/gis.sh, with the binary's path in IGNATIUS.
"""

import json
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
import rasterio
from formats_peers import _scratch, run, save  # noqa: F401
from pyproj import CRS, Geod, Transformer
from rasterio.transform import Affine

SIDE = 9
MIDDLE = SIDE // 2

# A system, a place in it, and the metres by which its datum may leave us from PROJ.
SYSTEMS = [
    # Geographic
    ("EPSG:4326", 10, 60, 0),
    ("EPSG:4121", 24, 38, 0),
    ("EPSG:4807", 2, 47, 0),
    # Conformal
    ("EPSG:2100", 24, 38, 0),
    ("EPSG:2039", 35, 32, 0),
    ("EPSG:2056", 8, 47, 0),
    ("EPSG:5514", 15, 50, 10),
    ("EPSG:23700", 19, 47, 2),
    ("EPSG:3844", 25, 46, 3),
    ("EPSG:23303", -88.3, 41.8, 2),
    ("EPSG:27572", 2, 47, 0),
    ("EPSG:27200", 175, -41, 5),
    ("EPSG:2053", 28.2, -25.7, 0),
    ("EPSG:3376", 116, 5, 0),
    ("EPSG:3857", 25, 60, 0),
    ("EPSG:3031", 100, -75, 0),
    # Equal-area
    ("EPSG:6933", 10, 60, 0),
    ("EPSG:8857", 116, 40, 0),
    ("ESRI:54009", 116, 40, 0),
    ("ESRI:102022", 30, -2, 0),
    ("+proj=sinu +R=6371007.181", 116, 40, 0),
    # Neither
    ("ESRI:54030", 116, 42, 0),
    ("ESRI:54003", 116, 40, 0),
    ("EPSG:4087", 116, 40, 0),
    ("EPSG:5880", -47, -15, 0),
    ("EPSG:3068", 13.4, 52.5, 3),
    ("+proj=ortho +lat_0=40 +lon_0=10 +R=6371000", 20, 50, 0),
    ("+proj=geos +h=35785831 +lon_0=9.5 +datum=WGS84", 20, 30, 0),
]
each_system = pytest.mark.parametrize(
    ("name", "lon", "lat", "slack"), SYSTEMS, ids=[system[0] for system in SYSTEMS]
)


def near(name, lon, lat):
    """A seeded place near the given one, and its coordinates in the system."""
    place = np.random.default_rng(zlib.crc32(name.encode())).uniform(-0.2, 0.2, 2) + (lon, lat)
    place = place.tolist()
    return place, Transformer.from_crs(4326, name, always_xy=True).transform(*place)


def without_codes(name, version):
    return re.sub(r",(AUTHORITY|ID)\[[^]]*\]", "", CRS(name).to_wkt(version))


def raster(form, name, x, y):
    """Writes a raster whose middle cell is centred on x,y. Cells are a few tens of metres."""
    size = 0.0005 if CRS(name).is_geographic else 50
    transform = Affine(size, 0, x - size * SIDE / 2, 0, -size, y + size * SIDE / 2)
    cells = np.ones((SIDE, SIDE), "uint8")
    if form == "GeoTIFF":
        save("in.tif", cells, crs=name, transform=transform)
        return "in.tif"
    save("in.asc", cells, crs=None, transform=transform, driver="AAIGrid")
    Path("in.prj").write_text(without_codes(name, form))
    return "in.asc"


def assert_near(found, place, slack):
    assert Geod(ellps="WGS84").inv(*found, *place)[2] <= slack + 0.02


@pytest.mark.parametrize("form", ["GeoTIFF", "WKT1_ESRI", "WKT2_2019"])
@each_system
def test_a_raster_lies_where_pyproj_puts_it(name, lon, lat, slack, form):
    place, xy = near(name, lon, lat)
    path = raster(form, name, *xy)
    ends = ["--from-lonlat", "{},{}".format(*place), "--to", f"{MIDDLE},{MIDDLE}"]
    done = run("route", path, *ends, "--cell-size", 1, "--format", "geojson", "--wgs84")
    [route] = json.loads(done.stdout)["features"]
    assert route["properties"]["steps"] == 0
    assert_near(route["geometry"]["coordinates"][-1], place, slack)


@pytest.mark.parametrize(
    ("form", "output"), [("GeoTIFF", "out.asc"), ("WKT2_2019", "out.asc"), ("WKT2_2019", "out.tif")]
)
@each_system
def test_gdal_reads_the_system_that_we_write(name, lon, lat, slack, form, output):
    place, xy = near(name, lon, lat)
    run("field", raster(form, name, *xy), "--from", "0,0", "--cell-size", 1, "-o", output)
    with rasterio.open(output) as written:
        convert = Transformer.from_crs(
            written.crs.to_wkt(version="WKT2_2019"), 4326, always_xy=True
        )
        assert_near(convert.transform(*written.xy(MIDDLE, MIDDLE)), place, slack)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("EPSG:3857", "EPSG:3857"),
        ("EPSG:3857", "ESRI:102100"),
        ("EPSG:3857", "urn:ogc:def:crs:EPSG::3857"),
        ("EPSG:3857", "http://www.opengis.net/def/crs/EPSG/0/3857"),
        ("EPSG:4326", "http://www.opengis.net/def/crs/OGC/1.3/CRS84"),
        ("ESRI:54009", "ESRI:54009"),
        ("ESRI:54030", "urn:ogc:def:crs:ESRI::54030"),
        ("ESRI:54009", "+proj=moll +datum=WGS84"),
        ("ESRI:54009", CRS("ESRI:54009").to_wkt("WKT1_ESRI")),
        ("EPSG:8857", CRS("EPSG:8857").to_wkt()),
        ("EPSG:27700", "EPSG:7405"),
        ("EPSG:27700", "EPSG:27700+5701"),
        ("EPSG:27700", "urn:ogc:def:crs,crs:EPSG::27700,crs:EPSG::5701"),
        (
            "EPSG:27700",
            "http://www.opengis.net/def/crs-compound?1=http://www.opengis.net/def/crs/EPSG/0/27700"
            "&2=http://www.opengis.net/def/crs/EPSG/0/5701",
        ),
    ],
    ids=lambda text: text[:40],
)
def test_sources_in_a_system_however_it_is_spelt(name, spelling):
    place, xy = near(name, -2, 53)
    utm = Transformer.from_crs(4326, 32630, always_xy=True).transform(*place)
    point = {"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": xy}}
    crs = {"type": "name", "properties": {"name": spelling}}
    sources = {"type": "FeatureCollection", "crs": crs, "features": [point]}
    Path("sources.geojson").write_text(json.dumps(sources))
    path = raster("GeoTIFF", "EPSG:32630", *utm)
    run("field", path, "--sources", "sources.geojson", "--cell-size", 1, "-o", "out.npy")
    assert np.argwhere(np.load("out.npy") == 0).tolist() == [[MIDDLE, MIDDLE]]
