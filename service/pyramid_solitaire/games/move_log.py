"""What a game's log amounts to. It is counted and not replayed, since it may have 5,000 entries."""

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
_TURNS = bytes([_DRAW, _RECYCLE])


def net_entries(log: bytes) -> list[tuple[Move, int]]:
    """The moves that were not undone, each with its time."""
    standing: list[tuple[Move, int]] = []
    for entry in unpack_log(log):
        if entry[0] == UNDO:
            standing.pop()
        else:
            standing.append(entry)
    return standing


def net_moves(log: bytes) -> list[Move]:
    return [MOVES[code] for code in _standing_codes(log)]


def position_after(deck: Deck, passes: Passes, log: bytes) -> Position:
    """The log has to be legal, as every stored one is."""
    codes = _standing_codes(log)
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
    return _standing_codes(log).partition(bytes([_RECYCLE]))[0].count(_DRAW)


def undoing(deck: Deck, log: bytes) -> tuple[Move, int]:
    """The move that an undo takes back, and the time of the last pyramid removal before it."""
    codes = _standing_codes(log)
    return MOVES[codes[-1]], _last_removal_ms(deck, log, codes[:-1])


def last_removal_ms(deck: Deck, log: bytes) -> int:
    return _last_removal_ms(deck, log, _standing_codes(log))


def _last_removal_ms(deck: Deck, log: bytes, standing: bytes) -> int:
    pyramid = set(deck[:PLACES])
    for code in reversed(standing.translate(None, _TURNS)):
        if not pyramid.isdisjoint(REMOVALS[MOVES[code]]):
            # While a removal stands it cannot be made again, so its entry is the last of its kind.
            return unpack_entry(log, unpack_codes(log).rindex(code))[1]
    return 0


def _standing_codes(log: bytes) -> bytes:
    codes = unpack_codes(log)
    if _UNDO not in codes:
        return codes
    standing: list[int] = []
    for code in codes:
        if code == _UNDO:
            standing.pop()
        else:
            standing.append(code)
    return bytes(standing)


def _removed_by(codes: bytes) -> set[str]:
    return {card for code in codes.translate(None, _TURNS) for card in REMOVALS[MOVES[code]]}
