"""Draws the table with curses, and reads the keys."""

import curses
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pyramid_client.errors import PyramidError
from pyramid_client.terminal.render import render
from pyramid_client.terminal.table import Table
from pyramid_client.terminal.text import sanitize

_FRAME_MS = 100
_DEFAULT = -1
_ASCII = str.maketrans("♣♦♥♠▲·█←…", "CDHS^.#<.")
# Foreground, background, and the attribute, which also applies without colour.
_STYLES = {
    "plain": (_DEFAULT, _DEFAULT, curses.A_NORMAL),
    "faint": (_DEFAULT, _DEFAULT, curses.A_DIM),
    "title": (curses.COLOR_YELLOW, _DEFAULT, curses.A_BOLD),
    "key": (curses.COLOR_CYAN, _DEFAULT, curses.A_BOLD),
    "notice": (curses.COLOR_MAGENTA, _DEFAULT, curses.A_BOLD),
    "black": (_DEFAULT, _DEFAULT, curses.A_NORMAL),
    "red": (curses.COLOR_RED, _DEFAULT, curses.A_NORMAL),
    "free black": (curses.COLOR_WHITE, curses.COLOR_BLACK, curses.A_REVERSE),
    "free red": (curses.COLOR_WHITE, curses.COLOR_RED, curses.A_REVERSE),
    "back": (curses.COLOR_BLUE, curses.COLOR_WHITE, curses.A_REVERSE),
}


def play(table: Table) -> None:
    try:
        with suppress(KeyboardInterrupt), _deferred_interrupt() as interrupted:
            curses.wrapper(_main_loop, table, interrupted)
    except curses.error as error:
        raise PyramidError(f"This terminal cannot show the game: {error}") from error


@contextmanager
def _deferred_interrupt() -> Iterator[Callable[[], bool]]:
    """The first Ctrl-C only sets a flag. A second raises `KeyboardInterrupt` as usual.

    Python drops an exception that is raised within a finaliser, and every frame runs some.
    """
    previous_handler, interrupted = signal.getsignal(signal.SIGINT), False

    def handle(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, previous_handler)

    signal.signal(signal.SIGINT, handle)
    try:
        yield lambda: interrupted
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def _main_loop(window: curses.window, table: Table, interrupted: Callable[[], bool]) -> None:
    styles = _styles()
    with suppress(curses.error):
        curses.curs_set(0)
    window.timeout(_FRAME_MS)
    while not interrupted():
        # Only before drawing, so that a key always acts on the position that was shown.
        table.refresh()
        window.erase()
        for row, line in enumerate(render(table)):
            with suppress(curses.error):  # Past the edge of a small window.
                window.move(row, 1)
                for text, style in line:
                    width = window.getmaxyx()[1] - window.getyx()[1] - 1
                    window.addstr(
                        _encodable(sanitize(text), window.encoding)[:width], styles[style]
                    )
        code = window.getch()
        key = chr(code).lower() if 0 < code < 128 else None
        if key == "q":
            return
        if key:
            table.press(key)


def _encodable(text: str, encoding: str) -> str:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(_ASCII).encode(encoding, "replace").decode(encoding)
    return text


def _styles() -> dict[str, int]:
    styles = {name: attribute for name, (_, _, attribute) in _STYLES.items()}
    if curses.has_colors() and not os.environ.get("NO_COLOR"):
        curses.use_default_colors()
        for pair, (name, (foreground, background, _)) in enumerate(_STYLES.items(), 1):
            curses.init_pair(pair, foreground, background)
            styles[name] |= curses.color_pair(pair)
    return styles
