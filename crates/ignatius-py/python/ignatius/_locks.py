"""Locks that the child of a fork does not inherit held."""

from __future__ import annotations

import functools
import os
import threading
import weakref

from . import _native


class EditLock:
    """A re-entrant lock. In the child of a fork it is free, as its holder is not there.

    So what it guards must be whole between any two statements.
    """

    def __init__(self) -> None:
        self.held = threading.RLock()
        """For a `with` statement."""
        _locks.add(self)


_locks: weakref.WeakSet[EditLock] = weakref.WeakSet()


def _unlock_in_child() -> None:
    _native.after_fork(True)
    for lock in _locks:
        lock.held = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=functools.partial(_native.after_fork, False),
        after_in_child=_unlock_in_child,
    )
