# Runs the tests of the vector code for aarch64 under QEMU, with the oldest Rust that the crates support.
source .ci/needs.sh

if [ "$(uname -m)" != x86_64 ] || ! command -v micromamba >/dev/null; then
    echo "NEON under QEMU is skipped: it needs an x86-64 machine with micromamba."
    exit 0
fi
need_apt qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/ignatius/rust-1.94
if [ ! -x "$toolchain/bin/cargo" ]; then
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        rust=1.94 rust-std-aarch64-unknown-linux-gnu=1.94
fi

export RUSTC=$toolchain/bin/rustc CARGO_TARGET_DIR=target/neon IGNATIUS_ROUNDS=${IGNATIUS_ROUNDS:-100}
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
"$toolchain/bin/cargo" test --package ignatius --lib --features geodesic --profile thorough \
    --target aarch64-unknown-linux-gnu -- \
    agree_under_every_mix_of_moves agree_bit_for_bit routes_agree_under tests::limits::totals tests::mazes tests::jumps prepared::even \
    volumes_agree turns_agree fields_equal_fast_marching
