# Builds the Python package into the folder $1, and installs it. When all the parts run it is built
# from its sdist, away from the checkout; otherwise in place, which is quicker the second time.

crate=$PWD/crates/ignatius-py
export CARGO_TARGET_DIR=$crate/target
source=$PWD
if [ -n "${CI_ALL_PARTS:-}" ]; then
    maturin sdist --out "$1"
    source=$(echo "$1"/ignatius-*.tar.gz)
    # The files of an sdist have a fixed date, so Cargo would take an earlier build as up to date.
    cargo clean --quiet --release --manifest-path "$crate/Cargo.toml" -p ignatius -p ignatius-geo -p ignatius-py
fi
pip wheel --quiet --no-deps --no-cache-dir --wheel-dir "$1" "$source"
flock "$CI_SCRATCH/pip.lock" pip install --quiet --force-reinstall --no-deps "$1"/*.whl
