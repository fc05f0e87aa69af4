# Drives the replay page in Chromium and Firefox, and `show --play` on a pseudo-terminal.
source .ci/needs.sh

need_command
need_browsers
need_pip pyte
browser_tests crates/ignatius-cli/tests/show_{live,page,controls}.py
