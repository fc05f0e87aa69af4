#!/usr/bin/env bash
# Runs the engine's tests for aarch64 under QEMU, with the oldest Rust that the crates support.
set -euo pipefail

if [ "$(uname -m)" != x86_64 ] || ! command -v micromamba >/dev/null; then
    echo "NEON under QEMU is skipped: it needs an x86-64 machine with micromamba."
    exit 0
fi
if ! command -v qemu-aarch64 >/dev/null || [ ! -e /usr/aarch64-linux-gnu/lib/crt1.o ] || ! command -v aarch64-linux-gnu-gcc >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross >/dev/null
fi
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/ignatius/rust-1.94
if [ ! -x "$toolchain/bin/cargo" ]; then
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        rust=1.94 rust-std-aarch64-unknown-linux-gnu=1.94
fi

export RUSTC=$toolchain/bin/rustc CARGO_TARGET_DIR=target/neon IGNATIUS_ROUNDS=${IGNATIUS_ROUNDS:-500}
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
"$toolchain/bin/cargo" test --package ignatius --lib --target aarch64-unknown-linux-gnu
