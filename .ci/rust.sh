# Checks the layout of all the code, lints the workspace, builds its docs, and runs its examples and its tests on public data.

if [ -n "${IGNATIUS_DATA:-}" ] && [ -n "${IGNATIUS_REFERENCE:-}" ]; then
    cargo test --workspace --tests -- --ignored public_data
fi
python3 .ci/layout.py
cargo fmt --all --check
cargo clippy --workspace --all-targets --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --workspace
# The optional features, in a build with no optimisation, which is quick and has engines of its own choice.
cargo clippy -p ignatius --all-features --all-targets --locked -- -D warnings
cargo test -p ignatius --all-features --lib --config profile.dev.package.ignatius.opt-level=0 tests::interop
cargo run --quiet --example game
cargo run --quiet --example colony 100
cargo run --quiet --example cost_raster
cargo run --quiet --example hex_portal
