# Lints the benchmark, then runs every section at a tiny size. It checks answers, never times.
source .ci/needs.sh

need_command
need_package
need_pip mypy --requirement bench/requirements.txt

cargo fmt --manifest-path bench/Cargo.toml --check
cargo clippy --manifest-path bench/Cargo.toml --all-targets -- -D warnings
# An optimised build would take longer than it saves at these sizes.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0
cargo test --manifest-path bench/Cargo.toml --release
python bench/run.py --smoke --venv "$VIRTUAL_ENV"
mypy bench/compare.py bench/run.py bench/suite
