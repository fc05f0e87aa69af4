#!/usr/bin/env bash
# Builds the Python package from its sdist, away from the checkout, and checks what was installed.
set -euo pipefail

root=$PWD
crate=$root/crates/ignatius-py
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$crate/target

pip install --quiet maturin pytest mypy numpy scikit-image tcod pyastar2d dijkstra3d

cargo fmt --check --manifest-path "$crate/Cargo.toml"
cargo clippy --locked --manifest-path "$crate/Cargo.toml" -- -D warnings

maturin sdist --out "$scratch"
(
    cd "$scratch"
    # The files of an sdist have a fixed date, so Cargo would take an earlier build as up to date.
    cargo clean --quiet --release --manifest-path "$crate/Cargo.toml" -p ignatius -p ignatius-py
    pip install --quiet --force-reinstall --no-deps --no-cache-dir ignatius-*.tar.gz
    pytest=(python -m pytest --quiet -p no:cacheprovider)
    "${pytest[@]}" "$crate/tests" "$root/docs/python.md" --doctest-glob=python.md
    "${pytest[@]}" --doctest-modules --pyargs ignatius
    python -m mypy.stubtest ignatius._native
    python "$root/bench/small_call.py" --arrays 5 --rounds 1 > /dev/null
)
mypy
