# Type-checks the workspace, its tests and the Python binding for Windows and macOS, and lints the
# GitHub workflows. Nothing is linked or run for those systems.
source .ci/needs.sh

if ! command -v micromamba >/dev/null; then
    echo "The checks for Windows and macOS are skipped: they need micromamba."
    exit 0
fi
systems=(x86_64-pc-windows-msvc aarch64-apple-darwin)
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/ignatius/rust-1.96
if [ ! -x "$toolchain/bin/actionlint" ]; then
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        actionlint rust=1.96 "${systems[@]/#/rust-std-}"
fi
export PATH=$toolchain/bin:$PATH

actionlint

export CARGO_TARGET_DIR=$root/target/systems CARGO_INCREMENTAL=0 RUSTFLAGS="-D warnings" PYO3_NO_PYTHON=1
# There is no C compiler for those systems, so SQLite is taken to be installed there.
export LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR=$CI_SCRATCH
cargo check --locked --workspace --all-targets "${systems[@]/#/--target=}"
cargo check --locked --manifest-path crates/ignatius-py/Cargo.toml "${systems[@]/#/--target=}"
