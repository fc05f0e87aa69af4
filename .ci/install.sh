#!/usr/bin/env bash
# Installs the command into the folder $1 from the packaged crates, as a registry would serve them.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo package --quiet --workspace --no-verify --allow-dirty --target-dir "$work"
for crate in "$work"/package/*.crate; do
    tar -xf "$crate" -C "$work"
done
library=$(echo "$work"/ignatius-[0-9]*)
allocator=$(echo "$work"/ignatius-alloc-*)
cargo install --quiet --force --root "$1" --target-dir target --path "$work"/ignatius-cli-* \
    --config "patch.crates-io.ignatius.path='$library'" \
    --config "patch.crates-io.ignatius-alloc.path='$allocator'"
"$1/bin/ignatius" solve examples/maze.txt | grep -x FINISH
