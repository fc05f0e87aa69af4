# Holds today's code to the release: that commit's public tests and examples must still pass, and
# `generate` must give its bytes. The Python package's own tests open the release's pickles.
source .ci/needs.sh

release=$(cat .ci/guard/release)
if ! git cat-file -e "$release^{commit}"; then
    echo "the release is not in this clone's history; try git fetch --unshallow" >&2
    exit 1
fi
need_command
need_package
need_pip pytest scikit-image tcod pyastar2d dijkstra3d pillow pyogrio rasterio

work=$root/target/ci/guard
old=$work/release
rm -rf "$work" && mkdir -p "$old"
git archive "$release" crates docs examples | tar -x -C "$old"

# The names in superseded.txt that are, or with -v are not, those of Python tests.
superseded() {
    sed -E '/^(#|$)/d; s/ +#.*//' "$root/.ci/guard/superseded.txt" | { grep "$@" '\.py::' || true; }
}

echo "== generate"
while read -r sum arguments; do
    read -ra words <<<"$arguments"
    if [ "$("$IGNATIUS" generate "${words[@]}" | sha256sum)" != "$sum  -" ]; then
        echo "generate $arguments no longer gives the release's bytes" >&2
        exit 1
    fi
done <.ci/guard/generate.txt

echo "== Rust"
# One package of a user's holds all the old tests. Its workspace has today's profiles, versions and
# paths, so that Cargo finds the library already built.
user=$work/user
mkdir -p "$user/src" "$user/tests"
cp -r "$old"/crates/{ignatius,ignatius-cli}/tests "$old/crates/ignatius/examples" "$user"
cp .ci/guard/user.toml "$user/Cargo.toml"
git grep -h '^ *//[/!]' "$release" -- crates/ignatius/src | sed -E 's|^ *//[/!] ?||' >"$user/src/docs.md"
echo '#![doc = include_str!("docs.md")]' >"$user/src/lib.rs"
printf '[workspace]\nresolver = "3"\nmembers = ["user"]\n' >"$work/Cargo.toml"
sed -n '/^\[workspace\./,$p' Cargo.toml >>"$work/Cargo.toml"
cp Cargo.lock "$work"
ln -s "$root/crates" "$work/crates"
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
(
    cd "$user"
    export CARGO_TARGET_DIR=$target CARGO_BIN_EXE_ignatius=$IGNATIUS
    mapfile -t skips < <(superseded -v | sed 's/^/--skip=/')
    cargo test --quiet --no-fail-fast -- --exact "${skips[@]}"
    cargo run --quiet --example game >/dev/null
    cargo run --quiet --example cost_raster >/dev/null
    cargo run --quiet --example maze <"$old/examples/maze.txt" | grep -x FINISH
)

echo "== Python"
# show_live.py is left out: it reaches into the replay page's markup, which is no promise.
cd "$old"
mapfile -t skips < <(superseded | sed 's/^/--deselect=/')
touch pytest.ini
python -m pytest --quiet -p no:cacheprovider --doctest-glob=python.md "${skips[@]}" \
    crates/ignatius-py/tests docs/python.md crates/ignatius-cli/tests/formats_peers.py
