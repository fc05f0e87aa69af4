# Checks the readers and writers against GDAL, NumPy and Pillow, and the shell and manual files.
source .ci/needs.sh

need_command
need_pip mypy numpy pillow pyogrio pytest rasterio tifffile
pytest -q -p no:cacheprovider crates/ignatius-cli/tests/formats_{peers,gdal}.py
"$IGNATIUS" completions bash | bash -n
mypy --strict bench/raster.py
python bench/raster.py --ignatius "$IGNATIUS" --sides 200 400 --runs 1 >/dev/null
