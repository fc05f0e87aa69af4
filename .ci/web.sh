# Builds the playground, and drives it in Chromium and Firefox.
source .ci/needs.sh

need_command
need_browsers
need_wasm_package
node web/build.mjs "$IGNATIUS_NPM"
browser_tests tests/playground
