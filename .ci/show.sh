# Drives the replay page in Chromium and Firefox, and `show --play` on a pseudo-terminal.
source .ci/needs.sh

need_command
need_browsers
need_pip pyte
browser_tests tests/pages/show_{live,page,controls}.py
