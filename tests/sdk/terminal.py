"""`pyramid-play` in a pseudo-terminal, read as a person would see it."""

import os
import pty
import re
import select
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pyte

from tests.support.serve import wait_until

PROGRAM = Path(sys.executable).with_name("pyramid-play")


def cells(output):
    return [re.split(r" {2,}", line.strip()) for line in output.splitlines()]


class Terminal:
    def __init__(self, arguments, home, **variables):
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        self._keyboard, child_end = pty.openpty()
        termios.tcsetwinsize(child_end, (24, 80))
        # pyte emulates the Linux console, and only part of xterm.
        defaults = {"TERM": "linux", "LC_ALL": "C.UTF-8", "HOME": str(home)}
        self.process = subprocess.Popen(
            [PROGRAM, *arguments],
            stdin=child_end,
            stdout=child_end,
            stderr=child_end,
            env=defaults | variables,
        )
        os.close(child_end)

    @property
    def text(self):
        with suppress(OSError):  # Linux raises this once the program has exited.
            while select.select([self._keyboard], [], [], 0)[0]:
                if not (output := os.read(self._keyboard, 65536)):
                    break
                self._stream.feed(output)
        return "\n".join(self.screen.display)

    def shows(self, *phrases):
        try:
            return wait_until(lambda: all(phrase in self.text for phrase in phrases), pause=0.005)
        except AssertionError:
            raise AssertionError(f"{phrases} never showed on\n{self.text}") from None

    def press(self, keys):
        os.write(self._keyboard, keys.encode())

    def exit_status(self):
        wait_until(lambda: self.text and self.process.poll() is not None)
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)
