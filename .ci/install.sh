#!/usr/bin/env bash
# Installs the command into the folder $1 from the packaged crates, as a registry would serve them.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo package --quiet --workspace --no-verify --allow-dirty --target-dir "$work"
for crate in "$work"/package/*.crate; do
    tar -xf "$crate" -C "$work"
done
patches=()
for folder in "$work"/ignatius-*/; do
    name=$(basename "${folder%-[0-9]*}")
    [ "$name" = ignatius-cli ] || patches+=(--config "patch.crates-io.$name.path='$folder'")
done
cargo install --quiet --force --root "$1" --target-dir target --path "$work"/ignatius-cli-* "${patches[@]}"
"$1/bin/ignatius" solve examples/maze.txt | grep -x FINISH
