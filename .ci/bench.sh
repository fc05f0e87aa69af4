#!/usr/bin/env bash
# Lints the benchmark, then runs every section at a tiny size. It checks answers, never times.
set -euo pipefail

cargo fmt --manifest-path bench/Cargo.toml --check
cargo clippy --manifest-path bench/Cargo.toml --all-targets -- -D warnings
cargo test --manifest-path bench/Cargo.toml --release
python bench/run.py --smoke --venv "${VIRTUAL_ENV:-bench/.venv}"
pip install --quiet mypy
mypy bench/run.py bench/suite
