"""Reads a file of decks: each on a line, or over several, such as a pyramid above its stock."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from typing import BinaryIO, TypeAlias

import click

from pyramid_solitaire.rules import CARDS, Card, Deck, MalformedError, parse_deck
from pyramid_solitaire.rules.cards import parse_cards

Lines: TypeAlias = dict[int, list[Card]]
"""The cards of one deck, by the number of their line."""

_ROWS = [1, 2, 3, 4, 5, 6, 7]


def read_decks(file: BinaryIO) -> list[Deck]:
    data = file.read()
    is_utf16 = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))  # As PowerShell's `>` writes it.
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
        decks = [_deck_of(lines) for lines in _lines_by_deck(text)]
    except UnicodeDecodeError:
        raise click.ClickException(f"{file.name} is not UTF-8 text; save it as UTF-8") from None
    except MalformedError as error:
        raise click.ClickException(f"{file.name}, {error}") from None
    if not decks:
        raise click.ClickException(f"{file.name} holds no decks")
    return decks


def _lines_by_deck(text: str) -> Iterator[Lines]:
    """A deck ends before the line that would take it past 52 cards, so a short one is noticed."""
    lines: Lines = {}
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            cards = [] if line.lstrip().startswith("#") else parse_cards(line)
        except MalformedError as error:
            raise MalformedError(f"line {number}: {error}") from None
        if not cards:
            continue
        if lines and sum(map(len, lines.values())) + len(cards) > len(CARDS):
            yield lines
            lines = {}
        lines[number] = cards
    if lines:
        yield lines


def _deck_of(lines: Lines) -> Deck:
    lengths = [len(cards) for cards in lines.values()]
    try:
        # An inverted pyramid, or one below the stock, would parse as a different deck.
        if _ROWS[::-1] in (lengths[:7], lengths[-7:]) or lengths[-7:] == _ROWS != lengths[:7]:
            raise MalformedError("put the pyramid first, from its apex down, and the stock below")
        return parse_deck([card for cards in lines.values() for card in cards])
    except MalformedError as error:
        first, last = min(lines), max(lines)
        where = f"line {first}" if first == last else f"lines {first} to {last}"
        raise MalformedError(f"{where}: {error}") from None
