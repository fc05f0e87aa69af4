"""Tells the user what was assumed."""

from __future__ import annotations

import inspect
import warnings


def warn(message: str) -> None:
    """Warns at the line that called this package."""
    level, frame = 2, inspect.currentframe()
    while frame and (frame := frame.f_back):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in ("ignatius", "contextlib"):
            break
        level += 1
    warnings.warn(message, stacklevel=level)


def log(message: str) -> None:
    """For a default that is right, and would be tiresome as a warning."""
    import logging

    logging.getLogger("ignatius").info(message)
