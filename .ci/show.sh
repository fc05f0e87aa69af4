#!/usr/bin/env bash
# Drives the replay page in headless Chromium, and `show --play` on a pseudo-terminal.
set -euo pipefail

if ! command -v chromium >/dev/null; then
    as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi
pip install --quiet playwright pyte pytest
pytest -q -p no:cacheprovider crates/ignatius-cli/tests/show_live.py
