# Lints the npm package, holds its answers to the native ones, and uses its tarball as a user would.
source .ci/needs.sh

need_wasm_package
need_command
need_package
command -v chromium >/dev/null || need_apt chromium fonts-dejavu-core
npm=(npm --silent --no-audit --no-fund --ignore-scripts)

"${npm[@]}" ci --prefix bench/node
node bench/node/run.mjs --side 64 --queries 2 --warm 0 >/dev/null

cd "$IGNATIUS_NPM"
cargo fmt --all --check
(
    # The toolchain that the build took, if it had to fetch one.
    export PATH=$PWD/target/toolchain/bin:$PATH
    RUSTFLAGS=-Ctarget-feature=+simd128 cargo clippy --locked --target wasm32-unknown-unknown \
        --package ignatius-wasm -- -D warnings
)
npx tsc --project jsconfig.json
IGNATIUS_PYTHON=python npm test

cp -r tests/user "$CI_SCRATCH/npm-user"
"${npm[@]}" pack --pack-destination "$CI_SCRATCH/npm-user"
cd "$CI_SCRATCH/npm-user"
"${npm[@]}" install ./ignatius-*.tgz
node --test installed.test.mjs
