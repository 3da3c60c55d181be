"""How decks and logs are stored. Databases hold these bytes, so the codes never change."""

from collections.abc import Iterator

from pyramid_solitaire.rules import CARDS, DRAW, RECYCLE, REMOVALS, UNDO, Deck, Move

ENTRY_BYTES = 6
"""A log entry is the move's code, then five bytes of milliseconds since the deal."""

_CARD_CODES = {card: code for code, card in enumerate(CARDS)}
_MOVES = (DRAW, RECYCLE, UNDO, *sorted(REMOVALS))
_MOVE_CODES = {move: code for code, move in enumerate(_MOVES)}


def pack_deck(deck: Deck) -> bytes:
    return bytes([_CARD_CODES[card] for card in deck])


def unpack_deck(packed: bytes) -> Deck:
    return tuple([CARDS[code] for code in packed])


def pack_entry(move: Move, at_ms: int) -> bytes:
    return (_MOVE_CODES[move] << 40 | at_ms).to_bytes(ENTRY_BYTES)


def unpack_moves(log: bytes) -> list[Move]:
    return [_MOVES[code] for code in log[::ENTRY_BYTES]]


def unpack_entry(log: bytes, index: int) -> tuple[Move, int]:
    start = index * ENTRY_BYTES
    return _MOVES[log[start]], int.from_bytes(log[start + 1 : start + ENTRY_BYTES])


def unpack_log(log: bytes) -> Iterator[tuple[Move, int]]:
    return (unpack_entry(log, index) for index in range(len(log) // ENTRY_BYTES))
