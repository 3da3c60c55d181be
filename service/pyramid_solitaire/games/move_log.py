"""Derives a game's state from its log by counting, since replaying 5,000 entries is slow.

The *net* moves of a log are those that were not undone.
"""

from pyramid_solitaire.games.packing import (
    MOVE_CODES,
    MOVES,
    unpack_codes,
    unpack_entry,
    unpack_log,
)
from pyramid_solitaire.rules import (
    DRAW,
    PLACES,
    RECYCLE,
    REMOVALS,
    UNDO,
    Deck,
    Move,
    Passes,
    Position,
)

_DRAW, _RECYCLE, _UNDO = MOVE_CODES[DRAW], MOVE_CODES[RECYCLE], MOVE_CODES[UNDO]
_STOCK_MOVES = bytes([_DRAW, _RECYCLE])


def net_entries(log: bytes) -> list[tuple[Move, int]]:
    """The net moves, each with its time."""
    net: list[tuple[Move, int]] = []
    for entry in unpack_log(log):
        if entry[0] == UNDO:
            net.pop()
        else:
            net.append(entry)
    return net


def net_moves(log: bytes) -> list[Move]:
    return [MOVES[code] for code in _net_codes(log)]


def position_after(deck: Deck, passes: Passes, log: bytes) -> Position:
    """The log must be legal, as every stored log is."""
    codes = _net_codes(log)
    this_pass = codes[codes.rfind(_RECYCLE) + 1 :]
    gone, stock = _removed_by(codes), deck[PLACES:]
    return Position.of(
        deck,
        passes,
        shape=sum(1 << place for place in range(PLACES) if deck[place] not in gone),
        talon=tuple([card for card in stock if card not in gone]),
        drawn=this_pass.count(_DRAW) - len(_removed_by(this_pass).intersection(stock)),
        pass_number=1 + codes.count(_RECYCLE),
    )


def cards_drawn(log: bytes) -> int:
    """How many of the stock's cards have been face up. They are drawn in the deck's order."""
    return _net_codes(log).partition(bytes([_RECYCLE]))[0].count(_DRAW)


def move_to_undo(deck: Deck, log: bytes) -> tuple[Move, int]:
    """The move that an undo takes back, and the time of the last pyramid removal before it."""
    codes = _net_codes(log)
    return MOVES[codes[-1]], _last_removal_ms(deck, log, codes[:-1])


def last_removal_ms(deck: Deck, log: bytes) -> int:
    return _last_removal_ms(deck, log, _net_codes(log))


def _last_removal_ms(deck: Deck, log: bytes, net: bytes) -> int:
    pyramid = set(deck[:PLACES])
    for code in reversed(net.translate(None, _STOCK_MOVES)):
        if not pyramid.isdisjoint(REMOVALS[MOVES[code]]):
            # A net removal cannot have been repeated, so it is the last entry with its code.
            return unpack_entry(log, unpack_codes(log).rindex(code))[1]
    return 0


def _net_codes(log: bytes) -> bytes:
    codes = unpack_codes(log)
    if _UNDO not in codes:
        return codes
    net: list[int] = []
    for code in codes:
        if code == _UNDO:
            net.pop()
        else:
            net.append(code)
    return bytes(net)


def _removed_by(codes: bytes) -> set[str]:
    return {card for code in codes.translate(None, _STOCK_MOVES) for card in REMOVALS[MOVES[code]]}
