# What a part may ask for. Two parts run at a time, so whatever they share is made under a lock.
# CI_SCRATCH is a folder that lasts for one run of .ci/run.

: "${CI_SCRATCH:?run this part with .ci/run PART}"
export PIP_DISABLE_PIP_VERSION_CHECK=1
root=$PWD

# once NAME COMMAND...: runs the command, unless it has run under that name. Gives its exit code.
once() {
    local record=$CI_SCRATCH/$1.code
    (
        flock 9
        if [ ! -s "$record" ]; then
            code=0
            "${@:2}" 9>&- || code=$?
            echo "$code" >"$record"
        fi
    ) 9>"$record.lock"
    return "$(cat "$record")"
}

run_part() {
    once "$1" bash -euo pipefail "$root/.ci/$1.sh"
}

# need_apt PACKAGE...: installs Debian packages.
need_apt() {
    local missing=() package apt=(flock "$CI_SCRATCH/apt.lock")
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || apt+=(sudo)
    apt+=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    once apt-update "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# need_pip ARGUMENT...: enters the environment that the parts share, and installs into it.
# The benchmark's pins hold for all, so that no part changes a package under another.
need_pip() {
    local venv=$root/target/ci/venv
    once venv sh -c '[ -x "$0/bin/pip" ] || python3 -m venv "$0"' "$venv"
    source "$venv/bin/activate"
    flock "$CI_SCRATCH/pip.lock" \
        pip install --quiet --no-compile --constraint "$root/bench/requirements.txt" "$@"
}

# Sets IGNATIUS to the command. When all the parts run, that is the one installed from the crates.
need_command() {
    if [ -n "${CI_ALL_PARTS:-}" ]; then
        run_part install
        IGNATIUS=$root/target/installed/bin/ignatius
    elif [ -z "${IGNATIUS:-}" ]; then
        cargo build --quiet --package ignatius-cli
        IGNATIUS=${CARGO_TARGET_DIR:-target}/debug/ignatius
    fi
    IGNATIUS=$(realpath "$IGNATIUS")
    export IGNATIUS
}

# Installs the Python package into the shared environment, and sets IGNATIUS_WHEEL.
need_package() {
    need_pip maturin numpy
    once wheel bash -euo pipefail "$root/.ci/wheel.sh" "$CI_SCRATCH/wheel"
    IGNATIUS_WHEEL=$(echo "$CI_SCRATCH"/wheel/*.whl)
    export IGNATIUS_WHEEL
}

# Builds the npm package, and sets IGNATIUS_NPM to its folder. What it ships is in that folder's dist/.
need_wasm_package() {
    command -v npm >/dev/null || need_apt npm
    export IGNATIUS_NPM=$root/crates/ignatius-wasm
    once npm-package node "$IGNATIUS_NPM/build.mjs"
}

# Installs Chromium and Firefox, and what drives them.
need_browsers() {
    command -v chromium >/dev/null || need_apt chromium fonts-dejavu-core
    command -v firefox-esr >/dev/null || need_apt firefox-esr
    if ! command -v geckodriver >/dev/null; then
        local prefix=$root/target/ci/geckodriver
        once geckodriver sh -c '[ -x "$0/bin/geckodriver" ] ||
            micromamba create --yes --quiet --prefix "$0" --channel conda-forge geckodriver' "$prefix"
        PATH=$PATH:$prefix/bin
    fi
    need_pip playwright selenium pytest
}

# browser_tests FILE...: runs tests that take their fixtures from browsers.py.
browser_tests() {
    PYTHONPATH=$root/tests/pages pytest -q -p no:cacheprovider -p browsers "$@"
}
