#!/usr/bin/env bash
# Lints all the Python, tests too. The Python package's and the benchmark's scripts run mypy.
set -euo pipefail

pip install --quiet ruff
ruff check .
ruff format --check .
