# Checks slopes, the globe, sites and every GIS output against GRASS, GDAL, shapely and pyproj.
source .ci/needs.sh

need_command
need_apt grass-core gdal-bin python3-gdal
need_pip geopandas mypy numpy pillow pyogrio pyproj pytest rasterio scipy shapely tifffile
PYTHONPATH=bench pytest -q -p no:cacheprovider tests/command/gis_*.py
mypy --strict bench/gis.py examples/gis/make.py
python bench/gis.py --ignatius "$IGNATIUS" --side 100 --runs 1 --only layers matrix access >/dev/null
