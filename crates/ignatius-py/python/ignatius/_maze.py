"""The maze of HDU 1026, "Ignatius and the Princess I"."""

from __future__ import annotations

import warnings

from . import _native


def solve_maze(text: str | bytes) -> str:
    r"""The contest's output for its input, as `ignatius solve` prints it.

    Raises ValueError, with the case, line and column, if the text is not a list of mazes. Warns of
    any title or case count that it skips.

    >>> import ignatius
    >>> print(ignatius.solve_maze("2 2\n.1\nX.\n"), end="")
    It takes 3 seconds to reach the target position, let me show you the way.
    1s:(0,0)->(0,1)
    2s:FIGHT AT (0,1)
    3s:(0,1)->(1,1)
    FINISH
    """
    if isinstance(text, str):
        text = text.encode(errors="surrogatepass")
    elif not isinstance(text, bytes | bytearray):
        raise TypeError(f"text must be the mazes as str or bytes, not {type(text).__name__}")
    answers, notes = _native.solve_maze(bytes(text))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return answers
