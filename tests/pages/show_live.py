"""`ignatius show --play` on a real terminal. `.ci/show.sh` runs this."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
from contextlib import contextmanager

import pyte
import pytest
from browsers import IGNATIUS, ignatius


class Terminal:
    """A pseudo-terminal, and the screen that its output makes."""

    def __init__(self, columns, rows):
        self.master, self.slave = pty.openpty()
        size = struct.pack("4H", rows, columns, 0, 0)
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, size)
        self.screen = pyte.Screen(columns, rows)
        self.stream, self.output = pyte.ByteStream(self.screen), b""

    def read_until(self, is_done):
        while not is_done():
            assert select.select([self.master], [], [], 20)[0], self.screen.display
            chunk = os.read(self.master, 1 << 16)
            self.output += chunk
            self.stream.feed(chunk)

    def wait_for(self, text):
        self.read_until(lambda: text in "\n".join(self.screen.display))


@contextmanager
def playing(maze, *flags, columns=60, rows=16):
    terminal = Terminal(columns, rows)
    before = termios.tcgetattr(terminal.slave)
    with subprocess.Popen(
        [IGNATIUS, "show", "--play", *flags],
        stdin=subprocess.PIPE,
        stdout=terminal.slave,
        env={"TERM": "xterm-256color"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),  # noqa: PLW1509
    ) as process:
        try:
            process.stdin.write(maze.encode())
            process.stdin.close()
            terminal.wait_for("q: quit")
            yield terminal, process
            terminal.read_until(lambda: b"\x1b[?1049l" in terminal.output)
            assert not terminal.screen.cursor.hidden
            process.wait(20)
            assert termios.tcgetattr(terminal.slave) == before
        finally:
            process.kill()


def test_play_walks_to_the_end():
    with playing("1 3\n.1.\n") as (terminal, process):
        terminal.wait_for("Fights: 1s at (0,1).")
        assert b"2s:FIGHT AT (0,1)" in terminal.output
        assert process.wait(20) == 0


def test_play_marks_the_fault_from_the_start(tmp_path):
    maze = "1 30\n" + "." * 30 + "\n"
    (tmp_path / "answer.txt").write_text(ignatius("solve", stdin=maze).replace("29s:", "30s:"))
    with playing(maze, "--check", tmp_path / "answer.txt", columns=200) as (terminal, _):
        assert re.search("@.{40,}!", "\n".join(terminal.screen.display))
        os.write(terminal.master, b"q")


@pytest.mark.parametrize("number", [None, signal.SIGINT, signal.SIGTERM])
def test_play_restores_the_terminal(number):
    with playing(ignatius("generate", "open", "--rows", 100, "--cols", 100)) as running:
        terminal, process = running
        # The window has scrolled with the hero, who is far below its height by now.
        os.write(terminal.master, b"\x1b[C" * 60)
        terminal.read_until(lambda: re.search(rb"->\([6-9]\d,0\)", terminal.output))
        terminal.wait_for("@")
        if number:
            process.send_signal(number)
        else:
            os.write(terminal.master, b"\x03")
        terminal.read_until(lambda: b"\x1b[?1049l" in terminal.output)
        assert process.wait(20) == 128 + (number or signal.SIGINT)
