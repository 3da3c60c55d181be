"""Deals and lines of play that put the page in a known state."""

from pyramid_solitaire.rules import CARDS, Passes, Position, shuffle

NAMES = {"A": "Ace", "2": "Two", "3": "Three", "4": "Four", "5": "Five", "6": "Six", "7": "Seven"}
NAMES |= {"8": "Eight", "9": "Nine", "T": "Ten", "J": "Jack", "Q": "Queen", "K": "King"}
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def name_of(card):
    return f"{NAMES[card[0]]} of {SUITS[card[1]]}"


def deck_with(bottom_row, stock):
    """A deck with these seven free cards, and these first on the stock."""
    bottom_row, stock = bottom_row.split(), stock.split()
    rest = [card for card in CARDS if card not in bottom_row + stock]
    return rest[:21] + bottom_row + stock + rest[21:]


def dealt(seed, passes="3"):
    return Position.deal(shuffle(seed), Passes(passes))


def line_until_stuck(position):
    """Draws whenever it can, and takes a card only when it must."""
    moves = []
    while not position.stuck:
        moves.append(position.legal_moves()[-1])
        position = position.play(moves[-1])
    return moves


def taps_for(position, moves):
    """The start of the name of each button that a player taps to make these moves."""
    for move in moves:
        if move in ("draw", "recycle"):
            yield "Stock,"
        else:
            first, *second = move.split("+")
            yield f"{name_of(first)},"
            if sum(first in legal.split("+") for legal in position.legal_moves()) > 1:
                yield f"{name_of(second[0])},"
        position = position.play(move)
