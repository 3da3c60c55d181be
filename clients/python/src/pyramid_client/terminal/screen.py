"""Paints the table with curses, and reads the keys."""

import curses
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from pyramid_client.errors import PyramidError
from pyramid_client.terminal.picture import picture
from pyramid_client.terminal.table import Table
from pyramid_client.terminal.text import plain

_FRAME_MS = 100
_USUAL = -1
_ASCII = str.maketrans("♣♦♥♠▲·█←…", "CDHS^.#<.")
# Ink, ground, and what is left of the style on a terminal without colour.
_STYLES = {
    "plain": (_USUAL, _USUAL, curses.A_NORMAL),
    "faint": (_USUAL, _USUAL, curses.A_DIM),
    "title": (curses.COLOR_YELLOW, _USUAL, curses.A_BOLD),
    "key": (curses.COLOR_CYAN, _USUAL, curses.A_BOLD),
    "notice": (curses.COLOR_MAGENTA, _USUAL, curses.A_BOLD),
    "black": (_USUAL, _USUAL, curses.A_NORMAL),
    "red": (curses.COLOR_RED, _USUAL, curses.A_NORMAL),
    "free black": (curses.COLOR_WHITE, curses.COLOR_BLACK, curses.A_REVERSE),
    "free red": (curses.COLOR_WHITE, curses.COLOR_RED, curses.A_REVERSE),
    "back": (curses.COLOR_BLUE, curses.COLOR_WHITE, curses.A_REVERSE),
}


def play(table: Table) -> None:
    try:
        with suppress(KeyboardInterrupt), _noting_an_interrupt() as interrupted:
            curses.wrapper(_play, table, interrupted)
    except curses.error as error:
        raise PyramidError(f"This terminal cannot show the game: {error}") from error


@contextmanager
def _noting_an_interrupt() -> Iterator[Callable[[], bool]]:
    """The first Ctrl-C waits for the frame's end. A second is raised at once, as usual.

    Python drops an exception that is raised within a finaliser, and every frame runs some.
    """
    usual, noted = signal.getsignal(signal.SIGINT), False

    def note(*_: object) -> None:
        nonlocal noted
        noted = True
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, note)
    try:
        yield lambda: noted
    finally:
        signal.signal(signal.SIGINT, usual)


def _play(window: curses.window, table: Table, interrupted: Callable[[], bool]) -> None:
    styles = _styles()
    with suppress(curses.error):
        curses.curs_set(0)
    window.timeout(_FRAME_MS)
    while not interrupted():
        # Only before painting, so that a key always acts on the position that was shown.
        table.catch_up()
        window.erase()
        for row, line in enumerate(picture(table)):
            with suppress(curses.error):  # Past the edge of a small window.
                window.move(row, 1)
                for text, style in line:
                    room = window.getmaxyx()[1] - window.getyx()[1] - 1
                    window.addstr(_showable(plain(text), window.encoding)[:room], styles[style])
        code = window.getch()
        key = chr(code).lower() if 0 < code < 128 else None
        if key == "q":
            return
        if key:
            table.press(key)


def _showable(text: str, encoding: str) -> str:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(_ASCII).encode(encoding, "replace").decode(encoding)
    return text


def _styles() -> dict[str, int]:
    styles = {name: attribute for name, (_, _, attribute) in _STYLES.items()}
    if curses.has_colors() and not os.environ.get("NO_COLOR"):
        curses.use_default_colors()
        for pair, (name, (ink, ground, _)) in enumerate(_STYLES.items(), 1):
            curses.init_pair(pair, ink, ground)
            styles[name] |= curses.color_pair(pair)
    return styles
