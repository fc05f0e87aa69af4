# Builds all that a release ships, as artifacts of the run. It publishes nothing.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: windows-latest, target: x86_64-pc-windows-msvc }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - name: Build the command, and try it
        env:
          NAME: ignatius-${{ matrix.target }}
          # So that the command needs no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo install --locked --no-track --path crates/ignatius-cli --root "$NAME" --target-dir target/command
          "$NAME/bin/ignatius" solve examples/maze.txt | grep FINISH
          cp README.md CHANGELOG.md LICENSE-* "$NAME"
          cp ~/.cargo/registry/src/*/dejavu-*/assets/*/LICENSE "$NAME/LICENSE-DEJAVU"
          mkdir -p dist
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar -czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --locked --out dist
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c "import ignatius; assert ignatius.route([[1, 2]], (0, 0), (0, 1)).cost == 2"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  portable:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown --no-self-update
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: pipx run maturin sdist --out dist
      - run: npm pack --pack-destination ../../dist
        working-directory: crates/ignatius-wasm
      - run: cargo package --workspace --locked && cp target/package/*.crate dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist-npm-crates
          path: dist
