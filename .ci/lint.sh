# Lints all the Python, tests too. The Python package's and the benchmark's scripts run mypy.
source .ci/needs.sh

need_pip ruff
ruff check .
ruff format --check .
