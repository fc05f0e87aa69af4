# The tests of each package, on each system. `.ci/run` has the deeper checks, for Debian alone.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        package: [rust, python, npm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown --no-self-update

      - if: matrix.package == 'rust'
        run: cargo test --workspace --locked --no-fail-fast
      - if: matrix.package == 'rust'
        run: cargo test --package ignatius --lib --all-features --locked --profile thorough

      - if: matrix.package == 'python'
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: matrix.package == 'python'
        run: |
          pip install '.[geo]' pytest scikit-image tcod pyastar2d dijkstra3d 'dask[distributed]' matplotlib
          python -m pytest tests/python

      - if: matrix.package == 'npm'
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: matrix.package == 'npm'
        working-directory: crates/ignatius-wasm
        run: node build.mjs && npm test
