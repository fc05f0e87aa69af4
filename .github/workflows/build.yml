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
        # A binary needs the glibc that it was built against, so Linux builds in a container with 2.35.
        include:
          - { system: ubuntu-24.04, container: "ubuntu:22.04", target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-24.04-arm, container: "ubuntu:22.04", target: aarch64-unknown-linux-gnu }
          - { system: windows-latest, container: "", target: x86_64-pc-windows-msvc }
          - { system: macos-latest, container: "", target: aarch64-apple-darwin }
          - { system: macos-15-intel, container: "", target: x86_64-apple-darwin }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    env:
      COMMAND: ignatius-${{ matrix.target }}
      LIBRARY: ignatius-c-${{ matrix.target }}
    steps:
      - if: matrix.container != ''
        env:
          DEBIAN_FRONTEND: noninteractive
        run: apt-get update && apt-get install -y --no-install-recommends build-essential ca-certificates cmake curl git
      - uses: actions/checkout@v5
      # This also installs rustup, which the container lacks.
      - uses: dtolnay/rust-toolchain@stable
      - name: Build the command, and try it
        env:
          # So that the command needs no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo install --locked --no-track --path crates/ignatius-cli --root "$COMMAND" --target-dir target/command
          "$COMMAND/bin/ignatius" solve examples/maze.txt | grep FINISH
          cp README.md CHANGELOG.md LICENSE-* "$COMMAND"
          cp ~/.cargo/registry/src/*/dejavu-*/assets/*/LICENSE "$COMMAND/LICENSE-DEJAVU"
      - name: Build the C library, and try it
        run: |
          cmake -S crates/ignatius-c -B target/c
          cmake --build target/c --config Release
          cmake --install target/c --config Release --prefix "$PWD/$LIBRARY"
          cmake -S crates/ignatius-c/examples -B target/c-examples -DCMAKE_PREFIX_PATH="$PWD/$LIBRARY"
          cmake --build target/c-examples --config Release
          PATH=$PWD/$LIBRARY/bin:$PATH ctest --test-dir target/c-examples --build-config Release --output-on-failure
          cp docs/c.md CHANGELOG.md LICENSE-* "$LIBRARY"
      - name: Pack both
        run: |
          mkdir dist
          for name in "$COMMAND" "$LIBRARY"; do
            if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$name.zip" "$name"; else tar -czf "dist/$name.tar.gz" "$name"; fi
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  # On Linux, maturin starts a manylinux container of its own, so this job must be in none.
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: windows-latest, target: x86_64-pc-windows-msvc }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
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
          name: wheel-${{ matrix.target }}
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
      - run: cargo package --workspace --exclude ignatius-c --locked && cp target/package/*.crate dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist-npm-crates
          path: dist
