"""Tells how far a search has got."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TypeAlias

ProgressLike: TypeAlias = bool | Callable[[float], object] | None

EVERY = 0.2
"""The seconds between two lines."""
UNASKED_AFTER = 1.0
"""A shorter search shows nothing, unless it is asked to."""


class Progress:
    def __init__(self, wanted: ProgressLike, blocks: int) -> None:
        if not (wanted is None or isinstance(wanted, bool) or callable(wanted)):
            raise TypeError(f"progress must be True, False, None or a function, not {wanted!r}")
        self._tell = wanted if callable(wanted) else None
        self._has_line = _is_watched() if wanted is None else wanted is True
        self._blocks, self._solves = blocks, 0
        self._reached: set[int] = set()
        self._began, self._is_shown = time.monotonic(), False
        self._due = self._began + (UNASKED_AFTER if wanted is None else 0)

    def solved(self, block: int) -> None:
        self._reached.add(block)
        self._solves += 1
        if self._tell:
            # Blocks are solved again after the last is reached, so the end has a share of its own.
            self._tell(len(self._reached) / (self._blocks + 1))
        elif self._has_line and time.monotonic() >= self._due:
            self._show("")

    def close(self, is_done: bool) -> None:
        if self._tell and is_done:
            self._tell(1.0)
        elif self._is_shown:
            self._show(", done\n" if is_done else ", stopped\n")

    def _show(self, end: str) -> None:
        self._due, self._is_shown = time.monotonic() + EVERY, True
        reached = f"{len(self._reached):,} of {self._blocks:,} chunks reached"
        line = f"\r{reached}, {self._solves:,} solves, {time.monotonic() - self._began:.0f} s"
        print(line, end=end, file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
