# Installs the command into target/installed from the packaged crates, as a registry would serve them.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo package --quiet --workspace --exclude ignatius-c --no-verify --allow-dirty --target-dir "$work"
for crate in "$work"/package/*.crate; do
    tar -xf "$crate" -C "$work"
done
patches=()
for folder in "$work"/ignatius-*/; do
    name=$(basename "${folder%-[0-9]*}")
    [ "$name" = ignatius-cli ] || patches+=(--config "patch.crates-io.$name.path='$folder'")
done
cargo install --quiet --force --root target/installed --target-dir target --path "$work"/ignatius-cli-* "${patches[@]}"
target/installed/bin/ignatius solve examples/maze.txt | grep -x FINISH
