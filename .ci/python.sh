# Lints the Python package, and tests it as installed.
source .ci/needs.sh

crate=$root/crates/ignatius-py
need_package
need_pip pytest mypy scikit-image scikit-fmm tcod pyastar2d dijkstra3d xarray rioxarray 'dask[array,distributed]' zarr geopandas matplotlib

cargo fmt --check --manifest-path "$crate/Cargo.toml"
cargo clippy --locked --manifest-path "$crate/Cargo.toml" -- -D warnings
need_command
(
    cd "$(mktemp -d -p "$CI_SCRATCH")"
    pytest=(python -m pytest --quiet -p no:cacheprovider)
    python "$root/examples/vessel.py"
    "${pytest[@]}" "$root/tests/python" "$root"/docs/{python,prepared,moves,games,imaging,robots}.md --doctest-glob='*.md'
    "${pytest[@]}" --doctest-modules --pyargs ignatius
    python "$root/examples/hike.py"
    python "$root/examples/seam.py"
    python "$root/examples/isochrones.py" isochrones.png
    python -m mypy.stubtest ignatius._native
    python "$root/bench/any_angle.py" --side 100 --rounds 1 >/dev/null
    python "$root/bench/flee.py" --side 30 --rounds 1 >/dev/null
    python "$root/bench/small_call.py" --arrays 5 --rounds 1 >/dev/null
    python "$root/bench/volumes.py" --side 12 --large-side 20 --rounds 1 >/dev/null
    python "$root/bench/versions.py" python --sides 600 --passes 1 >/dev/null
    python "$root/bench/cluster.py" --peers --side 100 --large-side 100 --model-chunk 4 --only peers large >/dev/null
)
mypy

# The oldest versions that pyproject.toml allows, in an environment of their own.
floors=$CI_SCRATCH/floors
python -m venv "$floors"
grep -E '^(dependencies|dask|geo) =' pyproject.toml | grep -oP '"\K[^" ]+>=[^"]+' | sed 's/>=/==/' >"$floors/pins"
"$floors/bin/pip" install --quiet --no-compile "$IGNATIUS_WHEEL" --requirement "$floors/pins" pytest scipy matplotlib
"$floors/bin/python" -m pytest --quiet -p no:cacheprovider "$root"/tests/python/test_{geo,defaults,grid}.py
