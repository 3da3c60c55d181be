"""The binary formats of decks and move logs. They are stored, so the codes must never change."""

from collections.abc import Iterator
from hashlib import sha256
from struct import iter_unpack

from pyramid_solitaire.rules import CARDS, DRAW, PLACES, RECYCLE, REMOVALS, UNDO, Deck, Move

ENTRY_BYTES = 6
"""A log entry is the move's code, then five bytes of milliseconds since the deal."""

_CARD_CODES = {card: code for code, card in enumerate(CARDS)}
MOVES = (DRAW, RECYCLE, UNDO, *sorted(REMOVALS))
MOVE_CODES = {move: code for code, move in enumerate(MOVES)}


def pack_deck(deck: Deck) -> bytes:
    return bytes([_CARD_CODES[card] for card in deck])


def unpack_deck(packed: bytes) -> Deck:
    return tuple([CARDS[code] for code in packed])


def pyramid_key(packed_deck: bytes) -> int:
    """A 64-bit hash of the ranks in a deck's pyramid."""
    ranks = bytes([code // 4 for code in packed_deck[:PLACES]])
    return int.from_bytes(sha256(ranks).digest()[:8], signed=True)


def pack_entry(move: Move, at_ms: int) -> bytes:
    return (MOVE_CODES[move] << 40 | at_ms).to_bytes(ENTRY_BYTES)


def unpack_codes(log: bytes) -> bytes:
    return log[::ENTRY_BYTES]


def unpack_entry(log: bytes, index: int) -> tuple[Move, int]:
    start = index * ENTRY_BYTES
    return MOVES[log[start]], int.from_bytes(log[start + 1 : start + ENTRY_BYTES])


def last_entry_ms(log: bytes) -> int:
    """The time of a log's last entry, or 0 if it is empty. Its last five bytes are enough."""
    return int.from_bytes(log[1 - ENTRY_BYTES :])


def unpack_log(log: bytes) -> Iterator[tuple[Move, int]]:
    return ((MOVES[code], high << 32 | low) for code, high, low in iter_unpack(">BBI", log))
