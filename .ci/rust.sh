# Checks the layout of all the code, lints the workspace, builds its docs, and runs its examples, its slow
# tests and those on public data.
source .ci/needs.sh

need_command
skipped=(--skip public_data)
[ -z "${IGNATIUS_DATA:-}" ] || [ -z "${IGNATIUS_REFERENCE:-}" ] || skipped=()
cargo test --workspace --test '*' -- --ignored "${skipped[@]}"
python3 .ci/layout.py
cargo fmt --all --check
cargo clippy --workspace --all-targets --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --workspace
cargo clippy -p ignatius --all-features --all-targets --locked -- -D warnings
cargo run --quiet --example game
cargo run --quiet --example colony 100
cargo run --quiet --example cost_raster
cargo run --quiet --example hex_portal
