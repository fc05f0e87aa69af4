# Drives the replay page in headless Chromium, and `show --play` on a pseudo-terminal.
source .ci/needs.sh

need_command
command -v chromium >/dev/null || need_apt chromium fonts-dejavu-core
need_pip playwright pyte pytest
pytest -q -p no:cacheprovider crates/ignatius-cli/tests/show_live.py
