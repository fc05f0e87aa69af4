# Checks the library's layout, lints the workspace, builds its docs, and runs its examples and its tests on public data.

if [ -n "${IGNATIUS_DATA:-}" ] && [ -n "${IGNATIUS_REFERENCE:-}" ]; then
    cargo test --workspace --tests -- --ignored public_data
fi
python3 .ci/layout.py
cargo fmt --all --check
cargo clippy --workspace --all-targets --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --workspace
cargo run --quiet --example game
cargo run --quiet --example cost_raster
cargo run --quiet --example hex_portal
