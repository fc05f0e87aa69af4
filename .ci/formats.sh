# Checks the readers and writers against GDAL, NumPy and Pillow, and the shell and manual files.
source .ci/needs.sh

need_command
need_pip mypy numpy pillow pyogrio pyproj pytest rasterio tifffile
pytest -q -p no:cacheprovider tests/command/formats_{peers,gdal,large,stacks}.py
"$IGNATIUS" completions bash | bash -n
mypy --strict bench/raster.py bench/memory.py fuzz/seeds.py
python bench/raster.py --ignatius "$IGNATIUS" --sides 200 400 --runs 1 >/dev/null
python bench/raster.py --ignatius "$IGNATIUS" --against "$IGNATIUS" --sides 300 --runs 1 >/dev/null
python bench/memory.py --ignatius "$IGNATIUS" --side 400 --huge 400 --memory 4M >/dev/null

# The fuzz targets must keep up with the crates. The workspace's versions spare most of a build.
cp Cargo.lock fuzz
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --quiet --manifest-path fuzz/Cargo.toml --no-default-features \
    --target-dir "${CARGO_TARGET_DIR:-target}" -- -D warnings
